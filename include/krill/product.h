/* Products of a sparse matrix, as it is stored, with dense vectors and matrices.
 *
 * `operation` is a sum of the flags of krill/matrix.h, which make op(A) from A. The matrix is CSR,
 * CSC, COO or BSR, with its entries in any order; duplicates add up. All values have one type.
 * Nothing is analysed or kept between calls, and the work is balanced for any row lengths.
 *
 * A product reads the matrix once if that is stored by the rows of op(A): CSR or BSR as it is, CSC
 * transposed, or COO with KRILL_SORTED. Otherwise a GPU reads it twice. With BSR, KRILL_EXTENDED or
 * several columns, each call instead sorts a copy (for BSR, of the pattern alone), which costs
 * several products. To repeat such a product, convert or prepare the matrix. */
#ifndef KRILL_PRODUCT_H
#define KRILL_PRODUCT_H

#include <krill/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One more flag for `operation`. It promises that the entries of a COO matrix are sorted by the
 * rows of op(A), and means nothing for other formats. Where indices are checked, a broken promise
 * is KRILL_ERROR_INDEX. */
enum { KRILL_SORTED = 8 };

/* y = alpha op(A) x + beta y. x has an element for each column of op(A), and y for each row. */
KRILL_API krill_status krill_mv(krill_context *context, int32_t operation, krill_array alpha,
                                const krill_matrix *a, krill_array x, krill_array beta,
                                krill_array y);

/* C = alpha op(A) B + beta C, for dense B and C, each in either order. Shapes that do not fit each
 * other are KRILL_ERROR_SIZE. A BSR matrix is read once for each column of B. */
KRILL_API krill_status krill_mm(krill_context *context, int32_t operation, krill_array alpha,
                                const krill_matrix *a, const krill_matrix *b, krill_array beta,
                                const krill_matrix *c);

#ifdef __cplusplus
}
#endif

#endif
