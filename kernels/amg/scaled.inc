/* Reading a krill_scaled matrix. */
#ifndef KRILL_KERNELS_AMG_SCALED_INC
#define KRILL_KERNELS_AMG_SCALED_INC

#include "kernels/amg/nodes.inc"
#include "kernels/amg/stored.inc"
#include "kernels/runtime/team_sums.inc"
#include "kernels/sparse/lookup.inc"

KRILL_BODY scalar value_at(const krill_scaled *matrix, int64_t k) {
    return ((const scalar *)matrix->values)[k];
}

/* Zero if it is not stored. It looks first at the entry that is `back` from the row's last, or for
 * a negative `back`, in the middle. */
KRILL_BODY scalar element_near(const krill_scaled *matrix, int64_t row, int64_t column,
                               int64_t back) {
    const row_span span = span_of(&matrix->pattern, row);
    const krill_indices columns = {matrix->pattern.columns.data, 0, 0};
    const int64_t end = span.begin + span.length;
    const int64_t k = end - 1 - (back < 0 ? span.length / 2 : back);
    if (k >= span.begin && index_at(columns, k) == column) return value_at(matrix, k);
    return look_up(&matrix->pattern, matrix->values, row, column);
}

KRILL_BODY scalar element_at(const krill_scaled *matrix, int64_t row, int64_t column) {
    return element_near(matrix, row, column, -1);
}

/* Whether a column's row can be read. */
KRILL_BODY bool has_row(const krill_scaled *matrix, int64_t column) {
    return column < matrix->pattern.rows || matrix->ghost_rows;
}

/* Zero if it is not stored, or not known. */
KRILL_BODY scalar element_of_ghost(const krill_scaled *matrix, int64_t row, int64_t column) {
    const krill_ghost_rows *rows = matrix->ghost_rows;
    if (!rows) return zero();
    const int64_t *start = rows->start + (row - matrix->pattern.rows);
    for (int64_t k = start[0]; k < start[1]; k++)
        if (rows->columns[k] == column) return ((const scalar *)rows->values)[k];
    return zero();
}

/* The entry across the diagonal from entry k of a row. On a grid it is as far from its row's end as
 * k is from this one's start. */
KRILL_BODY scalar transposed_entry(const krill_scaled *matrix, int64_t row, row_span span,
                                   int64_t k) {
    const int64_t column = narrow_column(&matrix->pattern, k);
    return column < matrix->pattern.rows ? element_near(matrix, column, row, k - span.begin)
                                         : element_of_ghost(matrix, column, row);
}

/* That of a row or a ghost, in a matrix of nodes. */
KRILL_BODY uint32_t slot_of_column(const krill_scaled *matrix, int64_t column) {
    const int64_t ghost = column - matrix->pattern.rows;
    return ghost < 0 ? slot_of_row(&matrix->nodes, column)
                     : (uint32_t)matrix->nodes.slot_of_ghost[ghost];
}

KRILL_BODY scalar scale_at(krill_stored scales, int64_t i) {
    return narrow(stored_at(scales, i));
}

KRILL_BODY scalar weight_of_row(const krill_scaled *matrix, int64_t row) {
    const real out = real_part(scale_at(matrix->out, row));
    const scalar in = scale_at(matrix->in, row);
    if (out == 0) return zero();
    return scaled((real)matrix->factor, make_scalar(real_part(in) / out, imaginary_part(in) / out));
}

KRILL_BODY double sum_of_magnitudes(const krill_scaled *matrix, row_span span) {
    double sum = 0;
    for (int64_t k = span.begin; k < span.begin + span.length; k++)
        sum += magnitude(value_at(matrix, k));
    return sum;
}

/* The share of an entry a_ij that a_ji matches. The rest is convection. */
KRILL_BODY real diffusive_share(const krill_scaled *matrix, int64_t row, int64_t k, scalar a_ji) {
    const scalar entry = times(weight_of_row(matrix, row), value_at(matrix, k));
    const scalar transposed =
        times(weight_of_row(matrix, narrow_column(&matrix->pattern, k)), a_ji);
    const double size = magnitude(entry);
    const double matched = magnitude(transposed) < size ? magnitude(transposed) : size;
    const bool agrees = ((real_part(entry) < 0) == (real_part(transposed) < 0)) & (size > 0);
    return (real)only_if(agrees, matched / size);
}

/* Smoothing alone solves a row whose diagonal entry is five times all the others together.
 * Raises `largest` to this lane's largest of those. */
KRILL_BODY bool needs_aggregate(const krill_scaled *matrix, int64_t row, row_team team,
                                double *largest) {
    const row_span span = span_of(&matrix->pattern, row);
    double excess = 0;
    KRILL_FOR_SHARE (k, team, span) {
        const double size = magnitude(value_at(matrix, k));
        const bool is_diagonal = narrow_column(&matrix->pattern, k) == row;
        const double link = only_if(!is_diagonal, size);
        excess += link + only_if(is_diagonal, -0.2 * size);
        *largest = greater(link, *largest);
    }
    return sum_in(team, excess) > 0 && stored_at(matrix->out, row).re > 0;
}

/* Whether two rows have the same columns. */
KRILL_BODY bool repeats_row(const krill_csr *pattern, row_span before, row_span span,
                            row_team team) {
    int32_t differs = before.length != span.length;
    if (differs) span.length = 0;
    KRILL_FOR_SHARE (k, team, span)
        differs |=
            narrow_column(pattern, k) != narrow_column(pattern, k - span.begin + before.begin);
    return count_in(team, differs) == 0;
}

#endif
