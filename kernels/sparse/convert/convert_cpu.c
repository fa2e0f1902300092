#include "kernels/runtime/cpu/loops.h"
#include "kernels/sparse/convert/convert.inc"

/* The tests of what is there, and how wide, would cost more than the copy. */
static void copy_indices_piece(const void *shared, krill_piece *piece) {
    const krill_copy_indices_args args = *(const krill_copy_indices_args *)shared;
    const int64_t begin = piece->begin;
    const int64_t end = piece->end;
    KRILL_CPU_EITHER(
        !args.from.wide && !args.to.wide && !args.order.wide,
        KRILL_CPU_EITHER(args.order.data,
                         KRILL_CPU_EITHER(args.from.data, for (int64_t i = begin; i < end; i++)
                                                              copy_indices_at(&args, i))))
}

/* A row mostly starts soon after the last, and counting the entries between needs no search. */
KRILL_CPU_WIDE static void compress_rows_piece(const void *shared, krill_piece *piece) {
    enum { NEAR = 32 };
    const krill_compress_rows_args args = *(const krill_compress_rows_args *)shared;
    const int32_t *narrow = args.row_of.data;
    for (int64_t row = piece->begin, k = 0; row < piece->end; row++) {
        const int64_t stored = row + args.row_of.base;
        if (args.row_of.wide || k + NEAR > args.entries || narrow[k + NEAR - 1] < stored) {
            k = row_of_entry(&(krill_csr){.rows = args.entries, .row_start = args.row_of}, k - 1,
                             row - 1) +
                1;
        } else {
            int32_t earlier = 0;
#pragma omp simd reduction(+ : earlier)
            for (int32_t i = 0; i < NEAR; i++) earlier += narrow[k + i] < (int32_t)stored;
            k += earlier;
        }
        set_index(args.row_start, row, k);
    }
}

KRILL_CPU_KERNEL(copy_indices, krill_cpu_run(count, copy_indices_piece, args))
KRILL_CPU_KERNEL(compress_rows, krill_cpu_run(count, compress_rows_piece, args))
KRILL_CPU_EACH_ENTRY(expand_rows)
KRILL_CPU_MAX(find_disorder)
KRILL_CPU_EACH(limit_indices)
KRILL_CPU_EACH(rank_starts)
KRILL_CPU_EACH(merge_runs)

const krill_convert_kernels krill_cpu_convert = {.copy_indices = copy_indices,
                                                 .compress_rows = compress_rows,
                                                 .expand_rows = expand_rows,
                                                 .find_disorder = find_disorder,
                                                 .limit_indices = limit_indices,
                                                 .rank_starts = rank_starts,
                                                 .merge_runs = merge_runs};
