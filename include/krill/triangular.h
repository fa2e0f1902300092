/* Exact solves with one triangle of a sparse matrix: analyse it once, then update the values and
 * solve as often as needed. On a GPU the context's option `trisolve` says how. */
#ifndef KRILL_TRIANGULAR_H
#define KRILL_TRIANGULAR_H

#include <krill/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct krill_trisolver krill_trisolver;

/* Which part of a matrix is T. */
enum {
    KRILL_LOWER_TRIANGLE = 0,
    KRILL_UPPER_TRIANGLE = 1,
    KRILL_UNIT_DIAGONAL = 2 /* added to either: the diagonal is 1, whatever is stored */
};

/* Copies and analyses op(T), where T is that `part` of a square CSR, CSC or COO matrix with fewer
 * than 2^31 - 1 rows, and `operation` is KRILL_AS_IS, KRILL_TRANSPOSE, KRILL_CONJUGATE or
 * KRILL_ADJOINT. Entries may come in any order, duplicates are summed, and those outside T are
 * ignored. A diagonal entry that is absent or has no finite inverse is KRILL_ERROR_VALUE, which
 * names its row. It always checks the indices, and waits. The result belongs to the context, and
 * ends with it at the latest. On failure *trisolver is null. */
KRILL_API krill_status krill_trisolver_setup(krill_context *context, int32_t operation,
                                             int32_t part, const krill_matrix *matrix,
                                             krill_trisolver **trisolver);

/* Takes new values, in the order of the matrix that was given. Unless the diagonal is a unit one,
 * it waits to check that. On failure the old values stay. */
KRILL_API krill_status krill_trisolver_update(krill_trisolver *trisolver, krill_array values);

/* x = op(T)^-1 b. x may be b, but may not overlap it otherwise. */
KRILL_API krill_status krill_trisolver_solve(krill_trisolver *trisolver, krill_array b,
                                             krill_array x);

/* Frees it and sets *trisolver to null. Harmless if it is null already. */
KRILL_API krill_status krill_trisolver_destroy(krill_trisolver **trisolver);

#ifdef __cplusplus
}
#endif

#endif
