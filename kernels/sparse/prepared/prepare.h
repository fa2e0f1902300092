/* The layouts of a prepared matrix, and the kernels that build them from sorted CSR. */
#ifndef KRILL_KERNELS_SPARSE_PREPARED_PREPARE_H
#define KRILL_KERNELS_SPARSE_PREPARED_PREPARE_H

#include "kernels/runtime/types.h"

typedef enum krill_layout {
    /* CSR itself, for row lengths that vary wildly. Its product is csrmv, by merge path. */
    KRILL_MERGE_CSR,
    /* SELL-C-sigma: slices of KRILL_SLICE rows, stored column by column and padded to their longest
     * row. Within a window of KRILL_WINDOW rows, longer rows come first, which leaves little to
     * pad. A line, the j-th entries of a slice, has 16-bit columns from a base, unless they lie too
     * far apart. A row that is longer than the width is stored as an empty one. */
    KRILL_SELL,
    /* Slices in the rows' own order. One byte per row names its shape, the offsets of its columns
     * from the diagonal, and no columns are stored. */
    KRILL_PATTERN_ELL,
    /* The main and upper diagonals of a Hermitian matrix. Each is read twice, the second time from
     * the cache. */
    KRILL_SYMMETRIC_DIA
} krill_layout;

enum { KRILL_SHAPES = 256, KRILL_SHAPE_SLOTS = 1024 };

/* Kernels that read sorted CSR a row to a thread take long rows in chunks, a slice at a time, so
 * that what all threads have open at once stays in the cache. */
enum { KRILL_CHUNK = 8 };

static inline int32_t krill_chunks_in(int64_t length) {
    return (int32_t)((length + KRILL_CHUNK - 1) / KRILL_CHUNK);
}

static inline int64_t krill_count_chunks(int64_t rows, int32_t chunks) {
    return (rows + KRILL_SLICE - 1) / KRILL_SLICE * KRILL_SLICE * (chunks > 1 ? chunks : 1);
}

enum { KRILL_WIDE_LINE = -1 };

/* With three or six unknowns to a node, a row is made of runs of so many consecutive columns. A GPU
 * then reads only the first column of each. */
enum { KRILL_RUN = 3 };

/* A row's place in the stored order is its slot. Padding has the value 0 and a valid column. */
typedef struct krill_packed {
    int32_t layout; /* a krill_layout other than KRILL_MERGE_CSR */
    int32_t width;  /* the longest stored row, or the offsets per shape; DIA: diagonals */
    int64_t rows;
    int64_t pitch;        /* DIA: elements from one diagonal to the next */
    int64_t *slice_start; /* SELL, ELL: the first element of each slice, and the total */
    uint8_t *row_code;    /* SELL: a slot's row within its window; ELL: a row's shape */
    int32_t *bases;       /* SELL: each line's, or KRILL_WIDE_LINE */
    uint16_t *low, *high; /* SELL: a column is base + low, or in a wide line 2^16 high + low */
    uint8_t *has_runs;    /* SELL on a GPU: null, or for each slice whether it has only runs */
    int32_t *offsets;     /* ELL: each shape's; DIA: each diagonal's, rising from 0 */
    int32_t *order;       /* SELL: null, or the pattern's number for each row and column */
    void *values;
} krill_packed;

/* The columns of a pattern in ELL form, without reading them. All null for any other. */
typedef struct krill_shapes {
    const uint8_t *of_row;
    const int32_t *offsets;
    int32_t width;
} krill_shapes;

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
    uint16_t *slot_of_row; /* in the table */
} krill_find_shapes_args;

/* Fills the offsets and the row codes. Slot 0 flags two shapes that share a hash. */
typedef struct krill_assign_shapes_args {
    krill_csr pattern;
    const krill_shape_table *table;
    const uint16_t *slot_of_row;
    krill_packed packed;
    int32_t chunks; /* in its width */
    krill_maxima *maxima;
} krill_assign_shapes_args;

/* For the steps that need only the pattern and the layout so far. */
typedef struct krill_order_windows_args {
    krill_csr pattern;
    krill_packed packed;
    const int32_t *place; /* the inverse of its order, if it has one */
} krill_order_windows_args;
typedef krill_order_windows_args krill_size_slices_args, krill_pack_columns_args;

/* Marks each row of over `limit` entries with 1, and the rest with 0. It finds the greatest
 * length of each kind. */
enum { KRILL_LONGEST_MARKED, KRILL_LONGEST_UNMARKED };
typedef struct krill_mark_long_rows_args {
    krill_csr pattern;
    int64_t limit;
    int32_t *marks;
    krill_maxima *maxima;
} krill_mark_long_rows_args;

/* Whether a hashed element of each stretch of `stride` has a column close to that of the next lane,
 * or in merge-path CSR, to any of the next row's. */
typedef struct krill_sample_closeness_args {
    krill_csr pattern;
    krill_packed packed;
    int64_t stride, reach;
    uint8_t *is_close;
} krill_sample_closeness_args;

/* Gives each row the least label among its own and its columns'. Null labels are hashed ones,
 * below KRILL_LABELS. */
enum { KRILL_LABELS = 1 << 30 };
typedef struct krill_spread_labels_args {
    krill_csr pattern;
    const int32_t *from;
    int32_t *to;
} krill_spread_labels_args;

typedef struct krill_invert_order_args {
    const int32_t *order;
    int32_t *place;
} krill_invert_order_args;

/* Panels of `width` columns each, stacked as the rows of one matrix. */
typedef struct krill_size_panels_args {
    krill_csr pattern;
    int32_t width;
    int32_t *lengths;
} krill_size_panels_args;

/* Moves an item of so many 32-bit words for each entry, from the pattern's order to the stack's. */
typedef struct krill_fill_panels_args {
    krill_csr pattern;
    int32_t words;
    const int32_t *row_start;
    const void *from;
    void *to;
} krill_fill_panels_args;

typedef struct krill_prepare_kernels {
    KRILL_KERNEL(find_shapes);      /* over rows */
    KRILL_KERNEL(assign_shapes);    /* over krill_count_chunks */
    KRILL_KERNEL(mark_long_rows);   /* over rows */
    KRILL_KERNEL(order_windows);    /* over windows: fills the row codes of a SELL matrix */
    KRILL_KERNEL(size_slices);      /* over slices + 1: puts each slice's size in slice_start */
    KRILL_KERNEL(pack_columns);     /* over rows */
    KRILL_KERNEL(sample_closeness); /* over stretches */
    KRILL_KERNEL(spread_labels);    /* over rows */
    KRILL_KERNEL(invert_order);     /* over rows */
    KRILL_KERNEL(size_panels);      /* over the rows of the stack */
    KRILL_KERNEL(fill_panels);      /* over entries */
} krill_prepare_kernels;

/* A row's values begin at its `value_start`, so that they may be the first of a longer row. */
typedef struct krill_pack_values_args {
    krill_csr pattern;
    const int64_t *value_start;
    const void *values;
    krill_packed packed;
    int32_t chunks; /* in its width */
    krill_shapes shapes;
    int64_t first_item; /* those before it are done. It is 0 on a CPU */
} krill_pack_values_args;

typedef struct krill_unpack_values_args {
    krill_csr pattern;
    const int64_t *value_start;
    krill_packed packed;
    void *values;
} krill_unpack_values_args;

typedef struct krill_conjugate_values_args {
    const void *from;
    void *to;
} krill_conjugate_values_args;

typedef struct krill_prepare_values_kernels {
    KRILL_KERNEL(conjugate_values); /* over entries */
    KRILL_KERNEL(pack_values);      /* over krill_count_chunks */
    KRILL_KERNEL(unpack_values);    /* over slots */
} krill_prepare_values_kernels;

#endif
