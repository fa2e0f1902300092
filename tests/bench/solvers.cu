// Whole Jacobi solves: Krill through its public interface, beside the vendor's libraries.
#include "tests/bench/kernels.cuh"
#include "tests/bench/table.cuh"
#include "tests/bench/vendor.cuh"

#include <cmath>

namespace {

constexpr double rtol = 1e-8;

// Two answers can differ by rtol times the condition number, which reaches about 1e5 here.
constexpr double allowed_distance = 1e5 * rtol;

struct Method {
    const char *name;
    std::unique_ptr<VendorSolver> (*make_peer)(const Device &, const System &);
    int products, vector_passes; // What a fused iteration reads and writes.
};

// Vectors moved by each kernel. CG: product 2, residual 4, x and direction 6.
// BiCGStab: direction 6, product 3, half step 5, product 3, x and residual 8.
const Method cg = {"cg", make_vendor_cg, 1, 12};
const Method bicgstab = {"bicgstab", make_vendor_bicgstab, 2, 25};

// The bars are for an H100. Zero means that there is none.
struct Case {
    std::string system;
    const Method *method;
    double least_ratio, most_microseconds, most_memory;
};

// clang-format off
const std::vector<Case> standard_cases = {
    {"diffusion7:256",  &cg,       2,     0, 3},
    {"diffusion27:160", &cg,       2,     0, 0},
    {"block3:96",       &cg,       2,     0, 0},
    {"cloud:160",       &cg,       2,     0, 0},
    {"diffusion7:64",   &cg,       2.5,   0, 0},
    {"diffusion7:32",   &cg,       2.5,   0, 0},
    {"convection7:200", &bicgstab, 1.8, 850, 0},
};
// clang-format on

const char *const speed_caption =
    "Jacobi solves from zero to 1e-8, in double precision with device arrays; medians.\n"
    "Krill: the wall clock around a whole solve, over its iterations.\n"
    "Vendor: graph replays of the iterations that an untimed solve needed, with no start-up,\n"
    "no look at the residual and no final check.\n"
    "Copy: the bytes of a fused iteration over the CSR arrays (CG: the matrix and 12 vectors;\n"
    "BiCGStab: the matrix twice and 25 vectors) in Krill's time, as a share of copy bandwidth.\n"
    "A compressed layout moves fewer bytes, and so can pass 100%.";

const Table speed_table = {
    {"system", -16},      {"method", -8}, {"Krill its", 9}, {"vendor its", 10}, {"Krill us/it", 11},
    {"vendor us/it", 12}, {"ratio", 5},   {"copy", 5},      {"bar", 13},        {"verdict", 7}};

const char *const detail_caption =
    "Krill's device memory over that of the CSR arrays, as it reports the peak and as the driver\n"
    "sees it held after a solve; true residuals, and the distance between the two answers, from\n"
    "the host.";

const Table detail_table = {{"system", -16},    {"peak", 5},     {"held", 5},
                            {"bar", 3},         {"verdict", 7},  {"Krill res", 9},
                            {"vendor res", 10}, {"distance", 8}, {"answers", 7}};

// A size without bars takes the method of its family.
Case find_case(const std::string &system) {
    const std::string family = system.substr(0, system.find(':') + 1);
    Case found = {system, &cg, 0, 0, 0};
    for (const Case &known : standard_cases) {
        if (known.system == system) return known;
        if (known.system.rfind(family, 0) == 0) found.method = known.method;
    }
    return found;
}

struct Solve {
    int64_t iterations = 0;
    double seconds = 0;
    std::vector<double> x;

    double iteration_seconds() const {
        return seconds / static_cast<double>(iterations);
    }
};

struct KrillRun : Solve {
    int64_t peak_bytes = 0, held_bytes = 0;
};

KrillRun run_krill(const Request &request, const System &system, const Method &method) {
    const std::string options = std::string("backend=gpu precond=jacobi guess=zero method=") +
                                method.name + cell(" rtol=%g", rtol) +
                                " maxit=" + std::to_string(iteration_limit(request)) +
                                request.krill_options;
    KrillRun run;
    const DeviceArray<double> x(system.rows);
    const int64_t free_before = free_device_bytes();
    const auto solver = make_solver();
    check(krill_solver_setup(solver.get(), system.rows, system.rows, system.row_start.view(),
                             system.columns.view(), system.values.view(), options.c_str()));

    krill_report report;
    run.seconds = median_seconds(request.sampling, [&] {
        return wall_seconds([&] { report = run_solve(solver.get(), system.b.view(), x.view()); });
    });
    run.iterations = report.iterations;
    run.peak_bytes = report.peak_bytes;
    run.held_bytes = free_before - free_device_bytes();
    run.x = x.to_host();
    return run;
}

Solve run_vendor(const Bench &bench, const System &system, const Method &method) {
    const std::unique_ptr<VendorSolver> solver = method.make_peer(bench.device, system);
    Solve run;
    solver->start();
    const double target = rtol * solver->residual_norm();
    for (; run.iterations < iteration_limit(bench.request) && solver->residual_norm() > target;
         run.iterations++)
        solver->iterate();
    run.x = solver->solution();

    constexpr int64_t batch = 40;
    const auto record = [&](int64_t iterations) {
        return bench.device.record([&] {
            for (int64_t done = 0; done < iterations; done++) solver->iterate();
        });
    };
    std::vector<Owned<cudaGraphExec_t>> graphs(run.iterations / batch, record(batch));
    if (run.iterations % batch > 0) graphs.push_back(record(run.iterations % batch));
    run.seconds = median_seconds(bench.request.sampling, [&] {
        solver->start();
        return stream_seconds(bench.device, [&] {
            for (const auto &graph : graphs)
                check(cudaGraphLaunch(graph.get(), bench.device.stream()));
        });
    });

    // cuSPARSE's product need not repeat bit for bit, so a replay may end a little off the solve.
    const double drift = relative_distance(solver->solution(), run.x);
    if (!(drift <= allowed_distance) && bench.request.iteration_limit == 0)
        throw std::runtime_error(cell("the vendor's replay is %.1e away from its solve", drift));
    return run;
}

Row speed_row(const Bench &bench, const Case &goal, const System &system, const Solve &krill,
              const Solve &vendor, Judge &judge) {
    const double microseconds = 1e6 * krill.iteration_seconds();
    const double ratio = vendor.iteration_seconds() / krill.iteration_seconds();
    const double bytes = goal.method->products * system.csr_bytes() +
                         goal.method->vector_passes * static_cast<double>(system.b.bytes());
    std::string bar = goal.least_ratio > 0 ? cell("%g", goal.least_ratio) : "-";
    bool met = ratio >= goal.least_ratio;
    if (goal.most_microseconds > 0) {
        bar += cell(", %g us", goal.most_microseconds);
        met = met && microseconds <= goal.most_microseconds;
    }
    return {goal.system,
            goal.method->name,
            std::to_string(krill.iterations),
            std::to_string(vendor.iterations),
            cell("%.1f", microseconds),
            cell("%.1f", 1e6 * vendor.iteration_seconds()),
            cell("%.2f", ratio),
            cell("%.0f%%", 100 * bytes / krill.iteration_seconds() / bench.copy_bandwidth),
            bar,
            judge.verdict(goal.least_ratio > 0, met, "met", "MISSED")};
}

Row detail_row(const Case &goal, const System &system, const KrillRun &krill, const Solve &vendor,
               Judge &judge) {
    const double peak = static_cast<double>(krill.peak_bytes) / system.csr_bytes();
    const double held = static_cast<double>(krill.held_bytes) / system.csr_bytes();
    const double krill_residual = system.true_residual(krill.x);
    const double vendor_residual = system.true_residual(vendor.x);
    const double distance = relative_distance(krill.x, vendor.x);
    // Krill gets room for the rounding of this check; the peer, for never recomputing its residual.
    const bool agree = krill_residual <= 1.001 * rtol && vendor_residual <= 2 * rtol &&
                       distance <= allowed_distance;
    const bool limited = goal.most_memory > 0;
    return {goal.system,
            cell("%.2f", peak),
            cell("%.2f", held),
            limited ? cell("%g", goal.most_memory) : "-",
            judge.verdict(limited, std::max(peak, held) <= goal.most_memory, "met", "MISSED"),
            cell("%.2e", krill_residual),
            cell("%.2e", vendor_residual),
            cell("%.1e", distance),
            judge.verdict(true, agree, "agree", "DIFFER")};
}

} // namespace

bool run_solver_group(const Bench &bench) {
    std::vector<Case> cases;
    for (const std::string &system : bench.request.systems) cases.push_back(find_case(system));
    if (cases.empty()) cases = standard_cases;

    Judge judge{bench.request.iteration_limit == 0};
    std::vector<Row> details;
    print_heading(speed_table, speed_caption);
    for (const Case &goal : cases)
        judge.attempt(goal.system, [&] {
            const System &system = shared_system(goal.system);
            const KrillRun krill = run_krill(bench.request, system, *goal.method);
            const Solve vendor = run_vendor(bench, system, *goal.method);
            print_row(speed_table, speed_row(bench, goal, system, krill, vendor, judge));
            details.push_back(detail_row(goal, system, krill, vendor, judge));
        });
    print_heading(detail_table, detail_caption);
    for (const Row &row : details) print_row(detail_table, row);
    return judge.passed;
}
