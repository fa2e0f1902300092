#include "kernels/runtime/gpu/loops.h"

#include "kernels/sparse/convert/convert.inc"

namespace krill {
namespace {

/* One 4-byte load from each thread does not keep the memory busy. */
constexpr int32_t COPIES = 4;
constexpr int64_t COPY_TILE = int64_t{COPIES} * BLOCK;

/* The branch on the width is outside the loops, so that their loads go out together. */
KRILL_BODY void look_up(krill_indices indices, int64_t (&places)[COPIES]) {
    if (!indices.data) return;
    if (indices.wide)
        for (int64_t &i : places) i = index_at({indices.data, 1, indices.base}, i);
    else
        for (int64_t &i : places) i = index_at({indices.data, 0, indices.base}, i);
}

__global__ void __launch_bounds__(BLOCK)
    copy_indices_kernel(int64_t count, krill_copy_indices_args args) {
    for (int64_t first = blockIdx.x * COPY_TILE + thread_in_block(); first < count;
         first += gridDim.x * COPY_TILE) {
        if (first + COPY_TILE - BLOCK >= count) {
            for (int64_t i = first; i < count; i += BLOCK) copy_indices_at(&args, i);
            continue;
        }
        int64_t places[COPIES];
        for (int64_t c = 0; c < COPIES; c++) places[c] = first + c * BLOCK;
        look_up(args.order, places);
        look_up(args.from, places);
        for (int64_t c = 0; c < COPIES; c++) set_index(args.to, first + c * BLOCK, places[c]);
    }
}

void copy_indices(krill_backend *backend, int64_t count, const krill_copy_indices_args *args) {
    launch(backend, copy_indices_kernel, grid_over(count, COPY_TILE), count, *args);
}

/* A block searches once for the first row of its entries. It then holds the ends of BLOCK rows at a
 * time in shared memory, where each entry finds its own. */
constexpr int32_t EXPAND_TILE = 64 * BLOCK;

__global__ void __launch_bounds__(BLOCK)
    expand_rows_kernel(int64_t count, krill_expand_rows_args args) {
    __shared__ int32_t ends[BLOCK];
    const krill_csr &pattern = args.pattern;
    const int32_t own = thread_in_block();
    for (int64_t first = int64_t{EXPAND_TILE} * blockIdx.x; first < count;
         first += int64_t{EXPAND_TILE} * gridDim.x) {
        const int64_t size = smaller(count - first, EXPAND_TILE);
        int64_t row = search_for_row(&pattern, first);
        for (int32_t done = 0;; row = row_of_entry(&pattern, row + BLOCK, first + done)) {
            const int64_t next = row + own + 1;
            const int64_t end = next < pattern.rows ? index_at(pattern.row_start, next) : count;
            ends[own] = static_cast<int32_t>(larger(done, smaller(end - first, size)));
            __syncthreads();
            const int32_t last = ends[BLOCK - 1];
            for (int32_t k = done + own; k < last; k += BLOCK) {
                int32_t ended = 0;
                for (int32_t step = BLOCK / 2; step > 0; step /= 2)
                    ended += ends[ended + step - 1] <= k ? step : 0;
                expand_rows_at(&args, row + ended, first + k);
            }
            __syncthreads();
            done = last;
            if (done == size) break;
        }
    }
}

void expand_rows(krill_backend *backend, int64_t count, const krill_expand_rows_args *args) {
    launch(backend, expand_rows_kernel, grid_over(count, EXPAND_TILE), count, *args);
}

/* A block searches for the two ends of its rows, and reads the entries between. Where the row index
 * rises, rows start. Only very long rows are found sooner by a search for each. */
constexpr int32_t MOST_COMPRESSED_ROWS = 16 * BLOCK, LONGEST_READ_ROW = 64, READ_AT_ONCE = 8;

KRILL_BODY void read_row_starts(const krill_compress_rows_args &args, int64_t first_row,
                                int32_t rows, int64_t first, int32_t entries, int32_t *starts) {
    const auto row_at = [&](int32_t k) {
        return k < 0
                   ? -1
                   : static_cast<int32_t>(larger(
                         -1,
                         smaller(index_at(args.row_of, first + smaller(k, entries - 1)) - first_row,
                                 rows - 1)));
    };
    for (int32_t k = thread_in_block(); k < entries; k += READ_AT_ONCE * BLOCK) {
        int32_t before[READ_AT_ONCE], own[READ_AT_ONCE];
        for (int32_t u = 0; u < READ_AT_ONCE; u++)
            before[u] = row_at(k + u * BLOCK - 1), own[u] = row_at(k + u * BLOCK);
        for (int32_t u = 0; u < READ_AT_ONCE; u++)
            for (int32_t row = own[u]; row > before[u]; row--)
                atomicMin(&starts[row], k + u * BLOCK);
    }
}

__global__ void __launch_bounds__(BLOCK)
    compress_rows_kernel(int64_t count, int32_t tile, krill_compress_rows_args args) {
    __shared__ int32_t starts[MOST_COMPRESSED_ROWS];
    __shared__ int64_t ends[2];
    const int32_t own = thread_in_block();
    for (int64_t first_row = int64_t{tile} * blockIdx.x; first_row < count;
         first_row += int64_t{tile} * gridDim.x) {
        const auto rows = static_cast<int32_t>(smaller(count - first_row, tile));
        if (own < 2)
            ends[own] = lower_bound(args.row_of, 0, args.entries, first_row + int64_t{own} * rows);
        __syncthreads();
        const int64_t first = ends[0], entries = larger(ends[1] - first, 0);
        const bool searches = entries > int64_t{LONGEST_READ_ROW} * rows;
        for (int32_t i = own; i < rows; i += BLOCK) {
            if (searches) compress_rows_at(&args, first_row + i);
            starts[i] = static_cast<int32_t>(entries);
        }
        __syncthreads();
        if (searches) continue;
        read_row_starts(args, first_row, rows, first, static_cast<int32_t>(entries), starts);
        __syncthreads();
        for (int32_t i = own; i < rows; i += BLOCK)
            set_index(args.row_start, first_row + i, first + starts[i]);
    }
}

/* Too few rows to fill the device are found as soon by a search for each. */
void compress_rows(krill_backend *backend, int64_t count, const krill_compress_rows_args *args) {
    const int64_t tile = std::min<int64_t>(count / (int64_t{state_of(backend).multiprocessors} * 8),
                                           MOST_COMPRESSED_ROWS);
    if (tile < BLOCK)
        each<compress_rows_at>(backend, count, args);
    else
        launch(backend, compress_rows_kernel, grid_over(count, tile), count,
               static_cast<int32_t>(tile), *args);
}

/* Most passes have nothing to do, and a small grid finds that out sooner. */
void merge_runs(krill_backend *backend, int64_t count, const krill_merge_runs_args *args) {
    const int64_t most = int64_t{state_of(backend).multiprocessors} * 8 * BLOCK;
    launch(backend, each_kernel<merge_runs_at, krill_merge_runs_args>,
           grid_over(std::min(count, most)), count, *args);
}

} // namespace

void fill_table(krill_convert_kernels &table) {
    table.copy_indices = copy_indices;
    table.compress_rows = compress_rows;
    table.expand_rows = expand_rows;
    table.find_disorder = max_over<find_disorder_at>;
    table.limit_indices = each<limit_indices_at>;
    table.rank_starts = each<rank_starts_at>;
    table.merge_runs = merge_runs;
}

} // namespace krill
