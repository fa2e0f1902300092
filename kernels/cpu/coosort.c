/* A radix sort from the lowest digit up: count each piece's digits, then deal its keys out. */
#include "kernels/cpu/loops.h"

#include "kernels/common/coosort.inc"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

typedef struct sort_pass {
    const uint64_t *keys_from;
    uint64_t *keys_to;
    krill_indices payload_from, payload_to;
    uint32_t shift;
    uint64_t mask;
    int64_t (*place)[DIGITS]; /* for each piece and digit: first a count, then a position */
} sort_pass;

static void count_digits(const void *shared, krill_piece *piece) {
    const sort_pass pass = *(const sort_pass *)shared;
    int64_t *count = pass.place[piece->number];
    memset(count, 0, sizeof *pass.place);
    for (int64_t k = piece->begin, end = piece->end; k < end; k++)
        count[pass.keys_from[k] >> pass.shift & pass.mask]++;
    piece->totals.findings.slot[0] = piece->number + 1;
}

static void deal_keys(const void *shared, krill_piece *piece) {
    const sort_pass pass = *(const sort_pass *)shared;
    int64_t *place = pass.place[piece->number];
    for (int64_t k = piece->begin, end = piece->end; k < end; k++) {
        const uint64_t key = pass.keys_from[k];
        const int64_t to = place[key >> pass.shift & pass.mask]++;
        pass.keys_to[to] = key;
        set_index(pass.payload_to, to, index_at(pass.payload_from, k));
    }
}

static void sort_on_digit(int64_t count, const sort_pass *pass) {
    const int64_t pieces = krill_cpu_run(count, count_digits, pass).findings.slot[0];
    int64_t position = 0;
    for (int32_t digit = 0; digit < DIGITS; digit++) {
        for (int64_t p = 0; p < pieces; p++) {
            const int64_t found = pass->place[p][digit];
            pass->place[p][digit] = position;
            position += found;
        }
    }
    krill_cpu_run(count, deal_keys, pass);
}

static size_t scratch_bytes(krill_backend *backend, int64_t count, bool wide, int32_t bits) {
    (void)backend, (void)wide, (void)bits;
    return (size_t)smaller(count / KRILL_WINDOW + 1, KRILL_MAX_PIECES) * sizeof(int64_t[DIGITS]);
}

static int32_t sort_pairs(krill_backend *backend, int64_t count,
                          const krill_sort_pairs_args *args) {
    (void)backend;
    int32_t current = 0;
    for (int32_t shift = 0; shift < args->bits; shift += DIGIT_BITS, current = 1 - current) {
        const uint64_t bits = (uint64_t)smaller(args->bits - shift, DIGIT_BITS);
        sort_on_digit(count, &(sort_pass){args->keys[current],
                                          args->keys[1 - current],
                                          {args->payload[current], args->wide, 0},
                                          {args->payload[1 - current], args->wide, 0},
                                          (uint32_t)shift,
                                          (UINT64_C(1) << bits) - 1,
                                          args->scratch});
    }
    return current;
}

KRILL_CPU_EACH(pack_keys)
KRILL_CPU_EACH(unpack_keys)

void krill_cpu_add_coosort(krill_backend *backend) {
    backend->coosort = (krill_coosort_kernels){.pack_keys = pack_keys,
                                               .unpack_keys = unpack_keys,
                                               .scratch_bytes = scratch_bytes,
                                               .sort_pairs = sort_pairs};
}
