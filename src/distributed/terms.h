/* A matrix from terms that may belong in the rows of any rank. Each function is collective. */
#ifndef KRILL_SRC_DISTRIBUTED_TERMS_H
#define KRILL_SRC_DISTRIBUTED_TERMS_H

#include "src/distributed/matrix.h"

/* In borrowed arrays, which the assembly gives back. */
typedef struct krill_terms {
    int64_t count, values;     /* the second are those of the caller's parts */
    int64_t *row_of, *columns; /* global, and -1 for what belongs nowhere */
    krill_indices source;
    bool may_leave; /* whether any rank may have some for another's rows */

    /* Rows of this rank's that get a 1 on the diagonal too. */
    int64_t unit_count;
    const int32_t *units;
} krill_terms;

/* Gives the matrix its halo, which comes with its partition, and its way for values. With the
 * caller's own exchange it comes whole, and must have the ghosts that the terms need. */
krill_status krill_assemble_terms(krill_context *context, const krill_terms *terms,
                                  krill_distributed_matrix *matrix, krill_assembly *assembly);

/* As krill_assemble_values, for a matrix that may have been made so. */
krill_status krill_assemble_rank_values(krill_context *context,
                                        const krill_distributed_matrix *matrix,
                                        const krill_assembly *assembly, int32_t type,
                                        const krill_array *parts, const void **assembled);

#endif
