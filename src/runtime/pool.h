/* A back end's memory. Blocks that are given back wait to be used again, so a time loop stops
 * allocating after its first step. Work is queued in order, so a block can be reused at once. */
#ifndef KRILL_SRC_RUNTIME_POOL_H
#define KRILL_SRC_RUNTIME_POOL_H

#include "kernels/runtime/backend.h"

typedef enum krill_block_use {
    KRILL_BLOCK_IDLE,
    KRILL_BLOCK_BORROWED, /* until the end of the current call, at most */
    KRILL_BLOCK_KEPT,
    KRILL_BLOCK_SPARE,  /* kept until memory runs out */
    KRILL_BLOCK_CALLERS /* from krill_allocate */
} krill_block_use;

typedef struct krill_block {
    void *data;
    size_t bytes;
    krill_block_use use;
    const void *owner;
    const void *slab; /* the allocation that it is a piece of, or null if it has its own */
    int32_t repeats;  /* these two are krill_pool_repeat's */
    void *graph;
} krill_block;

typedef struct krill_pool {
    krill_backend *backend;
    const void *owner; /* of the blocks that are taken now, or null */

    /* While this is set, smaller blocks are cut from allocations of this size. That spares calls to
     * the driver, but a slab is freed only when all of it is idle. */
    size_t slab_bytes;

    krill_block *blocks; /* the pieces of a slab follow each other in order */
    size_t count, capacity;
    size_t bytes, peak_bytes; /* idle blocks included */
} krill_pool;

/* Room for `count` elements, even none. Returns null, with the message set, if memory ran out. */
void *krill_pool_take(krill_pool *pool, int64_t count, size_t size, krill_block_use use);

/* Makes a borrowed or kept block idle. Ignores any other address. */
void krill_pool_give_back(krill_pool *pool, const void *data);

/* Frees a block at once, as far as its slab allows. Returns whether `data` was one in that use. */
bool krill_pool_free(krill_pool *pool, const void *data, krill_block_use use);

/* Lets the pool free a kept block if it finds no other memory. The second function keeps it again,
 * and gives its address, or null if it is gone. A `keeper` has one such block at most. */
void krill_pool_spare(krill_pool *pool, const void *data, const void *keeper);
void *krill_pool_take_back(krill_pool *pool, const void *keeper);

/* Calls work(argument), which must queue the same kernels for as long as the block at `data` is
 * kept. After a few calls a graph takes its place, and ends with the block. For a GPU only. */
void krill_pool_repeat(krill_pool *pool, const void *data, void (*work)(const void *argument),
                       const void *argument);

/* Saves the idle blocks, other than pieces of slabs, for the next call. */
void krill_pool_borrow_idle(krill_pool *pool);

void krill_pool_give_back_borrowed(krill_pool *pool);

/* Frees the kept blocks of one owner. */
void krill_pool_free_owned(krill_pool *pool, const void *owner);

/* Makes those that it has in this use idle. */
void krill_pool_give_back_owned(krill_pool *pool, const void *owner, krill_block_use use);

/* Frees the idle blocks. */
void krill_pool_trim(krill_pool *pool);

/* Frees every block, in use or not. */
void krill_pool_destroy(krill_pool *pool);

#endif
