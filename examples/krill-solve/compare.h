/* --compare: which method and preconditioner solve this system soonest. */
#ifndef KRILL_SOLVE_COMPARE_H
#define KRILL_SOLVE_COMPARE_H

#include "examples/krill-solve/system.h"
#include "examples/krill-solve/text.h"

exit_status compare(const arguments *command, linear_system *system);

#endif
