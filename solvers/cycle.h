/* One unbroken run of a method's recurrence. */
#ifndef KRILL_SOLVERS_CYCLE_H
#define KRILL_SOLVERS_CYCLE_H

#include "solvers/iteration.h"
#include "solvers/pace.h"

typedef struct krill_cycle {
    void *x;
    double norm2;           /* of r, which holds b - Ax */
    double target, ceiling; /* for the residual, in the chosen norm */
    int64_t iterations;     /* so far in this solve */
    int64_t expected;       /* a guess at how many this run will take, or 0 */
    int32_t breakdowns;
    const krill_progress *progress;
    krill_pace *pace;
} krill_cycle;

/* Iterates until the recurrence halts, brings x up to date, and gives the last state. */
krill_status krill_run_cycle(const krill_iteration *iteration, const krill_cycle *cycle,
                             krill_krylov *state);

#endif
