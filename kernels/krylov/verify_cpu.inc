#include "kernels/krylov/verify.inc"
#include "kernels/runtime/cpu/loops.h"

KRILL_CPU_WIDE_LOOP(weigh_rows, args.vector != NULL && args.weights.sizes, args.weights.held,
                    weigh_rows_at(args, i, totals.sums, &totals.maxima))

static void weigh_rows(krill_backend *backend, int64_t count, const krill_weigh_rows_args *args) {
    (void)backend;
    const krill_totals totals = krill_cpu_run(count, weigh_rows_piece, args);
    for (int32_t s = 0; s < KRILL_SUMS; s++) args->outcome.sums[s] = totals.sums[s];
    krill_cpu_report(args->maxima, &totals.maxima);
}

KRILL_CPU_EACH_TEAM(size_rows)
KRILL_CPU_EACH(make_probe)
KRILL_CPU_EACH(estimate_sizes)
KRILL_CPU_EACH(note_terms)
KRILL_CPU_MAX(range_sizes)
KRILL_CPU_WIDE_LOOP(count_hidden_rows, true, true, count_hidden_rows_at(args, i, totals.sums))
KRILL_CPU_KERNEL(count_hidden_rows,
                 krill_cpu_reduce(count, count_hidden_rows_piece, args, &args->outcome))
KRILL_CPU_EACH(scale_rows)
KRILL_CPU_EACH(spread_scales)
KRILL_CPU_EACH(size_by_fields)
KRILL_CPU_SUM(weigh_solution)
KRILL_CPU_EACH(settle_rows)
KRILL_CPU_WIDE_LOOP(begin_run, !args.weights.sizes, args.correction, begin_run_at(args, i))
KRILL_CPU_KERNEL(begin_run, krill_cpu_run(count, begin_run_piece, args))
KRILL_CPU_WIDE_LOOP(end_run, args.direction != NULL && args.correction && args.lags, args.z,
                    end_run_at(args, i, &totals.maxima))
KRILL_CPU_KERNEL(end_run, krill_cpu_find(count, end_run_piece, args, args->maxima))
KRILL_CPU_EACH(equilibrate)
KRILL_CPU_EACH(invert_sizes)

const krill_verify_kernels KRILL_TYPED(verify) = {.size_rows = size_rows,
                                                  .make_probe = make_probe,
                                                  .estimate_sizes = estimate_sizes,
                                                  .note_terms = note_terms,
                                                  .range_sizes = range_sizes,
                                                  .weigh_rows = weigh_rows,
                                                  .count_hidden_rows = count_hidden_rows,
                                                  .scale_rows = scale_rows,
                                                  .spread_scales = spread_scales,
                                                  .size_by_fields = size_by_fields,
                                                  .weigh_solution = weigh_solution,
                                                  .settle_rows = settle_rows,
                                                  .begin_run = begin_run,
                                                  .end_run = end_run,
                                                  .equilibrate = equilibrate,
                                                  .invert_sizes = invert_sizes};
