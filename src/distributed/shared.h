/* Rows that several ranks share and sum. The lowest rank that has one owns it, and gets all of its
 * equation. On the others it is a copy, which stays in the matrix as a row of the identity, so that
 * whatever the caller gives for each row still fits. Within a solve, vectors are zero there. */
#ifndef KRILL_SRC_DISTRIBUTED_SHARED_H
#define KRILL_SRC_DISTRIBUTED_SHARED_H

#include "src/distributed/offdiag.h"

typedef struct krill_sharing {
    krill_halo halo; /* whose ghosts are the copies */
    int32_t *copies; /* their rows */
    krill_summation summation;
} krill_sharing;

/* Gives the context its sharing, from the number of each row's owner in a host's array. This and
 * those that return a status are collective. */
krill_status krill_share_rows(krill_context *context, const krill_partition *partition,
                              const int64_t *numbers);

static inline const krill_sharing *krill_sharing_of(const krill_context *context) {
    return context->ranks ? context->ranks->sharing : NULL;
}

/* Each takes a vector of the solver's, and does nothing unless it shares rows. The first zeros the
 * copies, and the second first adds them to their owners. The third gives them the owners' values.
 */
void krill_clear_copies(const krill_space *space, void *vector);
krill_status krill_sum_copies(const krill_space *space, void *vector);
krill_status krill_fill_copies(const krill_space *space, void *vector);

#endif
