/* The gmres kernels. */
#ifndef KRILL_KERNELS_GMRES_H
#define KRILL_KERNELS_GMRES_H

#include "kernels/types.h"

typedef struct krill_gmres_kernels {
    void *unused;
} krill_gmres_kernels;

#endif
