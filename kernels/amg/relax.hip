/* A packed matrix has one thread for each row, and CSR a team of them. */
#include "kernels/amg/relax.h"
#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/reduce.h"
#include "kernels/runtime/gpu/teams.h"
#include "kernels/sparse/graph/offdiag.h"
#include "kernels/sparse/prepared/layouts_gpu.h"

namespace krill {

template <class scalar>
struct relax_bodies {
#include "kernels/amg/relax.inc"
#include "kernels/sparse/prepared/packed_rows_gpu.inc"

    template <int32_t LAYOUT>
    KRILL_BODY int64_t row_at(const krill_relax_args *args, int64_t slot) {
        return LAYOUT == KRILL_SELL ? row_of_sell_slot(&args->matrix, slot) : slot;
    }

    template <int32_t LAYOUT>
    KRILL_BODY scalar relaxed_row(const krill_relax_args *args, int64_t slot, int64_t row) {
        const step_weights weights = weights_of(args);
        const step_terms terms = terms_of(args, row);
        if constexpr (LAYOUT == KRILL_MULTIPLIED)
            return relaxed(weights, terms, static_cast<const scalar *>(args->x)[row]);
        else
            return relaxed(
                weights, terms,
                row_product<static_cast<krill_layout>(LAYOUT)>(args->matrix, args->x, slot));
    }

    template <int32_t LAYOUT>
    KRILL_BODY void relax_at(const krill_relax_args *args, int64_t slot) {
        const int64_t row = row_at<LAYOUT>(args, slot);
        static_cast<scalar *>(args->y)[row] = relaxed_row<LAYOUT>(args, slot, row);
    }

    template <int32_t LAYOUT>
    KRILL_BODY void relax_and_leave_at(const krill_relax_and_leave_args *args, int64_t slot,
                                       double *sums) {
        const int64_t row = row_at<LAYOUT>(&args->step, slot);
        const krill_number with = partner_of(args, row);
        const scalar out = static_cast<const scalar *>(args->exit.out)[row];
        const scalar y = relaxed_row<LAYOUT>(&args->step, slot, row);
        leave_row(args, row, times(out, y), *args->exit.factor, with, sums);
    }

    /* A lane's share of a row. Four entries at once keep enough bytes under way. */
    template <bool IS_BLOCKED>
    KRILL_BODY scalar share_of_row(const krill_relax_args &args, int64_t row, int32_t lane,
                                   int32_t lanes) {
        constexpr int32_t AT_ONCE = 4;
        const krill_block_shape shape = IS_BLOCKED ? args.shape : krill_block_shape{1, 1};
        const blocked_row in = blocked_row_of(&args.pattern, shape, row);
        const scalar *values = static_cast<const scalar *>(args.matrix.values) + in.first_value;
        const int32_t *corners =
            static_cast<const int32_t *>(args.pattern.columns.data) + in.blocks.begin;
        /* The product divides exactly in a row of under 2^29 entries. */
        const uint32_t inverse = UINT32_MAX / static_cast<uint32_t>(shape.width);
        const auto column_of = [&](int32_t k) {
            if (!IS_BLOCKED) return corners[k];
            const auto block =
                static_cast<int32_t>(uint64_t{inverse} * static_cast<uint32_t>(k + 1) >> 32U);
            return corners[block] + k - block * shape.width;
        };
        const auto *x = static_cast<const scalar *>(args.x);
        const auto length = static_cast<int32_t>(in.blocks.length) * shape.width;
        scalar sum = zero();
        for (int32_t first = lane; first < length; first += AT_ONCE * lanes) {
            scalar value[AT_ONCE], factor[AT_ONCE];
            int32_t column[AT_ONCE];
            for (int32_t u = 0; u < AT_ONCE; u++) {
                const int32_t k = first + u * lanes;
                value[u] = k < length ? values[k] : zero();
                column[u] = k < length ? column_of(k) : -1;
            }
            for (int32_t u = 0; u < AT_ONCE; u++)
                factor[u] = column[u] >= 0 ? x[column[u]] : zero();
            for (int32_t u = 0; u < AT_ONCE; u++) sum = plus(sum, times(value[u], factor[u]));
        }
        return sum;
    }
};

namespace {

/* The flag is read once, by a grid that fills the device just a few times over: a skipped kernel
 * then costs little, and a thread does not wait for the flag in every row. */
grid cycle_grid(const krill_backend *backend, int64_t threads, bool is_uneven = false) {
    const int64_t blocks_each = is_uneven ? 6 : 32;
    const int64_t most = state_of(backend).multiprocessors * blocks_each;
    return early({std::min(divide_up(threads, BLOCK), most), BLOCK});
}

template <auto body, bool TAKES_TURNS, class Args>
__global__ void __launch_bounds__(BLOCK) cycle_kernel(int64_t count, Args args) {
    await_earlier_kernels();
    if (is_skipped(args.skip)) return;
    walk_items<TAKES_TURNS>(count, [&](int64_t i) { body(&args, i); });
}

template <auto body, bool TAKES_TURNS = false, class Args>
void each_unless_skipped(krill_backend *backend, int64_t count, const Args *args, bool is_uneven) {
    launch(backend, cycle_kernel<body, TAKES_TURNS, Args>, cycle_grid(backend, count, is_uneven),
           count, *args);
}

template <class Bodies>
void enter_cycle(krill_backend *backend, int64_t rows, const krill_enter_cycle_args *args) {
    each_unless_skipped<Bodies::enter_cycle_at>(backend, rows, args, false);
}

template <class Bodies, bool IS_BLOCKED>
__global__ void __launch_bounds__(BLOCK) relax_rows_kernel(int64_t rows, krill_relax_args args) {
    await_earlier_kernels();
    if (is_skipped(args.skip)) return;
    const auto weights = Bodies::weights_of(&args);
    const int32_t lanes = 1 << args.team_bits;
    const int32_t lane = thread_in_block() & (lanes - 1);
    const int64_t in_group = thread_in_block() % GROUP;
    /* A whole group goes round together, for the shuffles. */
    for (int64_t first = thread_in_grid() - in_group; first >> args.team_bits < rows;
         first += threads_in_grid()) {
        const int64_t row = (first + in_group) >> args.team_bits;
        const auto terms = Bodies::terms_of(&args, smaller(row, rows - 1));
        auto sum = row < rows ? Bodies::template share_of_row<IS_BLOCKED>(args, row, lane, lanes)
                              : Bodies::zero();
        for (int32_t distance = 1; distance < lanes; distance *= 2)
            sum = Bodies::plus(sum, from_lane(sum, distance));
        if (lane == 0 && row < rows)
            static_cast<decltype(sum) *>(args.y)[row] = Bodies::relaxed(weights, terms, sum);
    }
}

template <class Bodies, int32_t LAYOUT>
__global__ void KRILL_RESIDENT_BOUNDS(LARGE_BLOCK, 2)
    leave_kernel(int64_t rows, krill_relax_and_leave_args args, meeting_point *meeting) {
    __shared__ reduction_space space;
    await_earlier_kernels();
    if (is_skipped(args.step.skip) || !begin_reduction(args.outcome, space)) return;
    double sums[KRILL_SUMS] = {};
    walk_items<LAYOUT == KRILL_SELL>(rows, [&](int64_t slot) {
        Bodies::template relax_and_leave_at<LAYOUT>(&args, slot, sums);
    });
    end_reduction<Bodies::IS_COMPLEX ? KRILL_SUMS : 1>(sums, args.outcome, space, meeting);
}

template <class Run>
void with_any_layout(const krill_packed &matrix, Run run) {
    if (matrix.layout == KRILL_MULTIPLIED)
        run(std::integral_constant<int32_t, KRILL_MULTIPLIED>{});
    else
        with_layout(matrix, run);
}

template <class Bodies>
void relax(krill_backend *backend, int64_t rows, const krill_relax_args *args) {
    if (args->matrix.layout == KRILL_BY_ROWS) {
        const auto kernel = krill_is_blocked(args->shape) ? relax_rows_kernel<Bodies, true>
                                                          : relax_rows_kernel<Bodies, false>;
        launch(backend, kernel, cycle_grid(backend, rows << args->team_bits), rows, *args);
        return;
    }
    with_any_layout(args->matrix, [&](auto layout) {
        constexpr int32_t LAYOUT = decltype(layout)::value;
        each_unless_skipped<Bodies::template relax_at<LAYOUT>, LAYOUT == KRILL_SELL>(
            backend, rows, args, may_be_uneven(args->matrix));
    });
}

template <class Bodies>
void relax_and_leave(krill_backend *backend, int64_t rows, const krill_relax_and_leave_args *args) {
    with_any_layout(args->step.matrix, [&](auto layout) {
        launch_reduction(backend, leave_kernel<Bodies, decltype(layout)::value>, rows, *args);
    });
}

} // namespace

void fill_tables(krill_relax_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = relax_bodies<decltype(value)>;
        table.enter_cycle = enter_cycle<bodies>;
        table.relax = relax<bodies>;
        table.relax_and_leave = relax_and_leave<bodies>;
        table.leave_offdiag = sum<bodies::leave_offdiag_at, KRILL_SUMS>;
        table.advance_lanczos = each<bodies::advance_lanczos_at>;
    });
}

} // namespace krill
