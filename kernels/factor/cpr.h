/* The weights by which CPR sums a cell's equations into one for its pressure. They cancel the other
 * unknowns in a block that stands for the cell. */
#ifndef KRILL_KERNELS_FACTOR_CPR_H
#define KRILL_KERNELS_FACTOR_CPR_H

#include "kernels/factor/fields.h"

/* The pattern of the weights, with a row for each cell. It runs over one more than those. */
typedef struct krill_list_cells_args {
    int32_t block;
    krill_csr pattern;
} krill_list_cells_args;

/* Where the equations conserve mass, fluxes cancel in the sums of a cell's columns, which leaves
 * its storage terms. Those give the true-IMPES weights, and the first kernel marks such a cell. At
 * a well or a rank's boundary they do not cancel, and the second kernel takes a marked neighbour's
 * weights. Any other cell has the quasi-IMPES weights, from its diagonal block. The largest weight
 * is 1. */
typedef struct krill_weigh_cells_args {
    krill_csr pattern;
    const void *values;
    int32_t block; /* at most KRILL_MOST_FIELDS */
    const int32_t *pressure_row;
    void *weights; /* for each row */
    uint8_t *is_conservative;
} krill_weigh_cells_args;
typedef krill_weigh_cells_args krill_share_weights_args;

/* All are over cells. */
typedef struct krill_cpr_kernels {
    KRILL_KERNEL(list_cells);
    KRILL_KERNEL(weigh_cells);
    KRILL_KERNEL(share_weights);
} krill_cpr_kernels;

#endif
