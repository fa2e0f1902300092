/* The inverse of the coarsest matrix, by Gauss-Jordan exchanges with complete pivoting.
 *
 * Pivots within rounding of zero are not taken, which leaves a generalized inverse of a singular
 * matrix. To make that test fair, rows and columns are scaled by their masses. */
#ifndef KRILL_KERNELS_AMG_INVERT_H
#define KRILL_KERNELS_AMG_INVERT_H

#include "kernels/amg/scale.h"

enum { KRILL_LARGEST_INVERSE = 256 }; /* rows, so that an element's number has 16 bits */

/* Each kernel but the last names the largest remaining element in slot 0 of `maxima`. */
typedef struct krill_tableau {
    krill_scaled matrix;
    const double *mass; /* null on the finest level */
    double tolerance;
    int32_t *column_of_row, *row_of_column; /* of the pivots, counted from 1; zeros at first */
    const krill_maxima *pivot;              /* as the step before found it */
    const void *from;
    void *to;
    krill_maxima *maxima;
} krill_tableau;
typedef krill_tableau krill_start_tableau_args, krill_exchange_pivot_args, krill_read_inverse_args;

/* x = inverse b, in the precision of the kernel. */
typedef struct krill_apply_inverse_args {
    int64_t rows;
    int32_t team_bits;
    const void *inverse; /* column after column */
    krill_stored b, x;
    const int32_t *skip;
    int32_t width_bits; /* as in block_solve.h */
} krill_apply_inverse_args;

typedef struct krill_invert_kernels {
    KRILL_KERNEL(start_tableau);  /* over elements */
    KRILL_KERNEL(exchange_pivot); /* over elements */
    KRILL_KERNEL(read_inverse);   /* over elements: the inverse of the scaled matrix */
    KRILL_KERNEL(apply_inverse);  /* over rows */
} krill_invert_kernels;

#endif
