#include "src/distributed/matrix.h"

#include "src/distributed/callers.h"
#include "src/distributed/exchange.h"
#include "src/distributed/ghosts.h"
#include "src/matrix/inspect.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"

/* Between values in the whole pattern's order, and those of the boundary rows. */
static void move_boundary_rows(krill_context *context, const krill_offdiag *offdiag, size_t size,
                               bool gives_back, const void *from, void *to) {
    const krill_boundary_rows *boundary = &offdiag->boundary;
    const krill_csr pattern = {.rows = offdiag->block.rows,
                               .entries = offdiag->boundary_entries,
                               .row_start = {boundary->value_start, true, 0}};
    const krill_row_choice rows = {boundary->whole.row_start, boundary->list, 0};
    context->backend->halo->move_rows(context->backend, pattern.entries,
                                      &(krill_move_rows_args){pattern, rows,
                                                              (int32_t)(size / sizeof(uint32_t)),
                                                              gives_back, from, to});
}

/* `square` comes as the whole assembly, with no ghost columns counted. */
static krill_status split(krill_context *context, size_t size, krill_assembly *square,
                          krill_offdiag *offdiag) {
    krill_csr *pattern = &square->pattern;
    krill_boundary_rows *boundary = &offdiag->boundary;
    int64_t *row_start = krill_keep(context, pattern->rows + 1, sizeof *row_start);
    if (!row_start) return KRILL_ERROR_MEMORY;
    krill_mark_offdiag_args args = {.pattern = *pattern,
                                    .shape = {1, 1},
                                    .is_sorted = true,
                                    .block = {.own_rows = pattern->rows, .own_cols = pattern->rows},
                                    .own_length = row_start};
    krill_csr listed;
    KRILL_TRY(krill_find_offdiag(context, &args, size, &listed));
    offdiag->block = args.block;
    if (offdiag->block.rows == 0) {
        krill_give_back(context, row_start);
        return KRILL_SUCCESS;
    }
    KRILL_TRY(krill_starts_from_lengths(krill_own_scratch(context), pattern->rows, row_start,
                                        &pattern->entries));
    pattern->row_start.data = row_start;
    pattern->columns.data = krill_keep(context, pattern->entries, sizeof(int32_t));
    offdiag->boundary_entries = listed.entries;
    boundary->list = offdiag->block.list;
    boundary->value_start = listed.row_start.data;
    boundary->values = krill_keep(context, listed.entries, size);
    if (!pattern->columns.data || !boundary->values) return KRILL_ERROR_MEMORY;
    context->backend->halo->move_rows(context->backend, pattern->entries,
                                      &(krill_move_rows_args){*pattern,
                                                              {boundary->whole.row_start, NULL, 0},
                                                              1,
                                                              false,
                                                              boundary->whole.columns.data,
                                                              pattern->columns.data});
    return krill_longest_row(context, pattern, &square->longest_row);
}

/* The caller's own exchange has to tell which unknown each ghost is. */
static krill_status learn_ghost_numbers(const krill_space *space, krill_halo *halo) {
    krill_context *context = space->context;
    int64_t *numbers = krill_borrow_on_host(context, halo->ghosts, sizeof *numbers);
    halo->ghost_numbers = krill_keep(context, halo->ghosts, sizeof *numbers);
    if (!numbers || !halo->ghost_numbers) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_number_ghosts(space, NULL, numbers));
    context->backend->runtime.copy(context->backend, halo->ghost_numbers, numbers,
                                   (size_t)halo->ghosts * sizeof *numbers);
    return krill_wait(context);
}

/* Leaves the square part in the assembly. */
static krill_status take_offdiag(const krill_space *space, krill_assembly *assembly,
                                 krill_distributed_matrix *matrix) {
    krill_context *context = space->context;
    krill_offdiag *offdiag = &matrix->offdiag;
    if (krill_is_global(context)) {
        offdiag->ghosts = krill_keep(context, matrix->halo.ghosts, krill_element_size(space));
        if (!offdiag->ghosts) return KRILL_ERROR_MEMORY;
    } else if (!matrix->halo.ghost_numbers) {
        KRILL_TRY(krill_open_callers_exchange(space));
        KRILL_TRY(learn_ghost_numbers(space, &matrix->halo));
    }
    assembly->pattern.cols = assembly->pattern.rows;
    return split(context, krill_element_size(space), assembly, offdiag);
}

krill_status krill_choose_rank_layout(krill_context *context, const krill_assembly *assembly,
                                      int32_t type, krill_distributed_matrix *matrix) {
    const krill_space space = krill_space_of(context, matrix, type, assembly->pattern.rows);
    double entries = (double)assembly->pattern.entries;
    KRILL_TRY(krill_sum_over_ranks(context, 1, &entries));
    matrix->entries_in_all = (int64_t)entries;
    matrix->offdiag = (krill_offdiag){.boundary = {.whole = assembly->pattern},
                                      .longest_row = assembly->longest_row};
    krill_assembly square = *assembly;
    if (space.halo) KRILL_TRY(take_offdiag(&space, &square, matrix));
    KRILL_TRY(krill_choose_layout(context, &square, type, &matrix->square));
    matrix->square.value_start = assembly->pattern.row_start.data;
    return krill_try_panels(context, &matrix->square);
}

/* Leaves an idle block in the pool for a change of layout to find, so that loading cannot fail. */
static krill_status foresee_layout(krill_context *context, const krill_prepared_matrix *matrix,
                                   bool is_hermitian) {
    const bool as_dia = is_hermitian && matrix->dia_size > 0;
    if (matrix->in_use.values && as_dia == (matrix->in_use.layout == KRILL_SYMMETRIC_DIA))
        return KRILL_SUCCESS;
    const void *room = krill_borrow(context, as_dia ? matrix->dia_size : matrix->general_size,
                                    (size_t)krill_type_size(matrix->type));
    krill_give_back(context, room);
    return room ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

/* Either every rank takes its new values or none does. */
krill_status krill_load_rank_values(krill_context *context, krill_distributed_matrix *matrix,
                                    const void *values, bool is_hermitian) {
    krill_prepared_matrix *square = &matrix->square;
    const krill_offdiag *offdiag = &matrix->offdiag;
    if (!context->ranks) return krill_load_values(context, square, values, is_hermitian);
    KRILL_TRY(foresee_layout(context, square, is_hermitian));
    KRILL_TRY(krill_keep_in_step(context));
    KRILL_TRY(krill_load_values(context, square, values, is_hermitian));
    if (offdiag->block.rows == 0) return KRILL_SUCCESS;
    move_boundary_rows(context, offdiag, (size_t)krill_type_size(square->type), false, values,
                       offdiag->boundary.values);
    krill_load_offdiag(context, square->type, &offdiag->block, values);
    return KRILL_SUCCESS;
}

krill_status krill_unload_rank_values(krill_context *context,
                                      const krill_distributed_matrix *matrix, void **values) {
    const krill_offdiag *offdiag = &matrix->offdiag;
    const size_t size = (size_t)krill_type_size(matrix->square.type);
    if (!*values) *values = krill_borrow(context, offdiag->boundary.whole.entries, size);
    if (!*values) return KRILL_ERROR_MEMORY;
    krill_unload_values(context, &matrix->square, *values);
    if (offdiag->block.rows > 0)
        move_boundary_rows(context, offdiag, size, true, offdiag->boundary.values, *values);
    return KRILL_SUCCESS;
}

static const krill_offdiag *offdiag_of(const krill_operator *self) {
    return &((const krill_distributed_matrix *)self->data)->offdiag;
}

static krill_operator square_of(const krill_operator *self) {
    return krill_matrix_operator(self->space.context,
                                 &((const krill_distributed_matrix *)self->data)->square);
}

/* Returns where the ghosts of x will be. */
static const void *send_for_ghosts(const krill_operator *self, const void *x,
                                   bool is_in_iteration) {
    const krill_space *space = &self->space;
    void *ghosts = offdiag_of(self)->ghosts;
    if (!ghosts) return krill_run_callers_exchange(space, x, is_in_iteration);
    krill_begin_exchange(space->context, space->halo, krill_element_size(space), x, ghosts);
    return ghosts;
}

/* Returns whether there is an off-diagonal block to finish. */
static bool await_ghosts(const krill_operator *self) {
    if (offdiag_of(self)->ghosts) krill_end_exchange(self->space.context);
    return offdiag_of(self)->block.rows > 0;
}

static const krill_offdiag_values_kernels *kernels_of(const krill_space *space) {
    return &space->context->backend->offdiag_values[space->type];
}

static void apply(const krill_operator *self, const void *x, void *y) {
    krill_context *context = self->space.context;
    const krill_offdiag *offdiag = offdiag_of(self);
    const krill_operator square = square_of(self);
    const krill_add_offdiag_args args = {
        .block = offdiag->block, .ghosts = send_for_ghosts(self, x, false), .y = y};
    square.apply(&square, x, y);
    if (await_ghosts(self)) krill_add_offdiag(context, self->space.type, args);
}

static void apply_and_dot(const krill_operator *self, const void *x, void *y, const void *with,
                          const krill_outcome *outcome) {
    krill_context *context = self->space.context;
    const krill_offdiag *offdiag = offdiag_of(self);
    const krill_operator square = square_of(self);
    const krill_add_offdiag_and_dot_args args = {
        {.block = offdiag->block,
         .ghosts = send_for_ghosts(self, x, outcome->krylov != NULL),
         .y = y},
        with,
        *outcome};
    square.apply_and_dot(&square, x, y, with, outcome);
    if (await_ghosts(self))
        kernels_of(&self->space)->add_offdiag_and_dot(context->backend, offdiag->block.rows, &args);
}

static void residual(const krill_operator *self, const void *x, const void *b, void *r,
                     krill_row_sizes *sizes) {
    krill_context *context = self->space.context;
    const krill_offdiag *offdiag = offdiag_of(self);
    const krill_operator square = square_of(self);
    const krill_offdiag_residual_args args = {
        offdiag->boundary, x, send_for_ghosts(self, x, false), b, r, sizes};
    square.residual(&square, x, b, r, sizes);
    if (await_ghosts(self))
        kernels_of(&self->space)->offdiag_residual(context->backend, offdiag->block.rows, &args);
}

krill_operator krill_rank_operator(krill_context *context, const krill_distributed_matrix *matrix) {
    krill_operator whole = krill_matrix_operator(context, &matrix->square);
    if (!context->ranks) return whole;
    whole.space.halo = &matrix->halo;
    whole.data = matrix;
    whole.waits = !krill_is_global(context);
    whole.many = (krill_for_many){.apply = NULL};
    whole.apply = apply;
    whole.apply_and_dot = apply_and_dot;
    whole.residual = residual;
    return whole;
}
