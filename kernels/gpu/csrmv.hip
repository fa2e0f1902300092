/* The walk through the matrix is cut into equal tiles. A block puts the terms of a tile in shared
 * memory, with coalesced loads, and then sums them by row. Rows that cross the edge of a tile leave
 * partial sums, which a last kernel adds in order. */
#include "kernels/gpu/loops.h"
#include "kernels/gpu/scalar.h"

namespace krill {

/* How a row's terms are made, added and stored, in either precision. */
template <class scalar, bool EXTENDED>
struct row_sums {
#include "kernels/gpu/scalar.inc"

#include "kernels/common/extended.inc"

    using value = scalar;
    using sum = std::conditional_t<EXTENDED, extended_sum, scalar>;

    /* A tile's terms take at most 16 KiB. */
    static constexpr int32_t PER_THREAD = sizeof(sum) <= 8 ? 8 : 64 / sizeof(sum);
    static constexpr int32_t TILE = PER_THREAD * BLOCK;

    KRILL_BODY sum term(scalar a, scalar x) {
        if constexpr (EXTENDED) {
            sum product = extended_zero();
            extended_add_product(&product, widen(a), widen(x));
            return product;
        } else {
            return times(a, x);
        }
    }

    KRILL_BODY sum add(sum a, sum b) {
        if constexpr (EXTENDED)
            return extended_plus(a, b);
        else
            return plus(a, b);
    }

    KRILL_BODY void store(const krill_csrmv_args &args, int64_t row, sum total) {
        scalar *y = static_cast<scalar *>(args.y) + row;
        if constexpr (EXTENDED)
            *y = extended_axpby(value_of(args.alpha), total, value_of(args.beta), y);
        else
            *y = plain_axpby(value_of(args.alpha), total, value_of(args.beta), y);
    }
};

template <class Sums>
struct tiling {
    using sum = typename Sums::sum;
    krill_csrmv_args args;
    sum *head;          /* of a tile's first row, if that began in an earlier tile */
    sum *tail;          /* of the row that a tile leaves unfinished */
    int64_t *first_row; /* of each tile, and the number of rows */

    static int64_t tiles(int64_t rows, int64_t entries) {
        return divide_up(rows + entries, Sums::TILE);
    }

    static size_t bytes(int64_t rows, int64_t entries) {
        return static_cast<size_t>(tiles(rows, entries) + 1) * (2 * sizeof(sum) + sizeof(int64_t));
    }

    KRILL_BODY int64_t steps_before(const tiling *plan, int64_t tile) {
        return smaller(tile * Sums::TILE, plan->args.pattern.rows + plan->args.pattern.entries);
    }

    KRILL_BODY bool skipped(const tiling *plan) {
        return plan->args.skip && *plan->args.skip;
    }

    KRILL_BODY void cut_at(const tiling *plan, int64_t tile) {
        if (skipped(plan)) return;
        plan->first_row[tile] = rows_ended(&plan->args.pattern, steps_before(plan, tile));
    }

    KRILL_BODY void join_at(const tiling *plan, int64_t tile) {
        if (skipped(plan)) return;
        const int64_t row = plan->first_row[tile];
        if (row == plan->first_row[tile + 1]) return;
        const int64_t began = (index_at(plan->args.pattern.row_start, row) + row) / Sums::TILE;
        if (began == tile) return;
        sum total = {};
        for (int64_t t = began; t < tile; t++) total = Sums::add(total, plan->tail[t]);
        Sums::store(plan->args, row, Sums::add(total, plan->head[tile]));
    }
};

template <class Sums, class Column>
KRILL_BODY void make_terms(const krill_csrmv_args &args, int64_t first, int32_t count,
                           typename Sums::sum *terms) {
    using scalar = typename Sums::value;
    const Column *columns = static_cast<const Column *>(args.pattern.columns.data) + first;
    const scalar *values = static_cast<const scalar *>(args.values) + first;
    const auto *x = static_cast<const scalar *>(args.x);
    Column column[Sums::PER_THREAD];
    scalar value[Sums::PER_THREAD];
    for (int32_t u = 0; u < Sums::PER_THREAD; u++) {
        const int32_t k = u * BLOCK + thread_in_block();
        column[u] = k < count ? load_once(columns + k) - args.pattern.columns.base : 0;
        value[u] = k < count ? load_once(values + k) : Sums::zero();
    }
    for (int32_t u = 0; u < Sums::PER_THREAD; u++) {
        const int32_t k = u * BLOCK + thread_in_block();
        const scalar factor = k < count ? x[column[u]] : Sums::zero();
        terms[k] = Sums::term(value[u], factor);
    }
}

/* `start` holds where each of the rows, and the unfinished one after them, starts among the terms;
 * the first is -1 if it started earlier. Few rows get many lanes each. */
template <class Sums>
KRILL_BODY void sum_rows(const tiling<Sums> &plan, int64_t tile, int64_t first_row, int32_t rows,
                         const int16_t *start, const typename Sums::sum *terms) {
    int32_t shift = 0;
    while (2 << shift <= GROUP && (rows + 1) << (shift + 1) <= BLOCK) shift++;
    const int32_t lanes = 1 << shift;
    const int32_t lane = thread_in_block() & (lanes - 1);
    for (int32_t round = 0; round <= rows; round += BLOCK >> shift) {
        const int32_t row = round + (thread_in_block() >> shift);
        const int32_t begin = row <= rows ? start[row] : 0;
        const int32_t end = row <= rows ? start[row + 1] : 0;
        typename Sums::sum total = {};
        for (int32_t k = (begin < 0 ? 0 : begin) + lane; k < end; k += lanes)
            total = Sums::add(total, terms[k]);
        for (int32_t distance = lanes / 2; distance > 0; distance /= 2)
            total = Sums::add(total, from_lane(total, distance));
        if (lane != 0 || row > rows) continue;
        if (row == rows)
            plan.tail[tile] = total;
        else if (begin < 0)
            plan.head[tile] = total;
        else
            Sums::store(plan.args, first_row + row, total);
    }
}

template <class Sums, class Column>
__global__ void __launch_bounds__(BLOCK) csrmv_kernel(int64_t tiles, tiling<Sums> plan) {
    __shared__ typename Sums::sum terms[Sums::TILE];
    __shared__ int16_t start[Sums::TILE + 2];
    if (tiling<Sums>::skipped(&plan)) return;
    for (int64_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
        const int64_t first_row = plan.first_row[tile];
        const auto rows = static_cast<int32_t>(plan.first_row[tile + 1] - first_row);
        const int64_t first = tile * Sums::TILE - first_row;
        const auto count = static_cast<int32_t>(tiling<Sums>::steps_before(&plan, tile + 1) -
                                                first_row - rows - first);
        for (int32_t row = thread_in_block(); row <= rows + 1; row += BLOCK)
            start[row] = static_cast<int16_t>(
                row > rows
                    ? count
                    : larger(index_at(plan.args.pattern.row_start, first_row + row) - first, -1));
        make_terms<Sums, Column>(plan.args, first, count, terms);
        __syncthreads();
        sum_rows(plan, tile, first_row, rows, start, terms);
        __syncthreads();
    }
}

template <class Sums>
void csrmv_with(krill_backend *backend, int64_t rows, const krill_csrmv_args &args) {
    using plan_type = tiling<Sums>;
    const int64_t tiles = plan_type::tiles(rows, args.pattern.entries);
    auto *sums = static_cast<typename Sums::sum *>(args.scratch);
    const plan_type plan = {args, sums, sums + tiles,
                            reinterpret_cast<int64_t *>(sums + 2 * tiles)};
    each<plan_type::cut_at>(backend, tiles + 1, &plan);
    launch(backend,
           args.pattern.columns.wide ? csrmv_kernel<Sums, int64_t> : csrmv_kernel<Sums, int32_t>,
           grid_over(tiles, 1), tiles, plan);
    each<plan_type::join_at>(backend, tiles, &plan);
}

template <class scalar>
void csrmv(krill_backend *backend, int64_t count, const krill_csrmv_args *args) {
    if (count == 0) return;
    if (args->extended)
        csrmv_with<row_sums<scalar, true>>(backend, count, *args);
    else
        csrmv_with<row_sums<scalar, false>>(backend, count, *args);
}

void add_csrmv(krill_backend *backend) {
    for_each_type([backend](auto value, krill_type type) {
        using scalar = decltype(value);
        backend->csrmv[type].scratch_bytes = tiling<row_sums<scalar, true>>::bytes;
        backend->csrmv[type].csrmv = csrmv<scalar>;
    });
}

} // namespace krill
