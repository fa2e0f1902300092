/* The product with a matrix whose entries are not stored by rows. Each term is added to its row's
 * sum as it comes. */
#ifndef KRILL_KERNELS_SPARSE_SPMV_SCATTERMV_H
#define KRILL_KERNELS_SPARSE_SPMV_SCATTERMV_H

#include "kernels/runtime/types.h"

/* y = alpha A x + beta y. With beta = 0, y is not read. */
typedef struct krill_scattermv_args {
    krill_csr pattern;       /* of the transpose, so its columns are the rows of A */
    krill_indices column_of; /* of each entry, if the pattern has no starts */
    const void *values, *x;
    void *y;
    krill_coefficient alpha, beta;
    bool conjugate; /* use the conjugates of the values */
    void *scratch;
} krill_scattermv_args;

typedef struct krill_scattermv_kernels {
    size_t (*scratch_bytes)(const krill_scattermv_args *args);
    KRILL_KERNEL(scattermv); /* over the rows of A */
} krill_scattermv_kernels;

#endif
