/* The index bodies of aggregate.h. The tests of a node take no branches, which a CPU
 * would mispredict. */
#include "kernels/amg/aggregate.h"
#include "kernels/runtime/teams.h"

KRILL_BODY int32_t neighbour_at(const krill_links *links, int64_t k) {
    return narrow_column(&links->pattern, k);
}

KRILL_BODY row_span links_of(const krill_links *links, int64_t node) {
    row_span span = span_of(&links->pattern, node);
    if (span.length > links->longest_row) span.length = 0;
    return span;
}

KRILL_BODY bool is_decided(uint32_t key) {
    return key == KRILL_KEY_OUT || key == KRILL_KEY_ROOT;
}

/* Meaningless unless it is wanted. */
KRILL_BODY uint32_t largest_nearby(const krill_links *links, const uint32_t *keys, int64_t node,
                                   row_team team, bool is_wanted) {
    uint32_t largest = 0;
    if (is_wanted) {
        const row_span span = links_of(links, node);
        largest = keys[node];
        KRILL_FOR_SHARE (k, team, span) {
            /* With no branch, which would go either way. */
            const int32_t other = neighbour_at(links, k);
            const int32_t is_mutual = links->strength[k] / KRILL_MUTUAL;
            const uint32_t key = keys[other & -is_mutual] & (uint32_t)-is_mutual;
            largest = key > largest ? key : largest;
        }
    }
    return (uint32_t)largest_in(team, largest);
}

KRILL_BODY bool must_spread(const krill_spread_keys_args *args, int64_t node) {
    if (KRILL_ON_GPU && args->is_first) return true; /* a CPU reads in vectors all the same */
    return args->is_first | !is_decided(args->near[node]);
}

KRILL_BODY void spread_keys_at(const krill_spread_keys_args *args, int64_t node, row_team team) {
    const bool is_open = must_spread(args, node);
    const uint32_t largest = largest_nearby(&args->links, args->key, node, team, is_open);
    if (is_open && leads(team)) args->near[node] = largest;
}

/* A look further off can only elect this node, or find a root that is not beside it. */
KRILL_BODY bool must_look(const krill_elect_roots_args *args, uint32_t key, uint32_t near) {
    const bool is_open = !is_decided(key);
    return is_open & !is_decided(near) & ((near == key) | !args->is_first);
}

/* The key of an undecided node whose neighbourhood has this largest key. */
KRILL_BODY uint32_t next_key(uint32_t key, uint32_t largest) {
    return (key & -(uint32_t)(largest != KRILL_KEY_ROOT)) | -(uint32_t)(largest == key);
}

KRILL_BODY void elect_roots_at(const krill_elect_roots_args *args, int64_t node, row_team team,
                               krill_maxima *maxima) {
    const uint32_t key = args->key[node];
    const uint32_t near = is_decided(key) ? key : args->near[node];
    const bool looks = must_look(args, key, near);
    const uint32_t far = largest_nearby(&args->links, args->near, node, team, looks);
    if (is_decided(key) || !leads(team)) return;
    const uint32_t next = next_key(key, looks ? far : near);
    if (next != key) args->key[node] = next;
    note_largest(maxima, 0, next == key);
}

KRILL_BODY int32_t root_so_far(const krill_join_roots_args *args, int32_t node) {
    if (args->from) return args->from[node];
    return args->key[node] == KRILL_KEY_ROOT ? node : KRILL_NO_AGGREGATE;
}

/* The first few roots that a node's links lead to, and the sum of the strengths for each. */
enum { ROOT_CANDIDATES = 6 };
typedef struct root_candidates {
    int32_t root[ROOT_CANDIDATES], pull[ROOT_CANDIDATES];
} root_candidates;

KRILL_BODY void add_link(const krill_join_roots_args *args, int64_t k, root_candidates *known) {
    const int32_t root = root_so_far(args, neighbour_at(&args->links, k));
    const int32_t strength = args->links.strength[k] % KRILL_MUTUAL;
    int32_t is_left = -(root != KRILL_NO_AGGREGATE); /* this and `takes` are masks */
    KRILL_UNROLL
    for (int32_t c = 0; c < ROOT_CANDIDATES; c++) {
        const int32_t takes = is_left & -((known->pull[c] == 0) | (known->root[c] == root));
        known->root[c] |= root & takes;
        known->pull[c] += strength & takes;
        is_left &= ~takes;
    }
}

/* Passes on the root that a node has so far. */
KRILL_BODY bool lacks_root(const krill_join_roots_args *args, int64_t node) {
    return (args->to[node] = root_so_far(args, (int32_t)node)) == KRILL_NO_AGGREGATE;
}

KRILL_BODY int32_t strongest_root(const root_candidates *known) {
    int32_t most = 0;
    int32_t root = KRILL_NO_AGGREGATE;
    KRILL_UNROLL
    for (int32_t c = 0; c < ROOT_CANDIDATES; c++) {
        root += (known->root[c] - root) & -(known->pull[c] > most);
        most = known->pull[c] > most ? known->pull[c] : most;
    }
    return root;
}

KRILL_BODY void join_roots_at(const krill_join_roots_args *args, int64_t node) {
    if (!lacks_root(args, node)) return;
    root_candidates known = {{0}, {0}};
    const row_span span = links_of(&args->links, node);
    for (int64_t k = span.begin; k < span.begin + span.length; k++)
        if (args->links.strength[k] >= args->weakest) add_link(args, k, &known);
    args->to[node] = strongest_root(&known);
}

KRILL_BODY void mark_roots_at(const krill_mark_roots_args *args, int64_t node) {
    args->number[node] = 0;
    if (node == args->nodes) return;
    if (args->root[node] == KRILL_NO_AGGREGATE && args->aggregate[node] == 0)
        args->root[node] = (int32_t)node;
    args->number[node] = args->root[node] == node;
}

KRILL_BODY void number_rows_at(const krill_number_rows_args *args, int64_t node) {
    if (args->aggregate[node] != 0) return;
    const int64_t root = args->root[node], own = smaller(root, args->nodes);
    args->aggregate[node] = args->number[own] + (int32_t)(root - own);
}
