/* The null space of a singular matrix, as orthonormal vectors. */
#ifndef KRILL_SOLVERS_NULL_SPACE_H
#define KRILL_SOLVERS_NULL_SPACE_H

#include "src/vector.h"

typedef struct krill_null_space {
    int64_t count;
    void *vectors; /* one after another, in the back end's memory */
} krill_null_space;

/* Each keeps its vectors in the context. `vectors` has `count` checked columns along its last
 * dimension, or if `is_single`, is one vector. */
krill_status krill_constant_null_space(const krill_space *space, krill_null_space *made);
krill_status krill_given_null_space(const krill_space *space, int64_t count,
                                    const krill_array *vectors, bool is_single,
                                    krill_null_space *made);

/* Takes the null part out of x, and gives its 2-norm unless `size` is null. */
krill_status krill_remove_null_part(const krill_space *space, const krill_null_space *null_space,
                                    void *x, double *size);

#endif
