/* The nested-dissection ordering of A + A^T, by METIS. Rows in a run that have the same columns, as
 * the unknowns of a node do, are ordered as one. */
#ifndef KRILL_DIRECT_DISSECTION_H
#define KRILL_DIRECT_DISSECTION_H

#include "direct/pattern.h"

/* The flops that a factorization must have for this to pay. */
double cost_of_dissection(const sparse_pattern *a);

/* The row for each step, to be freed. Null if the graph is too large for METIS's integers. */
int32_t *dissect(const sparse_pattern *a);

#endif
