/* An attempt at a solve: runs of the recurrence, with a verdict on the true residual after each. */
#ifndef KRILL_SOLVERS_SOLVE_STOPPING_H
#define KRILL_SOLVERS_SOLVE_STOPPING_H

#include "solvers/solve/criteria.h"
#include "solvers/solve/run.h"

/* How the runs so far have gone. */
typedef struct krill_course {
    krill_run run;
    int32_t fruitless, claims;
    double best_plain, best_merit;
    double useless; /* a plain residual that leaves x no true digit, however it came about */
    krill_result result;
    bool has_run_off; /* the latest x has */
} krill_course;

/* Goes on from x with the system's choice, until there is a reason to end. */
krill_status krill_attempt(krill_problem *problem);

/* Its steps. The second begins a recurrence if the attempt goes on, and the third follows its halt.
 */
krill_status krill_begin_attempt(krill_problem *problem, krill_course *runs);
krill_status krill_aim_next_run(krill_problem *problem, krill_course *runs, bool *goes_on);
krill_status krill_weigh_run(krill_problem *problem, krill_course *runs);

/* For an attempt that has not converged: makes x the best, and tests it. */
krill_status krill_leave_best(krill_problem *problem);

/* After the last attempt: leaves the x that the caller is to have, and the verdict on it. */
krill_status krill_end_solve(krill_problem *problem);

#endif
