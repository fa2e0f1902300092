/* The halo kernels. */
#ifndef KRILL_KERNELS_HALO_H
#define KRILL_KERNELS_HALO_H

#include "kernels/types.h"

typedef struct krill_halo_kernels {
    void *unused;
} krill_halo_kernels;

typedef struct krill_halo_value_kernels {
    void *unused;
} krill_halo_value_kernels;

#endif
