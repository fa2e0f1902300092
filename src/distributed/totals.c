#include "src/distributed/totals.h"

#include "kernels/runtime/basics.h"
#include "src/distributed/stream.h"

#include <string.h>

void krill_sum_in_place(krill_context *context, double *sums, int32_t count) {
    if (!context->ranks) return;
    enum { AT_ONCE = KRILL_MAILBOX_BYTES / sizeof *sums };
    krill_backend *backend = context->backend;
    for (int32_t done = 0; done < count; done += KRILL_TALLY_SUMS) {
        const int32_t part = (int32_t)smaller(count - done, KRILL_TALLY_SUMS);
        if (context->ranks->is_capturing) {
            krill_stream_totals(context, sums + done, part, 0);
            continue;
        }
        const size_t bytes = (size_t)part * sizeof *sums;
        double totals[KRILL_TALLY_SUMS];
        krill_status status =
            krill_fail_together(context, krill_fetch(context, totals, sums + done, bytes));
        if (status == KRILL_SUCCESS) status = krill_sum_over_ranks(context, part, totals);
        if (status != KRILL_SUCCESS) memset(totals, 0, bytes);
        for (int32_t s = 0; s < part; s += AT_ONCE)
            backend->runtime.put(backend, sums + done + s, totals + s,
                                 (size_t)smaller(part - s, AT_ONCE) * sizeof *sums);
    }
}

void krill_join_results_in_place(krill_context *context, int32_t sum_count, int32_t maxima_count) {
    if (!context->ranks) return;
    krill_results totals;
    if (context->ranks->is_capturing)
        krill_stream_totals(context, context->results, 2 * KRILL_SUMS, maxima_count);
    else if (krill_fail_together(context, krill_fetch_totals(context, sum_count, maxima_count,
                                                             &totals)) == KRILL_SUCCESS)
        context->backend->runtime.put(context->backend, context->results, &totals, sizeof totals);
}
