/* The GPU back end's state, and the one place where kernels are launched. */
#ifndef KRILL_KERNELS_RUNTIME_GPU_LAUNCH_H
#define KRILL_KERNELS_RUNTIME_GPU_LAUNCH_H

#include "kernels/runtime/basics.h"
#include "kernels/runtime/gpu/bounds.h"

#include <algorithm>

namespace krill {

/* Threads cooperate in groups of GROUP, whatever the hardware's wavefront width, and only through
 * shuffles and barriers: nothing assumes that they run in step. */
constexpr int32_t GROUP = 32;
constexpr int32_t BLOCK = 256;
constexpr int32_t LARGE_BLOCK = 512;
constexpr int32_t MAX_RESIDENT_BLOCKS = 4096;

/* Where the blocks of a reduction meet. It is all zero between kernels. */
struct meeting_point {
    uint64_t partial[KRILL_SUMS][MAX_RESIDENT_BLOCKS];
    uint32_t arrived;
};

struct gpu_state {
    hipStream_t stream; /* where work goes now: one of the next two */
    hipStream_t running, capturing;
    hipStream_t own; /* the running stream, unless the caller has given one */
    int32_t multiprocessors;
    int32_t callers_device;
    bool starts_early;
    meeting_point *meeting;
};

/* All of krill_gpu_open but the tables. */
const char *open_runtime(krill_backend *backend, int32_t device);

inline gpu_state &state_of(const krill_backend *backend) {
    return *static_cast<gpu_state *>(backend->state);
}

/* Keeps the first failure. Returns whether this call succeeded. */
inline bool check(krill_backend *backend, hipError_t error) {
    if (succeeds(error)) return true;
    if (!backend->failure) backend->failure = hipGetErrorString(error);
    return false;
}

struct grid {
    int64_t blocks;
    int32_t threads;
    bool is_early = false;
};

/* For a kernel that begins with await_earlier_kernels. */
inline grid early(grid shape) {
    return {shape.blocks, shape.threads, true};
}

/* A block for every `per_block` items. The device deals them out as others finish. */
inline grid grid_over(int64_t count, int64_t per_block = BLOCK) {
    return {divide_up(count, per_block), BLOCK};
}

/* No more blocks than run at once, and at least one: few partial sums, and no idle tail. Its shape
 * depends only on the count, the kernel and the model of device. */
template <class Kernel>
grid resident_grid(krill_backend *backend, Kernel kernel, int64_t count) {
    const int64_t multiprocessors = state_of(backend).multiprocessors;
    if (count <= multiprocessors * BLOCK)
        return {std::max<int64_t>(divide_up(count, BLOCK), 1), BLOCK};
    int each = 1;
    check(backend, hipOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, LARGE_BLOCK, 0));
    const int64_t resident =
        std::min<int64_t>(multiprocessors * std::max(each, 1), MAX_RESIDENT_BLOCKS);
    return {std::min(divide_up(count, LARGE_BLOCK), resident), LARGE_BLOCK};
}

/* Clamps the grid, so every kernel must stride over its items. */
template <class... Parameters, class... Arguments>
void launch(krill_backend *backend, void (*kernel)(Parameters...), grid shape,
            const Arguments &...arguments) {
    /* Keeps blocks times threads below 2^32, which is AMD's limit. */
    constexpr int64_t most = 1 << 20;
    const int64_t limit =
        backend->max_blocks > 0 ? std::min<int64_t>(backend->max_blocks, most) : most;
    const auto blocks = static_cast<uint32_t>(std::min(shape.blocks, limit));
    if (blocks == 0 || backend->failure) return;
    const gpu_state &gpu = state_of(backend);
    check(backend, start_kernel(kernel, dim3(blocks), dim3(static_cast<uint32_t>(shape.threads)),
                                gpu.stream, shape.is_early && gpu.starts_early, arguments...));
    if (backend->debug && gpu.stream == gpu.running)
        check(backend, hipStreamSynchronize(gpu.stream));
}

KRILL_BODY int32_t thread_in_block() {
    return static_cast<int32_t>(threadIdx.x);
}

KRILL_BODY int64_t thread_in_grid() {
    return static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

KRILL_BODY int64_t threads_in_grid() {
    return static_cast<int64_t>(gridDim.x) * blockDim.x;
}

/* Calls visit(i) for this thread's items. A SELL matrix has the long rows first in each window,
 * so its groups take turns at all of its slices, or some would always finish last. */
template <bool TAKES_TURNS, class Visit>
KRILL_BODY void walk_items(int64_t count, Visit visit) {
    static_assert(BLOCK % KRILL_WINDOW == 0, "a block takes whole windows");
    int32_t turn = 0;
#pragma unroll 1
    for (int64_t i = thread_in_grid(); i < count; i += threads_in_grid()) {
        const int64_t turned = i - (i & (KRILL_WINDOW - 1)) + ((i + turn) & (KRILL_WINDOW - 1));
        visit(TAKES_TURNS && (i | (KRILL_WINDOW - 1)) < count ? turned : i);
        turn = (turn + 3 * KRILL_SLICE) % KRILL_WINDOW;
    }
}

} // namespace krill

#endif
