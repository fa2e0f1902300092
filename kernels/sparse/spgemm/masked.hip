/* A block takes consecutive entries of the mask. Where the operands' columns are contiguous, a team
 * of lanes reads each column together, and keeps A's while the row stays the same. */
#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/scalar.h"

#include "kernels/sparse/spgemm/masked.inc"

namespace krill {

template <class scalar>
struct masked_bodies {
#include "kernels/sparse/spgemm/masked_values.inc"
};

namespace {

constexpr int64_t MASK_STRETCH = int64_t{4} * BLOCK; /* entries for one search of all the rows */
constexpr int32_t SLICES = 4; /* elements of a column that a lane holds at a time */

/* The lanes of a team, and its entries. Together they read at least 32 bytes. */
template <class scalar>
constexpr int32_t TEAM = sizeof(scalar) < 8 ? 8 : 4;

/* On a multiprocessor. Unbounded, the compiler spends its registers on fetching far ahead. */
template <class scalar>
constexpr int32_t RESIDENT_BLOCKS = sizeof(scalar) > 8 ? 2 : 4;

/* Where an entry's two columns start. */
struct alignas(16) column_pair {
    int64_t in_a, in_b;
};

/* Each lane has its share of all the team's sums, and ends with the whole of its own. Every round
 * halves the sums that a lane keeps. */
template <int32_t COUNT, class scalar>
KRILL_BODY scalar own_total(const scalar (&sums)[COUNT]) {
    if constexpr (COUNT == 1) {
        return sums[0];
    } else {
        constexpr int32_t half = COUNT / 2;
        const bool upper = (thread_in_block() & half) != 0;
        scalar kept[half];
        for (int32_t i = 0; i < half; i++) {
            const scalar low = sums[i];
            const scalar high = sums[half + i];
            kept[i] = masked_bodies<scalar>::plus(upper ? high : low,
                                                  from_lane(upper ? low : high, half));
        }
        return own_total(kept);
    }
}

template <class scalar>
KRILL_BODY scalar team_dots(const krill_masked_dots_args &args, const column_pair *pairs) {
    using math = masked_bodies<scalar>;
    constexpr int32_t lanes = TEAM<scalar>;
    scalar sums[lanes] = {};
    for (int64_t d = thread_in_block() % lanes; d < args.depth; d += int64_t{SLICES} * lanes) {
        const scalar *a = static_cast<const scalar *>(args.a.values) + d;
        const scalar *b = static_cast<const scalar *>(args.b.values) + d;
        const auto left = static_cast<int32_t>(smaller(args.depth - d, int64_t{SLICES} * lanes));
        scalar of_a[SLICES] = {};
        int64_t in_a = 0;
        for (int32_t e = 0; e < lanes; e++) {
            const column_pair pair = pairs[e];
            const bool is_new_row = e == 0 || pair.in_a != in_a;
            in_a = pair.in_a;
            scalar of_b[SLICES] = {};
            for (int32_t s = 0, at = 0; s < SLICES; s++, at += lanes) {
                if (at < left && is_new_row) of_a[s] = a[in_a + at];
                if (at < left) of_b[s] = b[pair.in_b + at];
            }
            for (int32_t s = 0; s < SLICES; s++)
                sums[e] = math::plus(sums[e], math::times(math::conjugate(of_a[s]), of_b[s]));
        }
    }
    return own_total(sums);
}

template <class scalar>
__global__ void KRILL_RESIDENT_BOUNDS(BLOCK, RESIDENT_BLOCKS<scalar>)
    team_dots_kernel(int64_t count, krill_masked_dots_args args) {
    __shared__ column_pair pairs[BLOCK];
    const krill_csr &pattern = args.pattern;
    const int32_t thread = thread_in_block();
    count = smaller(count, index_at(pattern.row_start, pattern.rows));
    for (int64_t first = blockIdx.x * MASK_STRETCH; first < count;
         first += gridDim.x * MASK_STRETCH) {
        const int64_t end = smaller(first + MASK_STRETCH, count);
        int64_t row = search_for_row(&pattern, first);
        for (int64_t k = first + thread; k - thread < end; k += BLOCK) {
            const int64_t entry = smaller(k, end - 1);
            const int64_t column = index_at(pattern.columns, entry);
            row = row_of_entry(&pattern, row, entry);
            __syncthreads(); /* the last pairs are done with */
            pairs[thread] = {row * args.a.column_step, column * args.b.column_step};
            __syncthreads();
            const scalar dot = team_dots<scalar>(args, &pairs[thread - thread % TEAM<scalar>]);
            if (k < end) static_cast<scalar *>(args.values)[k] = dot;
        }
    }
}

template <class scalar>
void masked_dots(krill_backend *backend, int64_t count, const krill_masked_dots_args *args) {
    if (args->depth > 2 * TEAM<scalar> && args->a.depth_step == 1 && args->b.depth_step == 1)
        launch(backend, team_dots_kernel<scalar>, grid_over(count, MASK_STRETCH), count, *args);
    else
        each_entry<masked_bodies<scalar>::masked_dots_at>(backend, count, args);
}

} // namespace

void fill_tables(krill_masked_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        table.mark_mask = each<mark_mask_at>;
        table.thin_mask = each<thin_mask_at>;
        table.masked_dots = masked_dots<decltype(value)>;
    });
}

} // namespace krill
