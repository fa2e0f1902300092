/* Aggregates: neighbourhoods of strongly linked nodes, around roots that form a distance-2 maximal
 * independent set, or MIS-2 (Bell, Dalton and Olson). */
#ifndef KRILL_KERNELS_AMG_AGGREGATE_H
#define KRILL_KERNELS_AMG_AGGREGATE_H

#include "kernels/amg/scale.h"

/* A node is a row here. Where the matrix has several to a node, it is one of node_graph.h. Arrays
 * that are read across links have elements for the ghosts too.
 *
 * The strength of connection of a link is a byte beside its entry. It is 0 if the link is weak, and
 * KRILL_MUTUAL or more if it is strong from both ends. */
enum { KRILL_MUTUAL = 128 };
typedef struct krill_links {
    krill_csr pattern;
    int64_t longest_row; /* that has links */
    uint8_t *strength;
} krill_links;

/* A node's aggregate or root, if it has none. */
enum { KRILL_NO_AGGREGATE = -1 };

/* Finds each node's strongest link, which is infinite if others must not link to it. Marks the
 * nodes that the smoother solves alone with KRILL_NO_AGGREGATE, and the rest with 0. */
typedef struct krill_rate_nodes_args {
    krill_scaled matrix;
    int32_t team_bits;
    int64_t longest_row; /* that can be linked to */
    double *strongest;
    int32_t *aggregate;
} krill_rate_nodes_args;

/* A node's key is one of these two, or while it is undecided, its priority. */
#define KRILL_KEY_OUT UINT32_C(0)
#define KRILL_KEY_ROOT UINT32_MAX

/* Fills the strengths, and the first keys. A node is at a jump if its strongest link is many times
 * a neighbour's, or the other way round. */
typedef struct krill_link_nodes_args {
    krill_scaled matrix;
    int32_t team_bits;
    const double *strongest;
    double threshold; /* a strong link's share of the strongest */
    uint8_t *strength;
    uint32_t *key;
    int64_t first_node; /* the global number, so that priorities do not depend on the ranks */
    bool defers_jumps;  /* whether all other nodes have priority over those at a jump */
} krill_link_nodes_args;

typedef struct krill_links_kernels {
    KRILL_KERNEL(rate_nodes); /* over nodes */
    KRILL_KERNEL(link_nodes); /* over nodes */
} krill_links_kernels;

/* A round of Luby's algorithm for the MIS-2. The first kernel finds the largest key within one
 * link, in `near`. The second decides by the largest within two, and flags in slot 0 if any node is
 * still undecided. */
typedef struct krill_spread_keys_args {
    krill_links links;
    int32_t team_bits;
    bool is_first;
    uint32_t *key, *near;
    krill_maxima *maxima;
} krill_spread_keys_args;
typedef krill_spread_keys_args krill_elect_roots_args;

/* Each node without a root takes that of the neighbours to which it is most strongly linked, by
 * links of at least `weakest`. With no `from`, only roots have one so far. */
typedef struct krill_join_roots_args {
    krill_links links;
    const uint32_t *key;
    int32_t weakest;
    const int32_t *from;
    int32_t *to;
} krill_join_roots_args;

/* A node that is left over becomes a root, unless it needs no aggregate. The first kernel puts 1 in
 * `number` for each root. After a scan of that, the second fills `aggregate`. The roots of other
 * ranks count on from the nodes, and so do their aggregates from this rank's. */
typedef struct krill_mark_roots_args {
    int64_t nodes;
    int32_t *root, *number, *aggregate;
} krill_mark_roots_args;
typedef krill_mark_roots_args krill_number_rows_args;

/* All are over nodes, and mark_roots over one more. */
typedef struct krill_aggregate_kernels {
    KRILL_KERNEL(spread_keys);
    KRILL_KERNEL(elect_roots);
    KRILL_KERNEL(join_roots);
    KRILL_KERNEL(mark_roots);
    KRILL_KERNEL(number_rows);
} krill_aggregate_kernels;

#endif
