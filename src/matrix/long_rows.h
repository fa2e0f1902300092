/* The few rows of a SELL matrix that are too long for its slices. They are a CSR matrix of their
 * own, whose product follows that of the slices. */
#ifndef KRILL_SRC_MATRIX_LONG_ROWS_H
#define KRILL_SRC_MATRIX_LONG_ROWS_H

#include "kernels/sparse/spmv/csrmv.h"
#include "src/runtime/context.h"

/* It has no rows if the matrix has none such. Its values lie after those of the slices, and then
 * there is room for an element for each row. */
typedef struct krill_long_rows {
    krill_csr pattern;
    int32_t *list; /* their numbers in the matrix */
    int64_t first_value, longest;
    krill_row_sizes *sizes;
    void *scratch;
} krill_long_rows;

/* Lists the rows of an assembly's pattern that have over `limit` entries, with their starts, and
 * gives the length of the longest other. */
krill_status krill_find_long_rows(krill_context *context, const krill_csr *pattern, int64_t limit,
                                  krill_long_rows *found, int64_t *longest_other);

/* The rest, for those that are to be used. */
krill_status krill_keep_long_rows(krill_context *context, const krill_csr *pattern, int32_t type,
                                  int64_t first_value, krill_long_rows *rows);

/* For those that are not. */
void krill_forget_long_rows(krill_context *context, krill_long_rows *rows);

/* Between values whose rows have these starts and the stored ones, either way. */
void krill_move_long_rows(krill_context *context, krill_indices row_start, int32_t type,
                          const krill_long_rows *rows, bool gives_back, const void *from, void *to);

/* Their product with x, given the stored values. Its y is the room after those. */
krill_csrmv_args krill_product_of_long_rows(const krill_long_rows *rows, int32_t type, void *stored,
                                            const void *x);

#endif
