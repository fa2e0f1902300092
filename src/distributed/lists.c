#include "src/distributed/lists.h"

#include "kernels/runtime/basics.h"
#include "src/distributed/exchange.h"
#include "src/distributed/number_table.h"
#include "src/runtime/array.h"
#include "src/runtime/error.h"
#include "src/runtime/strided.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static krill_status copy_integers(krill_context *context, int64_t count, const krill_array *array,
                                  const char *name, int64_t **copy) {
    KRILL_TRY(krill_check_size(count, name));
    if (count > 0) KRILL_TRY(krill_check_indices(array, count, name));
    *copy = calloc((size_t)count + 1, sizeof **copy);
    if (!*copy) return KRILL_FAIL(KRILL_ERROR_MEMORY, "out of host memory for %s", name);
    return count > 0 ? krill_fetch_integers(context, count, array, *copy) : KRILL_SUCCESS;
}

krill_status krill_copy_list_numbers(krill_context *context, const krill_array *numbers,
                                     const char *name, krill_rank_lists *lists) {
    return copy_integers(context, lists->count, numbers, name, &lists->numbers);
}

krill_status krill_copy_item_lists(krill_context *context, int64_t count, const krill_array *start,
                                   const krill_array *items, const char *name,
                                   krill_item_lists *lists) {
    char starts[64];
    (void)snprintf(starts, sizeof starts, "the array of starts of %s", name);
    KRILL_TRY(copy_integers(context, count > 0 ? count + 1 : 0, start, starts, &lists->start));
    const int64_t first = lists->start[0];
    if (first != 0 && first != 1)
        return KRILL_FAIL(KRILL_ERROR_INDEX, "%s begins with %" PRId64 ", but must with 0 or 1",
                          starts, first);
    for (int64_t n = 0; n < count; n++)
        if (lists->start[n + 1] < lists->start[n])
            return KRILL_FAIL(KRILL_ERROR_INDEX, "%s falls from %" PRId64 " to %" PRId64, starts,
                              lists->start[n], lists->start[n + 1]);
    for (int64_t n = 0; n <= count; n++) lists->start[n] -= first;
    return items ? copy_integers(context, lists->start[count], items, name, &lists->items)
                 : KRILL_SUCCESS;
}

void krill_forget_lists(krill_rank_lists *lists) {
    int64_t *const arrays[] = {lists->numbers, lists->sent.start, lists->sent.items,
                               lists->received.start, lists->received.items};
    for (size_t a = 0; a < sizeof arrays / sizeof *arrays; a++) free(arrays[a]);
    *lists = (krill_rank_lists){.kind = KRILL_NO_LISTS};
}

/* The route of the listed items, in borrowed memory of the host's. */
typedef struct listed_route {
    krill_halo route;
    int32_t *place;   /* of each listed item, in what is sent */
    int32_t *arrival; /* of each item that is due, in what arrives */
    int64_t *passing; /* room for both */
} listed_route;

static krill_status check_lists(const krill_context *context, const krill_rank_lists *lists,
                                int64_t items) {
    const int32_t base = context->options.base;
    for (int64_t n = 0; n < lists->count; n++) {
        const int64_t rank = lists->numbers[n];
        if (rank < 0 || rank >= krill_rank_count(context))
            return KRILL_FAIL(KRILL_ERROR_INDEX,
                              "a neighbour is rank %" PRId64 ", outside 0 to %" PRId32, rank,
                              krill_rank_count(context) - 1);
        for (int64_t k = lists->sent.start[n]; k < lists->sent.start[n + 1]; k++)
            if (lists->sent.items[k] < base || lists->sent.items[k] - base >= items)
                return KRILL_FAIL(KRILL_ERROR_INDEX,
                                  "the list for rank %" PRId64 " has row %" PRId64
                                  ", outside %" PRId32 " to %" PRId64,
                                  rank, lists->sent.items[k], base, items - 1 + base);
    }
    return KRILL_SUCCESS;
}

/* Lists for one rank count as one. */
static krill_status match_arrivals(krill_context *context, const krill_rank_lists *lists,
                                   const int64_t *due, const listed_route *way) {
    const int32_t size = krill_rank_count(context);
    int64_t *next = krill_borrow_on_host(context, 3 * (int64_t)size, sizeof *next);
    if (!next) return KRILL_ERROR_MEMORY;
    int64_t *coming = next + size, *wanted = coming + size;
    for (int32_t r = 0; r < size; r++) coming[r] = wanted[r] = 0;
    for (int32_t n = 0; n < way->route.neighbour_count; n++) {
        const krill_neighbour *from = &way->route.neighbours[n];
        next[from->rank] = from->first_ghost;
        coming[from->rank] = from->ghosts;
    }
    for (int64_t n = 0; n < lists->count; n++) wanted[lists->numbers[n]] += due[n + 1] - due[n];
    for (int32_t r = 0; r < size; r++)
        if (coming[r] != wanted[r])
            return KRILL_FAIL(KRILL_ERROR_SIZE,
                              "the lists do not match: rank %" PRId32 " has %" PRId64
                              " rows for rank %" PRId32 ", which expects %" PRId64,
                              r, coming[r], krill_rank(context), wanted[r]);
    for (int64_t n = 0; n < lists->count; n++)
        for (int64_t k = due[n]; k < due[n + 1]; k++)
            way->arrival[k] = (int32_t)next[lists->numbers[n]]++;
    krill_give_back_on_host(context, next);
    return KRILL_SUCCESS;
}

static krill_status open_route(krill_context *context, const krill_rank_lists *lists, int64_t items,
                               const int64_t *due, listed_route *way) {
    KRILL_TRY(check_lists(context, lists, items));
    const int64_t sent = lists->sent.start[lists->count];
    way->place = krill_borrow_on_host(context, sent, sizeof *way->place);
    if (!way->place) return KRILL_ERROR_MEMORY;
    for (int64_t n = 0; n < lists->count; n++)
        for (int64_t k = lists->sent.start[n]; k < lists->sent.start[n + 1]; k++)
            way->place[k] = (int32_t)lists->numbers[n];
    KRILL_TRY(krill_make_route(context, sent, way->place, &way->route));
    way->arrival = krill_borrow_on_host(context, way->route.ghosts, sizeof *way->arrival);
    way->passing = krill_borrow_on_host(context, sent + way->route.ghosts, sizeof *way->passing);
    if (!way->arrival || !way->passing) return KRILL_ERROR_MEMORY;
    return match_arrivals(context, lists, due, way);
}

/* Sends the numbers of the listed items: theirs in `numbers`, or if that is null, from `first` on.
 */
static krill_status send_numbers(krill_context *context, const krill_rank_lists *lists,
                                 const listed_route *way, const int64_t *numbers, int64_t first) {
    for (int64_t k = 0; k < way->route.sent; k++) {
        const int64_t item = lists->sent.items[k] - context->options.base;
        way->passing[way->place[k]] = numbers ? numbers[item] : first + item;
    }
    return krill_exchange_packed_on_host(context, &way->route, sizeof *way->passing, way->passing,
                                         way->passing + way->route.sent);
}

static krill_status number_ghosts(krill_context *context, const krill_rank_lists *lists,
                                  int64_t first, int64_t items, int64_t *numbers) {
    listed_route way;
    KRILL_TRY(open_route(context, lists, items, lists->received.start, &way));
    KRILL_TRY(send_numbers(context, lists, &way, NULL, first));
    const int64_t ghosts = way.route.ghosts, least = items + context->options.base;
    for (int64_t g = 0; g < ghosts; g++) numbers[g] = -1;
    for (int64_t k = 0; k < ghosts; k++) {
        const int64_t named = lists->received.items ? lists->received.items[k] : least + k;
        if (named < least || named - least >= ghosts || numbers[named - least] >= 0)
            return KRILL_FAIL(KRILL_ERROR_INDEX,
                              "the lists must name each ghost from %" PRId64 " to %" PRId64
                              " once, but have %" PRId64 "%s",
                              least, least + ghosts - 1, named,
                              named < least || named - least >= ghosts ? "" : " twice");
        numbers[named - least] = way.passing[way.route.sent + way.arrival[k]];
    }
    krill_give_back_halo(context, &way.route);
    return KRILL_SUCCESS;
}

/* The least number is passed on until all have it, so two ranks need not list a row for each other
 * if a third links them. */
static krill_status number_shared_rows(krill_context *context, const krill_rank_lists *lists,
                                       int64_t items, int64_t *numbers) {
    listed_route way;
    KRILL_TRY(open_route(context, lists, items, lists->sent.start, &way));
    for (bool has_changed = true; has_changed;) {
        KRILL_TRY(send_numbers(context, lists, &way, numbers, 0));
        has_changed = false;
        for (int64_t k = 0; k < way.route.sent; k++) {
            int64_t *own = &numbers[lists->sent.items[k] - context->options.base];
            const int64_t other = way.passing[way.route.sent + way.arrival[k]];
            has_changed = has_changed || other < *own;
            if (other < *own) *own = other;
        }
        KRILL_TRY(krill_on_any_rank(context, &has_changed));
    }
    krill_give_back_halo(context, &way.route);
    return KRILL_SUCCESS;
}

/* The rows with one name meet on a rank that follows from it, and arrive in rising order. */
static krill_status number_named_rows(krill_context *context, const krill_rank_lists *lists,
                                      int64_t items, int64_t *numbers) {
    typedef struct named_row {
        int64_t name, number;
    } named_row;
    if (lists->count != items)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "there are %" PRId64 " global numbers, but the matrix has %" PRId64
                          " rows",
                          lists->count, items);
    int32_t *place = krill_borrow_on_host(context, items, sizeof *place);
    named_row *own = krill_borrow_on_host(context, items, sizeof *own);
    if (!place || !own) return KRILL_ERROR_MEMORY;
    for (int64_t i = 0; i < items; i++)
        place[i] = (int32_t)(mix_bits((uint64_t)lists->numbers[i] >> 10U) %
                             (uint64_t)krill_rank_count(context));
    krill_halo route;
    KRILL_TRY(krill_make_route(context, items, place, &route));
    named_row *met = krill_borrow_on_host(context, route.ghosts, sizeof *met);
    int64_t *least = krill_borrow_on_host(context, route.ghosts, sizeof *least);
    if (!met || !least) return KRILL_ERROR_MEMORY;
    for (int64_t i = 0; i < items; i++) own[place[i]] = (named_row){lists->numbers[i], numbers[i]};
    KRILL_TRY(krill_exchange_packed_on_host(context, &route, sizeof *own, own, met));
    krill_number_table table;
    KRILL_TRY(krill_open_table(context, route.ghosts, &table));
    for (int64_t k = 0; k < route.ghosts; k++) {
        least[table.count] = met[k].number;
        met[k].number = least[krill_enter_number(&table, met[k].name)];
    }
    const krill_halo back = krill_reversed(&route);
    KRILL_TRY(krill_exchange_packed_on_host(context, &back, sizeof *own, met, own));
    for (int64_t i = 0; i < items; i++) numbers[i] = own[place[i]].number;
    krill_give_back_halo(context, &route);
    return KRILL_SUCCESS;
}

krill_status krill_number_by_lists(krill_context *context, const krill_rank_lists *lists,
                                   const krill_partition *partition, int32_t block,
                                   int64_t **numbers, int64_t *count) {
    const int64_t first = partition->first / block, items = partition->count / block;
    const bool shares = krill_shares_rows(lists);
    *count = block * (shares ? items : lists->received.start[lists->count]);
    int64_t *found = *numbers = krill_borrow_on_host(context, *count, sizeof *found);
    if (!found) return KRILL_ERROR_MEMORY;
    for (int64_t i = 0; shares && i < items; i++) found[i] = first + i;
    if (!shares)
        KRILL_TRY(number_ghosts(context, lists, first, items, found));
    else if (lists->kind == KRILL_SHARED_ROW_LISTS)
        KRILL_TRY(number_shared_rows(context, lists, items, found));
    else
        KRILL_TRY(number_named_rows(context, lists, items, found));
    for (int64_t k = *count - 1; block > 1 && k >= 0; k--)
        found[k] = found[k / block] * block + k % block;
    return KRILL_SUCCESS;
}
