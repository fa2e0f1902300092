#include "kernels/factor/ilu.inc"
#include "kernels/runtime/cpu/loops.h"

static void factor_rows(krill_backend *backend, int64_t count, const krill_factor_rows_args *args) {
    (void)backend;
    const krill_factor_rows_args unchanging = *args;
    krill_maxima maxima = {{0}};
    for (int64_t row = 0; row < count && !maxima.slot[KRILL_FIRST_BAD_PIVOT]; row++)
        factor_rows_at(&unchanging, row, KRILL_ONE_LANE, &maxima);
    krill_cpu_report(args->maxima, &maxima);
}

const krill_ilu_kernels KRILL_TYPED(ilu) = {.factor_rows = factor_rows};
