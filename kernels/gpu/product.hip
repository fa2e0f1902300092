/* One thread for each row. Memory is kept busy by issuing several loads before using any. */
#include "kernels/gpu/loops.h"
#include "kernels/gpu/reduce.h"
#include "kernels/gpu/scalar.h"

#include "kernels/common/slices.h"

namespace krill {

template <class scalar>
struct product_bodies {
#include "kernels/gpu/scalar.inc"

#include "kernels/common/extended.inc"
#include "kernels/common/product.inc"

    KRILL_BODY scalar mirrored_product(const krill_packed &matrix, const scalar *x, int64_t row) {
        constexpr int32_t AT_ONCE = sizeof(scalar) > sizeof(double) ? 1 : 3;
        const auto before = static_cast<int32_t>(row);
        const auto after = static_cast<int32_t>(matrix.rows - 1 - row);
        const scalar *values = static_cast<const scalar *>(matrix.values) + row;
        x += row;
        scalar sum = times(*values, *x);
        for (int32_t d = 1; d < matrix.width; d += AT_ONCE) {
            scalar upper[AT_ONCE], above[AT_ONCE], lower[AT_ONCE], below[AT_ONCE];
            for (int32_t u = 0; u < AT_ONCE; u++) {
                const int32_t offset = d + u < matrix.width ? matrix.offsets[d + u] : INT32_MAX;
                const scalar *diagonal = values + (d + u) * matrix.pitch;
                upper[u] = offset <= after ? *diagonal : zero();
                above[u] = offset <= after ? x[offset] : zero();
                lower[u] = offset <= before ? diagonal[-offset] : zero();
                below[u] = offset <= before ? x[-offset] : zero();
            }
            for (int32_t u = 0; u < AT_ONCE; u++)
                sum = plus(plus(sum, times(upper[u], above[u])),
                           times(conjugate(lower[u]), below[u]));
        }
        return sum;
    }

    template <krill_layout LAYOUT>
    KRILL_BODY scalar sliced_product(const krill_packed &matrix, const scalar *x, int64_t slot) {
        constexpr int32_t AT_ONCE = 4;
        const slot_span span = span_of_slot(&matrix, slot);
        const scalar *values = static_cast<const scalar *>(matrix.values) + span.first;
        const int32_t *columns =
            LAYOUT == KRILL_SHAPED ? shape_of_row(&matrix, slot) : matrix.columns + span.first;
        if (LAYOUT == KRILL_SHAPED) x += slot;
        scalar sum = zero();
        for (int32_t j = 0; j < span.length; j += AT_ONCE) {
            scalar value[AT_ONCE];
            int32_t column[AT_ONCE];
            for (int32_t u = 0; u < AT_ONCE; u++) {
                const bool stored = j + u < span.length;
                const int32_t k = (j + u) * KRILL_SLICE;
                value[u] = stored ? load_once(values + k) : zero();
                if (LAYOUT == KRILL_SHAPED)
                    column[u] = stored ? columns[j + u] : 0;
                else
                    column[u] = stored ? load_once(columns + k) : 0;
            }
            for (int32_t u = 0; u < AT_ONCE; u++) sum = plus(sum, times(value[u], x[column[u]]));
        }
        return sum;
    }
};

template <class scalar, krill_layout LAYOUT>
__global__ void __launch_bounds__(LARGE_BLOCK)
    product_kernel(int64_t count, krill_product_args args, meeting_point *meeting) {
    using bodies = product_bodies<scalar>;
    __shared__ reduction_space space;
    if (!begin_reduction(args.outcome, space)) return;
    const auto *x = static_cast<const scalar *>(args.x);
    const auto *with = static_cast<const scalar *>(args.with);
    double sums[KRILL_SUMS] = {};
    for (int64_t slot = thread_in_grid(); slot < count; slot += threads_in_grid()) {
        const int64_t row = LAYOUT == KRILL_SLICED ? row_of_sliced_slot(&args.matrix, slot) : slot;
        const scalar other = with ? with[row] : bodies::zero();
        const scalar y = LAYOUT == KRILL_MIRRORED
                             ? bodies::mirrored_product(args.matrix, x, slot)
                             : bodies::template sliced_product<LAYOUT>(args.matrix, x, slot);
        static_cast<scalar *>(args.y)[row] = y;
        bodies::add_to_dot(sums, other, y);
    }
    if (with) end_reduction<bodies::DOT_SUMS>(sums, args.outcome, space, meeting);
}

template <class scalar>
void product(krill_backend *backend, int64_t count, const krill_product_args *args) {
    auto kernel = product_kernel<scalar, KRILL_SLICED>;
    if (args->matrix.layout == KRILL_SHAPED) kernel = product_kernel<scalar, KRILL_SHAPED>;
    if (args->matrix.layout == KRILL_MIRRORED) kernel = product_kernel<scalar, KRILL_MIRRORED>;
    launch_reduction(backend, kernel, count, *args);
}

void add_product(krill_backend *backend) {
    for_each_type([backend](auto value, krill_type type) {
        using scalar = decltype(value);
        backend->product[type].product = product<scalar>;
        backend->product[type].residual = each<product_bodies<scalar>::residual_at>;
    });
}

} // namespace krill
