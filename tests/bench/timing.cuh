// Clocks, medians and the bandwidth of a device copy.
#ifndef KRILL_BENCH_TIMING_CUH
#define KRILL_BENCH_TIMING_CUH

#include "tests/bench/device.cuh"

// A measurement repeats until it has both this many samples and this much time in them.
struct Sampling {
    int64_t repeats = 3;
    double seconds = 0.2;
};

// The median of the times that `sample` returns, after one call that warms up.
double median_seconds(const Sampling &sampling, const std::function<double()> &sample);

// The time that the host spends in `work`, which starts on an idle device.
double wall_seconds(const std::function<void()> &work);

// The time that the device spends on what `work` puts on its stream.
double stream_seconds(const Device &device, const std::function<void()> &work);

// Bytes read plus bytes written per second, by copies far larger than the cache.
double measure_copy_bandwidth(const Device &device, const Sampling &sampling);

#endif
