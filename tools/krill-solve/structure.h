/* What is known of a system's unknowns: null and near-null vectors, coordinates, nodes, fields, and
 * a matrix for the Schur complement. */
#ifndef KRILL_TOOLS_KRILL_SOLVE_STRUCTURE_H
#define KRILL_TOOLS_KRILL_SOLVE_STRUCTURE_H

#include "tools/krill-solve/vectors.h"

/* Gives a system that has its matrix those that the command names. Prints why and returns false if
 * it cannot. */
bool load_structure(const arguments *command, const input_files *files, linear_system *system);

#endif
