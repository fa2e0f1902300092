/* The values of a prepared matrix, on their way into its layout and out of it. */
#include "kernels/sparse/graph/halo.h"
#include "src/matrix/prepare.h"

static size_t stored_bytes(const krill_prepared_matrix *matrix, int32_t layout) {
    const int64_t count = layout == KRILL_SYMMETRIC_DIA ? matrix->dia_size : matrix->general_size;
    return (size_t)count * (size_t)krill_type_size(matrix->type);
}

static void pack_rows(krill_backend *backend, const krill_prepared_matrix *matrix,
                      const void *values, int64_t begin, int64_t end) {
    const int32_t chunks = krill_chunks_in(matrix->in_use.width);
    const krill_pack_values_args args = {matrix->pattern,
                                         matrix->value_start,
                                         values,
                                         matrix->in_use,
                                         chunks,
                                         krill_shapes_of(matrix),
                                         krill_count_chunks(begin, chunks)};
    backend->prepare_values[matrix->type].pack_values(
        backend, krill_count_chunks(end, chunks) - args.first_item, &args);
}

static krill_indices value_starts(const krill_prepared_matrix *matrix) {
    return (krill_indices){(void *)matrix->value_start, true, 0};
}

/* Into merge-path CSR, or if it `gives_back`, out of that. */
static void copy_rows(krill_backend *backend, const krill_prepared_matrix *matrix, bool gives_back,
                      const void *from, void *to) {
    const krill_move_rows_args args = {
        matrix->pattern,
        {value_starts(matrix), NULL, 0},
        (int32_t)((size_t)krill_type_size(matrix->type) / sizeof(uint32_t)),
        gives_back,
        from,
        to};
    if (matrix->value_start == matrix->pattern.row_start.data)
        backend->runtime.copy(backend, to, from, stored_bytes(matrix, KRILL_MERGE_CSR));
    else
        backend->halo->move_rows(backend, matrix->pattern.entries, &args);
}

static void end_early_packing(krill_context *context, krill_prepared_matrix *matrix) {
    krill_give_back(context, matrix->early.old_values);
    matrix->early = (krill_early_packing){NULL, 0};
}

void krill_begin_early_packing(krill_context *context, krill_prepared_matrix *matrix) {
    const krill_packed *packed = &matrix->in_use;
    if (packed->values && packed->layout != KRILL_MERGE_CSR && !packed->order)
        matrix->early.old_values = krill_borrow(context, 1, stored_bytes(matrix, packed->layout));
}

/* A window's rows are in any order, so only whole ones are packed. */
void krill_pack_early(krill_context *context, krill_prepared_matrix *matrix, const void *values,
                      int64_t rows) {
    krill_backend *backend = context->backend;
    const int64_t end = rows / KRILL_WINDOW * KRILL_WINDOW;
    if (!matrix->early.old_values || end <= matrix->early.rows) return;
    if (matrix->early.rows == 0)
        backend->runtime.copy(backend, matrix->early.old_values, matrix->in_use.values,
                              stored_bytes(matrix, matrix->in_use.layout));
    pack_rows(backend, matrix, values, matrix->early.rows, end);
    matrix->early.rows = end;
}

void krill_undo_early_packing(krill_context *context, krill_prepared_matrix *matrix) {
    if (matrix->early.rows > 0)
        context->backend->runtime.copy(context->backend, matrix->in_use.values,
                                       matrix->early.old_values,
                                       stored_bytes(matrix, matrix->in_use.layout));
    end_early_packing(context, matrix);
}

krill_status krill_load_values(krill_context *context, krill_prepared_matrix *matrix,
                               const void *values, bool is_hermitian) {
    krill_backend *backend = context->backend;
    krill_packed wanted = is_hermitian && matrix->dia_size > 0 ? matrix->dia : matrix->general;
    if (matrix->in_use.order) wanted = matrix->in_use;
    if (!matrix->in_use.values || matrix->in_use.layout != wanted.layout) {
        wanted.values = krill_keep(context, 1, stored_bytes(matrix, wanted.layout));
        if (!wanted.values) return KRILL_ERROR_MEMORY;
        krill_give_back(context, matrix->in_use.values);
        matrix->in_use = wanted;
        matrix->early.rows = 0;
    }
    if (wanted.layout == KRILL_MERGE_CSR)
        copy_rows(backend, matrix, false, values, matrix->in_use.values);
    else
        pack_rows(backend, matrix, values, matrix->early.rows, wanted.rows);
    end_early_packing(context, matrix);
    krill_move_long_rows(context, value_starts(matrix), matrix->type, &matrix->long_rows, false,
                         values, matrix->in_use.values);
    if (matrix->panels.count > 0)
        krill_load_panels(context, &matrix->pattern, matrix->type, matrix->in_use.values,
                          &matrix->panels);
    return KRILL_SUCCESS;
}

void krill_unload_values(krill_context *context, const krill_prepared_matrix *matrix,
                         void *values) {
    krill_backend *backend = context->backend;
    if (matrix->in_use.layout == KRILL_MERGE_CSR)
        copy_rows(backend, matrix, true, matrix->in_use.values, values);
    else
        backend->prepare_values[matrix->type].unpack_values(
            backend, matrix->pattern.rows,
            &(krill_unpack_values_args){matrix->pattern, matrix->value_start, matrix->in_use,
                                        values});
    krill_move_long_rows(context, value_starts(matrix), matrix->type, &matrix->long_rows, true,
                         matrix->in_use.values, values);
}
