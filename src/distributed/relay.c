#include "src/distributed/relay.h"

#include "kernels/runtime/basics.h"
#include "src/distributed/partition.h"
#include "src/runtime/error.h"

#include <string.h>

krill_status krill_relay_trade(krill_context *context, const int64_t *to, int64_t *from) {
    const int32_t size = krill_rank_count(context), rank = krill_rank(context);
    double *sums = krill_borrow_on_host(context, size, sizeof *sums);
    if (!sums) return KRILL_ERROR_MEMORY;
    for (int32_t giver = 0; giver < size; giver++) {
        for (int32_t r = 0; r < size; r++) sums[r] = giver == rank ? (double)to[r] : 0;
        KRILL_TRY(krill_sum_over_ranks(context, size, sums));
        from[giver] = (int64_t)sums[rank];
    }
    krill_give_back_on_host(context, sums);
    return KRILL_SUCCESS;
}

/* What all ranks send is one row of 4-byte words, and a window of it is summed at a time. */
typedef struct window {
    int64_t first;
    double words[KRILL_TALLY_SUMS];
} window;

static void put_words(window *into, int64_t first, const void *message, size_t bytes) {
    const int64_t end = first + (int64_t)(bytes / sizeof(uint32_t));
    for (int64_t w = larger(first, into->first); w < smaller(end, into->first + KRILL_TALLY_SUMS);
         w++) {
        uint32_t word = 0;
        memcpy(&word, (const char *)message + (size_t)(w - first) * sizeof word, sizeof word);
        into->words[w - into->first] = word;
    }
}

static void take_words(const window *from, int64_t first, void *message, size_t bytes) {
    if (!message) return;
    const int64_t end = first + (int64_t)(bytes / sizeof(uint32_t));
    for (int64_t w = larger(first, from->first); w < smaller(end, from->first + KRILL_TALLY_SUMS);
         w++) {
        const uint32_t word = (uint32_t)from->words[w - from->first];
        memcpy((char *)message + (size_t)(w - first) * sizeof word, &word, sizeof word);
    }
}

krill_status krill_relay_on_host(krill_context *context, const krill_messages *messages) {
    const int32_t size = krill_rank_count(context);
    const size_t bytes = krill_bytes_out_of(messages);
    krill_partition row;
    KRILL_TRY(krill_make_partition(context, (int64_t)(bytes / sizeof(uint32_t)), &row));
    int64_t *first_to = krill_borrow_on_host(context, 2 * (int64_t)size, sizeof *first_to);
    if (!first_to) return KRILL_ERROR_MEMORY;
    const int64_t *first_from = first_to + size;
    memset(first_to, 0, (size_t)size * sizeof *first_to);
    int64_t next = row.first;
    for (int32_t n = 0; n < messages->neighbour_count; n++) {
        const krill_swap swap = krill_swap_with(messages, n);
        first_to[swap.rank] = next;
        next += (int64_t)(swap.out_bytes / sizeof(uint32_t));
    }
    KRILL_TRY(krill_relay_trade(context, first_to, first_to + size));

    for (int64_t first = 0; first < row.total; first += KRILL_TALLY_SUMS) {
        window open = {.first = first};
        put_words(&open, row.first, messages->out, bytes);
        KRILL_TRY(krill_sum_over_ranks(context, KRILL_TALLY_SUMS, open.words));
        for (int32_t n = 0; n < messages->neighbour_count; n++) {
            const krill_swap swap = krill_swap_with(messages, n);
            take_words(&open, first_from[swap.rank], swap.in, swap.in_bytes);
        }
    }
    krill_give_back_on_host(context, first_to);
    krill_give_back_on_host(context, row.starts);
    return KRILL_SUCCESS;
}
