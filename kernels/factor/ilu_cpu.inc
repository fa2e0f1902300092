#include "kernels/factor/ilu.h"
#include "kernels/runtime/cpu/tasks.h"

#define await_pivot_rows(args, k, end) (end)
#include "kernels/factor/ilu.inc"

static void factor_rows_piece(const void *shared, krill_piece *piece) {
    const krill_factor_rows_args args = *(const krill_factor_rows_args *)shared;
    krill_maxima maxima = piece->totals.maxima;
    for (int64_t row = piece->begin;
         row < piece->end && !(args.may_stop && maxima.slot[KRILL_FIRST_BAD_PIVOT]); row++)
        factor_rows_at(&args, row, KRILL_ONE_LANE, &maxima);
    piece->totals.maxima = maxima;
}

static void factor_rows(krill_backend *backend, int64_t count, const krill_factor_rows_args *args) {
    (void)backend;
    const krill_maxima maxima = krill_cpu_run_tasks(count, &args->tasks, factor_rows_piece, args);
    krill_cpu_report(args->maxima, &maxima);
}

const krill_ilu_kernels KRILL_TYPED(ilu) = {.factor_rows = factor_rows};
