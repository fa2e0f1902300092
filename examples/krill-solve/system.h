/* The system Ax = b that a command line names, in host memory. */
#ifndef KRILL_SOLVE_SYSTEM_H
#define KRILL_SOLVE_SYSTEM_H

#include "examples/krill-solve/arguments.h"

#include <krill.h>

/* Indices count from 1, so that the library's messages number rows as files do. A model problem is
 * CSR. A file is COO, whose size follows the entries however many rows the file claims. */
typedef struct linear_system {
    int64_t rows, cols, entries, null_vectors;
    int32_t type;         /* of values and vectors; double precision until loaded, and for --info */
    int32_t *row_start;   /* null for COO */
    int32_t *row_indices; /* null for CSR */
    int32_t *columns;
    void *values, *b, *x, *null_space;
} linear_system;

/* Loads the matrix and, unless the command is --info, the vectors. Prints why and returns false
 * if it cannot. Call linear_system_free either way. */
bool linear_system_load(const arguments *command, linear_system *system);
void linear_system_free(linear_system *system);

bool linear_system_is_complex(const linear_system *system);
double linear_system_frobenius(const linear_system *system);

#endif
