/* Solves for several right-hand sides, which make their attempts in lockstep. */
#ifndef KRILL_SOLVERS_SOLVE_MANY_H
#define KRILL_SOLVERS_SOLVE_MANY_H

#include "solvers/solve/problem.h"

/* Whether so many problems would gain by it, with the latest choice. */
bool krill_gains_together(const krill_system *system, int32_t count);

/* Makes an attempt at each with the system's choice, and begins those that have not begun. It
 * leaves one early if that comes to need another operator. krill_solve_system then finishes each.
 */
krill_status krill_attempt_together(krill_system *system, int32_t count,
                                    krill_problem *const *problems);

#endif
