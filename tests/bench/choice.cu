// What `auto` costs beside each setting that a caller might name.
#include "tests/bench/field_run.cuh"
#include "tests/bench/kernels.cuh"
#include "tests/bench/table.cuh"

#include <chrono>
#include <cmath>

namespace {

// What a system is solved to, and the most that auto may take over the best, or 0 for any.
struct Terms {
    double rtol, most_over_best;
    bool with_coordinates = false;
};

// The bars are for the large systems and the field's, on an H100.
constexpr Terms large_terms = {1e-8, 1.25}, other_terms = {1e-8, 0}, field_terms = {1e-6, 1.5};
const std::vector<std::string> large_systems = {"diffusion7:256", "diffusion27:160", "block3:96",
                                                "cloud:160", "convection7:200"};

const char *const caption =
    "Set-up of a new solver and a solve from zero to 1e-8, or for field systems 1e-6, in double\n"
    "precision with device arrays. A solve is stopped at three times the best total so far. Each\n"
    "row is the run with the least wall clock in ms, after one that warms up. Over best is the\n"
    "total over the least of those that converged. Auto gets no options, and the named\n"
    "settings also the block size. In the rows marked +xyz all get the coordinates, and auto the\n"
    "block size that they need. ILUT, set up on the host, is left out.";

const Table table = {{"system", -16}, {"block", 5},     {"chosen", -6}, {"method", -8},
                     {"precond", -7}, {"set-up", 8},    {"its", 5},     {"solve", 8},
                     {"total", 8},    {"over best", 9}, {"bar", 4},     {"verdict", 7},
                     {"answer", 6}};

struct Run {
    int block = 0; // As it was named; zero for auto.
    bool is_right = false;
    double setup = HUGE_VAL, solve = 0;
    krill_report report = {};

    double total() const {
        return setup + solve;
    }
};

// A setting that is far behind the best so far is not worth repeating.
Run time_setting(const Bench &bench, const System &system, const std::string &setting, Terms terms,
                 double best) {
    const double rtol = terms.rtol;
    const std::string options = "backend=gpu guess=zero" + cell(" rtol=%g", rtol) +
                                " maxit=" + std::to_string(iteration_limit(bench.request)) +
                                bench.request.krill_options + " " + setting;
    const DeviceArray<double> x(system.rows);
    Run least;
    for (int64_t round = 0; round <= bench.request.sampling.repeats; round++) {
        const auto solver = make_solver();
        Run run;
        run.setup = wall_seconds([&] {
            if (terms.with_coordinates)
                check(field_set_coordinates(solver.get(), system.host.get()));
            check(krill_solver_setup(solver.get(), system.rows, system.rows,
                                     system.row_start.view(), system.columns.view(),
                                     system.values.view(), options.c_str()));
        });
        auto deadline = std::chrono::steady_clock::now();
        if (round == 0 && std::isfinite(best)) {
            deadline += std::chrono::microseconds(std::llround(3e6 * best));
            check(krill_solver_set_monitor(solver.get(), is_late, &deadline));
        }
        run.solve =
            wall_seconds([&] { run.report = run_solve(solver.get(), system.b.view(), x.view()); });
        if (run.report.reason == KRILL_REASON_STOPPED) return run;
        if (round > 0 && run.total() < least.total()) least = run;
        if (round > 0 && least.total() > 2 * best) break;
    }
    least.is_right = least.report.converged && system.true_residual(x.to_host()) <= 1.001 * rtol;
    return least;
}

struct Setting {
    std::string options;
    int block;
};

std::vector<Setting> named_settings(bool is_symmetric, int block) {
    const std::string usual = is_symmetric ? "method=cg" : "method=bicgstab";
    std::vector<Setting> settings = {{usual + " precond=amg", block},
                                     {"method=gmres precond=amg", block},
                                     {usual + " precond=ilu", 1},
                                     {usual + " precond=jacobi", 1}};
    if (is_symmetric) settings.push_back({"method=bicgstab precond=amg", block});
    if (block > 1) settings.push_back({usual + " precond=jacobi", block});
    return settings;
}

void compare(const Bench &bench, const std::string &name, const System &system, Terms terms,
             Judge &judge) {
    const std::string needed =
        terms.with_coordinates ? "block=" + std::to_string(system.host->block) : "";
    std::vector<Run> runs = {time_setting(bench, system, needed, terms, HUGE_VAL)};
    double best = HUGE_VAL;
    const bool is_symmetric = runs[0].report.method == std::string("cg");
    for (const auto &[options, block] : named_settings(is_symmetric, system.host->block)) {
        Run &run = runs.emplace_back(
            time_setting(bench, system, options + " block=" + std::to_string(block), terms, best));
        run.block = block;
        if (run.is_right) best = std::min(best, run.total());
    }
    const double most_over_best = terms.most_over_best;
    for (const Run &run : runs) {
        const bool is_auto = run.block == 0, has_bar = is_auto && most_over_best > 0;
        // A named setting may fail, as long as it says so.
        const bool is_checked = is_auto || run.report.converged;
        print_row(table,
                  {name, is_auto ? "-" : std::to_string(run.block), is_auto ? "auto" : "named",
                   run.report.method, run.report.precond, cell("%.1f", 1e3 * run.setup),
                   std::to_string(run.report.iterations), cell("%.1f", 1e3 * run.solve),
                   cell("%.1f", 1e3 * run.total()), cell("%.2f", run.total() / best),
                   has_bar ? cell("%g", most_over_best) : "-",
                   judge.verdict(has_bar, run.total() <= most_over_best * best, "met", "MISSED"),
                   judge.verdict(is_checked, run.is_right, "right", "WRONG")});
    }
}

} // namespace

bool run_choice_group(const Bench &bench) {
    Judge judge{bench.request.iteration_limit == 0};
    print_heading(table, caption);
    for (const std::string &name : systems_or(bench, large_systems)) {
        const bool is_large = std::count(large_systems.begin(), large_systems.end(), name) > 0;
        judge.attempt(name, [&] {
            compare(bench, name, shared_system(name), is_large ? large_terms : other_terms, judge);
        });
    }
    for (const field_case &goal : wanted_field_cases(bench)) {
        const std::string name = goal.family + std::string(goal.with_coordinates ? "+xyz" : "");
        Terms terms = field_terms;
        terms.with_coordinates = goal.with_coordinates;
        judge.attempt(
            name, [&] { compare(bench, name, System(usual_source(bench, goal)), terms, judge); });
    }
    return judge.passed;
}
