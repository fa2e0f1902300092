/* The roots of aggregates that span ranks. They are few, so the host keeps track of them. */
#include "kernels/amg/aggregate.h"
#include "solvers/precond/amg/distributed.h"
#include "src/distributed/exchange.h"
#include "src/runtime/gather.h"
#include "src/runtime/transfer.h"

krill_status krill_open_foreign_roots(krill_context *context, const krill_halo *halo,
                                      int32_t passes, krill_foreign_roots *made) {
    made->halo = halo;
    KRILL_TRY(krill_open_table(context, passes * halo->ghosts, &made->table));
    void *numbers = NULL;
    KRILL_TRY(
        krill_copy_to_host(context, halo->ghosts, sizeof(int64_t), halo->ghost_numbers, &numbers));
    for (int64_t g = 0; g < halo->ghosts; g++)
        krill_enter_number(&made->table, ((const int64_t *)numbers)[g]);
    krill_give_back_on_host(context, numbers);
    return KRILL_SUCCESS;
}

static int64_t global_root(const krill_foreign_roots *foreign, int32_t root) {
    const krill_partition *nodes = &foreign->halo->partition;
    if (root >= nodes->count) return foreign->table.numbers[root - nodes->count];
    return root == KRILL_NO_AGGREGATE ? root : nodes->first + root;
}

static int32_t local_root(krill_foreign_roots *foreign, int64_t root) {
    const krill_partition *nodes = &foreign->halo->partition;
    if (root == KRILL_NO_AGGREGATE) return KRILL_NO_AGGREGATE;
    if (root >= nodes->first && root - nodes->first < nodes->count)
        return (int32_t)(root - nodes->first);
    return (int32_t)nodes->count + krill_enter_number(&foreign->table, root);
}

krill_status krill_share_roots(krill_context *context, krill_foreign_roots *foreign,
                               int32_t *roots) {
    const krill_halo *halo = foreign->halo;
    krill_gather_elements(context, KRILL_INT32, halo->sent,
                          (krill_indices){halo->sent_items, false, 0}, roots, halo->packed);
    void *sent = NULL;
    KRILL_TRY(krill_copy_to_host(context, halo->sent, sizeof *roots, halo->packed, &sent));
    int64_t *numbers = krill_borrow_on_host(context, halo->sent + halo->ghosts, sizeof *numbers);
    int32_t *arrived = krill_borrow_on_host(context, halo->ghosts, sizeof *arrived);
    if (!numbers || !arrived) return KRILL_ERROR_MEMORY;
    for (int64_t s = 0; s < halo->sent; s++)
        numbers[s] = global_root(foreign, ((const int32_t *)sent)[s]);
    KRILL_TRY(krill_exchange_packed_on_host(context, halo, sizeof *numbers, numbers,
                                            numbers + halo->sent));
    for (int64_t g = 0; g < halo->ghosts; g++)
        arrived[g] = local_root(foreign, numbers[halo->sent + g]);
    context->backend->runtime.copy(context->backend, roots + halo->partition.count, arrived,
                                   (size_t)halo->ghosts * sizeof *arrived);
    KRILL_TRY(krill_wait(context));
    krill_give_back_on_host(context, sent);
    krill_give_back_on_host(context, numbers);
    krill_give_back_on_host(context, arrived);
    return KRILL_SUCCESS;
}

krill_status krill_number_foreign_roots(krill_context *context, const krill_foreign_roots *foreign,
                                        const int32_t *number, krill_aggregates *found) {
    const krill_partition *nodes = &foreign->halo->partition;
    const krill_number_table *table = &foreign->table;
    KRILL_TRY(krill_make_partition(context, found->count, &found->partition));
    found->foreign = table->count;
    found->foreign_numbers = krill_borrow_on_host(context, table->count, sizeof(int64_t));
    int32_t *at_owner = krill_borrow_on_host(context, table->count, sizeof *at_owner);
    if (!found->foreign_numbers || !at_owner) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_look_up(context, nodes, number, table->count, table->numbers, at_owner));
    for (int64_t k = 0; k < table->count; k++)
        found->foreign_numbers[k] =
            found->partition.starts[krill_owner_of(context, nodes, table->numbers[k])] +
            at_owner[k];
    krill_give_back_on_host(context, at_owner);
    krill_close_table(context, table);
    return KRILL_SUCCESS;
}
