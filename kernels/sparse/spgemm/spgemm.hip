/* The pattern of a sparse product's short rows. Each team has a hash table in shared memory. */
#include "kernels/sparse/spgemm/spgemm_narrow_gpu.h"

namespace krill {
namespace {

constexpr int32_t EMPTY = -1;

struct column_table {
    int32_t *slots;
    int32_t size;
    int32_t patience; /* the most collisions that one column may meet */
};

/* Four at a time, which makes one store. */
KRILL_BODY void clear_slots(int32_t *slots, int32_t count) {
    __syncthreads();
    for (int32_t i = thread_in_block(); 4 * i < count; i += GROUP)
        for (int32_t j = 0; j < 4; j++) slots[4 * i + j] = EMPTY;
}

/* What became of a lane's columns. */
struct insertion {
    bool is_new[AT_ONCE];
    int32_t new_count;
    bool overflowed;
};

/* It ends with a barrier. Lanes that part in a loop of atomics would otherwise stay apart, and each
 * party would run all that follows by itself. */
KRILL_BODY insertion insert(column_table table, const int32_t *columns) {
    int32_t slot[AT_ONCE] = {};
    int32_t held[AT_ONCE] = {};
    const auto collides = [&](int32_t t) { return held[t] != columns[t] && held[t] != EMPTY; };
    const auto probe = [&](int32_t t) {
        slot[t] = slot[t] + 1 == table.size ? 0 : slot[t] + 1;
        held[t] = atomicCAS(&table.slots[slot[t]], EMPTY, columns[t]);
    };
    for (int32_t t = 0; t < AT_ONCE; t++) {
        const uint32_t hash = static_cast<uint32_t>(columns[t]) * 0x9e3779b1U;
        slot[t] = static_cast<int32_t>(uint64_t{hash} * static_cast<uint32_t>(table.size) >> 32U);
        held[t] = columns[t] < 0 ? EMPTY : atomicCAS(&table.slots[slot[t]], EMPTY, columns[t]);
    }
    const auto any_collides = [&] {
        bool any = false;
        for (int32_t t = 0; t < AT_ONCE; t++) any |= collides(t);
        return any;
    };
#if defined(__CUDACC__) || defined(__HIP__)
#pragma unroll 1 /* it seldom goes round twice */
#endif
    for (int32_t tries = table.patience; any_collides() && tries > 0; tries--)
        for (int32_t t = 0; t < AT_ONCE; t++)
            if (collides(t)) probe(t);
    __syncthreads();
    insertion made = {};
    for (int32_t t = 0; t < AT_ONCE; t++) {
        made.is_new[t] = held[t] == EMPTY && columns[t] >= 0;
        made.new_count += made.is_new[t];
        made.overflowed |= collides(t);
    }
    return made;
}

constexpr int32_t COUNTING_SLOTS = 32; /* for each lane */
constexpr int32_t COUNTING_PATIENCE = 24;

/* A row's length is not known yet. If a table proves too small, the rows are tried again by teams
 * of twice the lanes, with twice the slots; and past that, by a whole block. */
__global__ void __launch_bounds__(GROUP)
    count_short_kernel(int64_t rows, krill_count_columns_args args, short_shape shape) {
    struct alignas(16) counting_space {
        int32_t slots[COUNTING_SLOTS * GROUP];
        source_row sources[GROUP];
        int32_t failed;
    };
    __shared__ counting_space space;
    for_stretches(rows, shape, [&](int64_t first, int64_t end) {
        for (int32_t bits = shape.team_bits; first < end;) {
            const team own = team_of(bits);
            const int64_t row = first + own.number;
            const row_span steps = row < end ? span_of(&args.a, row) : row_span{0, 0};
            const int32_t size = COUNTING_SLOTS * own.lanes;
            const column_table table = {&space.slots[ptrdiff_t{own.number} * size], size,
                                        COUNTING_PATIENCE};
            clear_slots(space.slots, COUNTING_SLOTS * GROUP);
            if (thread_in_block() == 0) space.failed = 0;

            int32_t found = 0;
            bool failed = most_among(is_short(args.b, steps.length, 0, MOST_SHORT_STEPS) ? 0 : 1,
                                     own.lanes) != 0;
            const auto visit = [&](const short_terms &terms) {
                const insertion made = insert(table, terms.column);
                found += made.new_count;
                if (made.overflowed) atomicMax(&space.failed, 1);
                __syncthreads();
                failed = space.failed != 0;
                return !failed;
            };
            if (!failed)
                walk_short_row(
                    args.a, args.b, steps, own, space.sources, [](int64_t) {}, visit);
            if (failed && own.lanes < GROUP) {
                bits++;
                continue;
            }
            for (int32_t distance = 1; distance < own.lanes; distance *= 2)
                found += from_lane(found, distance);
            if (own.lane == 0 && row < end) args.lengths[row] = failed ? NOT_COUNTED : found;
            first += GROUP >> bits;
            if (failed) bits = shape.team_bits;
        }
    });
}

/* Each column goes after as many as are less than it. */
KRILL_BODY void write_sorted(const int32_t *listed, int32_t count, team own, krill_indices columns,
                             int64_t begin) {
    for (int32_t first = own.lane; first < count; first += AT_ONCE * own.lanes) {
        int32_t column[AT_ONCE];
        int32_t rank[AT_ONCE] = {};
        for (int32_t t = 0; t < AT_ONCE; t++)
            column[t] = first + t * own.lanes < count ? listed[first + t * own.lanes] : EMPTY;
        for (int32_t i = 0; i < count; i++)
            for (int32_t t = 0; t < AT_ONCE; t++) rank[t] += listed[i] < column[t];
        for (int32_t t = 0; t < AT_ONCE; t++)
            if (column[t] != EMPTY) set_index(columns, begin + rank[t], column[t]);
    }
}

constexpr int32_t LISTING_SLOTS = 4; /* for each entry */

__global__ void __launch_bounds__(GROUP)
    list_short_kernel(int64_t rows, krill_list_columns_args args, short_shape shape) {
    struct alignas(16) listing_space {
        int32_t slots[LISTING_SLOTS * TILE_ENTRIES];
        int32_t listed[TILE_ENTRIES];
        int32_t found[GROUP];
        source_row sources[GROUP];
    };
    __shared__ listing_space space;
    const team own = team_of(shape.team_bits);
    krill_maxima maxima = {};
    for_stretches(rows, shape, [&](int64_t first, int64_t end) {
        while (first < end) {
            const tile held = tile_at(args.a, args.b, args.c, first, end, own);
            const int32_t size = LISTING_SLOTS * held.length;
            const column_table table = {&space.slots[ptrdiff_t{LISTING_SLOTS} * held.offset], size,
                                        size};
            int32_t *listed = space.listed + held.offset;
            int32_t *found = &space.found[own.number];
            clear_slots(space.slots, LISTING_SLOTS * held.entries);
            space.found[thread_in_block()] = 0;

            const auto visit = [&](short_terms terms) {
                /* A row that was counted as empty has no table, but its terms must be noticed. */
                if (size == 0)
                    for (int32_t &column : terms.column) {
                        if (column >= 0) atomicMax(found, 1);
                        column = EMPTY;
                    }
                const insertion made = insert(table, terms.column);
                int32_t place = made.new_count > 0 ? atomicAdd(found, made.new_count) : 0;
                for (int32_t t = 0; t < AT_ONCE; t++)
                    if (made.is_new[t] && place < held.length) listed[place++] = terms.column[t];
                return true;
            };
            walk_short_row(
                args.a, args.b, held.steps, own, space.sources, [](int64_t) {}, visit);
            __syncthreads();
            write_sorted(listed, *found < held.length ? *found : held.length, own, args.c.columns,
                         held.begin + held.offset);
            if (args.maxima && held.has_row && own.lane == 0)
                check_count(&args.c, first + own.number, *found, &maxima);
            first += held.rows;
        }
    });
    report(args.maxima, maxima);
}

void count_columns(krill_backend *backend, int64_t rows, const krill_count_columns_args *args) {
    take_short_rows(backend, rows, *args, 0, count_short_kernel, [&](auto bits) {
        each_narrow_row<count_narrow_at<1 << decltype(bits)::value>>(backend, rows, *args, bits);
    });
    count_long_rows(backend, rows, *args);
}

void list_columns(krill_backend *backend, int64_t rows, const krill_list_columns_args *args) {
    const int32_t most_steps =
        take_short_rows(backend, rows, *args, args->c.entries, list_short_kernel, [&](auto bits) {
            each_narrow_row<list_narrow_at<1 << decltype(bits)::value>>(backend, rows, *args, bits);
        });
    list_long_rows(backend, rows, *args, most_steps);
}

} // namespace

void fill_table(krill_spgemm_kernels &table) {
    table.count_columns = count_columns;
    table.list_columns = list_columns;
}

} // namespace krill
