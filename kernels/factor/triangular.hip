/* Triangular solves by tiles. Either launches keep the levels in order, or one launch does it all
 * and threads wait on flags. Both run the same arithmetic.
 *
 * A solved value is its own flag, so a level costs one store to the device's shared cache and one
 * load from it.
 *
 * A thread only waits for rows of earlier tiles. Blocks take tiles by ticket, so each of those
 * belongs to a block that is running, and is never this one. The levels within a tile are
 * separated by barriers. So progress is certain, however blocks and lanes are scheduled. */
#include "kernels/factor/triangular_gpu.h"

#include "kernels/runtime/gpu/flagged.h"

namespace krill {
namespace {

constexpr int32_t DEPTH = KRILL_TILE_DEPTH;

template <class scalar>
struct tile_solver {
#include "kernels/runtime/scalar.inc"

    using flagged = flagged_value<scalar>;

    struct entries {
        int32_t place[DEPTH];
        scalar value[DEPTH];
    };

    /* This thread's entries from depth `first` on. */
    KRILL_BODY entries load_entries(const krill_tiled_triangle &triangle, const krill_tile &tile,
                                    int32_t first) {
        const int32_t threads = tile.rows << tile.lane_bits;
        const int64_t at = tile.offset + int64_t{first} * threads + thread_in_block();
        const int32_t *places = triangle.places + at;
        const scalar *values = static_cast<const scalar *>(triangle.values) + at;
        entries held;
#pragma unroll
        for (int32_t j = 0; j < DEPTH; j++) {
            const bool exists = thread_in_block() < threads && first + j < tile.depth;
            held.place[j] = exists ? load_once(places + int64_t{j} * threads) : -1;
            held.value[j] = exists ? load_once(values + int64_t{j} * threads) : zero();
        }
        return held;
    }

    /* Adds the terms whose operands lie in earlier tiles. Each round asks for all that are missing
     * at once. */
    KRILL_BODY scalar add_earlier(scalar sum, const entries &held, const krill_tile &tile,
                                  const flagged *solved) {
        flagged seen[DEPTH] = {};
#pragma unroll
        for (int32_t j = 0; j < DEPTH; j++)
            if (is_earlier(held.place[j], tile)) seen[j] = look(solved + held.place[j]);
        for (;;) {
            bool has_all = true;
#pragma unroll
            for (int32_t j = 0; j < DEPTH; j++) has_all = has_all && has_arrived(seen[j]);
            if (has_all) break;
#pragma unroll
            for (int32_t j = 0; j < DEPTH; j++)
                if (!has_arrived(seen[j])) seen[j] = look(solved + held.place[j]);
        }
#pragma unroll
        for (int32_t j = 0; j < DEPTH; j++)
            if (is_earlier(held.place[j], tile))
                sum = plus(sum, times(held.value[j], value_in(seen[j])));
        return sum;
    }

    KRILL_BODY bool is_earlier(int32_t place, const krill_tile &tile) {
        return static_cast<uint32_t>(place) < static_cast<uint32_t>(tile.first);
    }

    /* `spare` is the vector to clear, if there are flags. It ends with a barrier. */
    KRILL_BODY void solve_tile(const krill_tiled_triangle &triangle,
                               const krill_tile_operands &args, const krill_tile tile,
                               flagged *solved, flagged *spare, scalar *in_tile) {
        const bool has_flags = triangle.ticket != nullptr;
        const int32_t lanes = 1 << tile.lane_bits;
        const int32_t slot = thread_in_block() >> tile.lane_bits;
        const bool has_row = slot < tile.rows;
        const bool leads = has_row && (thread_in_block() & (lanes - 1)) == 0;
        const int32_t place = tile.first + (has_row ? slot : 0);

        scalar sum = zero();
        if (!has_flags && tile.depth > DEPTH) await_earlier_kernels();
        for (int32_t first = (tile.depth - 1) / DEPTH * DEPTH; first > 0; first -= DEPTH)
            sum = add_earlier(sum, load_entries(triangle, tile, first), tile, solved);

        /* All that does not depend on x is on its way before the wait. */
        const int32_t from = load_once(args.from + place);
        const int32_t to = args.to ? load_once(args.to + place) : place;
        const entries held = load_entries(triangle, tile, 0);
        const int32_t own_level = has_row ? level_in_tile(triangle.schedule, tile, place) : -1;
        const auto *inverses = static_cast<const scalar *>(triangle.inverse_diagonal);
        const scalar inverse = inverses ? load_once(inverses + place) : zero();
        const scalar b = leads ? static_cast<const scalar *>(args.b)[from] : zero();

        /* Most blocks are many levels early, so only one thread of each polls. The look at the
         * row's own flag brings that into the cache before its dependents ask for it. */
        if (has_flags) {
            if (leads) look(solved + place);
            if (thread_in_block() == 0 && tile.gate >= 0) await_value(solved + tile.gate);
            __syncthreads();
        } else {
            await_earlier_kernels();
        }
        sum = add_earlier(sum, held, tile, solved);

        for (int32_t level = 0; level < tile.levels; level++) {
            if (level > 0 && level == own_level) {
#pragma unroll
                for (int32_t j = 0; j < DEPTH; j++)
                    if (held.place[j] >= tile.first)
                        sum = plus(sum, times(held.value[j], in_tile[held.place[j] - tile.first]));
            }
            scalar total = sum;
            for (int32_t distance = lanes / 2; distance > 0; distance /= 2)
                total = plus(total, from_lane(total, distance));
            if (leads && level == own_level) {
                const scalar x = inverses ? times(inverse, minus(b, total)) : minus(b, total);
                publish(solved + place, x);
                in_tile[slot] = x;
                static_cast<scalar *>(args.x)[to] = x;
                for (int32_t w = 0; has_flags && w < flagged::WORDS; w++)
                    spare[place].words[w] = flagged::ABSENT;
            }
            __syncthreads();
        }
    }

    /* Each block ends with one ticket past the tiles. The very last sets up the next solve. */
    KRILL_BODY unsigned long long take_ticket(unsigned long long *counter, int32_t tiles) {
        __shared__ unsigned long long ticket;
        if (thread_in_block() == 0) {
            ticket = atomicAdd(counter, 2ULL);
            if (ticket / 2 == static_cast<unsigned long long>(tiles) + gridDim.x - 1)
                *counter = 1 - ticket % 2;
        }
        __syncthreads();
        return ticket;
    }
};

/* Several levels fetch their entries while one is solved. */
template <class scalar, bool IS_STORED>
__global__ void __launch_bounds__(BLOCK)
    solve_tiles_kernel(krill_tile_range range, int64_t rows, krill_solve_tiles_args args) {
    using solver = tile_solver<scalar>;
    __shared__ scalar in_tile[KRILL_TILE];
    const krill_tile_operands operands = IS_STORED ? *args.stored : args.given;
    if (is_skipped(operands.skip)) return;
    if (!args.triangle.ticket) admit_next_kernel();
    auto *vectors = static_cast<typename solver::flagged *>(args.triangle.solved);
    unsigned long long *counter = args.triangle.ticket;
    for (int64_t next = int64_t{range.begin} + blockIdx.x;; next += gridDim.x) {
        const unsigned long long ticket = counter ? solver::take_ticket(counter, range.end) : 0;
        const int64_t tile = counter ? static_cast<int64_t>(ticket / 2) : next;
        if (tile >= range.end) return;
        const int64_t half = ticket % 2 == 1 ? rows : 0;
        solver::solve_tile(args.triangle, operands, args.triangle.schedule.tiles[tile],
                           vectors + half, vectors + (rows - half), in_tile);
    }
}

template <class scalar>
void solve_tiles(krill_backend *backend, int64_t count, const krill_solve_tiles_args *args) {
    const auto kernel =
        args->stored ? solve_tiles_kernel<scalar, true> : solve_tiles_kernel<scalar, false>;
    const krill_schedule &schedule = args->triangle.schedule;
    if (!args->triangle.ticket) return launch_ranges(backend, kernel, schedule, count, *args);

    /* As many blocks as could run at once. Any that do not will find no tile left. */
    constexpr int64_t blocks_each = 8;
    const int64_t blocks =
        std::min<int64_t>(schedule.tile_count, blocks_each * state_of(backend).multiprocessors);
    launch(backend, kernel, grid{blocks, BLOCK}, krill_tile_range{0, schedule.tile_count, false},
           count, *args);
}

} // namespace

void fill_tables(krill_triangular_values_kernels *tables) {
    for_each_type(
        tables, [](auto value, auto &table) { table.solve_tiles = solve_tiles<decltype(value)>; });
}

} // namespace krill
