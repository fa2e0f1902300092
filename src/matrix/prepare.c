#include "src/matrix/prepare.h"

#include "src/matrix/locality.h"
#include "src/runtime/error.h"
#include "src/runtime/scan.h"

#include <stdlib.h>

/* One thread multiplies a whole row of a slice, so a longer row would hold up the rest. */
enum { LONGEST_SELL_ROW = 256 };

/* On average. For shorter rows, the look at a slice's flag slows a product by 5%. */
enum { SHORTEST_ROW_OF_RUNS = 8 * KRILL_RUN };

/* With fewer, x stays in the caches whatever the order. A cache smaller than an H100's lowers that
 * in proportion. */
enum { FEWEST_ROWS_TO_RENUMBER = 1 << 18 };

/* Limits on krill_closeness. */
static const double SCATTERED = 0.2, GATHERED = 0.4;

static bool keep_slices(krill_context *context, krill_packed *packed) {
    packed->row_code = krill_keep(context, packed->rows, sizeof *packed->row_code);
    packed->slice_start =
        krill_keep(context, divide_up(packed->rows, KRILL_SLICE) + 1, sizeof *packed->slice_start);
    return packed->row_code && packed->slice_start;
}

static void give_back_slices(krill_context *context, const krill_packed *packed) {
    krill_give_back(context, packed->row_code);
    krill_give_back(context, packed->slice_start);
    krill_give_back(context, packed->bases);
    krill_give_back(context, packed->low);
}

/* Sorts the windows of a SELL layout. Fills the slice starts, and counts the stored elements. */
static krill_status size_slices(krill_context *context, const krill_csr *pattern,
                                const krill_packed *packed, int64_t *size) {
    krill_backend *backend = context->backend;
    const krill_size_slices_args args = {*pattern, *packed, NULL};
    const int64_t slices = divide_up(pattern->rows, KRILL_SLICE);
    int64_t *start = packed->slice_start;
    if (packed->layout == KRILL_SELL)
        backend->prepare->order_windows(backend, divide_up(pattern->rows, KRILL_WINDOW), &args);
    backend->prepare->size_slices(backend, slices + 1, &args);
    KRILL_TRY(krill_run_scan(context, KRILL_INT64, slices + 1, false, start, start));
    return krill_fetch(context, size, start + slices, sizeof *start);
}

static krill_status pack_columns(krill_context *context, const krill_csr *pattern,
                                 const int32_t *place, int64_t size, krill_packed *packed) {
    const int64_t lines = size / KRILL_SLICE;
    const bool seeks_runs = context->backend->device != KRILL_ON_HOST &&
                            pattern->entries >= SHORTEST_ROW_OF_RUNS * pattern->rows;
    const int64_t flags = seeks_runs ? divide_up(pattern->rows, KRILL_SLICE) : 0;
    packed->bases =
        krill_keep(context, lines + divide_up(flags, sizeof(int32_t)), sizeof *packed->bases);
    packed->low = krill_keep(context, 2 * size, sizeof *packed->low);
    if (!packed->bases || !packed->low) return KRILL_ERROR_MEMORY;
    packed->high = packed->low + size;
    if (seeks_runs) packed->has_runs = (uint8_t *)(packed->bases + lines);
    context->backend->prepare->pack_columns(context->backend, pattern->rows,
                                            &(krill_pack_columns_args){*pattern, *packed, place});
    return KRILL_SUCCESS;
}

/* Whether padding costs at most half as much again, beyond that of the last slice. */
static bool pads_little(const krill_prepared_matrix *matrix, int64_t longest_row) {
    const int64_t entries = matrix->pattern.entries - matrix->long_rows.pattern.entries;
    return matrix->general_size <= entries + entries / 2 + longest_row * KRILL_SLICE;
}

static int compare_offsets(const void *a, const void *b) {
    return (*(const int32_t *)a > *(const int32_t *)b) -
           (*(const int32_t *)a < *(const int32_t *)b);
}

/* Plans symmetric DIA for a matrix in pattern ELL, if it would save a quarter or more. */
static krill_status plan_dia(krill_context *context, krill_prepared_matrix *matrix,
                             int64_t shapes) {
    const size_t count = (size_t)(shapes * matrix->general.width);
    int32_t *offsets = krill_borrow_on_host(context, (int64_t)count + 1, sizeof *offsets);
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
    matrix->dia = (krill_packed){.layout = KRILL_SYMMETRIC_DIA,
                                 .width = diagonals,
                                 .rows = matrix->pattern.rows,
                                 .pitch = pitch,
                                 .offsets = kept};
    matrix->dia_size = pitch * diagonals;
    return krill_wait(context); /* for the copy */
}

/* Sets *fits if the rows have few enough shapes. */
static krill_status try_shapes(krill_context *context, krill_prepared_matrix *matrix,
                               int64_t longest_row, bool *fits) {
    krill_backend *backend = context->backend;
    const krill_csr *pattern = &matrix->pattern;
    krill_packed *packed = &matrix->general;
    krill_shape_table *table = krill_borrow(context, 1, sizeof *table);
    uint16_t *slot_of_row = krill_borrow(context, pattern->rows, sizeof *slot_of_row);
    if (!table || !slot_of_row) return KRILL_ERROR_MEMORY;
    backend->runtime.zero(backend, table, sizeof *table);
    backend->prepare->find_shapes(backend, pattern->rows,
                                  &(krill_find_shapes_args){*pattern, table, slot_of_row});
    int64_t shapes = 0;
    KRILL_TRY(krill_fetch(context, &shapes, &table->count, sizeof shapes));
    if (shapes > KRILL_SHAPES) return KRILL_SUCCESS;

    packed->layout = KRILL_PATTERN_ELL;
    KRILL_TRY(size_slices(context, pattern, packed, &matrix->general_size));
    if (!pads_little(matrix, longest_row)) return KRILL_SUCCESS;

    packed->offsets = krill_keep(context, shapes * longest_row, sizeof *packed->offsets);
    if (!packed->offsets) return KRILL_ERROR_MEMORY;
    const krill_assign_shapes_args args = {*pattern,
                                           table,
                                           slot_of_row,
                                           *packed,
                                           krill_chunks_in(longest_row),
                                           krill_zeroed_maxima(context)};
    backend->prepare->assign_shapes(backend, krill_count_chunks(pattern->rows, args.chunks), &args);
    krill_maxima collisions;
    KRILL_TRY(krill_fetch(context, &collisions, args.maxima, sizeof collisions));
    *fits = collisions.slot[0] == 0;
    return *fits && pattern->rows == pattern->cols ? plan_dia(context, matrix, shapes)
                                                   : KRILL_SUCCESS;
}

krill_status krill_renumber(krill_context *context, krill_prepared_matrix *matrix) {
    const krill_csr *pattern = &matrix->pattern;
    const int64_t rows = pattern->rows;
    const size_t element = (size_t)krill_type_size(matrix->type);
    krill_renumbering *made = &matrix->renumbering;
    krill_packed *packed = &matrix->in_use;
    *packed = (krill_packed){.layout = KRILL_SELL, .width = matrix->general.width, .rows = rows};
    packed->order = krill_keep(context, rows, sizeof *packed->order);
    made->place = krill_keep(context, rows, sizeof *made->place);
    if (!packed->order || !made->place || !keep_slices(context, packed)) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_order_by_neighbourhood(context, pattern, packed->order, made->place));
    int64_t size = 0;
    KRILL_TRY(size_slices(context, pattern, packed, &size));
    KRILL_TRY(pack_columns(context, pattern, made->place, size, packed));
    if (size > matrix->general_size) matrix->general_size = size;
    made->x = krill_keep(context, rows, element);
    made->y = krill_keep(context, rows, element);
    return made->x && made->y ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

/* Keeps a renumbering only for a scattered matrix that it gathers: some have no good order. */
static krill_status try_renumbering(krill_context *context, krill_prepared_matrix *matrix) {
    const krill_csr *pattern = &matrix->pattern;
    const double share = (double)context->backend->cache_bytes / KRILL_NOMINAL_CACHE_BYTES;
    if (pattern->rows != pattern->cols ||
        (double)pattern->rows < FEWEST_ROWS_TO_RENUMBER * fmin(share, 1))
        return KRILL_SUCCESS;
    double closeness = 0;
    KRILL_TRY(krill_closeness(context, pattern, &matrix->general, &closeness));
    if (closeness > SCATTERED) return KRILL_SUCCESS;
    const krill_renumbering *made = &matrix->renumbering;
    KRILL_TRY(krill_renumber(context, matrix));
    KRILL_TRY(krill_closeness(context, pattern, &matrix->in_use, &closeness));
    if (closeness >= GATHERED) return KRILL_SUCCESS;
    give_back_slices(context, &matrix->in_use);
    krill_give_back(context, matrix->in_use.order);
    krill_give_back(context, made->place);
    krill_give_back(context, made->x);
    krill_give_back(context, made->y);
    matrix->in_use = (krill_packed){.order = NULL};
    return KRILL_SUCCESS;
}

/* Sets *fits if sorting the rows of each window leaves little to pad. */
static krill_status try_windows(krill_context *context, krill_prepared_matrix *matrix,
                                int64_t longest_row, bool *fits) {
    const krill_csr *pattern = &matrix->pattern;
    krill_packed *packed = &matrix->general;
    packed->layout = KRILL_SELL;
    KRILL_TRY(size_slices(context, pattern, packed, &matrix->general_size));
    *fits = pads_little(matrix, longest_row);
    if (!*fits) return KRILL_SUCCESS;
    KRILL_TRY(pack_columns(context, pattern, NULL, matrix->general_size, packed));
    return matrix->long_rows.list ? KRILL_SUCCESS : try_renumbering(context, matrix);
}

static krill_status try_slices(krill_context *context, krill_prepared_matrix *matrix,
                               int64_t longest_row, bool *fits) {
    krill_packed *packed = &matrix->general;
    const int64_t rows = matrix->pattern.rows;
    packed->rows = rows;
    packed->width = (int32_t)longest_row;
    if (!keep_slices(context, packed)) return KRILL_ERROR_MEMORY;
    /* A shape's padding is on the diagonal, so every row needs a column of its own number. */
    if (rows <= matrix->pattern.cols && !matrix->long_rows.list)
        KRILL_TRY(try_shapes(context, matrix, longest_row, fits));
    return *fits ? KRILL_SUCCESS : try_windows(context, matrix, longest_row, fits);
}

/* Sets *fits if the rows that are too long have at most a quarter of the entries, and slices suit
 * the rest. */
static krill_status try_without_long_rows(krill_context *context, krill_prepared_matrix *matrix,
                                          bool *fits) {
    const krill_csr *pattern = &matrix->pattern;
    krill_long_rows *rows = &matrix->long_rows;
    int64_t longest_other = 0;
    KRILL_TRY(krill_find_long_rows(context, pattern, LONGEST_SELL_ROW, rows, &longest_other));
    if (4 * rows->pattern.entries <= pattern->entries)
        KRILL_TRY(try_slices(context, matrix, longest_other, fits));
    if (!*fits) {
        krill_forget_long_rows(context, rows);
        return KRILL_SUCCESS;
    }
    KRILL_TRY(krill_keep_long_rows(context, pattern, matrix->type, matrix->general_size, rows));
    matrix->general_size += rows->pattern.entries + rows->pattern.rows;
    return KRILL_SUCCESS;
}

krill_status krill_choose_layout(krill_context *context, const krill_assembly *assembly,
                                 int32_t type, krill_prepared_matrix *matrix) {
    const krill_csr *pattern = &assembly->pattern;
    *matrix = (krill_prepared_matrix){
        .type = type, .pattern = *pattern, .value_start = pattern->row_start.data};
    bool fits = false;
    if (assembly->longest_row > LONGEST_SELL_ROW)
        KRILL_TRY(try_without_long_rows(context, matrix, &fits));
    else if (pattern->entries > 0)
        KRILL_TRY(try_slices(context, matrix, assembly->longest_row, &fits));
    if (fits) return KRILL_SUCCESS;

    give_back_slices(context, &matrix->general);
    matrix->general = (krill_packed){.layout = KRILL_MERGE_CSR, .rows = pattern->rows};
    matrix->general_size = pattern->entries;
    matrix->csrmv_scratch = krill_keep(
        context, 1, context->backend->csrmv[type].scratch_bytes(pattern->rows, pattern->entries));
    return matrix->csrmv_scratch ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

krill_status krill_try_panels(krill_context *context, krill_prepared_matrix *matrix) {
    const krill_csr *pattern = &matrix->pattern;
    const int32_t count = krill_panels_for(pattern, matrix->type, context->backend->cache_bytes);
    if (matrix->general.layout != KRILL_MERGE_CSR || count == 0) return KRILL_SUCCESS;
    double closeness = 0;
    KRILL_TRY(krill_closeness(context, pattern, &matrix->general, &closeness));
    return closeness > SCATTERED
               ? KRILL_SUCCESS
               : krill_cut_panels(context, pattern, matrix->type, count, &matrix->panels);
}

krill_shapes krill_shapes_of(const krill_prepared_matrix *matrix) {
    const krill_packed *general = &matrix->general;
    return general->layout == KRILL_PATTERN_ELL
               ? (krill_shapes){general->row_code, general->offsets, general->width}
               : (krill_shapes){NULL, NULL, 0};
}

const char *krill_layout_name(const krill_prepared_matrix *matrix) {
    static const char *const names[] = {"merge-path CSR", "SELL", "pattern ELL", "symmetric DIA"};
    if (matrix->panels.count > 0) return "panelled";
    if (matrix->long_rows.list) return "SELL and CSR";
    return matrix->in_use.order ? "renumbered" : names[matrix->in_use.layout];
}
