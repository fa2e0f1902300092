#include "kernels/krylov/krylov.h"
#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/reduce.h"
#include "kernels/runtime/gpu/scalar.h"
#include "kernels/runtime/gpu/teams.h"

namespace krill {

template <class scalar>
struct krylov_bodies {
#include "kernels/krylov/krylov.inc"
};

/* It follows a product and runs backwards, so that it starts on what that left in the cache, and
 * ends where the next kernel starts. */
template <class Bodies, auto body, int32_t COUNT>
__global__ void KRILL_RESIDENT_BOUNDS(LARGE_BLOCK, Bodies::IS_COMPLEX ? 2 : 3)
    summing_step_kernel(int64_t count, krill_fused_args args, meeting_point *meeting) {
    __shared__ reduction_space space;
    await_earlier_kernels();
    const auto coefficients = Bodies::coefficients_of(args.outcome.krylov);
    if (!begin_reduction(args.outcome, space)) return;
    double sums[KRILL_SUMS] = {};
    const int64_t last = (count + GROUP - 1) / GROUP * GROUP - 1;
#pragma unroll 1
    for (int64_t i = last - thread_in_grid(); i >= 0; i -= threads_in_grid())
        if (i < count) body(&args, &coefficients, i, sums);
    end_reduction<COUNT>(sums, args.outcome, space, meeting);
}

template <class Bodies, auto body>
__global__ void __launch_bounds__(BLOCK) plain_step_kernel(int64_t count, krill_fused_args args) {
    await_earlier_kernels();
    const auto coefficients = Bodies::coefficients_of(args.outcome.krylov);
    if (has_halted(&args.outcome)) return;
    for (int64_t i = thread_in_grid(); i < count; i += threads_in_grid())
        body(&args, &coefficients, i);
}

/* The whole device waits for this, so it fetches the state at once. */
template <auto body>
__global__ void __launch_bounds__(2 * GROUP) advance_kernel(krill_advance_args args) {
    __shared__ krill_krylov state;
    const int32_t thread = thread_in_block();
    krill_advance_args on_copy = args;
    on_copy.krylov = &state;
    await_earlier_kernels();
    if (thread < KRYLOV_WORDS) copy_krylov_word(&state, args.krylov, thread);
    __syncthreads();
    walk_teams(1, args.team_bits, [&](int64_t item, row_team team) { body(&on_copy, item, team); });
    __syncthreads();
    if (thread < KRYLOV_WORDS) copy_krylov_word(args.krylov, &state, thread);
}

template <auto body>
void advance(krill_backend *backend, int64_t /*count*/, const krill_advance_args *args) {
    static_assert(KRYLOV_WORDS <= 2 * GROUP, "a thread for each word");
    launch(backend, advance_kernel<body>, early({1, 2 * GROUP}), *args);
}

template <class Bodies, auto body, int32_t COUNT>
void summing_step(krill_backend *backend, int64_t count, const krill_fused_args *args) {
    launch_reduction(backend, summing_step_kernel<Bodies, body, COUNT>, count, *args);
}

template <class Bodies, auto body>
void plain_step(krill_backend *backend, int64_t count, const krill_fused_args *args) {
    launch(backend, plain_step_kernel<Bodies, body>, early(grid_over(count)), count, *args);
}

namespace {} // namespace

void fill_tables(krill_krylov_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using B = krylov_bodies<decltype(value)>;
        table.cg_update_residual = summing_step<B, B::cg_update_residual_at, 2>;
        table.cg_update_direction = plain_step<B, B::cg_update_direction_at>;
        table.bicgstab_half_step = summing_step<B, B::bicgstab_half_step_at, 2>;
        table.bicgstab_full_step = summing_step<B, B::bicgstab_full_step_at, B::DOT_SUMS>;
        table.bicgstab_update_direction = plain_step<B, B::bicgstab_update_direction_at>;
        table.measure = max_over<B::measure_at>;
        table.combine_terms = each<B::combine_terms_at>;
        table.apply_diagonal = each<B::apply_diagonal_at>;
        table.compute = each<B::compute_at>;
        table.advance = advance<B::advance_at>;
    });
}

} // namespace krill
