/* The runtime of whichever vendor compiles this, under HIP's names. */
#ifndef KRILL_KERNELS_RUNTIME_GPU_PLATFORM_H
#define KRILL_KERNELS_RUNTIME_GPU_PLATFORM_H

#ifdef __CUDACC__
#include "kernels/runtime/gpu/hip_on_cuda.h"
constexpr const char *RUNTIME_NAME = "CUDA", *COLLECTIVES = "libnccl.so.2";
#else
#include <hip/hip_runtime.h>
constexpr const char *RUNTIME_NAME = "HIP", *COLLECTIVES = "librccl.so.1";
#endif

#include <type_traits>

/* An error of Krill's own is not left pending for the caller's program. */
inline bool succeeds(hipError_t error) {
    if (error != hipSuccess) (void)hipGetLastError();
    return error == hipSuccess;
}

/* 0 if the runtime cannot say. */
inline int attribute_of(int device, hipDeviceAttribute_t attribute) {
    int value = 0;
    return succeeds(hipDeviceGetAttribute(&value, attribute, device)) ? value : 0;
}

/* From NVIDIA's compute capability 9, a kernel may start while the one before it still runs, which
 * hides the cost of its launch. Code that was compiled for less has no instruction to wait with. */
inline bool can_start_early([[maybe_unused]] const hipFuncAttributes &of_any_kernel) {
#ifdef __CUDACC__
    return of_any_kernel.ptxVersion >= 90;
#else
    return false;
#endif
}

/* Such a kernel calls this before it touches memory. The next one may then start. */
static __device__ __forceinline__ void await_earlier_kernels() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

/* Lets the next one start even before this one's wait is over. */
static __device__ __forceinline__ void admit_next_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

/* Returns the status of this launch alone. After <<<>>> that takes hipGetLastError, which would
 * also return, and clear, an error that the caller's program has yet to collect. */
template <class... Parameters>
hipError_t start_kernel(void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                        hipStream_t stream, [[maybe_unused]] bool is_early,
                        std::remove_cv_t<Parameters>... arguments) {
    void *places[] = {&arguments...};
#if defined(__CUDACC__)
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t launch = {blocks, threads, 0, stream, &early, is_early ? 1U : 0U};
    return cudaLaunchKernelExC(&launch, reinterpret_cast<const void *>(kernel), places);
#elif defined(__HIPCC__)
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
