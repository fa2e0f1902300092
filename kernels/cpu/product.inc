/* Products go a window at a time, with the rows in the inner loops, where they can be vectorized.
 * Each row still adds its own terms in order. */
#include "kernels/common/product.inc"

static void mirrored_window(const krill_packed *matrix, const scalar *restrict x,
                            scalar *restrict y, int64_t begin, int64_t end) {
    const scalar *values = matrix->values;
#pragma omp simd
    for (int64_t i = begin; i < end; i++) y[i] = times(values[i], x[i]);
    for (int32_t d = 1; d < matrix->width; d++) {
        values += matrix->pitch;
        const int64_t offset = matrix->offsets[d];
        const int64_t above_end = smaller(end, matrix->rows - offset);
#pragma omp simd
        for (int64_t i = begin; i < above_end; i++)
            y[i] = plus(y[i], times(values[i], x[i + offset]));
#pragma omp simd
        for (int64_t i = larger(begin, offset); i < end; i++)
            y[i] = plus(y[i], times(conjugate(values[i - offset]), x[i - offset]));
    }
}

static void sliced_slice(const krill_packed *matrix, const scalar *restrict x, scalar *restrict y,
                         int64_t begin, int64_t lanes) {
    const slot_span span = span_of_slot(matrix, begin);
    const scalar *values = (const scalar *)matrix->values + span.first;
    const int32_t *columns = matrix->columns + span.first;
    scalar sum[KRILL_SLICE];
    for (int64_t lane = 0; lane < lanes; lane++) sum[lane] = zero();
    for (int32_t j = 0; j < span.length; j++, values += KRILL_SLICE, columns += KRILL_SLICE)
        for (int64_t lane = 0; lane < lanes; lane++)
            sum[lane] = plus(sum[lane], times(values[lane], x[columns[lane]]));
    for (int64_t lane = 0; lane < lanes; lane++)
        y[row_of_sliced_slot(matrix, begin + lane)] = sum[lane];
}

/* Neighbouring rows of one shape read neighbouring elements of x. */
static void shaped_slice(const krill_packed *matrix, const scalar *restrict x, scalar *restrict y,
                         int64_t begin, int64_t lanes) {
    for (int64_t row = begin, run = 0; row < begin + lanes; row += run) {
        run = 1;
        while (row + run < begin + lanes && matrix->row_code[row + run] == matrix->row_code[row])
            run++;
        const slot_span span = span_of_slot(matrix, row);
        const int32_t *shape = shape_of_row(matrix, row);
        const scalar *values = (const scalar *)matrix->values + span.first;
        for (int64_t i = 0; i < run; i++) y[row + i] = zero();
        for (int64_t j = 0; j < span.length; j++) {
#pragma omp simd
            for (int64_t i = 0; i < run; i++)
                y[row + i] =
                    plus(y[row + i], times(values[j * KRILL_SLICE + i], x[row + shape[j] + i]));
        }
    }
}

static void product_window(const krill_packed *matrix, const scalar *x, scalar *y, int64_t begin,
                           int64_t end) {
    if (matrix->layout == KRILL_MIRRORED) {
        mirrored_window(matrix, x, y, begin, end);
        return;
    }
    for (int64_t slot = begin; slot < end; slot += KRILL_SLICE)
        (matrix->layout == KRILL_SHAPED ? shaped_slice : sliced_slice)(
            matrix, x, y, slot, smaller(KRILL_SLICE, end - slot));
}

static void product_piece(const void *shared, krill_piece *piece) {
    const krill_product_args *args = shared;
    const scalar *with = args->with;
    scalar *y = args->y;
    krill_totals totals = piece->totals;
    for (int64_t begin = piece->begin; begin < piece->end; begin += KRILL_WINDOW) {
        const int64_t end = smaller(begin + KRILL_WINDOW, piece->end);
        product_window(&args->matrix, args->x, y, begin, end);
        for (int64_t i = begin; with && i < end; i++) add_to_dot(totals.sums, with[i], y[i]);
    }
    piece->totals = totals;
}

KRILL_CPU_ENTRY(product, krill_cpu_reduce(count, product_piece, args, &args->outcome))
KRILL_CPU_EACH(residual)

static const krill_product_kernels product_kernels = {.product = product, .residual = residual};
