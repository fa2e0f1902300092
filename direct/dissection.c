#include "direct/dissection.h"

#include <metis.h>
#include <string.h>

typedef struct node_graph {
    idx_t nodes;
    int32_t *first_row, *node_of;
    idx_t *start, *neighbours;
} node_graph;

static bool starts_node(const sparse_pattern *a, int32_t row) {
    const int64_t length = a->start[row + 1] - a->start[row];
    return row == 0 || length != a->start[row] - a->start[row - 1] ||
           memcmp(a->columns + a->start[row], a->columns + a->start[row - 1],
                  (size_t)length * sizeof *a->columns) != 0;
}

double cost_of_dissection(const sparse_pattern *a) {
    static const double FLOPS_FOR_AN_EDGE = 35000;
    double nodes = 0;
    for (int32_t i = 0; i < a->rows; i++) nodes += starts_node(a, i);
    const double share = nodes / a->rows;
    return FLOPS_FOR_AN_EDGE * (double)a->start[a->rows] * share * share;
}

/* Counts each edge at both its ends, or if there is room, lists it there, from the back. */
static void add_edges(const sparse_pattern *a, const node_graph *g, int64_t *end) {
    for (int32_t node = 0; node < g->nodes; node++) {
        const int32_t row = g->first_row[node];
        int32_t last = node;
        for (int64_t k = a->start[row]; k < a->start[row + 1] && a->columns[k] < a->rows; k++) {
            const int32_t other = g->node_of[a->columns[k]];
            if (other == node || other == last) continue;
            last = other;
            if (g->neighbours) {
                g->neighbours[--end[node]] = other;
                g->neighbours[--end[other]] = node;
            } else {
                end[node]++;
                end[other]++;
            }
        }
    }
}

/* Returns whether METIS can count what is left. */
static bool drop_repeats(const node_graph *g, const int64_t *start) {
    int32_t *listed_by = allocate(g->nodes, sizeof *listed_by);
    int64_t count = 0;
    for (int32_t node = 0; node < g->nodes; node++) {
        for (int64_t k = start[node]; k < start[node + 1]; k++) {
            const idx_t other = g->neighbours[k];
            if (listed_by[other] <= node) g->neighbours[count++] = other;
            listed_by[other] = node + 1;
        }
        g->start[node + 1] = (idx_t)count;
    }
    free(listed_by);
    return count == (idx_t)count;
}

static bool make_graph(const sparse_pattern *a, node_graph *g) {
    *g = (node_graph){.first_row = allocate(a->rows + 1, sizeof *g->first_row),
                      .node_of = allocate(a->rows, sizeof *g->node_of)};
    for (int32_t i = 0; i < a->rows; i++) {
        if (starts_node(a, i)) g->first_row[g->nodes++] = i;
        g->node_of[i] = (int32_t)g->nodes - 1;
    }
    g->first_row[g->nodes] = a->rows;
    int64_t *start = allocate(g->nodes + 1, sizeof *start);
    add_edges(a, g, start);
    for (int32_t node = 0; node < g->nodes; node++) start[node + 1] += start[node];
    g->start = allocate(g->nodes + 1, sizeof *g->start);
    g->neighbours = allocate(start[g->nodes], sizeof *g->neighbours);
    add_edges(a, g, start);
    const bool fits = drop_repeats(g, start);
    free(start);
    return fits;
}

static int32_t *order_rows(const sparse_pattern *a, const node_graph *g) {
    enum { DENSE_TENTHS = 400 }; /* of the mean degree, from which a node goes last */
    idx_t options[METIS_NOPTIONS];
    (void)METIS_SetDefaultOptions(options);
    options[METIS_OPTION_PFACTOR] = DENSE_TENTHS;
    idx_t *weights = allocate(g->nodes, 3 * sizeof *weights);
    idx_t *node_at = weights + g->nodes;
    for (int32_t node = 0; node < g->nodes; node++)
        weights[node] = g->first_row[node + 1] - g->first_row[node];
    idx_t nodes = g->nodes;
    if (METIS_NodeND(&nodes, g->start, g->neighbours, weights, options, node_at,
                     node_at + g->nodes) != METIS_OK)
        _exit(KRILL_DIRECT_OUT_OF_MEMORY);
    int32_t *order = allocate(a->rows, sizeof *order);
    for (int32_t k = 0, step = 0; k < g->nodes; k++)
        for (int32_t i = g->first_row[node_at[k]]; i < g->first_row[node_at[k] + 1]; i++)
            order[step++] = i;
    free(weights);
    return order;
}

int32_t *dissect(const sparse_pattern *a) {
    node_graph g;
    int32_t *order = make_graph(a, &g) ? order_rows(a, &g) : NULL;
    free(g.neighbours);
    free(g.start);
    free(g.node_of);
    free(g.first_row);
    return order;
}
