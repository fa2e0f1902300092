/* Off-diagonal blocks, as kernels/sparse/graph/offdiag.h has them. Nothing here is collective. */
#ifndef KRILL_SRC_DISTRIBUTED_OFFDIAG_H
#define KRILL_SRC_DISTRIBUTED_OFFDIAG_H

#include "kernels/sparse/graph/offdiag.h"
#include "src/distributed/halo.h"

/* Completes the block in `args`, which comes with its two counts of what is owned. Its arrays are
 * kept, with room for values of this size unless that is 0. `listed` may be null, or gets the kept
 * starts that its rows would have if they were whole. */
krill_status krill_find_offdiag(krill_context *context, krill_mark_offdiag_args *args, size_t size,
                                krill_csr *listed);

/* Takes its values from those of the matrix. */
void krill_load_offdiag(krill_context *context, int32_t type, const krill_offdiag_block *block,
                        const void *values);

void krill_add_offdiag(krill_context *context, int32_t type, krill_add_offdiag_args args);

/* What adds up the ghosts that have gone back to their owners. It is a kept pattern with a row for
 * each owned item, which lists that item and then its copies among those that arrive. Its
 * off-diagonal block has just the copies. */
typedef struct krill_summation {
    krill_csr terms;
    krill_offdiag_block copies;
} krill_summation;
krill_status krill_plan_summation(krill_context *context, const krill_halo *halo,
                                  krill_summation *made);

#endif
