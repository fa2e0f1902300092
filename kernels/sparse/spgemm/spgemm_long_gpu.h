/* The rows of a sparse product that are not short. A whole block takes one, and deals out its terms
 * evenly, whatever the lengths of B's rows. */
#ifndef KRILL_KERNELS_SPARSE_SPGEMM_SPGEMM_LONG_GPU_H
#define KRILL_KERNELS_SPARSE_SPGEMM_SPGEMM_LONG_GPU_H

#include "kernels/sparse/spgemm/spgemm_short_gpu.h"

namespace krill {

/* What the count of the short rows leaves as the length of any other. */
constexpr int64_t NOT_COUNTED = -1;

/* How many rows a block looks through at a time. Few rows are spread over many blocks. */
inline int32_t long_stretch(int64_t rows) {
    constexpr int64_t enough_blocks = 4096;
    return static_cast<int32_t>(std::clamp<int64_t>(rows / enough_blocks, 1, BLOCK));
}

struct long_space {
    int64_t of_group[BLOCK / GROUP];
    int64_t terms_before[BLOCK], begin[BLOCK]; /* for each of the rows of B in hand */
    int32_t long_rows[BLOCK];
    int32_t long_count;
};

/* Has the whole block call work(row) for each of its rows that is_long(row). */
template <class IsLong, class Work>
KRILL_BODY void for_long_rows(int64_t rows, int32_t stretch, long_space &space, IsLong is_long,
                              Work work) {
    const int32_t thread = thread_in_block();
    for (int64_t first = int64_t{blockIdx.x} * stretch; first < rows;
         first += int64_t{gridDim.x} * stretch) {
        const bool wanted = thread < stretch && first + thread < rows && is_long(first + thread);
        if (thread == 0) space.long_count = 0;
        __syncthreads();
        if (wanted) space.long_rows[atomicAdd(&space.long_count, 1)] = thread;
        __syncthreads();
        const int32_t count = space.long_count;
        for (int32_t i = 0; i < count; i++) work(first + space.long_rows[i]);
        __syncthreads();
    }
}

KRILL_BODY bool is_long_row(const krill_csr &a, const krill_csr &b, const krill_csr &c, int64_t row,
                            int32_t most_steps) {
    return !is_short(b, span_of(&a, row).length, room_of(&c, row).length, most_steps);
}

struct running_sum {
    int64_t before, total;
};

/* Over the block's threads. It starts with a barrier. */
KRILL_BODY running_sum sum_before_thread(int64_t value, long_space &space) {
    const int32_t thread = thread_in_block();
    running_sum sum = {0, value};
    __syncthreads();
    for (int32_t distance = 1; distance < GROUP; distance *= 2) {
        const int64_t other = from_lane(sum.total, distance);
        if (thread & distance) sum.before += other;
        sum.total += other;
    }
    if (thread % GROUP == 0) space.of_group[thread / GROUP] = sum.total;
    __syncthreads();
    sum.total = 0;
    for (int32_t group = 0; group < BLOCK / GROUP; group++) {
        if (group < thread / GROUP) sum.before += space.of_group[group];
        sum.total += space.of_group[group];
    }
    return sum;
}

/* Consecutive terms of a row, one for each of the block's first `count` threads. */
struct long_term {
    int32_t count;
    int64_t in_a, in_b;
};

/* All threads make each visit(term) together, in the order of the terms, except that a thread makes
 * no more once one returns false. */
template <class Visit>
KRILL_BODY void walk_long_row(const krill_csr &a, const krill_csr &b, int64_t row,
                              long_space &space, Visit visit) {
    const int32_t thread = thread_in_block();
    const row_span steps = span_of(&a, row);
    bool goes_on = true;
    for (int64_t first = 0; first < steps.length; first += BLOCK) {
        row_span source = {0, 0};
        if (first + thread < steps.length)
            source = span_of(&b, index_at(a.columns, steps.begin + first + thread));
        const running_sum terms = sum_before_thread(source.length, space);
        space.terms_before[thread] = terms.before;
        space.begin[thread] = source.begin;
        __syncthreads();
        for (int64_t done = 0; goes_on && done < terms.total; done += BLOCK) {
            const int64_t term = done + thread;
            int32_t step = 0;
            for (int32_t reach = BLOCK / 2; reach > 0; reach /= 2)
                if (space.terms_before[step + reach] <= term) step += reach;
            goes_on = visit(long_term{static_cast<int32_t>(smaller(terms.total - done, BLOCK)),
                                      steps.begin + first + step,
                                      space.begin[step] + term - space.terms_before[step]});
        }
    }
}

void count_long_rows(krill_backend *backend, int64_t rows, const krill_count_columns_args &args);
void list_long_rows(krill_backend *backend, int64_t rows, const krill_list_columns_args &args,
                    int32_t most_steps);

} // namespace krill

#endif
