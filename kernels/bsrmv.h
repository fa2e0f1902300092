#ifndef KRILL_KERNELS_BSRMV_H
#define KRILL_KERNELS_BSRMV_H

#include "kernels/types.h"

typedef struct krill_bsrmv_kernels {
    int32_t unused;
} krill_bsrmv_kernels;

#endif
