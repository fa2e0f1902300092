#include "tests/bench/vendor.cuh"

#include <cmath>

namespace {

const double host_one = 1, host_zero = 0;
constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr cusparseSpMVAlg_t algorithm = CUSPARSE_SPMV_CSR_ALG1;

Owned<cusparseDnVecDescr_t> describe(int length, double *data) {
    return own<cusparseDnVecDescr_t>(cusparseCreateDnVec, cusparseDestroyDnVec, length, data,
                                     CUDA_R_64F);
}

struct Scalars {
    double one, rho, next_rho, numerator, denominator, residual_square;
    double alpha, minus_alpha, beta, omega, minus_omega;
};

__global__ void reset_scalars(Scalars *s) {
    s->one = s->rho = s->alpha = s->omega = 1;
    s->minus_alpha = s->minus_omega = -1;
}

__global__ void find_alpha(Scalars *s) {
    s->alpha = s->rho / s->denominator;
    s->minus_alpha = -s->alpha;
}

__global__ void find_omega(Scalars *s) {
    s->omega = s->numerator / s->denominator;
    s->minus_omega = -s->omega;
}

__global__ void find_cg_beta(Scalars *s) {
    s->beta = s->next_rho / s->rho;
    s->rho = s->next_rho;
}

__global__ void find_bicgstab_beta(Scalars *s) {
    s->beta = (s->next_rho / s->rho) * (s->alpha / s->omega);
    s->rho = s->next_rho;
}

__global__ void multiply_elements(int length, const double *__restrict__ x,
                                  const double *__restrict__ y, double *__restrict__ product) {
    const int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < length) product[i] = x[i] * y[i];
}

using Vector = DeviceArray<double>;

// What the two methods share.
class JacobiSolver : public VendorSolver {
  public:
    JacobiSolver(const Device &gpu, const System &system)
        : device(gpu), n(system.rows), b(system.b),
          inverse_diagonal(system.inverse_diagonal().data(), n), x(n), r(n), z(n), p(n), q(n),
          scalars(1), s(scalars.data()) {}

    double residual_norm() const override {
        return std::sqrt(scalars.to_host()[0].residual_square);
    }

    std::vector<double> solution() const override {
        return x.to_host();
    }

  protected:
    void start_from_zero() {
        scalar_step(reset_scalars);
        x.clear(device.stream());
        r.assign(b, device.stream());
        dot(r, r, &s->residual_square);
    }

    void scalar_step(void (*kernel)(Scalars *)) {
        kernel<<<1, 1, 0, device.stream()>>>(s);
        check(cudaGetLastError());
    }

    void precondition(const Vector &from, Vector &to) {
        constexpr int block = 256;
        multiply_elements<<<(n - 1) / block + 1, block, 0, device.stream()>>>(
            n, inverse_diagonal.data(), from.data(), to.data());
        check(cudaGetLastError());
    }

    void dot(const Vector &left, const Vector &right, double *result) {
        check(cublasDdot(device.blas(), n, left.data(), 1, right.data(), 1, result));
    }

    void axpy(const double *factor, const Vector &from, Vector &to) {
        check(cublasDaxpy(device.blas(), n, factor, from.data(), 1, to.data(), 1));
    }

    // p = from + beta p
    void update_direction(const Vector &from) {
        check(cublasDscal(device.blas(), n, &s->beta, p.data(), 1));
        axpy(&s->one, from, p);
    }

    const Device &device;
    const int n;
    const Vector &b;
    const Vector inverse_diagonal;
    Vector x, r, z, p, q;
    DeviceArray<Scalars> scalars;
    Scalars *const s; // A device address: the host only takes the addresses of its fields.
};

class Cg final : public JacobiSolver {
  public:
    Cg(const Device &gpu, const System &system)
        : JacobiSolver(gpu, system), p_to_q(gpu, system, p.data(), q.data()) {}

    void start() override {
        start_from_zero();
        precondition(r, p);
        dot(r, p, &s->rho);
    }

    void iterate() override {
        p_to_q.apply();
        dot(p, q, &s->denominator);
        scalar_step(find_alpha);
        axpy(&s->alpha, p, x);
        axpy(&s->minus_alpha, q, r);
        dot(r, r, &s->residual_square);
        precondition(r, z);
        dot(r, z, &s->next_rho);
        scalar_step(find_cg_beta);
        update_direction(z);
    }

  private:
    VendorProduct p_to_q;
};

// Preconditioned on the right. The shadow residual is b itself, and there is no test at the half
// step, so the peer does no work that it could do without.
class Bicgstab final : public JacobiSolver {
  public:
    Bicgstab(const Device &gpu, const System &system)
        : JacobiSolver(gpu, system), t(n), z_to_q(gpu, system, z.data(), q.data()),
          z_to_t(gpu, system, z.data(), t.data()) {}

    void start() override {
        start_from_zero();
        p.clear(device.stream());
        q.clear(device.stream());
    }

    void iterate() override {
        dot(b, r, &s->next_rho);
        scalar_step(find_bicgstab_beta);
        axpy(&s->minus_omega, q, p);
        update_direction(r);

        precondition(p, z);
        z_to_q.apply();
        dot(b, q, &s->denominator);
        scalar_step(find_alpha);
        axpy(&s->alpha, z, x);
        axpy(&s->minus_alpha, q, r);

        precondition(r, z);
        z_to_t.apply();
        dot(t, r, &s->numerator);
        dot(t, t, &s->denominator);
        scalar_step(find_omega);
        axpy(&s->omega, z, x);
        axpy(&s->minus_omega, t, r);
        dot(r, r, &s->residual_square);
    }

  private:
    Vector t;
    VendorProduct z_to_q, z_to_t;
};

} // namespace

VendorProduct::VendorProduct(const Device &device, const System &system, double *x, double *y)
    : sparse_(device.sparse()),
      matrix_(own<cusparseSpMatDescr_t>(
          cusparseCreateCsr, cusparseDestroySpMat, system.rows, system.rows, system.host->entries,
          system.row_start.data(), system.columns.data(), system.values.data(), CUSPARSE_INDEX_32I,
          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F)),
      x_(describe(system.rows, x)), y_(describe(system.rows, y)), buffer_(buffer_bytes()) {
    check(cusparseSpMV_preprocess(sparse_, plain, &host_one, matrix_.get(), x_.get(), &host_zero,
                                  y_.get(), CUDA_R_64F, algorithm, buffer_.data()));
}

int64_t VendorProduct::buffer_bytes() const {
    size_t bytes = 0;
    check(cusparseSpMV_bufferSize(sparse_, plain, &host_one, matrix_.get(), x_.get(), &host_zero,
                                  y_.get(), CUDA_R_64F, algorithm, &bytes));
    return static_cast<int64_t>(bytes);
}

void VendorProduct::apply() const {
    check(cusparseSpMV(sparse_, plain, &host_one, matrix_.get(), x_.get(), &host_zero, y_.get(),
                       CUDA_R_64F, algorithm, buffer_.data()));
}

std::unique_ptr<VendorSolver> make_vendor_cg(const Device &device, const System &system) {
    return std::make_unique<Cg>(device, system);
}

std::unique_ptr<VendorSolver> make_vendor_bicgstab(const Device &device, const System &system) {
    return std::make_unique<Bicgstab>(device, system);
}
