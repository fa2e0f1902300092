#ifndef KRILL_KERNELS_GATHER_H
#define KRILL_KERNELS_GATHER_H

#include "kernels/types.h"

typedef struct krill_gather_kernels {
    int32_t unused;
} krill_gather_kernels;

#endif
