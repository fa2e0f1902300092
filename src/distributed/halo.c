#include "src/distributed/halo.h"

#include "src/distributed/messages.h"
#include "src/runtime/error.h"
#include "src/runtime/transfer.h"

#include <inttypes.h>
#include <string.h>

/* Of the vectors that iterations exchange. */
enum { LARGEST_ELEMENT = 16 };

/* Borrows a zero for each rank, twice. */
static int64_t *two_counts_for_each_rank(krill_context *context) {
    const int64_t count = 2 * (int64_t)krill_rank_count(context);
    int64_t *counts = krill_borrow_on_host(context, count, sizeof *counts);
    return counts ? memset(counts, 0, (size_t)count * sizeof *counts) : NULL;
}

/* From how many items arrive from each rank, and how many go to it. */
static krill_status list_neighbours(krill_context *context, const int64_t *arriving,
                                    const int64_t *going, krill_halo *halo) {
    const int32_t size = krill_rank_count(context);
    for (int32_t r = 0; r < size; r++) halo->neighbour_count += arriving[r] > 0 || going[r] > 0;
    krill_neighbour *next = halo->neighbours = krill_pool_take(
        &context->host.pool, halo->neighbour_count, sizeof *halo->neighbours, KRILL_BLOCK_KEPT);
    if (!next) return KRILL_ERROR_MEMORY;
    halo->ghosts = halo->sent = 0;
    for (int32_t r = 0; r < size; r++) {
        if (arriving[r] > 0 || going[r] > 0)
            *next++ = (krill_neighbour){r, halo->ghosts, arriving[r], halo->sent, going[r]};
        halo->ghosts += arriving[r];
        halo->sent += going[r];
    }
    if (halo->sent < INT32_MAX && halo->ghosts < INT32_MAX) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                      "%" PRId64 " items to send and %" PRId64
                      " to receive are past the limit of %" PRId32 " on a rank",
                      halo->sent, halo->ghosts, INT32_MAX - 1);
}

/* Gives each ghost its number among its owner's items. */
static krill_status find_neighbours(krill_context *context, int32_t *at_owner, krill_halo *halo) {
    const int32_t size = krill_rank_count(context);
    const int64_t *starts = halo->partition.starts;
    int64_t *wanted = two_counts_for_each_rank(context);
    if (!wanted) return KRILL_ERROR_MEMORY;
    void *fetched = NULL;
    KRILL_TRY(
        krill_copy_to_host(context, halo->ghosts, sizeof *starts, halo->ghost_numbers, &fetched));
    const int64_t *numbers = fetched;
    for (int64_t ghost = 0, r = 0; ghost < halo->ghosts; ghost++) {
        while (numbers[ghost] >= starts[r + 1]) r++;
        at_owner[ghost] = (int32_t)(numbers[ghost] - starts[r]);
        wanted[r]++;
    }
    KRILL_TRY(krill_trade(context, wanted, wanted + size));
    KRILL_TRY(list_neighbours(context, wanted, wanted + size, halo));
    krill_give_back_on_host(context, wanted);
    krill_give_back_on_host(context, numbers);
    return KRILL_SUCCESS;
}

krill_status krill_connect_halo(krill_context *context, krill_halo *halo) {
    int32_t *at_owner = krill_borrow_on_host(context, halo->ghosts, sizeof *at_owner);
    if (!at_owner) return KRILL_ERROR_MEMORY;
    KRILL_TRY(find_neighbours(context, at_owner, halo));
    int32_t *sent_items = krill_borrow_on_host(context, halo->sent, sizeof *sent_items);
    if (!sent_items) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_exchange_on_host(
        context, &(krill_messages){halo->neighbour_count, halo->neighbours, true, sizeof *at_owner,
                                   at_owner, sent_items}));
    halo->sent_items =
        krill_copy_from_host(context, halo->sent, sizeof *sent_items, sent_items, KRILL_BLOCK_KEPT);
    halo->packed = krill_keep(context, halo->sent, LARGEST_ELEMENT);
    if (!halo->sent_items || !halo->packed) return KRILL_ERROR_MEMORY;
    krill_give_back_on_host(context, at_owner);
    krill_give_back_on_host(context, sent_items);
    return krill_reserve_passage(context, (size_t)(halo->sent + halo->ghosts) * LARGEST_ELEMENT);
}

krill_status krill_make_route(krill_context *context, int64_t count, int32_t *rank_of,
                              krill_halo *made) {
    const int32_t size = krill_rank_count(context);
    int64_t *going = two_counts_for_each_rank(context);
    if (!going) return KRILL_ERROR_MEMORY;
    for (int64_t i = 0; i < count; i++) going[rank_of[i]]++;
    *made = (krill_halo){.ghosts = 0};
    KRILL_TRY(krill_trade(context, going, going + size));
    KRILL_TRY(list_neighbours(context, going + size, going, made));
    for (int32_t n = 0; n < made->neighbour_count; n++)
        going[made->neighbours[n].rank] = made->neighbours[n].first_sent;
    for (int64_t i = 0; i < count; i++) rank_of[i] = (int32_t)going[rank_of[i]]++;
    krill_give_back_on_host(context, going);
    return KRILL_SUCCESS;
}

void krill_give_back_halo(krill_context *context, const krill_halo *halo) {
    krill_give_back_on_host(context, halo->neighbours);
    krill_give_back(context, halo->ghost_numbers);
    krill_give_back(context, halo->sent_items);
    krill_give_back(context, halo->packed);
}
