/* Bilinear elements on a square, of which each rank assembles some, so that ranks share rows. */
#ifndef KRILL_TESTS_MPI_ELEMENTS_H
#define KRILL_TESTS_MPI_ELEMENTS_H

#include "tests/mpi/share.h"

typedef struct elements {
    trial *t;
    matrix *whole, *own;
    int64_t *row_of; /* in the whole, for each of this rank's rows */
    number *part;    /* its share of each of those rows' right-hand sides */
} elements;

/* A solver that knows the shared rows, by lists or by global numbers, but is not set up. The matrix
 * is singular if `shift` is 0. */
elements share_elements(const setting *s, int64_t side, double shift, bool by_lists);

/* This rank's rows of a whole vector, or its parts of them. */
krill_array rows_from(const elements *mesh, place where, const number *whole, bool in_parts);

#endif
