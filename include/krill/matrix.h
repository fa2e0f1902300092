/* The description of a matrix in the caller's own arrays, which the kernels take. */
#ifndef KRILL_MATRIX_H
#define KRILL_MATRIX_H

#include <krill/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum krill_format {
    KRILL_CSR = 1,  /* `row` has the rows + 1 starts, and `column` an index for each entry */
    KRILL_CSC = 2,  /* `column` has the cols + 1 starts, and `row` an index for each entry */
    KRILL_COO = 3,  /* each has an index for each entry */
    KRILL_BSR = 4,  /* CSR over square blocks; the last block row and column may be partial */
    KRILL_DENSE = 5 /* values only */
} krill_format;

typedef enum krill_order { KRILL_COLUMN_MAJOR = 0, KRILL_ROW_MAJOR = 1 } krill_order;

/* It holds views, not copies. Make one with the functions below, which clear `reserved`. Where a
 * call needs only the pattern, `values` may be krill_no_array(). A matrix with no entries may have
 * null arrays. */
typedef struct krill_matrix {
    int32_t format;     /* a krill_format */
    int32_t base;       /* 0 or 1 */
    int64_t rows, cols; /* of scalars, for BSR too */
    int64_t entries;    /* those stored: blocks for BSR; unused for a dense matrix */
    int32_t block;      /* BSR: the side of a block */
    int32_t order;      /* a krill_order: of a BSR block, or of a dense matrix */
    int64_t leading;    /* dense: elements from one column, or row, to the next */
    krill_array row, column, values;
    int64_t reserved[4];
} krill_matrix;

static inline krill_matrix krill_sparse_matrix(int32_t format, int64_t rows, int64_t cols,
                                               int64_t entries, int32_t base, krill_array row,
                                               krill_array column, krill_array values) {
    krill_matrix made = {format, base, rows,   cols,   entries,     1, KRILL_COLUMN_MAJOR,
                         0,      row,  column, values, {0, 0, 0, 0}};
    return made;
}

/* `values` has block * block elements for each of the `blocks`. */
static inline krill_matrix krill_bsr_matrix(int64_t rows, int64_t cols, int64_t blocks,
                                            int32_t block, int32_t order, int32_t base,
                                            krill_array row_start, krill_array columns,
                                            krill_array values) {
    krill_matrix made =
        krill_sparse_matrix(KRILL_BSR, rows, cols, blocks, base, row_start, columns, values);
    made.block = block;
    made.order = order;
    return made;
}

/* `values` has rank 1, or else rank 2 and exactly the matrix's shape, in which case its own strides
 * take the place of `leading`. With KRILL_ROW_MAJOR its first dimension then runs along a row. */
static inline krill_matrix krill_dense_matrix(int64_t rows, int64_t cols, int32_t order,
                                              int64_t leading, krill_array values) {
    krill_matrix made = krill_sparse_matrix(KRILL_DENSE, rows, cols, 0, 0, krill_no_array(),
                                            krill_no_array(), values);
    made.order = order;
    made.leading = leading;
    return made;
}

/* What a product does to its matrix first. Add them together. */
enum {
    KRILL_AS_IS = 0,
    KRILL_TRANSPOSE = 1,
    KRILL_CONJUGATE = 2,
    KRILL_ADJOINT = 3, /* both */
    KRILL_EXTENDED = 4 /* sum in twice the precision, and round once */
};

/* Checks a matrix's sizes and indices, whatever the option `check` says, and that its values, if it
 * has any, are finite. KRILL_ERROR_INDEX and KRILL_ERROR_VALUE name the first bad row (for CSC the
 * column, for COO the entry). Rows may be in any order and hold duplicates. */
KRILL_API krill_status krill_validate(krill_context *context, const krill_matrix *matrix);

/* The min(rows, cols) diagonal elements of a CSR or CSC matrix, with duplicates summed and zeros
 * for absent entries. */
KRILL_API krill_status krill_diagonal(krill_context *context, const krill_matrix *matrix,
                                      krill_array diagonal);

/* Their inverses. It waits, since an element with no finite inverse is KRILL_ERROR_VALUE, which
 * names its row. */
KRILL_API krill_status krill_inverse_diagonal(krill_context *context, const krill_matrix *matrix,
                                              krill_array inverse);

#ifdef __cplusplus
}
#endif

#endif
