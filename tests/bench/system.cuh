// A model problem or field system on the host and on the device, and the host's own checks of an
// answer.
#ifndef KRILL_BENCH_SYSTEM_CUH
#define KRILL_BENCH_SYSTEM_CUH

#include "tests/bench/device.cuh"
#include "tests/bench/field/field.h"

struct System {
    explicit System(const std::string &name); // A model problem, or a field system's own folder.
    explicit System(const field_source &source);

    double csr_bytes() const;
    std::vector<double> inverse_diagonal() const;

    // |b - Ax| / |b|, computed serially on the host.
    double true_residual(const std::vector<double> &x) const;

    const std::shared_ptr<const model_problem> host;
    const int rows;
    const DeviceArray<int32_t> row_start, columns;
    const DeviceArray<double> values, b;

  private:
    explicit System(std::shared_ptr<const model_problem> problem);
};

// |x - reference| / |reference|.
double relative_distance(const std::vector<double> &x, const std::vector<double> &reference);

#endif
