/* One thread for each row. */
#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/reduce.h"
#include "kernels/runtime/gpu/scalar.h"
#include "kernels/sparse/prepared/layouts_gpu.h"
#include "kernels/sparse/prepared/product.h"

namespace krill {

template <class scalar>
struct product_bodies {
#include "kernels/sparse/prepared/packed_rows_gpu.inc"
#include "kernels/sparse/prepared/product.inc"
    template <krill_layout LAYOUT>
    KRILL_BODY void product_and_dot_at(const krill_product_and_dot_args *args, int64_t slot,
                                       double *sums) {
        const int64_t row = row_in<LAYOUT>(args->matrix, slot);
        /* `with` is never null. The test makes nvcc issue this load with the row's first ones,
         * rather than after its last, which is 5% of an iteration. */
        const scalar other = args->with ? static_cast<const scalar *>(args->with)[row] : zero();
        const scalar y = row_product<LAYOUT>(args->matrix, args->x, slot);
        static_cast<scalar *>(args->y)[row] = y;
        add_to_dot(sums, other, y);
    }

    template <krill_layout LAYOUT, bool MAY_HAVE_RUNS>
    KRILL_BODY void product_at(const krill_product_args *args, int64_t slot) {
        const int64_t row = row_in<LAYOUT>(args->matrix, slot);
        const scalar sum = row_product<LAYOUT, MAY_HAVE_RUNS>(args->matrix, args->x, slot);
        static_cast<scalar *>(args->z)[row] =
            plain_axpby(value_of(args->alpha), sum, value_of(args->beta),
                        static_cast<const scalar *>(args->y) + row);
    }
};

template <class Bodies>
void product_and_dot(krill_backend *backend, int64_t count,
                     const krill_product_and_dot_args *args) {
    with_layout(args->matrix, [&](auto layout) {
        constexpr krill_layout LAYOUT = decltype(layout)::value;
        constexpr int32_t RESIDENT = LAYOUT == KRILL_PATTERN_ELL && !Bodies::IS_COMPLEX ? 3 : 2;
        sum<Bodies::template product_and_dot_at<LAYOUT>, Bodies::DOT_SUMS, RESIDENT,
            LAYOUT == KRILL_SELL>(backend, count, args);
    });
}

template <auto body, class Args>
void each_slot(krill_backend *backend, const krill_packed &matrix, int64_t count,
               const Args *args) {
    const int32_t threads = may_be_uneven(matrix) ? BLOCK / 2 : BLOCK;
    launch(backend, each_kernel<body, Args>, early({divide_up(count, threads), threads}), count,
           *args);
}

template <class Bodies>
void extended_product(krill_backend *backend, int64_t count,
                      const krill_extended_product_args *args) {
    each_slot<Bodies::extended_product_at>(backend, args->product.matrix, count, args);
}

template <class Bodies>
void product(krill_backend *backend, int64_t count, const krill_product_args *args) {
    const krill_packed &matrix = args->matrix;
    if (matrix.layout == KRILL_SELL && matrix.has_runs) {
        each_slot<Bodies::template product_at<KRILL_SELL, true>>(backend, matrix, count, args);
        return;
    }
    with_layout(matrix, [&](auto layout) {
        each_slot<Bodies::template product_at<decltype(layout)::value, false>>(backend, matrix,
                                                                               count, args);
    });
}

void fill_tables(krill_product_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = product_bodies<decltype(value)>;
        table.product_and_dot = product_and_dot<bodies>;
        table.product = product<bodies>;
        table.extended_product = extended_product<bodies>;
        table.finish_listed_rows = each<bodies::finish_listed_rows_at>;
    });
}

} // namespace krill
