#ifndef KRILL_KERNELS_MASKED_H
#define KRILL_KERNELS_MASKED_H

#include "kernels/types.h"

typedef struct krill_masked_kernels {
    int32_t unused;
} krill_masked_kernels;

#endif
