/* Reading a krill_scaled matrix. */

KRILL_BODY scalar value_at(const krill_scaled *matrix, int64_t k) {
    return ((const scalar *)matrix->values)[k];
}

/* Zero if it is not stored. */
KRILL_BODY scalar element_at(const krill_scaled *matrix, int64_t row, int64_t column) {
    const row_span span = span_of(&matrix->pattern, row);
    const krill_indices columns = {matrix->pattern.columns.data, 0, 0};
    const int64_t end = span.begin + span.length;
    const int64_t k = lower_bound(columns, span.begin, end, column);
    return k < end && index_at(columns, k) == column ? value_at(matrix, k) : zero();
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
