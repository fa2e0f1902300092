/* A linear map between vectors in a context's memory: a matrix or a preconditioner. An operator
 * whose x has a halo exchanges it at the start of each of these functions. */
#ifndef KRILL_SRC_RUNTIME_OPERATOR_H
#define KRILL_SRC_RUNTIME_OPERATOR_H

#include "kernels/runtime/columns.h"
#include "src/runtime/vector.h"

typedef struct krill_operator krill_operator;

/* An operator's means for several vectors, for which it reads its arrays once. */
typedef struct krill_for_many {
    /* Null if it has none. A column's y may be its x. The room has `bytes` for each column, as
     * krill_width_bits_for counts them. */
    void (*apply)(const krill_operator *self, const krill_columns *columns, void *room);
    size_t bytes;
    bool pays;            /* even for the vectors' extra passes, if nothing else gains */
    bool takes_any_count; /* if not, the columns must fill most of their room */
} krill_for_many;

struct krill_operator {
    krill_space space; /* of y */
    const void *data;

    /* Whether its functions wait for the host. Otherwise they only queue work, and can be captured.
     */
    bool waits;

    /* Null, or a flag in the back end's memory. While that is set, `apply` leaves y alone. */
    const int32_t *skip;

    /* y = A x */
    void (*apply)(const krill_operator *self, const void *x, void *y);

    /* The same, with the sums of the dot product of `with` and y. A preconditioner may lack it,
     * and `with` is then always x. */
    void (*apply_and_dot)(const krill_operator *self, const void *x, void *y, const void *with,
                          const krill_outcome *outcome);

    /* r = b - A x, as exactly as it can be had, and the rows' sizes unless those are null. With no
     * matrix, their largest entries must be there already. Null for a preconditioner. */
    void (*residual)(const krill_operator *self, const void *x, const void *b, void *r,
                     krill_row_sizes *sizes);

    krill_for_many many;

    /* Whether y = D x, which fused kernels can do in passing. D is `diagonal`, or if that is null,
     * the identity times `uniform`. */
    bool is_diagonal;
    const void *diagonal;
    double uniform;
};

#endif
