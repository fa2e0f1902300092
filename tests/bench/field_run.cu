#include "tests/bench/field_run.cuh"

#include <chrono>

namespace {

using Clock = std::chrono::steady_clock;

// A run that is far beyond every bar is not repeated, and one beyond all use is stopped.
constexpr double slow_milliseconds = 2000;
constexpr std::chrono::seconds patience{30};

// A refresh takes the matrix times this, which keeps its null and near-null vectors.
constexpr double gain = 1.1;

std::vector<double> times_gain(std::vector<double> values) {
    for (double &value : values) value *= gain;
    return values;
}

class Trial {
  public:
    Trial(const Bench &bench, const System &system, const FieldSetting &setting)
        : bench_(bench), system_(system), setting_(setting), x_(system.rows) {}

    // Every run has a new solver, since a solve may change the preconditioner for the next.
    double set_up() {
        const Request &request = bench_.request;
        const int64_t limit =
            request.iteration_limit > 0 ? request.iteration_limit : setting_.most_iterations;
        const std::string options = cell("rtol=%g maxit=", setting_.rtol) + std::to_string(limit) +
                                    " " + setting_.options + request.krill_options;
        solver_.reset();
        return 1e3 * wall_seconds([&] {
                   solver_ = make_solver();
                   if (setting_.with_coordinates)
                       check(field_set_coordinates(solver_.get(), system_.host.get()));
                   check(krill_solver_setup(solver_.get(), system_.rows, system_.rows,
                                            system_.row_start.view(), system_.columns.view(),
                                            system_.values.view(), options.c_str()));
               });
    }

    double solve() {
        x_.clear(bench_.device.stream());
        return 1e3 * wall_seconds(
                         [&] { report_ = run_solve(solver_.get(), system_.b.view(), x_.view()); });
    }

    // The monitor makes the GPU wait after each iteration, which only a slow solve does not feel.
    double solve_or_give_up() {
        deadline_ = Clock::now() + patience;
        check(krill_solver_set_monitor(solver_.get(), is_late, &deadline_));
        return solve();
    }

    double refresh(bool only_once) {
        const std::vector<double> host = times_gain(system_.values.to_host());
        const DeviceArray<double> changed(host.data(), system_.host->entries);
        const auto update = [&](const DeviceArray<double> &values) {
            check(krill_solver_update(solver_.get(), values.view(), nullptr));
        };
        check(krill_solver_configure(solver_.get(), "reuse=refresh"));
        is_refreshed_ = true;
        if (only_once) return 1e3 * wall_seconds([&] { update(changed); });
        return best_of(
            bench_, [&] { update(system_.values); }, [&] { update(changed); });
    }

    // By the host's own product, with room for its rounding.
    void verify() const {
        if (bench_.request.iteration_limit > 0) return;
        if (setting_.may_run_out && report_.reason == KRILL_REASON_MAX_ITERATIONS) return;
        const std::string when = is_refreshed_ ? "after a refresh, " : "";
        if (report_.reason == KRILL_REASON_STOPPED)
            throw std::runtime_error(when + "unsolved in " + std::to_string(patience.count()) +
                                     " s: " + report_.message);
        if (!report_.converged) throw std::runtime_error(when + "unsolved: " + report_.message);
        const double residual =
            system_.true_residual(is_refreshed_ ? times_gain(x_.to_host()) : x_.to_host());
        if (!(residual <= 1.02 * setting_.rtol))
            throw std::runtime_error(when + cell("WRONG: the true residual is %.2e", residual));
    }

    const krill_report &report() const {
        return report_;
    }

  private:
    const Bench &bench_;
    const System &system_;
    const FieldSetting setting_;
    DeviceArray<double> x_;
    Clock::time_point deadline_;
    Owned<krill_solver *> solver_;
    krill_report report_{};
    bool is_refreshed_ = false;
};

} // namespace

int32_t is_late(void *deadline, int64_t /*iteration*/, double /*residual*/) {
    return Clock::now() > *static_cast<const Clock::time_point *>(deadline);
}

std::vector<field_case> wanted_field_cases(const Bench &bench) {
    const std::vector<const char *> &families = bench.request.families;
    std::vector<field_case> wanted;
    for (int at = 0; at < field_case_count && !bench.request.field_folder.empty(); at++)
        if (field_is_wanted(&field_cases[at], static_cast<int>(families.size()), families.data()))
            wanted.push_back(field_cases[at]);
    return wanted;
}

field_source usual_source(const Bench &bench, const field_case &goal) {
    return {bench.request.field_folder.c_str(), goal.family, goal.unknowns, 1};
}

void add_judged(Row &row, Judge &judge, const char *format, double value, double most) {
    row.insert(row.end(), {cell(format, value), shown(most > 0, "%g", most),
                           judge.verdict(most > 0, value <= most, "met", "MISSED")});
}

FieldTimes measure_field(const Bench &bench, const System &system, const FieldSetting &setting) {
    Trial trial(bench, system, setting);
    FieldTimes times{};
    times.setup = trial.set_up();
    times.solve = trial.solve_or_give_up();
    trial.verify();

    // The first run only warms up, unless its solve was too slow to repeat.
    const bool is_slow = times.solve > slow_milliseconds;
    if (!is_slow) {
        times.setup = times.solve = HUGE_VAL;
        for (int64_t run = 0; run < bench.request.sampling.repeats; run++) {
            times.setup = std::min(times.setup, trial.set_up());
            times.solve = std::min(times.solve, trial.solve());
        }
        trial.verify();
    }
    times.iterations = static_cast<double>(trial.report().iterations);

    times.refresh = trial.refresh(is_slow);
    if (!is_slow) {
        trial.solve_or_give_up();
        trial.verify();
    }
    times.peak = static_cast<double>(trial.report().peak_bytes) / system.csr_bytes();
    return times;
}
