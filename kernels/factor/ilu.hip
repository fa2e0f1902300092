/* A row of the factors depends on the same rows as in a solve with L, so it takes that schedule.
 * Short rows take its teams too, with a launch for each range. A long row has many steps, most of
 * which need not wait for the level before. With flags it is the work of a block of one group,
 * which takes it by ticket, and so waits only for rows that other blocks have in hand. */
#include "kernels/factor/ilu.h"
#include "kernels/factor/triangular_gpu.h"
#include "kernels/runtime/gpu/teams.h"

#include "kernels/sparse/prepared/slices.h"

namespace krill {
namespace {

KRILL_BODY volatile uint8_t *flag_of(const krill_factor_rows_args *args, int64_t row) {
    return static_cast<volatile uint8_t *>(args->flags->is_done) + row;
}

KRILL_BODY int64_t await_pivot_rows(const krill_factor_rows_args *args, int64_t k, int64_t end) {
    if (!args->flags) return end;
    const int64_t own = k + thread_in_block();
    const volatile uint8_t *flag =
        flag_of(args, narrow_column(&args->lower, smaller(own, end - 1)));
    int32_t done = 0;
    while (done == 0)
        done = combined(GROUP, *flag ? GROUP : thread_in_block(),
                        [](int32_t a, int32_t b) { return a < b ? a : b; });
    __threadfence();
    return smaller(k + done, end);
}

template <class scalar>
struct ilu_bodies {
#include "kernels/factor/ilu.inc"
};

template <class scalar>
__global__ void __launch_bounds__(BLOCK)
    factor_rows_kernel(krill_tile_range range, krill_factor_rows_args args) {
    __shared__ bool is_spoilt;
    await_earlier_kernels();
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

/* After a bad pivot, rows that may stop still raise their flags. */
template <class scalar>
__global__ void __launch_bounds__(GROUP)
    factor_by_flags_kernel(int64_t rows, krill_factor_rows_args args) {
    const volatile int64_t *bad_pivot = &args.maxima->slot[KRILL_FIRST_BAD_PIVOT];
    const row_team team = {thread_in_block(), GROUP};
    for (;;) {
        const int64_t place =
            largest_in(team, leads(team) ? atomicAdd(&args.flags->tickets, 1U) : 0);
        if (place >= rows) return;
        const int32_t row = args.schedule.row_at[place];
        krill_maxima maxima = {};
        if (!is_in_any_team(args.may_stop && *bad_pivot))
            ilu_bodies<scalar>::factor_rows_at(&args, row, team, &maxima);
        __threadfence();
        __syncthreads();
        if (leads(team)) *flag_of(&args, row) = 1;
        report(args.maxima, maxima);
    }
}

template <class scalar>
void factor_rows(krill_backend *backend, int64_t count, const krill_factor_rows_args *args) {
    if (!args->flags)
        return launch_ranges(backend, factor_rows_kernel<scalar>, args->schedule, *args);
    constexpr int64_t blocks_each = 32;
    const int64_t most = blocks_each * state_of(backend).multiprocessors;
    launch(backend, factor_by_flags_kernel<scalar>, grid{std::min(count, most), GROUP}, count,
           *args);
}

} // namespace

void fill_tables(krill_ilu_kernels *tables) {
    for_each_type(
        tables, [](auto value, auto &table) { table.factor_rows = factor_rows<decltype(value)>; });
}

} // namespace krill
