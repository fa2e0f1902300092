/* A whole solve: attempts within one maxit, each from the best x so far, with a renewed
 * preconditioner or auto's next choice. */
#ifndef KRILL_SOLVERS_SOLVE_ATTEMPTS_H
#define KRILL_SOLVERS_SOLVE_ATTEMPTS_H

#include "solvers/solve/problem.h"

/* What the report should add about the choice and the preconditioner. */
typedef struct krill_account {
    char text[KRILL_MESSAGE_SIZE];
} krill_account;

/* With no monitor. The vectors are in the back end's memory. */
krill_problem krill_problem_for(krill_system *system, krill_history *history, const void *b,
                                void *x);

/* The problem's system is op(`original`). A failure to converge is in its verdict. One that has
 * begun goes on from where many.h has left it. */
krill_status krill_solve_system(krill_problem *problem, krill_system *original, int32_t operation,
                                krill_account *account);

/* For many.h: what comes before the first attempt, and before each. */
krill_status krill_begin_problem(krill_problem *problem);
void krill_pace_attempt(krill_problem *problem);

#endif
