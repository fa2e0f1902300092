/* The bodies of offdiag.h that touch no values. */
#include "kernels/sparse/graph/offdiag.h"
#include "kernels/sparse/spgemm/blocked_rows.inc"

KRILL_BODY bool is_in_block(const krill_mark_offdiag_args *args, int64_t row, int64_t k) {
    return row >= args->block.own_rows || narrow_column(&args->pattern, k) >= args->block.own_cols;
}

/* In a sorted row they come last. */
KRILL_BODY int64_t count_in_block(const krill_mark_offdiag_args *args, int64_t row, row_span span) {
    int64_t count = 0;
    for (int64_t k = span.begin + span.length - 1; k >= span.begin; k--) {
        const bool is_in = is_in_block(args, row, k);
        if (!is_in && args->is_sorted) break;
        count += is_in;
    }
    return count;
}

KRILL_BODY void mark_offdiag_at(const krill_mark_offdiag_args *args, int64_t row) {
    const row_span span = blocked_row_of(&args->pattern, args->shape, row).blocks;
    const int64_t count = count_in_block(args, row, span);
    args->marks[row] = count > 0;
    if (args->own_length) args->own_length[row] = span.length - count;
}

KRILL_BODY void measure_offdiag_at(const krill_measure_offdiag_args *args, int64_t i) {
    const int64_t row = args->block.list[i];
    const row_span span = blocked_row_of(&args->pattern, args->shape, row).blocks;
    args->block.start[i] = count_in_block(args, row, span) * args->shape.width;
}

KRILL_BODY void list_offdiag_at(const krill_list_offdiag_args *args, int64_t i) {
    const krill_offdiag_block *block = &args->block;
    const int32_t width = args->shape.width;
    const int64_t row = block->list[i];
    const blocked_row in = blocked_row_of(&args->pattern, args->shape, row);
    for (int64_t j = in.blocks.length - 1, at = block->start[i + 1]; at > block->start[i]; j--) {
        if (!is_in_block(args, row, in.blocks.begin + j)) continue;
        at -= width;
        for (int32_t c = 0; c < width; c++) {
            block->columns[at + c] = narrow_column(&args->pattern, in.blocks.begin + j) + c;
            block->source[at + c] = in.first_value + j * width + c;
        }
    }
}
