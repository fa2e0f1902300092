/* The approximate minimum degree (AMD) ordering. */
#ifndef KRILL_SOLVERS_PRECOND_HOST_AMD_H
#define KRILL_SOLVERS_PRECOND_HOST_AMD_H

#include "solvers/precond/host/host_matrix.h"

/* Of the Cholesky factor: its entries, and the sum of the squares of its columns' lengths, which is
 * about its flops. */
typedef struct krill_fill {
    double entries, squares;
} krill_fill;

/* Adds `count` pivots in a dense block, which has so many rows below it. */
static inline void krill_add_fill(krill_fill *fill, double count, double below) {
    const double mean = below + (count + 1) / 2;
    fill->entries += count * mean;
    fill->squares += count * (mean * mean + (count * count - 1) / 12);
}

/* `graph` is a symmetric pattern with no diagonal, whose columns are overwritten. order[k] is the
 * vertex to eliminate at step k. It adds to `fill`. */
krill_status krill_amd(krill_pool *pool, krill_host_matrix *graph, int32_t *order,
                       krill_fill *fill);

#endif
