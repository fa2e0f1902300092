// What a time loop pays besides iterations: set-up, updates, short solves and transfers.
#include "tests/bench/kernels.cuh"
#include "tests/bench/table.cuh"

#include <cmath>
#include <deque>

namespace {

constexpr double rtol = 1e-8;

// The bars are for an H100.
const char *const large_system = "diffusion7:256";
const char *const small_system = "diffusion7:32";
constexpr double most_first_setup = 40, most_update = 3; // In iterations, for the large system.
constexpr double most_microseconds = 100;                // For the small one.

const char *const setup_caption =
    "Set-up and update with Jacobi and method=auto, from device arrays, by the wall clock around\n"
    "the call; then the same in iterations of a solve to 1e-8 after the updates.\n"
    "First: the one time that this matrix is new, after a small solve has loaded the kernels.\n"
    "Again: a new solver for it. That and the update are medians.";

const Table setup_table = {{"system", -16},  {"form", -14}, {"method", -8}, {"first ms", 8},
                           {"its", 5},       {"bar", 3},    {"verdict", 7}, {"again ms", 8},
                           {"update ms", 9}, {"its", 5},    {"bar", 3},     {"verdict", 7},
                           {"answer", 6}};

const char *const short_caption =
    "Solves that converge in one iteration, with device arrays; medians of the wall clock.\n"
    "The tolerance lies between the residuals before and after that iteration.";

const Table short_table = {{"system", -16}, {"guess", -5},  {"rtol", 5},  {"us", 8},
                           {"bar", 3},      {"verdict", 7}, {"answer", 6}};

const char *const transfer_caption =
    "Solves of one iteration with b and x in pageable host memory; medians of the reported time\n"
    "for bringing in b and the guess and sending x back, beside a copy from pinned memory.\n"
    "Then a whole update with values in such memory.";

const Table transfer_table = {{"system", -16}, {"MB", 7},    {"ms", 8},  {"GB/s", 5},
                              {"pinned", 6},   {"share", 5}, {"bar", 3}, {"verdict", 7}};

std::string options_for(const Bench &bench) {
    return "backend=gpu precond=jacobi guess=zero" + cell(" rtol=%g", rtol) +
           " maxit=" + std::to_string(iteration_limit(bench.request)) + bench.request.krill_options;
}

// One of the ways in which a caller may hold a system's matrix on the device.
struct Form {
    const char *name;
    std::function<krill_status(krill_solver *, const char *options)> set_up;
    std::vector<krill_array> parts;
};

Form csr_form(const char *name, const System &system, krill_array columns, krill_array values) {
    return {name,
            [&system, columns, values](krill_solver *solver, const char *options) {
                return krill_solver_setup(solver, system.rows, system.rows, system.row_start.view(),
                                          columns, values, options);
            },
            {values}};
}

Form sorted_form(const System &system) {
    return csr_form("CSR", system, system.columns.view(), system.values.view());
}

Owned<krill_solver *> set_up(const Form &form, const std::string &options) {
    auto solver = make_solver();
    check(form.set_up(solver.get(), options.c_str()));
    return solver;
}

void run_form(const Bench &bench, const std::string &name, const Form &form, bool has_bars,
              Judge &judge) {
    const System &system = shared_system(name);
    const std::string options = options_for(bench);
    Owned<krill_solver *> solver;
    const auto time_setup = [&] {
        solver.reset();
        return wall_seconds([&] { solver = set_up(form, options); });
    };
    const double first = time_setup();
    const double again = median_seconds(bench.request.sampling, time_setup);
    const double update = median_seconds(bench.request.sampling, [&] {
        return wall_seconds([&] {
            check(krill_solver_update_parts(solver.get(), static_cast<int32_t>(form.parts.size()),
                                            form.parts.data(), nullptr));
        });
    });

    // A solve is long enough for one sample, after the one that warms up.
    const DeviceArray<double> x(system.rows);
    krill_report report;
    const double solve = median_seconds({1, 0}, [&] {
        return wall_seconds([&] { report = run_solve(solver.get(), system.b.view(), x.view()); });
    });
    const double iteration = solve / static_cast<double>(report.iterations);
    const bool right = system.true_residual(x.to_host()) <= 1.001 * rtol;
    print_row(setup_table,
              {name, form.name, report.method, cell("%.2f", 1e3 * first),
               cell("%.1f", first / iteration), has_bars ? cell("%g", most_first_setup) : "-",
               judge.verdict(has_bars, first <= most_first_setup * iteration, "met", "MISSED"),
               cell("%.2f", 1e3 * again), cell("%.2f", 1e3 * update),
               cell("%.2f", update / iteration), has_bars ? cell("%g", most_update) : "-",
               judge.verdict(has_bars, update <= most_update * iteration, "met", "MISSED"),
               judge.verdict(true, right, "right", "WRONG")});
}

void run_diagonal_first(const Bench &bench, const std::string &name, Judge &judge) {
    const System &system = shared_system(name);
    const model_problem &a = *system.host;
    std::vector<int32_t> columns(a.columns, a.columns + a.entries);
    std::vector<double> values(a.values, a.values + a.entries);
    for (int row = 0; row < system.rows; row++)
        for (int32_t at = a.row_start[row + 1] - 1; at > a.row_start[row]; at--)
            if (columns[at] == row) {
                std::swap(columns[at], columns[at - 1]);
                std::swap(values[at], values[at - 1]);
            }
    const DeviceArray<int32_t> device_columns(columns.data(), a.entries);
    const DeviceArray<double> device_values(values.data(), a.entries);
    run_form(bench, name,
             csr_form("diagonal first", system, device_columns.view(), device_values.view()), false,
             judge);
}

// For a 7-point problem on a cube.
void run_stencil(const Bench &bench, const std::string &name, Judge &judge) {
    const model_problem &a = *shared_system(name).host;
    const int64_t side = std::llround(std::cbrt(static_cast<double>(a.rows))), plane = side * side;
    std::deque<DeviceArray<double>> arrays;
    std::vector<krill_array> parts;
    for (const int64_t offset : std::vector<int64_t>{0, -1, 1, -side, side, -plane, plane}) {
        std::vector<double> coefficients(a.rows);
        for (int64_t row = 0; row < a.rows; row++)
            for (int32_t at = a.row_start[row]; at < a.row_start[row + 1]; at++)
                if (a.columns[at] == row + offset) coefficients[row] = a.values[at];
        parts.push_back(arrays.emplace_back(coefficients.data(), a.rows).view());
    }
    const auto from_stencil = [&](krill_solver *solver, const char *options) {
        return krill_solver_setup_stencil(solver, side, side, side, 0, 7, parts.data(), options);
    };
    run_form(bench, name, {"stencil", from_stencil, parts}, false, judge);
}

void run_setups(const Bench &bench, const std::string &name, Judge &judge) {
    run_form(bench, name, sorted_form(shared_system(name)), name == large_system, judge);
    if (name.rfind("diffusion7:", 0) != 0) return;
    run_diagonal_first(bench, name, judge);
    run_stencil(bench, name, judge);
}

// The guess is half the solution. It is put back before each solve, outside the timing.
void run_short_solve(const Bench &bench, const std::string &name, const std::string &guess,
                     Judge &judge) {
    const System &system = shared_system(name);
    std::vector<double> half(system.host->solution, system.host->solution + system.rows);
    for (double &element : half) element /= 2;
    const DeviceArray<double> start(half.data(), system.rows);
    DeviceArray<double> x(half.data(), system.rows);
    const auto solver = set_up(sorted_form(system), options_for(bench) + " maxit=1 guess=" + guess);
    krill_report report = run_solve(solver.get(), system.b.view(), x.view());
    const double tolerance = std::sqrt(report.initial_residual * report.residual);
    check(krill_solver_configure(solver.get(), cell("maxit=10000 rtol=%.17g", tolerance).c_str()));

    const double seconds = median_seconds(bench.request.sampling, [&] {
        x.assign(start, bench.device.stream());
        return wall_seconds([&] { report = run_solve(solver.get(), system.b.view(), x.view()); });
    });
    const bool right = report.converged && report.iterations == 1 &&
                       system.true_residual(x.to_host()) <= tolerance;
    const bool has_bar = name == small_system;
    print_row(short_table,
              {name, guess, cell("%.3f", tolerance), cell("%.1f", 1e6 * seconds),
               has_bar ? cell("%g", most_microseconds) : "-",
               judge.verdict(has_bar, 1e6 * seconds <= most_microseconds, "met", "MISSED"),
               judge.verdict(true, right, "right", "WRONG")});
}

// In bytes a second.
double pinned_speed(const Bench &bench, const DeviceArray<double> &like) {
    const DeviceArray<char> to(static_cast<int64_t>(like.bytes()));
    void *from = nullptr;
    check(cudaMallocHost(&from, to.bytes()));
    const std::unique_ptr<void, cudaError_t (*)(void *)> owner(from, cudaFreeHost);
    const double seconds = median_seconds(bench.request.sampling, [&] {
        return wall_seconds(
            [&] { check(cudaMemcpy(to.data(), from, to.bytes(), cudaMemcpyDefault)); });
    });
    return static_cast<double>(to.bytes()) / seconds;
}

void run_transfer(const Bench &bench, const std::string &name, Judge &judge) {
    constexpr double least_share = 0.8;
    const System &system = shared_system(name);
    const auto solver = set_up(sorted_form(system), options_for(bench) + " maxit=1 guess=x");
    std::vector<double> x(system.rows);
    const krill_array b = KRILL_ARRAY(system.host->b, system.rows);
    const double seconds = median_seconds(bench.request.sampling, [&] {
        std::fill(x.begin(), x.end(), 0.0);
        const double reported =
            run_solve(solver.get(), b, KRILL_ARRAY(x.data(), system.rows)).transfer_seconds;
        if (reported <= 0) throw std::runtime_error("the solve reports no transfer");
        return reported;
    });
    const double bytes = 3 * static_cast<double>(system.b.bytes());
    const double pinned = pinned_speed(bench, system.b);
    const double share = bytes / seconds / pinned;
    const bool has_bar = name == large_system;
    print_row(transfer_table, {name, cell("%.1f", 1e-6 * bytes), cell("%.2f", 1e3 * seconds),
                               cell("%.1f", 1e-9 * bytes / seconds), cell("%.1f", 1e-9 * pinned),
                               cell("%.2f", share), has_bar ? cell("%g", least_share) : "-",
                               judge.verdict(has_bar, share >= least_share, "met", "MISSED")});
}

// The whole call counts, with its checks and its packing.
void run_host_update(const Bench &bench, const std::string &name) {
    const System &system = shared_system(name);
    const auto solver = set_up(sorted_form(system), options_for(bench));
    const krill_array values = KRILL_ARRAY(system.host->values, system.host->entries);
    const double seconds = median_seconds(bench.request.sampling, [&] {
        return wall_seconds([&] { check(krill_solver_update(solver.get(), values, nullptr)); });
    });
    const auto bytes = static_cast<double>(system.values.bytes());
    const double pinned = pinned_speed(bench, system.b);
    print_row(transfer_table,
              {"  its update", cell("%.1f", 1e-6 * bytes), cell("%.2f", 1e3 * seconds),
               cell("%.1f", 1e-9 * bytes / seconds), cell("%.1f", 1e-9 * pinned),
               cell("%.2f", bytes / seconds / pinned), "-", "-"});
}

void load_kernels(const Bench &bench) {
    const System small("diffusion7:24");
    const DeviceArray<double> x(small.rows);
    run_solve(set_up(sorted_form(small), options_for(bench)).get(), small.b.view(), x.view());
}

} // namespace

bool run_loop_group(const Bench &bench) {
    Judge judge{bench.request.iteration_limit == 0};
    load_kernels(bench);
    print_heading(setup_table, setup_caption);
    for (const std::string &name : systems_or(
             bench, {large_system, "diffusion27:160", "block3:96", "cloud:160", "convection7:200"}))
        judge.attempt(name, [&] { run_setups(bench, name, judge); });

    print_heading(short_table, short_caption);
    for (const std::string &name : systems_or(bench, {small_system}))
        for (const char *guess : {"zero", "x"})
            judge.attempt(name, [&] { run_short_solve(bench, name, guess, judge); });

    print_heading(transfer_table, transfer_caption);
    for (const std::string &name : systems_or(bench, {large_system}))
        judge.attempt(name, [&] {
            run_transfer(bench, name, judge);
            run_host_update(bench, name);
        });
    return judge.passed;
}
