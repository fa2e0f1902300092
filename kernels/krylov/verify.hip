#include "kernels/krylov/verify.h"
#include "kernels/runtime/gpu/reduce.h"
#include "kernels/runtime/gpu/teams.h"

namespace krill {

template <class scalar>
struct verify_bodies {
#include "kernels/krylov/verify.inc"
};

/* Every thread finds something, so a block joins its maxima before it reports. */
template <int32_t FIRST, int32_t END>
KRILL_BODY void report_by_block(krill_maxima *to, const krill_maxima &maxima) {
    __shared__ int64_t of_group[END - FIRST][LARGE_BLOCK / GROUP];
    const int32_t thread = thread_in_block();
    for (int32_t slot = FIRST; slot < END; slot++) {
        const int64_t found = largest_in(row_team{0, GROUP}, maxima.slot[slot]);
        if (thread % GROUP == 0) of_group[slot - FIRST][thread / GROUP] = found;
    }
    __syncthreads();
    if (thread >= END - FIRST) return;
    int64_t found = 0;
    for (uint32_t group = 0; group < blockDim.x / GROUP; group++)
        found = larger(found, of_group[thread][group]);
    if (found > 0) raise_slot(to, FIRST + thread, found);
}

template <class Bodies>
__global__ void __launch_bounds__(LARGE_BLOCK)
    weigh_rows_kernel(int64_t count, krill_weigh_rows_args args, meeting_point *meeting) {
    __shared__ reduction_space space;
    await_earlier_kernels();
    double sums[KRILL_SUMS] = {};
    krill_maxima maxima = {};
    for (int64_t i = thread_in_grid(); i < count; i += threads_in_grid())
        Bodies::weigh_rows_at(&args, i, sums, &maxima);
    report_by_block<0, KRILL_LARGEST_MOVE>(args.maxima, maxima);
    end_reduction<KRILL_SUMS>(sums, args.outcome, space, meeting);
}

template <class Bodies>
__global__ void __launch_bounds__(LARGE_BLOCK)
    end_run_kernel(int64_t count, krill_end_run_args args) {
    await_earlier_kernels();
    krill_maxima maxima = {};
    for (int64_t i = thread_in_grid(); i < count; i += threads_in_grid())
        Bodies::end_run_at(&args, i, &maxima);
    report_by_block<KRILL_LARGEST_MOVE, KRILL_MAXIMA>(args.maxima, maxima);
}

template <class Bodies>
void weigh_rows(krill_backend *backend, int64_t count, const krill_weigh_rows_args *args) {
    launch_reduction(backend, weigh_rows_kernel<Bodies>, count, *args);
}

template <class Bodies>
void end_run(krill_backend *backend, int64_t count, const krill_end_run_args *args) {
    const auto kernel = end_run_kernel<Bodies>;
    launch(backend, kernel, early(resident_grid(backend, kernel, count)), count, *args);
}

void fill_tables(krill_verify_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = verify_bodies<decltype(value)>;
        table.size_rows = each_team<bodies::size_rows_at>;
        table.make_probe = each<bodies::make_probe_at>;
        table.estimate_sizes = each<bodies::estimate_sizes_at>;
        table.note_terms = each<bodies::note_terms_at>;
        table.range_sizes = max_over<bodies::range_sizes_at>;
        table.weigh_rows = weigh_rows<bodies>;
        table.count_hidden_rows = sum<bodies::count_hidden_rows_at, 1>;
        table.scale_rows = each<bodies::scale_rows_at>;
        table.spread_scales = each<bodies::spread_scales_at>;
        table.size_by_fields = each<bodies::size_by_fields_at>;
        table.weigh_solution = sum<bodies::weigh_solution_at, KRILL_SUMS>;
        table.settle_rows = each<bodies::settle_rows_at>;
        table.begin_run = each<bodies::begin_run_at>;
        table.end_run = end_run<bodies>;
        table.equilibrate = each<bodies::equilibrate_at>;
        table.invert_sizes = each<bodies::invert_sizes_at>;
    });
}

} // namespace krill
