#include "src/matrix/triangular.h"

#include "src/matrix/triangular_tasks.h"
#include "src/matrix/triangular_tiles.h"
#include "src/runtime/error.h"
#include "src/runtime/gather.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"

enum { LEAST_LAUNCHES_FOR_A_GRAPH = 16 };

static const krill_triangular_values_kernels *kernels_of(const krill_triangle *triangle) {
    return &triangle->space.context->backend->triangular_values[triangle->space.type];
}

static bool has_tiles(const krill_triangle *triangle) {
    return triangle->tiled.schedule.tile_count > 0;
}

krill_status krill_extract_triangle(krill_context *context, const krill_csr *pattern, bool is_upper,
                                    krill_csr *part, krill_indices *source) {
    krill_backend *backend = context->backend;
    const int64_t rows = pattern->rows;
    *part = (krill_csr){.rows = rows, .cols = rows};
    part->row_start = krill_new_indices(context, rows + 1, true, KRILL_BLOCK_KEPT);
    void *starts = part->row_start.data;
    if (!starts) return KRILL_ERROR_MEMORY;
    backend->triangular->count_part(
        backend, rows + 1, &(krill_count_part_args){*pattern, *part, is_upper, KRILL_IDENTITY});
    KRILL_TRY(krill_run_scan(context, KRILL_INT64, rows + 1, false, starts, starts));
    KRILL_TRY(krill_fetch_index(context, part->row_start, rows, &part->entries));

    part->columns = krill_new_indices(context, part->entries, false, KRILL_BLOCK_KEPT);
    *source =
        krill_new_indices(context, part->entries, pattern->entries > INT32_MAX, KRILL_BLOCK_KEPT);
    if (!part->columns.data || !source->data) return KRILL_ERROR_MEMORY;
    backend->triangular->locate_part(backend, rows,
                                     &(krill_locate_part_args){*pattern, *part, is_upper, *source});
    krill_copy_indices(context, part->entries, pattern->columns, *source, part->columns);
    return KRILL_SUCCESS;
}

void krill_gather_triangle(const krill_triangle *triangle, krill_indices source, const void *from) {
    krill_gather_elements(triangle->space.context, triangle->space.type, triangle->pattern.entries,
                          source, from, triangle->values);
}

static void set_all_bits(krill_backend *backend, void *data, int64_t count, size_t size) {
    const krill_fill_args args = {{.wide = {UINT64_MAX, UINT64_MAX}}, NULL, (int32_t)size, data};
    backend->gather->fill(backend, count, &args);
}

static krill_status pack_pattern(krill_triangle *triangle) {
    krill_context *context = triangle->space.context;
    krill_backend *backend = context->backend;
    krill_tiled_triangle *tiled = &triangle->tiled;
    const int64_t entries = triangle->tiled_entries;
    const bool wide = triangle->pattern.entries > INT32_MAX;
    tiled->places = krill_keep(context, entries, sizeof *tiled->places);
    triangle->source = krill_new_indices(context, entries, wide, KRILL_BLOCK_KEPT);
    if (!tiled->places || !triangle->source.data) return KRILL_ERROR_MEMORY;

    /* Padding gets the first value, which it never uses. */
    set_all_bits(backend, tiled->places, entries, sizeof *tiled->places);
    backend->runtime.zero(backend, triangle->source.data, (size_t)entries * krill_index_size(wide));
    backend->triangular->pack_tiles(backend, (int64_t)tiled->schedule.tile_count * KRILL_TILE,
                                    &(krill_pack_tiles_args){triangle->pattern, triangle->is_upper,
                                                             tiled->schedule, triangle->place_of,
                                                             tiled->places, triangle->source});
    return KRILL_SUCCESS;
}

static krill_status make_room_for_numbers(krill_triangle *triangle, bool uses_flags) {
    krill_context *context = triangle->space.context;
    krill_backend *backend = context->backend;
    krill_tiled_triangle *tiled = &triangle->tiled;
    const int64_t rows = triangle->pattern.rows;
    const size_t size = krill_element_size(&triangle->space);
    tiled->values = krill_keep(context, triangle->tiled_entries, size);
    tiled->solved = krill_keep(context, uses_flags ? 2 * rows : rows, size);
    if (!tiled->values || !tiled->solved) return KRILL_ERROR_MEMORY;
    if (triangle->inverse_diagonal) {
        tiled->inverse_diagonal = krill_keep(context, rows, size);
        if (!tiled->inverse_diagonal) return KRILL_ERROR_MEMORY;
    }
    if (!uses_flags && tiled->schedule.range_count >= LEAST_LAUNCHES_FOR_A_GRAPH) {
        triangle->operands = krill_keep(context, 1, sizeof *triangle->operands);
        if (!triangle->operands) return KRILL_ERROR_MEMORY;
    }
    if (!uses_flags) return KRILL_SUCCESS;
    tiled->ticket = krill_keep(context, 1, sizeof *tiled->ticket);
    if (!tiled->ticket) return KRILL_ERROR_MEMORY;
    backend->runtime.zero(backend, tiled->ticket, sizeof *tiled->ticket);
    set_all_bits(backend, tiled->solved, 2 * rows, size);
    return KRILL_SUCCESS;
}

krill_status krill_analyse_triangle(const krill_space *space, const krill_csr *pattern,
                                    krill_triangle_form form, krill_triangle *triangle) {
    krill_context *context = space->context;
    const size_t size = krill_element_size(space);
    *triangle = (krill_triangle){.space = *space, .pattern = *pattern, .is_upper = form.is_upper};
    triangle->values = krill_keep(context, pattern->entries, size);
    if (!triangle->values) return KRILL_ERROR_MEMORY;
    if (!form.has_unit_diagonal) {
        triangle->inverse_diagonal = krill_keep(context, pattern->rows, size);
        if (!triangle->inverse_diagonal) return KRILL_ERROR_MEMORY;
    }
    if (pattern->rows == 0) return KRILL_SUCCESS;
    if (kernels_of(triangle)->sweep)
        return krill_plan_sweep(triangle, context->backend->triangular->threads());

    krill_row_run *runs = NULL;
    int64_t count = 0;
    KRILL_TRY(krill_sort_by_level(triangle, form, &runs, &count));
    KRILL_TRY(krill_cut_tiles(triangle, runs, count));
    krill_pool_give_back(&context->host.pool, runs);
    KRILL_TRY(pack_pattern(triangle));
    return make_room_for_numbers(triangle, form.trisolve == KRILL_AUTO
                                               ? context->backend->triangular->prefers_flags
                                               : form.trisolve == KRILL_TRISOLVE_FLAGS);
}

void krill_load_triangle(const krill_triangle *triangle) {
    if (!has_tiles(triangle)) return;
    const krill_space *space = &triangle->space;
    const krill_tiled_triangle *tiled = &triangle->tiled;
    krill_gather_elements(space->context, space->type, triangle->tiled_entries, triangle->source,
                          triangle->values, tiled->values);
    if (tiled->inverse_diagonal)
        krill_gather_elements(space->context, space->type, triangle->pattern.rows,
                              (krill_indices){tiled->schedule.row_at, false, 0},
                              triangle->inverse_diagonal, tiled->inverse_diagonal);
}

static void solve_for_stored_operands(const void *argument) {
    const krill_triangle *triangle = argument;
    kernels_of(triangle)->solve_tiles(
        triangle->space.context->backend, triangle->pattern.rows,
        &(krill_solve_tiles_args){.triangle = triangle->tiled, .stored = triangle->operands});
}

/* The host takes longer to launch a level than the device to solve it. */
static void solve_tiles(const krill_triangle *triangle, const void *b, const int32_t *from, void *x,
                        const int32_t *to, const int32_t *skip) {
    krill_context *context = triangle->space.context;
    krill_backend *backend = context->backend;
    const krill_tile_operands given = {from, to, b, x, skip};
    if (triangle->operands && !backend->is_capturing && !backend->debug) {
        backend->runtime.put(backend, triangle->operands, &given, sizeof given);
        krill_pool_repeat(context->pool, triangle->operands, solve_for_stored_operands, triangle);
    } else {
        kernels_of(triangle)->solve_tiles(backend, triangle->pattern.rows,
                                          &(krill_solve_tiles_args){triangle->tiled, given, NULL});
    }
}

void krill_solve_triangle(const krill_triangle *triangle, const void *b, void *x,
                          const int32_t *skip) {
    const int32_t *row_at = triangle->tiled.schedule.row_at;
    if (has_tiles(triangle))
        solve_tiles(triangle, b, row_at, x, row_at, skip);
    else if (triangle->pattern.rows > 0)
        kernels_of(triangle)->sweep(triangle->space.context->backend, triangle->pattern.rows,
                                    &(krill_sweep_args){triangle->pattern, triangle->is_upper,
                                                        triangle->tasks, triangle->values,
                                                        triangle->inverse_diagonal, b, x, skip});
}

krill_status krill_analyse_factors(const krill_space *space, const krill_csr *lower,
                                   const krill_csr *upper, bool are_mirrored, int32_t trisolve,
                                   krill_factors *factors) {
    krill_context *context = space->context;
    const krill_triangle_form lower_form = {
        .has_unit_diagonal = true, .trisolve = trisolve, .transposed = are_mirrored ? upper : NULL};
    const krill_triangle_form upper_form = {
        .is_upper = true, .trisolve = trisolve, .mirror = are_mirrored ? &factors->lower : NULL};
    *factors = (krill_factors){.between = NULL};
    KRILL_TRY(krill_analyse_triangle(space, lower, lower_form, &factors->lower));
    KRILL_TRY(krill_analyse_triangle(space, upper, upper_form, &factors->upper));
    if (!has_tiles(&factors->lower)) return KRILL_SUCCESS;

    factors->between = krill_keep(context, lower->rows, krill_element_size(space));
    factors->link = krill_keep(context, lower->rows, sizeof *factors->link);
    if (!factors->between || !factors->link) return KRILL_ERROR_MEMORY;
    krill_copy_indices(context, lower->rows, (krill_indices){factors->lower.place_of, false, 0},
                       (krill_indices){factors->upper.tiled.schedule.row_at, false, 0},
                       (krill_indices){factors->link, false, 0});
    return KRILL_SUCCESS;
}

void krill_solve_factors(const krill_factors *factors, const void *b, void *x,
                         const int32_t *skip) {
    const krill_triangle *lower = &factors->lower;
    const krill_triangle *upper = &factors->upper;
    if (has_tiles(lower)) {
        solve_tiles(lower, b, lower->tiled.schedule.row_at, factors->between, NULL, skip);
        solve_tiles(upper, factors->between, factors->link, x, upper->tiled.schedule.row_at, skip);
    } else {
        krill_solve_triangle(lower, b, x, skip);
        krill_solve_triangle(upper, x, x, skip);
    }
}
