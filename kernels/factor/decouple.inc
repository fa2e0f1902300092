/* The bodies of decouple.h. */
#include "kernels/factor/decouple.h"
#include "kernels/sparse/lookup.inc"

KRILL_BODY void list_node_blocks_at(const krill_list_node_blocks_args *args, int64_t row) {
    const int64_t own = smaller(row, args->own);
    const int64_t start = own * args->block + (row - own);
    set_index(args->pattern.row_start, row, start);
    if (row == args->pattern.rows) return;
    if (row >= args->own) set_index(args->pattern.columns, start, row);
    for (int32_t c = 0; row < args->own && c < args->block; c++)
        set_index(args->pattern.columns, start + c, row - row % args->block + c);
}

KRILL_BODY void decouple_entries_at(const krill_decouple_entries_args *args, int64_t row,
                                    int64_t k) {
    const int64_t column = narrow_column(&args->pattern, k);
    const int64_t within = (uint32_t)row % (uint32_t)args->block, first = row - within;
    const int64_t along = k - index_at(args->pattern.row_start, row);
    const bool is_full = args->given.entries == args->pattern.entries;
    scalar sum = zero();
    for (int64_t c = 0; c < args->block; c++) {
        if (!args->inverses && c != within) continue;
        const scalar entry =
            is_full ? ((const scalar *)
                           args->given_values)[index_at(args->given.row_start, first + c) + along]
                    : look_up(&args->given, args->given_values, first + c, column);
        sum = args->inverses
                  ? plus(sum,
                         times(((const scalar *)args->inverses)[(first + c) * args->block + within],
                               entry))
                  : entry;
    }
    ((scalar *)args->values)[k] = sum;
}
