/* Aggregation around a distance-2 maximal independent set (Bell, Dalton and Olson). */
#include "kernels/amg/aggregate.h"
#include "kernels/vector/gather.h"
#include "solvers/precond/amg/distributed.h"
#include "src/distributed/exchange.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"

enum { BUSY_ROUNDS = 4, FEW_NODES = 1 << 18, JOINING_PASSES = 4 };

/* No index is taken from what arrives, so it needs no agreement. */
static void share(krill_context *context, const krill_halo *halo, size_t size, void *of_nodes) {
    if (halo) krill_run_exchange(context, halo, size, of_nodes);
}

/* With no halo, nothing links to a ghost. */
static krill_status link_nodes(krill_context *context, const krill_graph_of_nodes *graph,
                               int64_t longest_row, krill_link_nodes_args args,
                               int32_t *aggregate) {
    krill_backend *backend = context->backend;
    const krill_links_kernels *kernels = &backend->links[graph->type];
    const krill_csr *pattern = &graph->matrix.pattern;
    double *strongest = krill_borrow(context, pattern->cols, sizeof *strongest);
    if (!strongest) return KRILL_ERROR_MEMORY;
    args.strongest = strongest;
    const krill_fill_args infinite = {{.wide = {(uint64_t)krill_noted_magnitude(HUGE_VAL)}},
                                      NULL,
                                      sizeof *strongest,
                                      strongest + pattern->rows};
    backend->gather->fill(backend, pattern->cols - pattern->rows, &infinite);
    kernels->rate_nodes(
        backend, pattern->rows,
        &(krill_rate_nodes_args){args.matrix, args.team_bits, longest_row, strongest, aggregate});
    share(context, graph->halo, sizeof *strongest, strongest);
    kernels->link_nodes(backend, pattern->rows, &args);
    krill_give_back(context, strongest);
    return KRILL_SUCCESS;
}

/* Each round decides at least the undecided node of the highest priority, and in practice half. */
static krill_status elect_roots(krill_context *context, const krill_halo *halo,
                                krill_elect_roots_args *args) {
    krill_backend *backend = context->backend;
    const int64_t nodes = args->links.pattern.rows;
    krill_maxima undecided = {{1}};
    share(context, halo, sizeof *args->key, args->key);
    for (int32_t round = 0; undecided.slot[0]; round++) {
        /* Once most nodes are decided, most teams would idle. */
        const bool has_teams = round < BUSY_ROUNDS || nodes < FEW_NODES;
        args->team_bits = has_teams ? krill_small_team_bits_of(&args->links.pattern) : 0;
        args->is_first = round == 0;

        /* Two rounds to a look, since a late round costs less than the wait. */
        args->maxima = round % 2 == 1 ? krill_zeroed_maxima(context) : NULL;
        backend->aggregate->spread_keys(backend, nodes, args);
        share(context, halo, sizeof *args->near, args->near);
        backend->aggregate->elect_roots(backend, nodes, args);
        share(context, halo, sizeof *args->key, args->key);
        if (!args->maxima) continue;
        KRILL_TRY(krill_fetch(context, &undecided, args->maxima, sizeof undecided));
        KRILL_TRY(krill_max_over_ranks(context, 1, undecided.slot));
    }
    return KRILL_SUCCESS;
}

/* Mutual links reach every node that has one in two passes. Two more take in nodes that only lean
 * on others, as one of low conductivity does among high ones. The result is in roots[1]. */
static krill_status join_roots(krill_context *context, const krill_links *links,
                               const uint32_t *key, int32_t *const *roots,
                               krill_foreign_roots *foreign) {
    for (int32_t pass = 0; pass < JOINING_PASSES; pass++) {
        int32_t *from = pass > 0 ? roots[1 - pass % 2] : NULL;
        if (from && foreign->halo) KRILL_TRY(krill_share_roots(context, foreign, from));
        context->backend->aggregate->join_roots(
            context->backend, links->pattern.rows,
            &(krill_join_roots_args){*links, key, pass < 2 ? KRILL_MUTUAL : 1, from,
                                     roots[pass % 2]});
    }
    return KRILL_SUCCESS;
}

static krill_status number_aggregates(krill_context *context, int64_t nodes, int32_t *roots,
                                      const krill_foreign_roots *foreign, krill_aggregates *found) {
    krill_backend *backend = context->backend;
    int32_t *number = krill_borrow(context, nodes + 1, sizeof *number);
    if (!number) return KRILL_ERROR_MEMORY;
    krill_mark_roots_args args = {nodes, NULL, number, found->of_node};
    args.root = roots;
    backend->aggregate->mark_roots(backend, nodes + 1, &args);
    KRILL_TRY(krill_run_scan(context, KRILL_INT32, nodes + 1, false, number, number));
    backend->aggregate->number_rows(backend, nodes, &args);
    KRILL_TRY(krill_fetch_index(context, (krill_indices){number, false, 0}, nodes, &found->count));
    if (foreign->halo) KRILL_TRY(krill_number_foreign_roots(context, foreign, number, found));
    krill_give_back(context, number);
    return KRILL_SUCCESS;
}

krill_status krill_aggregate(const krill_hierarchy *hierarchy, const krill_level *level,
                             const krill_graph_of_nodes *graph, krill_aggregates *found) {
    krill_context *context = hierarchy->context;
    const krill_halo *halo = graph->halo;
    const krill_links links = {graph->matrix.pattern, krill_longest_ordinary_row(level),
                               graph->bytes};
    const int64_t nodes = links.pattern.rows, length = links.pattern.cols;
    int32_t *words = krill_borrow(context, 3 * length, sizeof *words);
    if (!words) return KRILL_ERROR_MEMORY;
    uint32_t *key = (uint32_t *)words;
    int32_t *const roots[2] = {words + 2 * length, words + length};

    /* A root on the rim of a stiff inclusion would cut it into slivers, each with all the modes. */
    KRILL_TRY(
        link_nodes(context, graph, links.longest_row,
                   (krill_link_nodes_args){graph->matrix, krill_small_team_bits_of(&links.pattern),
                                           NULL, level->threshold, graph->bytes, key,
                                           halo ? halo->partition.first : 0, hierarchy->has_modes},
                   found->of_node));
    KRILL_TRY(
        elect_roots(context, halo,
                    &(krill_elect_roots_args){.links = links, .key = key, .near = key + length}));
    krill_foreign_roots foreign = {.halo = NULL};
    if (halo) KRILL_TRY(krill_open_foreign_roots(context, halo, JOINING_PASSES, &foreign));
    KRILL_TRY(join_roots(context, &links, key, roots, &foreign));
    KRILL_TRY(number_aggregates(context, nodes, roots[1], &foreign, found));
    krill_give_back(context, words);
    return KRILL_SUCCESS;
}
