// The groups of rows that the benchmark can print. Each returns whether all its checks passed.
#ifndef KRILL_BENCH_GROUPS_CUH
#define KRILL_BENCH_GROUPS_CUH

#include "tests/bench/timing.cuh"

// What the command line asks for.
struct Request {
    std::vector<std::string> systems; // Empty for the group's own list.
    std::string krill_options;
    int64_t iteration_limit = 0; // If set, solves are cut short and nothing is judged.
    Sampling sampling;
};

struct Bench {
    const Request &request;
    const Device &device;
    double copy_bandwidth; // Bytes per second.
};

bool run_solver_group(const Bench &bench);
bool run_vector_group(const Bench &bench);
bool run_conversion_group(const Bench &bench);
bool run_product_group(const Bench &bench);
bool run_sparse_group(const Bench &bench);
bool run_prepared_group(const Bench &bench);

#endif
