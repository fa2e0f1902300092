// The transpose, dense to CSR and CSR to BSR, beside cuSPARSE. The bars are for the conversions
// themselves, with the counts that come first outside the timing on both sides.
#define DISABLE_CUSPARSE_DEPRECATED // csr2bsr is five times as fast as its successor.
#include "tests/bench/kernels.cuh"

namespace {

constexpr double least_ratio = 1.1, least_block_ratio = 0.8;
constexpr int calls = 2;
constexpr int blocks_in_grid = 2048, threads_in_block = 256;

template <class T>
__global__ void find_difference(int64_t count, const T *left, const T *right, int *differ) {
    for (int64_t i = int64_t{blockIdx.x} * threads_in_block + threadIdx.x; i < count;
         i += int64_t{blocks_in_grid} * threads_in_block)
        if (left[i] != right[i]) *differ = 1;
}

template <class T>
bool same(const DeviceArray<T> &left, const DeviceArray<T> &right) {
    if (left.bytes() != right.bytes()) return false;
    const DeviceArray<int> differ(1);
    find_difference<<<blocks_in_grid, threads_in_block>>>(
        static_cast<int64_t>(left.bytes() / sizeof(T)), left.data(), right.data(), differ.data());
    return differ.to_host()[0] == 0;
}

// The arrays of CSR, CSC or BSR.
struct Compressed {
    Compressed(int64_t lines, int64_t entries, int64_t area = 1)
        : starts(lines + 1), indices(entries), values(entries * area) {}

    bool operator==(const Compressed &other) const {
        return same(starts, other.starts) && same(indices, other.indices) &&
               same(values, other.values);
    }

    DeviceArray<int32_t> starts, indices;
    DeviceArray<double> values;
};

// For a peer whose rows are not sorted: looks each of its entries up in a sorted row.
__global__ void find_missing(int64_t rows, const int32_t *starts, const int32_t *sorted_columns,
                             const double *sorted_values, const int32_t *columns,
                             const double *values, int *missing) {
    for (int64_t row = blockIdx.x; row < rows; row += blocks_in_grid)
        for (int64_t k = int64_t{starts[row]} + threadIdx.x; k < starts[row + 1];
             k += threads_in_block) {
            int64_t low = starts[row];
            for (int64_t high = starts[row + 1] - 1; low < high;) {
                const int64_t middle = (low + high) / 2;
                if (sorted_columns[middle] < columns[k])
                    low = middle + 1;
                else
                    high = middle;
            }
            if (sorted_columns[low] != columns[k] || sorted_values[low] != values[k]) *missing = 1;
        }
}

bool same_rows(int64_t rows, const Compressed &sorted, const Compressed &other) {
    if (!same(sorted.starts, other.starts)) return false;
    const DeviceArray<int> missing(1);
    find_missing<<<blocks_in_grid, threads_in_block>>>(
        rows, sorted.starts.data(), sorted.indices.data(), sorted.values.data(),
        other.indices.data(), other.values.data(), missing.data());
    return missing.to_host()[0] == 0;
}

double convert_seconds(const Bench &bench, krill_context *context, const krill_matrix &from,
                       const krill_matrix &to) {
    return kernel_seconds(bench, calls, [&] { check(krill_convert(context, &from, &to)); });
}

// Also leaves the count in `to`.
double count_seconds(const Bench &bench, krill_context *context, const krill_matrix &from,
                     krill_matrix &to) {
    return kernel_seconds(bench, 1, [&] { check(krill_convert_count(context, &from, &to)); });
}

bool time_transpose(const Bench &bench, const std::string &name) {
    const System &a = shared_system(name);
    const auto entries = static_cast<int>(a.host->entries);
    const Compressed ours(a.rows, entries), theirs(a.rows, entries);
    const double seconds = convert_seconds(
        bench, make_context(bench).get(), csr_of(a),
        krill_sparse_matrix(KRILL_CSC, a.rows, a.rows, entries, 0, ours.indices.view(),
                            ours.starts.view(), ours.values.view()));

    const auto peer = [&](auto call, auto *last) {
        check(call(bench.device.sparse(), a.rows, a.rows, entries, a.values.data(),
                   a.row_start.data(), a.columns.data(), theirs.values.data(), theirs.starts.data(),
                   theirs.indices.data(), CUDA_R_64F, CUSPARSE_ACTION_NUMERIC,
                   CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1, last));
    };
    size_t bytes = 0;
    peer(cusparseCsr2cscEx2_bufferSize, &bytes);
    const DeviceArray<char> buffer(static_cast<int64_t>(bytes));
    const double peer_seconds =
        kernel_seconds(bench, calls, [&] { peer(cusparseCsr2cscEx2, buffer.data()); });
    return print_kernel_row(
        {"transpose", name, "Csr2cscEx2", seconds, peer_seconds, least_ratio, ours == theirs});
}

__global__ void scatter_nonzeros(int64_t count, int percent, double *elements) {
    for (int64_t i = int64_t{blockIdx.x} * threads_in_block + threadIdx.x; i < count;
         i += int64_t{blocks_in_grid} * threads_in_block) {
        uint64_t hash = static_cast<uint64_t>(i + 1) * 0x9e3779b97f4a7c15U;
        hash = (hash ^ hash >> 32U) * 0xbf58476d1ce4e5b9U >> 32U;
        elements[i] = static_cast<int>(hash % 100) < percent ? 1 + static_cast<double>(hash) : 0;
    }
}

bool time_dense_to_csr(const Bench &bench, const DeviceArray<double> &elements, int64_t side,
                       int percent, krill_order order) {
    const Owned<krill_context *> context = make_context(bench);
    const krill_matrix from = krill_dense_matrix(side, side, order, side, elements.view());
    krill_matrix to = krill_sparse_matrix(KRILL_CSR, side, side, 0, 0, krill_no_array(),
                                          krill_no_array(), krill_no_array());
    const double counting = count_seconds(bench, context.get(), from, to);
    const Compressed ours(side, to.entries), theirs(side, to.entries);
    to.row = ours.starts.view(), to.column = ours.indices.view(), to.values = ours.values.view();
    check(krill_convert_count(context.get(), &from, &to));
    const double seconds = convert_seconds(bench, context.get(), from, to);

    const auto dense = own<cusparseDnMatDescr_t>(
        cusparseCreateDnMat, cusparseDestroyDnMat, side, side, side, elements.data(), CUDA_R_64F,
        order == KRILL_ROW_MAJOR ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
    const auto csr = own<cusparseSpMatDescr_t>(
        cusparseCreateCsr, cusparseDestroySpMat, side, side, 0, theirs.starts.data(), nullptr,
        nullptr, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
    const auto peer = [&](auto call, auto *last) {
        check(call(bench.device.sparse(), dense.get(), csr.get(),
                   CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, last));
    };
    size_t bytes = 0;
    peer(cusparseDenseToSparse_bufferSize, &bytes);
    const DeviceArray<char> buffer(static_cast<int64_t>(bytes));
    const double peer_counting =
        kernel_seconds(bench, 1, [&] { peer(cusparseDenseToSparse_analysis, buffer.data()); });
    int64_t rows = 0, cols = 0, entries = 0;
    check(cusparseSpMatGetSize(csr.get(), &rows, &cols, &entries));
    if (entries != to.entries) throw std::runtime_error("the counts of nonzeros differ");
    check(cusparseCsrSetPointers(csr.get(), theirs.starts.data(), theirs.indices.data(),
                                 theirs.values.data()));
    const double peer_seconds =
        kernel_seconds(bench, calls, [&] { peer(cusparseDenseToSparse_convert, buffer.data()); });

    const std::string data = std::to_string(side) + "^2 " + std::to_string(percent) + "% " +
                             (order == KRILL_ROW_MAJOR ? "by rows" : "by columns");
    print_kernel_row(
        {"count of nonzeros", data, "DenseToSparse", counting, peer_counting, 0, true});
    return print_kernel_row({"dense to CSR", data, "DenseToSparse", seconds, peer_seconds,
                             least_ratio, same_rows(side, ours, theirs)});
}

bool time_csr_to_bsr(const Bench &bench, const std::string &name, int block) {
    const System &a = shared_system(name);
    const Owned<krill_context *> context = make_context(bench);
    krill_matrix to = krill_bsr_matrix(a.rows, a.rows, 0, block, KRILL_COLUMN_MAJOR, 0,
                                       krill_no_array(), krill_no_array(), krill_no_array());
    const double counting = count_seconds(bench, context.get(), csr_of(a), to);
    const int64_t lines = (a.rows + block - 1) / block, area = int64_t{block} * block;
    const Compressed ours(lines, to.entries, area), theirs(lines, to.entries, area);
    to.row = ours.starts.view(), to.column = ours.indices.view(), to.values = ours.values.view();
    const double seconds = convert_seconds(bench, context.get(), csr_of(a), to);

    const auto general = own<cusparseMatDescr_t>(cusparseCreateMatDescr, cusparseDestroyMatDescr);
    const auto peer = [&](auto call, auto... rest) {
        check(call(bench.device.sparse(), CUSPARSE_DIRECTION_COLUMN, a.rows, a.rows, general.get(),
                   rest...));
    };
    int blocks = 0;
    const double peer_counting = kernel_seconds(bench, 1, [&] {
        peer(cusparseXcsr2bsrNnz, a.row_start.data(), a.columns.data(), block, general.get(),
             theirs.starts.data(), &blocks);
    });
    if (blocks != to.entries) throw std::runtime_error("the counts of blocks differ");
    const double peer_seconds = kernel_seconds(bench, calls, [&] {
        peer(cusparseDcsr2bsr, a.values.data(), a.row_start.data(), a.columns.data(), block,
             general.get(), theirs.values.data(), theirs.starts.data(), theirs.indices.data());
    });
    print_kernel_row({"count of blocks", name, "csr2bsrNnz", counting, peer_counting, 0, true});
    return print_kernel_row({"CSR to BSR, block " + std::to_string(block), name, "csr2bsr", seconds,
                             peer_seconds, least_block_ratio, ours == theirs});
}

} // namespace

bool run_conversion_group(const Bench &bench) {
    print_kernel_heading("Conversions");
    bool passed = true;
    for (const std::string &name : systems_or(bench, {"cloud:160", "diffusion7:256"}))
        passed &= time_transpose(bench, name);
    for (const std::string &name : systems_or(bench, {"block3:96"}))
        passed &= time_csr_to_bsr(bench, name, 3);

    constexpr int64_t side = 16384;
    const DeviceArray<double> elements(side * side);
    for (const int percent : {1, 10}) {
        scatter_nonzeros<<<blocks_in_grid, threads_in_block, 0, bench.device.stream()>>>(
            side * side, percent, elements.data());
        for (const krill_order order : {KRILL_ROW_MAJOR, KRILL_COLUMN_MAJOR})
            passed &= time_dense_to_csr(bench, elements, side, percent, order);
    }
    return passed;
}
