/* The bodies of scale.h. */
#include "kernels/amg/scaled.inc"
#include "kernels/sparse/spgemm/blocked_rows.inc"

KRILL_BODY double leading_size(const krill_scaled *matrix, int64_t row, scalar diagonal) {
    const double size = magnitude(diagonal);
    if (matrix->is_hermitian && size > 0) return size;
    return greater(size, sum_of_magnitudes(matrix, span_of(&matrix->pattern, row)) / 2);
}

KRILL_BODY void find_sizes_at(const krill_find_sizes_args *args, int64_t row,
                              krill_maxima *maxima) {
    const double size = leading_size(&args->matrix, row, element_at(&args->matrix, row, row));
    if (size == 0 || !is_finite(size) || !is_finite(1 / size)) return;
    note_magnitude(maxima, KRILL_LARGEST_SIZE, size);
    note_magnitude(maxima, KRILL_LARGEST_INVERSE_SIZE, 1 / size);
}

/* From 0 for equal magnitudes to 1. */
KRILL_BODY double imbalance(double a, double b) {
    const double most = greater(a, b);
    return most > 0 && is_finite(most) ? fabs(a - b) / most : 0;
}

/* A row does not vote if part of its column is not known. */
KRILL_BODY double vote_on_columns(const krill_scaled *matrix, int64_t row, row_span span,
                                  double diagonal) {
    scalar row_sum = zero();
    scalar column_sum = zero();
    for (int64_t k = span.begin; k < span.begin + span.length; k++) {
        if (!has_row(matrix, narrow_column(&matrix->pattern, k))) return 0;
        row_sum = plus(row_sum, value_at(matrix, k));
        column_sum = plus(column_sum, transposed_entry(matrix, row, span, k));
    }
    return magnitude(row_sum) > greater(16 * magnitude(column_sum), 0x1p-12 * diagonal) ? 3 : -1;
}

KRILL_BODY void weigh_asymmetry_at(const krill_weigh_asymmetry_args *args, int64_t row,
                                   double *sums) {
    const krill_scaled *matrix = &args->matrix;
    const row_span span = span_of(&matrix->pattern, row);
    const double diagonal = magnitude(element_at(matrix, row, row));
    if (row / 32 % 31 == 0)
        sums[KRILL_BALANCED_COLUMNS] += vote_on_columns(matrix, row, span, diagonal);
    for (int64_t k = span.begin; k < span.begin + span.length; k++) {
        const int64_t column = narrow_column(&matrix->pattern, k);
        const bool is_ghost = column >= matrix->pattern.rows;
        if (column >= row && !matrix->ghost_rows) break;
        if (column >= row && !is_ghost) continue;
        const double entry = magnitude(value_at(matrix, k));
        const double transposed = magnitude(transposed_entry(matrix, row, span, k));
        const double other_diagonal = magnitude(is_ghost ? element_of_ghost(matrix, column, column)
                                                         : element_at(matrix, column, column));
        if (diagonal == 0 || other_diagonal == 0) continue;
        const double share = is_ghost ? 0.5 : 1; /* the ghost's rank sees the pair too */
        sums[KRILL_PLAIN_ASYMMETRY] += share * imbalance(entry, transposed);
        sums[KRILL_LEVELLED_ASYMMETRY] +=
            share * imbalance(entry / diagonal, transposed / other_diagonal);
    }
}

KRILL_BODY void mirror_rows_at(const krill_mirror_rows_args *args, int64_t row) {
    const krill_scaled *matrix = &args->matrix;
    const row_span span = span_of(&matrix->pattern, row);
    const int64_t end = span.begin + span.length;
    scalar *to = (scalar *)args->to;
    scalar sum = zero();
    int64_t k = span.begin;
    for (; k < end && has_row(matrix, narrow_column(&matrix->pattern, k)); k++)
        sum = plus(sum, to[k] = transposed_entry(matrix, row, span, k));
    for (const int64_t ghosts = end - k; k < end; k++) to[k] = scaled(-1 / (real)ghosts, sum);
}

KRILL_BODY void choose_scales_at(const krill_choose_scales_args *args, int64_t row) {
    const krill_scaled *matrix = &args->matrix;
    const scalar diagonal = element_at(matrix, row, row);
    const double size = matrix->factor * leading_size(matrix, row, diagonal);
    const double least = args->mass ? args->noise * args->mass[row] : 0;
    const bool counts = size > least && is_finite(size) && is_finite(1 / size);
    const double out = !counts ? 0 : args->levels_rows ? 1 : 1 / sqrt(size);
    const double in = counts && args->levels_rows ? 1 / size : out;

    /* The diagonal of a Hermitian matrix is real, whatever rounding has added to it. */
    const krill_number lead =
        number(real_part(diagonal), matrix->is_hermitian ? 0 : imaginary_part(diagonal));
    const double length = IS_COMPLEX ? hypot(lead.re, lead.im) : fabs(lead.re);
    store_at(matrix->out, row, number(out, 0));
    store_at(matrix->in, row,
             length > 0 ? number(lead.re / length * in, -lead.im / length * in) : number(in, 0));
}

KRILL_BODY void sum_masses_at(const krill_sum_masses_args *args, int64_t row, row_team team) {
    const krill_block_shape shape = {args->height, 1};
    const blocked_row of_r = blocked_row_of(&args->restriction, shape, row);
    const scalar *values = (const scalar *)args->values + of_r.within;
    const double inverse_factor = 1 / args->fine.factor;
    double mass = 0;
    KRILL_FOR_SHARE (k, team, of_r.blocks) {
        const int64_t i = narrow_column(&args->restriction, k);
        const double entry = magnitude(values[k * args->height]) * inverse_factor;
        const double in = magnitude(scale_at(args->fine.in, i));
        if (in == 0) continue;
        /* The entry of P, over Out. */
        const double share = entry / in;
        if (args->fine_mass) {
            const double scaled_share = share * stored_at(args->fine.out, i).re;
            mass += scaled_share * scaled_share * args->fine_mass[i];
        } else {
            mass += share * share;
        }
    }
    mass = sum_in(team, mass);
    if (leads(team)) args->mass[row] = mass;
}

KRILL_BODY void rescale_blocks(const krill_rescale_args *args, krill_block_shape shape, int64_t row,
                               row_team team) {
    const blocked_row in = blocked_row_of(&args->pattern, shape, row);
    scalar left = scale_at(args->left, row);
    if (args->inverts_left) left = inverse_or_zero(left);
    KRILL_FOR_SHARE (k, team, in.blocks)
        for (int32_t c = 0; c < shape.width; c++) {
            const int64_t at = in.first_value + (k - in.blocks.begin) * shape.width + c;
            const scalar from =
                ((const scalar *)args->from)[(k * shape.height + in.within) * shape.width + c];
            scalar right = scale_at(args->right, narrow_column(&args->pattern, k) + c);
            if (args->inverts_right) right = inverse_or_zero(right);
            store_at(args->to, at,
                     widen(times(scaled((real)args->factor, from), times(left, right))));
        }
}

KRILL_BODY void rescale_at(const krill_rescale_args *args, int64_t row, row_team team) {
    const krill_block_shape single = {1, 1};
    if (args->shape.height > 1 || args->shape.width > 1)
        rescale_blocks(args, args->shape, row, team);
    else
        rescale_blocks(args, single, row, team);
}
