/* The bodies of prolong.h that compute numbers. */
#include "kernels/amg/prolong.h"
#include "kernels/amg/scaled.inc"

/* What a row of A adds up to, beside its places. */
typedef struct row_tally {
    scalar lumped;
    double all, kept; /* magnitudes */
} row_tally;

KRILL_BODY void tally_entry(const krill_scaled *matrix, int64_t k, int32_t place,
                            row_tally *tally) {
    const scalar value = scaled((real)matrix->factor, value_at(matrix, k));
    const bool is_lumped = place == KRILL_LUMPED;
    tally->all += magnitude(value);
    tally->kept += place != KRILL_IGNORED ? magnitude(value) : 0;
    tally->lumped =
        plus(tally->lumped, make_scalar((real)only_if(is_lumped, real_part(value)),
                                        (real)only_if(is_lumped, imaginary_part(value))));
}

/* The part of entry k that a_ji does not match. */
KRILL_BODY scalar convective_part(const krill_scaled *matrix, int64_t row, int64_t k, scalar a_ji) {
    return scaled((1 - diffusive_share(matrix, row, k, a_ji)) * (real)matrix->factor,
                  value_at(matrix, k));
}

KRILL_BODY bool is_of_other_aggregate(int32_t place) {
    return (uint32_t)place - 1 < KRILL_MOST_PLACES;
}

KRILL_BODY bool is_convective(const krill_prolongator *prolongator, int64_t row) {
    return prolongator->is_convective && prolongator->is_convective[row];
}

KRILL_BODY void find_convective_at(const krill_find_convective_args *args, int64_t row) {
    const krill_scaled *matrix = &args->matrix;
    const row_span span = span_of(&matrix->pattern, row);
    bool holds = true;
    for (int64_t k = span.begin; holds && k < span.begin + span.length; k++)
        holds = !is_of_other_aggregate(args->prolongator.place[k]) ||
                (has_row(matrix, narrow_column(&matrix->pattern, k)) &&
                 diffusive_share(matrix, row, k, transposed_entry(matrix, row, span, k)) < 0.25);
    args->prolongator.is_convective[row] = holds;
    const row_span room = span_of(&args->prolongator.pattern, row);
    for (int64_t p = 1; holds && p < room.length; p++) args->columns[room.begin + p] = args->past;
}

/* The last sum takes what has no place. A GPU's registers cannot be indexed. */
KRILL_BODY void add_to_place(scalar *sums, int32_t place, scalar value) {
    for (int32_t p = 0; KRILL_ON_GPU && p < KRILL_PLAIN_PLACES; p++)
        sums[p] = plus(sums[p], p == place ? value : zero());
    const int64_t at = smaller(place, KRILL_PLAIN_PLACES);
    if (!KRILL_ON_GPU) sums[at] = plus(sums[at], value);
}

/* -w / D. The weight suits the whole row, so it grows with what was ignored. */
KRILL_BODY scalar step_of_row(const krill_smooth_prolongator_args *args, int64_t row,
                              row_tally tally) {
    const real weight = tally.kept > 0 ? (real)(args->weight * (tally.all / tally.kept)) : 0;
    return scaled(-weight, times(scale_at(args->matrix.in, row), scale_at(args->matrix.out, row)));
}

/* values = T + step sums. So that it need not branch, a CPU also writes the places that a row
 * lacks, over its last. */
KRILL_BODY void store_places(void *values, row_span room, row_team team, scalar step,
                             const scalar *sums) {
    KRILL_UNROLL
    for (int32_t p = KRILL_PLAIN_PLACES - 1; p >= 0; p--)
        if ((KRILL_ON_GPU ? p : 0) < room.length && team.lane == (p & (team.lanes - 1)))
            ((scalar *)values)[room.begin + smaller(p, room.length - 1)] =
                plus(make_scalar(p == 0 ? 1 : 0, 0), times(step, sums[p]));
}

/* `convective` has the part of the sums for other aggregates that Q takes from its own. If P took
 * much over half from upwind, an aggregate one cell long would lose its diagonal. */
KRILL_BODY void store_smoothed_row(const krill_smooth_prolongator_args *args, int64_t row,
                                   row_team team, scalar *sums, scalar *convective,
                                   row_tally tally) {
    const double MOST_FROM_UPWIND = 0.6;
    const row_span room = span_of(&args->prolongator.pattern, row);
    sums[0] = plus(sums[0], tally.lumped);
    tally.all = sum_in(team, tally.all);
    tally.kept = sum_in(team, tally.kept);
    scalar step = step_of_row(args, row, tally);
    for (int32_t p = 0; p < KRILL_PLAIN_PLACES; p++) sums[p] = scalar_sum_in(team, sums[p]);
    if (!args->matrix.is_hermitian) {
        scalar moved = zero();
        for (int32_t p = 1; p < KRILL_PLAIN_PLACES; p++) {
            const scalar found = scalar_sum_in(team, convective[p]);
            const scalar part = is_convective(&args->prolongator, row) ? sums[p] : found;
            moved = plus(moved, part);
            convective[p] = minus(sums[p], part);
        }
        convective[0] = plus(sums[0], moved);
        store_places(args->q_values, room, team, step, convective);
        step = scaled(
            (real)(MOST_FROM_UPWIND / greater(MOST_FROM_UPWIND, magnitude(times(step, moved)))),
            step);
    }
    store_places(args->values, room, team, step, sums);
}

KRILL_BODY void smooth_prolongator_at(const krill_smooth_prolongator_args *args, int64_t row,
                                      row_team team) {
    const krill_scaled *matrix = &args->matrix;
    const row_span span = span_of(&matrix->pattern, row);
    const bool looks_across = !matrix->is_hermitian && !is_convective(&args->prolongator, row);
    row_tally tally = {zero(), 0, 0};
    scalar sums[KRILL_PLAIN_PLACES + 1], convective[KRILL_PLAIN_PLACES + 1];
    for (int32_t p = 0; p <= KRILL_PLAIN_PLACES; p++) sums[p] = convective[p] = zero();
    KRILL_FOR_SHARE (k, team, span) {
        const int32_t place = args->prolongator.place[k];
        tally_entry(matrix, k, place, &tally);
        add_to_place(sums, place, scaled((real)matrix->factor, value_at(matrix, k)));
        if (looks_across && is_of_other_aggregate(place))
            add_to_place(convective, place,
                         convective_part(matrix, row, k, transposed_entry(matrix, row, span, k)));
    }
    store_smoothed_row(args, row, team, sums, convective, tally);
}

KRILL_BODY void fill_restriction_at(const krill_fill_restriction_args *args, int64_t k) {
    const scalar *from = (const scalar *)args->from + index_at(args->source, k) * args->height;
    const scalar weight = weight_of_row(&args->matrix, index_at(args->columns, k));
    for (int32_t r = 0; r < args->height; r++)
        ((scalar *)args->to)[k * args->height + r] = times(conjugate(from[r]), weight);
}
