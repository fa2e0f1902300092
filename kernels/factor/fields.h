/* The blocks of a matrix whose unknowns belong to fields. A field has a number from 1, and a set of
 * fields is a mask with the bit of each. */
#ifndef KRILL_KERNELS_FACTOR_FIELDS_H
#define KRILL_KERNELS_FACTOR_FIELDS_H

#include "kernels/runtime/types.h"

enum { KRILL_MOST_FIELDS = 8 };

/* An assembly's pattern, with the field of each column. That is 0 for a ghost to be left out. */
typedef struct krill_labelled {
    krill_csr pattern;
    const void *values;
    int32_t *label;
} krill_labelled;

/* Repeats the labels of a node. If that has none, a row is of field 2 if its diagonal is zero, or
 * has the opposite of `sign` in a row that has other entries, and else of field 1. */
typedef struct krill_label_rows_args {
    krill_labelled matrix;
    int32_t block;
    int32_t of_node[KRILL_MOST_FIELDS];
    int32_t sign;
} krill_label_rows_args;

/* Marks by 1 the rows of some fields. Unless `touching` is 0, they must also have a nonzero in a
 * column of those. The item after the last row gets 0. */
typedef struct krill_mark_rows_args {
    krill_labelled matrix;
    uint32_t fields, touching;
    int32_t *marks;
} krill_mark_rows_args;

/* From the marks' exclusive sums: lists the marked rows, or numbers them from `first` and gives the
 * rest -1. One of the two arrays is null. */
typedef struct krill_list_rows_args {
    const int32_t *place;
    int32_t *row_of;
    int64_t first;
    int64_t *number;
} krill_list_rows_args;

/* Which entries make a block. Its columns keep the matrix's numbers. */
typedef struct krill_block_choice {
    const int32_t *row_of; /* null for all rows */
    uint32_t columns;
    const uint8_t *is_dropped; /* null, or a flag for each entry */
    /* Unless these two are 0, a row of the first fields is that of the identity, one of the second
     * is multiplied by minus its factor, and any other is empty, as is one of over `longest`. */
    uint32_t kept, eliminated;
    const void *factors;
    int64_t longest;
} krill_block_choice;

/* Fills the one array that is not null. The last two need the starts. */
typedef struct krill_copy_block_args {
    krill_labelled matrix;
    krill_block_choice choice;
    const int64_t *starts;
    int64_t *lengths;
    int32_t *columns;
    void *values;
} krill_copy_block_args;

/* The inverse of the diagonal in the rows of some fields. It notes the first that has none. */
typedef struct krill_invert_diagonal_args {
    krill_labelled matrix;
    uint32_t fields;
    void *factors;
    krill_maxima *maxima;
} krill_invert_diagonal_args;

/* The diagonal of a product, with `in_place_of_zero` where that has no inverse. The row of each
 * element also gets `weight` over it for its factor. */
typedef struct krill_product_diagonal_args {
    krill_csr left, right;
    const void *left_values, *right_values;
    double in_place_of_zero, weight;
    const int32_t *row_of;
    void *diagonal, *factors;
} krill_product_diagonal_args;

/* r = x - weight B y in the block's rows, where x may be null. */
typedef struct krill_field_residual_args {
    krill_csr block;
    const void *values;
    int32_t team_bits;
    const int32_t *row_of;
    double weight;
    const void *x, *y;
    void *r;
    const int32_t *skip;
} krill_field_residual_args;

/* Puts or adds weight times z in those rows of y, and times their factors unless those are null. */
typedef struct krill_put_field_args {
    const int32_t *row_of;
    double weight;
    const void *factors, *z;
    bool adds;
    void *y, *copy; /* the second is null, or gets the same */
    const int32_t *skip;
} krill_put_field_args;

/* All are over the rows of the matrix, or of the block if they have a `row_of` to read. */
typedef struct krill_fields_kernels {
    KRILL_KERNEL(label_rows);
    KRILL_KERNEL(mark_rows);
    KRILL_KERNEL(list_rows);
    KRILL_KERNEL(copy_block);
    KRILL_KERNEL(invert_diagonal);
    KRILL_KERNEL(product_diagonal);
    KRILL_KERNEL(field_residual);
    KRILL_KERNEL(put_field);
} krill_fields_kernels;

#endif
