/* The typed bodies of lines.h. */
#include "kernels/amg/lines.h"
#include "kernels/amg/scaled.inc"

/* Ranks a row's entries by a size, in a way that is the same for any team. */
KRILL_BODY int64_t ranked(int64_t rank, row_span span, int64_t k) {
    return rank << 31U | (k - span.begin);
}

KRILL_BODY int64_t entry_ranked(row_span span, int64_t key) {
    return span.begin + (key & INT32_MAX);
}

typedef struct row_line {
    int32_t links[2];
    double leak;
    double alike; /* the sum of the other entries of the diagonal's sign, as a share of it */
} row_line;

/* The first link is the largest entry that opposes the diagonal. The second is the one that best
 * cancels the rest, which need not be the next largest where the layers differ. */
KRILL_BODY row_line line_of_row(const krill_scaled *matrix, int64_t row, int64_t longest_row,
                                row_team team) {
    const double most_leak = 0.1;
    row_span span = span_of(&matrix->pattern, row);
    if (span.length > longest_row) span.length = 0;
    const scalar unit = inverse_or_zero(element_at(matrix, row, row));
    row_line line = {{KRILL_NO_LINK, KRILL_NO_LINK}, 1, 0};
    int64_t first = -1;
    KRILL_FOR_SHARE (k, team, span) {
        const double share = real_part(times(value_at(matrix, k), unit));
        if (share < 0) first = larger(first, ranked(to_rough(-share), span, k));
        if (share > 0 && narrow_column(&matrix->pattern, k) != row) line.alike += share;
    }
    first = largest_in(team, first);
    line.alike = sum_in(team, line.alike);
    scalar rest = make_scalar(1, 0);
    if (first >= 0) rest = plus(rest, times(value_at(matrix, entry_ranked(span, first)), unit));

    int64_t second = -1;
    if (magnitude(rest) <= most_leak) span.length = 0;
    KRILL_FOR_SHARE (k, team, span) {
        const scalar share = times(value_at(matrix, k), unit);
        if (real_part(share) < 0 && k != entry_ranked(span, first))
            second = larger(second,
                            ranked(UINT32_MAX - to_rough(magnitude(plus(rest, share))), span, k));
    }
    second = largest_in(team, second);
    if (second >= 0) rest = plus(rest, times(value_at(matrix, entry_ranked(span, second)), unit));
    if (!(magnitude(rest) <= most_leak)) return line;
    line.leak = magnitude(rest);
    line.links[0] = narrow_column(&matrix->pattern, entry_ranked(span, first));
    if (second >= 0) line.links[1] = narrow_column(&matrix->pattern, entry_ranked(span, second));
    return line;
}

/* An even stride might meet only one layer of a mesh. */
KRILL_BODY void sample_lines_at(const krill_sample_lines_args *args, int64_t i, row_team team) {
    const uint64_t row = mix_bits((uint64_t)i) % (uint64_t)args->matrix.pattern.rows;
    const row_line line = line_of_row(&args->matrix, (int64_t)row, args->longest_row, team);
    const bool is_cut = larger(line.links[0], line.links[1]) >= args->matrix.pattern.rows;
    if (leads(team))
        args->kinds[i] = (uint8_t)(KRILL_ON_LINE * (line.links[0] != KRILL_NO_LINK) +
                                   KRILL_MISLEADING * (line.alike > 0.25) +
                                   KRILL_HIDING * (line.alike > 0.75) + KRILL_CUT * is_cut);
}

KRILL_BODY void propose_links_at(const krill_propose_links_args *args, int64_t row, row_team team) {
    const row_line line = line_of_row(&args->matrix, row, args->longest_row, team);
    if (!leads(team)) return;
    args->proposed[2 * row] = line.links[0];
    args->proposed[2 * row + 1] = line.links[1];
    args->leak[row] = (float)line.leak;
}

/* Adds the entry's size to `sum`, as it was before the columns were scaled. */
KRILL_BODY scalar link_entry(const krill_gather_lines_args *args, int64_t row, int64_t k,
                             double *sum) {
    const int32_t other = narrow_column(&args->factors.members, k);
    const scalar entry = element_at(&args->matrix, row, other);
    const double out = stored_at(args->matrix.out, other).re;
    if (out > 0) *sum += magnitude(entry) * (stored_at(args->matrix.out, row).re / out);
    return entry;
}

/* A row on its own keeps the unit diagonal that smoothing without lines gives it. */
KRILL_BODY void gather_lines_at(const krill_gather_lines_args *args, int64_t line, row_team team) {
    const krill_line_factors *factors = &args->factors;
    const row_span span = span_of(&factors->members, line);
    const double lowest = 1 / (double)(span.length * span.length);
    const double shift =
        lowest < args->most_shift ? greater(lowest, args->least_shift) : args->most_shift;
    KRILL_FOR_SHARE (k, team, span) {
        const int32_t row = narrow_column(&factors->members, k);
        double sum = 0;
        ((scalar *)factors->lower)[k] =
            k > span.begin ? link_entry(args, row, k - 1, &sum) : zero();
        ((scalar *)factors->upper)[k] =
            k < span.begin + span.length - 1 ? link_entry(args, row, k + 1, &sum) : zero();
        const double size = greater(magnitude(element_at(&args->matrix, row, row)), sum);
        ((scalar *)factors->inverse_pivots)[k] =
            make_scalar((real)(span.length > 1 ? size * (1 + shift) : 1), 0);
    }
}

/* Thomas's algorithm. */
KRILL_BODY void factor_lines_at(const krill_factor_lines_args *args, int64_t line) {
    const row_span span = span_of(&args->factors.members, line);
    scalar *lower = (scalar *)args->factors.lower;
    scalar *pivots = (scalar *)args->factors.inverse_pivots;
    scalar *upper = (scalar *)args->factors.upper;
    scalar inverse = zero();
    scalar above = zero();
    for (int64_t k = span.begin; k < span.begin + span.length; k++) {
        const scalar entry = lower[k];
        lower[k] = times(entry, inverse);
        pivots[k] = inverse = inverse_or_zero(minus(pivots[k], times(entry, above)));
        upper[k] = above = times(upper[k], inverse);
    }
}

/* A link of the recurrence t = term + factor t, or several in a row. */
typedef struct affine_map {
    scalar factor, term;
} affine_map;

KRILL_BODY affine_map composed(affine_map first, affine_map then) {
    const affine_map both = {times(then.factor, first.factor),
                             plus(then.term, times(then.factor, first.term))};
    return both;
}

/* Takes the recurrence from `*carried` through the lanes' links, by a scan, and returns this lane's
 * value. */
KRILL_BODY scalar recur_in(row_team team, bool is_backward, affine_map own, scalar *carried) {
    affine_map all = own;
#ifdef __cplusplus
    for (int32_t distance = 1; distance < team.lanes; distance *= 2) {
        const affine_map other = {from_lane(all.factor, distance), from_lane(all.term, distance)};
        const bool is_later = ((team.lane & distance) != 0) != is_backward;
        if (is_later) own = composed(other, own);
        all = is_later ? composed(other, all) : composed(all, other);
    }
#else
    (void)team;
    (void)is_backward;
#endif
    const scalar value = plus(own.term, times(own.factor, *carried));
    *carried = plus(all.term, times(all.factor, *carried));
    return value;
}

KRILL_BODY scalar by_pivot(const krill_solve_lines_args *args, int64_t k, scalar value) {
    const scalar inverse = ((const scalar *)args->factors.inverse_pivots)[k];
    return args->solve.sweeps == KRILL_BOTH_HALVES ? times(inverse, value)
                                                   : scaled((real)sqrt(magnitude(inverse)), value);
}

/* A lane takes the same members both ways, so it reads back only what it wrote itself. */
KRILL_BODY void sweep_line(const krill_solve_lines_args *args, int64_t item, row_team team,
                           bool is_backward) {
    const row_span span = span_of(&args->factors.members, item >> args->solve.width_bits);
    const bool is_first = !is_backward || args->solve.sweeps == KRILL_UPPER_HALF;
    const bool is_last = is_backward || args->solve.sweeps == KRILL_LOWER_HALF;
    const scalar *from = (const scalar *)(is_first ? args->solve.b : args->solve.between);
    const scalar *links = (const scalar *)(is_backward ? args->factors.upper : args->factors.lower);
    const real weight = args->solve.weights ? (real)args->solve.weights->b : 1;
    const int32_t turns = ((int32_t)span.length + team.lanes - 1) / team.lanes;
    scalar carried = zero();
    for (int32_t turn = 0; is_in_any_team(turn < turns); turn++) {
        const int64_t first = (int64_t)(is_backward ? turns - 1 - turn : turn) * team.lanes;
        const bool has_member = turn < turns && team.lane < span.length - first;
        const int64_t k = span.begin + first + (has_member ? team.lane : 0);
        const int64_t row =
            place_in_bundle(args->solve.width_bits, item,
                            has_member ? narrow_column(&args->factors.members, k) : 0);
        affine_map link = {zero(), zero()};
        if (has_member) {
            link.factor = scaled(-1, links[k]);
            link.term = is_backward ? by_pivot(args, k, from[row]) : from[row];
        }
        const scalar value = recur_in(team, is_backward, link, &carried);
        if (has_member && !is_last) ((scalar *)args->solve.between)[row] = value;
        if (has_member && is_last)
            ((scalar *)args->solve.y)[row] =
                plus(args->solve.own ? ((const scalar *)args->solve.own)[row] : zero(),
                     scaled(weight, is_backward ? value : by_pivot(args, k, value)));
    }
}

KRILL_BODY void solve_lines_at(const krill_solve_lines_args *args, int64_t item, row_team team) {
    if (is_skipped(args->solve.skip)) return;
    if (args->solve.sweeps != KRILL_UPPER_HALF) sweep_line(args, item, team, false);
    if (args->solve.sweeps != KRILL_LOWER_HALF) sweep_line(args, item, team, true);
}
