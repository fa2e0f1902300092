/* Items numbered through the ranks in order. */
#ifndef KRILL_SRC_DISTRIBUTED_PARTITION_H
#define KRILL_SRC_DISTRIBUTED_PARTITION_H

#include "src/distributed/ranks.h"

typedef struct krill_partition {
    int64_t first, count; /* this rank's items */
    int64_t total;
    int64_t *starts; /* each rank's first, and the total; kept in the host's pool */
} krill_partition;

/* Collective. */
krill_status krill_make_partition(krill_context *context, int64_t count, krill_partition *made);

/* Agglomerates runs of ranks until each has at least so many items, or there is only one. The rank
 * with the most takes those of its run, and the items keep their numbers. */
void krill_agglomerate(const krill_context *context, int64_t least, krill_partition *partition);

int32_t krill_owner_of(const krill_context *context, const krill_partition *partition,
                       int64_t number);

/* How many ranks have any. */
int32_t krill_count_owners(const krill_context *context, const krill_partition *partition);

#endif
