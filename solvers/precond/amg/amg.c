/* The life of a hierarchy. */
#include "solvers/precond/amg/distributed.h"
#include "src/runtime/log.h"

#include <inttypes.h>
#include <stdio.h>

static krill_recipe recipe_for(const krill_subject *subject) {
    /* Scaling takes the signs off the diagonal, which keeps the symmetry only if they agree, or if
     * the odd ones are those of fixed rows, as under CG. */
    const bool is_nearly = krill_is_nearly_hermitian(subject->space.type, subject->facts);
    const bool is_hermitian =
        subject->is_definite || (is_nearly && !subject->facts->has_both_signs);
    /* Restriction needs the adjoint's null vectors, which are the same only if it is Hermitian. */
    const int32_t null_count = is_hermitian ? subject->null_count : 0;
    return (krill_recipe){
        subject->options->amg,       is_hermitian, is_hermitian && is_nearly, subject->is_robust,
        subject->options->block < 0, null_count,   subject->modes->serial};
}

static bool suits(const void *state, const krill_subject *subject) {
    const krill_hierarchy *hierarchy = state;
    const krill_recipe *built = &hierarchy->recipe;
    const krill_recipe wanted = recipe_for(subject);
    return !hierarchy->is_outgrown &&
           __builtin_memcmp(&built->options, &wanted.options, sizeof wanted.options) == 0 &&
           (!hierarchy->nested || hierarchy->nesting->suits(hierarchy->nested, subject)) &&
           built->is_hermitian == wanted.is_hermitian && built->is_dia == wanted.is_dia &&
           built->is_robust == wanted.is_robust && built->finds_nodes == wanted.finds_nodes &&
           (built->null_count == wanted.null_count || hierarchy->has_given_modes) &&
           built->modes_serial == wanted.modes_serial;
}

/* With the caller's own exchange, each rank works as if it were alone. The ranks are to be put
 * back.
 */
static krill_ranks *part_unless_global(krill_context *context) {
    return krill_is_global(context) ? context->ranks : krill_part_from_ranks(context);
}

static krill_status start_finest(krill_hierarchy *hierarchy, const krill_subject *subject,
                                 krill_level_modes *modes) {
    krill_context *context = hierarchy->context;
    krill_level *finest = hierarchy->levels;
    const krill_csr *pattern = &finest->matrix.pattern;
    double sizes[2] = {(double)pattern->rows, (double)pattern->entries};
    KRILL_TRY(krill_sum_over_ranks(context, 2, sizes));
    finest->rows_in_all = (int64_t)sizes[0];
    finest->entries_in_all = (int64_t)sizes[1];

    const krill_nodes *nodes = &finest->matrix.nodes;
    int64_t count = 0;
    KRILL_TRY(krill_find_nodes(hierarchy, subject));
    KRILL_TRY(krill_mode_vectors(subject->modes, &subject->space, nodes, &count, &modes->vectors));
    KRILL_TRY(krill_check_alike(context, count, "the number of near-null vectors"));
    hierarchy->has_given_modes = count > 0;
    if (count == 0) count = hierarchy->recipe.null_count;
    if (count > 0 && !hierarchy->has_given_modes)
        KRILL_TRY(krill_modes_from_null_vectors(subject->null_vectors, &subject->space, nodes,
                                                &count, &modes->vectors));
    *modes = (krill_level_modes){(int32_t)count, modes->vectors, 1, pattern->rows};
    hierarchy->has_modes = count > 0;

    KRILL_TRY(krill_plan_ghost_rows(hierarchy, finest));
    KRILL_TRY(krill_analyse_finest(hierarchy, true));
    KRILL_TRY(krill_keep_scales(hierarchy, finest));
    return krill_scale_level(hierarchy, finest);
}

enum { FIRST_DEEP_LEVEL = 2 };

/* The error that a V-cycle leaves grows with its depth, which more steps on the small levels make
 * up for at little cost. Where the anisotropy is across the grid, they gain nothing. */
static int32_t default_degree(const krill_hierarchy *hierarchy, const krill_level *level) {
    enum { USUAL = 2, DEEP = 4, TIMES_SMALLER = 5 };
    const bool is_small =
        TIMES_SMALLER * level->entries_in_all <= hierarchy->levels->entries_in_all;
    return level->depth >= FIRST_DEEP_LEVEL && is_small && !hierarchy->is_skew ? DEEP : USUAL;
}

static void choose_parts(const krill_hierarchy *hierarchy, krill_level *level) {
    const krill_multigrid_options *options = &hierarchy->recipe.options;
    const int32_t l = level->depth;
    level->coarsening = &krill_coarsenings[(int32_t)krill_at_level(&options->coarsening, l, 0)];
    level->smoother = krill_smoothers[(int32_t)krill_at_level(&options->smoother, l, 0)];
    level->visits = krill_at_level(&options->cycle, l, KRILL_CYCLE_V) == KRILL_CYCLE_W ? 2 : 1;
    level->degree = (int32_t)krill_at_level(&options->degree, l, default_degree(hierarchy, level));
}

/* A higher threshold makes aggregates smaller, which mostly costs more than it gains. Bilinear
 * elements have misleading entries of up to half the strongest. With near-null vectors, a coarse
 * node has many faint links, which would join stiff parts to soft ones. Deep levels of a flow are
 * ruled by convection, and their faint links run across it. */
static double default_threshold(const krill_hierarchy *hierarchy, int32_t l) {
    static const double USUAL = 0.05, SKEW = 0.55, COARSE_WITH_MODES = 0.45, DEEP_IN_FLOW = 0.25;
    if (hierarchy->is_skew) return SKEW;
    if (hierarchy->has_modes && l > 0) return COARSE_WITH_MODES;
    return !hierarchy->recipe.is_hermitian && l >= FIRST_DEEP_LEVEL ? DEEP_IN_FLOW : USUAL;
}

/* Ordinary aggregates leave no lines for the levels below. */
static krill_status coarsen(krill_hierarchy *hierarchy, krill_level *level,
                            krill_level_modes *modes) {
    if (krill_may_have_lines(hierarchy, level) &&
        (level == hierarchy->levels || krill_has_lines(level - 1) || level[-1].only_moves))
        KRILL_TRY(krill_sample_anisotropy(hierarchy, level));
    level->threshold = krill_at_level(&hierarchy->recipe.options.threshold, level->depth,
                                      default_threshold(hierarchy, level->depth));
    KRILL_TRY(krill_coarsen(hierarchy, modes));
    if (level->only_moves) level->visits = 1;
    return KRILL_SUCCESS;
}

static krill_status build_levels(krill_hierarchy *hierarchy, const krill_subject *subject) {
    krill_level_modes modes = {0};
    KRILL_TRY(start_finest(hierarchy, subject, &modes));
    for (int32_t l = 0; l < hierarchy->count; l++) {
        krill_level *level = &hierarchy->levels[l];
        choose_parts(hierarchy, level);
        if (!krill_is_coarse_enough(hierarchy, level) && hierarchy->count < KRILL_MOST_LEVELS)
            KRILL_TRY(coarsen(hierarchy, level, &modes));
        if (hierarchy->must_restart) break;
        if (l == hierarchy->count - 1) hierarchy->coarse = krill_coarse_solve_for(hierarchy, level);
        KRILL_TRY(krill_allocate_level(hierarchy, l, subject));
        KRILL_TRY(krill_fill_level(hierarchy, l, subject));
    }
    return KRILL_SUCCESS;
}

static krill_status try_to_build(krill_hierarchy *hierarchy, const krill_subject *subject,
                                 int64_t plain_levels) {
    krill_context *context = subject->space.context;
    *hierarchy = (krill_hierarchy){.context = context,
                                   .recipe = recipe_for(subject),
                                   .plain_levels = plain_levels,
                                   .type = subject->space.type,
                                   .count = 1,
                                   .nesting = subject->nesting};
    hierarchy->levels[0] =
        (krill_level){.matrix = {.pattern = subject->assembly->pattern,
                                 .values = subject->values,
                                 .is_hermitian = hierarchy->recipe.is_hermitian},
                      .halo = krill_is_global(context) ? subject->space.halo : NULL};
    krill_ranks *ranks = part_unless_global(context);
    const krill_status status = build_levels(hierarchy, subject);
    context->ranks = ranks;
    return status;
}

static void log_levels(const krill_hierarchy *hierarchy, const krill_context_options *options) {
    const krill_nodes *nodes = &hierarchy->levels[0].matrix.nodes;
    if (hierarchy->has_found_nodes && nodes->block > 1)
        krill_log(options, KRILL_LOG_SUMMARY,
                  "amg: the pattern shows %s%" PRId32 " unknowns to a node",
                  nodes->row_of_slot ? "up to " : "", nodes->block);
    if (hierarchy->has_modes && !hierarchy->has_given_modes)
        krill_log(options, KRILL_LOG_SUMMARY, "amg: the null vectors serve as near-null vectors");
    if (hierarchy->follows_columns)
        krill_log(options, KRILL_LOG_SUMMARY,
                  "amg: coarsening follows the columns, which sum to zero");
    if (hierarchy->is_skew)
        krill_log(options, KRILL_LOG_SUMMARY, "amg: the anisotropy runs across the grid");
    double entries = 0;
    for (int32_t l = 0; l < hierarchy->count; l++) {
        const krill_level *level = &hierarchy->levels[l];
        entries += (double)level->entries_in_all;
        char ranks[32] = "";
        const int32_t owners =
            level->halo ? krill_count_owners(hierarchy->context, &level->halo->partition) : 0;
        if (level->halo)
            (void)snprintf(ranks, sizeof ranks, " on %" PRId32 " rank%s", owners,
                           owners == 1 ? "" : "s");
        krill_log(options, KRILL_LOG_SUMMARY,
                  "amg: level %" PRId32 ": %" PRId64 " rows, %" PRId64 " entries%s%s", l + 1,
                  level->rows_in_all, level->entries_in_all, ranks,
                  l == hierarchy->count - 1 ? hierarchy->coarse->remark
                  : level->only_moves       ? ", moved to unite the lines that ranks cut"
                  : krill_has_lines(level)  ? ", smoothed along lines"
                                            : "");
    }
    const double finest = (double)hierarchy->levels[0].entries_in_all;
    krill_log(options, KRILL_LOG_SUMMARY,
              "amg: %" PRId32 " level%s, operator complexity %.2f, cycle in %s precision",
              hierarchy->count, hierarchy->count == 1 ? "" : "s", finest > 0 ? entries / finest : 1,
              krill_is_single(hierarchy->cycle_type) ? "single" : "double");
}

static void release(void *state) {
    const krill_hierarchy *hierarchy = state;
    if (hierarchy->nested) hierarchy->nesting->release(hierarchy->nested);
}

static krill_status build_until_done(krill_hierarchy *hierarchy, const krill_subject *subject) {
    krill_context *context = subject->space.context;
    KRILL_TRY(try_to_build(hierarchy, subject, 0));
    while (hierarchy->must_restart) {
        release(hierarchy);
        krill_give_back_owned(context, hierarchy, KRILL_BLOCK_KEPT);
        KRILL_TRY(try_to_build(hierarchy, subject, hierarchy->plain_levels));
    }
    log_levels(hierarchy, &subject->options->common);
    return KRILL_SUCCESS;
}

/* A build takes about a hundred blocks, and a GPU idles while its driver finds each large one. A
 * slab is a seventh of what a 7-point grid needs in all, and its gaps add about 2% to the peak. */
static size_t slab_bytes_for(const krill_space *space) {
    enum { ELEMENTS_PER_ROW = 8, FEWEST_ROWS = 1 << 13, LARGEST_SLAB = 1 << 26 };
    const krill_backend *backend = space->context->backend;
    if (backend->device == KRILL_ON_HOST || backend->debug || space->length < FEWEST_ROWS) return 0;
    const size_t bytes = (size_t)space->length * ELEMENTS_PER_ROW * krill_element_size(space);
    return bytes < LARGEST_SLAB ? bytes : LARGEST_SLAB;
}

static krill_status build(void *state, const krill_subject *subject) {
    krill_pool *pool = subject->space.context->pool;
    pool->slab_bytes = slab_bytes_for(&subject->space);
    const krill_status status = build_until_done(state, subject);
    pool->slab_bytes = 0;
    return status;
}

static krill_status fill_levels(krill_hierarchy *hierarchy, const krill_subject *subject) {
    KRILL_TRY(krill_analyse_finest(hierarchy, false));
    if (hierarchy->is_outgrown) return KRILL_SUCCESS;
    KRILL_TRY(krill_scale_level(hierarchy, hierarchy->levels));
    for (int32_t l = 0; l < hierarchy->count; l++)
        KRILL_TRY(krill_fill_level(hierarchy, l, subject));
    return KRILL_SUCCESS;
}

static krill_status refresh(void *state, const krill_subject *subject) {
    krill_hierarchy *hierarchy = state;
    hierarchy->levels[0].matrix.values = subject->values;
    krill_ranks *ranks = part_unless_global(hierarchy->context);
    const krill_status status = fill_levels(hierarchy, subject);
    hierarchy->context->ranks = ranks;
    return status;
}

static krill_status check(const krill_options *options) {
    for (int32_t l = 0; l < KRILL_LISTED_LEVELS; l++)
        if (krill_at_level(&options->amg.degree, l, 1) > KRILL_MOST_DEGREE)
            return KRILL_FAIL(KRILL_ERROR_OPTION, "degree may be at most %d", KRILL_MOST_DEGREE);
    return KRILL_SUCCESS;
}

/* The robust form has its cycle in double precision. That costs more at every later step too, and
 * helps only if rounding is the trouble. */
static bool retries(const krill_options *options, int32_t type) {
    return options->amg.hierarchy == KRILL_AUTO && !krill_is_single(type);
}

static krill_workspace workspace(const void *state) {
    const krill_hierarchy *hierarchy = state;
    return (krill_workspace){hierarchy->workspace.data, hierarchy->workspace.unused_end};
}

const krill_preconditioner_kind krill_amg = {.name = "amg",
                                             .purpose = KRILL_FOR_ELLIPTIC,
                                             .costs = {.iteration = 5,
                                                       .solve = 400,
                                                       .robust_solve = 1500,
                                                       .digit = 16,
                                                       .refresh = 10,
                                                       .rebuild = 30},
                                             .needs_matrix = true,
                                             .uses_modes = true,
                                             .is_scalable = true,
                                             .check_options = check,
                                             .retries = retries,
                                             .varies = krill_coarse_solve_varies,
                                             .state_size = sizeof(krill_hierarchy),
                                             .build = build,
                                             .refresh = refresh,
                                             .suits = suits,
                                             .workspace = workspace,
                                             .needs_robust_form = krill_suffers_from_rounding,
                                             .as_operator = krill_cycle_operator,
                                             .release = release};
