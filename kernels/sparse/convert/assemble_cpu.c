#include "kernels/runtime/cpu/loops.h"
#include "kernels/sparse/convert/assemble.inc"
#include "kernels/sparse/convert/ranks_cpu.h"

/* A piece takes the rows that start in it. */
KRILL_CPU_WIDE static void rank_columns_piece(const void *shared, krill_piece *piece) {
    const krill_rank_columns_args args = *(const krill_rank_columns_args *)shared;
    const krill_csr *pattern = &args.pattern;
    const int64_t end = lower_bound(pattern->row_start, 0, pattern->rows, piece->end);
    for (int64_t row = lower_bound(pattern->row_start, 0, end, piece->begin); row < end; row++) {
        const row_span span = span_of(pattern, row);
        if (span.length > MOST_RANKED || pattern->cols >> RANKED_KEY_BITS > 0) {
            for (int64_t j = 0; j < span.length; j++) rank_columns_at(&args, row, span.begin + j);
            continue;
        }
        int64_t ranks[MOST_RANKED];
        rank_keys(pattern->columns, span.begin, (int32_t)larger(span.length, 0), RANKED_KEY_BITS,
                  ranks);
        for (int64_t j = 0; j < span.length; j++)
            place_column(&args, span.begin + j, span.begin + ranks[j]);
    }
}

KRILL_CPU_KERNEL(rank_columns, krill_cpu_run(count, rank_columns_piece, args))
KRILL_CPU_EACH_ENTRY(mark_new_columns)
KRILL_CPU_EACH(mark_new_coordinates)
KRILL_CPU_EACH(merge_columns)

const krill_assemble_kernels krill_cpu_assemble = {.rank_columns = rank_columns,
                                                   .mark_new_columns = mark_new_columns,
                                                   .mark_new_coordinates = mark_new_coordinates,
                                                   .merge_columns = merge_columns};
