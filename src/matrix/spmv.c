#include "src/matrix/spmv.h"

#include "kernels/sparse/spmv/bsrmv.h"
#include "kernels/sparse/spmv/csrmm.h"
#include "kernels/sparse/spmv/csrmv.h"
#include "kernels/sparse/spmv/scattermv.h"
#include "src/matrix/transpose.h"
#include "src/runtime/indices.h"

#include <krill/product.h>

krill_staged krill_as_column(int32_t type, int64_t length) {
    return (krill_staged){.format = KRILL_DENSE,
                          .type = type,
                          .rows = length,
                          .cols = 1,
                          .block = 1,
                          .row_step = 1,
                          .column_step = length};
}

static bool has(const krill_multiplication *product, uint32_t flag) {
    return ((uint32_t)product->operation & flag) != 0;
}

static krill_status run_csrmv(krill_context *context, const krill_multiplication *product,
                              const krill_staged *csr) {
    const krill_csrmv_kernels *kernels = &context->backend->csrmv[csr->type];
    const krill_csrmv_args args = {
        .pattern = krill_compressed(csr),
        .values = csr->values,
        .x = product->b.values,
        .y = product->c.values,
        .alpha = product->alpha,
        .beta = product->beta,
        .conjugate = has(product, KRILL_CONJUGATE),
        .extended = has(product, KRILL_EXTENDED),
        .scratch = krill_borrow(context, 1, kernels->scratch_bytes(csr->rows, csr->entries))};
    if (!args.scratch) return KRILL_ERROR_MEMORY;
    kernels->csrmv(context->backend, csr->rows, &args);
    return KRILL_SUCCESS;
}

static krill_status run_scattermv(krill_context *context, const krill_multiplication *product,
                                  const krill_staged *a) {
    const krill_scattermv_kernels *kernels = &context->backend->scattermv[a->type];
    const bool has_starts = a->format == KRILL_CSC;
    krill_scattermv_args args = {
        .pattern = {a->cols, a->rows, a->entries, has_starts ? a->column : KRILL_IDENTITY, a->row},
        .column_of = has_starts ? KRILL_IDENTITY : a->column,
        .values = a->values,
        .x = product->b.values,
        .y = product->c.values,
        .alpha = product->alpha,
        .beta = product->beta,
        .conjugate = has(product, KRILL_CONJUGATE)};
    args.scratch = krill_borrow(context, 1, kernels->scratch_bytes(&args));
    if (!args.scratch) return KRILL_ERROR_MEMORY;
    kernels->scattermv(context->backend, a->rows, &args);
    return KRILL_SUCCESS;
}

static krill_status run_csrmm(krill_context *context, const krill_multiplication *product,
                              const krill_staged *csr) {
    const krill_csrmm_kernels *kernels = &context->backend->csrmm[csr->type];
    krill_csrmm_args args = {.pattern = krill_compressed(csr),
                             .width = product->c.cols,
                             .values = csr->values,
                             .b = product->b.values,
                             .c = product->c.values,
                             .b_row_step = product->b.row_step,
                             .b_column_step = product->b.column_step,
                             .c_row_step = product->c.row_step,
                             .c_column_step = product->c.column_step,
                             .alpha = product->alpha,
                             .beta = product->beta,
                             .conjugate = has(product, KRILL_CONJUGATE),
                             .extended = has(product, KRILL_EXTENDED)};
    if (kernels->scratch_bytes) {
        args.scratch = krill_borrow(context, 1, kernels->scratch_bytes(&args));
        if (!args.scratch) return KRILL_ERROR_MEMORY;
    }
    kernels->csrmm(context->backend, csr->rows, &args);
    return KRILL_SUCCESS;
}

/* Only the pattern is turned: the blocks stay where they are, and are read the other way. */
static krill_status transpose_blocks(krill_context *context, krill_bsrmv_args *args) {
    const krill_csr given = args->pattern;
    const krill_staged by_columns = {.format = KRILL_CSC,
                                     .type = KRILL_NO_TYPE,
                                     .rows = given.cols,
                                     .cols = given.rows,
                                     .entries = given.entries,
                                     .block = 1,
                                     .row = given.columns,
                                     .column = given.row_start};
    krill_staged by_rows = by_columns;
    by_rows.format = KRILL_CSR;
    KRILL_TRY(krill_borrow_arrays(context, &by_rows));
    KRILL_TRY(krill_order_by_rows(context, &by_columns, false, by_rows.row, &args->source));
    args->pattern = krill_compressed(&by_rows);
    return krill_move_entries(context, &by_columns, args->source, &by_rows);
}

static void *column_of(const krill_staged *dense, int64_t column) {
    if (dense->rows == 0) return NULL;
    return (char *)dense->values + column * dense->column_step * krill_type_size(dense->type);
}

static krill_status run_bsrmv(krill_context *context, const krill_multiplication *product) {
    const krill_staged *a = &product->a;
    const krill_bsrmv_kernels *kernels = &context->backend->bsrmv[a->type];
    const bool transposed = has(product, KRILL_TRANSPOSE);
    krill_bsrmv_args args = {.pattern = krill_compressed(a),
                             .rows = product->c.rows,
                             .cols = product->b.rows,
                             .block = a->block,
                             .row_step = transposed ? a->column_step : a->row_step,
                             .column_step = transposed ? a->row_step : a->column_step,
                             .values = a->values,
                             .x_step = product->b.row_step,
                             .y_step = product->c.row_step,
                             .alpha = product->alpha,
                             .beta = product->beta,
                             .conjugate = has(product, KRILL_CONJUGATE),
                             .extended = has(product, KRILL_EXTENDED)};
    if (transposed) KRILL_TRY(transpose_blocks(context, &args));
    if (kernels->scratch_bytes) {
        args.scratch = krill_borrow(context, 1, kernels->scratch_bytes(&args));
        if (!args.scratch) return KRILL_ERROR_MEMORY;
    }
    for (int64_t column = 0; column < product->c.cols; column++) {
        args.x = column_of(&product->b, column);
        args.y = column_of(&product->c, column);
        kernels->bsrmv(context->backend, args.pattern.rows, &args);
    }
    return KRILL_SUCCESS;
}

/* op(A), but for its conjugation. */
static krill_staged operand_of(const krill_multiplication *product) {
    krill_staged a = product->a;
    if (a.format == KRILL_BSR) a.format = KRILL_CSR; /* its blocks are single numbers */
    return has(product, KRILL_TRANSPOSE) ? krill_transposed(a) : a;
}

static bool is_promised_sorted(const krill_multiplication *product) {
    return product->a.format == KRILL_COO && has(product, KRILL_SORTED);
}

/* The same as CSR. */
static krill_status gather_rows(krill_context *context, const krill_multiplication *product,
                                krill_staged *csr) {
    const krill_staged a = operand_of(product);
    const bool promised = is_promised_sorted(product);
    const bool checks = krill_should_check(context, false);
    if (promised && !checks) {
        *csr = a;
        csr->format = KRILL_CSR;
        csr->row =
            krill_new_indices(context, a.rows + 1, a.entries > INT32_MAX, KRILL_BLOCK_BORROWED);
        if (!csr->row.data) return KRILL_ERROR_MEMORY;
        krill_compress_rows(context, a.rows, a.entries, a.row, csr->row);
        return KRILL_SUCCESS;
    }
    KRILL_TRY(krill_as_csr(context, &a, checks, csr));
    if (promised && csr->values != a.values)
        return KRILL_FAIL(KRILL_ERROR_INDEX,
                          "the entries of A are promised to be sorted by %s, but are not",
                          has(product, KRILL_TRANSPOSE) ? "column" : "row");
    return KRILL_SUCCESS;
}

krill_status krill_multiply(krill_context *context, const krill_multiplication *product) {
    const krill_staged *b = &product->b;
    const krill_staged *c = &product->c;
    if (c->rows == 0 || c->cols == 0) return KRILL_SUCCESS;
    if (product->a.block > 1) return run_bsrmv(context, product);
    const bool on_vectors = c->cols == 1 && b->row_step == 1 && c->row_step == 1;
    const krill_staged a = operand_of(product);
    const bool is_by_rows = a.format == KRILL_CSR || is_promised_sorted(product);
    if (on_vectors && !is_by_rows && !has(product, KRILL_EXTENDED))
        return run_scattermv(context, product, &a);
    krill_staged csr;
    KRILL_TRY(gather_rows(context, product, &csr));
    return on_vectors ? run_csrmv(context, product, &csr) : run_csrmm(context, product, &csr);
}
