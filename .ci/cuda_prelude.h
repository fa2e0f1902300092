/* What nvcc declares in every .cu file. With it clang-tidy can read the benchmark, although
 * clang's own CUDA headers lag behind the toolkit's. */
#ifndef KRILL_CI_CUDA_PRELUDE_H
#define KRILL_CI_CUDA_PRELUDE_H
#pragma clang system_header

#include <stdlib.h>

#include <cuda_runtime.h>

#undef __global__
#undef __device__
#undef __host__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))

extern const __device__ uint3 threadIdx, blockIdx, blockDim, gridDim;
__device__ double exp10(double);
__device__ long min(long, long);
__device__ long max(long, long);
__device__ double atomicAdd(double *, double);
__device__ double __shfl_xor_sync(unsigned, double, int);

/* Clang turns <<<>>> into a call of the one or the other, depending on the toolkit it finds. */
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);

#endif
