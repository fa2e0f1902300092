// Sparse times sparse beside cusparseSpGEMM, and the masked product beside cusparseSDDMM.
#include "tests/bench/kernels.cuh"

#include <cmath>
#include <optional>

namespace {

const double one = 1, zero = 0;
constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr double least_ratio = 0.8;
constexpr int blocks = 1024, threads = 256;

// Integers must be equal, and other numbers nearly so.
template <class T>
__global__ void flag_differences(int64_t count, const T *x, const T *y, int *differ) {
    const double tolerance = std::is_integral_v<T> ? 0 : 1e-10;
    for (int64_t i = blockIdx.x * threads + threadIdx.x; i < count;
         i += int64_t{blocks} * threads) {
        const double wanted = y[i], error = x[i] - wanted;
        if (!(error * error <= tolerance * tolerance * (1 + wanted * wanted))) *differ = 1;
    }
}

template <class T>
bool agree(const DeviceArray<T> &x, const DeviceArray<T> &y) {
    if (x.bytes() != y.bytes()) return false;
    const DeviceArray<int> differ(1);
    flag_differences<<<blocks, threads>>>(x.bytes() / sizeof(T), x.data(), y.data(), differ.data());
    return differ.to_host()[0] == 0;
}

__global__ void fill_with_sawtooth(int64_t count, int64_t step, double *x) {
    for (int64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += int64_t{blocks} * threads)
        x[i] = static_cast<double>(i * step % 10007) / 5003 - 1;
}

// Memory that is allocated by the run that warms up, and reused by those that are timed.
template <class T>
class Room {
  public:
    T *of(size_t length) {
        if (!array || array->bytes() != length * sizeof(T)) array.emplace(length);
        return array->data();
    }

    std::optional<DeviceArray<T>> array;
};

struct Product {
    Room<int32_t> row_start, columns;
    Room<double> values;
};

void krill_multiply(krill_context *context, const krill_matrix &a, const krill_matrix &b,
                    Product &product) {
    krill_matrix c = krill_sparse_matrix(KRILL_CSR, a.rows, b.cols, 0, 0,
                                         KRILL_ARRAY(product.row_start.of(a.rows + 1), a.rows + 1),
                                         krill_no_array(), krill_no_array());
    check(krill_sparse_product_count(context, &a, &b, &c));
    c.column = KRILL_ARRAY(product.columns.of(c.entries), c.entries);
    c.values = KRILL_ARRAY(product.values.of(c.entries), c.entries);
    check(krill_sparse_product(context, &a, &b, &c));
}

// The steps of cusparseSpGEMM, each of which first asks for the size of its buffer.
class VendorSquare {
  public:
    VendorSquare(const Device &device, const System &system, cusparseSpGEMMAlg_t algorithm)
        : handle_(device.sparse()), rows_(system.rows), a_(vendor_csr_of(system)),
          algorithm_(algorithm) {}

    void run(Product &product) {
        const auto c = own<cusparseSpMatDescr_t>(cusparseCreateCsr, cusparseDestroySpMat, rows_,
                                                 rows_, 0, product.row_start.of(rows_ + 1), nullptr,
                                                 nullptr, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                                 CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
        const auto plan =
            own<cusparseSpGEMMDescr_t>(cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr);
        const auto step = [&](auto function, auto... rest) {
            check(function(handle_, plain, plain, &one, a_.get(), a_.get(), &zero, c.get(),
                           CUDA_R_64F, algorithm_, plan.get(), rest...));
        };
        size_t bytes[3] = {};
        step(cusparseSpGEMM_workEstimation, &bytes[0], nullptr);
        step(cusparseSpGEMM_workEstimation, &bytes[0], buffers_[0].of(bytes[0]));
        if (algorithm_ == CUSPARSE_SPGEMM_ALG1) {
            step(cusparseSpGEMM_compute, &bytes[2], nullptr);
        } else {
            constexpr float chunk = 0.5F;
            step(cusparseSpGEMM_estimateMemory, chunk, &bytes[1], nullptr, nullptr);
            step(cusparseSpGEMM_estimateMemory, chunk, &bytes[1], buffers_[1].of(bytes[1]),
                 &bytes[2]);
        }
        step(cusparseSpGEMM_compute, &bytes[2], buffers_[2].of(bytes[2]));
        int64_t rows = 0, cols = 0, entries = 0;
        check(cusparseSpMatGetSize(c.get(), &rows, &cols, &entries));
        check(cusparseCsrSetPointers(c.get(), product.row_start.of(rows + 1),
                                     product.columns.of(entries), product.values.of(entries)));
        step(cusparseSpGEMM_copy);
    }

  private:
    cusparseHandle_t handle_;
    int64_t rows_;
    Owned<cusparseSpMatDescr_t> a_;
    cusparseSpGEMMAlg_t algorithm_;
    Room<char> buffers_[3];
};

bool time_square(const Bench &bench, krill_context *context, const std::string &name) {
    const System &system = shared_system(name);
    const krill_matrix a = csr_of(system);
    Product ours, theirs;
    KernelResult result = {"A times A", name, "", 0, HUGE_VAL, least_ratio, false};
    result.krill_seconds = kernel_seconds(bench, 1, [&] { krill_multiply(context, a, a, ours); });

    const std::pair<cusparseSpGEMMAlg_t, const char *> algorithms[] = {
        {CUSPARSE_SPGEMM_ALG1, "SpGEMM ALG1"},
        {CUSPARSE_SPGEMM_ALG2, "SpGEMM ALG2"},
        {CUSPARSE_SPGEMM_ALG3, "SpGEMM ALG3"}};
    for (const auto &[algorithm, peer] : algorithms) {
        try {
            VendorSquare vendor(bench.device, system, algorithm);
            const double seconds = kernel_seconds(bench, 1, [&] { vendor.run(theirs); });
            if (seconds >= result.peer_seconds) continue;
            result.peer = peer;
            result.peer_seconds = seconds;
            result.agree = agree(*ours.row_start.array, *theirs.row_start.array) &&
                           agree(*ours.columns.array, *theirs.columns.array) &&
                           agree(*ours.values.array, *theirs.values.array);
        } catch (const std::runtime_error &error) {
            cudaGetLastError();
            std::printf("%s cannot square %s: %s\n", peer, name.c_str(), error.what());
        }
    }
    return print_kernel_row(result);
}

bool time_masked(const Bench &bench, krill_context *context, const std::string &name) {
    constexpr int64_t depth = 64;
    const System &system = shared_system(name);
    const int64_t n = system.rows, entries = system.host->entries;
    const DeviceArray<double> left(depth * n), right(depth * n);
    fill_with_sawtooth<<<blocks, threads>>>(depth * n, 1237, left.data());
    fill_with_sawtooth<<<blocks, threads>>>(depth * n, 4099, right.data());
    const DeviceArray<double> ours(entries), theirs(entries);

    const krill_matrix a = krill_dense_matrix(depth, n, KRILL_COLUMN_MAJOR, depth, left.view());
    const krill_matrix b = krill_dense_matrix(depth, n, KRILL_COLUMN_MAJOR, depth, right.view());
    const krill_matrix mask = csr_of(system);
    krill_matrix c = mask;
    c.values = ours.view();
    const double krill_seconds = kernel_seconds(bench, 3, [&] {
        check(krill_masked_product(context, &a, &b, &mask, KRILL_MASK_STRUCTURAL, &c));
    });

    // The same memory, seen as the transpose of A by rows, which is cuSPARSE's best layout.
    const auto vendor_a =
        own<cusparseDnMatDescr_t>(cusparseCreateDnMat, cusparseDestroyDnMat, n, depth, depth,
                                  left.data(), CUDA_R_64F, CUSPARSE_ORDER_ROW);
    const auto vendor_b =
        own<cusparseDnMatDescr_t>(cusparseCreateDnMat, cusparseDestroyDnMat, depth, n, depth,
                                  right.data(), CUDA_R_64F, CUSPARSE_ORDER_COL);
    const auto vendor_c = vendor_csr_of(system);
    check(cusparseSpMatSetValues(vendor_c.get(), theirs.data()));
    const auto step = [&](auto function, auto last) {
        check(function(bench.device.sparse(), plain, plain, &one, vendor_a.get(), vendor_b.get(),
                       &zero, vendor_c.get(), CUDA_R_64F, CUSPARSE_SDDMM_ALG_DEFAULT, last));
    };
    size_t bytes = 0;
    step(cusparseSDDMM_bufferSize, &bytes);
    const DeviceArray<char> buffer(static_cast<int64_t>(bytes));
    step(cusparseSDDMM_preprocess, buffer.data());
    const double peer_seconds =
        kernel_seconds(bench, 3, [&] { step(cusparseSDDMM, buffer.data()); });
    return print_kernel_row({"masked, depth 64", name, "SDDMM", krill_seconds, peer_seconds,
                             least_ratio, agree(ours, theirs)});
}

} // namespace

bool run_sparse_group(const Bench &bench) {
    const auto context = make_context(bench);
    print_kernel_heading("Products with a sparse result. A times A is the whole product, count "
                         "included, in memory allocated beforehand.");
    bool passed = true;
    for (const auto &name : systems_or(bench, {"diffusion7:128", "diffusion27:64", "cloud:100"}))
        passed = time_square(bench, context.get(), name) && passed;
    for (const auto &name : systems_or(bench, {"cloud:100", "powerlaw:1000000"}))
        passed = time_masked(bench, context.get(), name) && passed;
    return passed;
}
