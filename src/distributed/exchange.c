#include "src/distributed/exchange.h"

#include "kernels/vector/gather.h"
#include "src/distributed/messages.h"
#include "src/distributed/numbering.h"
#include "src/runtime/error.h"
#include "src/runtime/transfer.h"

static void *after_owned(const krill_halo *halo, size_t size, const void *vector) {
    return vector ? (char *)vector + (size_t)halo->partition.count * size : NULL;
}

static krill_messages to_ghosts(const krill_halo *halo, size_t size, const void *packed,
                                void *ghosts) {
    return (krill_messages){
        halo->neighbour_count, halo->neighbours, halo->backwards, size, packed, ghosts};
}

krill_status krill_exchange_items(krill_context *context, const krill_halo *halo, size_t size,
                                  const void *items, void *ghosts) {
    krill_backend *backend = context->backend;
    const krill_pack_words_args args = {halo->sent_items, (int32_t)(size / sizeof(uint32_t)), items,
                                        krill_borrow(context, halo->sent, size), false};
    if (!args.to) return KRILL_ERROR_MEMORY;
    if (halo->sent_items)
        backend->halo->pack_words(backend, halo->sent * args.words, &args);
    else
        backend->runtime.copy(backend, args.to, after_owned(halo, size, items),
                              (size_t)halo->sent * size);
    const krill_messages messages = to_ghosts(halo, size, args.to, ghosts);
    KRILL_TRY(krill_exchange_messages(context, &messages));
    krill_give_back(context, args.to);
    return KRILL_SUCCESS;
}

krill_status krill_exchange_ghosts(krill_context *context, const krill_halo *halo, size_t size,
                                   void *vector) {
    return krill_exchange_items(context, halo, size, vector, after_owned(halo, size, vector));
}

krill_status krill_exchange_packed_on_host(krill_context *context, const krill_halo *halo,
                                           size_t size, const void *packed, void *ghosts) {
    const krill_messages messages = to_ghosts(halo, size, packed, ghosts);
    return krill_exchange_on_host(context, &messages);
}

krill_status krill_look_up(krill_context *context, const krill_partition *partition,
                           const int32_t *owned, int64_t count, const int64_t *numbers,
                           int32_t *found) {
    krill_halo halo;
    KRILL_TRY(krill_name_ghosts(context, partition, count, numbers, found, &halo));
    KRILL_TRY(krill_connect_halo(context, &halo));
    int32_t *ghosts = krill_borrow(context, halo.ghosts, sizeof *ghosts);
    if (!ghosts) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_exchange_items(context, &halo, sizeof *ghosts, owned, ghosts));
    void *arrived = NULL;
    KRILL_TRY(krill_copy_to_host(context, halo.ghosts, sizeof *ghosts, ghosts, &arrived));
    for (int64_t k = 0; k < count; k++) found[k] = ((const int32_t *)arrived)[found[k]];
    krill_give_back_on_host(context, arrived);
    krill_give_back(context, ghosts);
    krill_give_back_halo(context, &halo);
    return KRILL_SUCCESS;
}

void krill_begin_exchange(krill_context *context, const krill_halo *halo, size_t size,
                          const void *owned, void *ghosts) {
    context->backend->gather->gather(
        context->backend, halo->sent,
        &(krill_gather_args){{halo->sent_items, false, 0}, (int32_t)size, owned, halo->packed});
    const krill_messages messages = to_ghosts(halo, size, halo->packed, ghosts);
    krill_post_messages(context, &messages);
}

void krill_end_exchange(krill_context *context) {
    krill_await_messages(context);
}

void krill_run_exchange(krill_context *context, const krill_halo *halo, size_t size, void *vector) {
    krill_begin_exchange(context, halo, size, vector, after_owned(halo, size, vector));
    krill_end_exchange(context);
}

void krill_begin_summation(krill_context *context, const krill_halo *halo, size_t size,
                           const void *ghosts) {
    const krill_halo back = krill_reversed(halo);
    const krill_messages messages = to_ghosts(&back, size, ghosts, halo->packed);
    krill_post_messages(context, &messages);
}

void krill_end_summation(krill_context *context, const krill_halo *halo,
                         const krill_summation *summation, int32_t type, void *owned) {
    krill_await_messages(context);
    krill_add_offdiag(
        context, type,
        (krill_add_offdiag_args){.block = summation->copies, .ghosts = halo->packed, .y = owned});
}
