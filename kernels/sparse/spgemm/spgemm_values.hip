/* The values of a sparse product, on its known pattern. A term finds its entry by bisection, and no
 * two threads add to one entry between barriers. */
#include "kernels/sparse/convert/inspect.h"
#include "kernels/sparse/spgemm/spgemm_narrow_gpu.h"

namespace krill {

template <class scalar>
struct spgemm_arithmetic {
#include "kernels/runtime/scalar.inc"
};

namespace {

template <class scalar>
struct short_space {
    source_row sources[GROUP];
    alignas(16) scalar factors[GROUP];
    scalar sums[TILE_ENTRIES];
    int32_t columns[TILE_ENTRIES];
};

/* The lanes of a team hold different columns unless a row of B repeats one. If any may, they take
 * turns. */
template <class scalar>
KRILL_BODY void add_short_terms(const short_terms &terms, const scalar *b_values, const tile &held,
                                team own, bool in_turns, scalar *factors,
                                short_space<scalar> &space) {
    using math = spgemm_arithmetic<scalar>;
    if (terms.are_first)
        for (int32_t t = 0; t < AT_ONCE; t++) factors[t] = space.factors[terms.fetcher + t];
    const int32_t least = held.length > 0 ? space.columns[held.offset] : -1;
    int32_t found[AT_ONCE];
    scalar value[AT_ONCE];
    int32_t place[AT_ONCE];
    for (int32_t t = 0; t < AT_ONCE; t++) {
        value[t] = terms.column[t] >= 0 ? b_values[terms.at[t]] : math::zero();
        place[t] = held.offset;
        found[t] = least;
    }
    for (int32_t left = held.length; left > 1; left -= left / 2)
        for (int32_t t = 0; t < AT_ONCE; t++) {
            const int32_t column = space.columns[place[t] + left / 2];
            place[t] += column <= terms.column[t] ? left / 2 : 0;
            found[t] = column <= terms.column[t] ? column : found[t];
        }

    /* A term that a wrong pattern has no entry for is dropped, or two lanes could share a sum. */
    const auto add = [&](int32_t t, bool now) {
        if (now && terms.column[t] >= 0 && found[t] == terms.column[t])
            space.sums[place[t]] =
                math::plus(space.sums[place[t]], math::times(factors[t], value[t]));
        __syncthreads();
    };
    if (in_turns)
        for (int32_t turn = 0; turn < own.lanes; turn++)
            for (int32_t t = 0; t < AT_ONCE; t++) add(t, turn == own.lane);
    else
        for (int32_t t = 0; t < AT_ONCE; t++) add(t, true);
}

template <class scalar>
__global__ void __launch_bounds__(GROUP)
    add_short_kernel(int64_t rows, krill_add_terms_args args, short_shape shape) {
    __shared__ short_space<scalar> space;
    const int32_t thread = thread_in_block();
    const team own = team_of(shape.team_bits);
    const bool in_turns = args.b_order && (args.b_order->slot[KRILL_ANY_DISORDER] ||
                                           args.b_order->slot[KRILL_ANY_REPEAT]);
    for_stretches(rows, shape, [&](int64_t first, int64_t end) {
        while (first < end) {
            const tile held = tile_at(args.a, args.b, args.c, first, end, own);
            for (int32_t i = thread; i < held.entries; i += GROUP) {
                space.columns[i] = short_column(args.c.columns, held.begin + i);
                space.sums[i] = spgemm_arithmetic<scalar>::zero();
            }
            scalar factors[AT_ONCE] = {};
            /* Every visit ends with a barrier, and the walk has one before the first. */
            walk_short_row(
                args.a, args.b, held.steps, own, space.sources,
                [&](int64_t k) {
                    space.factors[thread] = static_cast<const scalar *>(args.a_values)[k];
                },
                [&](const short_terms &terms) {
                    add_short_terms(terms, static_cast<const scalar *>(args.b_values), held, own,
                                    in_turns, factors, space);
                    return true;
                });
            for (int32_t i = thread; i < held.entries; i += GROUP)
                static_cast<scalar *>(args.c_values)[held.begin + i] = space.sums[i];
            first += held.rows;
        }
    });
}

constexpr int32_t SHARED_SUMS = 1024; /* a longer row is summed where it lies */
constexpr int32_t CLAIMS = 2048;
constexpr int32_t UNCLAIMED = BLOCK;

struct claim_space {
    int32_t first_thread[CLAIMS]; /* among those that want an entry, by its place modulo CLAIMS */
    uint32_t added;               /* terms so far; it wraps around */
};

/* Has each of the first `count` threads call add(), those with the same place in their order. */
template <class Add>
KRILL_BODY void take_turns(claim_space &claims, uint32_t *added, int32_t count, int64_t place,
                           Add add) {
    const int32_t thread = thread_in_block();
    int32_t *claim = &claims.first_thread[place % CLAIMS];
    bool waits = thread < count;
    *added += static_cast<uint32_t>(count);
    do {
        if (waits) atomicMin(claim, thread);
        __syncthreads();
        const bool has_turn = waits && *claim == thread;
        __syncthreads();
        if (has_turn) {
            add();
            *claim = UNCLAIMED;
            atomicAdd(&claims.added, 1U);
            waits = false;
        }
        __syncthreads();
    } while (claims.added != *added);
}

template <class scalar>
__global__ void __launch_bounds__(BLOCK)
    add_long_kernel(int64_t rows, krill_add_terms_args args, int32_t stretch, int32_t most_steps) {
    using math = spgemm_arithmetic<scalar>;
    __shared__ long_space space;
    __shared__ claim_space claims;
    __shared__ scalar shared_sums[SHARED_SUMS];
    const int32_t thread = thread_in_block();
    const auto *a_values = static_cast<const scalar *>(args.a_values);
    const auto *b_values = static_cast<const scalar *>(args.b_values);
    for (int32_t i = thread; i < CLAIMS; i += BLOCK) claims.first_thread[i] = UNCLAIMED;
    if (thread == 0) claims.added = 0;
    uint32_t added = 0;

    const auto add_row = [&](int64_t row) {
        const row_span room = room_of(&args.c, row);
        if (room.length == 0) return;
        scalar *values = static_cast<scalar *>(args.c_values) + room.begin;
        scalar *sums = room.length <= SHARED_SUMS ? shared_sums : values;
        for (int64_t i = thread; i < room.length; i += BLOCK) sums[i] = math::zero();
        walk_long_row(args.a, args.b, row, space, [&](long_term term) {
            int64_t place = 0;
            scalar product = math::zero();
            if (thread < term.count) {
                product = math::times(a_values[term.in_a], b_values[term.in_b]);
                place = place_of(args.c.columns, room, index_at(args.b.columns, term.in_b));
            }
            take_turns(claims, &added, term.count, place,
                       [&] { sums[place] = math::plus(sums[place], product); });
            return true;
        });
        for (int64_t i = thread; sums != values && i < room.length; i += BLOCK) values[i] = sums[i];
    };
    for_long_rows(
        rows, stretch, space,
        [&](int64_t row) { return is_long_row(args.a, args.b, args.c, row, most_steps); }, add_row);
}

template <class scalar>
void add_terms(krill_backend *backend, int64_t rows, const krill_add_terms_args *args) {
    const int32_t most_steps = take_short_rows<TOO_MANY_STEPS_TO_ADD>(
        backend, rows, *args, args->c.entries, add_short_kernel<scalar>, [&](auto bits) {
            each_narrow_row<
                add_narrow_at<spgemm_arithmetic<scalar>, scalar, 1 << decltype(bits)::value>>(
                backend, rows, *args, bits);
        });
    const int32_t stretch = long_stretch(rows);
    launch(backend, add_long_kernel<scalar>, grid_over(rows, stretch), rows, *args, stretch,
           most_steps);
}

} // namespace

void fill_tables(krill_spgemm_values_kernels *tables) {
    for_each_type(tables,
                  [](auto value, auto &table) { table.add_terms = add_terms<decltype(value)>; });
}

} // namespace krill
