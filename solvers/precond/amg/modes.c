/* A level's near-null vectors: cutting them into aggregates, and the values of P that keep them. */
#include "kernels/amg/aggregate.h"
#include "kernels/amg/prolong_modes.h"
#include "solvers/precond/amg/distributed.h"
#include "src/distributed/exchange.h"
#include "src/matrix/transpose.h"
#include "src/runtime/indices.h"

_Static_assert((int)KRILL_MOST_MODES <= (int)KRILL_WIDEST_BLOCK, "each is a column of a block");

static size_t row_size_of(const krill_hierarchy *hierarchy, const krill_level_modes *modes) {
    return (size_t)modes->count * (size_t)krill_type_size(hierarchy->type);
}

/* The rows of each first column. Those that have none come first, in a list of their own. */
static krill_status list_members(krill_context *context, const krill_csr *p,
                                 const int32_t *first_column, krill_orthonormalize_args *args) {
    const krill_staged by_column = {.format = KRILL_COO,
                                    .rows = p->cols + 1,
                                    .entries = p->rows,
                                    .row = {(void *)first_column, false, KRILL_NO_AGGREGATE}};
    const krill_indices starts =
        krill_new_indices(context, p->cols + 2, false, KRILL_BLOCK_BORROWED);
    if (!starts.data) return KRILL_ERROR_MEMORY;
    args->member_start = (krill_indices){(int32_t *)starts.data + 1, false, 0};
    return krill_order_by_rows(context, &by_column, false, starts, &args->members);
}

/* Each rank has the C of its part of an aggregate. Set one above the other, they have the C of the
 * whole, as in TSQR. */
static krill_status join_parts(const krill_hierarchy *hierarchy,
                               const krill_transfer_operators *down, size_t row_size,
                               krill_orthonormalize_args args) {
    krill_context *context = hierarchy->context;
    const krill_csr *terms = &down->summation.terms;
    const krill_halo back = krill_reversed(&down->halo);
    char *parts = krill_borrow(context, 3 * terms->cols, row_size);
    if (!parts) return KRILL_ERROR_MEMORY;
    context->backend->runtime.copy(context->backend, parts, args.coarse_modes,
                                   (size_t)terms->rows * row_size);
    KRILL_TRY(krill_exchange_items(context, &back, row_size, args.coarse_modes,
                                   parts + (size_t)terms->rows * row_size));
    args.member_start = terms->row_start;
    args.members = terms->columns;
    args.team_bits = 0;
    args.given = parts;
    args.row_step = args.width;
    args.mode_step = 1;
    args.modes = parts + (size_t)terms->cols * row_size;
    args.scratch = parts + 2 * (size_t)terms->cols * row_size;
    context->backend->prolong_modes[hierarchy->type].orthonormalize(
        context->backend, terms->rows / args.width, &args);
    krill_give_back(context, parts);
    return krill_exchange_ghosts(context, &down->halo, row_size, args.coarse_modes);
}

krill_status krill_cut_modes(const krill_hierarchy *hierarchy, krill_level *level,
                             const int32_t *first_column, krill_level_modes *modes) {
    krill_context *context = hierarchy->context;
    krill_backend *backend = context->backend;
    krill_transfer_operators *down = &level->down;
    const krill_csr *a = &level->matrix.pattern, *p = &down->p.own;
    const int64_t aggregates = p->cols / modes->count;
    const size_t row_size = row_size_of(hierarchy, modes);
    krill_orthonormalize_args args = {.width = modes->count,
                                      .team_bits = krill_team_bits(aggregates, 4 * a->rows),
                                      .given = modes->vectors,
                                      .row_step = modes->row_step,
                                      .mode_step = modes->mode_step,
                                      .tolerance = 64 * krill_noise(hierarchy->type),
                                      .modes = krill_keep(context, a->cols, row_size),
                                      .scratch = krill_borrow(context, a->rows, row_size),
                                      .coarse_modes = krill_keep(context, p->cols, row_size)};
    if (!args.modes || !args.scratch || !args.coarse_modes) return KRILL_ERROR_MEMORY;
    KRILL_TRY(list_members(context, p, first_column, &args));
    backend->runtime.zero(backend, args.modes, (size_t)a->cols * row_size);
    backend->prolong_modes[hierarchy->type].orthonormalize(backend, aggregates, &args);
    krill_give_back(context, args.members.data);
    krill_give_back(context, args.scratch);
    if (level == hierarchy->levels) krill_give_back(context, modes->vectors);
    *modes = (krill_level_modes){modes->count, args.coarse_modes, modes->count, 1};
    down->modes = args.modes;
    down->coarse_modes = args.coarse_modes;
    if (!level->halo) return KRILL_SUCCESS;
    KRILL_TRY(krill_exchange_ghosts(context, level->halo, row_size, args.modes));
    return join_parts(hierarchy, down, row_size, args);
}

void krill_smooth_modes(const krill_hierarchy *hierarchy, const krill_level *level, double weight,
                        void *p) {
    krill_backend *backend = hierarchy->context->backend;
    const krill_prolong_modes_kernels *kernels = &backend->prolong_modes[hierarchy->type];
    const krill_transfer_operators *down = &level->down;
    const krill_sum_modes_args args = {.matrix = level->matrix,
                                       .pattern = down->p.all,
                                       .width = down->width,
                                       .team_bits = KRILL_MODE_TEAM_BITS,
                                       .longest_row = down->longest_smoothed_row,
                                       .modes = down->modes,
                                       .coarse_modes = down->coarse_modes,
                                       .factors = level->node_factors,
                                       .weight = weight,
                                       .values = p};
    kernels->sum_modes(backend, level->matrix.pattern.rows, &args);
    kernels->smooth_modes(backend, args.factors.nodes.count, &args);
    kernels->divide_modes(backend, level->matrix.pattern.rows, &args);
}
