/* Sparse products of short rows of A with a narrow B, such as a prolongator. A row's terms then fit
 * in the registers of a few lanes, so that nothing is hashed, searched or shared. */
#ifndef KRILL_KERNELS_SPARSE_SPGEMM_SPGEMM_NARROW_GPU_H
#define KRILL_KERNELS_SPARSE_SPGEMM_SPGEMM_NARROW_GPU_H

#include "kernels/runtime/gpu/teams.h"
#include "kernels/sparse/spgemm/spgemm_long_gpu.h"

namespace krill {

constexpr int32_t HELD_ROWS = 4; /* of B, in each lane */
constexpr int32_t HELD_TERMS = HELD_ROWS * KRILL_NARROW_ROW;
constexpr uint32_t NO_COLUMN = UINT32_MAX;

/* Every column of C costs a look at every term, so the kernels for short rows win from these mean
 * lengths of A's rows: the first for C's pattern, and the second for its values. */
constexpr int64_t TOO_MANY_STEPS = 26, TOO_MANY_STEPS_TO_ADD = 8;

/* A team reads the terms that it cannot hold once for each column, and leaves a longer row than
 * this to the kernels for long ones. */
template <int32_t LANES>
constexpr int32_t MOST_NARROW_STEPS = (3 * HELD_ROWS) * LANES;

/* Calls run(team bits, as a type) for the least team that holds a little more than A's mean row.
 * Returns its most steps. */
template <int64_t TOO_MANY, int32_t BITS = 1, class Run>
int32_t with_narrow_team(const krill_csr &a, Run run) {
    if constexpr (HELD_ROWS << BITS < TOO_MANY)
        if (15 * (HELD_ROWS * a.rows << BITS) < 16 * a.entries)
            return with_narrow_team<TOO_MANY, BITS + 1>(a, run);
    run(std::integral_constant<int32_t, BITS>{});
    return MOST_NARROW_STEPS<1 << BITS>;
}

template <class Args>
struct with_team : Args {
    int32_t team_bits;
};

/* A lane's entries of a row of A are those from `first` to `end`, a team apart. */
struct lane_steps {
    int64_t first, end;
    bool is_long;
};

template <int32_t LANES>
KRILL_BODY lane_steps steps_of(const krill_csr &a, const krill_csr &b, int64_t row,
                               int64_t c_length, row_team team) {
    const row_span steps = span_of(&a, row);
    const bool is_long = !is_short(b, steps.length, c_length, MOST_NARROW_STEPS<LANES>);
    return {steps.begin + team.lane, is_long ? 0 : steps.begin + steps.length, is_long};
}

/* Calls visit(t, k, place in B, column) for the terms of so many of a lane's entries k, from the
 * `first`. One that does not exist has NO_COLUMN, and then its k and its place may not either. */
template <int32_t LANES, int32_t ROWS, class Visit>
KRILL_BODY void walk_narrow_rows(const krill_csr &a, const krill_csr &b, int64_t first, int64_t end,
                                 Visit visit) {
    int32_t begin[ROWS], length[ROWS];
    for (int32_t r = 0; r < ROWS; r++) {
        const int64_t k = first + int64_t{r} * LANES;
        const int32_t *start =
            static_cast<const int32_t *>(b.row_start.data) + (k < end ? narrow_column(&a, k) : 0);
        begin[r] = k < end ? start[0] : 0;
        length[r] = k < end ? start[1] - begin[r] : 0;
    }
    for (int32_t r = 0; r < ROWS; r++)
        for (int32_t j = 0; j < KRILL_NARROW_ROW; j++)
            visit(r * KRILL_NARROW_ROW + j, first + int64_t{r} * LANES, int64_t{begin[r]} + j,
                  j < length[r] ? static_cast<uint32_t>(narrow_column(&b, int64_t{begin[r]} + j))
                                : NO_COLUMN);
}

/* The same for the terms that a lane does not hold. */
template <int32_t LANES, class Visit>
KRILL_BODY void walk_unheld_rows(const krill_csr &a, const krill_csr &b, lane_steps steps,
                                 Visit visit) {
    for (int64_t k = steps.first + int64_t{HELD_ROWS} * LANES; k < steps.end; k += LANES)
        walk_narrow_rows<LANES, 1>(a, b, k, steps.end, visit);
}

/* Calls found(j, column) for the row's columns in order, and returns their number. Each is the
 * least of the terms from beyond the one before. The distance from there wraps around for the other
 * terms, and so is greater than any that counts. */
template <int32_t LANES, class Found>
KRILL_BODY int32_t select_columns(const krill_csr &a, const krill_csr &b, lane_steps steps,
                                  Found found) {
    const auto lesser = [](uint32_t x, uint32_t y) { return x < y ? x : y; };
    uint32_t held[HELD_TERMS];
    walk_narrow_rows<LANES, HELD_ROWS>(
        a, b, steps.first, steps.end,
        [&](int32_t t, int64_t, int64_t, uint32_t column) { held[t] = column; });
    int32_t count = 0;
    for (uint32_t from = 0; most_among(int32_t{from != NO_COLUMN}, LANES);) {
        uint32_t distance = NO_COLUMN - from;
        for (const uint32_t column : held) distance = lesser(distance, column - from);
        walk_unheld_rows<LANES>(a, b, steps, [&](int32_t, int64_t, int64_t, uint32_t column) {
            distance = lesser(distance, column - from);
        });
        from += combined(LANES, distance, lesser);
        if (from != NO_COLUMN) found(count++, from++);
    }
    return count;
}

template <int32_t LANES>
KRILL_BODY void count_narrow_at(const krill_count_columns_args *args, int64_t row, row_team team) {
    const lane_steps steps = steps_of<LANES>(args->a, args->b, row, 0, team);
    const int32_t count = select_columns<LANES>(args->a, args->b, steps, [](int32_t, uint32_t) {});
    if (leads(team)) args->lengths[row] = steps.is_long ? NOT_COUNTED : count;
}

template <int32_t LANES>
KRILL_BODY void list_narrow_at(const krill_list_columns_args *args, int64_t row, row_team team) {
    const row_span room = span_of(&args->c, row);
    uint32_t *columns = static_cast<uint32_t *>(args->c.columns.data) + room.begin;
    select_columns<LANES>(args->a, args->b,
                          steps_of<LANES>(args->a, args->b, row, room.length, team),
                          [&](int32_t j, uint32_t column) {
                              if (leads(team)) columns[j] = column;
                          });
}

template <class Math, class scalar, int32_t LANES>
KRILL_BODY void add_narrow_at(const krill_add_terms_args *args, int64_t row, row_team team) {
    const row_span room = span_of(&args->c, row);
    const lane_steps steps = steps_of<LANES>(args->a, args->b, row, room.length, team);
    const auto term = [&](int64_t in_a, int64_t in_b) {
        return Math::times(static_cast<const scalar *>(args->a_values)[in_a],
                           static_cast<const scalar *>(args->b_values)[in_b]);
    };
    uint32_t held[HELD_TERMS];
    scalar terms[HELD_TERMS];
    walk_narrow_rows<LANES, HELD_ROWS>(args->a, args->b, steps.first, steps.end,
                                       [&](int32_t t, int64_t in_a, int64_t in_b, uint32_t column) {
                                           held[t] = column;
                                           terms[t] = column != NO_COLUMN ? term(in_a, in_b)
                                                                          : Math::zero();
                                       });
    const auto length = static_cast<int32_t>(steps.is_long ? 0 : room.length);
    const int32_t most = most_among(length, LANES);
    for (int32_t j = 0; j < most; j++) {
        const auto wanted =
            static_cast<uint32_t>(j < length ? narrow_column(&args->c, room.begin + j) : 0);
        scalar sum = Math::zero();
        for (int32_t t = 0; t < HELD_TERMS; t++)
            if (held[t] == wanted) sum = Math::plus(sum, terms[t]);
        walk_unheld_rows<LANES>(args->a, args->b, steps,
                                [&](int32_t, int64_t in_a, int64_t in_b, uint32_t column) {
                                    if (column == wanted) sum = Math::plus(sum, term(in_a, in_b));
                                });
        sum = combined(LANES, sum, [](scalar x, scalar y) { return Math::plus(x, y); });
        if (leads(team) && j < length) static_cast<scalar *>(args->c_values)[room.begin + j] = sum;
    }
}

/* Runs one of those three with teams of 2^bits lanes. */
template <auto body, class Args>
void each_narrow_row(krill_backend *backend, int64_t rows, const Args &args, int32_t bits) {
    const with_team<Args> all = {args, bits};
    each_team<body>(backend, rows, &all);
}

/* Takes the short rows of a product with so many `entries`: by narrow(team bits, as a type) where
 * registers suit, and else by the kernel. Returns the most steps of a row that it takes. */
template <int64_t TOO_MANY = TOO_MANY_STEPS, class Args, class Kernel, class Narrow>
int32_t take_short_rows(krill_backend *backend, int64_t rows, const Args &args, int64_t entries,
                        Kernel kernel, Narrow narrow) {
    if (args.b_is_narrow && !args.b.row_start.wide && args.a.entries < TOO_MANY * args.a.rows)
        return with_narrow_team<TOO_MANY>(args.a, narrow);
    const short_shape shape = short_shape_for(args.a, args.b, entries);
    launch(backend, kernel, short_grid(rows, shape), rows, args, shape);
    return MOST_SHORT_STEPS;
}

} // namespace krill

#endif
