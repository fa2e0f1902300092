/* A small residual bounds the error of x only up to the condition number. Where the caller has
 * named no tolerance and that number shows itself to be large, a solve goes on to the rounding
 * floor. So does one whose tests may have missed a field. */
#ifndef KRILL_SOLVERS_SOLVE_DOUBT_H
#define KRILL_SOLVERS_SOLVE_DOUBT_H

#include "solvers/solve/problem.h"

/* For an x that has passed: if there is cause, makes the floor the scaled tolerance. */
krill_status krill_raise_doubt(krill_problem *problem, bool *is_raised);

/* Brings back the tolerances that the options give. */
void krill_withdraw_doubt(krill_problem *problem);

#endif
