/* Conversions between the index arrays of sparse formats. */
#ifndef KRILL_KERNELS_CONVERT_H
#define KRILL_KERNELS_CONVERT_H

#include "kernels/types.h"

/* to[i] = from[order[i]], in the width and base of `to`. Either input may be absent, with null
 * data, and is then the identity. */
typedef struct krill_copy_indices_args {
    krill_indices from, order, to;
} krill_copy_indices_args;

/* COO to CSR: the row starts of `entries` sorted row indices. */
typedef struct krill_compress_rows_args {
    int64_t entries;
    krill_indices row_of, row_start;
} krill_compress_rows_args;

/* CSR to COO: the row of each entry. */
typedef struct krill_expand_rows_args {
    krill_csr pattern;
    krill_indices row_of;
} krill_expand_rows_args;

typedef struct krill_convert_kernels {
    KRILL_KERNEL(copy_indices);  /* over elements */
    KRILL_KERNEL(compress_rows); /* over rows + 1 */
    KRILL_KERNEL(expand_rows);   /* over entries */
} krill_convert_kernels;

#endif
