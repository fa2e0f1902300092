#include "src/matrix/transpose.h"

#include "kernels/sparse/convert/assemble.h"
#include "kernels/sparse/convert/convert.h"
#include "kernels/sparse/convert/coosort.h"
#include "kernels/sparse/convert/inspect.h"
#include "src/runtime/indices.h"

/* Room for indices up to `largest`. */
static krill_indices borrow_indices(krill_context *context, int64_t count, int64_t largest) {
    return krill_new_indices(context, count, largest > INT32_MAX, KRILL_BLOCK_BORROWED);
}

/* Both are borrowed, and may be exchanged for others. */
static krill_status sort_by_keys(krill_context *context, int64_t count, int64_t range,
                                 krill_indices *keys, krill_indices *payload) {
    krill_backend *backend = context->backend;
    const int32_t bits = range > 1 ? 64 - __builtin_clzll((uint64_t)range - 1) : 0;
    krill_sort_narrow_args args = {
        .keys = {keys->data, krill_borrow(context, count, krill_index_size(keys->wide))},
        .payload = {payload->data, krill_borrow(context, count, krill_index_size(payload->wide))},
        .bits = bits};
    if (keys->wide)
        args.scratch_bytes = backend->coosort->scratch_bytes(backend, count, payload->wide, bits);
    else
        backend->coosort->sort_narrow(backend, count, &args);
    args.scratch = krill_borrow(context, 1, args.scratch_bytes);
    if (!args.keys[1] || !args.payload[1] || !args.scratch) return KRILL_ERROR_MEMORY;

    const krill_sort_pairs_args wide = {.keys = {args.keys[0], args.keys[1]},
                                        .payload = {args.payload[0], args.payload[1]},
                                        .wide = payload->wide,
                                        .bits = bits,
                                        .scratch = args.scratch,
                                        .scratch_bytes = args.scratch_bytes};
    const int32_t sorted = keys->wide ? backend->coosort->sort_pairs(backend, count, &wide)
                                      : backend->coosort->sort_narrow(backend, count, &args);
    keys->data = args.keys[sorted];
    payload->data = args.payload[sorted];
    krill_give_back(context, args.keys[1 - sorted]);
    krill_give_back(context, args.payload[1 - sorted]);
    krill_give_back(context, args.scratch);
    return KRILL_SUCCESS;
}

static krill_status look_for_order(krill_context *context, const krill_staged *matrix,
                                   bool *in_order) {
    const krill_find_disorder_args args = {matrix->row, krill_zeroed_maxima(context)};
    context->backend->convert->find_disorder(context->backend, matrix->entries, &args);
    krill_maxima found;
    KRILL_TRY(krill_fetch(context, &found, args.maxima, sizeof found));
    *in_order = !found.slot[KRILL_ANY_DISORDER];
    return KRILL_SUCCESS;
}

krill_status krill_order_by_rows(krill_context *context, const krill_staged *matrix, bool may_wait,
                                 krill_indices row_start, krill_indices *source) {
    const int64_t entries = matrix->entries;
    *source = KRILL_IDENTITY;
    if (matrix->format == KRILL_CSR) {
        krill_copy_indices(context, matrix->rows + 1, matrix->row, KRILL_IDENTITY, row_start);
        return KRILL_SUCCESS;
    }
    bool in_order = entries <= 1;
    if (matrix->format == KRILL_COO && (may_wait || krill_looking_pays(context, entries)))
        KRILL_TRY(look_for_order(context, matrix, &in_order));
    if (in_order) {
        krill_compress_rows(context, matrix->rows, entries, matrix->row, row_start);
        return KRILL_SUCCESS;
    }

    *source = borrow_indices(context, entries, entries);
    const bool wide = source->wide || matrix->rows > INT32_MAX;
    krill_indices keys = krill_new_indices(context, entries, wide, KRILL_BLOCK_BORROWED);
    if (!source->data || !keys.data) return KRILL_ERROR_MEMORY;
    krill_copy_indices(context, entries, matrix->row, KRILL_IDENTITY, keys);
    krill_copy_indices(context, entries, KRILL_IDENTITY, KRILL_IDENTITY, *source);
    KRILL_TRY(sort_by_keys(context, entries, matrix->rows, &keys, source));
    krill_compress_rows(context, matrix->rows, entries, keys, row_start);
    krill_give_back(context, keys.data);
    return KRILL_SUCCESS;
}

krill_status krill_move_entries(krill_context *context, const krill_staged *from,
                                krill_indices source, const krill_staged *to) {
    krill_backend *backend = context->backend;
    krill_indices columns = from->column;
    if (from->format == KRILL_CSC) {
        const krill_csr by_columns = krill_compressed(from);
        columns = borrow_indices(context, from->entries, from->cols);
        if (!columns.data) return KRILL_ERROR_MEMORY;
        krill_expand_rows(context, &by_columns, columns);
    }
    if (to->type == KRILL_NO_TYPE)
        krill_copy_indices(context, from->entries, columns, source, to->column);
    else
        backend->assemble_values[to->type].gather_entries(
            backend, from->entries,
            &(krill_gather_entries_args){source, columns, from->values, to->column, to->values});
    if (from->format == KRILL_CSC) krill_give_back(context, columns.data);
    return KRILL_SUCCESS;
}

static krill_status borrow_entries(krill_context *context, krill_staged *matrix) {
    matrix->column = borrow_indices(context, matrix->entries, matrix->cols);
    if (!matrix->column.data) return KRILL_ERROR_MEMORY;
    if (matrix->type == KRILL_NO_TYPE) return KRILL_SUCCESS;
    matrix->values = krill_borrow(context, matrix->entries, (size_t)krill_type_size(matrix->type));
    return matrix->values ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

krill_status krill_borrow_arrays(krill_context *context, krill_staged *matrix) {
    matrix->row = matrix->format == KRILL_COO
                      ? borrow_indices(context, matrix->entries, matrix->rows)
                      : borrow_indices(context, matrix->rows + 1, matrix->entries);
    return matrix->row.data ? borrow_entries(context, matrix) : KRILL_ERROR_MEMORY;
}

krill_status krill_as_csr(krill_context *context, const krill_staged *matrix, bool may_wait,
                          krill_staged *csr) {
    const krill_staged from = *matrix;
    *csr = from;
    if (from.format == KRILL_CSR) return KRILL_SUCCESS;
    csr->format = KRILL_CSR;
    csr->row = borrow_indices(context, from.rows + 1, from.entries);
    if (!csr->row.data) return KRILL_ERROR_MEMORY;
    krill_indices source;
    KRILL_TRY(krill_order_by_rows(context, &from, may_wait, csr->row, &source));
    if (from.format == KRILL_COO && !source.data) return KRILL_SUCCESS;
    KRILL_TRY(borrow_entries(context, csr));
    KRILL_TRY(krill_move_entries(context, &from, source, csr));
    krill_give_back(context, source.data);
    return KRILL_SUCCESS;
}

krill_status krill_transpose_triangle(krill_context *context, const krill_csr *pattern,
                                      krill_indices from, krill_csr *transposed,
                                      krill_indices *source) {
    const int64_t entries = pattern->entries;
    const krill_staged given = {.format = KRILL_CSR,
                                .type = KRILL_NO_TYPE,
                                .rows = pattern->rows,
                                .cols = pattern->rows,
                                .entries = entries,
                                .block = 1,
                                .row = pattern->row_start,
                                .column = pattern->columns};
    const krill_staged by_columns = krill_transposed(given);
    krill_staged by_rows = given;
    by_rows.row = krill_new_indices(context, given.rows + 1, true, KRILL_BLOCK_KEPT);
    by_rows.column = krill_new_indices(context, entries, false, KRILL_BLOCK_KEPT);
    if (source) *source = krill_new_indices(context, entries, from.wide, KRILL_BLOCK_KEPT);
    if (!by_rows.row.data || !by_rows.column.data || (source && !source->data))
        return KRILL_ERROR_MEMORY;

    krill_indices order;
    KRILL_TRY(krill_order_by_rows(context, &by_columns, true, by_rows.row, &order));
    KRILL_TRY(krill_move_entries(context, &by_columns, order, &by_rows));
    if (source) krill_copy_indices(context, entries, from, order, *source);
    krill_give_back(context, order.data);
    *transposed = krill_compressed(&by_rows);
    return KRILL_SUCCESS;
}
