// The prepared matrix, beside the fastest product that cuSPARSE can prepare from the same CSR
// arrays.
#include "tests/bench/generic.cuh"

namespace {

constexpr double one = 1, zero = 0;
constexpr int calls = 10;

// The bar is for an H100.
constexpr double least_transposed_ratio = 0.8;

const char *const caption =
    "Products with a prepared matrix; medians. Preparation is outside the timing on both sides.\n"
    "For the transposed product cuSPARSE gets the faster of its transposed operation and a plain\n"
    "product with a copy that it has transposed beforehand.";

double vendor_seconds_with_copy(const Bench &bench, const System &system, double *y) {
    const int rows = system.rows;
    const auto entries = static_cast<int>(system.host->entries);
    const DeviceArray<int32_t> starts(rows + 1), indices(entries);
    const DeviceArray<double> values(entries);
    const auto call = [&](auto function, auto last) {
        check(function(bench.device.sparse(), rows, rows, entries, system.values.data(),
                       system.row_start.data(), system.columns.data(), values.data(), starts.data(),
                       indices.data(), CUDA_R_64F, CUSPARSE_ACTION_NUMERIC,
                       CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1, last));
    };
    size_t bytes = 0;
    call(cusparseCsr2cscEx2_bufferSize, &bytes);
    const DeviceArray<char> buffer(static_cast<int64_t>(bytes));
    call(cusparseCsr2cscEx2, buffer.data());
    const auto copy =
        own<cusparseSpMatDescr_t>(cusparseCreateCsr, cusparseDestroySpMat, rows, rows, entries,
                                  starts.data(), indices.data(), values.data(), CUSPARSE_INDEX_32I,
                                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
    return vendor_mv_seconds(bench, calls, CUSPARSE_OPERATION_NON_TRANSPOSE, copy.get(),
                             CUSPARSE_SPMV_CSR_ALG1, rows, system.b.data(), y);
}

bool run_product(const Bench &bench, const std::string &name, bool transposed) {
    const System &system = shared_system(name);
    const DeviceArray<double> ours(system.rows), theirs(system.rows);
    const auto context = make_context(bench);
    const krill_matrix matrix = csr_of(system);
    krill_prepared *prepared = nullptr;
    check(krill_prepared_setup(context.get(), transposed ? KRILL_TRANSPOSE : KRILL_AS_IS, &matrix,
                               &prepared));
    const double krill = kernel_seconds(bench, calls, [&] {
        check(krill_prepared_mv(prepared, KRILL_SCALAR(&one), system.b.view(), KRILL_SCALAR(&zero),
                                ours.view()));
    });

    double peer = vendor_mv_seconds(
        bench, calls, transposed ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE,
        vendor_csr_of(system).get(), CUSPARSE_SPMV_CSR_ALG1, system.rows, system.b.data(),
        theirs.data());
    if (transposed) peer = std::min(peer, vendor_seconds_with_copy(bench, system, theirs.data()));
    return print_kernel_row({transposed ? "prepared, transposed" : "prepared", name, "cuSPARSE CSR",
                             krill, peer, transposed ? least_transposed_ratio : 0,
                             relative_distance(ours.to_host(), theirs.to_host()) < 1e-12});
}

} // namespace

bool run_prepared_group(const Bench &bench) {
    print_kernel_heading(caption);
    bool passed = true;
    for (const std::string &name :
         systems_or(bench, {"diffusion7:256", "diffusion27:160", "block3:96", "cloud:160",
                            "convection7:200", "powerlaw:4000000"}))
        for (const bool transposed : {false, true})
            passed = run_product(bench, name, transposed) && passed;
    return passed;
}
