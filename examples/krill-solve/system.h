/* The system Ax = b that a command line names, in host memory. */
#ifndef KRILL_SOLVE_SYSTEM_H
#define KRILL_SOLVE_SYSTEM_H

#include "examples/krill-solve/arguments.h"

#include <krill.h>

/* Indices count from 1, so that the library's messages number rows as files do. A model problem is
 * CSR. A file is COO, whose size follows the entries however many rows the file claims. */
typedef struct linear_system {
    int64_t rows, cols, entries;
    int32_t type;         /* of values, b and x: KRILL_REAL64 or KRILL_COMPLEX128 */
    int32_t *row_start;   /* null for COO */
    int32_t *row_indices; /* null for CSR */
    int32_t *columns;
    double *values, *b, *x; /* a complex element takes two */
} linear_system;

/* Loads the matrix and, unless the command is --info, b and the guess. Prints why and returns false
 * if it cannot. Call linear_system_free either way. */
bool linear_system_load(const arguments *command, linear_system *system);
void linear_system_free(linear_system *system);

double linear_system_frobenius(const linear_system *system);

#endif
