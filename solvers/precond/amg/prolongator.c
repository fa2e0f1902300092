/* Coarsening by aggregation (Vanek, Mandel and Brezina): the tentative prolongator T, and P, which
 * is T after one Jacobi step and any of energy.c, or T itself. Where the aggregates are pieces of
 * lines, it is T. */
#include "kernels/amg/prolong_modes.h"
#include "solvers/precond/amg/distributed.h"
#include "solvers/precond/amg/parts.h"
#include "src/runtime/gather.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"

/* A level must have at most this share of the nodes of the one before. */
static const double SLOWEST_COARSENING = 0.8;

/* Entries below this share of their row's largest are left out of smoothing P. */
static const double STRONG_ENTRY = 0.1;

/* The weight with which P is smoothed, times the largest eigenvalue. */
static const double SMOOTHING = 1.5;

enum { AUTO, SMOOTHED, ENERGY, PLAIN, LINES };

static krill_status find_aggregates(const krill_hierarchy *hierarchy, krill_level *level,
                                    int32_t *marks, krill_graph_of_nodes *on,
                                    krill_aggregates *found) {
    krill_context *context = hierarchy->context;
    const int32_t kind = level->coarsening->variant;
    *on = (krill_graph_of_nodes){krill_guide_of(level), hierarchy->type, level->halo, NULL};
    *found = (krill_aggregates){.of_node = marks};
    if (kind == LINES && krill_may_have_lines(hierarchy, level))
        level->line_gain = KRILL_LEAST_LINE_GAIN;
    if (hierarchy->has_modes || level->matrix.nodes.block > 1) {
        const krill_node_graph *graph = &level->down.graph;
        KRILL_TRY(krill_make_node_graph(hierarchy, level, marks));
        *on = (krill_graph_of_nodes){graph->matrix, KRILL_REAL64, level->halo ? &graph->halo : NULL,
                                     NULL};
        found->of_node = krill_borrow(context, on->matrix.pattern.cols, sizeof *found->of_node);
    }
    const krill_csr *placed = hierarchy->has_modes ? &on->matrix.pattern : &level->matrix.pattern;
    on->bytes = krill_keep(context, placed->entries, sizeof *on->bytes);
    if (!found->of_node || !on->bytes) return KRILL_ERROR_MEMORY;
    if ((kind == LINES || kind == AUTO) && level->line_gain > 0)
        KRILL_TRY(krill_aggregate_lines(hierarchy, level, found));
    return krill_has_lines(level) || level->only_moves
               ? KRILL_SUCCESS
               : krill_aggregate(hierarchy, level, on, found);
}

/* The pattern of P for the rows of `on`, with borrowed starts and kept columns. */
static krill_status find_places(const krill_hierarchy *hierarchy, const krill_level *level,
                                const krill_graph_of_nodes *on, const int32_t *first_column,
                                int32_t kept_places, krill_csr *pattern) {
    krill_context *context = hierarchy->context;
    const krill_prolong_kernels *kernels = &context->backend->prolong[on->type];
    const int64_t rows = on->matrix.pattern.rows;
    int64_t *starts = krill_borrow(context, rows + 1, sizeof *starts);
    if (!starts) return KRILL_ERROR_MEMORY;
    krill_find_places_args args = {on->matrix,
                                   {.first_column = first_column, .place = on->bytes},
                                   krill_small_team_bits_of(&on->matrix.pattern),
                                   kept_places,
                                   STRONG_ENTRY,
                                   level->down.longest_smoothed_row,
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
                                 uint8_t *bytes, int32_t *columns, krill_csr p) {
    krill_context *context = hierarchy->context;
    krill_give_back_graph(context, &level->down.graph);
    const krill_graph_of_nodes rows = {krill_guide_of(level), hierarchy->type, NULL, bytes};
    level->down.prolongator.place = bytes;
    KRILL_TRY(find_places(hierarchy, level, &rows, columns, KRILL_PLAIN_PLACES, &p));
    krill_give_back(context, columns);
    return krill_extend_prolongator(context, level, p, NULL);
}

/* Each node finds the places of its blocks. */
static krill_status plan_blocks(const krill_hierarchy *hierarchy, krill_level *level,
                                const krill_graph_of_nodes *on, int32_t *columns, krill_csr p) {
    krill_context *context = hierarchy->context;
    const int64_t nodes = on->matrix.pattern.cols;
    int32_t *of_nodes = krill_borrow(context, nodes, sizeof *of_nodes);
    if (!of_nodes) return KRILL_ERROR_MEMORY;
    krill_lead_ghosts(hierarchy, level);
    krill_gather_elements(context, KRILL_INT32, nodes,
                          (krill_indices){level->down.graph.lead, false, 0}, columns, of_nodes);
    /* The finest level's A P sets the peak of memory, and a last block gains least there. */
    const int32_t places = KRILL_MODE_PLACES - (level == hierarchy->levels);
    krill_csr blocks = p;
    KRILL_TRY(find_places(hierarchy, level, on, of_nodes, places, &blocks));
    krill_give_back(context, on->bytes);
    krill_give_back(context, of_nodes);
    KRILL_TRY(krill_spread_to_rows(hierarchy, level, &blocks, &p));
    return krill_extend_prolongator(context, level, p, columns);
}

/* A step that would gain too little is still taken if it brings the level to one rank. */
static bool is_worth_taking(const krill_hierarchy *hierarchy, const krill_level *level,
                            int32_t block) {
    const int64_t total = level->down.halo.partition.total;
    const bool is_slow = (double)total * level->matrix.nodes.block >
                         SLOWEST_COARSENING * (double)level->rows_in_all * block;
    const bool unites = level->halo && total <= krill_most_rows_solved_whole(hierarchy) &&
                        krill_count_owners(hierarchy->context, &level->halo->partition) > 1;
    return total > 0 && (!is_slow || unites || krill_has_lines(level) || level->only_moves);
}

static krill_status plan(krill_hierarchy *hierarchy, krill_level *level, krill_level_modes *modes) {
    krill_context *context = hierarchy->context;
    krill_transfer_operators *down = &level->down;
    const krill_scaled *matrix = &level->matrix;
    int32_t *columns = krill_borrow(context, matrix->pattern.cols, sizeof *columns);
    if (!columns) return KRILL_ERROR_MEMORY;
    krill_graph_of_nodes on;
    krill_aggregates found;
    KRILL_TRY(find_aggregates(hierarchy, level, columns, &on, &found));
    const int32_t kind = level->coarsening->variant;
    const bool is_plain = kind == PLAIN || krill_has_lines(level) || level->only_moves ||
                          hierarchy->count > KRILL_MOST_LEVELS - hierarchy->plain_levels;
    down->longest_smoothed_row = is_plain ? 0 : krill_longest_ordinary_row(level);
    down->width = hierarchy->has_modes ? modes->count : 1;

    const int32_t block = hierarchy->has_modes ? modes->count : matrix->nodes.block;
    krill_place_coarse_rows(hierarchy, level, &found, block);
    if (!is_worth_taking(hierarchy, level, block)) {
        krill_give_back(context, on.bytes);
        return KRILL_SUCCESS;
    }
    if ((found.count + found.foreign) * block > INT32_MAX / 2)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                          "multigrid has too many coarse unknowns on one rank");
    context->backend->prolong[hierarchy->type].find_first_columns(
        context->backend, matrix->pattern.rows,
        &(krill_find_first_columns_args){matrix->nodes, block, !hierarchy->has_modes, found.of_node,
                                         columns});
    if (found.of_node != columns) krill_give_back(context, found.of_node);
    KRILL_TRY(krill_share_first_columns(hierarchy, level, &found, block, columns));
    const krill_csr p = {.cols = down->halo.partition.count + down->halo.ghosts};
    KRILL_TRY(hierarchy->has_modes ? plan_blocks(hierarchy, level, &on, columns, p)
                                   : plan_entries(hierarchy, level, on.bytes, columns, p));
    if (hierarchy->has_modes) KRILL_TRY(krill_cut_modes(hierarchy, level, columns, modes));
    level[1] = (krill_level){
        .depth = level->depth + !level->only_moves,
        .matrix = {.factor = 1, .nodes = {.block = block}, .is_hermitian = matrix->is_hermitian},
        .rows_in_all = down->halo.partition.total};
    down->prolongator.pattern = down->p.own;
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
