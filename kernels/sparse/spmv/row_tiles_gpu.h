/* The frame of csrmv, bsrmv and csrmm. The merge path, a walk through the matrix, is cut into equal
 * tiles. A block stages a tile's entries in shared memory, with coalesced loads, and then sums them
 * by row. Rows that cross the edge of a tile leave partial sums, which a last kernel adds in a
 * fixed order.
 *
 * A Product has, as constants or as fields:
 *     args                      with the pattern and the scratch
 *     steps, MOST_STEPS         of the walk in a tile, and their limit
 *     parts                     the sums that each row has
 *     parts_adjacent            whether neighbouring threads take a row's parts, or a part's rows
 *     BATCH                     the terms that a thread fetches at once
 *     RESIDENT                  the blocks that should have room for their registers at once
 *     sum, add(a, b)
 *     staged, stage(product, first entry, count, staged, make_room)
 *     term(product, staged, entry of the tile, part)
 *     store(product, row, part, total)
 *
 * `stage` starts its loads, and then calls make_room() before it writes. The barrier in that also
 * keeps the compiler from putting loads off to save registers, so they are all in flight at once.
 */
#ifndef KRILL_KERNELS_SPARSE_SPMV_ROW_TILES_GPU_H
#define KRILL_KERNELS_SPARSE_SPMV_ROW_TILES_GPU_H

#include "kernels/runtime/gpu/loops.h"
#include "kernels/sparse/spmv/row_sums_gpu.h"

namespace krill {

/* Adds every `stride`th term from k on, in whole batches and then in ever smaller ones. */
template <class Product, int32_t BATCH, class Index, class Term>
KRILL_BODY auto add_terms(typename Product::sum total, Index k, Index end, int32_t stride,
                          Term term) {
#pragma unroll 1
    for (; k + (BATCH - 1) * stride < end; k += BATCH * stride)
        for (int32_t u = 0; u < BATCH; u++) total = Product::add(total, term(k + u * stride));
    if constexpr (BATCH > 1)
        return add_terms<Product, BATCH / 2>(total, k, end, stride, term);
    else
        return total;
}

/* The terms of [begin, end), shared among `lanes` neighbours, who all get the total. */
template <class Product, int32_t BATCH, class Index, class Term>
KRILL_BODY auto sum_by_lanes(Index begin, Index end, int32_t lanes, Term term) {
    const Index own = begin + (thread_in_block() & (lanes - 1));
    auto total = add_terms<Product, BATCH>({}, own, end, lanes, term);
    for (int32_t distance = lanes / 2; distance > 0; distance /= 2)
        total = Product::add(total, from_lane(total, distance));
    return total;
}

/* The same for term(k, part), with the total in the first of the lanes. A range of more than
 * `longest` would keep the group waiting, so the whole group takes each of those in turn. */
template <class Product, int32_t BATCH, class Index, class Term>
KRILL_BODY auto sum_range(Index begin, Index end, int32_t part, int32_t lanes, int32_t longest,
                          Term term) {
    const int32_t lane = thread_in_block() % GROUP;
    const bool is_long = end - begin > longest;
    auto total = sum_by_lanes<Product, BATCH>(begin, is_long ? begin : end, lanes,
                                              [&](Index k) { return term(k, part); });
    uint32_t owners = is_long && (lane & (lanes - 1)) == 0 ? 1U << lane : 0;
    for (int32_t distance = GROUP / 2; distance > 0; distance /= 2)
        owners |= from_lane(owners, distance);
    for (int32_t owner = 0; owners != 0; owner++, owners >>= 1U) {
        if (!(owners & 1U)) continue;
        const int32_t away = lane ^ owner;
        const Index its_begin = from_lane(begin, away);
        const Index its_end = from_lane(end, away);
        const int32_t its_part = from_lane(part, away);
        const auto its_total = sum_by_lanes<Product, BATCH>(
            its_begin, its_end, GROUP, [&](Index k) { return term(k, its_part); });
        if (away == 0) total = its_total;
    }
    return total;
}

constexpr int32_t FEW_TERMS = 24; /* for one lane: less than it costs to call on the group */

struct tile_cuts {
    krill_csr pattern;
    int64_t tiles;
    int32_t steps;
    const int32_t *skip; /* null, or a flag that turns the kernels into nothing */
    int64_t *first_row;  /* of each tile, and the number of rows */
};

KRILL_BODY int64_t steps_before(const tile_cuts &cuts, int64_t tile) {
    return smaller(tile * cuts.steps, cuts.pattern.rows + cuts.pattern.entries);
}

/* Whether rows_ended would give `count`. */
KRILL_BODY bool is_cut_after(const krill_csr &pattern, int64_t count, int64_t steps) {
    if (count < larger(steps - pattern.entries, 0) || count > smaller(steps, pattern.rows))
        return false;
    const int64_t before = index_at(pattern.row_start, count) + count;
    const int64_t after = index_at(pattern.row_start, smaller(count + 1, pattern.rows)) + count;
    return before <= steps && after >= steps;
}

/* Scratch that has served this pattern before still holds the answer, which spares the search. */
KRILL_BODY void cut_at(const tile_cuts *cuts, int64_t tile) {
    const int64_t steps = steps_before(*cuts, tile);
    if (is_skipped(cuts->skip) || is_cut_after(cuts->pattern, cuts->first_row[tile], steps)) return;
    cuts->first_row[tile] = rows_ended(&cuts->pattern, steps);
}

template <class Product>
struct tiling {
    Product product;
    tile_cuts cuts;
    /* For each tile and part, the sum of its first row, if that began in an earlier tile, and of
     * the row that it leaves unfinished. */
    typename Product::sum *head, *tail;
};

/* `start` holds where each of the rows, and the unfinished one after them, starts among the tile's
 * entries; the first is -1 if it started earlier. Few sums get many lanes each. */
template <class Product>
KRILL_BODY void sum_rows(const tiling<Product> &plan, int64_t tile, int64_t first_row, int32_t rows,
                         const int16_t *start, const typename Product::staged &staged) {
    const Product &product = plan.product;
    const int32_t parts = product.parts;
    const int32_t items = (rows + 1) * parts;
    int32_t shift = 0;
    while (2 << shift <= GROUP && items << (shift + 1) <= BLOCK) shift++;
    const int32_t lanes = 1 << shift;
    const int32_t longest = FEW_TERMS * lanes + 2 * product.steps / (rows + 1);
    const int32_t lane = thread_in_block() % GROUP;
    for (int32_t first = (thread_in_block() - lane) >> shift; first < items;
         first += BLOCK >> shift) {
        const int32_t item = first + (lane >> shift);
        const int32_t inner = product.parts_adjacent ? parts : rows + 1;
        const int32_t row = product.parts_adjacent ? item / inner : item % inner;
        const int32_t part = product.parts_adjacent ? item % inner : item / inner;
        const int32_t begin = item < items ? start[row] : 0;
        const int32_t end = item < items ? start[row + 1] : 0;
        const auto total = sum_range<Product, Product::BATCH>(
            begin < 0 ? 0 : begin, end, part, lanes, longest,
            [&](int32_t k, int32_t of) { return Product::term(product, staged, k, of); });
        if ((lane & (lanes - 1)) != 0 || item >= items) continue;
        if (row == rows)
            plan.tail[tile * parts + part] = total;
        else if (begin < 0)
            plan.head[tile * parts + part] = total;
        else
            Product::store(product, first_row + row, part, total);
    }
}

template <class Product>
__global__ void KRILL_RESIDENT_BOUNDS(BLOCK, Product::RESIDENT) tile_kernel(tiling<Product> plan) {
    __shared__ typename Product::staged staged;
    __shared__ int16_t start[Product::MOST_STEPS + 2];
    const tile_cuts &cuts = plan.cuts;
    await_earlier_kernels();
    if (is_skipped(cuts.skip)) return;
    /* 2^31 tiles would hold terabytes, and a wider count costs a register. */
    for (uint32_t number = blockIdx.x; number < cuts.tiles; number += gridDim.x) {
        const int64_t tile = number;
        const int64_t first_row = cuts.first_row[tile];
        const auto rows = static_cast<int32_t>(cuts.first_row[tile + 1] - first_row);
        const int64_t first = tile * cuts.steps - first_row;
        const auto count =
            static_cast<int32_t>(steps_before(cuts, tile + 1) - first_row - rows - first);
        const auto make_room = [&] {
            __syncthreads(); /* the last tile is summed */
#pragma unroll 1
            for (int32_t row = thread_in_block(); row <= rows; row += BLOCK)
                start[row] = static_cast<int16_t>(
                    larger(index_once(cuts.pattern.row_start, first_row + row) - first, -1));
            if (thread_in_block() == 0) start[rows + 1] = static_cast<int16_t>(count);
        };
        if (count > 0)
            Product::stage(plan.product, first, count, staged, make_room);
        else
            make_room();
        __syncthreads();
        sum_rows(plan, tile, first_row, rows, start, staged);
    }
}

/* Finishes each tile's first row, if that began in an earlier tile. */
template <class Product>
__global__ void __launch_bounds__(BLOCK) join_kernel(tiling<Product> plan) {
    const tile_cuts &cuts = plan.cuts;
    await_earlier_kernels();
    if (is_skipped(cuts.skip)) return;
    const int32_t parts = plan.product.parts;
    const int32_t lane = thread_in_block() % GROUP;
    for (int64_t item = thread_in_grid(); item - lane < cuts.tiles * parts;
         item += threads_in_grid()) {
        const int64_t tile = item / parts;
        const auto part = static_cast<int32_t>(item % parts);
        const bool ends_a_row =
            tile < cuts.tiles && cuts.first_row[tile] < cuts.first_row[tile + 1];
        const int64_t row = ends_a_row ? cuts.first_row[tile] : 0;
        const int64_t began =
            ends_a_row ? (index_at(cuts.pattern.row_start, row) + row) / cuts.steps : tile;
        const auto earlier =
            sum_range<Product, 4>(began, tile, part, 1, FEW_TERMS,
                                  [&](int64_t t, int32_t of) { return plan.tail[t * parts + of]; });
        if (began < tile)
            Product::store(plan.product, row, part, Product::add(earlier, plan.head[item]));
    }
}

template <class Product>
size_t tile_scratch_bytes(int64_t rows, int64_t entries, int32_t steps, int32_t parts) {
    return static_cast<size_t>(divide_up(rows + entries, steps) + 1) *
           (2 * sizeof(typename Product::sum) * static_cast<size_t>(parts) + sizeof(int64_t));
}

template <class Product>
void run_tiles(krill_backend *backend, const Product &product, const int32_t *skip = nullptr) {
    const krill_csr &pattern = product.args.pattern;
    if (pattern.rows == 0) return;
    const int64_t tiles = divide_up(pattern.rows + pattern.entries, product.steps);
    const int64_t edges = tiles * product.parts;
    auto *sums = static_cast<typename Product::sum *>(product.args.scratch);
    const tile_cuts cuts = {pattern, tiles, product.steps, skip,
                            reinterpret_cast<int64_t *>(sums + 2 * edges)};
    const tiling<Product> plan = {product, cuts, sums, sums + edges};
    each<cut_at>(backend, tiles + 1, &cuts);
    launch(backend, tile_kernel<Product>, early(grid_over(tiles, 1)), plan);
    if (tiles > 1) launch(backend, join_kernel<Product>, early(grid_over(edges)), plan);
}

} // namespace krill

#endif
