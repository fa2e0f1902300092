/* The bodies of fields.h. */
#include "kernels/factor/fields.h"
#include "kernels/factor/labelled.inc"
#include "kernels/runtime/team_sums.inc"
#include "kernels/sparse/lookup.inc"

KRILL_BODY void label_rows_at(const krill_label_rows_args *args, int64_t row) {
    const krill_labelled *matrix = &args->matrix;
    if (args->block > 0) {
        matrix->label[row] = args->of_node[row % args->block];
        return;
    }
    const scalar diagonal = look_up(&matrix->pattern, matrix->values, row, row);
    const row_span span = span_of(&matrix->pattern, row);
    int64_t nonzeros = 0;
    if (real_part(diagonal) * (real)args->sign < 0)
        for (int64_t k = span.begin; k < span.begin + span.length; k++)
            nonzeros += !is_zero(((const scalar *)matrix->values)[k]);
    matrix->label[row] = is_zero(inverse_or_zero(diagonal)) || nonzeros > 1 ? 2 : 1;
}

KRILL_BODY void mark_rows_at(const krill_mark_rows_args *args, int64_t row) {
    const krill_labelled *matrix = &args->matrix;
    bool is_marked = row < matrix->pattern.rows && is_among(matrix, row, args->fields);
    if (is_marked && args->touching) {
        const row_span span = span_of(&matrix->pattern, row);
        is_marked = false;
        for (int64_t k = span.begin; !is_marked && k < span.begin + span.length; k++)
            is_marked = is_nonzero_in(matrix, k, args->touching);
    }
    args->marks[row] = is_marked;
}

KRILL_BODY void list_rows_at(const krill_list_rows_args *args, int64_t row) {
    const int32_t place = args->place[row];
    const bool is_marked = args->place[row + 1] > place;
    if (args->number) args->number[row] = is_marked ? args->first + place : -1;
    if (args->row_of && is_marked) args->row_of[place] = (int32_t)row;
}

KRILL_BODY void copy_entry(const krill_copy_block_args *args, int64_t to, int64_t column,
                           scalar value) {
    if (args->columns) args->columns[to] = (int32_t)column;
    if (args->values) ((scalar *)args->values)[to] = value;
}

KRILL_BODY void copy_block_at(const krill_copy_block_args *args, int64_t i) {
    const krill_labelled *matrix = &args->matrix;
    const krill_block_choice *choice = &args->choice;
    const int64_t row = choice->row_of ? choice->row_of[i] : i;
    row_span span = span_of(&matrix->pattern, row);
    int64_t to = args->lengths ? 0 : args->starts[i];
    scalar factor = make_scalar(1, 0);
    if (choice->kept) {
        if (is_among(matrix, row, choice->kept)) copy_entry(args, to++, row, factor);
        if (!is_among(matrix, row, choice->eliminated) || span.length > choice->longest)
            span.length = 0;
        else if (args->values)
            factor = scaled(-1, ((const scalar *)choice->factors)[row]);
    }
    for (int64_t k = span.begin; k < span.begin + span.length; k++) {
        const int32_t column = narrow_column(&matrix->pattern, k);
        if (!is_among(matrix, column, choice->columns)) continue;
        if (choice->is_dropped && choice->is_dropped[k]) continue;
        copy_entry(args, to++, column,
                   args->values ? times(factor, ((const scalar *)matrix->values)[k]) : factor);
    }
    if (args->lengths) args->lengths[i] = to;
}

KRILL_BODY void invert_diagonal_at(const krill_invert_diagonal_args *args, int64_t row,
                                   krill_maxima *maxima) {
    const krill_labelled *matrix = &args->matrix;
    if (!is_among(matrix, row, args->fields)) return;
    const scalar inverse = inverse_or_zero(look_up(&matrix->pattern, matrix->values, row, row));
    if (is_zero(inverse)) note_first(maxima, 0, row);
    ((scalar *)args->factors)[row] = inverse;
}

KRILL_BODY void product_diagonal_at(const krill_product_diagonal_args *args, int64_t i) {
    const row_span span = span_of(&args->left, i);
    scalar sum = zero();
    for (int64_t k = span.begin; k < span.begin + span.length; k++) {
        const row_span other = span_of(&args->right, narrow_column(&args->left, k));
        for (int64_t m = other.begin; m < other.begin + other.length; m++)
            if (narrow_column(&args->right, m) == i)
                sum = plus(sum, times(((const scalar *)args->left_values)[k],
                                      ((const scalar *)args->right_values)[m]));
    }
    if (is_zero(inverse_or_zero(sum))) sum = make_scalar((real)args->in_place_of_zero, 0);
    ((scalar *)args->diagonal)[i] = sum;
    ((scalar *)args->factors)[args->row_of[i]] = scaled((real)args->weight, inverse_or_zero(sum));
}

KRILL_BODY void field_residual_at(const krill_field_residual_args *args, int64_t i, row_team team) {
    const bool is_idle = is_skipped(args->skip);
    scalar sum = zero();
    if (args->values && !is_idle) {
        const row_span span = span_of(&args->block, i);
        KRILL_FOR_SHARE (k, team, span)
            sum = plus(sum, times(((const scalar *)args->values)[k],
                                  ((const scalar *)args->y)[narrow_column(&args->block, k)]));
    }
    sum = scaled((real)args->weight, scalar_sum_in(team, sum));
    if (is_idle || !leads(team)) return;
    ((scalar *)args->r)[i] =
        minus(args->x ? ((const scalar *)args->x)[args->row_of[i]] : zero(), sum);
}

KRILL_BODY void put_field_at(const krill_put_field_args *args, int64_t i) {
    if (is_skipped(args->skip)) return;
    const int32_t row = args->row_of[i];
    scalar value = scaled((real)args->weight, ((const scalar *)args->z)[i]);
    if (args->factors) value = times(((const scalar *)args->factors)[row], value);
    if (args->adds) value = plus(((scalar *)args->y)[row], value);
    ((scalar *)args->y)[row] = value;
    if (args->copy) ((scalar *)args->copy)[row] = value;
}
