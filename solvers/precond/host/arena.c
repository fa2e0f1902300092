#include "solvers/precond/host/arena.h"

#include <string.h>

static void *take_unset(krill_arena *arena, int64_t count, size_t size) {
    if (arena->ran_out) return NULL;
    krill_pool *pool = arena->pool;
    const void *owner = pool->owner;
    pool->owner = arena;
    void *data = krill_pool_take(pool, count, size, KRILL_BLOCK_KEPT);
    pool->owner = owner;
    arena->ran_out = !data;
    return data;
}

void *krill_arena_take(krill_arena *arena, int64_t count, size_t size) {
    void *data = take_unset(arena, count, size);
    return data ? memset(data, 0, (size_t)count * size) : NULL;
}

void *krill_arena_copy(krill_arena *arena, const void *from, int64_t count, size_t size) {
    void *data = take_unset(arena, count, size);
    return data ? memcpy(data, from, (size_t)count * size) : NULL;
}

void *krill_arena_grow(krill_arena *arena, void *data, int64_t used, int64_t count, size_t size) {
    void *moved = take_unset(arena, count, size);
    if (!moved) return data;
    if (!data) return moved;
    memcpy(moved, data, (size_t)used * size);
    krill_pool_free(arena->pool, data, KRILL_BLOCK_KEPT);
    return moved;
}

krill_status krill_arena_close(krill_arena *arena, krill_status status) {
    krill_pool_free_owned(arena->pool, arena);
    return arena->ran_out ? KRILL_ERROR_MEMORY : status;
}
