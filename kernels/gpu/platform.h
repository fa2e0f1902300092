/* The runtime of whichever vendor compiles this, under HIP's names. */
#ifndef KRILL_KERNELS_GPU_PLATFORM_H
#define KRILL_KERNELS_GPU_PLATFORM_H

#ifdef __CUDACC__
#include "kernels/gpu/hip_on_cuda.h"
constexpr const char *RUNTIME_NAME = "CUDA";
#else
#include <hip/hip_runtime.h>
constexpr const char *RUNTIME_NAME = "HIP";
#endif

#include <type_traits>

/* Returns the status of this launch alone. After <<<>>> that takes hipGetLastError, which would
 * also return, and clear, an error that the caller's program has yet to collect. */
template <class... Parameters>
hipError_t start_kernel(void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                        hipStream_t stream, std::remove_cv_t<Parameters>... arguments) {
    void *places[] = {&arguments...};
#ifdef __HIPCC__
    return hipLaunchKernel(reinterpret_cast<const void *>(kernel), blocks, threads, places, 0,
                           stream);
#else
    return hipLaunchKernel(kernel, blocks, threads, places, 0, stream);
#endif
}

/* Whether kernels can work on the memory where it is. Pinned host memory counts as the host's. */
inline bool is_device_memory(const hipPointerAttribute_t &attributes) {
#ifdef __CUDACC__
    return attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged;
#elif HIP_VERSION_MAJOR >= 6
    return attributes.type == hipMemoryTypeDevice || attributes.isManaged != 0;
#else
    return attributes.memoryType == hipMemoryTypeDevice || attributes.isManaged != 0;
#endif
}

#endif
