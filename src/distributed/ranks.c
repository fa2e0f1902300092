#include "src/distributed/ranks.h"

#include "src/runtime/error.h"

#include <string.h>

bool krill_is_global(const krill_context *context) {
    return context->ranks && context->ranks->agreement.connection->transport->start;
}

int32_t krill_rank(const krill_context *context) {
    return context->ranks ? context->ranks->agreement.connection->place.rank : 0;
}

int32_t krill_rank_count(const krill_context *context) {
    return context->ranks ? context->ranks->agreement.connection->place.size : 1;
}

static int32_t at_most(int32_t count, int32_t most) {
    return count < most ? count : most;
}

krill_status krill_combine_over_ranks(krill_context *context, int32_t sum_count, double *sums,
                                      int32_t maximum_count, int64_t *maxima) {
    if (!context->ranks) return KRILL_SUCCESS;
    int32_t summed = 0;
    int32_t compared = 0;
    do {
        krill_tally tally;
        const int32_t terms = tally.sum_count = at_most(sum_count - summed, KRILL_TALLY_SUMS);
        const int32_t rivals = tally.maximum_count =
            at_most(maximum_count - compared, KRILL_TALLY_MAXIMA);
        memset(tally.maxima, 0, sizeof tally.maxima);
        for (int32_t s = 0; s < terms; s++) tally.sums[s] = sums[summed + s];
        for (int32_t m = 0; m < rivals; m++) tally.maxima[m] = maxima[compared + m];
        KRILL_TRY(krill_reduce(&context->ranks->agreement, krill_device_status(context), &tally));
        for (int32_t s = 0; s < terms; s++) sums[summed++] = tally.sums[s];
        for (int32_t m = 0; m < rivals; m++) maxima[compared++] = tally.maxima[m];
    } while (summed < sum_count || compared < maximum_count);
    return KRILL_SUCCESS;
}

krill_status krill_sum_over_ranks(krill_context *context, int32_t count, double *sums) {
    return krill_combine_over_ranks(context, count, sums, 0, NULL);
}

krill_status krill_max_over_ranks(krill_context *context, int32_t count, int64_t *maxima) {
    return krill_combine_over_ranks(context, 0, NULL, count, maxima);
}

krill_status krill_on_any_rank(krill_context *context, bool *flag) {
    double count = *flag;
    KRILL_TRY(krill_sum_over_ranks(context, 1, &count));
    *flag = count > 0;
    return KRILL_SUCCESS;
}

krill_status krill_check_alike(krill_context *context, int64_t value, const char *what) {
    /* The complement reverses the order, and cannot overflow. */
    int64_t bounds[2] = {value, (int64_t) ~(uint64_t)value};
    KRILL_TRY(krill_max_over_ranks(context, 2, bounds));
    if ((uint64_t)bounds[0] == ~(uint64_t)bounds[1]) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_SIZE, "the ranks differ in %s", what);
}

krill_status krill_keep_in_step(krill_context *context) {
    return krill_combine_over_ranks(context, 0, NULL, 0, NULL);
}

krill_status krill_fail_together(krill_context *context, krill_status status) {
    if (!context->ranks || status == KRILL_SUCCESS) return status;
    return krill_reduce(&context->ranks->agreement, status, &(krill_tally){.failure = 0});
}

void krill_begin_together(krill_context *context) {
    if (context->ranks) context->ranks->agreement.depth++;
}

krill_status krill_end_together(krill_context *context, krill_status status) {
    if (!context->ranks) return status;
    krill_agreement *agreement = &context->ranks->agreement;
    status = krill_meet(agreement, status == KRILL_SUCCESS ? krill_device_status(context) : status);
    agreement->depth--;
    return status;
}

krill_status krill_fetch_totals(krill_context *context, int32_t sum_count, int32_t maxima_count,
                                krill_results *totals) {
    KRILL_TRY(krill_fetch(context, totals, context->results, sizeof *totals));
    return krill_join_results(context, sum_count, maxima_count, totals);
}

krill_status krill_join_results(krill_context *context, int32_t sum_count, int32_t maxima_count,
                                krill_results *totals) {
    if (!context->ranks) return KRILL_SUCCESS;
    double sums[2 * KRILL_SUMS];
    int64_t maxima[2 * KRILL_MAXIMA];
    memcpy(sums, totals->sums, sizeof sums);
    memcpy(maxima, totals->maxima, sizeof maxima);
    KRILL_TRY(krill_combine_over_ranks(context, sum_count, sums, maxima_count, maxima));
    memcpy(totals->sums, sums, sizeof sums);
    memcpy(totals->maxima, maxima, sizeof maxima);
    return KRILL_SUCCESS;
}

krill_status krill_open_call(krill_context *context, krill_call call) {
    return context->ranks ? krill_agree_on_call(&context->ranks->agreement, call) : KRILL_SUCCESS;
}

void krill_call_alone(krill_context *context) {
    if (context->ranks) context->ranks->agreement.is_alone = true;
}

krill_status krill_failure_of_ranks(const krill_context *context) {
    return context->ranks ? krill_agreed_status(&context->ranks->agreement) : KRILL_SUCCESS;
}

static krill_status leave(krill_context *context, krill_status status) {
    krill_agreement *agreement = &context->ranks->agreement;
    if (!agreement->is_alone) return krill_meet(agreement, status);
    agreement->is_alone = false;
    return status;
}

void krill_detach_ranks(krill_context *context) {
    char *pinned = context->ranks->passage.pinned;
    if (pinned) context->backend->runtime.release_pinned(context->backend, pinned);
    krill_disconnect(krill_part_from_ranks(context)->agreement.connection);
}

krill_status krill_attach_ranks(krill_context *context, krill_connection *connection) {
    static const krill_rank_calls calls = {krill_failure_of_ranks, leave, krill_detach_ranks};
    krill_ranks *ranks = krill_pool_take(&context->host.pool, 1, sizeof *ranks, KRILL_BLOCK_KEPT);
    if (!ranks) return KRILL_ERROR_MEMORY;
    const int32_t aware = context->options.gpu_aware;
    *ranks = (krill_ranks){.agreement = {.connection = connection}};
    ranks->passage.is_direct = context->backend == &context->host.backend ||
                               aware == KRILL_GPU_AWARE_YES ||
                               (aware == KRILL_AUTO && connection->place.takes_device_memory);
    connection->users++;
    context->ranks = ranks;
    context->rank_calls = &calls;
    return KRILL_SUCCESS;
}
