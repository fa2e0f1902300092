// Time and memory per unknown as a system grows. The matrices are made on the device.
#include "tests/bench/groups.cuh"
#include "tests/bench/table.cuh"

#include <array>
#include <cmath>

namespace {

constexpr double rtol = 1e-8;
constexpr int jacobi_iterations = 64;

// The bar on the largest figure of a column over its smallest.
constexpr double most_spread = 1.25;

const char *const caption = "The diffusion7 systems, for each unknown: nanoseconds by the wall "
                            "clock, and bytes at the peak.\n"
                            "Jacobi's iteration is from a solve of 64. Multigrid solves to 1e-8, "
                            "and its set-up is that of a\n"
                            "second solver. The spread is the largest figure over the smallest.";

const Table table = {{"unknowns", 9},    {"Jacobi ns/it", 12}, {"bytes", 6},
                     {"AMG set-up", 10}, {"AMG ns/it", 9},     {"AMG total", 9},
                     {"bytes", 6},       {"its", 3},           {"answers", 7}};

using Figures = std::array<double, 6>;

__device__ double hashed_fraction(uint64_t key) {
    uint64_t bits = key + 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
    return static_cast<double>((bits ^ bits >> 31U) >> 11U) * 0x1p-53;
}

__device__ double conductivity(int64_t cell) {
    return exp10(2 * hashed_fraction(cell) - 1);
}

// The cells before `cell` that lie at one end of an axis, whose neighbours are `stride` apart.
__device__ int64_t on_walls(int64_t cell, int64_t stride, int64_t side) {
    const int64_t period = stride * side, rest = cell % period;
    return cell / period * 2 * stride + min(rest, stride) +
           max(rest - (period - stride), int64_t{0});
}

struct Arrays {
    int32_t *row_start, *columns;
    double *values, *b;
};

// Over rows + 1, as examples/model_problems.c defines the system.
__global__ void write_rows(int count, int64_t side, Arrays a) {
    const int64_t cell = own_item();
    if (cell >= count) return;
    const int64_t strides[] = {side * side, side, 1};
    int64_t k = 7 * cell;
    for (const int64_t stride : strides) k -= on_walls(cell, stride, side);
    a.row_start[cell] = static_cast<int32_t>(k);
    if (cell == count - 1) return;

    const auto solution = [](int64_t at) { return hashed_fraction((int64_t{1} << 50) + at); };
    const double here = conductivity(cell);
    double diagonal = 0, sum = 0;
    int64_t at_diagonal = 0;
    for (int face = 0; face < 6; face++) {
        if (face == 3) at_diagonal = k++;
        const int64_t stride = strides[face < 3 ? face : 5 - face];
        if (cell / stride % side == (face < 3 ? 0 : side - 1)) {
            diagonal += here;
            continue;
        }
        const int64_t neighbour = face < 3 ? cell - stride : cell + stride;
        const double there = conductivity(neighbour), weight = 2 * (here * there) / (here + there);
        diagonal += weight;
        sum -= weight * solution(neighbour);
        a.columns[k] = static_cast<int32_t>(neighbour);
        a.values[k++] = -weight;
    }
    a.columns[at_diagonal] = static_cast<int32_t>(cell);
    a.values[at_diagonal] = diagonal;
    a.b[cell] = sum + diagonal * solution(cell);
}

__global__ void add_squares(int rows, Arrays a, const double *x, double *sums) {
    const int64_t row = own_item();
    double squares[2] = {0, 0};
    if (row < rows) {
        double residual = a.b[row];
        for (int32_t k = a.row_start[row]; k < a.row_start[row + 1]; k++)
            residual -= a.values[k] * x[a.columns[k]];
        squares[0] = residual * residual;
        squares[1] = a.b[row] * a.b[row];
    }
    for (int s = 0; s < 2; s++) {
        for (int distance = 16; distance > 0; distance /= 2)
            squares[s] += __shfl_xor_sync(~0U, squares[s], distance);
        if (threadIdx.x % 32 == 0) atomicAdd(sums + s, squares[s]);
    }
}

struct Grid {
    explicit Grid(int side)
        : rows(side * side * side), row_start(rows + 1), columns(7 * rows - 6 * side * side),
          values(7 * rows - 6 * side * side), b(rows), x(rows) {
        run_kernel(write_rows, rows + 1, side, arrays());
    }

    Arrays arrays() const {
        return {row_start.data(), columns.data(), values.data(), b.data()};
    }

    double true_residual() const {
        const DeviceArray<double> sums(2);
        run_kernel(add_squares, rows, arrays(), x.data(), sums.data());
        const std::vector<double> squares = sums.to_host();
        return std::sqrt(squares[0] / squares[1]);
    }

    const int rows;
    const DeviceArray<int32_t> row_start, columns;
    const DeviceArray<double> values, b, x;
};

struct Run {
    double setup, solve; // Nanoseconds for each unknown.
    double iterations, bytes, residual;
};

// Larger systems get fewer samples.
Run measure(const Bench &bench, const Grid &grid, const std::string &choice) {
    const std::string options = "backend=gpu guess=zero " + choice + bench.request.krill_options;
    const Sampling sampling = {1, bench.request.sampling.seconds / 2};
    Owned<krill_solver *> solver;
    const double setup = median_seconds(sampling, [&] {
        solver = make_solver();
        return wall_seconds([&] {
            check(krill_solver_setup(solver.get(), grid.rows, grid.rows, grid.row_start.view(),
                                     grid.columns.view(), grid.values.view(), options.c_str()));
        });
    });
    krill_report report;
    const double solve = median_seconds(sampling, [&] {
        return wall_seconds(
            [&] { report = run_solve(solver.get(), grid.b.view(), grid.x.view()); });
    });
    return {1e9 * setup / grid.rows, 1e9 * solve / grid.rows,
            static_cast<double>(report.iterations),
            static_cast<double>(report.peak_bytes) / grid.rows, report.residual};
}

Figures run_size(const Bench &bench, int side, Judge &judge) {
    const Grid grid(side);
    const Run jacobi =
        measure(bench, grid, "precond=jacobi rtol=0 maxit=" + std::to_string(jacobi_iterations));
    const bool jacobi_is_right = std::abs(grid.true_residual() / jacobi.residual - 1) < 1e-3;
    const Run amg = measure(bench, grid, "precond=amg");
    const bool right = jacobi_is_right && grid.true_residual() <= 1.001 * rtol;
    const Figures f = {jacobi.solve / jacobi.iterations, jacobi.bytes,          amg.setup,
                       amg.solve / amg.iterations,       amg.setup + amg.solve, amg.bytes};
    print_row(table,
              {std::to_string(grid.rows), cell("%.4f", f[0]), cell("%.0f", f[1]),
               cell("%.2f", f[2]), cell("%.3f", f[3]), cell("%.2f", f[4]), cell("%.0f", f[5]),
               cell("%.0f", amg.iterations), judge.verdict(true, right, "right", "WRONG")});
    return f;
}

} // namespace

bool run_scaling_group(const Bench &bench) {
    Judge judge{true};
    std::vector<Figures> sizes;
    print_heading(table, caption);
    for (const int side : {126, 200, 300, 465})
        judge.attempt("diffusion7:" + std::to_string(side),
                      [&] { sizes.push_back(run_size(bench, side, judge)); });

    Row spreads = {"spread"}, verdicts = {cell("bar %g", most_spread)};
    for (size_t at = 0; at < Figures().size(); at++) {
        double least = HUGE_VAL, most = 0;
        for (const Figures &figures : sizes) {
            least = std::min(least, figures[at]);
            most = std::max(most, figures[at]);
        }
        spreads.push_back(cell("%.2f", most / least));
        verdicts.push_back(judge.verdict(true, most <= most_spread * least, "met", "MISSED"));
    }
    for (Row *row : {&spreads, &verdicts}) {
        row->resize(table.size());
        print_row(table, *row);
    }
    return judge.passed;
}
