/* Floating-point traps, as a Fortran code built with -ffpe-trap=invalid,zero,overflow has them. */
#ifndef KRILL_TESTS_SOLVER_TRAPS_H
#define KRILL_TESTS_SOLVER_TRAPS_H

#include <stdbool.h>

/* Clears this thread's flags and turns the traps on, where the C library can. */
void traps_on(void);

/* Turns them off. Returns whether traps and flags were still as traps_on left them. */
bool traps_off(void);

#endif
