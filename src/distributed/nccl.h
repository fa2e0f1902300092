/* A communicator of NCCL, or of RCCL, which has the same calls. The library is loaded when first
 * needed, so that Krill builds and runs without it. Calls that can fail return null, or why. */
#ifndef KRILL_SRC_DISTRIBUTED_NCCL_H
#define KRILL_SRC_DISTRIBUTED_NCCL_H

#include "src/distributed/neighbours.h"

typedef struct krill_nccl krill_nccl;

/* What one rank makes, and all join by. */
typedef struct krill_nccl_id {
    char bytes[128];
} krill_nccl_id;

/* Loads the library of that name. *made is for krill_close_nccl, after a failure too. */
const char *krill_load_nccl(const char *name, krill_nccl **made);
const char *krill_make_nccl_id(const krill_nccl *nccl, krill_nccl_id *id);

/* Collective, on the calling thread's current device. */
const char *krill_join_nccl(krill_nccl *nccl, krill_nccl_id id, int32_t rank, int32_t size);

/* Ends what is under way, with no help from other ranks. The graphs that hold its work must be
 * gone. Ignores null. */
void krill_close_nccl(krill_nccl *nccl);

/* Each queues work on a stream. `own` may be in its place in `all`. */
const char *krill_nccl_exchange(const krill_nccl *nccl, const krill_messages *messages,
                                void *stream);
const char *krill_nccl_gather(const krill_nccl *nccl, const void *own, void *all, size_t bytes,
                              void *stream);

/* A failure of work that was queued, such as one of the network. */
const char *krill_nccl_failure(const krill_nccl *nccl);

#endif
