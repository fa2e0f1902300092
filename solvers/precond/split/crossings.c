#include "solvers/precond/split/crossings.h"
#include "kernels/factor/crossings.h"
#include "solvers/precond/split/blocks.h"
#include "src/distributed/exchange.h"
#include "src/runtime/error.h"

static const krill_crossings_kernels *kernels_of(const krill_split_state *self) {
    return &self->space.context->backend->crossings[self->space.type];
}

static krill_status share(const krill_split_state *self, size_t size, void *of_columns) {
    krill_context *context = self->space.context;
    return context->ranks ? krill_exchange_ghosts(context, self->space.halo, size, of_columns)
                          : KRILL_SUCCESS;
}

static krill_status run_and_ask(const krill_split_state *self, krill_find_cells_args *args,
                                void (*kernel)(krill_backend *, int64_t,
                                               const krill_find_cells_args *),
                                bool *has_noted) {
    krill_context *context = self->space.context;
    krill_maxima found;
    args->maxima = krill_zeroed_maxima(context);
    kernel(context->backend, self->space.length, args);
    KRILL_TRY(krill_fetch(context, &found, args->maxima, sizeof found));
    *has_noted = found.slot[0] != 0;
    return krill_on_any_rank(context, has_noted);
}

static krill_status try_faces(krill_split_state *self, bool *is_staggered, bool *has_crossings) {
    enum { CELLS_SIZE = 2 * sizeof(int64_t) };
    krill_context *context = self->space.context;
    int64_t *numbers = NULL;
    KRILL_TRY(krill_number_columns(self, self->solvers[2].rows, &numbers));
    krill_find_cells_args args = {self->matrix, numbers,
                                  krill_borrow(context, self->matrix.pattern.cols, CELLS_SIZE),
                                  self->is_crossing, NULL};
    if (!args.cells) return KRILL_ERROR_MEMORY;
    bool has_more_cells = false;
    KRILL_TRY(run_and_ask(self, &args, kernels_of(self)->find_cells, &has_more_cells));
    *is_staggered = !has_more_cells;
    if (*is_staggered) {
        KRILL_TRY(share(self, CELLS_SIZE, args.cells));
        KRILL_TRY(run_and_ask(self, &args, kernels_of(self)->flag_crossing_faces, has_crossings));
    }
    krill_give_back(context, args.cells);
    krill_give_back(context, numbers);
    return KRILL_SUCCESS;
}

/* Across a cut through a mesh few rows have entries, and those do not cancel. */
static krill_status try_ranges(krill_split_state *self, int32_t directions, bool *has_crossings) {
    krill_context *context = self->space.context;
    const krill_row_set *velocities = NULL;
    KRILL_TRY(krill_rows_of(self, krill_just(1), &velocities));
    bool is_misfit = velocities->count % directions != 0;
    KRILL_TRY(krill_on_any_rank(context, &is_misfit));
    if (is_misfit) return KRILL_SUCCESS;
    const krill_direct_by_range_args args = {
        self->matrix,
        velocities->row_of,
        velocities->count / directions,
        krill_borrow(context, self->matrix.pattern.cols, sizeof(int32_t)),
        self->is_crossing,
        krill_borrow(context, self->space.length + 1, sizeof(int32_t))};
    if (!args.direction || !args.marks) return KRILL_ERROR_MEMORY;
    context->backend->runtime.zero(context->backend, args.direction,
                                   (size_t)self->matrix.pattern.cols * sizeof(int32_t));
    kernels_of(self)->direct_by_range(context->backend, velocities->count, &args);
    KRILL_TRY(share(self, sizeof(int32_t), args.direction));
    kernels_of(self)->flag_crossing_ranges(context->backend, self->space.length + 1, &args);
    int64_t marked = 0;
    KRILL_TRY(krill_count_marked_rows(self, args.marks, &marked));
    *has_crossings = 2 * marked > velocities->in_all;
    krill_give_back(context, args.direction);
    return KRILL_SUCCESS;
}

krill_status krill_find_crossings(krill_split_state *self) {
    krill_context *context = self->space.context;
    bool is_staggered = false, has_crossings = false;
    self->is_crossing =
        krill_keep(context, self->matrix.pattern.entries, sizeof *self->is_crossing);
    if (!self->is_crossing) return KRILL_ERROR_MEMORY;
    KRILL_TRY(try_faces(self, &is_staggered, &has_crossings));
    for (int32_t directions = 3; !is_staggered && !has_crossings && directions > 1; directions--)
        KRILL_TRY(try_ranges(self, directions, &has_crossings));
    if (has_crossings) return KRILL_SUCCESS;
    krill_give_back(context, self->is_crossing);
    self->is_crossing = NULL;
    return KRILL_SUCCESS;
}
