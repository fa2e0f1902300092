/* The graph of a level's nodes: a real64 matrix with a row for each node, and an entry for each
 * block of the level's matrix. The ghosts' nodes are its ghosts.
 *
 * An entry is the sum of the magnitudes on its block's diagonal. Like a trace, that hardly depends
 * on how the axes are turned. It is 0 on the graph's diagonal, and in the column of a dense row. */
#ifndef KRILL_KERNELS_AMG_NODE_GRAPH_H
#define KRILL_KERNELS_AMG_NODE_GRAPH_H

#include "kernels/amg/scale.h"

/* The first kernel gives each slot the number of blocks that its row is the first to have an entry
 * in. After a scan of those, the second fills the graph's pattern.
 *
 * The third marks the rows that the smoother solves alone with KRILL_NO_AGGREGATE, and the rest
 * with 0. It gives the graph the weights of the nodes as its scales, and each node a `lead`: one of
 * its unmarked rows, if it has any. The fourth fills the graph's values. Once the ghosts have
 * marks too, the fifth gives their nodes leads. */
typedef struct krill_count_links_args {
    krill_scaled matrix;
    int32_t team_bits;
    int64_t longest_row; /* that is not dense */
    int64_t *starts;
    int32_t *marks, *lead;
    krill_scaled graph;
} krill_count_links_args;
typedef krill_count_links_args krill_list_links_args, krill_weigh_nodes_args,
    krill_weigh_links_args, krill_lead_ghosts_args;

/* Gives each row its node's row of a pattern, or none if its mark is negative. The first kernel
 * puts the lengths in the row starts, and after a scan the second copies the columns. */
typedef struct krill_count_spread_args {
    krill_nodes nodes;
    const int32_t *marks;
    krill_csr of_nodes, of_rows;
} krill_count_spread_args;
typedef krill_count_spread_args krill_spread_to_rows_args;

typedef struct krill_node_graph_kernels {
    KRILL_KERNEL(count_links);    /* over slots */
    KRILL_KERNEL(list_links);     /* over slots and one more */
    KRILL_KERNEL(weigh_nodes);    /* over nodes */
    KRILL_KERNEL(weigh_links);    /* over nodes */
    KRILL_KERNEL(lead_ghosts);    /* over the ghosts' nodes */
    KRILL_KERNEL(count_spread);   /* over rows */
    KRILL_KERNEL(spread_to_rows); /* over rows */
} krill_node_graph_kernels;

#endif
