#include "kernels/sparse/spmv/csrmv.h"
#include "kernels/sparse/spmv/row_sums_cpu.inc"

/* The inner loop is compiled for each constant `wide` and `extended`. */
KRILL_BODY void csrmv_rows(const krill_csrmv_args *args, int64_t row, int64_t last, int32_t wide,
                           bool extended) {
    const krill_indices columns = {args->pattern.columns.data, wide, args->pattern.columns.base};
    const scalar *values = args->values;
    const scalar *x = args->x;
    scalar *y = args->y;
    const scalar alpha = value_of(args->alpha);
    const scalar beta = value_of(args->beta);
    for (; row < last; row++) {
        const int64_t end = index_at(args->pattern.row_start, row + 1);
        row_sum sum = empty_row_sum();
        for (int64_t k = index_at(args->pattern.row_start, row); k < end; k++)
            add_to_row(&sum, extended, args->conjugate, values[k], x[index_at(columns, k)]);
        store_row(&sum, extended, alpha, beta, &y[row]);
    }
}

KRILL_CPU_FUSING static void extended_csrmv_rows(const krill_csrmv_args *shared, int64_t first,
                                                 int64_t last) {
    const krill_csrmv_args args = *shared;
    csrmv_rows(&args, first, last, args.pattern.columns.wide, true);
}

static void csrmv_piece(const void *shared, krill_piece *piece) {
    const krill_csrmv_args args = *(const krill_csrmv_args *)shared;
    const int64_t first = rows_ended(&args.pattern, piece->begin);
    const int64_t last = rows_ended(&args.pattern, piece->end);
    if (args.extended)
        extended_csrmv_rows(shared, first, last);
    else if (args.pattern.columns.wide)
        csrmv_rows(&args, first, last, 1, false);
    else
        csrmv_rows(&args, first, last, 0, false);
}

static size_t csrmv_scratch_bytes(int64_t rows, int64_t entries) {
    (void)rows, (void)entries;
    return 0;
}

KRILL_CPU_KERNEL(csrmv, if (!is_skipped(args->skip))
                            krill_cpu_run(count + args->pattern.entries, csrmv_piece, args))

const krill_csrmv_kernels KRILL_TYPED(csrmv) = {.scratch_bytes = csrmv_scratch_bytes,
                                                .csrmv = csrmv};
