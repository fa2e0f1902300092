/* The modes kernels. */
#ifndef KRILL_KERNELS_MODES_H
#define KRILL_KERNELS_MODES_H

#include "kernels/types.h"

typedef struct krill_modes_kernels {
    void *unused;
} krill_modes_kernels;

#endif
