/* The analysis of a triangle: its levels, and the packing of its tiles. No block waits here. */
#include "kernels/factor/triangular_gpu.h"
#include "kernels/runtime/gpu/loops.h"

#include "kernels/factor/triangular.inc"

namespace krill {
namespace {

KRILL_BODY int32_t length_of(const krill_csr &pattern, int64_t row) {
    return static_cast<int32_t>(index_at(pattern.row_start, row + 1) -
                                index_at(pattern.row_start, row));
}

/* The order within a level varies from run to run, but the levels do not. */
KRILL_BODY void enqueue(const krill_start_levels_args &args, int64_t row, uint32_t level,
                        uint32_t *end) {
    args.level[row] = static_cast<int32_t>(level);
    args.queue[atomicAdd(end, 1U)] = static_cast<int32_t>(row);
}

KRILL_BODY int32_t size_for(int32_t length) {
    int32_t size = 0;
    while (int64_t{KRILL_TILE_DEPTH} << size < length) size++;
    return size;
}

KRILL_BODY void mirror_levels_at(const krill_mirror_levels_args *args, int64_t place) {
    const int32_t row = args->mirror.row_at[place];
    args->level[row] = args->mirror.level_at[args->pattern.rows - 1] - args->mirror.level_at[place];
    args->size[row] = size_for(length_of(args->pattern, row));
}

KRILL_BODY void start_levels_at(const krill_start_levels_args *args, int64_t row) {
    const int32_t length = length_of(args->pattern, row);
    args->size[row] = size_for(length);
    args->unsolved[row] = length;
    if (length > 0) return;
    enqueue(*args, row, 0, &args->frontier->tail);
    atomicAdd(&args->frontier->end, 1U);
}

/* Tells the dependents of a level's rows. The fewer rows, the more threads share each. */
KRILL_BODY void release_level(const krill_advance_levels_args &args, uint32_t begin, uint32_t end,
                              uint32_t level, uint32_t thread, uint32_t threads) {
    const volatile int32_t *queue = args.queue;
    const uint32_t lanes = end - begin < threads ? threads / (end - begin) : 1;
    for (int64_t i = begin + thread / lanes; i < end; i += threads / lanes) {
        const int64_t row = queue[i];
        const int64_t last = index_at(args.dependents.row_start, row + 1);
        for (int64_t k = index_at(args.dependents.row_start, row) + thread % lanes; k < last;
             k += lanes) {
            const int64_t dependent = index_at(args.dependents.columns, k);
            if (atomicAdd(&args.unsolved[dependent], -1) == 1)
                enqueue(args, dependent, level + 1, &args.frontier->tail);
        }
    }
}

/* All blocks share one level. The last to finish goes on alone for as long as levels are narrow. */
__global__ void __launch_bounds__(BLOCK) advance_levels_kernel(krill_advance_levels_args args) {
    __shared__ bool is_last;
    volatile krill_frontier *frontier = args.frontier;
    uint32_t begin = frontier->begin;
    uint32_t end = frontier->end;
    uint32_t level = frontier->level;
    if (begin == end) return;
    release_level(args, begin, end, level, static_cast<uint32_t>(thread_in_grid()),
                  static_cast<uint32_t>(threads_in_grid()));
    __threadfence();
    __syncthreads();
    if (thread_in_block() == 0) is_last = atomicAdd(&args.frontier->arrived, 1U) == gridDim.x - 1;
    __syncthreads();
    if (!is_last) return;

    for (;;) {
        __threadfence();
        __syncthreads(); /* the next level is whole */
        begin = end;
        end = frontier->tail;
        level++;
        __syncthreads(); /* every thread knows where it ends */
        if (begin == end || end - begin > BLOCK) break;
        release_level(args, begin, end, level, threadIdx.x, BLOCK);
    }
    if (thread_in_block() == 0) *args.frontier = {begin, end, end, level, 0};
}

void advance_levels(krill_backend *backend, int64_t count, const krill_advance_levels_args *args) {
    const int64_t blocks =
        std::min(divide_up(count, BLOCK), int64_t{2} * state_of(backend).multiprocessors);
    launch(backend, advance_levels_kernel, grid{blocks, BLOCK}, *args);
}

KRILL_BODY void mark_runs_at(const krill_mark_runs_args *args, int64_t place) {
    args->place_of[args->row_at[place]] = static_cast<int32_t>(place);
    args->number[place] = place == 0 || args->level_at[place] != args->level_at[place - 1] ||
                          args->size_at[place] != args->size_at[place - 1];
}

KRILL_BODY void list_runs_at(const krill_list_runs_args *args, int64_t place) {
    krill_row_run *run = &args->runs[args->number[place + 1] - 1];
    if (args->number[place + 1] > args->number[place]) {
        run->first = static_cast<int32_t>(place);
        run->level = args->level_at[place];
    }
    const int32_t length = length_of(args->pattern, args->row_at[place]);
    if (length > *static_cast<volatile int32_t *>(&run->longest)) atomicMax(&run->longest, length);
}

/* A row's first entries are those that stay in registers and are waited for last. So those within
 * the tile come first, and then the others from the diagonal outwards. */
KRILL_BODY void pack_tiles_at(const krill_pack_tiles_args *args, int64_t item) {
    const krill_tile tile = args->schedule.tiles[item / KRILL_TILE];
    const int64_t slot = item % KRILL_TILE;
    if (slot >= tile.rows) return;
    const int64_t row = args->schedule.row_at[tile.first + slot];
    const int64_t begin = index_at(args->pattern.row_start, row);
    const int32_t length = length_of(args->pattern, row);
    const int32_t lanes = 1 << tile.lane_bits;
    int32_t packed = 0;
    for (int32_t outside = tile.levels == 1; outside <= 1; outside++)
        for (int32_t j = 0; j < length; j++) {
            const int64_t k = begin + (args->is_upper ? j : length - 1 - j);
            const int32_t place = args->place_of[index_at(args->pattern.columns, k)];
            if ((place < tile.first) != (outside == 1)) continue;
            const int64_t at =
                tile.offset + (int64_t{packed / lanes} * tile.rows + slot) * lanes + packed % lanes;
            args->places[at] = place;
            set_index(args->source, at, k);
            packed++;
        }
}

} // namespace

void fill_table(krill_triangular_kernels &table) {
    table.count_part = each<count_part_at>;
    table.locate_part = each<locate_part_at>;
    table.start_levels = each<start_levels_at>;
    table.advance_levels = advance_levels;
    table.mirror_levels = each<mirror_levels_at>;
    table.mark_runs = each<mark_runs_at>;
    table.list_runs = each<list_runs_at>;
    table.pack_tiles = each<pack_tiles_at>;
#ifdef __CUDACC__
    table.prefers_flags = true;
#endif
}

} // namespace krill
