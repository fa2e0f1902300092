#ifndef KRILL_KERNELS_SPGEMM_H
#define KRILL_KERNELS_SPGEMM_H

#include "kernels/types.h"

typedef struct krill_spgemm_kernels {
    int32_t unused;
} krill_spgemm_kernels;

typedef struct krill_spgemm_value_kernels {
    int32_t unused;
} krill_spgemm_value_kernels;

#endif
