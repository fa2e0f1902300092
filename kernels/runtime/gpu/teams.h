/* The loops for bodies that take a team, which has 2^team_bits lanes of one group. */
#ifndef KRILL_KERNELS_RUNTIME_GPU_TEAMS_H
#define KRILL_KERNELS_RUNTIME_GPU_TEAMS_H

#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/scalar.h"
#include "kernels/runtime/teams.h"

namespace krill {

/* The lane of each thread in a team that has no row. */
constexpr int64_t NO_LANE = INT64_MAX / 2;

/* Every lane gets the same result, since `combine` commutes. */
template <class T, class Combine>
KRILL_BODY T combined(int32_t lanes, T value, Combine combine) {
    for (int32_t distance = 1; distance < lanes; distance *= 2)
        value = combine(value, from_lane(value, distance));
    return value;
}

KRILL_BODY int64_t largest_in(row_team team, int64_t value) {
    return combined(team.lanes, value, [](int64_t a, int64_t b) { return larger(a, b); });
}

KRILL_BODY double greatest_in(row_team team, double value) {
    return combined(team.lanes, value, [](double a, double b) { return greater(a, b); });
}

KRILL_BODY int32_t count_in(row_team team, int32_t value) {
    return combined(team.lanes, value, [](int32_t a, int32_t b) { return a + b; });
}

KRILL_BODY double sum_in(row_team team, double value) {
    return combined(team.lanes, value, [](double a, double b) { return a + b; });
}

/* For a loop that has such calls in it: all teams of a group go round as often. */
KRILL_BODY bool is_in_any_team(bool holds) {
    return combined(GROUP, uint32_t{holds}, [](uint32_t a, uint32_t b) { return a | b; }) != 0;
}

template <class Visit>
KRILL_BODY void walk_teams(int64_t rows, int32_t bits, Visit visit) {
    const int32_t in_group = thread_in_block() % GROUP;
    const int32_t lanes = 1 << bits;
    for (int64_t first = thread_in_grid() - in_group; first >> bits < rows;
         first += threads_in_grid()) {
        const int64_t row = (first + in_group) >> bits;
        visit(smaller(row, rows - 1),
              row_team{row < rows ? in_group & (lanes - 1) : NO_LANE, lanes});
    }
}

template <auto body, class Args>
__global__ void __launch_bounds__(BLOCK) each_team_kernel(int64_t rows, Args args) {
    await_earlier_kernels();
    walk_teams(rows, args.team_bits, [&](int64_t row, row_team team) { body(&args, row, team); });
}

template <auto body, class Args>
__global__ void __launch_bounds__(LARGE_BLOCK) max_over_teams_kernel(int64_t rows, Args args) {
    await_earlier_kernels();
    krill_maxima maxima = {};
    walk_teams(rows, args.team_bits,
               [&](int64_t row, row_team team) { body(&args, row, team, &maxima); });
    report_as_block(args.maxima, maxima);
}

/* body(args, row, team) */
template <auto body, class Args>
void each_team(krill_backend *backend, int64_t rows, const Args *args) {
    launch(backend, each_team_kernel<body, Args>, early(grid_over(rows << args->team_bits)), rows,
           *args);
}

/* body(args, row, team, maxima) */
template <auto body, class Args>
void max_over_teams(krill_backend *backend, int64_t rows, const Args *args) {
    const auto kernel = max_over_teams_kernel<body, Args>;
    launch(backend, kernel, early(resident_grid(backend, kernel, rows << args->team_bits)), rows,
           *args);
}

} // namespace krill

#endif
