/* Sums over a whole grid, within the kernel that makes their terms. Each block leaves its partial
 * sums; the last to arrive adds them in a fixed order, and runs the scalar step. */
#ifndef KRILL_KERNELS_GPU_REDUCE_H
#define KRILL_KERNELS_GPU_REDUCE_H

#include "kernels/gpu/launch.h"

#include "kernels/common/steps.h"

namespace krill {

/* A kernel's shared memory for one reduction. */
struct reduction_space {
    double of_group[2][KRILL_SUMS][LARGE_BLOCK / GROUP]; /* one set for each of the two rounds */
    krill_krylov krylov;
    bool is_last;
};

template <int32_t COUNT, int32_t LANES>
KRILL_BODY void sum_over_lanes(double *sums) {
    for (int32_t distance = LANES / 2; distance > 0; distance /= 2)
        for (int32_t s = 0; s < COUNT; s++) sums[s] += __shfl_xor(sums[s], distance, GROUP);
}

/* Leaves the block's sums with its first thread. */
template <int32_t COUNT>
KRILL_BODY void sum_over_block(double *sums, double (*of_group)[LARGE_BLOCK / GROUP]) {
    const int32_t thread = thread_in_block();
    sum_over_lanes<COUNT, GROUP>(sums);
    if (thread % GROUP == 0)
        for (int32_t s = 0; s < COUNT; s++) of_group[s][thread / GROUP] = sums[s];
    __syncthreads(); /* every group's sums are in place */
    if (thread >= GROUP) return;
    const bool has_group = thread < static_cast<int32_t>(blockDim.x) / GROUP;
    for (int32_t s = 0; s < COUNT; s++) sums[s] = has_group ? of_group[s][thread] : 0;
    sum_over_lanes<COUNT, LARGE_BLOCK / GROUP>(sums);
}

constexpr int32_t KRYLOV_WORDS = sizeof(krill_krylov) / sizeof(uint64_t);

KRILL_BODY void copy_krylov_word(krill_krylov *to, const krill_krylov *from, int32_t word) {
    __builtin_memcpy(reinterpret_cast<uint64_t *>(to) + word,
                     reinterpret_cast<const uint64_t *>(from) + word, sizeof(uint64_t));
}

/* Returns false, in every thread, if the iteration has halted. Otherwise fetches its state now, so
 * that the scalar step need not wait for memory while the whole device waits for it. */
KRILL_BODY bool begin_reduction(const krill_outcome &outcome, reduction_space &space) {
    const bool halted = has_halted(&outcome);
    if (outcome.krylov && thread_in_block() < KRYLOV_WORDS)
        copy_krylov_word(&space.krylov, outcome.krylov, thread_in_block());
    return !halted;
}

/* Every thread gives the first COUNT of its KRILL_SUMS sums; the rest are zero. */
template <int32_t COUNT>
KRILL_BODY void end_reduction(double *sums, const krill_outcome &outcome, reduction_space &space,
                              meeting_point *meeting) {
    const int32_t thread = thread_in_block();
    sum_over_block<COUNT>(sums, space.of_group[0]);
    if (thread == 0) {
        for (int32_t s = 0; s < COUNT; s++) meeting->partial[s][blockIdx.x] = sums[s];
        __threadfence();
        space.is_last = atomicAdd(&meeting->arrived, 1U) == gridDim.x - 1;
        if (space.is_last) __threadfence();
    }
    __syncthreads();
    if (!space.is_last) return;

    const volatile meeting_point *met = meeting;
    for (int32_t s = 0; s < COUNT; s++) sums[s] = 0;
    for (uint32_t block = threadIdx.x; block < gridDim.x; block += blockDim.x)
        for (int32_t s = 0; s < COUNT; s++) sums[s] += met->partial[s][block];
    sum_over_block<COUNT>(sums, space.of_group[1]);
    if (thread == 0) {
        meeting->arrived = 0;
        for (int32_t s = 0; s < KRILL_SUMS; s++) outcome.sums[s] = sums[s];
        if (outcome.krylov) run_step(&space.krylov, outcome.step, sums);
    }
    __syncthreads();
    if (outcome.krylov && thread < KRYLOV_WORDS)
        copy_krylov_word(outcome.krylov, &space.krylov, thread);
}

template <class Kernel, class Args>
void launch_reduction(krill_backend *backend, Kernel kernel, int64_t count, const Args &args) {
    launch(backend, kernel, resident_grid(backend, kernel, count), count, args,
           state_of(backend).meeting);
}

template <auto body, int32_t COUNT, class Args>
__global__ void __launch_bounds__(LARGE_BLOCK)
    sum_kernel(int64_t count, Args args, meeting_point *meeting) {
    __shared__ reduction_space space;
    if (!begin_reduction(args.outcome, space)) return;
    double sums[KRILL_SUMS] = {};
    for (int64_t i = thread_in_grid(); i < count; i += threads_in_grid()) body(&args, i, sums);
    end_reduction<COUNT>(sums, args.outcome, space, meeting);
}

/* The table entry for body(args, i, sums). */
template <auto body, int32_t COUNT, class Args>
void sum(krill_backend *backend, int64_t count, const Args *args) {
    launch_reduction(backend, sum_kernel<body, COUNT, Args>, count, *args);
}

} // namespace krill

#endif
