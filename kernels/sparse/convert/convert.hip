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
__global__ void __launch_bounds__(BLOCK)
    expand_rows_kernel(int64_t count, int64_t tile, krill_expand_rows_args args) {
    __shared__ int32_t ends[BLOCK];
    const krill_csr &pattern = args.pattern;
    const int32_t own = thread_in_block();
    for (int64_t first = tile * blockIdx.x; first < count; first += tile * gridDim.x) {
        const int64_t size = smaller(count - first, tile);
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

/* Each of the blocks that run at once gets one tile, so it searches once and all end together. */
void expand_rows(krill_backend *backend, int64_t count, const krill_expand_rows_args *args) {
    const int64_t blocks = int64_t{state_of(backend).multiprocessors} * 8;
    const int64_t tile = std::clamp<int64_t>(divide_up(count, blocks * BLOCK), 4, 1 << 16) * BLOCK;
    launch(backend, expand_rows_kernel, grid_over(count, tile), count, tile, *args);
}

/* A search waits for each of its loads, so a thread makes two at once. */
template <class Index>
__global__ void __launch_bounds__(BLOCK)
    compress_rows_kernel(int64_t count, krill_compress_rows_args args) {
    const auto *row_of = static_cast<const Index *>(args.row_of.data);
    await_earlier_kernels();
    for (int64_t row = int64_t{2} * BLOCK * blockIdx.x + thread_in_block(); row < count;
         row += 2 * threads_in_grid()) {
        const Index *found[2] = {row_of, row_of};
        for (int64_t left = args.entries; left > 0; left >>= 1)
            for (int64_t s = 0; s < 2; s++)
                if (found[s][left >> 1] < row + s * BLOCK + args.row_of.base)
                    found[s] += left - (left >> 1);
        for (int64_t s = 0; s < 2 && row + s * BLOCK < count; s++)
            set_index(args.row_start, row + s * BLOCK, found[s] - row_of);
    }
}

void compress_rows(krill_backend *backend, int64_t count, const krill_compress_rows_args *args) {
    launch(backend,
           args->row_of.wide ? compress_rows_kernel<int64_t> : compress_rows_kernel<int32_t>,
           early(grid_over(count, int64_t{2} * BLOCK)), count, *args);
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
