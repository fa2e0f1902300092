/* The MC64 weighted bipartite matching, which solves the assignment problem on a sparse pattern. */
#ifndef KRILL_SOLVERS_PRECOND_ILUT_MC64_H
#define KRILL_SOLVERS_PRECOND_ILUT_MC64_H

#include "solvers/precond/host/host_matrix.h"

typedef struct krill_matching {
    int32_t *row_of; /* by column: always a permutation */
    int32_t missing; /* pairs that have no entry: the deficiency in structural rank */

    /* If none is missing, cost - row_dual - column_dual is 0 for the pairs, and nowhere less. */
    double *row_dual, *column_dual;
} krill_matching;

/* Pairs rows with columns at the least total cost. An entry of infinite cost counts as absent. The
 * caller gives the three arrays. On patterns with no locality that can take quadratic time, so once
 * `patience` entries have been scanned, the rest is paired whatever the cost and the duals. */
krill_status krill_mc64(krill_pool *pool, const krill_host_matrix *pattern, const double *cost,
                        int64_t patience, krill_matching *matching);

#endif
