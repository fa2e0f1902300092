/* The steps of relax.h on several vectors at once, for which the matrix is read once.
 *
 * A bundle holds 2^width_bits vectors row after row, so that one entry of the matrix meets one
 * piece of memory. Vectors that it has room for but lacks are zero. */
#ifndef KRILL_KERNELS_AMG_BUNDLE_H
#define KRILL_KERNELS_AMG_BUNDLE_H

#include "kernels/amg/relax.h"
#include "kernels/runtime/columns.h"

/* Where the vectors are. They need not have the kernel's precision. */
typedef struct krill_loose_vectors {
    krill_columns columns;
    bool is_single;
    const void *scales; /* null, or a factor for each row */
} krill_loose_vectors;

/* to = the bundle of the columns' x. Its i-th row is their row order[i], unless that is null. */
typedef struct krill_make_bundle_args {
    krill_loose_vectors from;
    const int32_t *order;
    int32_t width_bits;
    void *to;
} krill_make_bundle_args;

/* The step's vectors are bundles, and it has no flag. Null weights give the product. If `to` has
 * any columns, their y gets the result times *factor, unless that is null, in place of the step's.
 */
typedef struct krill_relax_bundle_args {
    krill_relax_args step;
    int32_t width_bits;
    krill_loose_vectors to;
    const double *factor;
    const int32_t *listed; /* null, or for KRILL_BY_ROWS the vectors' row for each of the matrix */
} krill_relax_bundle_args;

/* Both are over rows. */
typedef struct krill_bundle_kernels {
    KRILL_KERNEL(make_bundle);
    KRILL_KERNEL(relax_bundle);
} krill_bundle_kernels;

#endif
