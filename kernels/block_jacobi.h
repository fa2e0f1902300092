/* The block_jacobi kernels. */
#ifndef KRILL_KERNELS_BLOCK_JACOBI_H
#define KRILL_KERNELS_BLOCK_JACOBI_H

#include "kernels/types.h"

typedef struct krill_block_jacobi_kernels {
    void *unused;
} krill_block_jacobi_kernels;

#endif
