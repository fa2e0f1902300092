/* Equilibration: factors for the rows and columns that bring the largest entry of each near 1. */
#ifndef KRILL_SOLVERS_PRECOND_ILUT_SCALING_H
#define KRILL_SOLVERS_PRECOND_ILUT_SCALING_H

#include "solvers/precond/host/host_matrix.h"

/* The factors are held as logarithms to base 2, so that nothing can overflow. They are rounded to
 * powers of two where they are used, which makes scaling exact. */
typedef struct krill_scaling {
    double *row, *column; /* one array, for a Hermitian scaling */
    int32_t limit;        /* on the magnitude of an exponent */
} krill_scaling;

static inline int32_t krill_exponent_of(const krill_scaling *scaling, double logarithm) {
    return (int32_t)fmax(fmin(floor(logarithm + 0.5), scaling->limit), -scaling->limit);
}

/* Ruiz's method. Starts from the factors as they are, and leaves them if they still serve. */
krill_status krill_equilibrate(krill_pool *pool, const krill_host_matrix *a,
                               krill_scaling *scaling);

/* The maximum product matching of MC64, with the scaling of Olschowka and Neumaier.
 * Pairs each column with a row so that the product of those entries is about the largest there is,
 * and changes an equilibration so that each is about the largest of its row and column. `missing`
 * counts the pairs that no nonzero could be found for. */
krill_status krill_scale_by_mc64(krill_pool *pool, const krill_host_matrix *a,
                                 krill_scaling *scaling, int32_t *row_of, int32_t *missing);

void krill_apply_scaling(const krill_scaling *scaling, krill_host_matrix *a);

#endif
