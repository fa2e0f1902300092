// Multigrid with default options: set-up, solve, refresh, memory and iteration counts.
#include "tests/bench/kernels.cuh"
#include "tests/bench/table.cuh"

#include <cmath>

namespace {

// The bars are for an H100.
constexpr double most_refresh = 0.4, most_memory = 6, most_growth = 1.5, most_disagreement = 0.1;
constexpr double least_whole_ratio = 2, least_step_ratio = 3;

// Milliseconds. Zero means that there is no bar, or no time of hypre's to compare with.
struct Timed {
    std::string system;
    double most_setup = 0, most_solve = 0, hypre = 0;
};

// clang-format off
const std::vector<Timed> timed_cases = {
    {"diffusion7:256",  205,  59, 207 + 118},
    {"diffusion27:160",  72,  24,  72 +  48},
    {"block3:96",        81,  43,  81 +  93},
    {"cloud:160",        65,  20,  65 +  41},
    {"convection7:200", 110,  44, 111 +  88},
    {"diffusion7:100",   26, 7.5, 0},
};
// clang-format on

struct Counted {
    std::string system;
    bool ones = false; // Whether b is ones, or the problem's own.
    int64_t most_iterations = 0;
    bool on_cpu = false;
    double rtol = 1e-8;
    const char *options = "";
};

// Growth is that from the first to the second. With b = ones on jump7, merely rounding x to double
// precision leaves a residual near 1e-7.
// clang-format off
const std::vector<Counted> counted_cases = {
    {"diffusion7:32",  true,  14, true},
    {"diffusion7:256", true,  18, false},
    {"diffusion7:100", true,  16, true},
    {"jump7:100",      false, 11, true},
    {"jump7:100",      true,  13, false, 1e-6},
    {"stretched7:100", false, 21, true},
    {"stretched7:100", true,  32, false},
    {"neumann7:100",   false, 13, true},
    {"neumann7:100",   false, 13, false, 1e-8, "nullspace=constant"},
    {"elasticity:70",  false, 14, false},
    {"elasticity:70",  true,  20, false},
    {"elasticity:32",  false, 14, true},
    {"convection7:64", false,  9, true},
    {"cloud:64",       false, 11, true},
};
// clang-format on

const char *const speed_caption =
    "Multigrid from zero to 1e-8, in double precision with device arrays; the best wall clock in\n"
    "ms, after a run that warms up. Set-up is that of a new solver, with all its allocations.\n"
    "Rebuild is an update with reuse=rebuild, which may reuse the solver's memory.\n"
    "Peak is the solver's device memory over that of the CSR arrays.";

const Table speed_table = {{"system", -16}, {"method", -8}, {"set-up", 7}, {"bar", 3},
                           {"verdict", 7},  {"rebuild", 7}, {"its", 3},    {"solve", 7},
                           {"bar", 3},      {"verdict", 7}, {"peak", 5},   {"bar", 3},
                           {"verdict", 7},  {"answer", 6}};

const char *const step_caption =
    "A time step changes each conductivity by up to 10%, updates with reuse=refresh, and solves\n"
    "with guess=zero. Share: that update over a set-up. hypre: BoomerAMG's set-up plus solve,\n"
    "from a separate run on an H100. Whole and ratio: that time over Krill's set-up plus solve,\n"
    "and over its time step.";

const Table step_table = {{"system", -16}, {"refresh", 7}, {"share", 5}, {"bar", 3},
                          {"verdict", 7},  {"hypre", 5},   {"whole", 5}, {"bar", 3},
                          {"verdict", 7},  {"step", 7},    {"its", 3},   {"ratio", 5},
                          {"bar", 3},      {"verdict", 7}, {"answer", 6}};

const char *const count_caption =
    "Multigrid iterations. Elasticity has block=3 and its coordinates. The CPU's count must be\n"
    "within 10% of the GPU's.";

const Table count_table = {{"system", -16}, {"b", -4},    {"rtol", 5},    {"options", -18},
                           {"GPU", 4},      {"bar", 3},   {"verdict", 7}, {"CPU", 4},
                           {"verdict", 7},  {"answer", 6}};

struct Pattern {
    const int32_t *row_start, *columns;
};

Pattern pattern_of(const System &system) {
    return {system.row_start.data(), system.columns.data()};
}

__global__ void multiply(int rows, Pattern a, const double *values, const double *x, double *y) {
    const int64_t row = own_item();
    if (row >= rows) return;
    double sum = 0;
    for (int32_t at = a.row_start[row]; at < a.row_start[row + 1]; at++)
        sum += values[at] * x[a.columns[at]];
    y[row] = sum;
}

// Between 0.9 and 1.1, and unrelated from cell to cell.
__device__ double gain_of(int cell) {
    uint32_t bits = static_cast<uint32_t>(cell) * 0x9e3779b9U;
    bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    return 0.9 + 0.2 * 0x1p-32 * (bits ^ bits >> 13);
}

// A face takes the mean gain of its cells, and a wall that of its one cell.
__global__ void drift(int rows, Pattern a, int block, const double *values, double *next) {
    const int row = static_cast<int>(own_item()), cell = row / block;
    if (row >= rows) return;
    for (int unknown = 0; unknown < block; unknown++) {
        double walls = 0, faces = 0;
        int32_t own = -1;
        for (int32_t at = a.row_start[row] + unknown; at < a.row_start[row + 1]; at += block) {
            const int other = a.columns[at] / block;
            walls += values[at];
            if (other == cell) {
                own = at;
                continue;
            }
            next[at] = values[at] * ((gain_of(cell) + gain_of(other)) / 2);
            faces -= next[at];
        }
        if (own >= 0) next[own] = faces + gain_of(cell) * walls;
    }
}

// By a plain product of the benchmark's own, with room for its rounding.
bool solves(const System &system, const DeviceArray<double> &values, const DeviceArray<double> &b,
            const DeviceArray<double> &x, double rtol) {
    const DeviceArray<double> product(system.rows);
    run_kernel(multiply, system.rows, pattern_of(system), values.data(), x.data(), product.data());
    return relative_distance(product.to_host(), b.to_host()) <= 1.02 * rtol;
}

Owned<krill_solver *> set_up(const Bench &bench, const System &system, const std::string &options) {
    const model_problem &host = *system.host;
    const std::string all = "precond=amg block=" + std::to_string(host.block) + " maxit=" +
                            std::to_string(std::min<int64_t>(iteration_limit(bench.request), 300)) +
                            bench.request.krill_options + " " + options;
    auto solver = make_solver();
    if (host.coordinates)
        check(krill_solver_set_coordinates(solver.get(), 3, host.rows / 3,
                                           KRILL_ARRAY(host.coordinates, host.rows)));
    check(krill_solver_setup(solver.get(), system.rows, system.rows, system.row_start.view(),
                             system.columns.view(), system.values.view(), all.c_str()));
    return solver;
}

struct Times {
    double setup, solve, refresh, step, rebuild;
    krill_report first, later;
    bool first_is_right, later_is_right;
};

Times measure(const Bench &bench, const System &system) {
    Times times;
    DeviceArray<double> x(system.rows), drifted(system.host->entries);
    Owned<krill_solver *> solver;
    const auto solve = [&] { return run_solve(solver.get(), system.b.view(), x.view()); };
    const auto update = [&](const DeviceArray<double> &values) {
        check(krill_solver_update(solver.get(), values.view(), nullptr));
    };
    const auto restore = [&] { update(system.values); };

    times.setup = best_of(
        bench, [&] { solver.reset(); }, [&] { solver = set_up(bench, system, "backend=gpu"); });
    times.solve = best_of(
        bench, [&] { x.clear(bench.device.stream()); }, [&] { times.first = solve(); });
    times.first_is_right = solves(system, system.values, system.b, x, 1e-8);

    // An elastic body has no conductivities, and keeps its values.
    if (system.host->coordinates)
        drifted.assign(system.values, bench.device.stream());
    else
        run_kernel(drift, system.rows, pattern_of(system), system.host->block, system.values.data(),
                   drifted.data());
    check(krill_solver_configure(solver.get(), "reuse=refresh guess=zero"));
    times.refresh = best_of(bench, restore, [&] { update(drifted); });
    times.step = best_of(bench, restore, [&] {
        update(drifted);
        times.later = solve();
    });
    times.later_is_right = solves(system, drifted, system.b, x, 1e-8);

    check(krill_solver_configure(solver.get(), "reuse=rebuild"));
    times.rebuild = best_of(
        bench, [] {}, restore);
    return times;
}

Row speed_row(const Timed &goal, const System &system, const Times &times, Judge &judge) {
    const bool barred = goal.most_setup > 0;
    const double peak = static_cast<double>(times.later.peak_bytes) / system.csr_bytes();
    return {goal.system,
            times.first.method,
            cell("%.1f", times.setup),
            shown(barred, "%g", goal.most_setup),
            judge.verdict(barred, times.setup <= goal.most_setup, "met", "MISSED"),
            cell("%.1f", times.rebuild),
            std::to_string(times.first.iterations),
            cell("%.2f", times.solve),
            shown(barred, "%g", goal.most_solve),
            judge.verdict(barred, times.solve <= goal.most_solve, "met", "MISSED"),
            cell("%.2f", peak),
            shown(barred, "%g", most_memory),
            judge.verdict(barred, peak <= most_memory, "met", "MISSED"),
            judge.verdict(true, times.first_is_right, "right", "WRONG")};
}

Row step_row(const Timed &goal, const Times &times, Judge &judge) {
    const bool barred = goal.most_setup > 0, compared = goal.hypre > 0;
    const double share = times.refresh / times.setup;
    const double whole = goal.hypre / (times.setup + times.solve), step = goal.hypre / times.step;
    return {goal.system,
            cell("%.1f", times.refresh),
            cell("%.0f%%", 100 * share),
            shown(barred, "%g%%", 100 * most_refresh),
            judge.verdict(barred, share <= most_refresh, "met", "MISSED"),
            shown(compared, "%g", goal.hypre),
            shown(compared, "%.2f", whole),
            shown(compared, "%g", least_whole_ratio),
            judge.verdict(compared, whole >= least_whole_ratio, "met", "MISSED"),
            cell("%.1f", times.step),
            std::to_string(times.later.iterations),
            shown(compared, "%.2f", step),
            shown(compared, "%g", least_step_ratio),
            judge.verdict(compared, step >= least_step_ratio, "met", "MISSED"),
            judge.verdict(true, times.later_is_right, "right", "WRONG")};
}

void print_times(const Bench &bench, Judge &judge) {
    std::vector<Timed> cases;
    for (const std::string &system : bench.request.systems) {
        cases.push_back({system});
        for (const Timed &known : timed_cases)
            if (known.system == system) cases.back() = known;
    }
    std::vector<Row> steps;
    print_heading(speed_table, speed_caption);
    for (const Timed &goal : cases.empty() ? timed_cases : cases)
        judge.attempt(goal.system, [&] {
            const System &system = shared_system(goal.system);
            const Times times = measure(bench, system);
            print_row(speed_table, speed_row(goal, system, times, judge));
            steps.push_back(step_row(goal, times, judge));
        });
    print_heading(step_table, step_caption);
    for (const Row &row : steps) print_row(step_table, row);
}

// Returns the GPU's count.
double print_count(const Bench &bench, const Counted &goal, Judge &judge) {
    const System &system = shared_system(goal.system);
    const std::vector<double> unit(goal.ones ? system.rows : 1, 1.0);
    const DeviceArray<double> ones(unit.data(), static_cast<int64_t>(unit.size()));
    const DeviceArray<double> &b = goal.ones ? ones : system.b;
    bool right = true;
    const auto count_on = [&](const std::string &backend) {
        const DeviceArray<double> x(system.rows);
        const auto solver = set_up(
            bench, system, "backend=" + backend + cell(" rtol=%g ", goal.rtol) + goal.options);
        const krill_report report = run_solve(solver.get(), b.view(), x.view());
        right = right && solves(system, system.values, b, x, goal.rtol);
        return static_cast<double>(report.iterations);
    };
    const double gpu = count_on("gpu"), cpu = goal.on_cpu ? count_on("cpu") : 0;
    const auto most = static_cast<double>(goal.most_iterations);
    const bool agree = std::abs(cpu - gpu) <= most_disagreement * gpu;
    print_row(count_table,
              {goal.system, goal.ones ? "ones" : "own", cell("%g", goal.rtol), goal.options,
               cell("%g", gpu), shown(most > 0, "%g", most),
               judge.verdict(most > 0, gpu <= most, "met", "MISSED"), shown(goal.on_cpu, "%g", cpu),
               judge.verdict(goal.on_cpu, agree, "met", "MISSED"),
               judge.verdict(true, right, "right", "WRONG")});
    return gpu;
}

void print_counts(const Bench &bench, Judge &judge) {
    std::vector<double> counts(counted_cases.size(), NAN);
    print_heading(count_table, count_caption);
    for (size_t at = 0; at < counts.size(); at++)
        judge.attempt(counted_cases[at].system,
                      [&] { counts[at] = print_count(bench, counted_cases[at], judge); });
    const double growth = counts[1] / counts[0];
    std::printf("\nFrom %s to %s they grow %.2f times; the bar is %g: %s\n",
                counted_cases[0].system.c_str(), counted_cases[1].system.c_str(), growth,
                most_growth, judge.verdict(true, growth <= most_growth, "met", "MISSED").c_str());
}

} // namespace

bool run_multigrid_group(const Bench &bench) {
    Judge judge{bench.request.iteration_limit == 0};
    print_times(bench, judge);
    if (bench.request.systems.empty() && judge.active) print_counts(bench, judge);
    return judge.passed;
}
