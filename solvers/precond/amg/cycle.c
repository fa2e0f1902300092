/* The V-cycle and the W-cycle. Each smooths with the same polynomial on the way down and on the way
 * up, so it is Hermitian if the matrix is. */
#include "solvers/precond/amg/hierarchy.h"
#include "src/distributed/exchange.h"
#include "src/matrix/prepared_product.h"

static bool is_last(const krill_hierarchy *hierarchy, const krill_level *level) {
    return level == &hierarchy->levels[hierarchy->count - 1];
}

/* The rows for other ranks come first, and travel while the rest are made. */
static void restrict_to(const krill_pass *pass, const krill_level *level, void *r, void *b) {
    krill_context *context = pass->hierarchy->context;
    const int32_t type = pass->hierarchy->cycle_type;
    const krill_transfer_operators *down = &level->down;
    if (level->halo) {
        void *ghosts = down->prolongation.ghosts;
        krill_run_step(
            pass, &down->ghost_restriction, r,
            krill_step_with(pass, level, &down->ghost_restriction, KRILL_STEP_PRODUCT, ghosts));
        krill_begin_summation(context, &down->halo, (size_t)krill_type_size(type), ghosts);
    }
    krill_run_step(pass, &down->restriction, r,
                   krill_step_with(pass, level, &down->restriction, KRILL_STEP_PRODUCT, b));
    if (level->halo) krill_end_summation(context, &down->halo, &down->summation, type, b);
}

/* Returns x + P (the next level's solution for R (b - A x)), where a null x is zero. Unless it was,
 * the level's map is left with the ghosts of the result. */
static void *correct(const krill_pass *pass, const krill_level *level, void *x) {
    const krill_hierarchy *hierarchy = pass->hierarchy;
    const krill_transfer_operators *down = &level->down;
    const krill_level *coarse = level + 1;
    const krill_level_vectors vectors = krill_vectors_of(pass, level);
    void *r = x ? krill_other_vector(pass, level, x) : vectors.b;
    if (x) krill_relax(pass, level, KRILL_STEP_RESIDUAL, x, r, 0);
    restrict_to(pass, level, r, krill_vectors_of(pass, coarse).b);

    void *e = krill_visit(pass, coarse, NULL, false);
    if (level->visits > 1 && !(is_last(hierarchy, coarse) && hierarchy->coarse->is_exact))
        e = krill_visit(pass, coarse, e, false);
    krill_relax_args step =
        krill_step_with(pass, level, &down->prolongation, KRILL_STEP_CORRECT, x ? x : vectors.x);
    step.own = x;
    krill_run_step(pass, &down->prolongation, e, step);
    return step.y;
}

void *krill_visit(const krill_pass *pass, const krill_level *level, void *x, bool leaves) {
    const krill_hierarchy *hierarchy = pass->hierarchy;
    if (is_last(hierarchy, level)) return hierarchy->coarse->solve(pass, level, x, leaves);
    if (level->only_moves) return krill_end_with(pass, level, correct(pass, level, x), leaves);
    x = correct(pass, level, level->smoother->smooth(pass, level, x, 0));
    return level->smoother->smooth(pass, level, x, KRILL_HAS_GHOSTS | (leaves ? KRILL_LEAVES : 0));
}

static krill_pass pass_to(const krill_hierarchy *hierarchy, void *y) {
    const krill_level *finest = hierarchy->levels;
    return (krill_pass){.hierarchy = hierarchy,
                        .exit = {.out = finest->matrix.out.data,
                                 .factor = &finest->numbers->factor,
                                 .result = {y, krill_is_single(hierarchy->type)}}};
}

static void run_cycle(const krill_operator *self, const void *x, void *y, const void *with,
                      const krill_outcome *outcome, const int32_t *skip) {
    const krill_hierarchy *hierarchy = self->data;
    krill_backend *backend = hierarchy->context->backend;
    const krill_level *finest = hierarchy->levels;
    const bool is_single = krill_is_single(hierarchy->type);
    const krill_enter_cycle_args args = {
        finest->matrix.in.data, {(void *)x, is_single}, finest->b, skip};
    backend->relax[hierarchy->cycle_type].enter_cycle(backend, self->space.length, &args);
    krill_pass pass = pass_to(hierarchy, y);
    pass.skip = skip;
    pass.exit.with = (krill_stored){(void *)with, is_single};
    pass.outcome = *outcome;
    krill_visit(&pass, finest, NULL, true);
}

static void apply(const krill_operator *self, const void *x, void *y) {
    const krill_outcome unused = {.sums = self->space.context->results->sums[1]};
    run_cycle(self, x, y, NULL, &unused, self->skip);
}

static void apply_and_dot(const krill_operator *self, const void *x, void *y, const void *with,
                          const krill_outcome *outcome) {
    run_cycle(self, x, y, with, outcome, outcome->krylov ? &outcome->krylov->halt : NULL);
}

static void apply_to_many(const krill_operator *self, const krill_columns *columns, void *room) {
    const krill_hierarchy *hierarchy = self->data;
    krill_backend *backend = hierarchy->context->backend;
    const krill_level *finest = hierarchy->levels;
    krill_pass pass = pass_to(hierarchy, NULL);
    pass.width_bits = krill_width_bits_for(backend, columns->count);
    pass.columns = columns;
    pass.room = room;
    const krill_make_bundle_args args = {
        {*columns, krill_is_single(hierarchy->type), finest->matrix.in.data},
        NULL,
        pass.width_bits,
        krill_vectors_of(&pass, finest).b};
    backend->bundle[hierarchy->cycle_type].make_bundle(backend, self->space.length, &args);
    krill_visit(&pass, finest, NULL, true);
}

/* On a CPU, a matrix with fewer entries to a row gains little for the memory that bundles take. */
enum { LEAST_MEAN_ROW_ON_CPU = 12 };

/* A bundle's kernel has no means for very long rows, for ghosts or for a solver. */
static krill_for_many means_for_many(const krill_hierarchy *hierarchy) {
    const krill_context *context = hierarchy->context;
    const krill_csr *finest = &hierarchy->finest.pattern;
    const krill_level *end = hierarchy->levels + hierarchy->count;
    bool suits = !context->ranks && !hierarchy->nested && hierarchy->count > 1 &&
                 krill_suits_bundles(&hierarchy->finest);
    for (const krill_level *level = hierarchy->levels; level < end; level++)
        suits = suits && !level->map.csrmv_scratch && !level->down.restriction.csrmv_scratch;
    if (!suits) return (krill_for_many){.apply = NULL};
    return (krill_for_many){apply_to_many, krill_end_of_bundles(hierarchy, end - 1),
                            context->backend->device != KRILL_ON_HOST ||
                                finest->entries >= LEAST_MEAN_ROW_ON_CPU * finest->rows,
                            false};
}

krill_operator krill_cycle_operator(const void *hierarchy, const krill_space *space) {
    const krill_hierarchy *self = hierarchy;
    return (krill_operator){.space = *space,
                            .data = hierarchy,
                            .waits = self->nested != NULL,
                            .apply = apply,
                            .apply_and_dot = apply_and_dot,
                            .many = means_for_many(self)};
}
