/* Products go a window at a time, with the rows in the inner loops, where they can be vectorized.
 * Each row still adds its own terms in order. Here `y` starts at the window's or slice's first row.
 */
#include "kernels/common/product.inc"

KRILL_BODY void mirrored_window(const krill_packed *matrix, const scalar *restrict x,
                                scalar *restrict y, int64_t begin, int64_t count) {
    const scalar *values = (const scalar *)matrix->values + begin;
    x += begin;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) y[i] = times(values[i], x[i]);
    for (int32_t d = 1; d < matrix->width; d++) {
        values += matrix->pitch;
        const int64_t offset = matrix->offsets[d];
        const int64_t with_above = smaller(count, matrix->rows - begin - offset);
#pragma omp simd
        for (int64_t i = 0; i < with_above; i++) y[i] = plus(y[i], times(values[i], x[i + offset]));
#pragma omp simd
        for (int64_t i = larger(0, offset - begin); i < count; i++)
            y[i] = plus(y[i], times(conjugate(values[i - offset]), x[i - offset]));
    }
}

/* Its rows lie anywhere in the window, so this `y` starts at the window's first. */
KRILL_BODY void sliced_slice(const krill_packed *matrix, const scalar *restrict x,
                             scalar *restrict y, int64_t begin, int64_t lanes) {
    const slot_span span = span_of_slot(matrix, begin);
    const scalar *values = (const scalar *)matrix->values + span.first;
    scalar sum[KRILL_SLICE];
    for (int64_t lane = 0; lane < KRILL_SLICE; lane++) sum[lane] = zero();
    for (int64_t j = 0, k = span.first; j < span.length; j++, k += KRILL_SLICE) {
        const int32_t base = matrix->bases[k / KRILL_SLICE];
        const uint16_t *low = matrix->low + k;
        KRILL_CPU_EITHER(
            base == KRILL_WIDE_LINE,
            KRILL_CPU_LANES(
                0, lanes,
                sum[i] =
                    plus(sum[i], times(values[i], x[column_origin(matrix, base, k + i) + low[i]]))))
        values += KRILL_SLICE;
    }
    for (int64_t lane = 0; lane < lanes; lane++) y[matrix->row_code[begin + lane]] = sum[lane];
}

/* Neighbouring rows of one shape read neighbouring elements of x. */
KRILL_BODY void shaped_slice(const krill_packed *matrix, const scalar *restrict x,
                             scalar *restrict y, int64_t begin, int64_t lanes) {
    const int64_t end = begin + lanes;
    for (int64_t row = begin, run = 0; row < end; row += run, y += run) {
        run = 1;
        while (row + run < end && matrix->row_code[row + run] == matrix->row_code[row]) run++;
        const slot_span span = span_of_slot(matrix, row);
        const int32_t *shape = shape_of_row(matrix, row);
        for (int64_t i = 0; i < run; i++) y[i] = zero();
        for (int64_t j = 0; j < span.length; j++) {
            const scalar *values = (const scalar *)matrix->values + span.first + j * KRILL_SLICE;
            const scalar *factors = x + row + shape[j];
#pragma omp simd
            for (int64_t i = 0; i < run; i++) y[i] = plus(y[i], times(values[i], factors[i]));
        }
    }
}

/* Returns the number of rows in the window. */
WIDE static int64_t product_window(const krill_packed *matrix, const scalar *x, scalar *y,
                                   int64_t begin) {
    const int64_t count = smaller(KRILL_WINDOW, matrix->rows - begin);
    if (matrix->layout == KRILL_MIRRORED) {
        mirrored_window(matrix, x, y, begin, count);
        return count;
    }
    for (int64_t i = 0; i < count; i += KRILL_SLICE) {
        const int64_t lanes = smaller(KRILL_SLICE, count - i);
        if (matrix->layout == KRILL_SHAPED)
            shaped_slice(matrix, x, y + i, begin + i, lanes);
        else
            sliced_slice(matrix, x, y, begin + i, lanes);
    }
    return count;
}

static void product_and_dot_piece(const void *shared, krill_piece *piece) {
    const krill_product_and_dot_args *args = shared;
    krill_lanes lanes = {{{0}}};
    for (int64_t begin = piece->begin; begin < piece->end; begin += KRILL_WINDOW) {
        const scalar *with = (const scalar *)args->with + begin;
        scalar *y = (scalar *)args->y + begin;
        const int64_t count = product_window(&args->matrix, args->x, y, begin);
        add_dots(with, y, count, &lanes);
    }
    krill_cpu_add_lanes(&lanes, &piece->totals);
}

static void product_piece(const void *shared, krill_piece *piece) {
    const krill_product_args *args = shared;
    const scalar alpha = value_of(args->alpha);
    const scalar beta = value_of(args->beta);
    scalar sums[KRILL_WINDOW] = {0};
    for (int64_t begin = piece->begin; begin < piece->end; begin += KRILL_WINDOW) {
        const scalar *y = (const scalar *)args->y + begin;
        scalar *z = (scalar *)args->z + begin;
        const int64_t count = product_window(&args->matrix, args->x, sums, begin);
        for (int64_t i = 0; i < count; i++) z[i] = plain_axpby(alpha, sums[i], beta, &y[i]);
    }
}

KRILL_CPU_ENTRY(product_and_dot,
                krill_cpu_reduce(count, product_and_dot_piece, args, &args->outcome))
KRILL_CPU_PLAIN(product)
KRILL_CPU_EACH(extended_product)

static const krill_product_kernels product_kernels = {
    .product_and_dot = product_and_dot, .product = product, .extended_product = extended_product};
