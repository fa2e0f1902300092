/* A matrix whose nodes of `block` unknowns are given full blocks, and are scaled from the left by
 * the inverses of their diagonal blocks. */
#ifndef KRILL_KERNELS_FACTOR_DECOUPLE_H
#define KRILL_KERNELS_FACTOR_DECOUPLE_H

#include "kernels/runtime/types.h"

/* The pattern of full diagonal blocks, with 64-bit starts. Rows from `own` up, which are those of
 * ghosts, have only their diagonal entry. It runs over one more than the rows. */
typedef struct krill_list_node_blocks_args {
    int32_t block;
    int64_t own;
    krill_csr pattern;
} krill_list_node_blocks_args;

/* Over the entries of the filled pattern. The inverses are those of block_jacobi.h, or null to
 * leave the values as they are. */
typedef struct krill_decouple_entries_args {
    krill_csr pattern, given;
    const void *given_values, *inverses;
    int32_t block;
    void *values;
} krill_decouple_entries_args;

typedef struct krill_decouple_kernels {
    KRILL_KERNEL(list_node_blocks);
    KRILL_KERNEL(decouple_entries);
} krill_decouple_kernels;

#endif
