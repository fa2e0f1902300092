/* Sorts a triangle's rows by level, on the back end. */
#include "src/matrix/triangular_tiles.h"

#include "src/matrix/coosort.h"
#include "src/matrix/transpose.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"

enum { ADVANCES_PER_WAIT = 16, ROW_SIZES = 32 };

/* Fills the level and size of each row, and gives a bound on the levels. */
static krill_status find_levels(krill_context *context, krill_start_levels_args args,
                                const krill_csr *transposed, int64_t *levels) {
    krill_backend *backend = context->backend;
    const int64_t rows = args.pattern.rows;
    if (transposed)
        args.dependents = *transposed;
    else
        KRILL_TRY(krill_transpose_triangle(context, &args.pattern, KRILL_IDENTITY, &args.dependents,
                                           NULL));
    args.unsolved = krill_borrow(context, rows, sizeof *args.unsolved);
    args.queue = krill_borrow(context, rows, sizeof *args.queue);
    args.frontier = krill_borrow(context, 1, sizeof *args.frontier);
    if (!args.unsolved || !args.queue || !args.frontier) return KRILL_ERROR_MEMORY;

    backend->runtime.zero(backend, args.frontier, sizeof *args.frontier);
    backend->triangular->start_levels(backend, rows, &args);
    krill_frontier frontier;
    do {
        for (int32_t i = 0; i < ADVANCES_PER_WAIT; i++)
            backend->triangular->advance_levels(backend, rows, &args);
        KRILL_TRY(krill_fetch(context, &frontier, args.frontier, sizeof frontier));
    } while (frontier.begin < frontier.end);
    *levels = (int64_t)frontier.level + 1;

    if (!transposed) {
        krill_give_back(context, args.dependents.row_start.data);
        krill_give_back(context, args.dependents.columns.data);
    }
    krill_give_back(context, args.unsolved);
    krill_give_back(context, args.queue);
    krill_give_back(context, args.frontier);
    return KRILL_SUCCESS;
}

static krill_status fetch_runs(krill_context *context, krill_mark_runs_args args,
                               krill_row_run **runs, int64_t *count) {
    krill_backend *backend = context->backend;
    const int64_t rows = args.pattern.rows;
    args.number = krill_borrow(context, rows + 1, sizeof *args.number);
    if (!args.number) return KRILL_ERROR_MEMORY;
    backend->triangular->mark_runs(backend, rows, &args);
    KRILL_TRY(krill_starts_from_lengths(krill_own_scratch(context), rows, args.number, count));

    const size_t bytes = (size_t)*count * sizeof **runs;
    args.runs = krill_borrow(context, *count, sizeof *args.runs);
    *runs = krill_borrow_on_host(context, *count + 1, sizeof **runs);
    if (!args.runs || !*runs) return KRILL_ERROR_MEMORY;
    backend->runtime.zero(backend, args.runs, bytes);
    backend->triangular->list_runs(backend, rows, &args);
    backend->runtime.copy(backend, *runs, args.runs, bytes);
    (*runs)[*count] = (krill_row_run){.first = (int32_t)rows, .level = -1};
    krill_give_back(context, args.number);
    krill_give_back(context, args.runs);
    return krill_wait(context);
}

krill_status krill_sort_by_level(krill_triangle *triangle, krill_triangle_form form,
                                 krill_row_run **runs, int64_t *count) {
    krill_context *context = triangle->space.context;
    krill_schedule *schedule = &triangle->tiled.schedule;
    const int64_t rows = triangle->pattern.rows;
    int32_t *row = schedule->row_at = krill_keep(context, rows, sizeof *row);
    int32_t *level = schedule->level_at = krill_keep(context, rows, sizeof *level);
    int32_t *size = krill_borrow(context, rows, sizeof *size);
    triangle->place_of = krill_keep(context, rows, sizeof *triangle->place_of);
    if (!row || !level || !size || !triangle->place_of) return KRILL_ERROR_MEMORY;

    krill_coordinates keys = {rows, 0, ROW_SIZES, {level, false, 0}, {size, false, 0}};
    const krill_indices order = {row, false, 0};
    if (form.mirror) {
        keys.majors = form.mirror->most_levels;
        context->backend->triangular->mirror_levels(
            context->backend, rows,
            &(krill_mirror_levels_args){triangle->pattern, form.mirror->tiled.schedule, level,
                                        size});
    } else {
        KRILL_TRY(find_levels(
            context,
            (krill_start_levels_args){.pattern = triangle->pattern, .level = level, .size = size},
            form.transposed, &keys.majors));
    }
    triangle->most_levels = keys.majors;
    krill_copy_indices(context, rows, KRILL_IDENTITY, KRILL_IDENTITY, order);
    KRILL_TRY(krill_run_coosort(context, &keys, order));

    const krill_mark_runs_args sorted = {.pattern = triangle->pattern,
                                         .row_at = row,
                                         .level_at = level,
                                         .size_at = size,
                                         .place_of = triangle->place_of};
    KRILL_TRY(fetch_runs(context, sorted, runs, count));
    krill_give_back(context, size);
    return KRILL_SUCCESS;
}
