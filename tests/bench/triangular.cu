// ILU(0), beside cuSPARSE's factorization and its two triangular solves.
#define DISABLE_CUSPARSE_DEPRECATED // csrilu02 has no successor.
#include "tests/bench/kernels.cuh"

namespace {

constexpr double one = 1;
constexpr int calls = 5;
constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

// The bars are for an H100, and for the usual systems. Only the set-up for flags has one.
constexpr double least_by_flags = 1.5, least_by_levels = 1;

const char *const caption =
    "ILU(0); medians. Applying it is krill_solver_precondition, which waits, and for cuSPARSE two\n"
    "SpSV solves. Both set-ups allocate, analyse and factor; Krill's is that of a whole solver.";

// The factors of A, in a copy of its values.
DeviceArray<double> vendor_factors(const Device &device, const System &system) {
    DeviceArray<double> lu(system.host->entries);
    lu.assign(system.values, device.stream());
    const auto matrix = own<cusparseMatDescr_t>(cusparseCreateMatDescr, cusparseDestroyMatDescr);
    const auto info = own<csrilu02Info_t>(cusparseCreateCsrilu02Info, cusparseDestroyCsrilu02Info);
    const auto call = [&](auto function, auto... last) {
        check(function(device.sparse(), system.rows, static_cast<int>(system.host->entries),
                       matrix.get(), lu.data(), system.row_start.data(), system.columns.data(),
                       info.get(), last...));
    };
    int bytes = 0;
    call(cusparseDcsrilu02_bufferSize, &bytes);
    const DeviceArray<char> buffer(bytes);
    call(cusparseDcsrilu02_analysis, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer.data());
    call(cusparseDcsrilu02, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer.data());
    check(cudaDeviceSynchronize());
    return lu;
}

// x = T^-1 b for one of the two factors. The constructor does the analysis.
class VendorTriangle {
  public:
    VendorTriangle(const Device &device, const System &system, double *lu, cusparseFillMode_t fill,
                   double *b, double *x)
        : sparse_(device.sparse()), matrix_(vendor_csr_of(system)), b_(describe(system, b)),
          x_(describe(system, x)),
          plan_(own<cusparseSpSVDescr_t>(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr)) {
        cusparseDiagType_t diagonal = fill == CUSPARSE_FILL_MODE_LOWER
                                          ? CUSPARSE_DIAG_TYPE_UNIT
                                          : CUSPARSE_DIAG_TYPE_NON_UNIT;
        cusparseSpMatDescr_t matrix = matrix_.get();
        check(cusparseSpMatSetValues(matrix, lu));
        check(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
        check(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
                                        sizeof diagonal));
        size_t bytes = 0;
        call(cusparseSpSV_bufferSize, &bytes);
        buffer_ = std::make_unique<DeviceArray<char>>(static_cast<int64_t>(bytes));
        call(cusparseSpSV_analysis, buffer_->data());
    }

    void solve() const {
        call(cusparseSpSV_solve);
    }

  private:
    static Owned<cusparseDnVecDescr_t> describe(const System &system, double *data) {
        return own<cusparseDnVecDescr_t>(cusparseCreateDnVec, cusparseDestroyDnVec, system.rows,
                                         data, CUDA_R_64F);
    }

    template <class Function, class... Last>
    void call(Function function, Last... last) const {
        check(function(sparse_, plain, &one, matrix_.get(), b_.get(), x_.get(), CUDA_R_64F,
                       CUSPARSE_SPSV_ALG_DEFAULT, plan_.get(), last...));
    }

    cusparseHandle_t sparse_;
    std::unique_ptr<DeviceArray<char>> buffer_;
    Owned<cusparseSpMatDescr_t> matrix_;
    Owned<cusparseDnVecDescr_t> b_, x_;
    Owned<cusparseSpSVDescr_t> plan_;
};

struct VendorIlu {
    VendorIlu(const Device &device, const System &system, double *between, double *x)
        : lu(vendor_factors(device, system)),
          lower(device, system, lu.data(), CUSPARSE_FILL_MODE_LOWER, system.b.data(), between),
          upper(device, system, lu.data(), CUSPARSE_FILL_MODE_UPPER, between, x) {}

    DeviceArray<double> lu;
    VendorTriangle lower, upper;
};

struct Measured {
    double setup_seconds, apply_seconds;
    std::vector<double> x;
};

// `make` gives a new owner of the factors, and the last one is applied.
template <class Make, class Apply>
Measured measure(const Bench &bench, const DeviceArray<double> &x, Make make, Apply apply) {
    decltype(make()) factors;
    const double setup = median_seconds(bench.request.sampling, [&] {
        factors.reset();
        return wall_seconds([&] {
            factors = make();
            check(cudaDeviceSynchronize());
        });
    });
    const double applying = kernel_seconds(bench, calls, [&] { apply(factors.get()); });
    return {setup, applying, x.to_host()};
}

Measured measure_vendor(const Bench &bench, const System &system) {
    const DeviceArray<double> between(system.rows), x(system.rows);
    return measure(
        bench, x,
        [&] { return std::make_unique<VendorIlu>(bench.device, system, between.data(), x.data()); },
        [](const VendorIlu *ilu) {
            ilu->lower.solve();
            ilu->upper.solve();
        });
}

// Under BiCGStab the factors are ILU(0) for a symmetric matrix too.
Measured measure_krill(const Bench &bench, const System &system, const std::string &way) {
    const DeviceArray<double> x(system.rows);
    const std::string options =
        "backend=gpu method=bicgstab precond=ilu trisolve=" + way + bench.request.krill_options;
    const auto make = [&] {
        Owned<krill_solver *> solver = make_solver();
        check(krill_solver_set_stream(solver.get(), bench.device.stream()));
        check(krill_solver_setup(solver.get(), system.rows, system.rows, system.row_start.view(),
                                 system.columns.view(), system.values.view(), options.c_str()));
        return solver;
    };
    return measure(bench, x, make, [&](krill_solver *solver) {
        check(krill_solver_precondition(solver, system.b.view(), x.view()));
    });
}

bool run_system(const Bench &bench, const std::string &name) {
    const System &system = shared_system(name);
    const Measured peer = measure_vendor(bench, system);
    bool passed = true;
    for (const std::string way : {"flags", "levels"}) {
        const Measured krill = measure_krill(bench, system, way);
        const bool agree = relative_distance(krill.x, peer.x) < 1e-10;
        const double bar = !bench.request.systems.empty() ? 0
                           : way == "flags"               ? least_by_flags
                                                          : least_by_levels;
        passed = print_kernel_row({"apply, by " + way, name, "cuSPARSE SpSV", krill.apply_seconds,
                                   peer.apply_seconds, bar, agree}) &&
                 passed;
        passed =
            print_kernel_row({"set-up, for " + way, name, "csrilu02, SpSV", krill.setup_seconds,
                              peer.setup_seconds, way == "flags" ? bar : 0, agree}) &&
            passed;
    }
    return passed;
}

} // namespace

bool run_triangular_group(const Bench &bench) {
    print_kernel_heading(caption);
    Judge judge{true};
    for (const std::string &name : systems_or(bench, {"diffusion7:256", "cloud:160"}))
        judge.attempt(name, [&] { judge.passed = run_system(bench, name) && judge.passed; });
    return judge.passed;
}
