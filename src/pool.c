#include "src/pool.h"

#include "src/error.h"

#include <inttypes.h>
#include <stdlib.h>

/* More than any one call leaves behind. Calls of ever new sizes would pile them up without end. */
enum { MOST_IDLE_BLOCKS = 64 };

/* The smallest idle block that is large enough, and wastes at most a quarter more. */
static krill_block *best_idle_block(const krill_pool *pool, size_t bytes) {
    krill_block *best = NULL;
    for (size_t b = 0; b < pool->count; b++) {
        krill_block *block = &pool->blocks[b];
        if (block->use == KRILL_BLOCK_IDLE && block->bytes >= bytes &&
            block->bytes - bytes <= bytes / 4 && (!best || block->bytes < best->bytes))
            best = block;
    }
    return best;
}

static bool make_room_for_block(krill_pool *pool) {
    if (pool->count < pool->capacity) return true;
    const size_t capacity = 2 * pool->capacity + 32;
    krill_block *blocks = realloc(pool->blocks, capacity * sizeof *blocks);
    if (!blocks) {
        krill_set_message("out of host memory: %zu bytes were needed", capacity * sizeof *blocks);
        return false;
    }
    pool->blocks = blocks;
    pool->capacity = capacity;
    return true;
}

static krill_block *new_block(krill_pool *pool, size_t bytes) {
    krill_backend *backend = pool->backend;
    size_t idle = 0;
    for (size_t b = 0; b < pool->count; b++) idle += pool->blocks[b].use == KRILL_BLOCK_IDLE;
    if (idle > MOST_IDLE_BLOCKS) krill_pool_trim(pool);
    if (!make_room_for_block(pool)) return NULL;
    void *data = backend->runtime.allocate(backend, bytes);
    if (!data) {
        krill_pool_trim(pool);
        data = backend->runtime.allocate(backend, bytes);
    }
    if (!data) {
        krill_set_message("out of %s memory: %zu bytes were needed, with %zu already held",
                          backend->device == KRILL_ON_HOST ? "host" : "device", bytes, pool->bytes);
        return NULL;
    }
    pool->bytes += bytes;
    if (pool->bytes > pool->peak_bytes) pool->peak_bytes = pool->bytes;
    pool->blocks[pool->count] = (krill_block){data, bytes, KRILL_BLOCK_IDLE, NULL};
    return &pool->blocks[pool->count++];
}

void *krill_pool_take(krill_pool *pool, int64_t count, size_t size, krill_block_use use) {
    size_t bytes = 1;
    if (count > 0 && size > 0 && __builtin_mul_overflow(count, size, &bytes)) {
        krill_set_message("out of memory: %" PRId64 " times %zu bytes were needed", count, size);
        return NULL;
    }
    krill_block *block = best_idle_block(pool, bytes);
    if (!block) block = new_block(pool, bytes);
    if (!block) return NULL;
    block->use = use;
    block->owner = pool->owner;
    return block->data;
}

static krill_block *block_at(const krill_pool *pool, const void *data) {
    for (size_t b = 0; b < pool->count; b++)
        if (pool->blocks[b].data == data) return &pool->blocks[b];
    return NULL;
}

void krill_pool_give_back(krill_pool *pool, const void *data) {
    krill_block *block = block_at(pool, data);
    if (block && block->use != KRILL_BLOCK_CALLERS) block->use = KRILL_BLOCK_IDLE;
}

/* The last block takes its place. */
static void free_block(krill_pool *pool, krill_block *block) {
    pool->backend->runtime.release(pool->backend, block->data);
    pool->bytes -= block->bytes;
    *block = pool->blocks[--pool->count];
}

bool krill_pool_free(krill_pool *pool, const void *data, krill_block_use use) {
    krill_block *block = block_at(pool, data);
    if (!block || block->use != use) return false;
    free_block(pool, block);
    return true;
}

void krill_pool_give_back_borrowed(krill_pool *pool) {
    for (size_t b = 0; b < pool->count; b++)
        if (pool->blocks[b].use == KRILL_BLOCK_BORROWED) pool->blocks[b].use = KRILL_BLOCK_IDLE;
}

void krill_pool_free_owned(krill_pool *pool, const void *owner) {
    for (size_t b = pool->count; b-- > 0;)
        if (pool->blocks[b].use == KRILL_BLOCK_KEPT && pool->blocks[b].owner == owner)
            free_block(pool, &pool->blocks[b]);
}

void krill_pool_give_back_owned(krill_pool *pool, const void *owner) {
    for (size_t b = 0; b < pool->count; b++)
        if (pool->blocks[b].use == KRILL_BLOCK_KEPT && pool->blocks[b].owner == owner)
            pool->blocks[b].use = KRILL_BLOCK_IDLE;
}

void krill_pool_trim(krill_pool *pool) {
    for (size_t b = pool->count; b-- > 0;)
        if (pool->blocks[b].use == KRILL_BLOCK_IDLE) free_block(pool, &pool->blocks[b]);
}

void krill_pool_destroy(krill_pool *pool) {
    for (size_t b = 0; b < pool->count; b++) pool->blocks[b].use = KRILL_BLOCK_IDLE;
    krill_pool_trim(pool);
    free(pool->blocks);
    *pool = (krill_pool){.backend = NULL};
}
