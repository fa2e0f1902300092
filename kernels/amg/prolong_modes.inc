/* The bodies of prolong_modes.h. */
#include "kernels/amg/node_factors.inc"
#include "kernels/amg/prolong_modes.h"

/* A lane takes the same members every time, so it reads back only what it wrote itself. */
KRILL_BODY scalar *member_row(const krill_orthonormalize_args *args, int64_t k) {
    return (scalar *)args->scratch + k * args->width;
}

KRILL_BODY scalar dot_of_columns(const krill_orthonormalize_args *args, row_span members,
                                 row_team team, int32_t left, int32_t right) {
    scalar dot = zero();
    KRILL_FOR_SHARE (k, team, members)
        dot = plus(dot, times(conjugate(member_row(args, k)[left]), member_row(args, k)[right]));
    return scalar_sum_in(team, dot);
}

/* Gram-Schmidt, twice over. */
KRILL_BODY void orthonormalize_at(const krill_orthonormalize_args *args, int64_t aggregate,
                                  row_team team) {
    const int64_t width = args->width;
    const int64_t begin = index_at(args->member_start, aggregate * width);
    const row_span members = {begin, index_at(args->member_start, (aggregate + 1) * width) - begin};
    scalar *coarse = (scalar *)args->coarse_modes + aggregate * width * width;
    for (int64_t e = 0; leads(team) && e < width * width; e++) coarse[e] = zero();

    for (int32_t m = 0; m < width; m++) {
        const scalar *mode = (const scalar *)args->given + m * args->mode_step;
        KRILL_FOR_SHARE (k, team, members) {
            const int64_t row = index_or_identity(args->members, k);
            member_row(args, k)[m] = mode[row * args->row_step];
            ((scalar *)args->modes)[row * width + m] = member_row(args, k)[m];
        }
        const double before = sqrt(widen(dot_of_columns(args, members, team, m, m)).re);
        for (int32_t turn = 0; turn < 2 * m; turn++) {
            const int32_t earlier = turn % m;
            const scalar part = dot_of_columns(args, members, team, earlier, m);
            if (leads(team)) coarse[earlier * width + m] = plus(coarse[earlier * width + m], part);
            KRILL_FOR_SHARE (k, team, members) {
                scalar *row = member_row(args, k);
                row[m] = minus(row[m], times(part, row[earlier]));
            }
        }
        const double after = sqrt(widen(dot_of_columns(args, members, team, m, m)).re);
        const bool is_new = after > args->tolerance * before;
        if (leads(team)) coarse[m * width + m] = make_scalar(is_new ? (real)after : 0, 0);
        KRILL_FOR_SHARE (k, team, members)
            member_row(args, k)[m] = scaled(is_new ? (real)(1 / after) : 0, member_row(args, k)[m]);
    }
}

enum { MODES_OF_A_LANE = KRILL_ON_GPU ? 1 : KRILL_WIDEST_BLOCK };
typedef scalar sums_by_place[KRILL_MODE_PLACES][MODES_OF_A_LANE];

/* A GPU's registers cannot be indexed. */
KRILL_BODY void add_modes(const krill_sum_modes_args *args, row_team team, int32_t place,
                          scalar value, int64_t row, sums_by_place sums) {
    const scalar *modes = (const scalar *)args->modes + row * args->width + team.lane;
    for (int32_t p = 0; KRILL_ON_GPU && p < KRILL_MODE_PLACES; p++)
        sums[p][0] = plus(sums[p][0], p == place ? times(value, modes[0]) : zero());
    for (int32_t m = 0; !KRILL_ON_GPU && m < args->width; m++)
        sums[place][m] = plus(sums[place][m], times(value, modes[m]));
}

KRILL_BODY void sum_modes_at(const krill_sum_modes_args *args, int64_t row, row_team team) {
    const krill_scaled *matrix = &args->matrix;
    const row_span room = span_of(&args->pattern, row);
    if (room.length == 0 || team.lane >= args->width) return;
    int32_t targets[KRILL_MODE_PLACES];
    sums_by_place sums;
    for (int32_t p = 0; p < KRILL_MODE_PLACES; p++) {
        targets[p] = p < room.length ? narrow_column(&args->pattern, room.begin + p) : -1;
        for (int32_t m = 0; m < MODES_OF_A_LANE; m++) sums[p][m] = zero();
    }
    const row_span span = span_of(&matrix->pattern, row);
    const int64_t end = span.begin + (span.length <= args->longest_row ? span.length : 0);
    scalar convective = zero();
    for (int64_t k = span.begin; k < end; k++) {
        const int32_t column = narrow_column(&matrix->pattern, k);
        const row_span theirs = span_of(&args->pattern, column);
        if (theirs.length == 0) continue;
        const int32_t target = narrow_column(&args->pattern, theirs.begin);
        int32_t place = 0;
        for (int32_t p = 1; p < KRILL_MODE_PLACES; p++) place += p * (target == targets[p]);
        const scalar value = scaled((real)matrix->factor, value_at(matrix, k));
        const scalar diffusive =
            matrix->is_hermitian
                ? value
                : scaled(diffusive_share(matrix, row, k, transposed_entry(matrix, row, span, k)),
                         value);
        convective = plus(convective, minus(value, diffusive));
        add_modes(args, team, place, diffusive, column, sums);
    }
    add_modes(args, team, 0, convective, row, sums);
    scalar *values = (scalar *)args->values + room.begin * args->width + team.lane;
    for (int32_t p = 0; p < KRILL_MODE_PLACES; p++)
        for (int32_t m = 0; p < room.length && m < smaller(MODES_OF_A_LANE, args->width); m++)
            values[p * args->width + m] = sums[p][m];
}

/* The rows of a node that have any blocks have the same. */
KRILL_BODY void smooth_modes_at(const krill_smooth_modes_args *args, int64_t node, row_team team) {
    const krill_nodes *nodes = &args->factors.nodes;
    int32_t rows[KRILL_WIDEST_BLOCK];
    scalar *values[KRILL_WIDEST_BLOCK];
    row_span all = {0, 0};
    KRILL_UNROLL
    for (int32_t r = 0; r < KRILL_WIDEST_BLOCK; r++) {
        rows[r] = r < nodes->block ? (int32_t)row_of_node(nodes, node, r) : KRILL_NO_ROW;
        const row_span room = span_of(&args->pattern, larger(rows[r], 0));
        if (room.length == 0) rows[r] = KRILL_NO_ROW;
        if (rows[r] >= 0) all.length = room.length * args->width;
        values[r] = (scalar *)args->values + room.begin * args->width;
    }
    KRILL_FOR_SHARE (j, team, all) {
        scalar v[KRILL_WIDEST_BLOCK];
        KRILL_UNROLL
        for (int32_t r = 0; r < KRILL_WIDEST_BLOCK; r++)
            v[r] = rows[r] < 0 ? zero() : times(scale_at(args->matrix.in, rows[r]), values[r][j]);
        if (args->factors.values.data)
            solve_node(args->factors.values, nodes->block, node, KRILL_BOTH_HALVES, v);
        KRILL_UNROLL
        for (int32_t r = 0; r < KRILL_WIDEST_BLOCK; r++) {
            if (rows[r] < 0) continue;
            const scalar *modes = (const scalar *)args->modes + (int64_t)rows[r] * args->width;
            const scalar step = scaled((real)args->weight, scale_at(args->matrix.out, rows[r]));
            values[r][j] = minus(j < args->width ? modes[j] : zero(), times(step, v[r]));
        }
    }
}

/* What one aggregate's C cannot give is left to the next. */
KRILL_BODY void divide_modes_at(const krill_divide_modes_args *args, int64_t row) {
    const int64_t width = args->width;
    const row_span room = span_of(&args->pattern, row);
    scalar left[KRILL_WIDEST_BLOCK];
    for (int32_t m = 0; m < KRILL_WIDEST_BLOCK; m++) left[m] = zero();
    for (int64_t k = room.begin; k < room.begin + room.length; k++) {
        const scalar *c =
            (const scalar *)args->coarse_modes + narrow_column(&args->pattern, k) * width;
        scalar *values = (scalar *)args->values + k * width;
        KRILL_UNROLL
        for (int32_t m = 0; m < KRILL_WIDEST_BLOCK; m++)
            if (m < width) left[m] = plus(left[m], values[m]);
        KRILL_UNROLL
        for (int32_t m = 0; m < KRILL_WIDEST_BLOCK; m++) {
            if (m >= width) continue;
            const real pivot = real_part(c[m * width + m]);
            const scalar value = pivot > 0 ? scaled(1 / pivot, left[m]) : zero();
            values[m] = value;
            if (pivot > 0) left[m] = zero();
            KRILL_UNROLL
            for (int32_t e = 0; e < KRILL_WIDEST_BLOCK; e++)
                if (e > m && e < width) left[e] = minus(left[e], times(value, c[m * width + e]));
        }
    }
}
