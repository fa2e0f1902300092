/* The part of a matrix that has to wait for other ranks. */
#ifndef KRILL_KERNELS_SPARSE_GRAPH_OFFDIAG_H
#define KRILL_KERNELS_SPARSE_GRAPH_OFFDIAG_H

#include "kernels/sparse/graph/halo.h"
#include "kernels/sparse/spgemm/blocked.h"

/* The off-diagonal block: the entries in ghost columns, and all those of ghosts' rows. It is CSR of
 * single entries, for the listed rows alone. */
typedef struct krill_offdiag_block {
    int64_t own_rows, own_cols; /* of the matrix; the ghosts follow */
    int64_t rows, entries;
    int32_t *list, *columns;
    int64_t *start;
    int64_t *source; /* the place of each entry among the matrix's values */
    void *values;    /* null if all are 1 */
} krill_offdiag_block;

/* The first kernel marks the rows of the block with 1 and the others with 0. Once they are listed,
 * the second puts their lengths in the starts, and after a scan the third fills the rest. */
typedef struct krill_mark_offdiag_args {
    krill_csr pattern; /* with 32-bit columns */
    krill_block_shape shape;
    bool is_sorted;
    krill_offdiag_block block;
    int32_t *marks;
    int64_t *own_length; /* null, or for what each row has outside the block */
} krill_mark_offdiag_args;
typedef krill_mark_offdiag_args krill_measure_offdiag_args, krill_list_offdiag_args;

typedef struct krill_offdiag_kernels {
    KRILL_KERNEL(mark_offdiag);    /* over the matrix's rows */
    KRILL_KERNEL(measure_offdiag); /* over the block's */
    KRILL_KERNEL(list_offdiag);    /* the same */
} krill_offdiag_kernels;

/* y += *weight times the block's product with x. Each vector has its ghosts in an array apart. */
typedef struct krill_add_offdiag_args {
    krill_offdiag_block block;
    int32_t team_bits;
    const double *weight; /* or null */
    const void *x, *ghosts;
    void *y, *ghost_y;
    const int32_t *skip;
} krill_add_offdiag_args;

/* The same with no weight and no ghost rows. It brings the sums of the dot product of `with` and y,
 * which the outcome holds already, up to date. */
typedef struct krill_add_offdiag_and_dot_args {
    krill_add_offdiag_args sum;
    const void *with;
    krill_outcome outcome;
} krill_add_offdiag_and_dot_args;

/* The block's rows with all their values. Columns stay in the whole pattern. */
typedef struct krill_boundary_rows {
    krill_csr whole; /* an assembly's */
    int32_t *list;
    int64_t *value_start;
    void *values;
} krill_boundary_rows;

/* Redoes the extended r = b - A x, and the sizes, in those rows. */
typedef struct krill_offdiag_residual_args {
    krill_boundary_rows rows;
    const void *x, *ghosts, *b;
    void *r;
    krill_row_sizes *sizes; /* or null */
} krill_offdiag_residual_args;

/* For a_ij in a ghost column, a_ji is on another rank. Each adds to a few integers a term that the
 * other takes away again, so their totals over all ranks, modulo 2^64, tell whether the pattern is
 * symmetric, and the values Hermitian. The last two totals are the halves of one number: the sum of
 * the gaps between such pairs, in units of a double's last place, each times a hashed weight of
 * either sign and about 2^KRILL_GAP_WEIGHT_BITS. */
enum { KRILL_OF_PLACES, KRILL_OF_VALUES, KRILL_HIGH_GAPS, KRILL_LOW_GAPS, KRILL_PRINTS };
enum { KRILL_GAP_WEIGHT_BITS = 17 };
typedef struct krill_hash_offdiag_args {
    krill_offdiag_block block;
    const void *values; /* of the whole matrix, in place of the block's own */
    krill_numbering numbering;
    uint64_t *prints; /* each row's share of the first, then of the second, and so on */
} krill_hash_offdiag_args;

/* Row i of `sum` is the sum of the rows of `terms` that row i of `choice` lists, in that order. The
 * first is row i, which is sorted. `sum` is sorted too, and both have blocks of this shape. */
typedef struct krill_add_rows_args {
    krill_csr choice, terms, sum;
    krill_block_shape shape;
    int32_t team_bits;
    const void *term_values;
    void *values;
} krill_add_rows_args;

/* All are over the rows that they fill. */
typedef struct krill_offdiag_values_kernels {
    KRILL_KERNEL(add_offdiag);
    KRILL_KERNEL(add_offdiag_and_dot);
    KRILL_KERNEL(offdiag_residual);
    KRILL_KERNEL(hash_offdiag);
    KRILL_KERNEL(add_rows);
} krill_offdiag_values_kernels;

#endif
