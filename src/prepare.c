#include "src/prepare.h"

#include "src/error.h"
#include "src/scan.h"

#include <stdlib.h>

/* One thread multiplies a whole row of a slice, so a longer row would hold up the rest. */
enum { LONGEST_SLICED_ROW = 256 };

static int64_t divide_up(int64_t count, int64_t size) {
    return (count + size - 1) / size;
}

/* Fills the slice starts, and finds the number of stored elements. */
static krill_status size_slices(krill_context *context, krill_prepared_matrix *matrix) {
    const int64_t slices = divide_up(matrix->pattern.rows, KRILL_SLICE);
    int64_t *start = matrix->general.slice_start;
    context->backend->prepare.size_slices(
        context->backend, slices + 1, &(krill_size_slices_args){matrix->pattern, matrix->general});
    KRILL_TRY(krill_run_scan(context, KRILL_INT64, slices + 1, false, start, start));
    return krill_fetch(context, &matrix->general_size, start + slices, sizeof *start);
}

/* Whether padding costs at most half as much again, beyond that of the last slice. */
static bool pads_little(const krill_prepared_matrix *matrix, int64_t longest_row) {
    const int64_t entries = matrix->pattern.entries;
    return matrix->general_size <= entries + entries / 2 + longest_row * KRILL_SLICE;
}

static int compare_offsets(const void *a, const void *b) {
    return (*(const int32_t *)a > *(const int32_t *)b) -
           (*(const int32_t *)a < *(const int32_t *)b);
}

/* Plans the mirrored layout of a shaped matrix, if it would save a quarter or more. */
static krill_status plan_mirror(krill_context *context, krill_prepared_matrix *matrix,
                                int64_t shapes) {
    const size_t count = (size_t)(shapes * matrix->general.width);
    int32_t *offsets = krill_pool_take(&context->host.pool, (int64_t)count + 1, sizeof *offsets,
                                       KRILL_BLOCK_BORROWED);
    if (!offsets) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_fetch(context, offsets + 1, matrix->general.offsets, count * sizeof *offsets));
    qsort(offsets + 1, count, sizeof *offsets, compare_offsets);
    int32_t diagonals = 1;
    offsets[0] = 0;
    for (size_t k = 1; k <= count; k++)
        if (offsets[k] > offsets[diagonals - 1]) offsets[diagonals++] = offsets[k];

    /* An odd number of slices, so that the diagonals do not all fall on the same cache sets. */
    const int64_t pitch = (divide_up(matrix->pattern.rows, KRILL_SLICE) | 1) * KRILL_SLICE;
    if (4 * pitch * diagonals > 3 * matrix->general_size) return KRILL_SUCCESS;
    int32_t *kept = krill_keep(context, diagonals, sizeof *kept);
    if (!kept) return KRILL_ERROR_MEMORY;
    context->backend->runtime.copy(context->backend, kept, offsets,
                                   (size_t)diagonals * sizeof *kept);
    matrix->mirrored = (krill_packed){.layout = KRILL_MIRRORED,
                                      .width = diagonals,
                                      .rows = matrix->pattern.rows,
                                      .pitch = pitch,
                                      .offsets = kept};
    matrix->mirrored_size = pitch * diagonals;
    return krill_wait(context); /* for the copy */
}

/* Sets *fits if the rows have few enough shapes. */
static krill_status try_shapes(krill_context *context, krill_prepared_matrix *matrix,
                               int64_t longest_row, bool *fits) {
    krill_backend *backend = context->backend;
    const krill_csr *pattern = &matrix->pattern;
    krill_packed *packed = &matrix->general;
    krill_shape_table *table = krill_borrow(context, 1, sizeof *table);
    if (!table) return KRILL_ERROR_MEMORY;
    backend->runtime.zero(backend, table, sizeof *table);
    backend->prepare.find_shapes(backend, pattern->rows,
                                 &(krill_find_shapes_args){*pattern, table});
    int64_t shapes = 0;
    KRILL_TRY(krill_fetch(context, &shapes, &table->count, sizeof shapes));
    if (shapes > KRILL_SHAPES) return KRILL_SUCCESS;

    packed->layout = KRILL_SHAPED;
    KRILL_TRY(size_slices(context, matrix));
    if (!pads_little(matrix, longest_row)) return KRILL_SUCCESS;

    packed->offsets = krill_keep(context, shapes * longest_row, sizeof *packed->offsets);
    if (!packed->offsets) return KRILL_ERROR_MEMORY;
    const krill_assign_shapes_args args = {*pattern, table, *packed, krill_fresh_findings(context)};
    backend->prepare.assign_shapes(backend, pattern->rows, &args);
    krill_findings collisions;
    KRILL_TRY(krill_fetch(context, &collisions, args.findings, sizeof collisions));
    *fits = collisions.slot[0] == 0;
    return *fits && pattern->rows == pattern->cols ? plan_mirror(context, matrix, shapes)
                                                   : KRILL_SUCCESS;
}

/* Sets *fits if sorting the rows of each window leaves little to pad. */
static krill_status try_windows(krill_context *context, krill_prepared_matrix *matrix,
                                int64_t longest_row, bool *fits) {
    krill_backend *backend = context->backend;
    const krill_csr *pattern = &matrix->pattern;
    krill_packed *packed = &matrix->general;
    packed->layout = KRILL_SLICED;
    backend->prepare.order_windows(backend, divide_up(pattern->rows, KRILL_WINDOW),
                                   &(krill_order_windows_args){*pattern, *packed});
    KRILL_TRY(size_slices(context, matrix));
    *fits = pads_little(matrix, longest_row);
    if (!*fits) return KRILL_SUCCESS;
    const int64_t size = matrix->general_size;
    packed->bases = krill_keep(context, size / KRILL_SLICE, sizeof *packed->bases);
    packed->low = krill_keep(context, 2 * size, sizeof *packed->low);
    if (!packed->bases || !packed->low) return KRILL_ERROR_MEMORY;
    packed->high = packed->low + size;
    backend->prepare.pack_columns(backend, divide_up(pattern->rows, KRILL_SLICE) * longest_row,
                                  &(krill_pack_columns_args){*pattern, *packed});
    return KRILL_SUCCESS;
}

static krill_status try_slices(krill_context *context, krill_prepared_matrix *matrix,
                               int64_t longest_row, bool *fits) {
    krill_packed *packed = &matrix->general;
    const int64_t rows = matrix->pattern.rows;
    packed->rows = rows;
    packed->width = (int32_t)longest_row;
    packed->row_code = krill_keep(context, rows, sizeof *packed->row_code);
    packed->slice_start =
        krill_keep(context, divide_up(rows, KRILL_SLICE) + 1, sizeof *packed->slice_start);
    if (!packed->row_code || !packed->slice_start) return KRILL_ERROR_MEMORY;
    /* A shape's padding is on the diagonal, so every row needs a column of its own number. */
    if (rows <= matrix->pattern.cols) KRILL_TRY(try_shapes(context, matrix, longest_row, fits));
    return *fits ? KRILL_SUCCESS : try_windows(context, matrix, longest_row, fits);
}

krill_status krill_choose_layout(krill_context *context, const krill_assembly *assembly,
                                 int32_t type, krill_prepared_matrix *matrix) {
    const krill_csr *pattern = &assembly->pattern;
    *matrix = (krill_prepared_matrix){.type = type, .pattern = *pattern};
    bool fits = false;
    if (pattern->entries > 0 && assembly->longest_row <= LONGEST_SLICED_ROW)
        KRILL_TRY(try_slices(context, matrix, assembly->longest_row, &fits));
    if (fits) return KRILL_SUCCESS;

    krill_give_back(context, matrix->general.row_code);
    krill_give_back(context, matrix->general.slice_start);
    matrix->general = (krill_packed){.layout = KRILL_BALANCED, .rows = pattern->rows};
    matrix->general_size = pattern->entries;
    matrix->csrmv_scratch = krill_keep(
        context, 1, context->backend->csrmv[type].scratch_bytes(pattern->rows, pattern->entries));
    return matrix->csrmv_scratch ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

krill_status krill_load_values(krill_context *context, krill_prepared_matrix *matrix,
                               const void *values, bool is_hermitian) {
    krill_backend *backend = context->backend;
    const size_t size = (size_t)krill_type_size(matrix->type);
    const bool mirror = is_hermitian && matrix->mirrored_size > 0;
    krill_packed wanted = mirror ? matrix->mirrored : matrix->general;
    if (!matrix->in_use.values || matrix->in_use.layout != wanted.layout) {
        wanted.values =
            krill_keep(context, mirror ? matrix->mirrored_size : matrix->general_size, size);
        if (!wanted.values) return KRILL_ERROR_MEMORY;
        krill_give_back(context, matrix->in_use.values);
        matrix->in_use = wanted;
    }
    const krill_pack_values_args args = {matrix->pattern, values, matrix->in_use,
                                         krill_chunks_in(wanted.width)};
    if (wanted.layout == KRILL_BALANCED)
        backend->runtime.copy(backend, matrix->in_use.values, values,
                              (size_t)matrix->pattern.entries * size);
    else
        backend->prepare_values[matrix->type].pack_values(
            backend, krill_count_chunks(wanted.rows, args.chunks), &args);
    return KRILL_SUCCESS;
}

krill_status krill_unload_values(krill_context *context, const krill_prepared_matrix *matrix,
                                 void **values) {
    krill_backend *backend = context->backend;
    const size_t size = (size_t)krill_type_size(matrix->type);
    *values = krill_borrow(context, matrix->pattern.entries, size);
    if (!*values) return KRILL_ERROR_MEMORY;
    if (matrix->in_use.layout == KRILL_BALANCED)
        backend->runtime.copy(backend, *values, matrix->in_use.values,
                              (size_t)matrix->pattern.entries * size);
    else
        backend->prepare_values[matrix->type].unpack_values(
            backend, matrix->pattern.rows,
            &(krill_unpack_values_args){matrix->pattern, matrix->in_use, *values});
    return KRILL_SUCCESS;
}

const char *krill_layout_name(const krill_prepared_matrix *matrix) {
    static const char *const names[] = {"balanced", "sliced", "shaped", "mirrored"};
    return names[matrix->in_use.layout];
}
