// The size from which the GPU pays, for a caller whose arrays are on the host.
#include "tests/bench/kernels.cuh"
#include "tests/bench/table.cuh"

namespace {

constexpr double rtol = 1e-8;

const char *const caption = "Small systems in host memory, with the default method and "
                            "preconditioner; medians of the wall\n"
                            "clock, in ms. A step is an update and a solve from zero. The CPU has "
                            "OpenMP's threads. Auto is\n"
                            "the back end that backend=auto takes.";

const Table table = {{"system", -16},    {"rows", 7},     {"precond", -7}, {"CPU set-up", 10},
                     {"GPU set-up", 10}, {"CPU step", 8}, {"GPU step", 8}, {"ratio", 5},
                     {"auto", 4},        {"answers", 7}};

struct Times {
    double setup, step;
    krill_report report;
    bool right;
};

Times measure(const Bench &bench, const System &system, const std::string &backend) {
    const model_problem &a = *system.host;
    const std::string options = "guess=zero backend=" + backend + bench.request.krill_options;
    const Sampling sampling = {bench.request.sampling.repeats, bench.request.sampling.seconds / 10};
    const krill_array values = KRILL_ARRAY(a.values, a.entries);
    Times times{};
    Owned<krill_solver *> solver;
    times.setup = median_seconds(sampling, [&] {
        solver = make_solver();
        return wall_seconds([&] {
            check(krill_solver_setup(solver.get(), a.rows, a.rows,
                                     KRILL_ARRAY(a.row_start, a.rows + 1),
                                     KRILL_ARRAY(a.columns, a.entries), values, options.c_str()));
        });
    });
    std::vector<double> x(a.rows);
    times.step = median_seconds(sampling, [&] {
        return wall_seconds([&] {
            check(krill_solver_update(solver.get(), values, nullptr));
            times.report =
                run_solve(solver.get(), KRILL_ARRAY(a.b, a.rows), KRILL_ARRAY(x.data(), a.rows));
        });
    });
    times.right = system.true_residual(x) <= 1.001 * rtol;
    return times;
}

} // namespace

bool run_backend_group(const Bench &bench) {
    Judge judge{true};
    print_heading(table, caption);
    for (const std::string &name :
         systems_or(bench, {"diffusion7:12", "diffusion7:16", "diffusion7:20", "diffusion7:25",
                            "diffusion7:32", "diffusion7:48", "cloud:12", "cloud:16", "cloud:20",
                            "cloud:25", "cloud:32"}))
        judge.attempt(name, [&] {
            const System &system = shared_system(name);
            const Times cpu = measure(bench, system, "cpu"), gpu = measure(bench, system, "gpu");
            print_row(table, {name, std::to_string(system.rows), gpu.report.precond,
                              cell("%.2f", 1e3 * cpu.setup), cell("%.2f", 1e3 * gpu.setup),
                              cell("%.2f", 1e3 * cpu.step), cell("%.2f", 1e3 * gpu.step),
                              cell("%.2f", cpu.step / gpu.step),
                              measure(bench, system, "auto").report.backend,
                              judge.verdict(true, cpu.right && gpu.right, "right", "WRONG")});
        });
    return judge.passed;
}
