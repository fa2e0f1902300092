/* The bodies of verify.h. */
#include "kernels/krylov/verify.h"
#include "kernels/runtime/teams.h"
#include "kernels/sparse/prepared/extents.inc"

KRILL_BODY scalar scalar_at(const void *vector, int64_t i) {
    return ((const scalar *)vector)[i];
}

KRILL_BODY scalar times_wide(double factor, scalar a) {
    return narrow(number(factor * real_part(a), factor * imaginary_part(a)));
}

KRILL_BODY void size_rows_at(const krill_size_rows_args *args, int64_t row, row_team team) {
    const row_span span = span_of(&args->pattern, row);
    row_extent extent = {0, 0};
    KRILL_FOR_SHARE (k, team, span)
        extend_by(&extent, scalar_at(args->values, k),
                  scalar_at(args->x, index_at(args->pattern.columns, k)));
    const row_extent whole = {greatest_in(team, extent.largest), sum_in(team, extent.terms)};
    if (leads(team)) args->sizes[row] = sizes_of(whole, scalar_at(args->b, row));
}

KRILL_BODY void make_probe_at(const krill_make_probe_args *args, int64_t i) {
    const uint64_t bits = mix_bits(mix_bits(args->seed + 1) + (uint64_t)i);
    const real size = (real)(bits >> 42U) * (real)0x1p-23 + (real)0.5;
    const scalar value = make_scalar(bits % 2 ? size : -size, 0);
    ((scalar *)args->x)[i] = args->factors ? times(value, scalar_at(args->factors, i)) : value;
}

KRILL_BODY void test_hold(const krill_estimate_sizes_args *args, int64_t i) {
    const scalar x = scalar_at(args->x, i), product = scalar_at(args->product, i);
    scalar *inverse = (scalar *)args->held + i;
    if (args->sizes[i].largest == 0)
        *inverse = times(x, inverse_or_zero(product));
    else if (!(rough_magnitude(minus(times(*inverse, product), x)) <= 0x1p-16))
        *inverse = zero();
}

/* The terms are those of a row whose other entries add up to its diagonal's. */
KRILL_BODY void estimate_sizes_at(const krill_estimate_sizes_args *args, int64_t i) {
    row_extent extent = {from_rough(args->sizes[i].largest), 0};
    if (args->product) {
        test_hold(args, i);
        extent.largest = greater(extent.largest, rough_magnitude(scalar_at(args->product, i)));
    } else {
        extent.terms = 2 * extent.largest * rough_magnitude(scalar_at(args->x, i));
    }
    args->sizes[i] = sizes_of(extent, args->product ? zero() : scalar_at(args->b, i));
}

KRILL_BODY void note_terms_at(const krill_note_terms_args *args, int64_t i) {
    const row_extent extent = {0, 2 * rough_magnitude(scalar_at(args->product, i))};
    const krill_row_sizes shown = sizes_of(extent, scalar_at(args->b, i));
    if (args->is_first || shown.terms > args->sizes[i].terms) args->sizes[i].terms = shown.terms;
}

KRILL_BODY bool is_held(const krill_row_weights *weights, int64_t i) {
    return weights->held && !is_zero(scalar_at(weights->held, i));
}

/* Zero for an empty row. */
KRILL_BODY double weight_at(const krill_row_weights *weights, int64_t i) {
    const double size = from_rough(weights->sizes[i].largest);
    return size > 0x1p-1022 ? 1 / size : 0;
}

KRILL_BODY double terms_at(const krill_row_weights *weights, int64_t i) {
    return from_rough(weights->sizes[i].terms);
}

/* Whether rounding x could have left as much of a residual in the row. */
KRILL_BODY bool is_rounding(const krill_row_weights *weights, int64_t i, double size) {
    return size <= (sizeof(real) == sizeof(double) ? 0x1p-51 : 0x1p-22) * terms_at(weights, i);
}

KRILL_BODY void range_sizes_at(const krill_range_sizes_args *args, int64_t i,
                               krill_maxima *maxima) {
    const double size = from_rough(args->weights.sizes[i].largest);
    const double inverse = weight_at(&args->weights, i);
    note_magnitude(maxima, KRILL_MOST_SIZE, size);
    note_magnitude(maxima, KRILL_MOST_INVERSE, inverse);
    note_largest(maxima, KRILL_ANY_HELD_ROW, is_held(&args->weights, i));
    if (is_held(&args->weights, i)) return;
    note_magnitude(maxima, KRILL_MOST_FREE_SIZE, size);
    note_magnitude(maxima, KRILL_MOST_FREE_INVERSE, inverse);
}

KRILL_BODY void note_peak(krill_maxima *maxima, int32_t slot, double size, int64_t row) {
    const int64_t peak = (int64_t)((uint64_t)to_rough(size) << 32U) + (INT32_MAX - row);
    note_largest(maxima, slot, size == 0 ? 0 : peak);
}

KRILL_BODY void add_to_norm(const krill_weigh_rows_args *args, int32_t norm, double size,
                            double *sums, krill_maxima *maxima) {
    const double term = size * args->factors[norm];
    sums[norm] += args->squares ? term * term : term;
    note_magnitude(maxima, norm, size);
}

KRILL_BODY void weigh_rows_at(const krill_weigh_rows_args *args, int64_t i, double *sums,
                              krill_maxima *maxima) {
    const krill_row_weights *weights = &args->weights;
    const double size = args->vector ? magnitude(scalar_at(args->vector, i)) : terms_at(weights, i);
    add_to_norm(args, KRILL_PLAIN_NORM, size, sums, maxima);
    note_peak(maxima, KRILL_PLAIN_PEAK, size, i);
    if (!weights->sizes) return;

    const double weight = weight_at(weights, i);
    const bool held = is_held(weights, i);
    const bool is_settled = held && is_rounding(weights, i, size);
    const double terms = held ? 0 : weight * terms_at(weights, i);
    add_to_norm(args, KRILL_SCALED_NORM, is_settled ? 0 : weight * size, sums, maxima);
    add_to_norm(args, KRILL_TERMS_NORM, terms, sums, maxima);
    note_largest(maxima, KRILL_FAINTEST_TERMS, terms > 0 ? INT64_MAX - to_rough(terms) : 0);
    note_largest(maxima, KRILL_ANY_LOOSE_ROW, held && !is_settled);
}

KRILL_BODY void count_hidden_rows_at(const krill_count_hidden_rows_args *args, int64_t i,
                                     double *sums) {
    const double terms = terms_at(&args->weights, i);
    const bool is_faint = terms * weight_at(&args->weights, i) < args->faint;
    const bool is_unsolved = rough_magnitude(scalar_at(args->residual, i)) > args->share * terms;
    sums[0] += is_faint && is_unsolved ? 1.0 : 0.0;
}

KRILL_BODY void scale_rows_at(const krill_scale_rows_args *args, int64_t i) {
    const double size = greater(rough_magnitude(scalar_at(args->reference, i)),
                                args->share * terms_at(&args->weights, i));
    args->scales[i] = to_rough(size * weight_at(&args->weights, i));
}

KRILL_BODY double scale_of_field(const krill_spread_scales_args *args, int64_t i) {
    return greater(from_rough(args->scales[args->field_of_row[i]]), args->least);
}

KRILL_BODY void spread_scales_at(const krill_spread_scales_args *args, int64_t i) {
    ((scalar *)args->x)[i] = narrow(number(scale_of_field(args, i), 0));
}

KRILL_BODY void size_by_fields_at(const krill_size_by_fields_args *args, int64_t i) {
    const double own = from_rough(args->own[i].largest) * scale_of_field(args, i);
    const double terms = from_rough(args->sizes[i].terms);
    const krill_row_sizes sizes = {to_rough(terms > 0 && terms < own ? terms : own),
                                   args->own[i].terms};
    args->sizes[i] = sizes;
}

KRILL_BODY void weigh_solution_at(const krill_weigh_solution_args *args, int64_t i, double *sums) {
    if (is_held(&args->weights, i)) return;
    const double weight = args->row_factor * (args->is_scaled ? weight_at(&args->weights, i) : 1);
    const scalar x = times_wide(args->x_factor, scalar_at(args->x, i));
    const scalar product =
        times_wide(weight, minus(scalar_at(args->b, i), scalar_at(args->residual, i)));
    sums[KRILL_RAYLEIGH_SUM] += real_dot(x, product);
    sums[KRILL_PRODUCT_SUM] += rough_magnitude(x) * rough_magnitude(product);
    sums[KRILL_TERMS_SUM] += rough_magnitude(x) * (weight * terms_at(&args->weights, i));
}

/* A large step would leave the rounding of the old value behind. */
KRILL_BODY void settle_rows_at(const krill_settle_rows_args *args, int64_t i) {
    const scalar inverse = scalar_at(args->held, i);
    scalar *x = (scalar *)args->x + i;
    if (is_zero(inverse)) {
        if (!args->residual) *x = zero();
        return;
    }
    const scalar step = args->residual ? times(inverse, scalar_at(args->residual, i)) : zero();
    const bool is_small = args->residual && 2 * rough_magnitude(step) < rough_magnitude(*x);
    *x = is_small ? plus(*x, step) : times(inverse, scalar_at(args->b, i));
}

KRILL_BODY void begin_run_at(const krill_begin_run_args *args, int64_t i) {
    const krill_row_weights *weights = &args->weights;
    scalar value = scalar_at(args->from, i);
    if (weights->sizes) {
        const double size = magnitude(value);
        if ((is_held(weights, i) && is_rounding(weights, i, size)) ||
            size * weight_at(weights, i) < args->negligible)
            value = zero();
    }
    ((scalar *)args->to)[i] = scaled((real)args->factor, value);
    if (args->correction) ((scalar *)args->correction)[i] = zero();
}

KRILL_BODY void end_run_at(const krill_end_run_args *args, int64_t i, krill_maxima *maxima) {
    const scalar direction = args->direction ? scalar_at(args->direction, i) : zero();
    const scalar z = args->z ? scalar_at(args->z, i) : zero();
    const scalar gathered = args->correction ? scalar_at(args->correction, i) : zero();
    const scalar old = scalar_at(args->x, i);
    scalar move = args->direction ? times(narrow(args->alpha), direction) : zero();
    if (args->z) move = plus(move, times(narrow(args->omega), z));
    const scalar gain = args->lags ? plus(gathered, move) : gathered;
    if (args->correction) ((scalar *)args->correction)[i] = old;
    ((scalar *)args->x)[i] = plus(old, gain);
    const double size = magnitude(move);
    note_magnitude(maxima, KRILL_LARGEST_MOVE, size);
    note_peak(maxima, KRILL_MOVE_PEAK, size, i);
}

KRILL_BODY void equilibrate_at(const krill_equilibrate_args *args, int64_t i) {
    if (is_skipped(args->skip)) return;
    const double size = from_rough(args->sizes[i].largest);
    const double weight = size > 0x1p-1022 ? args->middle / size : 1;
    ((scalar *)args->to)[i] =
        times_wide(args->undoes ? 1 / weight : weight, scalar_at(args->from, i));
}

KRILL_BODY void invert_sizes_at(const krill_invert_sizes_args *args, int64_t i) {
    const double terms = from_rough(args->sizes[i].terms);
    const double size = args->of_terms ? terms * terms : sqrt(from_rough(args->sizes[i].largest));
    const scalar inverse = inverse_or_zero(narrow(number(size, 0)));
    ((scalar *)args->to)[i] = is_zero(inverse) ? make_scalar(1, 0) : inverse;
}
