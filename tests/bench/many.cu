// Sixteen right-hand sides in one call, beside sixteen solves.
#include "tests/bench/field_run.cuh"
#include "tests/bench/kernels.cuh"
#include "tests/bench/table.cuh"

namespace {

constexpr int count = 16;
constexpr double least_ratio = 3, most_distance = 1e-3;

const char *const caption =
    "Sixteen right-hand sides from zero to 1e-6, with no other option and device arrays; the best\n"
    "wall clock in ms. Solids and shells have their coordinates. The single solves have\n"
    "recycle=0, and every x is compared with theirs.";

const Table table = {{"system", -16}, {"method", -8},  {"precond", -7}, {"its", 5},
                     {"singly", 8},   {"together", 8}, {"ratio", 5},    {"bar", 3},
                     {"verdict", 7},  {"peak", 5},     {"answer", 6}};

// The system's own, times a wave that differs from one to the next.
std::vector<double> right_hand_sides(const System &system) {
    const int64_t n = system.rows;
    std::vector<double> all(count * n);
    for (int64_t c = 0; c < count; c++)
        for (int64_t i = 0; i < n; i++)
            all[c * n + i] =
                system.host->b[i] *
                (1 + 0.5 * std::sin(static_cast<double>(7 * c * i) / static_cast<double>(n)));
    return all;
}

krill_array as_table(const DeviceArray<double> &flat, int64_t rows) {
    krill_array table = flat.view();
    table.rank = 2;
    table.extent[0] = rows;
    table.extent[1] = count;
    table.stride[1] = rows * table.stride[0];
    return table;
}

Owned<krill_solver *> set_up(const Bench &bench, const System &system, bool is_solid) {
    auto solver = make_solver();
    if (is_solid) check(field_set_coordinates(solver.get(), system.host.get()));
    const std::string options =
        "backend=gpu recycle=0 rtol=1e-6 maxit=" + std::to_string(iteration_limit(bench.request)) +
        (is_solid ? " block=" + std::to_string(system.host->block) : "") +
        bench.request.krill_options;
    check(krill_solver_setup(solver.get(), system.rows, system.rows, system.row_start.view(),
                             system.columns.view(), system.values.view(), options.c_str()));
    return solver;
}

void run_system(const Bench &bench, const std::string &name, const System &system, bool is_solid,
                Judge &judge) {
    const int64_t n = system.rows;
    const auto solver = set_up(bench, system, is_solid);
    const DeviceArray<double> b(right_hand_sides(system).data(), count * n);
    DeviceArray<double> x(count * n);
    const auto clear = [&] { x.clear(bench.device.stream()); };
    const double singly = best_of(bench, clear, [&] {
        for (int64_t c = 0; c < count; c++)
            run_solve(solver.get(), KRILL_ARRAY(b.data() + c * n, n),
                      KRILL_ARRAY(x.data() + c * n, n));
    });
    const std::vector<double> wanted = x.to_host();
    std::vector<krill_report> reports(count);
    krill_status status = KRILL_SUCCESS;
    const double together = best_of(bench, clear, [&] {
        status = krill_solver_solve_many(solver.get(), count, as_table(b, n), as_table(x, n),
                                         reports.data());
    });
    if (status != KRILL_NOT_CONVERGED) check(status);
    const krill_report &last = reports.back();
    const bool right =
        status == KRILL_SUCCESS && relative_distance(x.to_host(), wanted) <= most_distance;
    print_row(table, {name, last.method, last.precond, std::to_string(last.iterations),
                      cell("%.1f", singly), cell("%.1f", together), cell("%.2f", singly / together),
                      cell("%g", least_ratio),
                      judge.verdict(true, singly >= least_ratio * together, "met", "MISSED"),
                      cell("%.1f", static_cast<double>(last.peak_bytes) / system.csr_bytes()),
                      judge.verdict(true, right, "right", "WRONG")});
}

} // namespace

bool run_many_group(const Bench &bench) {
    Judge judge{bench.request.iteration_limit == 0};
    print_heading(table, caption);
    for (const std::string &name : systems_or(
             bench, {"elasticity:70", "elasticity:32", "block3:64", "cloud:100", "diffusion27:100",
                     "convection7:128", "diffusion7:160", "diffusion7:48"}))
        judge.attempt(name, [&] {
            run_system(bench, name, System(name), name.rfind("elasticity:", 0) == 0, judge);
        });
    for (const field_case &goal : wanted_field_cases(bench))
        if (goal.with_coordinates)
            judge.attempt(goal.family, [&] {
                run_system(bench, goal.family, System(usual_source(bench, goal)), true, judge);
            });
    return judge.passed;
}
