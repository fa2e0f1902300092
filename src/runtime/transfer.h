/* Copies between host and device memory. */
#ifndef KRILL_SRC_RUNTIME_TRANSFER_H
#define KRILL_SRC_RUNTIME_TRANSFER_H

#include "src/runtime/context.h"

/* Waits for earlier work, then for the copy, and adds its time to the context's. The device side
 * must be open. */
krill_status krill_cross(krill_context *context, void *to, const void *from, size_t bytes,
                         bool to_device);

/* It may queue work on so many bytes from the start of a copy, which then runs while the host
 * prepares the next piece. */
typedef struct krill_follower {
    void (*follow)(void *user, size_t bytes);
    void *user;
} krill_follower;

/* The same to the device, with a follower. That may never hear of the last bytes. */
krill_status krill_upload(krill_context *context, void *to, const void *from, size_t bytes,
                          krill_follower follower);

/* A copy of a host's array in the back end's memory, after which the host's may be reused. Null,
 * with the message set, if there is no room. */
void *krill_copy_from_host(krill_context *context, int64_t count, size_t size, const void *on_host,
                           krill_block_use use);

/* Waits for a copy of the back end's array in borrowed memory of the host's. */
krill_status krill_copy_to_host(krill_context *context, int64_t count, size_t size,
                                const void *array, void **on_host);

#endif
