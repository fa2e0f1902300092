#include "tests/bench/timing.cuh"

#include <chrono>

double median_seconds(const Sampling &sampling, const std::function<double()> &sample) {
    sample();
    std::vector<double> times;
    double total = 0;
    while (static_cast<int64_t>(times.size()) < sampling.repeats || total < sampling.seconds) {
        times.push_back(sample());
        total += times.back();
    }
    std::sort(times.begin(), times.end());
    return (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2;
}

double wall_seconds(const std::function<void()> &work) {
    check(cudaDeviceSynchronize());
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

static Owned<cudaEvent_t> make_event() {
    return own<cudaEvent_t>(cudaEventCreateWithFlags, cudaEventDestroy, cudaEventDefault);
}

double stream_seconds(const Device &device, const std::function<void()> &work) {
    const Owned<cudaEvent_t> start = make_event(), stop = make_event();
    check(cudaEventRecord(start.get(), device.stream()));
    work();
    check(cudaEventRecord(stop.get(), device.stream()));
    check(cudaEventSynchronize(stop.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
    return milliseconds * 1e-3;
}

double measure_copy_bandwidth(const Device &device, const Sampling &sampling) {
    constexpr int copies = 10;
    constexpr int64_t length = int64_t{1} << 27;
    DeviceArray<double> from(length), to(length);
    const double seconds = median_seconds(sampling, [&] {
        return stream_seconds(device, [&] {
            for (int copy = 0; copy < copies; copy++) to.assign(from, device.stream());
        });
    });
    return 2.0 * copies * static_cast<double>(to.bytes()) / seconds;
}
