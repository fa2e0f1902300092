/* The layouts of a prepared matrix, and the kernels that build them from sorted CSR. */
#ifndef KRILL_KERNELS_PREPARE_H
#define KRILL_KERNELS_PREPARE_H

#include "kernels/types.h"

typedef enum krill_layout {
    /* CSR itself, for row lengths that vary wildly. Its product is csrmv. */
    KRILL_BALANCED,
    /* Slices of KRILL_SLICE rows, stored column by column and padded to their longest row. Within a
     * window of KRILL_WINDOW rows, longer rows come first, which leaves little to pad. */
    KRILL_SLICED,
    /* Slices in the rows' own order. One byte per row names its shape, the offsets of its columns
     * from the diagonal, and no columns are stored. */
    KRILL_SHAPED,
    /* The main and upper diagonals of a Hermitian matrix. Each is read twice, the second time from
     * the cache. */
    KRILL_MIRRORED
} krill_layout;

enum { KRILL_SLICE = 32, KRILL_WINDOW = 256, KRILL_SHAPES = 256, KRILL_SHAPE_SLOTS = 1024 };

/* A row's place in the stored order is its slot. Padding has the value 0 and a valid column. */
typedef struct krill_packed {
    int32_t layout; /* a krill_layout other than KRILL_BALANCED */
    int32_t width;  /* shaped: offsets per shape; mirrored: diagonals */
    int64_t rows;
    int64_t pitch;        /* mirrored: elements from one diagonal to the next */
    int64_t *slice_start; /* sliced, shaped: the first element of each slice, and the total */
    uint8_t *row_code;    /* sliced: a slot's row within its window; shaped: a row's shape */
    int32_t *columns;     /* sliced */
    int32_t *offsets;     /* shaped: each shape's; mirrored: each diagonal's, rising from 0 */
    void *values;
} krill_packed;

/* A hash table of the shapes that occur. It starts as zero bytes. */
typedef struct krill_shape_table {
    uint64_t count; /* above KRILL_SHAPES if there are too many */
    uint64_t hash[KRILL_SHAPE_SLOTS];
    int64_t example_row[KRILL_SHAPES];
    uint8_t shape[KRILL_SHAPE_SLOTS];
} krill_shape_table;

typedef struct krill_find_shapes_args {
    krill_csr pattern;
    krill_shape_table *table;
} krill_find_shapes_args;

/* Fills the offsets and the row codes. Slot 0 flags two shapes that share a hash. */
typedef struct krill_assign_shapes_args {
    krill_csr pattern;
    const krill_shape_table *table;
    krill_packed packed;
    krill_findings *findings;
} krill_assign_shapes_args;

/* For the steps that need only the pattern and the layout so far. */
typedef struct krill_order_windows_args {
    krill_csr pattern;
    krill_packed packed;
} krill_order_windows_args;
typedef krill_order_windows_args krill_size_slices_args, krill_pack_columns_args;

typedef struct krill_prepare_kernels {
    KRILL_KERNEL(find_shapes);   /* over rows */
    KRILL_KERNEL(assign_shapes); /* over rows */
    KRILL_KERNEL(order_windows); /* over windows: fills the row codes of a sliced matrix */
    KRILL_KERNEL(size_slices);   /* over slices + 1: puts each slice's size in slice_start */
    KRILL_KERNEL(pack_columns);  /* over slots */
} krill_prepare_kernels;

typedef struct krill_pack_values_args {
    krill_csr pattern;
    const void *values;
    krill_packed packed;
} krill_pack_values_args;

typedef struct krill_conjugate_values_args {
    const void *from;
    void *to;
} krill_conjugate_values_args;

typedef struct krill_prepare_value_kernels {
    KRILL_KERNEL(conjugate_values); /* over entries */
    KRILL_KERNEL(pack_values);      /* over slots */
} krill_prepare_value_kernels;

#endif
