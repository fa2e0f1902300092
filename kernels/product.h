/* Products with a packed matrix. */
#ifndef KRILL_KERNELS_PRODUCT_H
#define KRILL_KERNELS_PRODUCT_H

#include "kernels/prepare.h"

/* y = A x. Unless `with` is null, the sums of a dot product of `with` and y go to the outcome. */
typedef struct krill_product_args {
    krill_packed matrix;
    const void *x;
    void *y;
    const void *with;
    krill_outcome outcome;
} krill_product_args;

/* r = b - A x, rounded once after sums in twice the precision. */
typedef struct krill_residual_args {
    krill_packed matrix;
    const void *x, *b;
    void *r;
} krill_residual_args;

typedef struct krill_product_kernels {
    KRILL_KERNEL(product);  /* over slots */
    KRILL_KERNEL(residual); /* over slots */
} krill_product_kernels;

#endif
