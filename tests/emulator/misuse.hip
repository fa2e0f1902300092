// Tests of the emulator itself. `misuse NAME right` uses HIP correctly and must succeed, while
// `misuse NAME wrong` makes one mistake and must be stopped. With no arguments it lists each name
// and the words that the complaint must contain.
#include <hip/hip_runtime.h>
#include <rocprim/rocprim.hpp>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

namespace {

constexpr int count = 128;

void expect(bool condition) {
    if (condition) return;
    (void)fputs("wrong result\n", stderr);
    _Exit(1);
}

void must(hipError_t error) {
    expect(error == hipSuccess);
}

// A stream, and `count` integers in device memory.
struct Device {
    hipStream_t stream = nullptr;
    int *data = nullptr;
    Device() {
        must(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
        must(hipMalloc(reinterpret_cast<void **>(&data), count * sizeof(int)));
    }
    ~Device() {
        must(hipFree(data));
        must(hipStreamDestroy(stream));
    }
    template <typename Body>
    static __global__ void each_thread(Body body) {
        body(static_cast<int>(threadIdx.x));
    }
    template <typename Body>
    void run(Body body) const {
        hipLaunchKernelGGL(each_thread<Body>, 1, count, 0, stream, body);
    }
    void number() const {
        run([data = data](int i) { data[i] = i; });
    }
    template <typename Formula>
    void expect_data(Formula formula) const {
        int copy[count];
        must(hipMemcpyAsync(copy, data, sizeof copy, hipMemcpyDefault, stream));
        for (int i = 0; i < count; i++) expect(copy[i] == formula(i));
    }
};

int identity(int i) {
    return i;
}

void shuffle_in_part_of_a_warp(const Device &device, bool wrong) {
    device.run([=, data = device.data](int i) {
        data[i] = 0;
        if (i % 64 >= (wrong ? 16 : 32)) return;
        data[i] = __shfl(i, 3, 8) + 2 * __shfl_xor(i, 5, 32) + 3 * __shfl_up(i, 2, 4) +
                  static_cast<int>(4 * __shfl_down(1.0 * i, 1, 16));
    });
    device.expect_data([](int i) {
        const int up = i % 4 < 2 ? i : i - 2, down = i % 16 == 15 ? i : i + 1;
        return i % 64 >= 32 ? 0 : i / 8 * 8 + 3 + 2 * (i ^ 5) + 3 * up + 4 * down;
    });
}

void barrier_in_part_of_a_block(const Device &device, bool wrong) {
    device.run([=](int i) {
        if (!wrong || i > 0) __syncthreads();
    });
}

void shared_memory_of_another_block(const Device &device, bool wrong) {
    for (const bool writes : {true, !wrong})
        device.run([=, data = device.data](int i) {
            __shared__ int staged[count];
            if (writes) staged[count - 1 - i] = count - 1 - i;
            __syncthreads();
            data[i] = staged[i];
        });
    device.expect_data(identity);
}

// The sums are right even so, since no thread is switched in the middle of its update.
void update_of_a_shared_word(const Device &device, bool wrong) {
    device.run([=, data = device.data](int i) {
        __shared__ int sums[count];
        sums[i] = 0;
        __syncthreads();
        if (wrong)
            sums[i / 2] += 1;
        else
            atomicAdd(&sums[i / 2], 1);
        __syncthreads();
        data[i] = sums[i / 2];
    });
    device.expect_data([](int /*i*/) { return 2; });
}

// A shuffle makes lanes meet, but does not order their accesses.
void shuffle_in_place_of_a_barrier(const Device &device, bool wrong) {
    device.run([=, data = device.data](int i) {
        __shared__ short staged[count];
        staged[i] = static_cast<short>(i ^ 1);
        const int other = __shfl_xor(i, 1, 32);
        if (!wrong) __syncthreads();
        data[i] = staged[other];
    });
    device.expect_data(identity);
}

// Thread 1 waits for the last thread, and that for thread 0.
void wait_that_never_ends(const Device &device, bool wrong) {
    device.run([=, data = static_cast<volatile int *>(device.data)](int i) {
        if (i == 0 && !wrong) data[0] = 0;
        if (i != 0 && i != count - 1) data[i] = i;
        if (i != 1 && i != count - 1) return;
        while (data[i == 1 ? count - 1 : 0] < 0) __builtin_amdgcn_s_sleep(1);
        data[i] = i;
    });
    device.expect_data(identity);
}

void memory_of_another_device(const Device &device, bool wrong) {
    must(hipSetDevice(1));
    const Device second;
    second.run([data = wrong ? device.data : second.data](int i) { data[i] = i; });
    second.expect_data(identity);
}

void unwritten_device_memory(const Device &device, bool wrong) {
    if (!wrong) must(hipMemsetAsync(device.data, 0, count * sizeof(int), device.stream));
    device.run([data = device.data](int i) { data[i] += i; });
    device.expect_data(identity);
}

void device_memory_on_the_host(const Device &device, bool wrong) {
    device.number();
    device.expect_data(identity);
    if (wrong) expect(device.data[1] == 1);
}

void host_stack_in_a_kernel(const Device &device, bool wrong) {
    int on_stack[count];
    device.run([data = wrong ? on_stack : device.data](int i) { data[i] = i; });
    device.expect_data(identity);
}

void copy_past_the_end(const Device &device, bool wrong) {
    const int zeros[count] = {};
    must(hipMemcpyAsync(device.data + wrong, zeros, sizeof zeros, hipMemcpyDefault, device.stream));
}

void result_read_without_waiting(const Device &device, bool wrong) {
    void *memory = nullptr;
    hipEvent_t done = nullptr;
    must(hipHostMalloc(&memory, sizeof(unsigned), hipHostMallocMapped));
    must(hipEventCreateWithFlags(&done, hipEventDisableTiming));
    auto *arrivals = static_cast<unsigned *>(memory);
    *arrivals = 0;
    device.run([=](int /*i*/) { atomicAdd(arrivals, 1); });
    must(hipEventRecord(done, device.stream));
    if (!wrong) must(hipEventSynchronize(done));
    expect(*arrivals == count);
    must(hipEventDestroy(done));
    must(hipHostFree(memory));
}

void wait_during_capture(const Device &device, bool wrong) {
    const Device recorder;
    hipGraph_t graph = nullptr;
    hipGraphExec_t executable = nullptr;
    device.number();
    must(hipStreamBeginCapture(recorder.stream, hipStreamCaptureModeThreadLocal));
    recorder.run([data = device.data](int i) { data[i] *= 2; });
    if (wrong) must(hipStreamSynchronize(recorder.stream));
    must(hipStreamEndCapture(recorder.stream, &graph));
    must(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    must(hipGraphDestroy(graph));
    for (int replay = 0; replay < 3; replay++) must(hipGraphLaunch(executable, device.stream));
    must(hipGraphExecDestroy(executable));
    device.expect_data([](int i) { return 8 * i; });
}

void short_scratch(const Device &device, bool wrong) {
    const Device scratch;
    const auto scan = [&](void *memory, size_t &bytes) {
        must(rocprim::exclusive_scan(memory, bytes, device.data, device.data, 5, count,
                                     rocprim::plus<int>(), device.stream));
    };
    size_t bytes = 0;
    scan(nullptr, bytes);
    bytes -= wrong;
    device.number();
    scan(scratch.data, bytes);
    device.expect_data([](int i) { return 5 + i * (i - 1) / 2; });
}

void leak_in_one_of_several_threads(const Device & /*device*/, bool wrong) {
    const auto work = [](bool leaks) {
        for (int round = 0; round < 20; round++) shared_memory_of_another_block(Device(), false);
        void *memory = nullptr;
        must(hipMalloc(&memory, 1));
        if (!leaks) must(hipFree(memory));
    };
    std::vector<std::thread> threads;
    for (const bool leaks : {false, wrong, false}) threads.emplace_back(work, leaks);
    for (std::thread &thread : threads) thread.join();
}

#define MISUSE(function, complaint)                                                                \
    { #function, function, complaint }

const struct {
    const char *name;
    void (*run)(const Device &device, bool wrong);
    const char *complaint;
} misuses[] = {
    MISUSE(shuffle_in_part_of_a_warp, "only 16 threads reach the shuffle"),
    MISUSE(barrier_in_part_of_a_block, "only 127 threads reach the barrier"),
    MISUSE(shared_memory_of_another_block, "wrong result"),
    MISUSE(update_of_a_shared_word, "a race in shared memory"),
    MISUSE(shuffle_in_place_of_a_barrier, "a race in shared memory"),
    MISUSE(wait_that_never_ends, "no progress"),
    MISUSE(memory_of_another_device, "touches the memory of device 0"),
    MISUSE(unwritten_device_memory, "wrong result"),
    MISUSE(device_memory_on_the_host, "use-after-poison"),
    MISUSE(host_stack_in_a_kernel, "which is host memory"),
    MISUSE(copy_past_the_end, "run past the end"),
    MISUSE(result_read_without_waiting, "wrong result"),
    MISUSE(wait_during_capture, "during stream capture"),
    MISUSE(short_scratch, "bytes of scratch"),
    MISUSE(leak_in_one_of_several_threads, "leak of 1 objects"),
};

} // namespace

int main(int argc, char **argv) {
    for (const auto &misuse : misuses) {
        if (argc == 1) printf("%s %s\n", misuse.name, misuse.complaint);
        if (argc != 3 || strcmp(argv[1], misuse.name) != 0) continue;
        misuse.run(Device(), strcmp(argv[2], "wrong") == 0);
        return 0;
    }
    return argc != 1;
}
