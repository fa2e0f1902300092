/* A system as ranges of rows, one for each rank. */
#ifndef KRILL_TOOLS_KRILL_SOLVE_PARTITION_H
#define KRILL_TOOLS_KRILL_SOLVE_PARTITION_H

#include "tools/krill-solve/system.h"

/* Fills `parts` + 1 first rows, from 0, of ranges with about as many entries and whole nodes. */
void cut_rows(const linear_system *system, const char *options, int32_t parts, int64_t *cuts);

/* Copies those rows, with their global columns, and all that goes with them apart from x. Prints
 * why and returns false if it cannot. Call linear_system_free either way. */
bool copy_rows(const linear_system *system, int64_t first, int64_t end, linear_system *part);

#endif
