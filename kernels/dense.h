#ifndef KRILL_KERNELS_DENSE_H
#define KRILL_KERNELS_DENSE_H

#include "kernels/types.h"

typedef struct krill_dense_kernels {
    int32_t unused;
} krill_dense_kernels;

#endif
