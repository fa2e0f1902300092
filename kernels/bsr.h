#ifndef KRILL_KERNELS_BSR_H
#define KRILL_KERNELS_BSR_H

#include "kernels/types.h"

typedef struct krill_bsr_kernels {
    int32_t unused;
} krill_bsr_kernels;

typedef struct krill_bsr_value_kernels {
    int32_t unused;
} krill_bsr_value_kernels;

#endif
