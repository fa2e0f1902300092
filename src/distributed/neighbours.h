/* What one round of a halo exchange is made of. */
#ifndef KRILL_SRC_DISTRIBUTED_NEIGHBOURS_H
#define KRILL_SRC_DISTRIBUTED_NEIGHBOURS_H

#include "src/distributed/transport.h"

/* A rank that owns a stretch of the ghosts, or is sent a stretch of `sent_items`, or both. */
typedef struct krill_neighbour {
    int32_t rank;
    int64_t first_ghost, ghosts;
    int64_t first_sent, sent;
} krill_neighbour;

/* `out` holds the neighbours' sent stretches and `in` their ghost stretches, or the other way round
 * if it goes `backwards`. */
typedef struct krill_messages {
    int32_t neighbour_count;
    const krill_neighbour *neighbours;
    bool backwards;
    size_t size; /* of an element */
    const void *out;
    void *in;
} krill_messages;

static inline size_t krill_bytes_in_stretches(const krill_messages *messages, bool of_ghosts) {
    if (messages->neighbour_count == 0) return 0;
    const krill_neighbour *last = &messages->neighbours[messages->neighbour_count - 1];
    return (size_t)(of_ghosts ? last->first_ghost + last->ghosts : last->first_sent + last->sent) *
           messages->size;
}

static inline size_t krill_bytes_out_of(const krill_messages *messages) {
    return krill_bytes_in_stretches(messages, messages->backwards);
}

static inline size_t krill_bytes_into(const krill_messages *messages) {
    return krill_bytes_in_stretches(messages, !messages->backwards);
}

/* The part of the round that is with its n-th neighbour. */
static inline krill_swap krill_swap_with(const krill_messages *messages, int32_t n) {
    const krill_neighbour *neighbour = &messages->neighbours[n];
    const bool back = messages->backwards;
    const size_t size = messages->size;
    krill_swap swap = {.rank = neighbour->rank,
                       .out_bytes = (size_t)(back ? neighbour->ghosts : neighbour->sent) * size,
                       .in_bytes = (size_t)(back ? neighbour->sent : neighbour->ghosts) * size};
    if (swap.out_bytes > 0)
        swap.out = (const char *)messages->out +
                   (size_t)(back ? neighbour->first_ghost : neighbour->first_sent) * size;
    if (swap.in_bytes > 0)
        swap.in = (char *)messages->in +
                  (size_t)(back ? neighbour->first_sent : neighbour->first_ghost) * size;
    return swap;
}

/* How the rounds of iterations, one at a time, reach the transport. */
typedef struct krill_passage {
    bool is_direct;
    size_t pinned_bytes; /* which only grow */
    char *pinned;
    krill_messages under_way;
} krill_passage;

#endif
