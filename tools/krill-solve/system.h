/* The system Ax = b that a command line names, in host memory. */
#ifndef KRILL_TOOLS_KRILL_SOLVE_SYSTEM_H
#define KRILL_TOOLS_KRILL_SOLVE_SYSTEM_H

#include "tools/krill-solve/arguments.h"

#include <krill.h>

#include <complex.h>

/* `count` vectors, one after another. */
typedef struct vector_set {
    void *values;
    int32_t type;
    int64_t length, count;
} vector_set;

typedef struct csr_matrix {
    int64_t rows, entries;
    int64_t *row_start;
    int32_t *columns;
    void *values;
} csr_matrix;

/* Indices count from 1, so that the library's messages number rows as files do. A model problem is
 * CSR. A file is read as COO, whose size follows the entries however many rows it claims, and gets
 * row starts if it is to be solved. Both are sorted, with no duplicates. */
typedef struct linear_system {
    int64_t rows, cols, entries;
    int32_t type;         /* of values and vectors; double precision until loaded, and for --info */
    int32_t *row_start;   /* null for COO */
    int32_t *row_indices; /* null for CSR, until the rows are listed */
    int32_t *columns;
    void *values, *b, *x;
    void *solution;         /* the one that came with b, or null */
    int64_t file_rhs_count; /* the right-hand sides that came with the matrix */
    vector_set null_space, modes, coordinates, nodes, fields;
    csr_matrix schur; /* absent while it has no rows */
    char options[32]; /* those that the system itself calls for */
} linear_system;

/* One of the arrays that a system owns, which may be null, and the bytes that it then has. */
typedef struct system_array {
    void **data;
    int64_t bytes;
} system_array;

enum { SYSTEM_ARRAYS = 15 };
void linear_system_arrays(linear_system *system, system_array arrays[SYSTEM_ARRAYS]);

void linear_system_free(linear_system *system);

bool linear_system_is_complex(const linear_system *system);
double complex linear_system_value(const linear_system *system, int64_t entry);

/* The unknowns to a node that the options or else the system itself give, or 0. */
int64_t linear_system_block(const linear_system *system, const char *options);

/* Makes sure of `row_indices`. Prints why and returns false if it cannot. */
bool linear_system_list_rows(linear_system *system);

#endif
