/* From the caller's storage on one of several ranks to its assembly and its halo. */
#ifndef KRILL_SRC_DISTRIBUTED_ASSEMBLE_H
#define KRILL_SRC_DISTRIBUTED_ASSEMBLE_H

#include "src/distributed/lists.h"
#include "src/distributed/matrix.h"
#include "src/matrix/storage.h"

/* Collective. With no ranks it is krill_assemble_storage. */
krill_status krill_assemble_rank_storage(krill_context *context, const krill_storage *storage,
                                         const krill_rank_lists *lists,
                                         krill_distributed_matrix *matrix,
                                         krill_assembly *assembly);

#endif
