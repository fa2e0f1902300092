/* The solve itself: runs of the recurrence, with a verdict on the true residual after each. */
#ifndef KRILL_SOLVERS_STOPPING_H
#define KRILL_SOLVERS_STOPPING_H

#include "solvers/cycle.h"
#include "solvers/null_space.h"

typedef struct krill_problem {
    const krill_iteration *iteration;
    krill_null_space null_space;
    const void
        *fixed_rows; /* as find_fixed_rows gives them, if they are to be solved apart; else null */
    krill_progress progress; /* its reference is set here */
    int64_t expected;        /* iterations, or 0 */
    const void *b;           /* these two in the back end's memory */
    void *x;
} krill_problem;

typedef struct krill_verdict {
    krill_reason reason;
    int64_t iterations;
    double b_norm, tolerance;
    double initial_residual, residual; /* norms of b - Ax */
    double removed;
    double change; /* in x, in the last iteration */
    bool indefinite;
} krill_verdict;

/* Solves under the context's options. */
krill_status krill_iterate_to_verdict(krill_problem *problem, krill_verdict *verdict);

#endif
