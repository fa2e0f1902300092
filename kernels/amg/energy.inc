/* The bodies of prolong.h for energy minimization. */
#include "kernels/amg/prolong.h"
#include "kernels/amg/scaled.inc"

KRILL_BODY void sample_dominance_at(const krill_sample_dominance_args *args, int64_t i,
                                    double *sums) {
    const krill_scaled *matrix = &args->matrix;
    const int64_t row = (int64_t)(mix_bits((uint64_t)i + 1) % (uint64_t)matrix->pattern.rows);
    const row_span span = span_of(&matrix->pattern, row);
    if (span_of(&args->prolongator.pattern, row).length < 2) return;
    double all = 0;
    for (int64_t k = span.begin; k < span.begin + span.length; k++)
        if (args->prolongator.place[k] != KRILL_IGNORED) all += magnitude(value_at(matrix, k));
    sums[0] += 1;
    sums[1] += all > (1 + KRILL_MOST_DOMINATED) * magnitude(element_at(matrix, row, row)) ? 1 : 0;
}

/* A row of P as if it were full, so that nothing branches. A column that it lacks is negative. */
typedef struct full_row {
    int64_t columns[KRILL_PLAIN_PLACES];
    scalar values[KRILL_PLAIN_PLACES];
} full_row;

KRILL_BODY full_row full_row_of(const krill_minimize_energy_args *args, int64_t row,
                                int64_t lacking) {
    const row_span span = span_of(&args->pattern, row);
    full_row made;
    KRILL_UNROLL
    for (int32_t p = 0; p < KRILL_PLAIN_PLACES; p++) {
        const int64_t j = smaller(span.begin + p, args->pattern.entries - 1);
        const int64_t column = narrow_column(&args->pattern, j);
        made.columns[p] = column | (lacking & -(int64_t)(p >= span.length));
        made.values[p] = ((const scalar *)args->from)[j];
    }
    return made;
}

/* Adds this lane's share of a row of A P to the sums for the row's own columns. */
KRILL_BODY void add_energy_gradient(const krill_minimize_energy_args *args, row_span span,
                                    row_team team, const full_row *own, scalar *sums) {
    const krill_scaled *matrix = &args->matrix;
    KRILL_FOR_SHARE (k, team, span) {
        if (args->place[k] == KRILL_IGNORED) continue;
        const scalar entry = scaled((real)matrix->factor, value_at(matrix, k));
        const full_row other = full_row_of(args, narrow_column(&matrix->pattern, k), -1);
        KRILL_SIMD
        for (int32_t p = 0; p < KRILL_PLAIN_PLACES; p++) {
            scalar found = zero();
            KRILL_UNROLL
            for (int32_t q = 0; q < KRILL_PLAIN_PLACES; q++)
                found = other.columns[q] == own->columns[p] ? other.values[q] : found;
            sums[p] = plus(sums[p], times(entry, found));
        }
    }
}

KRILL_BODY void minimize_energy_at(const krill_minimize_energy_args *args, int64_t row,
                                   row_team team) {
    const krill_scaled *matrix = &args->matrix;
    const row_span room = span_of(&args->pattern, row);
    row_span span = span_of(&matrix->pattern, row);
    if (room.length < 2) span.length = 0;
    const full_row own = full_row_of(args, row, INT64_MIN);
    scalar sums[KRILL_PLAIN_PLACES];
    for (int32_t p = 0; p < KRILL_PLAIN_PLACES; p++) sums[p] = zero();
    add_energy_gradient(args, span, team, &own, sums);
    scalar total = zero();
    for (int32_t p = 0; p < KRILL_PLAIN_PLACES; p++) {
        sums[p] = scalar_sum_in(team, sums[p]);
        total = plus(total, sums[p]);
    }
    if (!leads(team) || room.length == 0) return;
    const scalar mean = scaled(1 / (real)room.length, total);
    const scalar step =
        scaled((real)args->weight, times(scale_at(matrix->in, row), scale_at(matrix->out, row)));
    for (int32_t p = 0; p < KRILL_PLAIN_PLACES; p++)
        if (p < room.length)
            ((scalar *)args->to)[room.begin + p] =
                minus(own.values[p], times(step, minus(sums[p], mean)));
}
