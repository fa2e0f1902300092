/* A matrix prepared for many products: the library's own copy, in the layout that suits its
 * pattern. Solvers use the same layouts. */
#ifndef KRILL_PREPARED_H
#define KRILL_PREPARED_H

#include <krill/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct krill_prepared krill_prepared;

/* Prepares op(A), where `operation` holds the flags of krill/matrix.h, for a CSR, CSC or COO matrix
 * with fewer than 2^31 - 1 rows and columns. Entries may come in any order, and duplicates are
 * summed. It always checks the indices, and waits. The result belongs to the context, and ends with
 * it at the latest. On failure *prepared is null. */
KRILL_API krill_status krill_prepared_setup(krill_context *context, int32_t operation,
                                            const krill_matrix *matrix, krill_prepared **prepared);

/* Takes new values, in the order of the matrix that was prepared. It may wait. */
KRILL_API krill_status krill_prepared_update(krill_prepared *prepared, krill_array values);

/* y = alpha op(A) x + beta y. Layouts are padded with zeros, so an infinity or NaN in x can reach
 * rows that have no entry in its column. */
KRILL_API krill_status krill_prepared_mv(const krill_prepared *prepared, krill_array alpha,
                                         krill_array x, krill_array beta, krill_array y);

/* Frees it and sets *prepared to null. Harmless if it is null already. */
KRILL_API krill_status krill_prepared_destroy(krill_prepared **prepared);

#ifdef __cplusplus
}
#endif

#endif
