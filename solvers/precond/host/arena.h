/* Host memory from a context's pool that is freed all at once. It is many times the size of the
 * matrix, too much to leave idle in the pool. */
#ifndef KRILL_SOLVERS_PRECOND_HOST_ARENA_H
#define KRILL_SOLVERS_PRECOND_HOST_ARENA_H

#include "src/runtime/pool.h"

#include <krill/status.h>

/* Its address marks its blocks in the pool, so it must not move while it holds any. */
typedef struct krill_arena {
    krill_pool *pool;
    bool ran_out; /* whether any request has failed, which set the message */
} krill_arena;

/* Zeroed. Null if memory ran out, now or earlier. */
void *krill_arena_take(krill_arena *arena, int64_t count, size_t size);

void *krill_arena_copy(krill_arena *arena, const void *from, int64_t count, size_t size);

/* Moves the first `used` elements to a block of `count`, whose rest is not set. If memory runs out
 * the old block is returned. */
void *krill_arena_grow(krill_arena *arena, void *data, int64_t used, int64_t count, size_t size);

/* Frees every block, and leaves the arena usable. Returns `status`, unless memory ran out. */
krill_status krill_arena_close(krill_arena *arena, krill_status status);

#endif
