/* The prolongation of smoothed aggregation for near-null vectors B.
 *
 * On each aggregate B = T C, where T is orthonormal and C, which is upper triangular, has the next
 * level's vectors. P = (I - w A / D) T then maps those to B, smoothed. A row of P is a few blocks
 * as wide as there are vectors, the first for its own aggregate. What it would take from any other
 * aggregate it takes from its own, so that it maps C to the same. D has the nodes' blocks, and A
 * only its diffusive part, so the restriction is P's adjoint. */
#ifndef KRILL_KERNELS_AMG_PROLONG_MODES_H
#define KRILL_KERNELS_AMG_PROLONG_MODES_H

#include "kernels/amg/node_factors.h"

/* The most blocks in a row. More would make denser levels, and save few iterations. */
enum { KRILL_MODE_PLACES = 4 };

/* Copies the members' rows of `given` to `modes`, and fills C. A vector that comes within
 * `tolerance` of the earlier ones there gets a row of zeros. The last three lie row after row. An
 * aggregate's members are those of its `width` coarse unknowns. */
typedef struct krill_orthonormalize_args {
    krill_indices member_start, members;
    int32_t width, team_bits;
    const void *given;
    int64_t row_step, mode_step; /* in `given` */
    double tolerance;
    void *modes, *scratch, *coarse_modes;
} krill_orthonormalize_args;

/* The values of P, in three steps. The first sums A B over the columns of each block's aggregate,
 * with a lane for each vector. The second turns that into the share of smoothed B, and the third
 * divides by C. Rows of A that are longer than `longest_row` are not smoothed. */
enum { KRILL_MODE_TEAM_BITS = 3 };
typedef struct krill_sum_modes_args {
    krill_scaled matrix;
    krill_csr pattern; /* of P, with the ghosts' rows */
    int32_t width, team_bits;
    int64_t longest_row;
    const void *modes, *coarse_modes;
    krill_node_factors factors; /* with no values, its nodes are single rows */
    double weight;
    void *values;
} krill_sum_modes_args;
typedef krill_sum_modes_args krill_smooth_modes_args, krill_divide_modes_args;

typedef struct krill_prolong_modes_kernels {
    KRILL_KERNEL(orthonormalize); /* over aggregates */
    KRILL_KERNEL(sum_modes);      /* over rows */
    KRILL_KERNEL(smooth_modes);   /* over the nodes of the factors */
    KRILL_KERNEL(divide_modes);   /* over rows */
} krill_prolong_modes_kernels;

#endif
