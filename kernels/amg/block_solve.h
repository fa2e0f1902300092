/* A solve with the block diagonal that a smoother takes in place of the diagonal. Its blocks are
 * lines or nodes, factored as (I + lower) pivots (I + upper). */
#ifndef KRILL_KERNELS_AMG_BLOCK_SOLVE_H
#define KRILL_KERNELS_AMG_BLOCK_SOLVE_H

#include "kernels/amg/relax.h"

/* Each half has the square roots of the pivots. */
typedef enum krill_sweeps { KRILL_BOTH_HALVES, KRILL_LOWER_HALF, KRILL_UPPER_HALF } krill_sweeps;

/* y = own + weights->b times the solution for b, where a null `own` is zero and null weights are 1.
 * y may be `own` or b. A solve with both halves may overwrite `between`, which may be b.
 * With `width_bits` the vectors are bundles, and there is an item for each block and vector. */
typedef struct krill_block_solve {
    krill_sweeps sweeps;
    const krill_weights *weights;
    const void *own, *b;
    void *between, *y;
    const int32_t *skip;
    int32_t width_bits;
} krill_block_solve;

#endif
