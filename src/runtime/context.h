/* The context: the back end that computes, its memory, and the frame around every public call. */
#ifndef KRILL_SRC_RUNTIME_CONTEXT_H
#define KRILL_SRC_RUNTIME_CONTEXT_H

#include "kernels/runtime/clock.h"
#include "kernels/runtime/environment.h"
#include "src/runtime/options.h"
#include "src/runtime/pool.h"

#include <krill/context.h>

/* A back end with its memory. */
typedef struct krill_side {
    krill_backend backend;
    krill_pool pool; /* its backend is null while the side is closed */
} krill_side;

/* Where kernels leave their small results. */
typedef struct krill_results {
    double sums[2][KRILL_SUMS];
    krill_maxima maxima[2];
    int64_t overflowed; /* set by a sum or scan that nothing waited for, until that is reported */
} krill_results;

/* A staged array that goes back to the caller when the call ends. */
enum { KRILL_MAX_OUTPUTS = 8 };
typedef struct krill_output {
    krill_array array;
    int64_t count;
    const void *data;
} krill_output;

typedef struct krill_ranks krill_ranks;

/* What a context asks of its ranks: the failure that they have agreed on, the meeting that ends a
 * call, and their release. */
typedef struct krill_rank_calls {
    krill_status (*failure)(const krill_context *context);
    krill_status (*leave)(krill_context *context, krill_status status);
    void (*release)(krill_context *context);
} krill_rank_calls;

struct krill_context {
    /* The side that does not compute only packs and copies the caller's arrays. In a CPU context
     * the device side opens when the first device array arrives. */
    krill_side host, device;
    krill_backend *backend; /* of the side that computes */
    krill_pool *pool;
    krill_results *results; /* in its memory */

    krill_context_options options;
    double transfer_seconds; /* spent moving arrays between host and device */
    bool has_stream;         /* whether work goes to `stream`, or to the back end's own */
    void *stream;

    bool may_have_overflowed; /* whether the next wait must look at results->overflowed */

    char *pinned; /* through which host arrays reach the device */
    size_t pinned_bytes;

    /* Of the current call. */
    krill_status
        callback_status; /* the first failure in or around a callback, whose message is set */
    fenv_t callers_fenv;
    bool staged_from_host;
    int32_t outputs_staged;
    krill_output outputs[KRILL_MAX_OUTPUTS];

    krill_ranks *ranks; /* null on a single rank */
    const krill_rank_calls *rank_calls;
};

/* Opens a context on the back end that the options name. For `auto` that is the GPU if there is one
 * and `gpu_pays`. Unless the options name one, `device` is the GPU's number, or negative for the
 * thread's current one. */
krill_status krill_context_open(const krill_context_options *options, bool gpu_pays, int32_t device,
                                krill_context **context);

/* One on the CPU that prints nothing, for work of the library's own. */
krill_status krill_open_host_context(krill_context **context);

void krill_context_set_options(krill_context *context, const krill_context_options *options);

/* Sends later work to a stream of the caller's. */
void krill_use_stream(krill_context *context, void *stream);

/* The device side, opened if need be on that GPU, or on the current one if `device` is negative. */
krill_status krill_device_side(krill_context *context, int32_t device, krill_side **side);

/* The side that holds an address, opened if need be. */
krill_status krill_side_of(krill_context *context, const void *data, krill_side **side);

/* Between these two the context's device is current and no floating-point exception traps. Leaving
 * gives back what was borrowed, meets the other ranks, and returns `status` unless the device or
 * one of them has failed. */
void krill_enter(krill_context *context);
krill_status krill_leave(krill_context *context, krill_status status);

/* Memory until it is given back or the context closes, and until the call ends. Null, with the
 * message set, if there is none. */
static inline void *krill_keep(krill_context *context, int64_t count, size_t size) {
    return krill_pool_take(context->pool, count, size, KRILL_BLOCK_KEPT);
}

static inline void *krill_borrow(krill_context *context, int64_t count, size_t size) {
    return krill_pool_take(context->pool, count, size, KRILL_BLOCK_BORROWED);
}

static inline void *krill_borrow_on_host(krill_context *context, int64_t count, size_t size) {
    return krill_pool_take(&context->host.pool, count, size, KRILL_BLOCK_BORROWED);
}

/* Ignores null, and the caller's own arrays. */
static inline void krill_give_back(krill_context *context, const void *data) {
    krill_pool_give_back(context->pool, data);
}

static inline void krill_give_back_on_host(krill_context *context, const void *data) {
    krill_pool_give_back(&context->host.pool, data);
}

/* Makes what both sides keep from now on belong to `owner`, which may be null. Returns the last. */
const void *krill_set_owner(krill_context *context, const void *owner);

/* Makes what an owner has in this use idle, on both sides. */
static inline void krill_give_back_owned(krill_context *context, const void *owner,
                                         krill_block_use use) {
    krill_pool_give_back_owned(&context->host.pool, owner, use);
    krill_pool_give_back_owned(&context->device.pool, owner, use);
}

/* Frees all that an owner keeps on both sides, and the owner itself, a block that the host keeps.
 */
void krill_free_owner(krill_context *context, const void *owner);

/* Gives back what was borrowed, and frees all idle memory on both sides. */
void krill_context_trim(krill_context *context);

/* The failure of any work so far, on the device, in a callback or on another rank, that is known
 * of. */
krill_status krill_device_status(const krill_context *context);

/* Waits for all queued work. This and the next report an overflow in that work, once. */
krill_status krill_wait(krill_context *context);

/* Waits for a few bytes from the back end's memory. */
krill_status krill_fetch(krill_context *context, void *to, const void *from, size_t bytes);

/* The context's two sets of maxima, cleared. */
krill_maxima *krill_zeroed_maxima(krill_context *context);

#endif
