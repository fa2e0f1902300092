// The groups of rows that the benchmark can print. Each returns whether all its checks passed.
#ifndef KRILL_BENCH_GROUPS_CUH
#define KRILL_BENCH_GROUPS_CUH

#include "tests/bench/timing.cuh"

#include <cmath>
#include <cstdio>

// What the command line asks for.
struct Request {
    std::vector<std::string> systems; // Empty for the group's own list.
    std::string krill_options;
    int64_t iteration_limit = 0; // If set, solves are cut short and nothing is judged.
    Sampling sampling;
    std::string field_folder;
    std::vector<const char *> families; // Empty for all.
};

struct Bench {
    const Request &request;
    const Device &device;
    double copy_bandwidth; // Bytes per second.
};

// Turns checks into cells, and remembers whether any failed.
struct Judge {
    bool active;
    bool passed = true;

    std::string verdict(bool applies, bool holds, const char *good, const char *bad) {
        if (!active || !applies) return "-";
        passed = passed && holds;
        return holds ? good : bad;
    }

    // A failure costs only this system's rows.
    void attempt(const std::string &system, const std::function<void()> &work) {
        try {
            work();
        } catch (const std::exception &error) {
            std::fprintf(stderr, "krill-bench: %s: %s\n", system.c_str(), error.what());
            passed = false;
        }
    }
};

inline int64_t iteration_limit(const Request &request) {
    return request.iteration_limit > 0 ? request.iteration_limit : 10000;
}

// The least of the milliseconds that `work` takes after `prepare`, but for the first time.
inline double best_of(const Bench &bench, const std::function<void()> &prepare,
                      const std::function<void()> &work) {
    double best = HUGE_VAL;
    for (int64_t run = 0; run <= bench.request.sampling.repeats; run++) {
        prepare();
        const double milliseconds = 1e3 * wall_seconds(work);
        if (run > 0) best = std::min(best, milliseconds);
    }
    return best;
}

inline Owned<krill_solver *> make_solver() {
    return own<krill_solver *>(krill_solver_create,
                               [](krill_solver *owned) { krill_solver_destroy(&owned); });
}

// Not converging is no error here.
inline krill_report run_solve(krill_solver *solver, krill_array b, krill_array x) {
    krill_report report;
    const krill_status status = krill_solver_solve(solver, b, x, &report);
    if (status != KRILL_NOT_CONVERGED) check(status);
    return report;
}

bool run_loop_group(const Bench &bench);
bool run_field_group(const Bench &bench);
bool run_coupled_group(const Bench &bench);
bool run_solver_group(const Bench &bench);
bool run_vector_group(const Bench &bench);
bool run_conversion_group(const Bench &bench);
bool run_product_group(const Bench &bench);
bool run_sparse_group(const Bench &bench);
bool run_prepared_group(const Bench &bench);
bool run_variant_group(const Bench &bench);
bool run_backend_group(const Bench &bench);
bool run_scaling_group(const Bench &bench);
bool run_multigrid_group(const Bench &bench);
bool run_triangular_group(const Bench &bench);
bool run_many_group(const Bench &bench);
bool run_choice_group(const Bench &bench);

#endif
