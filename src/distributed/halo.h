/* A halo: the items of other ranks that this one refers to, and those of its own that they do.
 *
 * Local numbers count the owned items, then the ghosts in the order of their global numbers. Arrays
 * are in the back end's memory unless it says otherwise, and indices count from 0. */
#ifndef KRILL_SRC_DISTRIBUTED_HALO_H
#define KRILL_SRC_DISTRIBUTED_HALO_H

#include "kernels/sparse/graph/halo.h"
#include "src/distributed/partition.h"
#include "src/runtime/vector.h"

/* With the caller's own exchange a halo has no neighbours, and its ghosts' numbers are in no order,
 * with -1 for one that the exchange has left alone.
 *
 * A route is a halo that only carries items: its ghosts are what arrives, and have no numbers. */
typedef struct krill_halo {
    krill_partition partition; /* a copy that shares the starts; its count is of the owned items */
    int64_t ghosts;
    int64_t *ghost_numbers; /* global */

    int32_t neighbour_count;
    krill_neighbour *neighbours; /* on the host, by rank */
    bool backwards;              /* whether their two stretches have changed roles */
    int64_t sent;
    int32_t *sent_items; /* local numbers; if null, those after the owned ones */
    void *packed;        /* room for an iteration's sent items, side by side */
} krill_halo;

/* The length of a space's vectors on all ranks, and the global number of this rank's first row. */
static inline int64_t krill_rows_in_all(const krill_space *space) {
    return space->halo ? space->halo->partition.total : space->length;
}

static inline int64_t krill_first_row(const krill_space *space) {
    return space->halo ? space->halo->partition.first : 0;
}

/* The route on which a halo's ghosts go to their owners, to arrive in the order of its sent items.
 * It shares the halo's arrays. */
static inline krill_halo krill_reversed(const krill_halo *halo) {
    return (krill_halo){.partition = halo->partition,
                        .ghosts = halo->sent,
                        .neighbour_count = halo->neighbour_count,
                        .neighbours = halo->neighbours,
                        .backwards = !halo->backwards,
                        .sent = halo->ghosts};
}

/* Finds the neighbours of a halo that has its ghosts. This and the next are collective. A halo's
 * arrays are kept, on both sides. */
krill_status krill_connect_halo(krill_context *context, krill_halo *halo);

/* The route for so many items, each to the rank that a host's array names. It replaces those by the
 * items' places in what is sent, and has no owned items. */
krill_status krill_make_route(krill_context *context, int64_t count, int32_t *rank_of,
                              krill_halo *made);

/* Leaves the partition. */
void krill_give_back_halo(krill_context *context, const krill_halo *halo);

#endif
