/* The solves of the coarsest level. */
#include "kernels/amg/invert.h"
#include "solvers/precond/amg/hierarchy.h"
#include "solvers/precond/amg/parts.h"
#include "src/runtime/error.h"

static const double no_smoothing[KRILL_MOST_DEGREE];

/* The maxima of each step, and then the pivots' rows and columns. */
static size_t pivot_bytes(int64_t rows) {
    return (size_t)(rows + 1) * sizeof(krill_maxima) + 2 * (size_t)rows * sizeof(int32_t);
}

static krill_status allocate_inverse(krill_hierarchy *hierarchy, int64_t rows) {
    const size_t bytes = (size_t)(rows * rows) * (size_t)krill_type_size(hierarchy->type);
    char *room = krill_keep(hierarchy->context, 1, 2 * bytes);
    void *pivots = krill_keep(hierarchy->context, 1, pivot_bytes(rows));
    if (!room || !pivots) return KRILL_ERROR_MEMORY;
    hierarchy->inverse = (krill_inverse){room, room + bytes, pivots};
    return KRILL_SUCCESS;
}

static krill_status invert(krill_hierarchy *hierarchy, krill_level *level,
                           const krill_subject *subject) {
    (void)subject;
    krill_backend *backend = hierarchy->context->backend;
    const krill_invert_kernels *kernels = &backend->invert[hierarchy->type];
    const krill_inverse *inverse = &hierarchy->inverse;
    const int64_t rows = level->matrix.pattern.rows;
    if (!inverse->values) KRILL_TRY(allocate_inverse(hierarchy, rows));
    krill_set_weights(hierarchy, level, no_smoothing);
    krill_maxima *maxima = inverse->pivots;
    int32_t *pivots = (int32_t *)(maxima + rows + 1);
    backend->runtime.zero(backend, maxima, pivot_bytes(rows));

    /* Each kernel writes to the array that the one before it read, and the last to `values`. */
    void *const arrays[2] = {inverse->spare, inverse->values};
    krill_tableau args = {.matrix = level->matrix,
                          .mass = level->mass,
                          .tolerance = (double)rows * krill_noise(hierarchy->type),
                          .column_of_row = pivots,
                          .row_of_column = pivots + rows,
                          .to = arrays[rows % 2],
                          .maxima = maxima};
    kernels->start_tableau(backend, rows * rows, &args);
    for (int64_t step = 1; step <= rows + 1; step++) {
        args.pivot = args.maxima++;
        args.from = args.to;
        args.to = arrays[(rows + step) % 2];
        (step <= rows ? kernels->exchange_pivot : kernels->read_inverse)(backend, rows * rows,
                                                                         &args);
    }
    return KRILL_SUCCESS;
}

static bool can_invert(const krill_hierarchy *hierarchy, const krill_level *level) {
    const bool is_whole =
        !level->halo || krill_count_owners(hierarchy->context, &level->halo->partition) <= 1;
    return is_whole && level->rows_in_all <= hierarchy->recipe.options.coarsest;
}

static void *apply_inverse(const krill_pass *pass, const krill_level *level, void *x, bool leaves) {
    (void)x;
    const krill_hierarchy *hierarchy = pass->hierarchy;
    krill_backend *backend = hierarchy->context->backend;
    const bool is_single = krill_is_single(hierarchy->cycle_type);
    const int64_t rows = level->matrix.pattern.rows;
    const krill_level_vectors vectors = krill_vectors_of(pass, level);
    const krill_apply_inverse_args args = {rows,
                                           krill_team_bits(1, rows),
                                           hierarchy->inverse.values,
                                           {vectors.b, is_single},
                                           {vectors.x, is_single},
                                           pass->skip,
                                           pass->width_bits};
    backend->invert[hierarchy->type].apply_inverse(backend, rows << pass->width_bits, &args);
    return krill_end_with(pass, level, vectors.x, leaves);
}

static bool can_smooth(const krill_hierarchy *hierarchy, const krill_level *level) {
    (void)hierarchy;
    (void)level;
    return true;
}

static krill_status fill_smoother(krill_hierarchy *hierarchy, krill_level *level,
                                  const krill_subject *subject) {
    (void)subject;
    double largest = 0;
    return krill_fill_smoother(hierarchy, level, &largest);
}

static void *smooth_twice(const krill_pass *pass, const krill_level *level, void *x, bool leaves) {
    return level->smoother->smooth(pass, level, level->smoother->smooth(pass, level, x, 0),
                                   leaves ? KRILL_LEAVES : 0);
}

static bool can_nest(const krill_hierarchy *hierarchy, const krill_level *level) {
    (void)hierarchy;
    return !krill_has_zero_ghosts(level);
}

static krill_status fill_nested(krill_hierarchy *hierarchy, krill_level *level,
                                const krill_subject *subject, krill_nest nest) {
    nest.pattern = &level->matrix.pattern;
    nest.space =
        (krill_space){hierarchy->context, hierarchy->cycle_type, nest.pattern->rows, level->halo};
    KRILL_TRY(krill_fill_matrix(hierarchy, level, &nest.values));
    krill_set_weights(hierarchy, level, no_smoothing);
    if (hierarchy->nested) return hierarchy->nesting->update(hierarchy->nested, nest.values);
    return hierarchy->nesting->create(subject, &nest, &hierarchy->nested);
}

static krill_status fill_solver(krill_hierarchy *hierarchy, krill_level *level,
                                const krill_subject *subject) {
    return fill_nested(hierarchy, level, subject, (krill_nest){.prefix = "coarse"});
}

static bool can_factor(const krill_hierarchy *hierarchy, const krill_level *level) {
    return can_invert(hierarchy, level) && can_nest(hierarchy, level);
}

static krill_status factor(krill_hierarchy *hierarchy, krill_level *level,
                           const krill_subject *subject) {
    return fill_nested(hierarchy, level, subject,
                       (krill_nest){.defaults = "precond=direct", .is_part = true});
}

static void *run_solver(const krill_pass *pass, const krill_level *level, void *x, bool leaves) {
    (void)x;
    krill_operator solver = pass->hierarchy->nesting->as_operator(pass->hierarchy->nested);
    solver.skip = pass->skip;
    solver.apply(&solver, level->b, level->x);
    return krill_end_with(pass, level, level->x, leaves);
}

enum { DIRECT, SMOOTHER, SOLVER, SPARSE_DIRECT };
const char *const krill_coarse_solve_names[] = {"direct", "smoother", "solver", NULL};
static const krill_coarse_solve solves[] = {
    [DIRECT] = {", solved directly", false, true, can_invert, invert, apply_inverse},
    [SMOOTHER] = {"", true, false, can_smooth, fill_smoother, smooth_twice},
    [SOLVER] = {", solved by the coarse solver", true, true, can_nest, fill_solver, run_solver},
    [SPARSE_DIRECT] = {", solved by sparse factors", true, true, can_factor, factor, run_solver}};

static const krill_coarse_solve *named_for(const krill_hierarchy *hierarchy,
                                           const krill_level *level) {
    const int32_t named = hierarchy->recipe.options.coarse;
    return &solves[named == DIRECT && level->rows_in_all > KRILL_LARGEST_INVERSE ? SPARSE_DIRECT
                                                                                 : named];
}

const krill_coarse_solve *krill_coarse_solve_for(const krill_hierarchy *hierarchy,
                                                 const krill_level *level) {
    const krill_coarse_solve *named = named_for(hierarchy, level);
    return named->takes(hierarchy, level) ? named : &solves[SMOOTHER];
}

bool krill_is_coarse_enough(const krill_hierarchy *hierarchy, const krill_level *level) {
    return level->rows_in_all <= hierarchy->recipe.options.coarsest &&
           named_for(hierarchy, level)->takes(hierarchy, level);
}

int64_t krill_most_rows_solved_whole(const krill_hierarchy *hierarchy) {
    const krill_multigrid_options *options = &hierarchy->recipe.options;
    return options->coarse == DIRECT ? options->coarsest : 0;
}

bool krill_coarse_solve_varies(const krill_options *options) {
    return options->amg.coarse == SOLVER;
}
