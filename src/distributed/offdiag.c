#include "src/distributed/offdiag.h"

#include "src/matrix/inspect.h"
#include "src/matrix/transpose.h"
#include "src/runtime/error.h"
#include "src/runtime/gather.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"

krill_status krill_find_offdiag(krill_context *context, krill_mark_offdiag_args *args, size_t size,
                                krill_csr *listed) {
    krill_backend *backend = context->backend;
    krill_offdiag_block *block = &args->block;
    args->marks = krill_borrow(context, args->pattern.rows + 1, sizeof *args->marks);
    if (!args->marks) return KRILL_ERROR_MEMORY;
    backend->offdiag->mark_offdiag(backend, args->pattern.rows, args);
    krill_csr rows = {.rows = 0};
    KRILL_TRY(krill_list_marked_rows(context, &args->pattern, args->marks, &block->list, &rows));
    krill_give_back(context, args->marks);
    if (listed) *listed = rows;

    block->rows = rows.rows;
    block->start =
        listed ? krill_keep(context, rows.rows + 1, sizeof *block->start) : rows.row_start.data;
    if (!block->start) return KRILL_ERROR_MEMORY;
    backend->offdiag->measure_offdiag(backend, block->rows, args);
    KRILL_TRY(krill_starts_from_lengths(krill_own_scratch(context), block->rows, block->start,
                                        &block->entries));
    block->columns = krill_keep(context, block->entries, sizeof *block->columns);
    block->source = krill_keep(context, block->entries, sizeof *block->source);
    block->values = size > 0 ? krill_keep(context, block->entries, size) : NULL;
    if (!block->columns || !block->source || (size > 0 && !block->values))
        return KRILL_ERROR_MEMORY;
    backend->offdiag->list_offdiag(backend, block->rows, args);
    return KRILL_SUCCESS;
}

void krill_load_offdiag(krill_context *context, int32_t type, const krill_offdiag_block *block,
                        const void *values) {
    krill_gather_elements(context, type, block->entries, (krill_indices){block->source, true, 0},
                          values, block->values);
}

void krill_add_offdiag(krill_context *context, int32_t type, krill_add_offdiag_args args) {
    args.team_bits = krill_team_bits(args.block.rows, args.block.entries);
    context->backend->offdiag_values[type].add_offdiag(context->backend, args.block.rows, &args);
}

krill_status krill_plan_summation(krill_context *context, const krill_halo *halo,
                                  krill_summation *made) {
    const int64_t owned = halo->partition.count, count = owned + halo->sent;
    int32_t *items = krill_borrow(context, count, sizeof *items);
    made->terms = (krill_csr){owned, count, count,
                              krill_new_indices(context, owned + 1, false, KRILL_BLOCK_KEPT),
                              krill_new_indices(context, count, false, KRILL_BLOCK_KEPT)};
    if (!items || !made->terms.row_start.data || !made->terms.columns.data)
        return KRILL_ERROR_MEMORY;
    const krill_staged by_item = {
        .format = KRILL_COO, .rows = owned, .entries = count, .row = {items, false, 0}};
    krill_copy_indices(context, owned, KRILL_IDENTITY, KRILL_IDENTITY, by_item.row);
    context->backend->runtime.copy(context->backend, items + owned, halo->sent_items,
                                   (size_t)halo->sent * sizeof *items);
    krill_indices source;
    KRILL_TRY(krill_order_by_rows(context, &by_item, false, made->terms.row_start, &source));
    krill_copy_indices(context, count, source, KRILL_IDENTITY, made->terms.columns);
    krill_give_back(context, source.data);
    krill_give_back(context, items);

    krill_mark_offdiag_args args = {.pattern = made->terms,
                                    .shape = {1, 1},
                                    .is_sorted = true,
                                    .block = {.own_rows = owned, .own_cols = owned}};
    KRILL_TRY(krill_find_offdiag(context, &args, 0, NULL));
    made->copies = args.block;
    return KRILL_SUCCESS;
}
