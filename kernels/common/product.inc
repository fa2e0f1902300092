/* The body of the extended product in kernels/product.h. It runs once or twice in a solve; the
 * plain products, which run in every iteration, are written for each back end. */

KRILL_BODY extended_sum mirrored_row(const krill_packed *matrix, const scalar *x, int64_t row) {
    extended_sum sum = extended_zero();
    for (int32_t d = 0; d < matrix->width; d++) {
        const scalar *values = (const scalar *)matrix->values + d * matrix->pitch;
        const int64_t above = smaller(row + matrix->offsets[d], matrix->rows - 1);
        const int64_t below = row - matrix->offsets[d];
        extended_add_product(&sum, widen(values[row]), widen(x[above]));
        if (d > 0 && below >= 0)
            extended_add_product(&sum, widen(conjugate(values[below])), widen(x[below]));
    }
    return sum;
}

KRILL_BODY extended_sum sliced_row(const krill_packed *matrix, const scalar *x, int64_t slot) {
    const slot_span span = span_of_slot(matrix, slot);
    const int32_t *shape = matrix->layout == KRILL_SHAPED ? shape_of_row(matrix, slot) : NULL;
    extended_sum sum = extended_zero();
    for (int64_t j = 0; j < span.length; j++) {
        const int64_t k = span.first + j * KRILL_SLICE;
        const int64_t column = shape ? slot + shape[j] : sliced_column(matrix, k);
        extended_add_product(&sum, widen(((const scalar *)matrix->values)[k]), widen(x[column]));
    }
    return sum;
}

KRILL_BODY void extended_product_at(const krill_extended_product_args *args, int64_t slot) {
    const krill_packed *matrix = &args->matrix;
    const scalar *x = (const scalar *)args->x;
    const int64_t row = row_of_slot(matrix, slot);
    const extended_sum sum = matrix->layout == KRILL_MIRRORED ? mirrored_row(matrix, x, slot)
                                                              : sliced_row(matrix, x, slot);
    ((scalar *)args->z)[row] = extended_axpby(value_of(args->alpha), sum, value_of(args->beta),
                                              (const scalar *)args->y + row);
}
