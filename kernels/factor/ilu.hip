/* A row of the factors depends on the same rows as in a solve with L, so it takes that schedule,
 * with its teams and a launch for each range. */
#include "kernels/factor/ilu.h"
#include "kernels/factor/triangular_gpu.h"
#include "kernels/runtime/gpu/teams.h"

#include "kernels/sparse/prepared/slices.h"

namespace krill {
namespace {

template <class scalar>
struct ilu_bodies {
#include "kernels/factor/ilu.inc"
};

template <class scalar>
__global__ void __launch_bounds__(BLOCK)
    factor_rows_kernel(krill_tile_range range, krill_factor_rows_args args) {
    __shared__ bool is_spoilt;
    const volatile int64_t *bad_pivot = &args.maxima->slot[KRILL_FIRST_BAD_PIVOT];
    for (int64_t t = int64_t{range.begin} + blockIdx.x; t < range.end; t += gridDim.x) {
        if (thread_in_block() == 0) is_spoilt = args.may_stop && *bad_pivot;
        __syncthreads();
        if (is_spoilt) return;
        krill_maxima maxima = {};
        const krill_tile tile = args.schedule.tiles[t];
        const int32_t lanes = 1 << tile.lane_bits;
        const int32_t slot = thread_in_block() >> tile.lane_bits;
        const int32_t row = args.schedule.row_at[tile.first + (slot < tile.rows ? slot : 0)];
        const int32_t own_level =
            slot < tile.rows ? level_in_tile(args.schedule, tile, tile.first + slot) : -1;
        for (int32_t level = 0; level < tile.levels; level++) {
            const bool has_row = level == own_level;
            const row_team team = {has_row ? thread_in_block() & (lanes - 1) : NO_LANE, lanes};
            if (is_in_any_team(has_row))
                ilu_bodies<scalar>::factor_rows_at(&args, row, team, &maxima);
            __syncthreads();
        }
        report(args.maxima, maxima);
    }
}

template <class scalar>
void factor_rows(krill_backend *backend, int64_t /*count*/, const krill_factor_rows_args *args) {
    launch_ranges(backend, factor_rows_kernel<scalar>, args->schedule, *args);
}

} // namespace

void fill_tables(krill_ilu_kernels *tables) {
    for_each_type(
        tables, [](auto value, auto &table) { table.factor_rows = factor_rows<decltype(value)>; });
}

} // namespace krill
