/* The scaling and the permutations that make a matrix fit to factor. */
#ifndef KRILL_SOLVERS_ILUT_ARRANGEMENT_H
#define KRILL_SOLVERS_ILUT_ARRANGEMENT_H

#include "solvers/ilut/crout.h"
#include "solvers/ilut/scaling.h"

typedef struct krill_arrangement {
    int32_t rows;
    bool is_hermitian; /* whether rows and columns are treated alike */
    krill_scaling scaling;
    int32_t *row_at, *column_at; /* those of each step's pivot */
    int32_t missing;             /* by which the pattern's nonzeros fall short of full rank */
} krill_arrangement;

/* Its arrays are kept in the pool, for the current owner. */
krill_status krill_arrange(krill_pool *pool, const krill_host_matrix *a, int32_t type,
                           bool is_hermitian, krill_arrangement *arrangement);

/* Takes in the exchanges of columns that a factorization made, and overwrites `column_at`. */
void krill_adopt_pivots(krill_arrangement *arrangement, int32_t *column_at);

/* Scales `a` in place, and permutes it into `input`. */
krill_status krill_make_input(krill_arena *arena, const krill_arrangement *arrangement,
                              int32_t type, krill_host_matrix *a, krill_crout_input *input);

#endif
