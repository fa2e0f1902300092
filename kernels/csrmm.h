#ifndef KRILL_KERNELS_CSRMM_H
#define KRILL_KERNELS_CSRMM_H

#include "kernels/types.h"

typedef struct krill_csrmm_kernels {
    int32_t unused;
} krill_csrmm_kernels;

#endif
