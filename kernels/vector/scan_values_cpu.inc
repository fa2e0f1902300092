#include "kernels/runtime/cpu/loops.h"
#include "kernels/runtime/scalar.inc"
#include "kernels/vector/scan.h"

KRILL_BODY void sum_runs_at(const krill_sum_runs_args *args, int64_t run) {
    const scalar *from = (const scalar *)args->from;
    const int64_t end = smaller((run + 1) * KRILL_SCAN_RUN, args->length);
    scalar sum = zero();
    for (int64_t i = run * KRILL_SCAN_RUN; i < end; i++) sum = plus(sum, from[i]);
    ((scalar *)args->run_sums)[run] = sum;
}

KRILL_BODY void scan_runs_at(const krill_scan_runs_args *args, int64_t run) {
    const scalar *from = (const scalar *)args->from;
    const scalar offset = args->run_offsets ? ((const scalar *)args->run_offsets)[run] : zero();
    const int64_t end = smaller((run + 1) * KRILL_SCAN_RUN, args->length);
    scalar sum = zero();
    for (int64_t i = run * KRILL_SCAN_RUN; i < end; i++) {
        const scalar next = plus(sum, from[i]);
        ((scalar *)args->to)[i] = plus(offset, args->inclusive ? next : sum);
        sum = next;
    }
}

KRILL_CPU_EACH(sum_runs)
KRILL_CPU_EACH(scan_runs)

const krill_scan_values_kernels KRILL_TYPED(scan_values) = {.sum_runs = sum_runs,
                                                            .scan_runs = scan_runs};
