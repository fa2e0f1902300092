/* The command under mpiexec. Rank 0 does all that one process would, and the others only take their
 * rows and join its solves. */
#ifndef KRILL_TOOLS_KRILL_SOLVE_RANKS_H
#define KRILL_TOOLS_KRILL_SOLVE_RANKS_H

#include "tools/krill-solve/attempt.h"
#include "tools/krill-solve/text.h"

/* Runs `lead` on rank 0 of the `launched` ranks, and returns its status on all. */
exit_status ranks_run(int32_t launched, int count, char **words,
                      exit_status (*lead)(int count, char **words));

/* 1 outside ranks_run. */
int32_t ranks_count(void);

/* attempt_with on all ranks, for rank 0 to call. Every call must have the same system. */
krill_status ranks_attempt(const linear_system *system, void *x, attempt *one);

#endif
