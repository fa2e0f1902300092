/* The ilu kernels. */
#ifndef KRILL_KERNELS_ILU_H
#define KRILL_KERNELS_ILU_H

#include "kernels/types.h"

typedef struct krill_ilu_kernels {
    void *unused;
} krill_ilu_kernels;

#endif
