// Vector operations beside cuBLAS, CUB and a device copy, and the sorts beside cuSPARSE.
#include "tests/bench/kernels.cuh"

#ifdef __NVCC__
#include <cub/device/device_scan.cuh>
#else // clang-tidy cannot read CUB.
namespace cub::DeviceScan {
template <class... Arguments>
cudaError_t ExclusiveSum(Arguments &&...);
}
#endif

#include <cmath>

namespace {

constexpr int LENGTH = 1 << 27;
constexpr int CALLS = 5;
constexpr double SHARE_OF_COPY = 0.8, SHARE_OF_PEERS_SCAN = 0.85;

__device__ uint64_t hashed(uint64_t key) {
    key = (key ^ key >> 31U) * 0x9e3779b97f4a7c15U;
    key = (key ^ key >> 29U) * 0xbf58476d1ce4e5b9U;
    return key ^ key >> 32U;
}

template <class Body>
__global__ void each_kernel(int64_t count, Body body) {
    const int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count) body(i);
}

template <class Body>
void each(const Bench &bench, int64_t count, Body body) {
    each_kernel<<<count / 256 + 1, 256, 0, bench.device.stream()>>>(count, body);
    check(cudaGetLastError());
}

// Whole numbers from 0 to 7, so that every sum is exact and answers can be compared bit for bit.
template <class T>
struct Randomize {
    T *x;
    uint64_t seed;
    __device__ void operator()(int64_t i) const {
        x[i] = static_cast<T>(hashed(seed << 32U | i) % 8);
    }
};

template <class T>
struct Compare {
    const T *x, *y;
    int *differ;
    __device__ void operator()(int64_t i) const {
        if (x[i] != y[i]) *differ = 1;
    }
};

template <class T>
DeviceArray<T> random_array(const Bench &bench, uint64_t seed) {
    DeviceArray<T> array(LENGTH);
    each(bench, LENGTH, Randomize<T>{array.data(), seed});
    return array;
}

template <class T>
bool same(const Bench &bench, const DeviceArray<T> &x, const DeviceArray<T> &y) {
    const DeviceArray<int> differ(1);
    each(bench, x.view().extent[0], Compare<T>{x.data(), y.data(), differ.data()});
    return differ.to_host()[0] == 0;
}

// One row beside the peer, and one beside a copy that moves as many bytes.
bool print_rows(const Bench &bench, KernelResult result, double bytes_each, double share) {
    const bool agree = print_kernel_row(result);
    result.peer = "device copy";
    result.peer_seconds = bytes_each * LENGTH / bench.copy_bandwidth;
    result.least_ratio = share;
    return print_kernel_row(result) && agree;
}

// cuBLAS has no axpby. Its axpy moves the same bytes, and after its scal gives the same answer.
bool time_axpby(const Bench &bench, krill_context *context) {
    const double alpha = 2, beta = -1;
    const DeviceArray<double> on_device(std::vector<double>{alpha, beta}.data(), 2);
    const auto x = random_array<double>(bench, 1), y = random_array<double>(bench, 2),
               peers = random_array<double>(bench, 2);
    const auto krill = [&] {
        check(krill_axpby(context, LENGTH, KRILL_SCALAR(&alpha), x.view(), KRILL_SCALAR(&beta),
                          y.view(), y.view()));
    };
    const auto peer = [&] {
        check(cublasDaxpy(bench.device.blas(), LENGTH, on_device.data(), x.data(), 1, peers.data(),
                          1));
    };
    krill();
    check(cublasDscal(bench.device.blas(), LENGTH, on_device.data() + 1, peers.data(), 1));
    peer();
    const bool agree = same(bench, y, peers);
    return print_rows(bench,
                      {"axpby", "2^27 real64", "cuBLAS axpy", kernel_seconds(bench, CALLS, krill),
                       kernel_seconds(bench, CALLS, peer), 0, agree},
                      3 * sizeof(double), SHARE_OF_COPY);
}

bool time_reductions(const Bench &bench, krill_context *context) {
    const auto x = random_array<double>(bench, 1), y = random_array<double>(bench, 2);
    const DeviceArray<double> result(1), peers(1);
    const auto compare = [&](const char *name, const std::function<void()> &krill,
                             const std::function<void()> &peer) {
        KernelResult row = {name,
                            "2^27 real64",
                            "cuBLAS",
                            kernel_seconds(bench, CALLS, krill),
                            kernel_seconds(bench, CALLS, peer),
                            0,
                            false};
        row.agree = std::abs(result.to_host()[0] / peers.to_host()[0] - 1) < 1e-12;
        return row;
    };
    cublasHandle_t blas = bench.device.blas();
    const KernelResult dot = compare(
        "dot",
        [&] { check(krill_dot(context, KRILL_AS_IS, LENGTH, x.view(), y.view(), result.view())); },
        [&] { check(cublasDdot(blas, LENGTH, x.data(), 1, y.data(), 1, peers.data())); });
    const KernelResult norm = compare(
        "2-norm",
        [&] { check(krill_norm(context, KRILL_NORM_2, LENGTH, x.view(), result.view())); },
        [&] { check(cublasDnrm2(blas, LENGTH, x.data(), 1, peers.data())); });
    const bool met = print_rows(bench, dot, 2 * sizeof(double), SHARE_OF_COPY);
    return print_rows(bench, norm, sizeof(double), 0) && met;
}

// Krill's integer scans look for overflow, and its others repeat their rounding. CUB's do neither.
template <class T>
bool time_scan(const Bench &bench, krill_context *context, const char *data) {
    const auto x = random_array<T>(bench, 3);
    const DeviceArray<T> y(LENGTH), peers(LENGTH);
    size_t bytes = 0;
    const auto peer = [&](void *scratch) {
        check(cub::DeviceScan::ExclusiveSum(scratch, bytes, x.data(), peers.data(), LENGTH,
                                            bench.device.stream()));
    };
    peer(nullptr);
    const DeviceArray<char> scratch(static_cast<int64_t>(bytes));
    const double krill_seconds = kernel_seconds(bench, CALLS, [&] {
        check(krill_scan(context, KRILL_EXCLUSIVE, LENGTH, x.view(), y.view()));
    });
    check(krill_synchronize(context));
    const double peer_seconds = kernel_seconds(bench, CALLS, [&] { peer(scratch.data()); });
    return print_rows(bench,
                      {"scan", data, "CUB", krill_seconds, peer_seconds,
                       std::is_integral_v<T> ? 0 : SHARE_OF_PEERS_SCAN, same(bench, y, peers)},
                      2 * sizeof(T), std::is_integral_v<T> ? SHARE_OF_COPY : 0);
}

// The entries of a system in a random order, or with each row's columns in one.
struct Shuffled {
    Shuffled(const System &system, bool within_rows)
        : Shuffled(shuffle(*system.host, within_rows), system.host->entries) {}

    const DeviceArray<int32_t> rows, columns;

  private:
    struct Entries {
        std::vector<int32_t> rows, columns;
    };

    Shuffled(const Entries &entries, int64_t count)
        : rows(entries.rows.data(), count), columns(entries.columns.data(), count) {}

    static Entries shuffle(const model_problem &host, bool within_rows) {
        Entries made = {std::vector<int32_t>(host.entries),
                        {host.columns, host.columns + host.entries}};
        uint64_t state = 1;
        for (int32_t row = 0; row < host.rows; row++) {
            const int64_t first = within_rows ? host.row_start[row] : 0;
            for (int64_t k = host.row_start[row]; k < host.row_start[row + 1]; k++) {
                state = state * 6364136223846793005U + 1442695040888963407U;
                const auto other =
                    first + static_cast<int64_t>((state >> 32U) * (k - first + 1) >> 32U);
                made.rows[k] = made.rows[other];
                made.rows[other] = row;
                std::swap(made.columns[k], made.columns[other]);
            }
        }
        return made;
    }
};

// Both sides sort the indices and a permutation, in scratch that they are given.
bool time_sort(const Bench &bench, krill_context *context, const std::string &name, bool csr) {
    const System &system = shared_system(name);
    const Shuffled shuffled(system, csr);
    const int n = system.rows, count = static_cast<int>(system.host->entries);
    DeviceArray<int32_t> rows(count), columns(count), order(count), krills_order(count);
    const auto reset = [&] {
        rows.assign(shuffled.rows, bench.device.stream());
        columns.assign(shuffled.columns, bench.device.stream());
        check(krill_identity_permutation(context, count, 0, order.view()));
    };

    const krill_matrix matrix = krill_sparse_matrix(csr ? KRILL_CSR : KRILL_COO, n, n, count, 0,
                                                    csr ? system.row_start.view() : rows.view(),
                                                    columns.view(), krill_no_array());
    int64_t krill_bytes = 0;
    size_t peer_bytes = 0;
    cusparseHandle_t sparse = bench.device.sparse();
    const int32_t *starts = system.row_start.data();
    check(krill_sort_scratch(context, &matrix, &krill_bytes));
    check(csr ? cusparseXcsrsort_bufferSizeExt(sparse, n, n, count, starts, columns.data(),
                                               &peer_bytes)
              : cusparseXcoosort_bufferSizeExt(sparse, n, n, count, rows.data(), columns.data(),
                                               &peer_bytes));
    const DeviceArray<int32_t> scratch(std::max(krill_bytes, static_cast<int64_t>(peer_bytes)) / 4 +
                                       1);
    const auto general = own<cusparseMatDescr_t>(cusparseCreateMatDescr, cusparseDestroyMatDescr);
    const auto krill = [&] {
        check(csr ? krill_sort_columns(context, &matrix, order.view(), scratch.view())
                  : krill_coosort(context, KRILL_ROW_MAJOR, &matrix, order.view(), scratch.view()));
    };
    const auto peer = [&] {
        check(csr ? cusparseXcsrsort(sparse, n, n, count, general.get(), starts, columns.data(),
                                     order.data(), scratch.data())
                  : cusparseXcoosortByRow(sparse, n, n, count, rows.data(), columns.data(),
                                          order.data(), scratch.data()));
    };

    const double krill_seconds = kernel_seconds(bench, 1, krill, reset);
    const bool sorted = same(bench, columns, system.columns);
    krills_order.assign(order, bench.device.stream());
    const double peer_seconds = kernel_seconds(bench, 1, peer, reset);
    return print_kernel_row({csr ? "sort columns" : "coosort by row", "shuffled " + name,
                             "cuSPARSE", krill_seconds, peer_seconds,
                             !csr && name == "cloud:160" ? 8.0 : 0.0,
                             sorted && same(bench, order, krills_order)});
}

} // namespace

bool run_vector_group(const Bench &bench) {
    const Owned<krill_context *> owned = make_context(bench);
    krill_context *context = owned.get();
    print_kernel_heading("Vector operations, scans and sorts");
    bool passed = time_axpby(bench, context);
    passed = time_reductions(bench, context) && passed;
    passed = time_scan<int32_t>(bench, context, "2^27 int32") && passed;
    passed = time_scan<int64_t>(bench, context, "2^27 int64") && passed;
    passed = time_scan<double>(bench, context, "2^27 real64") && passed;
    for (const std::string &name : systems_or(bench, {"cloud:160"}))
        for (const bool csr : {false, true})
            passed = time_sort(bench, context, name, csr) && passed;
    return passed;
}
