// The peers: Jacobi CG and BiCGStab from cuSPARSE's CSR product and cuBLAS. Their scalars stay on
// the device, so that iterations can be recorded as a graph.
#ifndef KRILL_BENCH_VENDOR_CUH
#define KRILL_BENCH_VENDOR_CUH

#include "tests/bench/system.cuh"

// y = Ax, for one x and one y. The constructor does the preprocessing.
class VendorProduct {
  public:
    VendorProduct(const Device &device, const System &system, double *x, double *y);
    void apply() const;

  private:
    int64_t buffer_bytes() const;

    cusparseHandle_t sparse_;
    Owned<cusparseSpMatDescr_t> matrix_;
    Owned<cusparseDnVecDescr_t> x_, y_;
    DeviceArray<char> buffer_;
};

// `start` and `iterate` only put work on the device's stream. The other two wait for it.
class VendorSolver {
  public:
    virtual ~VendorSolver() = default;
    virtual void start() = 0; // From x = 0.
    virtual void iterate() = 0;
    virtual double residual_norm() const = 0; // As the recurrence has it.
    virtual std::vector<double> solution() const = 0;
};

std::unique_ptr<VendorSolver> make_vendor_cg(const Device &device, const System &system);
std::unique_ptr<VendorSolver> make_vendor_bicgstab(const Device &device, const System &system);

#endif
