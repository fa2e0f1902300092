/* The runtime of whichever vendor compiles this, under HIP's names. */
#ifndef KRILL_KERNELS_GPU_PLATFORM_H
#define KRILL_KERNELS_GPU_PLATFORM_H

#ifdef __CUDACC__
#include "kernels/gpu/hip_on_cuda.h"
#else
#include <hip/hip_runtime.h>
#endif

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
