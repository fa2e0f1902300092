/* The kernels that sort and pack the columns of a SELL matrix, with a thread for each row. */
#ifndef KRILL_KERNELS_SPARSE_PREPARED_SELL_GPU_H
#define KRILL_KERNELS_SPARSE_PREPARED_SELL_GPU_H

#include "kernels/runtime/gpu/teams.h"

#include "kernels/sparse/prepared/prepare.inc"

namespace krill {

/* Each row goes after as many as have a lesser key, or the same and an earlier place. */
static __global__ void __launch_bounds__(BLOCK)
    order_windows_kernel(int64_t windows, krill_order_windows_args args) {
    static_assert(BLOCK == KRILL_WINDOW, "a block takes a window");
    struct alignas(16) window_keys {
        int32_t of_row[KRILL_WINDOW];
    };
    __shared__ window_keys keys;
    const int32_t own = thread_in_block();
    for (int64_t window = blockIdx.x; window < windows; window += gridDim.x) {
        const int64_t first = window * KRILL_WINDOW;
        const bool has_row = first + own < args.pattern.rows;
        const auto key = static_cast<int32_t>(
            has_row ? window_key(&args, first + own) * KRILL_WINDOW + own : INT32_MAX);
        keys.of_row[own] = key;
        __syncthreads();
        int32_t rank = 0;
        for (const int32_t other : keys.of_row) rank += other < key;
        if (has_row) args.packed.row_code[first + rank] = static_cast<uint8_t>(own);
        __syncthreads();
    }
}

struct column_range {
    uint32_t least; /* padding, which is -1, counts as the greatest here */
    int32_t most;
};

static __global__ void __launch_bounds__(BLOCK)
    pack_columns_kernel(int64_t slots, krill_pack_columns_args args) {
    static_assert(GROUP == KRILL_SLICE, "a group takes a slice");
    constexpr int32_t AT_ONCE = 2 * KRILL_RUN;
    const krill_packed &packed = args.packed;
    const krill_shapes none = {nullptr, nullptr, 0};
    const auto widened = [](column_range a, column_range b) {
        return column_range{a.least < b.least ? a.least : b.least,
                            a.most > b.most ? a.most : b.most};
    };
    for (int64_t slot = thread_in_grid(); slot < slots; slot += threads_in_grid()) {
        const slot_span span = span_of_slot(&packed, slot);
        const row_view row = view_of_row(&args.pattern, &none,
                                         own_row_of_slot(&packed, smaller(slot, packed.rows - 1)));
        bool breaks_run = span.length % KRILL_RUN != 0;
        for (int32_t first = 0; first < span.length; first += AT_ONCE) {
            int32_t column[AT_ONCE];
            for (int32_t u = 0; u < AT_ONCE; u++)
                column[u] = first + u < row.length ? row.columns[first + u] : -1;
            for (int32_t u = 0; u < AT_ONCE; u++)
                if (args.place && column[u] >= 0) column[u] = args.place[column[u]];
            for (int32_t u = 0; u < AT_ONCE; u++) {
                if (first + u >= span.length) continue;
                if (u % KRILL_RUN > 0)
                    breaks_run |= column[u] != column[u - 1] + (column[u - 1] >= 0);
                const column_range range = combined(
                    GROUP, column_range{static_cast<uint32_t>(column[u]), column[u]}, widened);
                const int64_t k = span.first + int64_t{first + u} * KRILL_SLICE;
                const int32_t base = base_of_line(range.least, range.most);
                if (slot % KRILL_SLICE == 0) packed.bases[k / KRILL_SLICE] = base;
                packed.low[k] = low_part(column[u], range.least, base);
                if (base == KRILL_WIDE_LINE) packed.high[k] = high_part(column[u], range.least);
            }
        }
        if (!packed.has_runs) continue;
        const bool has_runs = !is_in_any_team(breaks_run);
        if (slot % KRILL_SLICE == 0) packed.has_runs[slot / KRILL_SLICE] = has_runs;
    }
}

inline void order_windows(krill_backend *backend, int64_t windows,
                          const krill_order_windows_args *args) {
    launch(backend, order_windows_kernel, grid_over(windows, 1), windows, *args);
}

inline void pack_columns(krill_backend *backend, int64_t rows,
                         const krill_pack_columns_args *args) {
    const int64_t slots = divide_up(rows, KRILL_SLICE) * KRILL_SLICE;
    launch(backend, pack_columns_kernel, grid_over(slots), slots, *args);
}

} // namespace krill

#endif
