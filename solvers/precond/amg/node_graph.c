/* The graph of a level's nodes, on which aggregates and the patterns of blocks are found. */
#include "kernels/amg/node_graph.h"
#include "solvers/precond/amg/distributed.h"
#include "src/distributed/exchange.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"
#include "src/runtime/transfer.h"

/* Gives the nodes their halo, and each ghost its slot, counted from the first ghost node's. */
static krill_status fetch_slots(krill_context *context, const krill_level *level, int32_t *slots,
                                krill_halo *of_nodes) {
    const krill_halo *halo = level->halo;
    const krill_nodes *nodes = &level->matrix.nodes;
    krill_partition partition;
    KRILL_TRY(krill_make_partition(context, nodes->count, &partition));
    const krill_indices sent = {halo->packed, true, 0};
    krill_copy_indices(context, halo->sent, (krill_indices){nodes->slot_of_row, false, 0},
                       (krill_indices){halo->sent_items, false, 0}, sent);
    void *fetched = NULL;
    KRILL_TRY(krill_copy_to_host(context, halo->sent, sizeof(int64_t), sent.data, &fetched));
    int64_t *own = fetched;
    int64_t *numbers = krill_borrow_on_host(context, 2 * halo->ghosts, sizeof *numbers);
    if (!numbers) return KRILL_ERROR_MEMORY;
    int64_t *arrived = numbers + halo->ghosts;
    for (int64_t s = 0; s < halo->sent; s++) own[s] += partition.first * nodes->block;
    KRILL_TRY(krill_exchange_packed_on_host(context, halo, sizeof *own, own, arrived));
    for (int64_t g = 0; g < halo->ghosts; g++) numbers[g] = arrived[g] / nodes->block;
    KRILL_TRY(krill_name_ghosts(context, &partition, halo->ghosts, numbers, slots, of_nodes));
    for (int64_t g = 0; g < halo->ghosts; g++)
        slots[g] = slots[g] * nodes->block + (int32_t)(arrived[g] % nodes->block);
    krill_give_back_on_host(context, own);
    krill_give_back_on_host(context, numbers);
    return krill_connect_halo(context, of_nodes);
}

/* With no halo, each ghost counts as a node of its own. */
static krill_status find_ghost_nodes(krill_context *context, krill_level *level, int64_t *count) {
    const int64_t rows = level->matrix.pattern.rows, ghosts = level->matrix.pattern.cols - rows;
    krill_nodes *nodes = &level->matrix.nodes;
    const int32_t block = nodes->block;
    *count = ghosts;
    if (!level->halo && ghosts == 0) return KRILL_SUCCESS;
    if ((nodes->count + ghosts) * block > INT32_MAX)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE, "multigrid has too many nodes on one rank");
    int32_t *slots = krill_borrow_on_host(context, (1 + block) * ghosts, sizeof *slots);
    if (!slots) return KRILL_ERROR_MEMORY;
    int32_t *columns = slots + ghosts;
    if (level->halo) {
        KRILL_TRY(fetch_slots(context, level, slots, &level->down.graph.halo));
        *count = level->down.graph.halo.ghosts;
    }
    for (int64_t slot = 0; slot < *count * block; slot++) columns[slot] = KRILL_NO_ROW;
    for (int64_t g = 0; g < ghosts; g++) {
        if (!level->halo) slots[g] = (int32_t)(g * block + (rows + g) % block);
        columns[slots[g]] = (int32_t)(rows + g);
        slots[g] += (int32_t)nodes->count * block;
    }
    nodes->slot_of_ghost = krill_copy_from_host(context, ghosts + *count * block, sizeof *slots,
                                                slots, KRILL_BLOCK_KEPT);
    if (!nodes->slot_of_ghost) return KRILL_ERROR_MEMORY;
    nodes->ghost_of_slot = nodes->slot_of_ghost + ghosts;
    krill_give_back_on_host(context, slots);
    return KRILL_SUCCESS;
}

static krill_status find_pattern(const krill_hierarchy *hierarchy, krill_count_links_args *args) {
    krill_context *context = hierarchy->context;
    const krill_node_graph_kernels *kernels = &context->backend->node_graph[hierarchy->type];
    const krill_nodes *nodes = &args->matrix.nodes;
    const int64_t slots = nodes->count * nodes->block;
    krill_csr *pattern = &args->graph.pattern;
    args->starts = krill_borrow(context, slots + 1, sizeof *args->starts);
    if (!args->starts) return KRILL_ERROR_MEMORY;
    kernels->count_links(context->backend, slots, args);
    KRILL_TRY(krill_starts_from_lengths(krill_own_scratch(context), slots, args->starts,
                                        &pattern->entries));
    pattern->row_start = krill_new_indices(context, pattern->rows + 1, pattern->entries > INT32_MAX,
                                           KRILL_BLOCK_BORROWED);
    pattern->columns = krill_new_indices(context, pattern->entries, false, KRILL_BLOCK_BORROWED);
    if (!pattern->row_start.data || !pattern->columns.data) return KRILL_ERROR_MEMORY;
    kernels->list_links(context->backend, slots + 1, args);
    krill_give_back(context, args->starts);
    return KRILL_SUCCESS;
}

krill_status krill_make_node_graph(const krill_hierarchy *hierarchy, krill_level *level,
                                   int32_t *marks) {
    krill_context *context = hierarchy->context;
    const krill_node_graph_kernels *kernels = &context->backend->node_graph[hierarchy->type];
    const krill_csr *a = &level->matrix.pattern;
    const int64_t nodes = level->matrix.nodes.count;
    int64_t ghosts = 0;
    KRILL_TRY(find_ghost_nodes(context, level, &ghosts));
    krill_count_links_args args = {.matrix = krill_guide_of(level),
                                   .team_bits = krill_team_bits_of(a),
                                   .longest_row = krill_longest_ordinary_row(level),
                                   .graph = {.pattern = {.rows = nodes, .cols = nodes + ghosts},
                                             .factor = 1,
                                             .nodes = {.block = 1, .count = nodes}}};
    KRILL_TRY(find_pattern(hierarchy, &args));
    double *values = krill_borrow(context, args.graph.pattern.entries + 2 * nodes, sizeof *values);
    args.lead = krill_borrow(context, nodes + ghosts, sizeof *args.lead);
    if (!values || !args.lead) return KRILL_ERROR_MEMORY;
    args.marks = marks;
    args.graph.values = values;
    args.graph.in.data = values + args.graph.pattern.entries;
    args.graph.out.data = values + args.graph.pattern.entries + nodes;
    kernels->weigh_nodes(context->backend, nodes, &args);
    kernels->weigh_links(context->backend, nodes, &args);
    krill_node_graph *graph = &level->down.graph;
    *graph = (krill_node_graph){args.graph, args.lead, marks, graph->halo};
    return KRILL_SUCCESS;
}

void krill_lead_ghosts(const krill_hierarchy *hierarchy, const krill_level *level) {
    krill_backend *backend = hierarchy->context->backend;
    const krill_node_graph *graph = &level->down.graph;
    backend->node_graph[hierarchy->type].lead_ghosts(
        backend, graph->matrix.pattern.cols - graph->matrix.pattern.rows,
        &(krill_lead_ghosts_args){
            .matrix = level->matrix, .marks = graph->marks, .lead = graph->lead});
}

void krill_give_back_graph(krill_context *context, krill_node_graph *graph) {
    krill_give_back_halo(context, &graph->halo);
    krill_give_back_on_host(context, graph->halo.partition.starts);
    krill_give_back(context, graph->matrix.pattern.row_start.data);
    krill_give_back(context, graph->matrix.pattern.columns.data);
    krill_give_back(context, graph->matrix.values);
    krill_give_back(context, graph->lead);
    *graph = (krill_node_graph){.lead = NULL};
}

krill_status krill_spread_to_rows(const krill_hierarchy *hierarchy, const krill_level *level,
                                  const krill_csr *of_nodes, krill_csr *of_rows) {
    krill_context *context = hierarchy->context;
    const krill_node_graph_kernels *kernels = &context->backend->node_graph[hierarchy->type];
    const int64_t rows = level->matrix.pattern.rows;
    krill_count_spread_args args = {
        level->matrix.nodes,
        level->down.graph.marks,
        *of_nodes,
        {.rows = rows,
         .cols = of_nodes->cols,
         .row_start = krill_new_indices(context, rows + 1, true, KRILL_BLOCK_BORROWED)}};
    krill_csr *made = &args.of_rows;
    if (!made->row_start.data) return KRILL_ERROR_MEMORY;
    kernels->count_spread(context->backend, rows, &args);
    KRILL_TRY(krill_starts_from_lengths(krill_own_scratch(context), rows, made->row_start.data,
                                        &made->entries));
    made->columns = krill_new_indices(context, made->entries, false, KRILL_BLOCK_KEPT);
    if (!made->columns.data) return KRILL_ERROR_MEMORY;
    kernels->spread_to_rows(context->backend, rows, &args);
    krill_give_back(context, of_nodes->row_start.data);
    krill_give_back(context, of_nodes->columns.data);
    *of_rows = *made;
    return KRILL_SUCCESS;
}
