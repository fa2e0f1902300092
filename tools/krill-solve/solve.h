/* One solve of a loaded system. */
#ifndef KRILL_TOOLS_KRILL_SOLVE_SOLVE_H
#define KRILL_TOOLS_KRILL_SOLVE_SOLVE_H

#include "tools/krill-solve/attempt.h"
#include "tools/krill-solve/text.h"

/* Solves from the guess in x on all ranks, with the command's options and then `more_options`. */
krill_status run_attempt(const arguments *command, const linear_system *system,
                         const char *more_options, void *x, attempt *one);

/* Solves, prints the result, and writes the files that the command asks for. */
exit_status solve(const arguments *command, linear_system *system);

#endif
