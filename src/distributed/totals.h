/* Reductions within an iteration, of numbers in the back end's memory. They are collective, and a
 * failure stays with the context. In a context with no ranks they do nothing. */
#ifndef KRILL_SRC_DISTRIBUTED_TOTALS_H
#define KRILL_SRC_DISTRIBUTED_TOTALS_H

#include "src/runtime/context.h"

/* Replaces sums by their totals. After a failure those are zero, which halts any method. */
void krill_sum_in_place(krill_context *context, double *sums, int32_t count);

/* The same for the first so many sums and maxima of the context's results. */
void krill_join_results_in_place(krill_context *context, int32_t sum_count, int32_t maxima_count);

#endif
