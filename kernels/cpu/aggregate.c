#include "kernels/cpu/teams.h"

#include "kernels/common/nodes.h"

#include "kernels/common/aggregate.inc"

/* Which nodes have work left cannot be predicted, so each window is first sifted with no branch. */
typedef struct node_list {
    int32_t count;
    int32_t nodes[KRILL_WINDOW];
} node_list;

KRILL_BODY void list_if(node_list *list, int64_t node, bool has_work) {
    list->nodes[list->count] = (int32_t)node;
    list->count += has_work;
}

/* A sparse list jumps through the matrix, so the links of a later node are asked for now. */
KRILL_BODY int32_t take_node(const node_list *list, int32_t i, const krill_links *links) {
    enum { AHEAD = 6 };
    const int64_t later = list->nodes[smaller(i + AHEAD, list->count - 1)];
    const int64_t k = index_at(links->pattern.row_start, later * links->block);
    __builtin_prefetch((const int32_t *)links->pattern.columns.data + k);
    __builtin_prefetch(links->strength + k);
    return list->nodes[i];
}

/* Defines name_piece, which runs `call` for each `node` for which `has_work`. */
#define SIFTED_LOOP(name, has_work, call)                                                          \
    KRILL_CPU_WIDE static void name##_piece(const void *shared, krill_piece *piece) {              \
        const krill_##name##_args args = *(const krill_##name##_args *)shared;                     \
        for (int64_t begin = piece->begin; begin < piece->end; begin += KRILL_WINDOW) {            \
            node_list list;                                                                        \
            list.count = 0;                                                                        \
            for (int64_t node = begin, end = smaller(begin + KRILL_WINDOW, piece->end);            \
                 node < end; node++)                                                               \
                list_if(&list, node, has_work);                                                    \
            KRILL_CPU_EITHER(                                                                      \
                args.links.block == 1, for (int32_t i = 0; i < list.count; i++) {                  \
                    const int32_t node = take_node(&list, i, &args.links);                         \
                    call;                                                                          \
                })                                                                                 \
        }                                                                                          \
    }

/* Passes on the root that a node has so far. */
KRILL_BODY bool lacks_root(const krill_join_roots_args *args, int64_t node) {
    return (args->to[node] = root_so_far(args, (int32_t)node)) == KRILL_NO_AGGREGATE;
}

/* join_roots_at for a node of few links: all offers are listed, then weighed in vectors. Returns
 * false unless the winner is sure to be among that body's candidates. */
KRILL_BODY bool join_by_offers(const krill_join_roots_args *args, int32_t node) {
    enum { OFFERS = 16, MOST_LINKS = 64 };
    const row_span span = links_of(&args->links, node);
    if (span.length > MOST_LINKS) return false;
    int32_t root[MOST_LINKS + 1];
    int32_t strength[MOST_LINKS + 1];
    for (int32_t i = 0; i < OFFERS; i++) root[i] = KRILL_NO_AGGREGATE;
    int32_t count = 0;
    for (int64_t k = span.begin; k < span.begin + span.length; k++) {
        const int32_t own = args->links.strength[k];
        const int32_t other =
            node + ((neighbour_at(&args->links, k) - node) & -(own >= args->weakest));
        const int32_t offered = root_so_far(args, other);
        root[count] = offered;
        strength[count] = own % KRILL_MUTUAL;
        count += offered != KRILL_NO_AGGREGATE;
    }
    if (count > OFFERS) return false;
    int32_t winner = 0;
    if (count > 1) {
        int32_t pull[OFFERS] = {0};
        for (int32_t j = 0; j < count; j++) {
#pragma omp simd
            for (int32_t i = 0; i < OFFERS; i++) pull[i] += strength[j] & -(root[i] == root[j]);
        }
        int32_t best = 0;
#pragma omp simd reduction(max : best)
        for (int32_t i = 0; i < OFFERS; i++) {
            const int32_t score = pull[i] * OFFERS + (OFFERS - 1 - i);
            best = score > best ? score : best;
        }
        winner = OFFERS - 1 - best % OFFERS;
    }
    args->to[node] = root[winner];
    return winner < ROOT_CANDIDATES;
}

SIFTED_LOOP(spread_keys, args.is_first || !is_decided(args.near[node]),
            spread_keys_at(&args, node, (row_team){0, 1}))
SIFTED_LOOP(elect_roots, !is_decided(args.key[node]),
            elect_roots_at(&args, node, (row_team){0, 1}, &piece->totals.findings))
SIFTED_LOOP(join_roots, lacks_root(&args, node),
            if (!join_by_offers(&args, node)) join_roots_at(&args, node))

KRILL_CPU_PLAIN(spread_keys)
KRILL_CPU_REPORTING(elect_roots)
KRILL_CPU_PLAIN(join_roots)
KRILL_CPU_EACH(mark_roots)
KRILL_CPU_EACH(number_rows)

void krill_cpu_add_aggregate(krill_backend *backend) {
    backend->aggregate = (krill_aggregate_kernels){.spread_keys = spread_keys,
                                                   .elect_roots = elect_roots,
                                                   .join_roots = join_roots,
                                                   .mark_roots = mark_roots,
                                                   .number_rows = number_rows};
}
