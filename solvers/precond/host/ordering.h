/* Fill-reducing orderings. order[k] is the unknown that goes at step k. */
#ifndef KRILL_SOLVERS_PRECOND_HOST_ORDERING_H
#define KRILL_SOLVERS_PRECOND_HOST_ORDERING_H

#include "solvers/precond/host/amd.h"

/* For pivots on the diagonal of the matrix whose row j is row row_of[j] of `a`, or if `row_of` is
 * null, of `a`. The fill is that of a symmetric pattern, and rough for singletons and dense rows.
 */
krill_status krill_order_pivots(krill_pool *pool, const krill_host_matrix *a, const int32_t *row_of,
                                int32_t *order, krill_fill *fill);

#endif
