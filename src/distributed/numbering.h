/* Local and global numbers of items. Nothing here is collective. Arrays are in the back end's
 * memory unless it says otherwise. */
#ifndef KRILL_SRC_DISTRIBUTED_NUMBERING_H
#define KRILL_SRC_DISTRIBUTED_NUMBERING_H

#include "src/distributed/halo.h"

/* The numbering in which each item has its global number. */
#define KRILL_GLOBAL ((krill_numbering){0, INT64_MAX, 0, NULL})

/* Numbers of items, of which the negative ones stand for none. */
typedef struct krill_items {
    int64_t count;
    krill_indices numbers;
    krill_numbering numbering;
} krill_items;

static inline krill_numbering krill_numbering_of(const krill_halo *halo) {
    return (krill_numbering){halo->partition.first, halo->partition.count, halo->ghosts,
                             halo->ghost_numbers};
}

static inline krill_items krill_global_items(int64_t count, const int64_t *numbers) {
    return (krill_items){count, {(void *)numbers, true, 0}, KRILL_GLOBAL};
}

/* Writes the items' numbers in another numbering, or -1 where it lacks them. It may work in place.
 */
void krill_change_numbering(krill_context *context, krill_items items, krill_numbering numbering,
                            krill_indices to);

/* Lists the items that this rank does not own, in their order, repeats included, in borrowed memory
 * of the back end's: their global numbers, or else their places. */
krill_status krill_find_strangers(krill_context *context, const krill_partition *partition,
                                  krill_items items, bool lists_places, int64_t **strangers,
                                  int64_t *found);

/* Each starts a halo, with its ghosts but no neighbours. The first takes the strangers among the
 * lists of items, each with the `width` - 1 after it. The second takes all of so many global
 * numbers, even this rank's own, and gives the ghost that each has become, from 0. Those two arrays
 * are the host's. */
krill_status krill_find_ghosts(krill_context *context, const krill_partition *partition,
                               int32_t lists, const krill_items *items, int32_t width,
                               krill_halo *made);
krill_status krill_name_ghosts(krill_context *context, const krill_partition *partition,
                               int64_t count, const int64_t *numbers, int32_t *ghost_of,
                               krill_halo *made);

/* A whole halo for the strangers among the items, whose local numbers it writes. Collective. */
krill_status krill_make_halo_of(krill_context *context, const krill_partition *partition,
                                krill_items items, int32_t *local, krill_halo *made);

#endif
