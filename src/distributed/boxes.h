/* A stencil on a box that the ranks have cut into boxes of their own. */
#ifndef KRILL_SRC_DISTRIBUTED_BOXES_H
#define KRILL_SRC_DISTRIBUTED_BOXES_H

#include "kernels/sparse/convert/storage.h"
#include "src/distributed/partition.h"

/* Checks that the boxes fill the whole one, and borrows the global numbers of this box's ghosts on
 * the host. Those outside the whole are -1. `corner` is the place of its first cell. Collective. */
krill_status krill_number_by_boxes(krill_context *context, const krill_storage_shape *shape,
                                   const int64_t corner[3], const krill_partition *partition,
                                   int64_t **numbers, int64_t *count);

#endif
