/* The bodies of node_graph.h. */
#include "kernels/amg/aggregate.h"
#include "kernels/amg/node_graph.h"
#include "kernels/amg/scaled.inc"

KRILL_BODY int32_t vertex_of(const krill_scaled *matrix, int32_t column) {
    return (int32_t)(slot_of_column(matrix, column) / (uint32_t)matrix->nodes.block);
}

/* KRILL_NO_ROW if the matrix has no such column. */
KRILL_BODY int64_t column_of_vertex(const krill_scaled *matrix, int64_t vertex, int32_t direction) {
    const krill_nodes *nodes = &matrix->nodes;
    const int64_t ghost = vertex - nodes->count;
    return ghost < 0 ? row_of_node(nodes, vertex, direction)
                     : nodes->ghost_of_slot[ghost * nodes->block + direction];
}

/* Empty if the node lacks that unknown. */
KRILL_BODY row_span span_of_unknown(const krill_scaled *matrix, int64_t node, int32_t direction) {
    const int64_t row = direction < 0 ? -1 : row_of_node(&matrix->nodes, node, direction);
    const row_span none = {0, 0};
    return row < 0 ? none : span_of(&matrix->pattern, row);
}

/* Whether entry k is the first of its block, whose rows are taken by direction. */
KRILL_BODY bool opens_link(const krill_scaled *matrix, int64_t node, int32_t direction,
                           row_span span, int64_t k) {
    const krill_indices columns = {matrix->pattern.columns.data, 0, 0};
    const int32_t column = narrow_column(&matrix->pattern, k);
    const int32_t vertex = vertex_of(matrix, column);
    if (k > span.begin && vertex_of(matrix, narrow_column(&matrix->pattern, k - 1)) == vertex)
        return false;
    for (int32_t r = 0; r <= direction; r++) {
        const row_span row = r < direction ? span_of_unknown(matrix, node, r) : span;
        const int64_t end = r < direction ? row.begin + row.length : k;
        for (int32_t c = 0; c < matrix->nodes.block; c++) {
            const int64_t other = column_of_vertex(matrix, vertex, c);
            if (other < 0 || (r == direction && other >= column)) continue;
            const int64_t found = lower_bound(columns, row.begin, end, other);
            if (found < end && index_at(columns, found) == other) return false;
        }
    }
    return true;
}

/* Most rows have the columns of the one before them, and need no closer look. */
KRILL_BODY void count_links_at(const krill_count_links_args *args, int64_t slot, row_team team) {
    const krill_scaled *matrix = &args->matrix;
    const int64_t node = (uint32_t)slot / (uint32_t)matrix->nodes.block;
    const int32_t direction = (int32_t)(slot - node * matrix->nodes.block);
    row_span span = span_of_unknown(matrix, node, direction);
    const row_span before = span_of_unknown(matrix, node, direction - 1);
    if (repeats_row(&matrix->pattern, before, span, team)) span.length = 0;
    int32_t count = 0;
    KRILL_FOR_SHARE (k, team, span) count += opens_link(matrix, node, direction, span, k);
    count = count_in(team, count);
    if (leads(team)) args->starts[slot] = count;
}

KRILL_BODY void list_links_at(const krill_list_links_args *args, int64_t slot) {
    const krill_scaled *matrix = &args->matrix;
    const int64_t node = (uint32_t)slot / (uint32_t)matrix->nodes.block;
    const int32_t direction = (int32_t)(slot - node * matrix->nodes.block);
    int64_t at = args->starts[slot];
    if (direction == 0) set_index(args->graph.pattern.row_start, node, at);
    if (node == matrix->nodes.count) return;
    const int64_t end = args->starts[slot + 1];
    const row_span span = span_of_unknown(matrix, node, direction);
    for (int64_t k = span.begin; at < end; k++)
        if (opens_link(matrix, node, direction, span, k))
            ((int32_t *)args->graph.pattern.columns.data)[at++] =
                vertex_of(matrix, narrow_column(&matrix->pattern, k));
}

KRILL_BODY void weigh_nodes_at(const krill_weigh_nodes_args *args, int64_t node, row_team team) {
    const krill_scaled *matrix = &args->matrix;
    int64_t lead = KRILL_NO_ROW;
    int64_t any = 0;
    double weight = 0;
    double unused = 0;
    for (int32_t c = 0; c < matrix->nodes.block; c++) {
        const int64_t row = row_of_node(&matrix->nodes, node, c);
        const bool needs = needs_aggregate(matrix, larger(row, 0), team, &unused);
        if (row < 0) continue;
        if (leads(team)) args->marks[row] = needs ? 0 : KRILL_NO_AGGREGATE;
        weight = greater(weight, magnitude(weight_of_row(matrix, row)));
        lead = needs ? row : lead;
        any = row;
    }
    if (!leads(team)) return;
    args->lead[node] = (int32_t)(lead < 0 ? any : lead);
    ((double *)args->graph.in.data)[node] = weight;
    ((double *)args->graph.out.data)[node] = lead >= 0;
}

KRILL_BODY void weigh_links_at(const krill_weigh_links_args *args, int64_t node, row_team team) {
    const krill_scaled *matrix = &args->matrix;
    const krill_csr *graph = &args->graph.pattern;
    const int32_t block = matrix->nodes.block;
    const row_span span = span_of(graph, node);
    KRILL_FOR_SHARE (k, team, span) {
        const int32_t other = narrow_column(graph, k);
        const bool counts = other != node && (other >= graph->rows ||
                                              span_of(graph, other).length <= args->longest_row);
        double size = 0;
        for (int32_t c = 0; counts && c < block; c++) {
            const int64_t row = row_of_node(&matrix->nodes, node, c);
            const int64_t column = column_of_vertex(matrix, other, c);
            const int64_t back_if_full = (span.begin + span.length - k) * block - 1 - c;
            if (row >= 0 && column >= 0)
                size += magnitude(element_near(matrix, row, column, back_if_full));
        }
        ((double *)args->graph.values)[k] = size;
    }
}

KRILL_BODY void lead_ghosts_at(const krill_lead_ghosts_args *args, int64_t ghost) {
    const int64_t vertex = args->matrix.nodes.count + ghost;
    int64_t lead = KRILL_NO_ROW;
    for (int32_t c = 0; c < args->matrix.nodes.block; c++) {
        const int64_t column = column_of_vertex(&args->matrix, vertex, c);
        if (column >= 0 && (lead < 0 || args->marks[column] >= 0)) lead = column;
    }
    args->lead[vertex] = (int32_t)lead;
}

KRILL_BODY void count_spread_at(const krill_count_spread_args *args, int64_t row) {
    const row_span span = span_of(&args->of_nodes, node_of_row(&args->nodes, row));
    set_index(args->of_rows.row_start, row, args->marks[row] < 0 ? 0 : span.length);
}

KRILL_BODY void spread_to_rows_at(const krill_spread_to_rows_args *args, int64_t row) {
    const int64_t from = index_at(args->of_nodes.row_start, node_of_row(&args->nodes, row));
    const row_span room = span_of(&args->of_rows, row);
    for (int64_t i = 0; i < room.length; i++)
        ((int32_t *)args->of_rows.columns.data)[room.begin + i] =
            narrow_column(&args->of_nodes, from + i);
}
