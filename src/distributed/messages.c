#include "src/distributed/messages.h"

#include "src/distributed/relay.h"
#include "src/distributed/stream.h"
#include "src/runtime/error.h"

#include <inttypes.h>

/* krill_fetch has the first. Graphs use them all, but then no message passes the host. */
enum { MAILBOX = 1 };

static void start(krill_agreement *agreement, const krill_messages *messages) {
    const krill_connection *connection = agreement->connection;
    for (int32_t n = 0; n < messages->neighbour_count && agreement->failure == KRILL_SUCCESS; n++) {
        const krill_swap swap = krill_swap_with(messages, n);
        krill_check_transport(agreement, connection->transport->start(connection->link, &swap));
    }
}

static void finish(krill_agreement *agreement) {
    const krill_connection *connection = agreement->connection;
    if (agreement->failure == KRILL_SUCCESS)
        krill_check_transport(agreement, connection->transport->finish(connection->link));
}

krill_status krill_trade(krill_context *context, const int64_t *to, int64_t *from) {
    if (!krill_is_global(context)) return krill_relay_trade(context, to, from);
    krill_agreement *agreement = &context->ranks->agreement;
    const krill_connection *connection = agreement->connection;
    KRILL_TRY(krill_keep_in_step(context));
    return krill_check_transport(agreement,
                                 connection->transport->trade(connection->link, to, from));
}

krill_status krill_exchange_on_host(krill_context *context, const krill_messages *messages) {
    if (!krill_is_global(context)) return krill_relay_on_host(context, messages);
    if (krill_bytes_out_of(messages) > KRILL_LONGEST_MESSAGE)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                          "%zu bytes are due to other ranks at once, past the limit of %" PRIu64,
                          krill_bytes_out_of(messages), KRILL_LONGEST_MESSAGE);
    KRILL_TRY(krill_keep_in_step(context));
    start(&context->ranks->agreement, messages);
    finish(&context->ranks->agreement);
    return krill_failure_of_ranks(context);
}

/* The same round from and to `memory`, which has room for both ends. */
static krill_messages through(const krill_messages *messages, char *memory) {
    krill_messages staged = *messages;
    staged.out = memory;
    staged.in = memory + krill_bytes_out_of(messages);
    return staged;
}

krill_status krill_exchange_messages(krill_context *context, const krill_messages *messages) {
    krill_backend *backend = context->backend;
    if (context->ranks->passage.is_direct) {
        KRILL_TRY(krill_wait(context));
        return krill_exchange_on_host(context, messages);
    }
    const size_t out = krill_bytes_out_of(messages), in = krill_bytes_into(messages);
    char *memory = krill_borrow_on_host(context, 1, out + in);
    if (!memory) return KRILL_ERROR_MEMORY;
    const krill_messages staged = through(messages, memory);
    backend->runtime.copy(backend, memory, messages->out, out);
    KRILL_TRY(krill_wait(context));
    KRILL_TRY(krill_exchange_on_host(context, &staged));
    backend->runtime.copy(backend, messages->in, staged.in, in);
    krill_give_back_on_host(context, memory);
    return krill_wait(context);
}

krill_status krill_reserve_passage(krill_context *context, size_t bytes) {
    krill_backend *backend = context->backend;
    krill_passage *passage = &context->ranks->passage;
    if (bytes > KRILL_LONGEST_MESSAGE)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                          "an exchange of %zu bytes is past the limit of %" PRIu64, bytes,
                          KRILL_LONGEST_MESSAGE);
    if (passage->is_direct || bytes <= passage->pinned_bytes) return KRILL_SUCCESS;
    char *pinned = backend->runtime.allocate_pinned(backend, bytes);
    if (!pinned)
        return KRILL_FAIL(KRILL_ERROR_MEMORY, "out of pinned host memory: %zu bytes were needed",
                          bytes);
    if (passage->pinned) backend->runtime.release_pinned(backend, passage->pinned);
    passage->pinned = pinned;
    passage->pinned_bytes = bytes;
    return KRILL_SUCCESS;
}

/* The CPU's work is done already, so its messages start now. A GPU's start once the host has queued
 * the work that overlaps them, and has seen the device come this far. */
void krill_post_messages(krill_context *context, const krill_messages *messages) {
    krill_backend *backend = context->backend;
    krill_ranks *ranks = context->ranks;
    ranks->passage.under_way = *messages;
    if (messages->neighbour_count == 0) return;
    if (ranks->is_capturing) {
        krill_stream_messages(context, messages);
    } else if (backend->device == KRILL_ON_HOST) {
        start(&ranks->agreement, messages);
    } else {
        if (!ranks->passage.is_direct)
            backend->runtime.copy(backend, ranks->passage.pinned, messages->out,
                                  krill_bytes_out_of(messages));
        backend->runtime.post(backend, MAILBOX, NULL, 0);
    }
}

void krill_await_messages(krill_context *context) {
    krill_backend *backend = context->backend;
    krill_ranks *ranks = context->ranks;
    const krill_passage *passage = &ranks->passage;
    const krill_messages *messages = &passage->under_way;
    if (messages->neighbour_count == 0) return;
    if (ranks->is_capturing) {
        backend->runtime.join(backend);
        return;
    }
    const krill_messages sent = passage->is_direct ? *messages : through(messages, passage->pinned);
    if (backend->device != KRILL_ON_HOST) {
        backend->runtime.collect(backend, MAILBOX, NULL, 0);
        /* A transport must not be handed the memory of a device that has failed. */
        if (krill_fail_together(context, krill_device_status(context)) != KRILL_SUCCESS) return;
        start(&ranks->agreement, &sent);
    }
    finish(&ranks->agreement);
    if (!passage->is_direct)
        backend->runtime.copy(backend, messages->in, sent.in, krill_bytes_into(messages));
}
