/* The rules are those of aggregate.inc. Only the order of visits differs. */
#include "kernels/amg/aggregate.inc"
#include "kernels/runtime/cpu/loops.h"

enum { NODES_AHEAD = 12, SIFTED = 4 * KRILL_WINDOW };

/* Which nodes have work left cannot be predicted, so they are first sifted with no branch. */
KRILL_BODY int64_t sift(const uint8_t *has_work, int64_t begin, int32_t *nodes) {
    int64_t count = 0;
    for (int64_t first = 0; first < SIFTED; first += 16) {
        uint64_t any[2];
        __builtin_memcpy(any, has_work + first, sizeof any);
        if (!(any[0] | any[1])) continue;
#pragma GCC unroll 16
        for (int32_t i = 0; i < 16; i++) {
            nodes[count] = (int32_t)(begin + first) + i;
            count += has_work[first + i];
        }
    }
    return count;
}

/* A sparse list jumps through the matrix, so the links of a later node are asked for now. */
KRILL_BODY void fetch_links(const krill_links *links, int64_t node) {
    const int64_t k = index_at(links->pattern.row_start, node);
    fetch_early(links->pattern.columns.data, k + 4, sizeof(int32_t));
    fetch_early(links->strength, k + 4, 1);
}

/* name_piece runs `call` for each `node` that passes `test`, and keeps `maxima`. */
#define SIFTED_LOOP(name, test, call)                                                              \
    KRILL_CPU_WIDE static void name##_piece(const void *shared, krill_piece *piece) {              \
        const krill_##name##_args args = *(const krill_##name##_args *)shared;                     \
        krill_maxima maxima = {{0}};                                                               \
        for (int64_t begin = piece->begin; begin < piece->end; begin += SIFTED) {                  \
            uint8_t has_work[SIFTED] = {0};                                                        \
            int32_t nodes[SIFTED + NODES_AHEAD];                                                   \
            const int64_t end = smaller(begin + SIFTED, piece->end);                               \
            _Pragma("omp simd") for (int64_t node = begin; node < end; node++)                     \
                has_work[node - begin] = (test);                                                   \
            const int64_t count = sift(has_work, begin, nodes);                                    \
            for (int32_t i = 0; i < NODES_AHEAD; i++) nodes[count + i] = (int32_t)begin;           \
            KRILL_CPU_EITHER(                                                                      \
                args.links.pattern.row_start.base == 0, for (int64_t i = 0; i < count; i++) {      \
                    const int32_t node = nodes[i];                                                 \
                    fetch_links(&args.links, nodes[i + NODES_AHEAD]);                              \
                    call;                                                                          \
                })                                                                                 \
        }                                                                                          \
        piece->totals.maxima = maxima;                                                             \
    }

typedef uint32_t four_keys __attribute__((vector_size(16), aligned(4)));

KRILL_BODY four_keys larger_keys(four_keys a, four_keys b) {
#pragma omp simd
    for (int32_t i = 0; i < 4; i++) a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}

KRILL_BODY uint32_t largest_key(four_keys keys) {
    keys = larger_keys(keys, (four_keys){keys[2], keys[3], keys[0], keys[1]});
    return larger_keys(keys, (four_keys){keys[1], keys[0], keys[3], keys[2]})[0];
}

/* The keys across four links from k on, of which so many are `left`. Zero unless one is mutual. */
KRILL_BODY four_keys mutual_keys(const krill_links *links, const uint32_t *keys, int64_t k,
                                 int32_t left) {
    typedef int32_t lanes __attribute__((vector_size(16)));
    const union {
        uint8_t bytes[16];
        four_keys words;
    } flags = {{[0] = KRILL_MUTUAL, [5] = KRILL_MUTUAL, [10] = KRILL_MUTUAL, [15] = KRILL_MUTUAL}};
    const uint32_t *other = (const uint32_t *)links->pattern.columns.data + k;
    uint32_t strengths = 0;
    __builtin_memcpy(&strengths, links->strength + k, sizeof strengths);
    const lanes counts = ((strengths & flags.words) != 0) & ((lanes){0, 1, 2, 3} < left);
    return (four_keys){keys[other[0]], keys[other[1]], keys[other[2]], keys[other[3]]} &
           (four_keys)counts;
}

/* largest_nearby, eight links at a time. The last eight go on into the next row. */
KRILL_BODY uint32_t largest_in_runs(const krill_links *links, const uint32_t *keys, int32_t node) {
    const row_span span = links_of(links, node);
    if (__builtin_expect(span.begin + span.length + 8 > links->pattern.entries, 0))
        return largest_nearby(links, keys, node, KRILL_ONE_LANE, true);
    four_keys largest = {keys[node]};
    int64_t k = span.begin;
    int32_t left = (int32_t)span.length;
    do
        largest = larger_keys(largest, larger_keys(mutual_keys(links, keys, k, left),
                                                   mutual_keys(links, keys, k + 4, left - 4)));
    while (k += 8, (left -= 8) > 0);
    return largest_key(largest);
}

/* Decides the nodes that need no look at their links. */
KRILL_BODY bool settle_or_look(const krill_elect_roots_args *args, int64_t node) {
    const uint32_t key = args->key[node];
    const uint32_t near = args->near[node];
    const bool looks = must_look(args, key, near);
    const uint32_t keeps = -(uint32_t)(looks | is_decided(key));
    args->key[node] = (key & keeps) | (next_key(key, near) & ~keeps);
    return looks;
}

/* The first round is taken to leave some undecided, as it all but always does. */
KRILL_BODY void elect(const krill_elect_roots_args *args, int32_t node, krill_maxima *maxima) {
    const uint32_t key = args->key[node];
    args->key[node] = next_key(key, largest_in_runs(&args->links, args->near, node));
    note_largest(maxima, 0, args->is_first | (args->key[node] == key));
}

/* The links that lead to a root are sifted too, into bits. */
KRILL_BODY void join(const krill_join_roots_args *args, int32_t node) {
    root_candidates known = {{0}, {0}};
    const row_span span = links_of(&args->links, node);
    for (int64_t first = span.begin, end = first + span.length; first < end; first += 64) {
        uint64_t left = 0;
        for (int64_t k = smaller(end, first + 64) - 1; k >= first; k--) {
            const int32_t is_strong = -(args->links.strength[k] >= args->weakest);
            const int32_t other = node + ((neighbour_at(&args->links, k) - node) & is_strong);
            left = 2 * left + (root_so_far(args, other) != KRILL_NO_AGGREGATE);
        }
        if (span.length <= 64 && !(left & (left - 1))) { /* as in most of the first pass */
            const int64_t k = first + __builtin_ctzll(left | UINT64_C(1) << (span.length - 1));
            args->to[node] = root_so_far(args, left ? neighbour_at(&args->links, k) : node);
            return;
        }
        for (; left; left &= left - 1) add_link(args, first + __builtin_ctzll(left), &known);
    }
    args->to[node] = strongest_root(&known);
}

SIFTED_LOOP(spread_keys, must_spread(&args, node),
            args.near[node] = largest_in_runs(&args.links, args.key, node))
SIFTED_LOOP(elect_roots, settle_or_look(&args, node), elect(&args, node, &maxima))
SIFTED_LOOP(join_roots, lacks_root(&args, node), KRILL_CPU_EITHER(args.from, join(&args, node)))

KRILL_CPU_KERNEL(spread_keys, krill_cpu_run(count, spread_keys_piece, args))
KRILL_CPU_KERNEL(elect_roots, krill_cpu_find(count, elect_roots_piece, args, args->maxima))
KRILL_CPU_KERNEL(join_roots, krill_cpu_run(count, join_roots_piece, args))
KRILL_CPU_EACH(mark_roots)
KRILL_CPU_EACH(number_rows)

const krill_aggregate_kernels krill_cpu_aggregate = {.spread_keys = spread_keys,
                                                     .elect_roots = elect_roots,
                                                     .join_roots = join_roots,
                                                     .mark_roots = mark_roots,
                                                     .number_rows = number_rows};
