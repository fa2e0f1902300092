/* Conversions from any format of krill_matrix to any other, or to the same with another base, index
 * type, block or order. The arrays of a CSC matrix are those of its transpose in CSR, so CSR to CSC
 * is the transpose.
 *
 * The source's entries may be in any order and hold duplicates. Of a dense source they are the
 * elements that are not zero, NaN included. Of a BSR source they are all its blocks' elements that
 * are inside the matrix, zeros included. Both give them row after row.
 * - COO keeps the entries in the source's order, and CSR and CSC do so within each row or column.
 *   Duplicates stay.
 * - BSR and dense add duplicates, in the source's order. BSR has a block wherever there is an
 * entry, sorted block columns, and zeros in the rest of each block, past the matrix's edges too. */
#ifndef KRILL_CONVERT_H
#define KRILL_CONVERT_H

#include <krill/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sets to->entries to what krill_convert would store: entries, blocks, or all the elements of a
 * dense matrix. `to` needs no arrays, but if it has its starts they are filled, and a count that
 * does not fit them is KRILL_ERROR_TOO_LARGE. It waits. */
KRILL_API krill_status krill_convert_count(krill_context *context, const krill_matrix *from,
                                           krill_matrix *to);

/* Fills all the arrays of `to`, which has the shape of `from`, and values of the same type or none.
 *
 * to->entries must be the count above; among CSR, CSC and COO that is from->entries. Another number
 * is KRILL_ERROR_SIZE, before anything is written. Where the count takes a kernel to find, that is
 * checked as indices are; unchecked, the result is of no use, but stays within to->entries.
 *
 * No count need have come first, but the starts that one left can speed up a dense source.
 * With 2^31 entries or more it may wait, to spare sorted entries the scratch for a sort. */
KRILL_API krill_status krill_convert(krill_context *context, const krill_matrix *from,
                                     const krill_matrix *to);

#ifdef __cplusplus
}
#endif

#endif
