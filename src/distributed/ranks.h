/* The ranks that share a context's work, their sums and maxima, and how they fail together.
 *
 * Every rank must make the same collective calls in the same order, up to its first failure. It may
 * then just return its status: krill_leave meets the other ranks in their next collective, which
 * gives them that status and message. From there on collectives communicate no more, and those
 * that return a status return that one. Code that goes on after a failure uses KRILL_TOGETHER.
 *
 * In a context with no ranks, all of this acts as on a single rank. */
#ifndef KRILL_SRC_DISTRIBUTED_RANKS_H
#define KRILL_SRC_DISTRIBUTED_RANKS_H

#include "src/distributed/agreement.h"
#include "src/distributed/neighbours.h"
#include "src/runtime/context.h"

enum { KRILL_MOST_GRAPHS = 64 };

struct krill_ranks {
    krill_agreement agreement;
    krill_passage passage;

    const struct krill_sharing *sharing; /* null unless the solver's ranks share rows */

    /* For stream.h: room for all ranks' sums, and the graphs that hold the communicator's work. */
    double *gathered;
    bool is_capturing;
    void *graphs[KRILL_MOST_GRAPHS];

    /* For the caller's own exchange: the vector that it is given, in the back end's memory and in
     * the one that it asks for. */
    void *whole, *callers_whole;
    bool has_called_back; /* whether an operator of the caller's has run since the last exchange */
};

/* Gives a context its ranks, which it releases when it closes. It becomes a user of the
 * connection. */
krill_status krill_attach_ranks(krill_context *context, krill_connection *connection);

/* The context goes on as a serial one. */
void krill_detach_ranks(krill_context *context);

/* Whether the context has ranks whose rows are numbered through, so that partitions and new halos
 * can be made. Not so with the caller's own exchange. */
bool krill_is_global(const krill_context *context);

int32_t krill_rank(const krill_context *context);
int32_t krill_rank_count(const krill_context *context);

/* Each replaces host numbers by their totals or maxima, with the same bits on every rank. Counts
 * are exact as doubles. */
krill_status krill_sum_over_ranks(krill_context *context, int32_t count, double *sums);
krill_status krill_max_over_ranks(krill_context *context, int32_t count, int64_t *maxima);

/* Sums and maxima in one reduction. */
krill_status krill_combine_over_ranks(krill_context *context, int32_t sum_count, double *sums,
                                      int32_t maximum_count, int64_t *maxima);

/* Waits for the context's results, with the first so many doubles of the sums, and maxima, taken
 * over all ranks.
 */
krill_status krill_fetch_totals(krill_context *context, int32_t sum_count, int32_t maxima_count,
                                krill_results *totals);

/* The same for results that this rank has fetched. */
krill_status krill_join_results(krill_context *context, int32_t sum_count, int32_t maxima_count,
                                krill_results *totals);

/* A magnitude as a number to take maxima of. krill_magnitude_noted gives it back. */
static inline int64_t krill_noted_magnitude(double magnitude) {
    int64_t bits = 0;
    __builtin_memcpy(&bits, &(double){fabs(magnitude)}, sizeof bits);
    return bits;
}

/* Sets *flag on every rank if it is set on any. */
krill_status krill_on_any_rank(krill_context *context, bool *flag);

/* Fails, saying that the ranks differ in `what`, unless all give the same value. */
krill_status krill_check_alike(krill_context *context, int64_t value, const char *what);

/* Succeeds only if every rank has come this far. */
krill_status krill_keep_in_step(krill_context *context);

/* For code that cannot return a status: if this one is a failure, tells the other ranks now. */
krill_status krill_fail_together(krill_context *context, krill_status status);

/* The status of `call`, made the same on every rank, after which collectives work again. These may
 * nest. If a rank has failed outside it, that failure lasts. */
#define KRILL_TOGETHER(context, call)                                                              \
    krill_end_together((context), (krill_begin_together(context), (call)))
void krill_begin_together(krill_context *context);
krill_status krill_end_together(krill_context *context, krill_status status);

/* Takes the context's ranks, for the caller to put back. Until then every sum is this rank's own.
 */
static inline krill_ranks *krill_part_from_ranks(krill_context *context) {
    krill_ranks *ranks = context->ranks;
    context->ranks = NULL;
    return ranks;
}

/* Begins a collective call of the solver's, as krill_agree_on_call does. */
krill_status krill_open_call(krill_context *context, krill_call call);

/* Lets the current call end without meeting the other ranks, so that one may make it alone. */
void krill_call_alone(krill_context *context);

/* The failure that the ranks have agreed on. */
krill_status krill_failure_of_ranks(const krill_context *context);

#endif
