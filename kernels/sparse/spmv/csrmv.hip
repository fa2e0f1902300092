/* A tile is staged as its terms, so the gathers from x are spread evenly over the threads. */
#include "kernels/sparse/spmv/csrmv.h"
#include "kernels/sparse/spmv/row_tiles_gpu.h"

namespace krill {

/* A tile of long rows has few sums to make, and gains from more loads under way. */
constexpr int64_t LONG_ROW = 12;

template <class Sums, class Column, bool HAS_LONG_ROWS = false>
struct csr_times_vector {
    using scalar = typename Sums::value;
    using sum = typename Sums::sum;
    static constexpr int32_t PER_THREAD = Sums::in_room_of(HAS_LONG_ROWS ? 11 : 7);
    static constexpr int32_t MOST_STEPS = PER_THREAD * BLOCK, steps = MOST_STEPS;
    static constexpr int32_t RESIDENT = HAS_LONG_ROWS ? 4 : 5, BATCH = 4, parts = 1;
    static constexpr bool parts_adjacent = true;
    using staged = sum[MOST_STEPS];

    krill_csrmv_args args;

    template <class MakeRoom>
    KRILL_BODY void stage(const csr_times_vector &self, int64_t first, int32_t count, staged &terms,
                          MakeRoom make_room) {
        const krill_csrmv_args &args = self.args;
        const Column *columns = static_cast<const Column *>(args.pattern.columns.data) + first;
        const scalar *values = static_cast<const scalar *>(args.values) + first;
        const auto *x = static_cast<const scalar *>(args.x);
        const int32_t base = args.pattern.columns.base;
        Column column[PER_THREAD];
        scalar value[PER_THREAD];
        for (int32_t u = 0; u < PER_THREAD; u++) {
            const int32_t k = u * BLOCK + thread_in_block();
            column[u] = k < count ? load_once(columns + k) : base;
            value[u] = k < count ? load_once(values + k) : Sums::zero();
        }
        make_room();
        for (int32_t u = 0; u < PER_THREAD; u++)
            terms[u * BLOCK + thread_in_block()] =
                Sums::product(Sums::conjugate_if(args.conjugate, value[u]), x[column[u] - base]);
    }

    KRILL_BODY sum term(const csr_times_vector &, const staged &terms, int32_t k, int32_t) {
        return terms[k];
    }

    KRILL_BODY sum add(sum a, sum b) {
        return Sums::add(a, b);
    }

    KRILL_BODY void store(const csr_times_vector &self, int64_t row, int32_t, sum total) {
        const krill_csrmv_args &args = self.args;
        scalar *y = static_cast<scalar *>(args.y) + row;
        store_once(y, Sums::axpby(Sums::value_of(args.alpha), total, Sums::value_of(args.beta), y));
    }
};

/* Extended sums are the larger, and have the smaller tiles. */
template <class scalar>
size_t csrmv_scratch_bytes(int64_t rows, int64_t entries) {
    using product = csr_times_vector<row_sums<scalar, true>, int32_t>;
    return tile_scratch_bytes<product>(rows, entries, product::steps, product::parts);
}

template <class scalar>
void csrmv(krill_backend *backend, int64_t, const krill_csrmv_args *args) {
    const krill_csr &pattern = args->pattern;
    if constexpr (std::is_same_v<scalar, double>)
        if (!args->extended && !pattern.columns.wide && pattern.entries >= LONG_ROW * pattern.rows)
            return run_tiles(backend,
                             csr_times_vector<row_sums<scalar, false>, int32_t, true>{*args},
                             args->skip);
    in_precision<scalar>(args->extended, [&](auto sums) {
        if (pattern.columns.wide)
            run_tiles(backend, csr_times_vector<decltype(sums), int64_t>{*args}, args->skip);
        else
            run_tiles(backend, csr_times_vector<decltype(sums), int32_t>{*args}, args->skip);
    });
}

void fill_tables(krill_csrmv_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using scalar = decltype(value);
        table = {csrmv_scratch_bytes<scalar>, csrmv<scalar>};
    });
}

} // namespace krill
