/* An attempt at a solve: runs of the recurrence, with a verdict on the true residual after each. */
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
    krill_pace pace;
    const void *b; /* these two in the back end's memory */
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
    bool is_stopped;      /* by the monitor */
    bool has_stalled;     /* the attempt was ended for its pace, and might have converged */
    bool claimed_success; /* the recurrence did, in its last run */
} krill_verdict;

/* All work under the context's options. The first measures the guess, and sets the tolerance. */
krill_status krill_begin_solve(krill_problem *problem, krill_verdict *verdict);

/* Goes on from x with the iteration as it is now, until there is a reason to end. */
krill_status krill_attempt(krill_problem *problem, krill_verdict *verdict);

/* Sets x to a copy of `from`, or to zero if that is null, and measures it. */
krill_status krill_replace_x(const krill_problem *problem, const void *from,
                             krill_verdict *verdict);

krill_status krill_leave_x_finite(const krill_problem *problem, krill_verdict *verdict);

#endif
