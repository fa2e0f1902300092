/* The steps of a cycle. Each is one fused product. */
#include "solvers/precond/amg/hierarchy.h"
#include "src/distributed/exchange.h"
#include "src/matrix/prepared_product.h"

void krill_set_weights(const krill_hierarchy *hierarchy, const krill_level *level,
                       const double w[KRILL_MOST_DEGREE]) {
    krill_level_weights numbers = {.weights = {[KRILL_STEP_PRODUCT] = {0, 0, 1},
                                               [KRILL_STEP_START] = {0, w[0] + w[1], -w[0] * w[1]},
                                               [KRILL_STEP_RESIDUAL] = {0, 1, -1},
                                               [KRILL_STEP_CORRECT] = {1, 0, 1}},
                                   .factor = level->matrix.factor};
    for (int32_t k = 0; k < KRILL_MOST_DEGREE; k++)
        numbers.weights[KRILL_STEP_SMOOTH + k] = (krill_weights){1, w[k], -w[k]};
    _Static_assert(sizeof numbers <= KRILL_MAILBOX_BYTES, "they travel by put");
    krill_backend *backend = hierarchy->context->backend;
    backend->runtime.put(backend, level->numbers, &numbers, sizeof numbers);
}

krill_level_vectors krill_vectors_of(const krill_pass *pass, const krill_level *level) {
    if (!pass->columns) return (krill_level_vectors){level->b, level->x, level->spare};
    char *b = (char *)pass->room + (level->bundle_place << pass->width_bits);
    const size_t pitch = krill_vector_bytes(pass->hierarchy, level) << pass->width_bits;
    return (krill_level_vectors){b, b + pitch, b + 2 * pitch};
}

void *krill_other_vector(const krill_pass *pass, const krill_level *level, const void *x) {
    const krill_level_vectors vectors = krill_vectors_of(pass, level);
    return x == vectors.x ? vectors.spare : vectors.x;
}

krill_relax_args krill_step_with(const krill_pass *pass, const krill_level *level,
                                 const krill_level_map *map, int32_t step, void *y) {
    return (krill_relax_args){.matrix = map->packed,
                              .pattern = map->pattern,
                              .shape = map->shape,
                              .team_bits = map->team_bits,
                              .weights = &level->numbers->weights[step],
                              .y = y,
                              .skip = pass->skip};
}

/* Does all that must come before the step's own kernel. */
static void ready_step(const krill_hierarchy *hierarchy, const krill_level_map *map, void *x,
                       krill_relax_args *step) {
    krill_backend *backend = hierarchy->context->backend;
    step->x = x;
    if (!map->csrmv_scratch) return;
    const krill_csrmv_args args = {.pattern = map->pattern,
                                   .values = map->packed.values,
                                   .x = x,
                                   .y = step->y,
                                   .alpha = krill_constant(1, 0),
                                   .beta = krill_constant(0, 0),
                                   .skip = step->skip,
                                   .scratch = map->csrmv_scratch};
    backend->csrmv[hierarchy->cycle_type].csrmv(backend, map->pattern.rows, &args);
    step->matrix.layout = KRILL_MULTIPLIED;
    step->x = step->y;
}

/* Whether the terms of long rows are added after the step's own kernel. */
static bool adds_long_rows(const krill_pass *pass, const krill_level_map *map) {
    return map->with_long_rows && !pass->columns;
}

static void finish_step(const krill_pass *pass, int64_t rows,
                        const krill_prepared_matrix *with_long_rows, krill_relax_args step,
                        bool leaves) {
    krill_backend *backend = pass->hierarchy->context->backend;
    const int32_t type = pass->hierarchy->cycle_type;
    const krill_cycle_exit *last = &pass->exit;
    if (pass->columns) {
        krill_relax_bundle_args args = {
            .step = step, .width_bits = pass->width_bits, .factor = last->factor};
        if (leaves)
            args.to = (krill_loose_vectors){*pass->columns, last->result.is_single, last->out};
        krill_run_bundle_step(backend, type, rows, with_long_rows, args);
    } else if (leaves) {
        backend->relax[type].relax_and_leave(
            backend, rows, &(krill_relax_and_leave_args){step, *last, pass->outcome});
    } else {
        backend->relax[type].relax(backend, rows, &step);
    }
}

static void add_offdiag(const krill_pass *pass, const krill_level_map *map, const void *x,
                        const krill_relax_args *step, bool leaves) {
    krill_context *context = pass->hierarchy->context;
    const int32_t type = pass->hierarchy->cycle_type;
    const krill_add_offdiag_args args = {.block = map->offdiag,
                                         .weight = &step->weights->product,
                                         .x = x,
                                         .ghosts = map->ghosts,
                                         .y = step->y,
                                         .ghost_y = map->ghost_y,
                                         .skip = step->skip};
    if (!leaves)
        krill_add_offdiag(context, type, args);
    else
        context->backend->relax[type].leave_offdiag(
            context->backend, args.block.rows,
            &(krill_leave_offdiag_args){args, pass->exit, pass->outcome});
}

static void run_step(const krill_pass *pass, const krill_level_map *map, void *x,
                     krill_relax_args step, uint32_t flags) {
    krill_context *context = pass->hierarchy->context;
    const bool exchanges = map->halo && !(flags & KRILL_HAS_GHOSTS);
    if (exchanges)
        krill_begin_exchange(context, map->halo,
                             (size_t)krill_type_size(pass->hierarchy->cycle_type), x, map->ghosts);
    ready_step(pass->hierarchy, map, x, &step);
    finish_step(pass, map->pattern.rows, map->with_long_rows, step, flags & KRILL_LEAVES);
    if (adds_long_rows(pass, map))
        krill_add_long_rows(context->backend, map->with_long_rows, &step.weights->product, x,
                            step.y, step.skip);
    if (exchanges) krill_end_exchange(context);
    if (map->offdiag.rows > 0) add_offdiag(pass, map, x, &step, flags & KRILL_LEAVES);
}

void krill_run_step(const krill_pass *pass, const krill_level_map *map, void *x,
                    krill_relax_args step) {
    run_step(pass, map, x, step, 0);
}

void krill_relax(const krill_pass *pass, const krill_level *level, int32_t step, void *x, void *y,
                 uint32_t flags) {
    krill_relax_args args = krill_step_with(pass, level, &level->map, step, y);
    args.own = step >= KRILL_STEP_SMOOTH ? x : NULL;
    args.b = krill_vectors_of(pass, level).b;
    const bool leaves_later = flags & KRILL_LEAVES && adds_long_rows(pass, &level->map);
    run_step(pass, &level->map, x, args, leaves_later ? flags - KRILL_LEAVES : flags);
    krill_end_with(pass, level, y, leaves_later);
}

void krill_relax_alone(const krill_pass *pass, const krill_level *level, int32_t step, void *x,
                       void *y, uint32_t flags) {
    krill_relax_args args = krill_step_with(pass, level, &level->map, step, y);
    args.matrix.layout = KRILL_MULTIPLIED;
    args.b = step == KRILL_STEP_PRODUCT ? NULL : krill_vectors_of(pass, level).b;
    args.x = x;
    finish_step(pass, level->matrix.pattern.rows, NULL, args, flags & KRILL_LEAVES);
}

void *krill_end_with(const krill_pass *pass, const krill_level *level, void *x, bool leaves) {
    if (leaves) krill_relax_alone(pass, level, KRILL_STEP_PRODUCT, x, NULL, KRILL_LEAVES);
    return x;
}
