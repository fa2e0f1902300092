/* The bodies of invert.h. A tableau is stored row after row. */
#include "kernels/amg/invert.h"
#include "kernels/amg/scaled.inc"

/* From the level's scaling to that by masses. */
KRILL_BODY real share_of_mass(const krill_tableau *tableau, int64_t row) {
    const double out = stored_at(tableau->matrix.out, row).re;
    if (!tableau->mass || out == 0) return 1;
    return (real)(1 / (out * sqrt(tableau->mass[row])));
}

/* The element's number takes the place of its last bits. The diagonal counts double, so that a
 * definite matrix never leaves it. */
KRILL_BODY void offer_pivot(const krill_tableau *tableau, int64_t element, scalar value,
                            krill_maxima *maxima) {
    const int64_t n = tableau->matrix.pattern.rows;
    if (!(magnitude(value) > tableau->tolerance)) return;
    const double size = magnitude(value) * (element / n == element % n ? 2 : 1);
    int64_t bits = 0;
    __builtin_memcpy(&bits, &size, sizeof bits);
    note_largest(maxima, 0, bits - bits % (UINT16_MAX + 1) + element);
}

KRILL_BODY void start_tableau_at(const krill_start_tableau_args *args, int64_t element,
                                 krill_maxima *maxima) {
    const krill_scaled *matrix = &args->matrix;
    const int64_t row = element / matrix->pattern.rows;
    const int64_t column = element % matrix->pattern.rows;
    const scalar scales = times(scaled(share_of_mass(args, row), scale_at(matrix->in, row)),
                                scaled(share_of_mass(args, column), scale_at(matrix->out, column)));
    const scalar value =
        times(scaled((real)matrix->factor, element_at(matrix, row, column)), scales);
    ((scalar *)args->to)[element] = value;
    offer_pivot(args, element, value, maxima);
}

/* In y = T x, the pivot's row then gives an x, and its column takes a y. */
KRILL_BODY void exchange_pivot_at(const krill_exchange_pivot_args *args, int64_t element,
                                  krill_maxima *maxima) {
    const scalar *from = (const scalar *)args->from;
    scalar *to = (scalar *)args->to;
    to[element] = from[element];
    if (args->pivot->slot[0] == 0) return;
    const int32_t n = (int32_t)args->matrix.pattern.rows;
    const int32_t pivot = (int32_t)(args->pivot->slot[0] % (UINT16_MAX + 1));
    const int32_t row = (int32_t)element / n;
    const int32_t column = (int32_t)element % n;
    const scalar inverse = inverse_or_zero(from[pivot]);
    const scalar multiple = times(from[row * n + pivot % n], inverse);
    if (element == pivot) {
        to[element] = inverse;
        args->column_of_row[row] = column + 1;
        args->row_of_column[column] = row + 1;
    } else if (row == pivot / n) {
        to[element] = scaled(-1, times(from[element], inverse));
    } else if (column == pivot % n) {
        to[element] = multiple;
    } else {
        to[element] = minus(from[element], times(multiple, from[pivot - pivot % n + column]));
        if (!args->column_of_row[row] && !args->row_of_column[column])
            offer_pivot(args, element, to[element], maxima);
    }
}

KRILL_BODY void read_inverse_at(const krill_read_inverse_args *args, int64_t element) {
    const int64_t n = args->matrix.pattern.rows;
    const int64_t row = args->row_of_column[element % n] - 1;
    const int64_t column = args->column_of_row[element / n] - 1;
    const real share = share_of_mass(args, element % n) * share_of_mass(args, element / n);
    ((scalar *)args->to)[element] =
        row < 0 || column < 0 ? zero()
                              : scaled(share, ((const scalar *)args->from)[row * n + column]);
}

KRILL_BODY void apply_inverse_at(const krill_apply_inverse_args *args, int64_t item,
                                 row_team team) {
    if (is_skipped(args->skip)) return;
    const scalar *inverse = (const scalar *)args->inverse + (item >> args->width_bits);
    const row_span all = {0, args->rows};
    scalar sum = zero();
    KRILL_FOR_SHARE (j, team, all)
        sum = plus(sum, times(inverse[j * args->rows],
                              scale_at(args->b, place_in_bundle(args->width_bits, item, j))));
    sum = scalar_sum_in(team, sum);
    if (leads(team)) store_at(args->x, item, widen(sum));
}
