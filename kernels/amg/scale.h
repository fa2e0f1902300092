/* The scaling of a multigrid level.
 *
 * The cycle works on `factor` In A Out, where In and Out are diagonal and make the diagonal of the
 * product 1. So it needs no diagonal of its own, and single precision can hold it. Set-up works on
 * A as it is, with the rows weighted by `factor` In / Out, which takes their signs away. */
#ifndef KRILL_KERNELS_AMG_SCALE_H
#define KRILL_KERNELS_AMG_SCALE_H

#include "kernels/amg/nodes.h"
#include "kernels/sparse/spgemm/blocked.h"

/* Numbers of either precision, complex if the kernel's type is. */
typedef struct krill_stored {
    void *data;
    bool is_single;
} krill_stored;

/* The rows of a matrix's ghosts, in no order. Columns that this rank lacks are negative. */
typedef struct krill_ghost_rows {
    const int64_t *start;
    const int32_t *columns;
    const void *values;
} krill_ghost_rows;

/* A level's matrix, with sorted rows and 32-bit columns. Those past its rows are ghosts. */
typedef struct krill_scaled {
    krill_csr pattern;
    const void *values;
    krill_stored in,
        out;       /* for each column; Out is real. Both are 0 for a row that is left alone */
    double factor; /* a power of two */
    krill_nodes nodes;
    bool is_hermitian;
    const krill_ghost_rows *ghost_rows; /* in the back end's memory; null if they are not known */
} krill_scaled;

/* The size of a row is that of its diagonal entry, or half the sum of its magnitudes if the
 * diagonal cannot be trusted to lead. Finds the largest size, and the largest inverse of one. */
enum { KRILL_LARGEST_SIZE, KRILL_LARGEST_INVERSE_SIZE };
typedef struct krill_find_sizes_args {
    krill_scaled matrix;
    krill_maxima *maxima;
} krill_find_sizes_args;

/* How far each a_ij is from a_ji, as they are and with each row over its
 * diagonal entry. The last sum is positive if over a quarter of a sample of the columns add up to
 * nearly zero where their rows do not. */
enum { KRILL_PLAIN_ASYMMETRY, KRILL_LEVELLED_ASYMMETRY, KRILL_BALANCED_COLUMNS };
typedef struct krill_weigh_asymmetry_args {
    krill_scaled matrix;
    krill_outcome outcome;
} krill_weigh_asymmetry_args;

/* Puts a_ji in the place of each a_ij. If the ghosts' rows are not known, their entries share what
 * makes the row sum to zero. */
typedef struct krill_mirror_rows_args {
    krill_scaled matrix;
    void *to;
} krill_mirror_rows_args;

/* Fills In and Out. A row whose size is within `noise` of its mass has cancelled to nothing. */
typedef struct krill_choose_scales_args {
    krill_scaled matrix;
    bool levels_rows;   /* whether the weights should also divide each row by its size */
    const double *mass; /* null on the finest level */
    double noise;
} krill_choose_scales_args;

/* The mass of a coarse unknown is what its diagonal entry would be if only the finest diagonal went
 * into the Galerkin products. Rounding errors in its row are in proportion to that. */
typedef struct krill_sum_masses_args {
    krill_scaled fine;
    const double *fine_mass; /* null on the finest level */
    krill_csr restriction;
    int32_t height; /* of its blocks, whose values lie one block after another */
    int32_t team_bits;
    const void *values;
    double *mass;
} krill_sum_masses_args;

/* to = factor Left from Right, where either diagonal may be inverted. Its zeros stay zeros. */
typedef struct krill_rescale_args {
    krill_csr pattern;
    krill_block_shape shape;
    int32_t team_bits;
    const void *from; /* one block after another */
    double factor;
    krill_stored left, right;
    bool inverts_left, inverts_right;
    krill_stored to;
} krill_rescale_args;

typedef struct krill_scale_kernels {
    KRILL_KERNEL(find_sizes);      /* over rows */
    KRILL_KERNEL(weigh_asymmetry); /* over rows */
    KRILL_KERNEL(mirror_rows);     /* over rows */
    KRILL_KERNEL(choose_scales);   /* over rows */
    KRILL_KERNEL(sum_masses);      /* over coarse rows */
    KRILL_KERNEL(rescale);         /* over rows */
} krill_scale_kernels;

#endif
