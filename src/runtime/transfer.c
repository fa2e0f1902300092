/* A large array goes in pieces through a ring of pinned buffers: the device moves one while the
 * host's threads fill or empty the others. */
#include "src/runtime/transfer.h"

#include "src/runtime/error.h"

/* Below the first, the runtime's own staging is as fast. A device moves memory that is still in the
 * cores' caches at under half its speed, so the largest ring is more than those hold. */
enum { FEWEST_PINNED_BYTES = 1 << 16, MOST_HALVED_BYTES = 1 << 22, LARGEST_PIECE = 1 << 23 };
enum { RING = KRILL_MAILBOXES };

typedef struct transfer {
    krill_backend *host, *device;
    char *to, *ring;
    const char *from;
    size_t bytes, piece_bytes, pieces;
    krill_follower follower;
} transfer;

/* Returns false if there is no pinned memory to be had, which only makes the copy slower. */
static bool cut_into_pieces(krill_context *context, transfer *t) {
    t->piece_bytes = (size_t)divide_up((int64_t)t->bytes, t->bytes <= MOST_HALVED_BYTES ? 2 : RING);
    if (t->piece_bytes > LARGEST_PIECE) t->piece_bytes = LARGEST_PIECE;
    t->pieces = (size_t)divide_up((int64_t)t->bytes, (int64_t)t->piece_bytes);
    const size_t needed = (t->pieces < RING ? t->pieces : RING) * t->piece_bytes;
    if (context->pinned_bytes < needed) {
        if (context->pinned) t->device->runtime.release_pinned(t->device, context->pinned);
        context->pinned = t->device->runtime.allocate_pinned(t->device, needed);
        context->pinned_bytes = context->pinned ? needed : 0;
    }
    t->ring = context->pinned;
    return t->ring != NULL;
}

typedef struct piece {
    size_t offset, bytes;
    int32_t mailbox;
    char *buffer;
} piece;

static piece piece_of(const transfer *t, size_t number) {
    const size_t offset = number * t->piece_bytes;
    const size_t left = t->bytes - offset;
    return (piece){offset, left < t->piece_bytes ? left : t->piece_bytes, (int32_t)(number % RING),
                   t->ring + number % RING * t->piece_bytes};
}

static void upload(const transfer *t) {
    for (size_t number = 0; number < t->pieces; number++) {
        const piece next = piece_of(t, number);
        if (number >= RING) t->device->runtime.collect(t->device, next.mailbox, NULL, 0);
        t->host->runtime.copy(t->host, next.buffer, t->from + next.offset, next.bytes);
        t->device->runtime.send(t->device, next.mailbox, t->to + next.offset, next.buffer,
                                next.bytes);
        if (t->follower.follow) t->follower.follow(t->follower.user, next.offset + next.bytes);
    }
}

static void download(const transfer *t) {
    for (size_t number = 0, queued = 0; number < t->pieces; number++) {
        for (; queued < t->pieces && queued < number + RING; queued++) {
            const piece later = piece_of(t, queued);
            t->device->runtime.copy(t->device, later.buffer, t->from + later.offset, later.bytes);
            t->device->runtime.post(t->device, later.mailbox, NULL, 0);
        }
        const piece next = piece_of(t, number);
        t->device->runtime.collect(t->device, next.mailbox, NULL, 0);
        if (!t->device->failure)
            t->host->runtime.copy(t->host, t->to + next.offset, next.buffer, next.bytes);
    }
}

static krill_status cross(krill_context *context, void *to, const void *from, size_t bytes,
                          bool to_device, krill_follower follower) {
    KRILL_TRY(krill_wait(context));
    const double began = krill_seconds();
    transfer t = {.host = &context->host.backend,
                  .device = &context->device.backend,
                  .to = to,
                  .from = from,
                  .bytes = bytes,
                  .follower = follower};
    if (bytes >= FEWEST_PINNED_BYTES && cut_into_pieces(context, &t))
        (to_device ? upload : download)(&t);
    else
        t.device->runtime.copy(t.device, to, from, bytes);
    KRILL_TRY(krill_wait(context));
    context->transfer_seconds += krill_seconds() - began;
    return KRILL_SUCCESS;
}

krill_status krill_cross(krill_context *context, void *to, const void *from, size_t bytes,
                         bool to_device) {
    return cross(context, to, from, bytes, to_device, (krill_follower){NULL, NULL});
}

krill_status krill_upload(krill_context *context, void *to, const void *from, size_t bytes,
                          krill_follower follower) {
    return cross(context, to, from, bytes, true, follower);
}

void *krill_copy_from_host(krill_context *context, int64_t count, size_t size, const void *on_host,
                           krill_block_use use) {
    krill_backend *backend = context->backend;
    void *copy = krill_pool_take(context->pool, count, size, use);
    if (!copy || count == 0) return copy;
    backend->runtime.copy(backend, copy, on_host, (size_t)count * size);
    backend->runtime.wait(backend);
    return copy;
}

krill_status krill_copy_to_host(krill_context *context, int64_t count, size_t size,
                                const void *array, void **on_host) {
    *on_host = krill_borrow_on_host(context, count, size);
    if (!*on_host) return KRILL_ERROR_MEMORY;
    return count > 0 ? krill_fetch(context, *on_host, array, (size_t)count * size) : KRILL_SUCCESS;
}
