#include "tests/bench/kernels.cuh"

#include "tests/bench/table.cuh"

#include <map>

namespace {

const Table kernel_table = {{"operation", -22}, {"data", -22},  {"peer", -16},
                            {"Krill us", 9},    {"peer us", 9}, {"ratio", 5},
                            {"bar", 4},         {"verdict", 7}, {"answers", 7}};

} // namespace

Owned<krill_context *> make_context(const Bench &bench) {
    krill_context *context = nullptr;
    check(krill_context_create(&context, ("backend=gpu" + bench.request.krill_options).c_str()));
    Owned<krill_context *> owned(context,
                                 [](krill_context *last) { krill_context_destroy(&last); });
    check(krill_context_set_stream(context, bench.device.stream()));
    return owned;
}

const System &shared_system(const std::string &name) {
    static std::map<std::string, System> built;
    return built.try_emplace(name, name).first->second;
}

std::vector<std::string> systems_or(const Bench &bench, const std::vector<std::string> &usual) {
    return bench.request.systems.empty() ? usual : bench.request.systems;
}

krill_matrix csr_of(const System &system) {
    return krill_sparse_matrix(KRILL_CSR, system.rows, system.rows, system.host->entries, 0,
                               system.row_start.view(), system.columns.view(),
                               system.values.view());
}

Owned<cusparseSpMatDescr_t> vendor_csr_of(const System &system) {
    return own<cusparseSpMatDescr_t>(
        cusparseCreateCsr, cusparseDestroySpMat, system.rows, system.rows, system.host->entries,
        system.row_start.data(), system.columns.data(), system.values.data(), CUSPARSE_INDEX_32I,
        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
}

double kernel_seconds(const Bench &bench, int calls, const std::function<void()> &work,
                      const std::function<void()> &reset) {
    return median_seconds(bench.request.sampling,
                          [&] {
                              if (reset) reset();
                              return stream_seconds(bench.device, [&] {
                                  for (int call = 0; call < calls; call++) work();
                              });
                          }) /
           calls;
}

void print_kernel_heading(const char *caption) {
    print_heading(kernel_table, caption);
}

bool print_kernel_row(const KernelResult &result) {
    const double ratio = result.peer_seconds / result.krill_seconds;
    const bool has_bar = result.least_ratio > 0;
    const bool met = ratio >= result.least_ratio;
    print_row(kernel_table,
              {result.operation, result.data, result.peer, cell("%.1f", 1e6 * result.krill_seconds),
               cell("%.1f", 1e6 * result.peer_seconds), cell("%.2f", ratio),
               has_bar ? cell("%g", result.least_ratio) : "-",
               has_bar ? (met ? "met" : "MISSED") : "-", result.agree ? "agree" : "DIFFER"});
    return met && result.agree;
}
