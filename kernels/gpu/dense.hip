#include "kernels/gpu/marks.h"

namespace krill {

template <class scalar>
struct dense_bodies {
#include "kernels/gpu/scalar.inc"

#include "kernels/common/sorted_values.inc"

#include "kernels/common/dense.inc"
};

namespace {

/* Past an edge a lane reads the nearest element instead, so that no load waits on a branch. */
template <class scalar>
__global__ void __launch_bounds__(BLOCK)
    mark_along_rows(int64_t words, krill_mark_nonzeros_args args) {
    using bodies = dense_bodies<scalar>;
    const krill_elements &matrix = args.matrix;
    mark_in_groups(args.nonzeros, words, [&](int64_t word, int32_t lane) {
        int64_t row = word / args.row_words;
        int64_t first = word % args.row_words * KRILL_MARK_BITS;
        uint32_t bits = 0;
        for (uint32_t j = 0; j < KRILL_MARK_BITS; j++) {
            const scalar value = *bodies::dense_element(&matrix, smaller(row, matrix.rows - 1),
                                                        smaller(first + lane, matrix.cols - 1));
            bits |= static_cast<uint32_t>(!bodies::is_zero(value) && first + lane < matrix.cols)
                    << j;
            first += KRILL_MARK_BITS;
            row += first >= matrix.cols;
            first = first >= matrix.cols ? 0 : first;
        }
        return bits;
    });
}

template <class scalar>
void mark_nonzeros(krill_backend *backend, int64_t words, const krill_mark_nonzeros_args *args) {
    if (args->matrix.by_columns)
        each<dense_bodies<scalar>::mark_nonzeros_at>(backend, words, args);
    else
        launch(backend, mark_along_rows<scalar>, grid_over(words), words, *args);
}

} // namespace

void add_dense(krill_backend *backend) {
    for_each_type([backend](auto value, krill_type type) {
        using bodies = dense_bodies<decltype(value)>;
        krill_dense_kernels &table = backend->dense[type];
        table.mark_nonzeros = mark_nonzeros<decltype(value)>;
        table.gather_nonzeros = each<bodies::gather_nonzeros_at>;
        table.copy_elements = each<bodies::copy_elements_at>;
        table.scatter_entries = each_entry<bodies::scatter_entries_at>;
    });
}

} // namespace krill
