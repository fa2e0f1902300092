// Checked calls, owned handles and device arrays. Every failure throws.
#ifndef KRILL_BENCH_DEVICE_CUH
#define KRILL_BENCH_DEVICE_CUH

#include <krill.h>

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusparse.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

inline void check(cudaError_t status) {
    if (status != cudaSuccess)
        throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

inline void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS)
        throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

inline void check(cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS)
        throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
}

inline void check(krill_status status) {
    if (status != KRILL_SUCCESS) throw std::runtime_error(std::string("Krill: ") + krill_message());
}

// A handle of a C library, destroyed with its last copy.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

// Calls create(&handle, arguments...), as all of these libraries make their handles.
template <class Handle, class Create, class Destroy, class... Arguments>
Owned<Handle> own(Create create, Destroy destroy, Arguments... arguments) {
    Handle handle = nullptr;
    check(create(&handle, arguments...));
    return Owned<Handle>(handle, destroy);
}

// Making or reading an array waits for the whole device, so no stream can overtake it.
template <class T>
class DeviceArray {
  public:
    explicit DeviceArray(int64_t length) : length_(length) {
        void *memory = nullptr;
        check(cudaMalloc(&memory, std::max<size_t>(bytes(), 1)));
        data_.reset(static_cast<T *>(memory));
        check(cudaMemset(memory, 0, bytes()));
        check(cudaDeviceSynchronize());
    }

    DeviceArray(const T *host, int64_t length) : DeviceArray(length) {
        check(cudaMemcpy(data(), host, bytes(), cudaMemcpyHostToDevice));
        check(cudaDeviceSynchronize());
    }

    std::vector<T> to_host() const {
        std::vector<T> host(length_);
        check(cudaDeviceSynchronize());
        check(cudaMemcpy(host.data(), data(), bytes(), cudaMemcpyDeviceToHost));
        return host;
    }

    void clear(cudaStream_t stream) {
        check(cudaMemsetAsync(data(), 0, bytes(), stream));
    }

    void assign(const DeviceArray &from, cudaStream_t stream) {
        check(cudaMemcpyAsync(data(), from.data(), bytes(), cudaMemcpyDeviceToDevice, stream));
    }

    T *data() const {
        return data_.get();
    }

    size_t bytes() const {
        return sizeof(T) * length_;
    }

    krill_array view() const {
        return KRILL_ARRAY(data(), length_);
    }

  private:
    struct Free {
        void operator()(T *memory) const {
            cudaFree(memory);
        }
    };
    int64_t length_;
    std::unique_ptr<T, Free> data_;
};

// Runs a kernel with a thread for each of `count` items, and waits for it.
template <class... Parameters, class... Arguments>
void run_kernel(void (*kernel)(int, Parameters...), int count, Arguments... arguments) {
    constexpr int block = 256;
    kernel<<<(count - 1) / block + 1, block>>>(count, arguments...);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

__device__ inline int64_t own_item() {
    return int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

// The vendor libraries on one stream. cuBLAS takes its scalars from the device and cuSPARSE from
// the host, so that no call of either waits and all can be recorded.
class Device {
  public:
    Device();

    cudaStream_t stream() const {
        return stream_.get();
    }

    cublasHandle_t blas() const {
        return blas_.get();
    }

    cusparseHandle_t sparse() const {
        return sparse_.get();
    }

    // Records what `work` puts on the stream, without running it.
    Owned<cudaGraphExec_t> record(const std::function<void()> &work) const;

  private:
    Owned<cudaStream_t> stream_;
    DeviceArray<char> blas_workspace_;
    Owned<cublasHandle_t> blas_;
    Owned<cusparseHandle_t> sparse_;
};

std::string device_name();
int64_t free_device_bytes();

#endif
