// Products with a matrix as it is stored, beside cuSPARSE's fastest algorithm for each.
#include "tests/bench/generic.cuh"

#include <cmath>

namespace {

constexpr double one = 1, zero = 0;
constexpr int calls = 5, dense_columns = 16, block_side = 3;
constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

// The bars are for an H100.
constexpr double least_mean_ratio = 1.3, least_uneven_ratio = 0.9, least_dense_ratio = 0.8;
constexpr double least_ratio = 1.1, least_scattered_ratio = 0.7;

const char *const caption =
    "Products with a matrix as it is stored; medians. Krill analyses nothing. cuSPARSE gets its\n"
    "fastest algorithm, with its preprocessing outside the timing.";

using Vector = DeviceArray<double>;
using Indices = DeviceArray<int32_t>;

// Compares on the device, and spoils `ours`.
bool agree(const Bench &bench, const Vector &ours, const Vector &theirs) {
    const auto length = static_cast<int>(ours.bytes() / sizeof(double));
    const double minus_one = -1;
    const Vector factor(&minus_one, 1), norms(2);
    cublasHandle_t blas = bench.device.blas();
    check(cublasDaxpy(blas, length, factor.data(), theirs.data(), 1, ours.data(), 1));
    check(cublasDnrm2(blas, length, ours.data(), 1, norms.data()));
    check(cublasDnrm2(blas, length, theirs.data(), 1, norms.data() + 1));
    const std::vector<double> found = norms.to_host();
    return found[0] < 1e-12 * found[1];
}

// Entry k goes to k times a large prime, modulo the count.
template <class T>
__global__ void shuffle(int count, const T *from, T *to) {
    constexpr int64_t prime = 2654435761;
    if (own_item() < count) to[own_item() * prime % count] = from[own_item()];
}

template <class T>
DeviceArray<T> shuffled(const DeviceArray<T> &given) {
    const auto count = static_cast<int>(given.bytes() / sizeof(T));
    DeviceArray<T> mixed(count);
    run_kernel(shuffle<T>, count, given.data(), mixed.data());
    return mixed;
}

// A descriptor remembers its preprocessing, so each algorithm gets a new one.
using Describe = std::function<Owned<cusparseSpMatDescr_t>()>;

// One system, with room for both answers to y = op(A) b.
class VectorProducts {
  public:
    VectorProducts(const Bench &bench, const std::string &name)
        : bench_(bench), name_(name), system_(shared_system(name)), context_(make_context(bench)),
          ours_(system_.rows), theirs_(system_.rows) {}

    KernelResult csr(const char *title, int32_t operation, double bar) const {
        const double peer =
            vendor_seconds([&] { return vendor_csr_of(system_); },
                           {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2},
                           operation & KRILL_TRANSPOSE ? CUSPARSE_OPERATION_TRANSPOSE : plain);
        return beside(peer, "cuSPARSE CSR", title, operation, csr_of(system_), bar);
    }

    KernelResult coo(const char *title, int32_t operation, double bar) const {
        const Indices row_of = row_of_each();
        const double peer =
            vendor_seconds([&] { return vendor_coo(row_of, system_.columns, system_.values); },
                           {CUSPARSE_SPMV_COO_ALG1, CUSPARSE_SPMV_COO_ALG2});
        return beside(peer, "cuSPARSE COO", title, operation,
                      krill_coo(row_of, system_.columns, system_.values), bar);
    }

    // cuSPARSE's plain product is wrong for unsorted entries, so it transposes the transpose.
    KernelResult shuffled_coo(const char *title, double bar) const {
        const Indices row_of = shuffled(row_of_each()), column_of = shuffled(system_.columns);
        const Vector values = shuffled(system_.values);
        const double peer = vendor_seconds([&] { return vendor_coo(column_of, row_of, values); },
                                           {CUSPARSE_SPMV_COO_ALG1}, CUSPARSE_OPERATION_TRANSPOSE);
        return beside(peer, "cuSPARSE COO", title, KRILL_AS_IS,
                      krill_coo(row_of, column_of, values), bar);
    }

    KernelResult bsr(krill_order order) const;

  private:
    Indices row_of_each() const {
        Indices row_of(system_.host->entries);
        check(cusparseXcsr2coo(bench_.device.sparse(), system_.row_start.data(),
                               static_cast<int>(system_.host->entries), system_.rows, row_of.data(),
                               CUSPARSE_INDEX_BASE_ZERO));
        check(cudaDeviceSynchronize());
        return row_of;
    }

    Owned<cusparseSpMatDescr_t> vendor_coo(const Indices &row_of, const Indices &column_of,
                                           const Vector &values) const {
        return own<cusparseSpMatDescr_t>(cusparseCreateCoo, cusparseDestroySpMat, system_.rows,
                                         system_.rows, system_.host->entries, row_of.data(),
                                         column_of.data(), values.data(), CUSPARSE_INDEX_32I,
                                         CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
    }

    krill_matrix krill_coo(const Indices &row_of, const Indices &column_of,
                           const Vector &values) const {
        return krill_sparse_matrix(KRILL_COO, system_.rows, system_.rows, system_.host->entries, 0,
                                   row_of.view(), column_of.view(), values.view());
    }

    double vendor_seconds(const Describe &describe,
                          std::initializer_list<cusparseSpMVAlg_t> algorithms,
                          cusparseOperation_t operation = plain) const {
        double least = HUGE_VAL;
        for (const cusparseSpMVAlg_t algorithm : algorithms)
            least = std::min(least, vendor_mv_seconds(bench_, calls, operation, describe().get(),
                                                      algorithm, system_.rows, system_.b.data(),
                                                      theirs_.data()));
        return least;
    }

    KernelResult beside(double peer_seconds, const char *peer, const char *title, int32_t operation,
                        const krill_matrix &matrix, double bar) const {
        const double krill = kernel_seconds(bench_, calls, [&] {
            check(krill_mv(context_.get(), operation, KRILL_SCALAR(&one), &matrix, system_.b.view(),
                           KRILL_SCALAR(&zero), ours_.view()));
        });
        return {title, name_, peer, krill, peer_seconds, bar, agree(bench_, ours_, theirs_)};
    }

    const Bench &bench_;
    const std::string name_;
    const System &system_;
    const Owned<krill_context *> context_;
    const Vector ours_, theirs_;
};

// cuSPARSE makes the blocks, and gets the faster of its generic product and cusparseDbsrmv.
KernelResult VectorProducts::bsr(krill_order order) const {
    cusparseHandle_t sparse = bench_.device.sparse();
    const bool by_rows = order == KRILL_ROW_MAJOR;
    const cusparseDirection_t direction =
        by_rows ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN;
    const auto general = own<cusparseMatDescr_t>(cusparseCreateMatDescr, cusparseDestroyMatDescr);
    const int rows = system_.rows, lines = rows / block_side;
    const int32_t *const csr_starts = system_.row_start.data();
    const int32_t *const csr_columns = system_.columns.data();
    const double *const csr_values = system_.values.data();

    int bytes = 0, blocks = 0;
    check(cusparseDcsr2gebsr_bufferSize(sparse, direction, rows, rows, general.get(), csr_values,
                                        csr_starts, csr_columns, block_side, block_side, &bytes));
    const DeviceArray<char> buffer(bytes);
    const Indices starts(lines + 1);
    check(cusparseXcsr2gebsrNnz(sparse, direction, rows, rows, general.get(), csr_starts,
                                csr_columns, general.get(), starts.data(), block_side, block_side,
                                &blocks, buffer.data()));
    const Indices columns(blocks);
    const Vector values(int64_t{blocks} * block_side * block_side);
    check(cusparseDcsr2gebsr(sparse, direction, rows, rows, general.get(), csr_values, csr_starts,
                             csr_columns, general.get(), values.data(), starts.data(),
                             columns.data(), block_side, block_side, buffer.data()));

    const auto describe = [&] {
        return own<cusparseSpMatDescr_t>(cusparseCreateBsr, cusparseDestroySpMat, lines, lines,
                                         blocks, block_side, block_side, starts.data(),
                                         columns.data(), values.data(), CUSPARSE_INDEX_32I,
                                         CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F,
                                         by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
    };
    const double generic = vendor_seconds(describe, {CUSPARSE_SPMV_BSR_ALG1});
    const double legacy = kernel_seconds(bench_, calls, [&] {
        check(cusparseDbsrmv(sparse, direction, plain, lines, lines, blocks, &one, general.get(),
                             values.data(), starts.data(), columns.data(), block_side,
                             system_.b.data(), &zero, theirs_.data()));
    });
    return beside(std::min(generic, legacy), "cuSPARSE BSR",
                  by_rows ? "bsrmv, row-major" : "bsrmv, column-major", KRILL_AS_IS,
                  krill_bsr_matrix(rows, rows, blocks, block_side, order, 0, starts.view(),
                                   columns.view(), values.view()),
                  least_ratio);
}

KernelResult dense_product(const Bench &bench, const std::string &name, krill_order order) {
    const System &system = shared_system(name);
    const bool by_rows = order == KRILL_ROW_MAJOR;
    const int64_t rows = system.rows, leading = by_rows ? dense_columns : rows;
    const Vector b(rows * dense_columns), ours(rows * dense_columns), theirs(rows * dense_columns);
    // Each stretch of B is the right-hand side, moved along a little further.
    for (int64_t j = 0; j < std::min<int64_t>(dense_columns, rows); j++)
        check(cudaMemcpyAsync(b.data() + j * rows, system.b.data() + j, (rows - j) * sizeof(double),
                              cudaMemcpyDeviceToDevice, bench.device.stream()));

    const auto dense = [&](const Vector &values) {
        return own<cusparseDnMatDescr_t>(cusparseCreateDnMat, cusparseDestroyDnMat, rows,
                                         dense_columns, leading, values.data(), CUDA_R_64F,
                                         by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
    };
    const auto from = dense(b), to = dense(theirs);
    double peer = HUGE_VAL;
    for (const cusparseSpMMAlg_t algorithm :
         {CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2, CUSPARSE_SPMM_CSR_ALG3}) {
        const auto matrix = vendor_csr_of(system);
        const auto call = [&](auto function, auto last) {
            return function(bench.device.sparse(), plain, plain, &one, matrix.get(), from.get(),
                            &zero, to.get(), CUDA_R_64F, algorithm, last);
        };
        peer = std::min(peer, generic_seconds(bench, calls, call, cusparseSpMM_bufferSize,
                                              cusparseSpMM_preprocess, cusparseSpMM));
    }

    const auto context = make_context(bench);
    const krill_matrix a = csr_of(system);
    const krill_matrix right = krill_dense_matrix(rows, dense_columns, order, leading, b.view());
    const krill_matrix c = krill_dense_matrix(rows, dense_columns, order, leading, ours.view());
    const double krill = kernel_seconds(bench, calls, [&] {
        check(krill_mm(context.get(), KRILL_AS_IS, KRILL_SCALAR(&one), &a, &right,
                       KRILL_SCALAR(&zero), &c));
    });
    return {by_rows ? "csrmm 16, row-major" : "csrmm 16, column-major",
            name,
            "cuSPARSE CSR",
            krill,
            peer,
            least_dense_ratio,
            agree(bench, ours, theirs)};
}

} // namespace

bool run_product_group(const Bench &bench) {
    print_kernel_heading(caption);
    bool passed = true;
    const auto report = [&](const KernelResult &result) {
        passed = print_kernel_row(result) && passed;
    };

    const std::vector<std::string> large = systems_or(
        bench, {"diffusion7:256", "diffusion27:160", "block3:96", "cloud:160", "convection7:200"});
    KernelResult mean = {"csrmv", "geometric mean", "cuSPARSE CSR", 1, 1, least_mean_ratio, true};
    for (const std::string &name : large) {
        const KernelResult result = VectorProducts(bench, name).csr("csrmv", KRILL_AS_IS, 0);
        report(result);
        const double share = 1 / static_cast<double>(large.size());
        mean.krill_seconds *= std::pow(result.krill_seconds, share);
        mean.peer_seconds *= std::pow(result.peer_seconds, share);
        mean.agree = mean.agree && result.agree;
    }
    report(mean);
    for (const std::string &name : systems_or(bench, {"powerlaw:4000000"}))
        report(VectorProducts(bench, name).csr("csrmv", KRILL_AS_IS, least_uneven_ratio));

    for (const std::string &name : systems_or(bench, {"cloud:160"})) {
        const VectorProducts products(bench, name);
        report(products.csr("csrmv, extended", KRILL_EXTENDED, 0));
        report(products.csr("csrmv, transposed", KRILL_TRANSPOSE, least_scattered_ratio));
        report(products.coo("coomv, known sorted", KRILL_SORTED, least_ratio));
        report(products.coo("coomv, no promise", KRILL_AS_IS, least_scattered_ratio));
        report(products.shuffled_coo("coomv, shuffled", least_scattered_ratio));
    }
    for (const krill_order order : {KRILL_COLUMN_MAJOR, KRILL_ROW_MAJOR}) {
        for (const std::string &name : systems_or(bench, {"block3:96"}))
            if (shared_system(name).rows % block_side == 0)
                report(VectorProducts(bench, name).bsr(order));
        for (const std::string &name : systems_or(bench, {"diffusion7:256", "cloud:160"}))
            report(dense_product(bench, name, order));
    }
    return passed;
}
