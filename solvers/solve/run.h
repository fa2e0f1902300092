/* From a true residual to the next: what the recurrence starts from and aims at, and its run. */
#ifndef KRILL_SOLVERS_SOLVE_RUN_H
#define KRILL_SOLVERS_SOLVE_RUN_H

#include "solvers/krylov/recurrence.h"
#include "solvers/solve/problem.h"

typedef struct krill_run {
    krill_recurrence recurrence;
    krill_krylov state; /* at the end of the latest; zero before the first */
    double norm2;       /* of the residual that it started from */
    int32_t breakdowns; /* so far */
    bool resumes;       /* whether the next goes on with that state */
    bool masks;         /* whether it leaves out the rows that are good enough */
    bool is_cautious;   /* whether one has claimed too much */
    bool begins_leg;    /* whether the next has a new target, so that its pace starts again */
} krill_run;

/* The factor by which the residual has yet to fall. */
double krill_way_to_go(const krill_problem *problem);

/* Begins the recurrence, unless there is nothing to work on, when norm2 is 0. */
krill_status krill_aim_run(krill_problem *problem, krill_run *run);

/* Once that has halted: moves x, and verifies it. The best x before the run is then saved. */
krill_status krill_land_run(krill_problem *problem, krill_run *run);

#endif
