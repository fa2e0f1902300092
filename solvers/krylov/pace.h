/* Whether an iteration is worth going on with, judged from its residuals at set iterations, so that
 * neither clocks nor batches play a part. */
#ifndef KRILL_SOLVERS_KRYLOV_PACE_H
#define KRILL_SOLVERS_KRYLOV_PACE_H

#include "kernels/runtime/iteration_state.h"
#include "solvers/krylov/progress.h"

/* Residuals are in the history's units. */
typedef struct krill_pace {
    int64_t
        patience; /* it has stalled if it needs more iterations than this, or than maxit leaves */
    int64_t definite_grace;   /* the iterations that it gets all the same while CG meets one sign */
    int64_t indefinite_grace; /* and once CG has met both */
    int64_t distrust;         /* each iteration of the solve takes so many from the patience */
    int64_t probation;        /* the iterations before its first check, or 0 for no checks */

    bool has_exact_next; /* which would also mend a lack of accuracy */
    int32_t halvings;    /* by which that was brought forward */
    /* Null, or what is called before it counts as stalled, for as long as it changes those limits.
     */
    krill_status (*appeal)(void *judge, bool *has_changed);
    void *judge;

    double target;
    int64_t began, latest, next; /* the iterations of its start and its checks */
    double before, least;        /* the least residual at the latest check, and now */
    double gain;                 /* in the logarithm, per iteration, up to the latest check */
} krill_pace;

static inline krill_pace krill_no_pace(void) {
    return (krill_pace){.next = INT64_MAX};
}

/* Starts on the way from a residual to a target, for a pace that has its limits. Each
 * check after the first comes after twice as many iterations in all. */
void krill_begin_leg(krill_pace *pace, const krill_progress *progress, int64_t iterations,
                     double residual, double target);

/* The check that is due, in a run of the recurrence that began at iteration `run_began`. */
krill_status krill_check_pace(krill_pace *pace, const krill_progress *progress, int64_t run_began,
                              const krill_krylov *state, bool *has_stalled);

#endif
