/* Nodes: the groups of up to `block` rows that belong to one point of the mesh. A row's slot is its
 * node times `block`, plus its direction. */
#ifndef KRILL_KERNELS_AMG_NODES_H
#define KRILL_KERNELS_AMG_NODES_H

#include "kernels/runtime/types.h"

enum { KRILL_NO_ROW = -1 };

/* The first two maps are null if each row is its own slot. The ghosts' nodes follow the others. The
 * last two maps are theirs, from the first ghost and its slot on, and null for single unknowns. */
typedef struct krill_nodes {
    int32_t block;
    int64_t count;
    int32_t *slot_of_row, *row_of_slot;
    int32_t *slot_of_ghost, *ghost_of_slot;
} krill_nodes;

#endif
