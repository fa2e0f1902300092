/* The residuals of a solve, for the plot and for --history. */
#ifndef KRILL_TOOLS_KRILL_SOLVE_HISTORY_H
#define KRILL_TOOLS_KRILL_SOLVE_HISTORY_H

#include "tools/krill-solve/arguments.h"

/* Draws and writes them, as far as the command calls for that. Prints why and
 * returns false if it cannot. */
bool show_history(const arguments *command, const double *residuals, int64_t count);

#endif
