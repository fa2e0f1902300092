/* The short rows of a sparse product. A block is a single group, which makes its barriers nearly
 * free. It splits into teams, each of which takes a row of A, and spreads its lanes across the rows
 * of B that this names. */
#ifndef KRILL_KERNELS_SPARSE_SPGEMM_SPGEMM_SHORT_GPU_H
#define KRILL_KERNELS_SPARSE_SPGEMM_SPGEMM_SHORT_GPU_H

#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/scalar.h"
#include "kernels/sparse/spgemm/spgemm_shared.h"

namespace krill {

constexpr int32_t TILE_ENTRIES = 256;      /* of C, in all the rows that a block has in hand */
constexpr int32_t MOST_SHORT_STEPS = 1024; /* entries in a short row of A */
constexpr int32_t AT_ONCE = 4;             /* rows of B whose loads are in flight together */

/* The short kernels hold columns in 32 bits. */
KRILL_BODY bool is_short(const krill_csr &b, int64_t steps, int64_t c_length, int32_t most_steps) {
    return steps <= most_steps && b.cols <= INT32_MAX && c_length <= TILE_ENTRIES;
}

/* The low half of a 64-bit index comes first. */
KRILL_BODY int32_t short_column(krill_indices columns, int64_t k) {
    return static_cast<const int32_t *>(columns.data)[k << columns.wide] - columns.base;
}

struct short_shape {
    int32_t team_bits; /* a team has 2^team_bits lanes */
    int32_t stretch;   /* consecutive rows for one block, which share much of B */
};

/* From the sizes alone, so that the order of the terms is the same every time. Small teams share a
 * tile's fixed costs among more rows, and that is worth two passes over a typical row of B. But a
 * few long rows of A would leave the device waiting on them, so those get larger teams. */
inline short_shape short_shape_for(const krill_csr &a, const krill_csr &b, int64_t c_entries) {
    const int64_t rows = a.rows;
    constexpr int64_t few_steps = 16;
    constexpr int64_t blocks_to_fill = 8192; /* a device, about twice over */
    constexpr int64_t most_tiles_each = 4;
    static_assert(AT_ONCE == 4, "the smallest team fetches AT_ONCE entries of A");
    int32_t bits = 2;
    int64_t teams = GROUP >> bits;
    for (; teams > 1; bits++, teams /= 2) {
        const bool waits_little = rows >= teams * blocks_to_fill || a.entries < few_steps * rows;
        const bool covers_b = 2 * (b.rows << bits) >= b.entries;
        const bool has_room = 5 * teams * c_entries <= 4 * rows * TILE_ENTRIES;
        if (waits_little && covers_b && has_room) break;
    }
    const int64_t tiles_each =
        std::clamp<int64_t>(rows / (teams * 2 * blocks_to_fill), 1, most_tiles_each);
    return {bits, static_cast<int32_t>(teams * tiles_each)};
}

inline grid short_grid(int64_t rows, short_shape shape) {
    return {divide_up(rows, shape.stretch), GROUP};
}

struct team {
    int32_t lanes, lane, number;
};

KRILL_BODY team team_of(int32_t bits) {
    return {1 << bits, thread_in_block() & ((1 << bits) - 1), thread_in_block() >> bits};
}

/* Calls work(first row, end) for each of the block's stretches. */
template <class Work>
KRILL_BODY void for_stretches(int64_t rows, short_shape shape, Work work) {
    for (int64_t first = int64_t{blockIdx.x} * shape.stretch; first < rows;
         first += int64_t{gridDim.x} * shape.stretch)
        work(first, smaller(first + shape.stretch, rows));
}

/* The largest value among the lanes whose numbers differ only in the bits from `low` up to, but not
 * including, `high`. */
template <class T>
KRILL_BODY T most_among(T value, int32_t low, int32_t high = GROUP) {
    for (int32_t distance = low; distance < high; distance *= 2) {
        const T other = __shfl_xor(value, distance, GROUP);
        value = other > value ? other : value;
    }
    return value;
}

/* Consecutive short rows, one for each of the first teams, whose entries fit shared memory. */
struct tile {
    int32_t rows;           /* to move on by: a long row is passed over, in a tile of its own */
    int32_t entries;        /* of C, in all */
    int64_t begin;          /* the first of those */
    bool has_row;           /* whether this team has one, which the rest describe */
    int32_t offset, length; /* among the tile's entries */
    row_span steps;         /* its entries in A */
};

KRILL_BODY tile tile_at(const krill_csr &a, const krill_csr &b, const krill_csr &c, int64_t first,
                        int64_t end, team own) {
    const int64_t row = smaller(first + own.number, end - 1);
    const int64_t begin = room_of(&c, first).begin;
    const row_span room = room_of(&c, row);
    const row_span steps = span_of(&a, row);
    const int64_t offset = room.begin - begin;
    /* A start that falls begins a new tile, so that no two teams share an entry. */
    const bool falls = room.begin < room_of(&c, larger(row - 1, first)).begin;
    const bool fits = first + own.number < end && !falls &&
                      is_short(b, steps.length, offset + room.length, MOST_SHORT_STEPS);
    const int32_t rows = -most_among(-(fits ? GROUP / own.lanes : own.number), own.lanes);
    tile made = {rows > 0 ? rows : 1, 0, begin, own.number < rows, 0, 0, {0, 0}};
    if (made.has_row) {
        made.offset = static_cast<int32_t>(offset);
        made.length = static_cast<int32_t>(room.length);
        made.steps = steps;
    }
    made.entries = most_among(made.offset + made.length, own.lanes);
    return made;
}

/* A row of B, as a lane of the team fetched it for the others. */
struct alignas(16) source_row {
    int64_t begin;
    uint32_t length;
    uint32_t longest; /* among those that are visited along with it */
};

/* A lane's terms from AT_ONCE rows of B. */
struct short_terms {
    int32_t fetcher;         /* the thread that fetched the first row; the next did the others */
    bool are_first;          /* from those rows */
    int64_t at[AT_ONCE];     /* in B */
    int32_t column[AT_ONCE]; /* negative where the row has ended */
};

/* Calls fetch(k) for each entry of A that this thread fetches, and visit(terms) for all terms. All
 * threads make each visit together, and agree on whether it returns true, to go on. */
template <class Fetch, class Visit>
KRILL_BODY void walk_short_row(const krill_csr &a, const krill_csr &b, row_span steps, team own,
                               source_row *sources, Fetch fetch, Visit visit) {
    const int32_t thread = thread_in_block();
    const auto length = static_cast<int32_t>(steps.length);
    const int32_t most_steps = most_among(length, own.lanes);
    for (int32_t first = 0; first < most_steps; first += own.lanes) {
        source_row fetched = {0, 0, 0};
        __syncthreads(); /* the last sources are done with */
        if (first + own.lane < length) {
            const int64_t k = steps.begin + first + own.lane;
            fetch(k);
            const row_span source = span_of(&b, index_at(a.columns, k));
            fetched = {source.begin, static_cast<uint32_t>(source.length), 0};
        }
        fetched.longest = most_among(most_among(fetched.length, 1, AT_ONCE), own.lanes);
        sources[thread] = fetched;
        __syncthreads();

        for (int32_t step = 0; step < own.lanes && first + step < most_steps; step += AT_ONCE) {
            short_terms terms = {thread - own.lane + step, true, {}, {}};
            uint32_t lengths[AT_ONCE];
            uint32_t longest = 0;
            for (int32_t t = 0; t < AT_ONCE; t++) {
                const source_row source = sources[terms.fetcher + t];
                terms.at[t] = source.begin + own.lane;
                lengths[t] = source.length;
                longest = source.longest;
            }
            for (uint32_t done = 0; done < longest; done += own.lanes) {
                for (int32_t t = 0; t < AT_ONCE; t++)
                    terms.column[t] =
                        done + own.lane < lengths[t] ? short_column(b.columns, terms.at[t]) : -1;
                if (!visit(terms)) return;
                for (int64_t &at : terms.at) at += own.lanes;
                terms.are_first = false;
            }
        }
    }
}

} // namespace krill

#endif
