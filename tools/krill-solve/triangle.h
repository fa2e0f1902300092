/* A file that holds half of a symmetric matrix and does not say so. */
#ifndef KRILL_TOOLS_KRILL_SOLVE_TRIANGLE_H
#define KRILL_TOOLS_KRILL_SOLVE_TRIANGLE_H

#include "tools/krill-solve/system.h"

/* Under --mirror, completes a matrix that has just been read. Without it, says so if the matrix
 * looks like such a half. Prints why and returns false if it cannot. */
bool settle_triangle(const arguments *command, linear_system *system);

#endif
