/* The solve itself: runs of the recurrence, with a verdict on the true residual after each. */
#ifndef KRILL_SOLVERS_STOPPING_H
#define KRILL_SOLVERS_STOPPING_H

#include "solvers/iteration.h"

#include <krill/solver.h>

typedef struct krill_verdict {
    krill_reason reason;
    int64_t iterations;
    double b_norm, tolerance;
    double initial_residual, residual; /* norms of b - Ax */
    bool indefinite;
} krill_verdict;

/* Solves under the context's options. b and x are in its memory. */
krill_status krill_iterate_to_verdict(const krill_iteration *iteration, const void *b, void *x,
                                      krill_verdict *verdict);

#endif
