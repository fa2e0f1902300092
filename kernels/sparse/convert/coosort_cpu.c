/* A radix sort from the highest digit down. For the first digit, each piece counts its keys and
 * deals them out. The threads then share the buckets, which soon fit the cache. */
#include "kernels/runtime/cpu/loops.h"
#include "kernels/sparse/convert/coosort.inc"
#include "kernels/sparse/convert/ranks_cpu.h"

#include <string.h>

/* Narrow keys whose values each occur many times, as the columns of a sparse matrix do, take one
 * pass with the whole key as its digit: its counts are then small beside the keys. */
enum { DIGIT_BITS = 8, MOST_DIGIT_BITS = 24, KEYS_FOR_A_COUNT = 4 };

/* A bucket with more keys is cut into smaller ones of about so many. */
enum { LARGEST_RANKED_BUCKET = 48, KEYS_FOR_A_BUCKET = 8 };

typedef struct sort_plan {
    int32_t digit_bits, pieces;
} sort_plan;

static sort_plan plan_sort(int64_t count, int32_t bits, bool has_wide_keys) {
    const int32_t pieces = krill_cpu_pieces_for(count);
    const int64_t affordable = bits <= MOST_DIGIT_BITS ? count / KEYS_FOR_A_COUNT >> bits : 0;
    if (has_wide_keys || bits <= DIGIT_BITS || affordable == 0)
        return (sort_plan){(int32_t)smaller(bits, DIGIT_BITS), pieces};
    return (sort_plan){bits, (int32_t)smaller(affordable, pieces)};
}

typedef struct pairs {
    krill_indices keys, payload;
} pairs;

typedef struct sort_pass {
    pairs from, to;
    pairs result;   /* one of those */
    uint32_t shift; /* of the digit, and so the number of bits that are left to sort on */
    int64_t digits;
    int64_t *places; /* for each piece and digit: a count, then a position, and at last an end */
} sort_pass;

KRILL_BODY int64_t digit_of(const sort_pass *pass, int64_t key) {
    return (int64_t)((uint64_t)key >> pass->shift) & (pass->digits - 1);
}

KRILL_BODY bool is_usual(const sort_pass *pass) {
    return pass->from.keys.wide && pass->to.keys.wide && !pass->from.payload.wide &&
           !pass->to.payload.wide;
}

KRILL_CPU_NARROW static void count_digits(const void *shared, krill_piece *piece) {
    const sort_pass pass = *(const sort_pass *)shared;
    int64_t *count = pass.places + piece->number * pass.digits;
    memset(count, 0, (size_t)pass.digits * sizeof *count);
    for (int64_t k = piece->begin, end = piece->end; k < end; k++)
        count[digit_of(&pass, index_at(pass.from.keys, k))]++;
    piece->totals.maxima.slot[0] = piece->number + 1;
}

KRILL_BODY void place_buckets(const sort_pass *pass, int64_t pieces, int64_t position) {
    for (int64_t digit = 0; digit < pass->digits; digit++) {
        for (int64_t p = 0; p < pieces; p++) {
            int64_t *place = &pass->places[p * pass->digits + digit];
            const int64_t found = *place;
            *place = position;
            position += found;
        }
    }
}

KRILL_BODY void move_pair(pairs from, int64_t k, pairs to, int64_t place) {
    const int64_t key = index_at(from.keys, k), payload = index_at(from.payload, k);
    set_index(to.keys, place, key);
    set_index(to.payload, place, payload);
}

KRILL_CPU_NARROW static void deal_keys(const void *shared, krill_piece *piece) {
    const sort_pass pass = *(const sort_pass *)shared;
    int64_t *place = pass.places + piece->number * pass.digits;
    KRILL_CPU_EITHER(
        is_usual(&pass),
        for (int64_t k = piece->begin, end = piece->end; k < end; k++)
            move_pair(pass.from, k, pass.to, place[digit_of(&pass, index_at(pass.from.keys, k))]++))
}

/* The next three take a bucket that the pass has dealt, and leave it sorted in the result. */
KRILL_CPU_WIDE static void rank_bucket(const sort_pass *shared, int64_t begin, int32_t count) {
    const sort_pass pass = *shared;
    int64_t ranks[MOST_RANKED], keys[LARGEST_RANKED_BUCKET], payload[LARGEST_RANKED_BUCKET];
    const pairs held = {{keys, true, 0}, {payload, true, 0}};
    KRILL_CPU_EITHER(is_usual(&pass) && pass.result.keys.wide && !pass.result.payload.wide, {
        rank_keys(pass.to.keys, begin, count, pass.shift, ranks);
        for (int32_t i = 0; i < count; i++) move_pair(pass.to, begin + i, held, i);
        for (int32_t i = 0; i < count; i++) move_pair(held, i, pass.result, begin + ranks[i]);
    })
}

static bool keep_if_sorted(const sort_pass *shared, int64_t begin, int64_t end) {
    const sort_pass pass = *shared;
    const int64_t mask = (INT64_C(1) << pass.shift) - 1;
    for (int64_t k = begin + 1; k < end; k++)
        if ((index_at(pass.to.keys, k) & mask) < (index_at(pass.to.keys, k - 1) & mask))
            return false;
    if (pass.to.keys.data == pass.result.keys.data) return true;
    for (int64_t k = begin; k < end; k++) move_pair(pass.to, k, pass.result, k);
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level takes at least three of the bits */
static void sort_bucket(const sort_pass *last, int64_t begin, int64_t end) {
    if (keep_if_sorted(last, begin, end)) return;
    if (end - begin <= LARGEST_RANKED_BUCKET) {
        rank_bucket(last, begin, (int32_t)(end - begin));
        return;
    }
    const int32_t wanted = 64 - __builtin_clzll((uint64_t)(end - begin) / KEYS_FOR_A_BUCKET);
    const uint32_t bits = (uint32_t)smaller(smaller(wanted, DIGIT_BITS), last->shift);
    int64_t places[1 << DIGIT_BITS];
    const sort_pass pass = {last->to,           last->from,         last->result,
                            last->shift - bits, INT64_C(1) << bits, places};
    krill_piece whole = {.begin = begin, .end = end};
    count_digits(&pass, &whole);
    place_buckets(&pass, 1, begin);
    deal_keys(&pass, &whole);
    for (int64_t digit = 0; digit < pass.digits; begin = places[digit++])
        sort_bucket(&pass, begin, places[digit]);
}

/* A piece takes the buckets that start in it. */
static void sort_buckets(const void *shared, krill_piece *piece) {
    const sort_pass *pass = shared;
    for (int64_t digit = 0, begin = 0; begin < piece->end; begin = pass->places[digit++])
        if (begin >= piece->begin) sort_bucket(pass, begin, pass->places[digit]);
}

/* Returns which of each two arrays holds the result. */
static int32_t sort_keys(int64_t count, const krill_sort_pairs_args *args, bool has_wide_keys) {
    if (args->bits == 0) return 0;
    const sort_plan plan = plan_sort(count, args->bits, has_wide_keys);
    const pairs given = {{args->keys[0], has_wide_keys, 0}, {args->payload[0], args->wide, 0}};
    const pairs spare = {{args->keys[1], has_wide_keys, 0}, {args->payload[1], args->wide, 0}};
    sort_pass pass = {given,
                      spare,
                      given,
                      (uint32_t)(args->bits - plan.digit_bits),
                      INT64_C(1) << plan.digit_bits,
                      args->scratch};
    const int64_t pieces = krill_cpu_share(count, plan.pieces, count_digits, &pass).maxima.slot[0];
    if (pieces == 0) return 0;
    place_buckets(&pass, pieces, 0);
    krill_cpu_share(count, plan.pieces, deal_keys, &pass);
    if (pass.shift == 0) return 1;
    pass.places += (pieces - 1) * pass.digits;
    krill_cpu_share(count, plan.pieces, sort_buckets, &pass);
    return 0;
}

static size_t bytes_for(sort_plan plan) {
    return (size_t)plan.pieces * sizeof(int64_t) << plan.digit_bits;
}

static size_t scratch_bytes(krill_backend *backend, int64_t count, bool wide, int32_t bits) {
    (void)backend, (void)wide;
    return bytes_for(plan_sort(count, bits, true));
}

static int32_t sort_pairs(krill_backend *backend, int64_t count,
                          const krill_sort_pairs_args *args) {
    (void)backend;
    return sort_keys(count, args, true);
}

static int32_t sort_narrow(krill_backend *backend, int64_t count, krill_sort_narrow_args *args) {
    (void)backend;
    if (args->scratch)
        return sort_keys(count,
                         &(krill_sort_pairs_args){.keys = {args->keys[0], args->keys[1]},
                                                  .payload = {args->payload[0], args->payload[1]},
                                                  .bits = args->bits,
                                                  .scratch = args->scratch},
                         false);
    args->scratch_bytes = bytes_for(plan_sort(count, args->bits, false));
    return 0;
}

KRILL_CPU_EACH(pack_keys)
KRILL_CPU_EACH(unpack_keys)

const krill_coosort_kernels krill_cpu_coosort = {.pack_keys = pack_keys,
                                                 .unpack_keys = unpack_keys,
                                                 .scratch_bytes = scratch_bytes,
                                                 .sort_pairs = sort_pairs,
                                                 .sort_narrow = sort_narrow};
