/* The loops that turn the shared bodies into GPU kernels. Each function template, given a body, is
 * a table entry. */
#ifndef KRILL_KERNELS_RUNTIME_GPU_LOOPS_H
#define KRILL_KERNELS_RUNTIME_GPU_LOOPS_H

#include "kernels/runtime/gpu/launch.h"

namespace krill {

KRILL_BODY void raise_slot(krill_maxima *to, int32_t slot, int64_t found) {
    atomicMax(reinterpret_cast<unsigned long long *>(&to->slot[slot]),
              static_cast<unsigned long long>(found));
}

KRILL_BODY void report(krill_maxima *to, const krill_maxima &maxima) {
    if (!to) return;
    for (int32_t slot = 0; slot < KRILL_MAXIMA; slot++) {
        const int64_t found = maxima.slot[slot];
        /* Looking first spares nearly every thread the atomic. */
        if (found > 0 && found > *static_cast<volatile int64_t *>(&to->slot[slot]))
            raise_slot(to, slot, found);
    }
}

/* For all threads of a block, once in a kernel. Those of a resident grid end together, so looking
 * first would spare none of them the atomic. */
KRILL_BODY void report_as_block(krill_maxima *to, const krill_maxima &maxima) {
    __shared__ krill_maxima of_block;
    const int32_t thread = thread_in_block();
    if (!to) return;
    if (thread < KRILL_MAXIMA) of_block.slot[thread] = 0;
    __syncthreads();
    report(&of_block, maxima);
    __syncthreads();
    if (thread < KRILL_MAXIMA && of_block.slot[thread] > 0)
        raise_slot(to, thread, of_block.slot[thread]);
}

/* A group takes a stretch of consecutive entries, so loads coalesce, the work is even whatever the
 * row lengths, and each entry's row is a short search from the last one's. Stretches are
 * shorter where long ones would leave the device idle. */
constexpr int64_t LONGEST_STRETCH = int64_t{32} * GROUP;

inline grid grid_over_entries(const krill_backend *backend, int64_t count) {
    const int64_t to_fill =
        std::min(divide_up(count, BLOCK), int64_t{state_of(backend).multiprocessors} * 8);
    return {std::max(to_fill, divide_up(count, BLOCK / GROUP * LONGEST_STRETCH)), BLOCK};
}

template <class Visit>
KRILL_BODY void walk_entries(const krill_csr &pattern, int64_t count, Visit visit) {
    const int64_t lane = thread_in_block() % GROUP;
    const int64_t stretch = smaller(((count - 1) / threads_in_grid() + 1) * GROUP, LONGEST_STRETCH);
    for (int64_t first = thread_in_grid() / GROUP * stretch; first < count;
         first += threads_in_grid() / GROUP * stretch) {
        const int64_t end = smaller(first + stretch, count);
        int64_t row = search_for_row(&pattern, first);
        for (int64_t k = first + lane; k < end; k += GROUP) {
            row = row_of_entry(&pattern, row, k);
            visit(row, k);
        }
    }
}

template <auto body, class Args>
__global__ void __launch_bounds__(BLOCK) each_kernel(int64_t count, Args args) {
    await_earlier_kernels();
    for (int64_t i = thread_in_grid(); i < count; i += threads_in_grid()) body(&args, i);
}

template <auto body, class Args>
__global__ void __launch_bounds__(LARGE_BLOCK) max_kernel(int64_t count, Args args) {
    await_earlier_kernels();
    krill_maxima maxima = {};
    for (int64_t i = thread_in_grid(); i < count; i += threads_in_grid()) body(&args, i, &maxima);
    report_as_block(args.maxima, maxima);
}

template <auto body, class Args>
__global__ void __launch_bounds__(BLOCK) each_entry_kernel(int64_t count, Args args) {
    walk_entries(args.pattern, count, [&](int64_t row, int64_t k) { body(&args, row, k); });
}

template <auto body, class Args>
__global__ void __launch_bounds__(BLOCK) max_over_entries_kernel(int64_t count, Args args) {
    krill_maxima maxima = {};
    walk_entries(args.pattern, count,
                 [&](int64_t row, int64_t k) { body(&args, row, k, &maxima); });
    report(args.maxima, maxima);
}

/* body(args, i) */
template <auto body, class Args>
void each(krill_backend *backend, int64_t count, const Args *args) {
    launch(backend, each_kernel<body, Args>, early(grid_over(count)), count, *args);
}

/* body(args, i, maxima) */
template <auto body, class Args>
void max_over(krill_backend *backend, int64_t count, const Args *args) {
    const auto kernel = max_kernel<body, Args>;
    launch(backend, kernel, early(resident_grid(backend, kernel, count)), count, *args);
}

/* body(args, row, entry) */
template <auto body, class Args>
void each_entry(krill_backend *backend, int64_t count, const Args *args) {
    launch(backend, each_entry_kernel<body, Args>, grid_over_entries(backend, count), count, *args);
}

/* body(args, row, entry, maxima) */
template <auto body, class Args>
void max_over_entries(krill_backend *backend, int64_t count, const Args *args) {
    launch(backend, max_over_entries_kernel<body, Args>, grid_over_entries(backend, count), count,
           *args);
}

} // namespace krill

#endif
