/* Sums and halos that are ordered on a GPU's stream, for transport=nccl. Only captured graphs hold
 * them, and all else goes through the connection's own transport.
 *
 * A graph may wait for a rank that has failed. So while graphs run, the host watches for an alarm,
 * at which every rank ends its communicator. The system then goes on without one. */
#ifndef KRILL_SRC_DISTRIBUTED_STREAM_H
#define KRILL_SRC_DISTRIBUTED_STREAM_H

#include "kernels/runtime/doubling.h"
#include "src/distributed/ranks.h"

/* Collective. It does nothing unless the context is a GPU's, and has that option. */
krill_status krill_open_stream_order(krill_context *context);

static inline bool krill_orders_on_stream(const krill_context *context) {
    return context->ranks && context->ranks->gathered;
}

/* With no ranks, the rest are just the back end's calls. With ranks, those that take part in a
 * capture or a run of graphs are collective. */

/* Returns a graph of what `work` queues, or null if some rank is not `able`, or it cannot be made.
 */
void *krill_capture_graph(krill_context *context, bool is_able, void (*work)(void *argument),
                          void *argument);
void krill_destroy_graph(krill_context *context, void *graph);

/* The first leaves *runs set only if it is on all ranks. Then graphs may be launched, and their
 * posts collected, up to the last, which is given the status so far. */
krill_status krill_begin_graphs(krill_context *context, bool *runs);
krill_status krill_collect_from_graphs(krill_context *context, int32_t mailbox, void *to,
                                       size_t bytes);
krill_status krill_end_graphs(krill_context *context, krill_status status);

/* Within a capture. */

/* Sends them beside the work that follows, up to the back end's `join`. */
void krill_stream_messages(krill_context *context, const krill_messages *messages);

/* Replaces so many sums, and the maxima after them, by those of all ranks. They fit a tally's sums.
 */
void krill_stream_totals(krill_context *context, void *words, int32_t sums, int32_t maxima);

/* A method's sums need no copy if it puts them in this place. The second gathers those of all. */
enum { KRILL_STEP_SUMS = 2 * KRILL_SUMS };
double *krill_place_of_step_sums(const krill_context *context);
krill_gathered krill_stream_step_sums(krill_context *context);

#endif
