/* The vectors of a system, from files of their own or from the matrix's. */
#ifndef KRILL_TOOLS_KRILL_SOLVE_VECTORS_H
#define KRILL_TOOLS_KRILL_SOLVE_VECTORS_H

#include "tools/krill-solve/system.h"

/* Each is null if the command names none. */
typedef struct input_files {
    krill_file *matrix, *rhs, *guess, *null_space, *schur;
} input_files;

/* Gives a system that has its matrix its b, guess and solution. Prints why and returns false if it
 * cannot. */
bool load_vectors(const arguments *command, const input_files *files, linear_system *system);

#endif
