/* The triangular kernels. */
#ifndef KRILL_KERNELS_TRIANGULAR_H
#define KRILL_KERNELS_TRIANGULAR_H

#include "kernels/types.h"

typedef struct krill_triangular_kernels {
    void *unused;
} krill_triangular_kernels;

typedef struct krill_triangular_value_kernels {
    void *unused;
} krill_triangular_value_kernels;

#endif
