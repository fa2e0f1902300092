// What the groups that time single kernels share.
#ifndef KRILL_BENCH_KERNELS_CUH
#define KRILL_BENCH_KERNELS_CUH

#include "tests/bench/groups.cuh"
#include "tests/bench/system.cuh"

// A Krill context on the peer's stream.
Owned<krill_context *> make_context(const Bench &bench);

// A model problem, built once and kept for the groups that follow.
const System &shared_system(const std::string &name);

// The systems named on the command line, or else `usual`.
std::vector<std::string> systems_or(const Bench &bench, const std::vector<std::string> &usual);

krill_matrix csr_of(const System &system);

Owned<cusparseSpMatDescr_t> vendor_csr_of(const System &system);

// The median time on the stream of one of `calls` calls in a row. `reset` runs before each batch,
// outside the timing.
double kernel_seconds(const Bench &bench, int calls, const std::function<void()> &work,
                      const std::function<void()> &reset = nullptr);

struct KernelResult {
    std::string operation, data, peer;
    double krill_seconds, peer_seconds;
    double least_ratio; // The bar on the peer's time over Krill's, or zero for none.
    bool agree;
};

void print_kernel_heading(const char *caption);

// Returns whether the answers agree and the bar is met.
bool print_kernel_row(const KernelResult &result);

#endif
