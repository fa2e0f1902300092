/* Coarsening by aggregation (Vanek, Mandel and Brezina): the tentative prolongator T, and P, which
 * is T after one Jacobi step and any of energy.c, or T itself. Where the aggregates are pieces of
 * lines, it is T. */
#include "kernels/amg/prolong_modes.h"
#include "solvers/precond/amg/distributed.h"
#include "solvers/precond/amg/parts.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"

/* A level must have at most this share of the nodes of the one before. */
static const double SLOWEST_COARSENING = 0.8;

/* Entries below this share of their row's largest are left out of smoothing P. */
static const double STRONG_ENTRY = 0.1;

/* The weight with which P is smoothed, times the largest eigenvalue. */
static const double SMOOTHING = 1.5;

enum { AUTO, SMOOTHED, ENERGY, PLAIN, LINES };

/* What a level's aggregates are found on: its guide, or the graph of its nodes. */
typedef struct aggregation {
    krill_scaled matrix;
    int32_t type;
    uint8_t *bytes;  /* kept, one for each entry */
    int32_t *of_row; /* borrowed, with room for the ghosts */
    int64_t count;
} aggregation;

static krill_status find_aggregates(const krill_hierarchy *hierarchy, krill_level *level,
                                    int32_t *marks, aggregation *found) {
    krill_context *context = hierarchy->context;
    const int32_t kind = level->coarsening->variant;
    *found = (aggregation){krill_guide_of(level), hierarchy->type, NULL, marks, 0};
    if (kind == LINES && krill_may_have_lines(hierarchy, level))
        level->line_gain = KRILL_LEAST_LINE_GAIN;
    if (hierarchy->has_modes || level->matrix.nodes.block > 1) {
        KRILL_TRY(krill_make_node_graph(hierarchy, level, marks, &level->down.graph));
        found->matrix = level->down.graph.matrix;
        found->type = KRILL_REAL64;
        found->of_row = krill_borrow(context, found->matrix.pattern.cols, sizeof *found->of_row);
    }
    const krill_csr *placed =
        hierarchy->has_modes ? &found->matrix.pattern : &level->matrix.pattern;
    found->bytes = krill_keep(context, placed->entries, sizeof *found->bytes);
    if (!found->of_row || !found->bytes) return KRILL_ERROR_MEMORY;
    if ((kind == LINES || kind == AUTO) && level->line_gain > 0)
        KRILL_TRY(krill_aggregate_lines(hierarchy, level, found->of_row, &found->count));
    if (krill_has_lines(level)) return KRILL_SUCCESS;
    return krill_aggregate(hierarchy, level, &found->matrix, found->type, found->bytes,
                           found->of_row, &found->count);
}

/* For so many `rows` of these nodes. */
static void number_columns(const krill_hierarchy *hierarchy, int64_t rows,
                           krill_find_first_columns_args args) {
    krill_backend *backend = hierarchy->context->backend;
    args.keeps_direction = !hierarchy->has_modes;
    backend->prolong[hierarchy->type].find_first_columns(backend, rows, &args);
}

/* The pattern of P for the rows of `on`, with borrowed starts and kept columns. */
static krill_status find_places(const krill_hierarchy *hierarchy, const krill_level *level,
                                const aggregation *on, int32_t kept_places, krill_csr *pattern) {
    krill_context *context = hierarchy->context;
    const krill_prolong_kernels *kernels = &context->backend->prolong[on->type];
    const int64_t rows = on->matrix.pattern.rows;
    int64_t *starts = krill_borrow(context, rows + 1, sizeof *starts);
    if (!starts) return KRILL_ERROR_MEMORY;
    krill_find_places_args args = {on->matrix,
                                   {.first_column = on->of_row, .place = on->bytes},
                                   krill_small_team_bits_of(&on->matrix.pattern),
                                   kept_places,
                                   STRONG_ENTRY,
                                   level->down.longest_smoothed_row,
                                   level->halo ? level->halo->ghost_numbers : NULL,
                                   starts};
    kernels->find_places(context->backend, rows, &args);
    *pattern = (krill_csr){.rows = rows, .cols = pattern->cols, .row_start = {starts, true, 0}};
    KRILL_TRY(
        krill_starts_from_lengths(krill_own_scratch(context), rows, starts, &pattern->entries));
    pattern->columns = krill_new_indices(context, pattern->entries, false, KRILL_BLOCK_KEPT);
    if (!pattern->columns.data) return KRILL_ERROR_MEMORY;
    args.prolongator.pattern = *pattern;
    kernels->list_places(context->backend, rows, &args);
    return KRILL_SUCCESS;
}

/* Each row finds its own places. */
static krill_status plan_entries(const krill_hierarchy *hierarchy, krill_level *level,
                                 const aggregation *found, int32_t *columns, krill_csr *p) {
    krill_context *context = hierarchy->context;
    krill_give_back_graph(context, &level->down.graph);
    if (found->of_row != columns) krill_give_back(context, found->of_row);
    const aggregation rows = {krill_guide_of(level), hierarchy->type, found->bytes, columns, 0};
    level->down.prolongator.place = found->bytes;
    KRILL_TRY(find_places(hierarchy, level, &rows, KRILL_PLAIN_PLACES, p));
    krill_give_back(context, columns);
    return KRILL_SUCCESS;
}

/* Each node finds the places of its blocks. */
static krill_status plan_blocks(const krill_hierarchy *hierarchy, krill_level *level,
                                const aggregation *found, const int32_t *columns, krill_csr *p) {
    krill_context *context = hierarchy->context;
    const krill_csr *graph = &found->matrix.pattern;
    number_columns(hierarchy, graph->rows,
                   (krill_find_first_columns_args){.nodes = found->matrix.nodes,
                                                   .step = level->down.width,
                                                   .offset = level->down.offset,
                                                   .aggregate = found->of_row,
                                                   .columns = found->of_row});
    context->backend->runtime.copy(context->backend, found->of_row + graph->rows,
                                   columns + level->matrix.pattern.rows,
                                   (size_t)(graph->cols - graph->rows) * sizeof *columns);
    /* The finest level's A P sets the peak of memory, and a last block gains least there. */
    const int32_t places = KRILL_MODE_PLACES - (level == hierarchy->levels);
    krill_csr of_nodes = *p;
    KRILL_TRY(find_places(hierarchy, level, found, places, &of_nodes));
    krill_give_back(context, found->bytes);
    krill_give_back(context, found->of_row);
    return krill_spread_to_rows(hierarchy, level, &of_nodes, p);
}

static krill_status plan(krill_hierarchy *hierarchy, krill_level *level, krill_level_modes *modes,
                         int64_t *coarse_rows) {
    krill_context *context = hierarchy->context;
    krill_transfer_operators *down = &level->down;
    const krill_scaled *matrix = &level->matrix;
    int32_t *columns = krill_borrow(context, matrix->pattern.cols, sizeof *columns);
    if (!columns) return KRILL_ERROR_MEMORY;
    aggregation found;
    KRILL_TRY(find_aggregates(hierarchy, level, columns, &found));
    const bool has_lines = krill_has_lines(level);
    const bool is_plain = level->coarsening->variant == PLAIN || has_lines ||
                          hierarchy->count > KRILL_MOST_LEVELS - hierarchy->plain_levels;
    down->longest_smoothed_row = is_plain ? 0 : krill_longest_ordinary_row(level);
    down->width = hierarchy->has_modes ? modes->count : 1;

    const int32_t block = hierarchy->has_modes ? modes->count : matrix->nodes.block;
    const int64_t rows = found.count * block;
    int64_t total = 0;
    KRILL_TRY(krill_place_coarse_rows(hierarchy, level, rows, block, &total));
    const bool is_slow = (double)total * matrix->nodes.block >
                         SLOWEST_COARSENING * (double)level->rows_in_all * block;
    if (total == 0 || (is_slow && !down->gathers && !has_lines)) {
        krill_give_back(context, found.bytes);
        return KRILL_SUCCESS;
    }
    if (rows > INT32_MAX / 2)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                          "the near-null vectors give multigrid too many coarse unknowns");

    krill_find_first_columns_args numbering = {
        .nodes = matrix->nodes, .step = 1, .aggregate = found.of_row, .columns = columns};
    if (hierarchy->has_modes) {
        number_columns(hierarchy, matrix->pattern.rows, numbering);
        KRILL_TRY(krill_cut_modes(hierarchy, level, columns, found.count,
                                  down->gathers ? total : rows, modes));
    }
    numbering.step = block;
    numbering.offset = down->offset;
    number_columns(hierarchy, matrix->pattern.rows, numbering);
    krill_csr p = {.cols = rows};
    KRILL_TRY(krill_fetch_ghost_columns(context, level, columns, &p.cols));
    KRILL_TRY(hierarchy->has_modes ? plan_blocks(hierarchy, level, &found, columns, &p)
                                   : plan_entries(hierarchy, level, &found, columns, &p));
    *coarse_rows = rows;
    level[1] = (krill_level){
        .matrix = {.factor = 1, .nodes = {.block = block}, .is_hermitian = matrix->is_hermitian},
        .rows_in_all = total};
    KRILL_TRY(krill_extend_pattern(context, level, p, &down->p, NULL));
    down->prolongator.pattern = down->p.own;
    const int32_t kind = level->coarsening->variant;
    return is_plain || kind == SMOOTHED ? KRILL_SUCCESS
                                        : krill_plan_energy_steps(hierarchy, level, kind == ENERGY);
}

/* The places that were planned say which entries take part. The transpose's P and Q change roles.
 */
static krill_status fill(const krill_hierarchy *hierarchy, const krill_level *level, double largest,
                         void *p, void *spare, void **q) {
    krill_backend *backend = hierarchy->context->backend;
    const krill_scaled *matrix = &level->matrix;
    *q = hierarchy->has_modes || matrix->is_hermitian ? p : spare;
    if (hierarchy->has_modes) {
        krill_smooth_modes(hierarchy, level, SMOOTHING / largest, p);
        return KRILL_SUCCESS;
    }
    void *const arrays[2] = {p, spare};
    const int32_t first = level->transposed ? 1 : level->down.energy_steps % 2;
    const krill_smooth_prolongator_args args = {
        krill_guide_of(level), level->down.prolongator, krill_small_team_bits_of(&matrix->pattern),
        SMOOTHING / largest,   arrays[first],           arrays[1 - first]};
    backend->prolong[hierarchy->type].smooth_prolongator(backend, matrix->pattern.rows, &args);
    return krill_minimize_energy(hierarchy, level, largest, arrays);
}

const char *const krill_coarsening_names[] = {"auto", "smoothed", "energy", "plain", "lines", NULL};
const krill_coarsening krill_coarsenings[] = {{plan, fill, AUTO},
                                              {plan, fill, SMOOTHED},
                                              {plan, fill, ENERGY},
                                              {plan, fill, PLAIN},
                                              {plan, fill, LINES}};
