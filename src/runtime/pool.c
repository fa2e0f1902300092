#include "src/runtime/pool.h"

#include "src/runtime/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* More than any one call leaves behind. Calls of ever new sizes would pile them up without end. */
enum { MOST_IDLE_BLOCKS = 64 };

/* Of a slab's pieces: as strict as the runtimes' own. */
enum { ALIGNMENT = 512 };

/* By then the launches have cost about as much as it does to make a graph of them. */
enum { REPEATS_BEFORE_A_GRAPH = 3 };

static void make_idle(const krill_pool *pool, krill_block *block) {
    if (block->graph) pool->backend->runtime.destroy_graph(pool->backend, block->graph);
    block->graph = NULL;
    block->repeats = 0;
    block->use = KRILL_BLOCK_IDLE;
}

/* Joins the idle pieces that are neighbours. */
static void join_pieces(krill_pool *pool) {
    size_t count = 0;
    for (size_t b = 0; b < pool->count; b++) {
        const krill_block *block = &pool->blocks[b];
        krill_block *last = &pool->blocks[count > 0 ? count - 1 : 0];
        if (count > 0 && block->slab && block->slab == last->slab &&
            block->use == KRILL_BLOCK_IDLE && last->use == KRILL_BLOCK_IDLE)
            last->bytes += block->bytes;
        else
            pool->blocks[count++] = *block;
    }
    pool->count = count;
}

/* The smallest idle block that is large enough, and can be cut or wastes at most a quarter more. */
static krill_block *best_idle_block(const krill_pool *pool, size_t bytes) {
    krill_block *best = NULL;
    for (size_t b = 0; b < pool->count; b++) {
        krill_block *block = &pool->blocks[b];
        if (block->use == KRILL_BLOCK_IDLE && block->bytes >= bytes &&
            (block->slab || block->bytes - bytes <= bytes / 4) &&
            (!best || block->bytes < best->bytes))
            best = block;
    }
    return best;
}

static bool make_room_for_blocks(krill_pool *pool, size_t more) {
    if (pool->count + more <= pool->capacity) return true;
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

/* Returns whether there were any. */
static bool free_spare_blocks(krill_pool *pool) {
    bool has_any = false;
    for (size_t b = 0; b < pool->count; b++) {
        if (pool->blocks[b].use != KRILL_BLOCK_SPARE) continue;
        make_idle(pool, &pool->blocks[b]);
        has_any = true;
    }
    krill_pool_trim(pool);
    return has_any;
}

static krill_block *new_block(krill_pool *pool, size_t bytes) {
    krill_backend *backend = pool->backend;
    size_t idle = 0;
    for (size_t b = 0; b < pool->count; b++)
        idle += pool->blocks[b].use == KRILL_BLOCK_IDLE && !pool->blocks[b].slab;
    if (idle > MOST_IDLE_BLOCKS) krill_pool_trim(pool);
    if (!make_room_for_blocks(pool, 2)) return NULL;
    bool is_slab = bytes < pool->slab_bytes;
    void *data = backend->runtime.allocate(backend, is_slab ? pool->slab_bytes : bytes);
    if (!data) {
        is_slab = false;
        krill_pool_trim(pool);
        data = backend->runtime.allocate(backend, bytes);
    }
    if (!data && free_spare_blocks(pool)) data = backend->runtime.allocate(backend, bytes);
    if (!data) {
        krill_set_message("out of %s memory: %zu bytes were needed, with %zu already held",
                          backend->device == KRILL_ON_HOST ? "host" : "device", bytes, pool->bytes);
        return NULL;
    }
    if (is_slab) bytes = pool->slab_bytes;
    pool->bytes += bytes;
    if (pool->bytes > pool->peak_bytes) pool->peak_bytes = pool->bytes;
    pool->blocks[pool->count] =
        (krill_block){.data = data, .bytes = bytes, .slab = is_slab ? data : NULL};
    return &pool->blocks[pool->count++];
}

/* What the piece has beyond `bytes` becomes the next. */
static void cut_piece(krill_pool *pool, krill_block *piece, size_t bytes) {
    const size_t taken = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (taken >= piece->bytes) return;
    memmove(piece + 1, piece, (size_t)(pool->blocks + pool->count++ - piece) * sizeof *piece);
    piece[0].bytes = taken;
    piece[1].data = (char *)piece->data + taken;
    piece[1].bytes -= taken;
}

void *krill_pool_take(krill_pool *pool, int64_t count, size_t size, krill_block_use use) {
    size_t bytes = 1;
    if (count > 0 && size > 0 && __builtin_mul_overflow(count, size, &bytes)) {
        krill_set_message("out of memory: %" PRId64 " times %zu bytes were needed", count, size);
        return NULL;
    }
    join_pieces(pool);
    krill_block *block = best_idle_block(pool, bytes);
    if (block && block->slab) { /* to take any other idle block cannot fail */
        if (!make_room_for_blocks(pool, 1)) return NULL;
        block = best_idle_block(pool, bytes); /* the list may have moved */
    }
    if (!block) block = new_block(pool, bytes);
    if (!block) return NULL;
    if (block->slab) cut_piece(pool, block, bytes);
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
    if (block && block->use != KRILL_BLOCK_CALLERS) make_idle(pool, block);
}

void krill_pool_spare(krill_pool *pool, const void *data, const void *keeper) {
    krill_block *block = block_at(pool, data);
    block->use = KRILL_BLOCK_SPARE;
    block->owner = keeper;
}

void *krill_pool_take_back(krill_pool *pool, const void *keeper) {
    for (krill_block *block = pool->blocks; block < pool->blocks + pool->count; block++) {
        if (block->use != KRILL_BLOCK_SPARE || block->owner != keeper) continue;
        block->use = KRILL_BLOCK_KEPT;
        return block->data;
    }
    return NULL;
}

void krill_pool_repeat(krill_pool *pool, const void *data, void (*work)(const void *argument),
                       const void *argument) {
    krill_backend *backend = pool->backend;
    krill_block *block = block_at(pool, data);
    if (block->repeats <= REPEATS_BEFORE_A_GRAPH && block->repeats++ == REPEATS_BEFORE_A_GRAPH) {
        backend->runtime.begin_capture(backend);
        work(argument);
        block->graph = backend->runtime.end_capture(backend);
    }
    if (block->graph)
        backend->runtime.launch_graph(backend, block->graph);
    else
        work(argument);
}

static void free_block(krill_pool *pool, krill_block *block) {
    pool->backend->runtime.release(pool->backend, block->data);
    pool->bytes -= block->bytes;
    memmove(block, block + 1, (size_t)(pool->blocks + --pool->count - block) * sizeof *block);
}

static void free_idle_slabs(krill_pool *pool) {
    join_pieces(pool);
    for (size_t b = pool->count; b-- > 0;) {
        krill_block *block = &pool->blocks[b];
        if (block->use == KRILL_BLOCK_IDLE && block->slab == block->data &&
            (b + 1 == pool->count || block[1].slab != block->slab))
            free_block(pool, block);
    }
}

/* A piece only becomes idle. */
static void drop_block(krill_pool *pool, krill_block *block) {
    make_idle(pool, block);
    if (!block->slab) free_block(pool, block);
}

bool krill_pool_free(krill_pool *pool, const void *data, krill_block_use use) {
    krill_block *block = block_at(pool, data);
    if (!block || block->use != use) return false;
    drop_block(pool, block);
    free_idle_slabs(pool);
    return true;
}

void krill_pool_borrow_idle(krill_pool *pool) {
    for (krill_block *block = pool->blocks; block < pool->blocks + pool->count; block++)
        if (block->use == KRILL_BLOCK_IDLE && !block->slab) block->use = KRILL_BLOCK_BORROWED;
}

void krill_pool_give_back_borrowed(krill_pool *pool) {
    for (size_t b = 0; b < pool->count; b++)
        if (pool->blocks[b].use == KRILL_BLOCK_BORROWED) make_idle(pool, &pool->blocks[b]);
}

void krill_pool_free_owned(krill_pool *pool, const void *owner) {
    for (size_t b = pool->count; b-- > 0;)
        if (pool->blocks[b].use == KRILL_BLOCK_KEPT && pool->blocks[b].owner == owner)
            drop_block(pool, &pool->blocks[b]);
    free_idle_slabs(pool);
}

void krill_pool_give_back_owned(krill_pool *pool, const void *owner, krill_block_use use) {
    for (size_t b = 0; b < pool->count; b++)
        if (pool->blocks[b].use == use && pool->blocks[b].owner == owner)
            make_idle(pool, &pool->blocks[b]);
}

void krill_pool_trim(krill_pool *pool) {
    for (size_t b = pool->count; b-- > 0;)
        if (pool->blocks[b].use == KRILL_BLOCK_IDLE) drop_block(pool, &pool->blocks[b]);
    free_idle_slabs(pool);
}

void krill_pool_destroy(krill_pool *pool) {
    for (size_t b = 0; b < pool->count; b++) make_idle(pool, &pool->blocks[b]);
    krill_pool_trim(pool);
    free(pool->blocks);
    *pool = (krill_pool){.backend = NULL};
}
