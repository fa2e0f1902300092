// One system in every value type, and with its unknowns shuffled. All are similar to the original
// by a unitary matrix, so they take the same iterations, and their times compare directly.
#include "tests/bench/generic.cuh"
#include "tests/bench/table.cuh"

#include <cmath>
#include <numeric>
#include <random>

namespace {

constexpr int calls = 10, iterations = 64;

const char *const caption =
    "Other value types, and shuffled unknowns; medians. The prepared product is beside cuSPARSE's\n"
    "CSR product of the same type and order. Set-up and iteration are Jacobi's, with method=auto,\n"
    "by the wall clock around a solve of 64 iterations. Complex entries are the real ones times\n"
    "i^(row - column). The product must agree with the peer's, and the residual with real64's.";

const Table table = {{"system", -16}, {"variant", -10}, {"product us", 10}, {"peer us", 9},
                     {"ratio", 5},    {"set-up ms", 9}, {"us/it", 8},       {"of real64", 9},
                     {"residual", 8}, {"answers", 7}};

// Writes value times i^turns as one part or two.
template <int parts, class Real>
__device__ void write_turned(double value, int turns, Real *to) {
    if constexpr (parts == 1) {
        to[0] = static_cast<Real>(value);
    } else {
        to[turns & 1] = static_cast<Real>(turns & 2 ? -value : value);
        to[1 - (turns & 1)] = 0;
    }
}

struct Original {
    const int32_t *row_start, *columns;
    const double *values, *b;
};

// Row and column i become number[i]. Rows come out sorted.
template <int parts, class Real>
__global__ void copy_rows(int rows, Original from, const int32_t *number, const int32_t *row_start,
                          int32_t *columns, Real *values, Real *b) {
    if (own_item() >= rows) return;
    const auto row = static_cast<int>(own_item());
    const int32_t begin = from.row_start[row], end = from.row_start[row + 1];
    for (int32_t k = begin; k < end; k++) {
        const int32_t column = number[from.columns[k]];
        int64_t to = row_start[number[row]];
        for (int32_t other = begin; other < end; other++)
            to += number[from.columns[other]] < column;
        columns[to] = column;
        write_turned<parts>(from.values[k], row - from.columns[k], values + parts * to);
    }
    write_turned<parts>(from.b[row], row, b + int64_t{parts} * number[row]);
}

struct Numbering {
    DeviceArray<int32_t> number, row_start;
};

Numbering numbering_of(const System &system, bool shuffled) {
    std::vector<int32_t> number(system.rows), start(system.rows + 1);
    std::iota(number.begin(), number.end(), 0);
    if (shuffled) std::shuffle(number.begin(), number.end(), std::mt19937_64(system.rows));
    const int32_t *original = system.host->row_start;
    for (int row = 0; row < system.rows; row++)
        start[number[row] + 1] = original[row + 1] - original[row];
    std::partial_sum(start.begin(), start.end(), start.begin());
    return {{number.data(), system.rows}, {start.data(), system.rows + 1}};
}

template <class T>
bool agree(const DeviceArray<T> &ours, const DeviceArray<T> &theirs) {
    const std::vector<T> x = ours.to_host(), y = theirs.to_host();
    double difference = 0, size = 0;
    for (size_t i = 0; i < x.size(); i++) {
        difference += std::norm(x[i] - y[i]);
        size += std::norm(y[i]);
    }
    return std::sqrt(difference / size) <
           100 * std::numeric_limits<decltype(std::abs(T()))>::epsilon();
}

struct Result {
    double product, peer, setup, iteration, residual;
    bool products_agree;
};

template <class T>
Result measure(const Bench &bench, const System &system, const Numbering &numbering) {
    using Real = decltype(std::abs(T()));
    const int rows = system.rows;
    const int64_t entries = system.host->entries;
    const DeviceArray<int32_t> &row_start = numbering.row_start, columns(entries);
    const DeviceArray<T> values(entries), b(rows), ours(rows), theirs(rows);
    run_kernel(copy_rows < std::is_same_v<T, Real> ? 1 : 2, Real >, rows,
               Original{system.row_start.data(), system.columns.data(), system.values.data(),
                        system.b.data()},
               numbering.number.data(), row_start.data(), columns.data(),
               reinterpret_cast<Real *>(values.data()), reinterpret_cast<Real *>(b.data()));

    Result result{};
    const auto context = make_context(bench);
    const krill_matrix matrix = krill_sparse_matrix(
        KRILL_CSR, rows, rows, entries, 0, row_start.view(), columns.view(), values.view());
    krill_prepared *prepared = nullptr;
    check(krill_prepared_setup(context.get(), KRILL_AS_IS, &matrix, &prepared));
    const T one = 1, zero = 0;
    result.product = kernel_seconds(bench, calls, [&] {
        check(krill_prepared_mv(prepared, KRILL_SCALAR(&one), b.view(), KRILL_SCALAR(&zero),
                                ours.view()));
    });
    const auto vendor = own<cusparseSpMatDescr_t>(
        cusparseCreateCsr, cusparseDestroySpMat, rows, rows, entries, row_start.data(),
        columns.data(), values.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
        CUSPARSE_INDEX_BASE_ZERO, vendor_type<T>);
    result.peer = vendor_mv_seconds(bench, calls, CUSPARSE_OPERATION_NON_TRANSPOSE, vendor.get(),
                                    CUSPARSE_SPMV_CSR_ALG1, rows, b.data(), theirs.data());
    result.products_agree = agree(ours, theirs);

    const std::string options =
        "backend=gpu precond=jacobi guess=zero rtol=0 maxit=" + std::to_string(iterations) +
        bench.request.krill_options;
    Owned<krill_solver *> solver;
    result.setup = median_seconds(bench.request.sampling, [&] {
        solver = make_solver();
        return wall_seconds([&] {
            check(krill_solver_setup(solver.get(), rows, rows, row_start.view(), columns.view(),
                                     values.view(), options.c_str()));
        });
    });
    krill_report report;
    const double solve = median_seconds(bench.request.sampling, [&] {
        return wall_seconds([&] { report = run_solve(solver.get(), b.view(), ours.view()); });
    });
    result.iteration = solve / static_cast<double>(report.iterations);
    result.residual = report.residual;
    return result;
}

void run_system(const Bench &bench, const std::string &name, bool shuffles, Judge &judge) {
    const System &system = shared_system(name);
    const Numbering same = numbering_of(system, false);
    const Result base = measure<double>(bench, system, same);
    const auto print = [&](const char *variant, const Result &result) {
        const bool right =
            result.products_agree && std::abs(result.residual / base.residual - 1) < 0.05;
        print_row(table,
                  {name, variant, cell("%.1f", 1e6 * result.product),
                   cell("%.1f", 1e6 * result.peer), cell("%.2f", result.peer / result.product),
                   cell("%.1f", 1e3 * result.setup), cell("%.1f", 1e6 * result.iteration),
                   cell("%.2f", result.iteration / base.iteration), cell("%.2e", result.residual),
                   judge.verdict(true, right, "agree", "DIFFER")});
    };
    print("real64", base);
    print("real32", measure<float>(bench, system, same));
    print("complex128", measure<std::complex<double>>(bench, system, same));
    print("complex64", measure<std::complex<float>>(bench, system, same));
    if (shuffles) print("shuffled", measure<double>(bench, system, numbering_of(system, true)));
}

} // namespace

bool run_variant_group(const Bench &bench) {
    Request brief = bench.request;
    brief.sampling.seconds = 0;
    const Bench briefly = {brief, bench.device, bench.copy_bandwidth};
    Judge judge{true};
    print_heading(table, caption);
    for (const std::string &name :
         systems_or(bench, {"diffusion7:256", "diffusion27:160", "cloud:160"}))
        judge.attempt(name, [&] { run_system(briefly, name, name.rfind("cloud", 0) == 0, judge); });
    return judge.passed;
}
