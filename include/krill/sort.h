/* Sorting a matrix's entries in place. Every sort is stable, and moves the values too if the matrix
 * has any.
 *
 * `permutation` is krill_no_array(), or an integer for each entry, which moves with that entry. If
 * it starts as the identity it ends as each entry's old position, so that krill_gather can sort
 * other values later.
 *
 * `scratch` is krill_no_array(), for the library's own, or consecutive elements of any type in the
 * back end's memory, with the bytes that krill_sort_scratch asks for. The call then allocates
 * nothing, except to copy an array that is strided or elsewhere. */
#ifndef KRILL_SORT_H
#define KRILL_SORT_H

#include <krill/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes of scratch that suffice for each call below on this COO, CSR or CSC matrix. They depend
 * on its format, sizes and types, and no array is read. */
KRILL_API krill_status krill_sort_scratch(krill_context *context, const krill_matrix *matrix,
                                          int64_t *bytes);

/* permutation[i] = base + i, for n integers and a base of 0 or 1. */
KRILL_API krill_status krill_identity_permutation(krill_context *context, int64_t n, int32_t base,
                                                  krill_array permutation);

/* Sorts a COO matrix by row and then column if `order` is KRILL_ROW_MAJOR, and by column and then
 * row if it is KRILL_COLUMN_MAJOR. */
KRILL_API krill_status krill_coosort(krill_context *context, int32_t order,
                                     const krill_matrix *matrix, krill_array permutation,
                                     krill_array scratch);

/* Sorts the columns within each row of a CSR matrix, or the rows within each column of CSC. */
KRILL_API krill_status krill_sort_columns(krill_context *context, const krill_matrix *matrix,
                                          krill_array permutation, krill_array scratch);

/* Sorts a COO (by row), CSR or CSC matrix, and replaces the entries at each position by their sum,
 * even if that is zero. Waits, and gives the number of entries that are left, for which `entries`
 * may point into the matrix itself. The elements of its arrays after those are undefined. */
KRILL_API krill_status krill_sum_duplicates(krill_context *context, const krill_matrix *matrix,
                                            int64_t *entries, krill_array scratch);

#ifdef __cplusplus
}
#endif

#endif
