/* The pattern of a sparse product's long rows, a window of columns at a time. */
#include "kernels/sparse/spgemm/spgemm_long_gpu.h"

namespace krill {
namespace {

using key = unsigned long long; /* what the atomics take */
constexpr key NO_KEY = ~key{0};
constexpr int32_t WORDS_EACH = WINDOW_WORDS / BLOCK;
static_assert(MOST_HASHED + BLOCK < HASHED_SLOTS, "each thread may add one column too many");

struct hashed_columns {
    key slots[HASHED_SLOTS], listed[MOST_HASHED];
};

struct window_space {
    long_space walk;
    union {
        hashed_columns hashed;
        /* A thread empties consecutive words. The spare one puts its neighbours in other banks. */
        uint32_t words[BLOCK][WORDS_EACH + 1];
    };
    key next;
    int32_t found;
};

/* Returns whether there is room for more. */
KRILL_BODY bool hash_column(window_space &space, int64_t column) {
    const auto wanted = static_cast<key>(column);
    for (uint32_t slot = hashed_slot(column);; slot = (slot + 1) % HASHED_SLOTS) {
        const key held = atomicCAS(&space.hashed.slots[slot], NO_KEY, wanted);
        if (held == wanted) return true;
        if (held == NO_KEY) break;
    }
    const int32_t place = atomicAdd(&space.found, 1);
    if (place < MOST_HASHED) space.hashed.listed[place] = wanted;
    return place < MOST_HASHED;
}

/* Fills the space with a window's columns, and the least one beyond it. */
KRILL_BODY void collect(const krill_csr &a, const krill_csr &b, int64_t row, column_window window,
                        window_space &space) {
    const int32_t thread = thread_in_block();
    __syncthreads(); /* the last window is done with */
    if (window.as_bits)
        for (int32_t w = 0; w < WORDS_EACH; w++) space.words[thread][w] = 0;
    else
        for (int32_t s = thread; s < HASHED_SLOTS; s += BLOCK) space.hashed.slots[s] = NO_KEY;
    if (thread == 0) {
        space.next = static_cast<key>(b.cols);
        space.found = 0;
    }
    int64_t next = b.cols;
    walk_long_row(a, b, row, space.walk, [&](long_term term) {
        if (thread >= term.count) return true;
        const int64_t column = index_at(b.columns, term.in_b);
        if (!is_in_window(window, column, &next)) return true;
        if (!window.as_bits) return hash_column(space, column);
        const auto bit = static_cast<uint32_t>(column - window.first);
        atomicOr(&space.words[bit / 32 / WORDS_EACH][bit / 32 % WORDS_EACH], 1U << bit % 32);
        return true;
    });
    next = -most_among(-next, 1);
    if (thread % GROUP == 0 && next < b.cols) atomicMin(&space.next, static_cast<key>(next));
    __syncthreads();
}

/* Batcher's bitonic sort, in the form where every exchange puts the lesser key first. So the keys
 * that would pad the count to a power of two need not exist. */
KRILL_BODY void sort_keys(key *keys, int32_t count) {
    for (int32_t run = 1; run < count; run *= 2)
        for (int32_t reach = run; reach > 0; reach /= 2) {
            for (int32_t i = thread_in_block(); i < count; i += BLOCK) {
                const int32_t partner = i ^ (reach == run ? 2 * run - 1 : reach);
                if (partner < i || partner >= count || keys[i] < keys[partner]) continue;
                const key lesser = keys[partner];
                keys[partner] = keys[i];
                keys[i] = lesser;
            }
            __syncthreads();
        }
}

/* Each of these two writes the window's columns, as far as there is room, and counts them. */
KRILL_BODY int64_t write_hashed(window_space &space, krill_indices columns, row_span room) {
    const int32_t count = space.found;
    if (room.length > 0) sort_keys(space.hashed.listed, count);
    for (int32_t i = thread_in_block(); i < count && i < room.length; i += BLOCK)
        set_index(columns, room.begin + i, static_cast<int64_t>(space.hashed.listed[i]));
    return count;
}

KRILL_BODY int64_t write_bits(window_space &space, int64_t first, krill_indices columns,
                              row_span room) {
    const int64_t thread = thread_in_block();
    const uint32_t *words = space.words[thread];
    int64_t count = 0;
    for (int32_t w = 0; w < WORDS_EACH; w++) count += __popc(words[w]);
    const running_sum sum = sum_before_thread(count, space.walk);
    int64_t place = sum.before;
    for (int32_t w = 0; w < WORDS_EACH && place < room.length; w++)
        for (uint32_t word = words[w]; word && place < room.length; word &= word - 1)
            set_index(columns, room.begin + place++,
                      first + 32 * (thread * WORDS_EACH + w) + __popc(~word & (word - 1)));
    return sum.total;
}

KRILL_BODY int64_t find_columns(const krill_csr &a, const krill_csr &b, int64_t row,
                                window_space &space, krill_indices columns, row_span room) {
    int64_t total = 0;
    for (column_window window = whole_width(b.cols); window.first < b.cols;) {
        collect(a, b, row, window, space);
        if (space.found > MOST_HASHED) {
            window = narrowed(window);
            continue;
        }
        const row_span left = {room.begin + total, room.length - total};
        const int64_t found = window.as_bits ? write_bits(space, window.first, columns, left)
                                             : write_hashed(space, columns, left);
        total += found;
        window = following(window, found, static_cast<int64_t>(space.next), b.cols);
    }
    return total;
}

__global__ void __launch_bounds__(BLOCK)
    count_long_kernel(int64_t rows, krill_count_columns_args args, int32_t stretch) {
    __shared__ window_space space;
    for_long_rows(
        rows, stretch, space.walk, [&](int64_t row) { return args.lengths[row] == NOT_COUNTED; },
        [&](int64_t row) {
            const int64_t found = find_columns(args.a, args.b, row, space, {}, {0, 0});
            if (thread_in_block() == 0) args.lengths[row] = found;
        });
}

__global__ void __launch_bounds__(BLOCK)
    list_long_kernel(int64_t rows, krill_list_columns_args args, int32_t stretch,
                     int32_t most_steps) {
    __shared__ window_space space;
    krill_maxima maxima = {};
    for_long_rows(
        rows, stretch, space.walk,
        [&](int64_t row) { return is_long_row(args.a, args.b, args.c, row, most_steps); },
        [&](int64_t row) {
            const int64_t found =
                find_columns(args.a, args.b, row, space, args.c.columns, room_of(&args.c, row));
            if (thread_in_block() == 0) check_count(&args.c, row, found, &maxima);
        });
    report(args.maxima, maxima);
}

} // namespace

void count_long_rows(krill_backend *backend, int64_t rows, const krill_count_columns_args &args) {
    const int32_t stretch = long_stretch(rows);
    launch(backend, count_long_kernel, grid_over(rows, stretch), rows, args, stretch);
}

void list_long_rows(krill_backend *backend, int64_t rows, const krill_list_columns_args &args,
                    int32_t most_steps) {
    const int32_t stretch = long_stretch(rows);
    launch(backend, list_long_kernel, grid_over(rows, stretch), rows, args, stretch, most_steps);
}

} // namespace krill
