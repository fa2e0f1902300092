#include "src/distributed/sparse_rows.h"

#include "src/distributed/exchange.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"
#include "src/runtime/transfer.h"

#include <inttypes.h>

static krill_status check_entries(int64_t entries) {
    if (entries < INT32_MAX) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                      "a rank would hold %" PRId64
                      " entries of one part of the preconditioner; use more ranks",
                      entries);
}

/* Gives a route the neighbours of a halo, with their stretches counted in entries. */
static krill_status count_in_entries(krill_context *context, const krill_halo *halo,
                                     const krill_csr *sent, const krill_csr *arriving,
                                     krill_halo *route) {
    void *fetched[2] = {NULL, NULL};
    KRILL_TRY(krill_copy_to_host(context, sent->rows + 1, sizeof(int64_t), sent->row_start.data,
                                 &fetched[halo->backwards]));
    KRILL_TRY(krill_copy_to_host(context, arriving->rows + 1, sizeof(int64_t),
                                 arriving->row_start.data, &fetched[!halo->backwards]));
    const int64_t *of_sent = fetched[0], *of_ghost = fetched[1];
    route->neighbours = krill_pool_take(&context->host.pool, halo->neighbour_count,
                                        sizeof *route->neighbours, KRILL_BLOCK_KEPT);
    if (!route->neighbours) return KRILL_ERROR_MEMORY;
    for (int32_t n = 0; n < halo->neighbour_count; n++) {
        const krill_neighbour *in_rows = &halo->neighbours[n];
        const int64_t *ghosts = of_ghost + in_rows->first_ghost,
                      *out = of_sent + in_rows->first_sent;
        route->neighbours[n] =
            (krill_neighbour){in_rows->rank, ghosts[0], ghosts[in_rows->ghosts] - ghosts[0], out[0],
                              out[in_rows->sent] - out[0]};
    }
    for (int32_t k = 0; k < 2; k++) krill_give_back_on_host(context, fetched[k]);
    return KRILL_SUCCESS;
}

/* The same route, for items that lie side by side already. */
static krill_halo for_packed(const krill_halo *halo) {
    krill_halo route = *halo;
    route.partition.count = 0;
    route.sent_items = NULL;
    return route;
}

/* The lengths travel. `arrived` gets its starts. */
static krill_status route_entries(krill_context *context, const krill_halo *halo,
                                  const krill_csr *pattern, krill_csr *arrived, krill_halo *route) {
    krill_backend *backend = context->backend;
    const krill_row_choice choice = {pattern->row_start, halo->sent_items, halo->partition.count};
    krill_csr sent = {.rows = halo->sent,
                      .row_start =
                          krill_new_indices(context, halo->sent + 1, true, KRILL_BLOCK_BORROWED)};
    *arrived = (krill_csr){
        .rows = halo->ghosts,
        .row_start = krill_new_indices(context, halo->ghosts + 1, true, KRILL_BLOCK_BORROWED)};
    if (!sent.row_start.data || !arrived->row_start.data) return KRILL_ERROR_MEMORY;
    backend->halo->measure_rows(backend, sent.rows,
                                &(krill_measure_rows_args){choice, sent.row_start.data});
    const krill_halo of_lengths = for_packed(halo);
    KRILL_TRY(krill_exchange_items(context, &of_lengths, sizeof(int64_t), sent.row_start.data,
                                   arrived->row_start.data));
    krill_csr *const both[] = {&sent, arrived};
    for (int32_t k = 0; k < 2; k++)
        KRILL_TRY(krill_starts_from_lengths(krill_own_scratch(context), both[k]->rows,
                                            both[k]->row_start.data, &both[k]->entries));
    KRILL_TRY(check_entries(pattern->entries + arrived->entries));

    *route = (krill_halo){.ghosts = arrived->entries,
                          .neighbour_count = halo->neighbour_count,
                          .backwards = halo->backwards,
                          .sent = sent.entries,
                          .sent_items = krill_keep(context, sent.entries, sizeof(int32_t))};
    if (!route->sent_items) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_fetch_index(context, pattern->row_start, halo->partition.count,
                                &route->partition.count));
    backend->halo->move_rows(
        backend, sent.entries,
        &(krill_move_rows_args){sent, choice, 1, false, NULL, route->sent_items});
    KRILL_TRY(count_in_entries(context, halo, &sent, arrived, route));
    krill_give_back(context, sent.row_start.data);
    return KRILL_SUCCESS;
}

krill_status krill_fetch_ghost_rows(krill_context *context, const krill_halo *halo,
                                    const krill_csr *pattern, krill_numbering columns,
                                    krill_csr *arrived, krill_halo *of_entries) {
    KRILL_TRY(route_entries(context, halo, pattern, arrived, of_entries));
    const int64_t count = of_entries->sent;
    const krill_indices out = krill_new_indices(context, count, true, KRILL_BLOCK_BORROWED);
    arrived->columns = krill_new_indices(context, arrived->entries, true, KRILL_BLOCK_BORROWED);
    if (!out.data || !arrived->columns.data) return KRILL_ERROR_MEMORY;
    krill_copy_indices(context, count, pattern->columns,
                       (krill_indices){of_entries->sent_items, false, 0}, out);
    krill_change_numbering(context, (krill_items){count, out, columns}, KRILL_GLOBAL, out);
    const krill_halo route = for_packed(of_entries);
    KRILL_TRY(
        krill_exchange_items(context, &route, sizeof(int64_t), out.data, arrived->columns.data));
    krill_give_back(context, out.data);
    return KRILL_SUCCESS;
}

krill_status krill_extend_rows(krill_context *context, const krill_halo *halo,
                               const krill_csr *pattern, krill_numbering columns,
                               const krill_partition *partition, int32_t width,
                               krill_extended *made, krill_halo *of_columns) {
    krill_csr arrived;
    KRILL_TRY(krill_fetch_ghost_rows(context, halo, pattern, columns, &arrived, &made->of_entries));
    const int64_t rows = halo->partition.count, entries = made->of_entries.partition.count;
    const krill_items parts[] = {{entries, pattern->columns, columns},
                                 {arrived.entries, arrived.columns, KRILL_GLOBAL}};
    KRILL_TRY(krill_find_ghosts(context, partition, 2, parts, width, of_columns));

    krill_csr *all = &made->all;
    *all = (krill_csr){rows + arrived.rows, partition->count + of_columns->ghosts,
                       entries + arrived.entries, KRILL_IDENTITY, KRILL_IDENTITY};
    all->row_start = krill_new_indices(context, all->rows + 1, false, KRILL_BLOCK_KEPT);
    all->columns = krill_new_indices(context, all->entries, false, KRILL_BLOCK_KEPT);
    if (!all->row_start.data || !all->columns.data) return KRILL_ERROR_MEMORY;
    made->own = (krill_csr){rows, all->cols, entries, all->row_start, all->columns};
    krill_copy_indices(context, rows, pattern->row_start, KRILL_IDENTITY, all->row_start);
    krill_copy_indices(
        context, arrived.rows + 1, arrived.row_start, KRILL_IDENTITY,
        (krill_indices){(int32_t *)all->row_start.data + rows, false, (int32_t)entries});
    for (int32_t p = 0; p < 2; p++)
        krill_change_numbering(
            context, parts[p], krill_numbering_of(of_columns),
            (krill_indices){(int32_t *)all->columns.data + p * entries, false, 0});
    krill_give_back(context, arrived.row_start.data);
    krill_give_back(context, arrived.columns.data);
    return krill_connect_halo(context, of_columns);
}
