/* Products whose result is a CSR matrix. Each takes two calls: count C's entries, make room for
 * its columns and values, and then compute it. */
#ifndef KRILL_SPARSE_PRODUCT_H
#define KRILL_SPARSE_PRODUCT_H

#include <krill/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sets c->entries to the number of entries of A B, and fills C's row starts. All three are CSR, and
 * only the patterns of A and B are read; C needs no columns or values yet. It waits. A count that
 * does not fit the row starts is KRILL_ERROR_TOO_LARGE, as is a row of B with 2^31 entries or more,
 * and C is then unchanged. */
KRILL_API krill_status krill_sparse_product_count(krill_context *context, const krill_matrix *a,
                                                  const krill_matrix *b, krill_matrix *c);

/* Writes the columns and values of C = A B, or the columns alone if C has no array of values. The
 * rows of A and B may be in any order and hold duplicates. Those of C are sorted, and have one
 * entry for each column that a term reaches, even if its sum is zero.
 *
 * C has the entries and row starts that the count gave. Whenever indices are checked, any others
 * are KRILL_ERROR_SIZE. Checked or not, nothing is written past c->entries. */
KRILL_API krill_status krill_sparse_product(krill_context *context, const krill_matrix *a,
                                            const krill_matrix *b, const krill_matrix *c);

typedef enum krill_mask_kind {
    KRILL_MASK_STRUCTURAL = 0, /* every entry of the mask counts, and it needs no values */
    KRILL_MASK_VALUED = 1      /* those whose value is not zero; it may be of any krill_type */
} krill_mask_kind;

/* Sets c->entries to the number of entries of a CSR mask that count, and fills C's row starts. C
 * needs no columns or values yet. It waits. A structural mask does not need this call, since all
 * of its entries count. */
KRILL_API krill_status krill_masked_product_count(krill_context *context, const krill_matrix *mask,
                                                  int32_t kind, krill_matrix *c);

/* C = A^H B at the entries of the m by n mask that count, in the mask's order, duplicates included.
 * A is dense and depth by m, and B dense and depth by n. The depth may be 0.
 *
 * Writes C's row starts, columns and values. C may share the index arrays of a structural mask, and
 * then only values are written. A wrong c->entries is KRILL_ERROR_SIZE: for a valued mask, whenever
 * indices are checked. Checked or not, nothing is written past c->entries. */
KRILL_API krill_status krill_masked_product(krill_context *context, const krill_matrix *a,
                                            const krill_matrix *b, const krill_matrix *mask,
                                            int32_t kind, const krill_matrix *c);

#ifdef __cplusplus
}
#endif

#endif
