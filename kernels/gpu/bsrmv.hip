/* A block row has a part for each of its rows of scalars. A tile is staged as its terms, each the
 * product of one row of a block with its stretch of x. Neighbouring threads take neighbouring rows,
 * so in either block order a group uses all of the memory that it fetches. */
#include "kernels/gpu/row_tiles.h"

namespace krill {

template <class Sums>
struct bsr_times_vector {
    using scalar = typename Sums::value;
    using sum = typename Sums::sum;
    static constexpr int32_t PER_THREAD = Sums::in_room_of(4);
    static constexpr int32_t MOST_STEPS = PER_THREAD * BLOCK;
    static constexpr int32_t RESIDENT = 4, BATCH = 4;
    static constexpr bool parts_adjacent = true;
    using staged = sum[MOST_STEPS];

    /* Taller blocks are cut into panels, with a launch for each. */
    static constexpr int32_t PANEL = 128;

    krill_bsrmv_args args;
    int64_t top = 0; /* the panel's first row within a block */
    int32_t parts = std::min(args.block, int32_t{PANEL});
    int32_t steps = MOST_STEPS / parts;

    /* SIDE is the block size, or 0 for any. Nothing branches, so for a known size all loads are in
     * flight at once; spare threads and columns past the edge repeat a load that is safe. */
    template <int32_t SIDE, class MakeRoom>
    KRILL_BODY void make_terms(const bsr_times_vector &self, int64_t first, int32_t count,
                               staged &terms, MakeRoom make_room) {
        const krill_bsrmv_args &args = self.args;
        const int32_t block = SIDE ? SIDE : args.block;
        const int32_t parts = SIDE ? SIDE : self.parts;
        const auto *x = static_cast<const scalar *>(args.x);
        const scalar *line[PER_THREAD];
        int64_t left[PER_THREAD];
        sum total[PER_THREAD] = {};
        for (int32_t u = 0; u < PER_THREAD; u++) {
            const int32_t wanted = u * BLOCK + thread_in_block();
            const int32_t t = wanted < count * parts ? wanted : 0;
            const int64_t k = first + t / parts;
            const int64_t i = SIDE ? t % parts : smaller(self.top + t % parts, block - 1);
            line[u] = static_cast<const scalar *>(args.values) +
                      index_or_identity(args.source, k) * block * block + i * args.row_step;
            left[u] = index_at(args.pattern.columns, k) * block;
        }
        make_room();
        for (int32_t j = 0; j < block; j++)
            for (int32_t u = 0; u < PER_THREAD; u++) {
                const bool inside = left[u] + j < args.cols;
                const scalar a = Sums::conjugate_if(args.conjugate, line[u][j * args.column_step]);
                const scalar factor = inside ? x[(left[u] + j) * args.x_step] : Sums::zero();
                total[u] = Sums::add(total[u], Sums::product(inside ? a : Sums::zero(), factor));
            }
        for (int32_t u = 0; u < PER_THREAD; u++) terms[u * BLOCK + thread_in_block()] = total[u];
    }

    template <class MakeRoom>
    KRILL_BODY void stage(const bsr_times_vector &self, int64_t first, int32_t count, staged &terms,
                          MakeRoom make_room) {
        constexpr bool unrolls = std::is_arithmetic_v<sum>;
        if (unrolls && self.args.block == 2)
            make_terms<2>(self, first, count, terms, make_room);
        else if (unrolls && self.args.block == 3)
            make_terms<3>(self, first, count, terms, make_room);
        else
            make_terms<0>(self, first, count, terms, make_room);
    }

    KRILL_BODY sum term(const bsr_times_vector &self, const staged &terms, int32_t k,
                        int32_t part) {
        return terms[k * self.parts + part];
    }

    KRILL_BODY sum add(sum a, sum b) {
        return Sums::add(a, b);
    }

    KRILL_BODY void store(const bsr_times_vector &self, int64_t block_row, int32_t part,
                          sum total) {
        const krill_bsrmv_args &args = self.args;
        const int64_t row = block_row * args.block + self.top + part;
        if (self.top + part < args.block && row < args.rows)
            Sums::finish(args, total, static_cast<scalar *>(args.y) + row * args.y_step);
    }
};

template <class scalar>
size_t bsrmv_scratch_bytes(const krill_bsrmv_args *args) {
    return in_precision<scalar>(args->extended, [&](auto sums) {
        const bsr_times_vector<decltype(sums)> product = {*args};
        return tile_scratch_bytes<decltype(product)>(args->pattern.rows, args->pattern.entries,
                                                     product.steps, product.parts);
    });
}

template <class scalar>
void bsrmv(krill_backend *backend, int64_t, const krill_bsrmv_args *args) {
    in_precision<scalar>(args->extended, [&](auto sums) {
        bsr_times_vector<decltype(sums)> product = {*args};
        for (; product.top < args->block && product.top < args->rows; product.top += product.parts)
            run_tiles(backend, product);
    });
}

void add_bsrmv(krill_backend *backend) {
    for_each_type([backend](auto value, krill_type type) {
        using scalar = decltype(value);
        backend->bsrmv[type] = {bsrmv_scratch_bytes<scalar>, bsrmv<scalar>};
    });
}

} // namespace krill
