/* The products of a window of packed rows. Rows are in the inner loops, where they can be
 * vectorized, and each still adds its own terms in order. `y` starts at the window's first row. */

enum { SCALARS_IN_A_LINE = KRILL_CACHE_LINE / sizeof(scalar), TWO_WINDOWS = 2 * KRILL_WINDOW };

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

/* Away from the first and last rows, a few rows at a time take all diagonals, in registers. */
KRILL_BODY void inner_mirrored_window(const krill_packed *matrix, const scalar *restrict x,
                                      scalar *restrict y, int64_t begin) {
    enum { ROWS = 2 * SCALARS_IN_A_LINE };
    for (int64_t row = begin; row < begin + KRILL_WINDOW; row += ROWS, y += ROWS) {
        const scalar *values = (const scalar *)matrix->values + row;
        scalar sum[ROWS];
#pragma GCC unroll 32
        for (int64_t i = 0; i < ROWS; i++) sum[i] = times(values[i], x[row + i]);
        for (int32_t d = 1; d < matrix->width; d++) {
            values += matrix->pitch;
            const int64_t offset = matrix->offsets[d];
            const scalar *above = x + row + offset;
            const scalar *below = x + row - offset;
            const scalar *twins = values - offset;
#pragma GCC unroll 32
            for (int64_t i = 0; i < ROWS; i++)
                sum[i] = plus(plus(sum[i], times(values[i], above[i])),
                              times(conjugate(twins[i]), below[i]));
        }
#pragma GCC unroll 32
        for (int64_t i = 0; i < ROWS; i++) y[i] = sum[i];
    }
}

/* sum += values x[low], for a whole line. Compilers gather slowly unless told how. */
KRILL_BODY void add_line(scalar *sum, const scalar *values, const scalar *x, const uint16_t *low) {
#if IS_COMPLEX
    for (int64_t i = 0; i < KRILL_SLICE; i++) sum[i] = plus(sum[i], times(values[i], x[low[i]]));
#else
    typedef real quad __attribute__((vector_size(4 * sizeof(real)), aligned(sizeof(real))));
    /* This hides where x came from, or its base would be added to each column in turn. */
    x = __builtin_assume_aligned(x, sizeof(real));
#pragma GCC unroll 8
    for (int64_t i = 0; i < KRILL_SLICE; i += 4) {
        const quad factors = {x[low[i]], x[low[i + 1]], x[low[i + 2]], x[low[i + 3]]};
        *(quad *)(sum + i) += *(const quad *)(values + i) * factors;
    }
#endif
}

KRILL_BODY void sliced_slice(const krill_packed *matrix, const scalar *restrict x,
                             scalar *restrict y, int64_t begin, int64_t lanes) {
    enum { AHEAD = 6 * KRILL_SLICE };
    const slot_span span = span_of_slot(matrix, begin);
    const scalar *values = matrix->values;
    scalar sum[KRILL_SLICE];
#pragma GCC unroll 32
    for (int64_t i = 0; i < KRILL_SLICE; i++) sum[i] = zero();
    for (int64_t j = 0, k = span.first; j < span.length; j++, k += KRILL_SLICE) {
        const int32_t base = matrix->bases[(uint64_t)k / KRILL_SLICE];
        const uint16_t *low = matrix->low + k;
        fetch_early(low, AHEAD, sizeof *low);
#pragma GCC unroll 8
        for (int64_t i = 0; i < KRILL_SLICE; i += SCALARS_IN_A_LINE)
            fetch_early(values, k + AHEAD + i, sizeof *values);
        if (base != KRILL_WIDE_LINE && lanes == KRILL_SLICE) {
            add_line(sum, values + k, x + base, low);
            continue;
        }
        for (int64_t i = 0; i < lanes; i++)
            sum[i] =
                plus(sum[i], times(values[k + i], x[column_origin(matrix, base, k + i) + low[i]]));
    }
    for (int64_t lane = 0; lane < lanes; lane++) y[matrix->row_code[begin + lane]] = sum[lane];
}

/* Neighbouring rows of one shape read neighbouring elements of x. `rows` is a constant. */
enum { SHAPED_ROWS = 8 };
KRILL_BODY void shaped_rows(const krill_packed *matrix, const scalar *restrict x,
                            scalar *restrict y, int64_t row, int64_t rows) {
    const slot_span span = span_of_slot(matrix, row);
    const int32_t *shape = shape_of_row(matrix, row);
    const scalar *values = (const scalar *)matrix->values + span.first;
    scalar sum[SHAPED_ROWS] = {0};
    for (int64_t j = 0; j < span.length; j++, values += KRILL_SLICE) {
        const scalar *factors = x + row + shape[j];
        if (rows > 1) fetch_early(values, TWO_WINDOWS, sizeof *values);
#pragma GCC unroll 8
        for (int64_t i = 0; i < rows; i++) sum[i] = plus(sum[i], times(values[i], factors[i]));
    }
#pragma GCC unroll 8
    for (int64_t i = 0; i < rows; i++) y[i] = sum[i];
}

KRILL_BODY bool have_one_shape(const uint8_t *codes) {
    uint64_t eight = 0;
    __builtin_memcpy(&eight, codes, sizeof eight);
    return eight == codes[0] * UINT64_C(0x0101010101010101);
}

KRILL_BODY void shaped_window(const krill_packed *matrix, const scalar *x, scalar *y, int64_t begin,
                              int64_t count) {
    for (int64_t first = 0; first < count; first += SHAPED_ROWS) {
        if (first + SHAPED_ROWS <= count && have_one_shape(matrix->row_code + begin + first))
            shaped_rows(matrix, x, y + first, begin + first, SHAPED_ROWS);
        else
            for (int64_t i = first; i < smaller(first + SHAPED_ROWS, count); i++)
                shaped_rows(matrix, x, y + i, begin + i, 1);
    }
}

/* Returns the number of rows in the window. */
WIDE static int64_t product_window(const krill_packed *shared, const scalar *restrict x,
                                   scalar *restrict y, int64_t begin) {
    const krill_packed matrix = *shared;
    const int64_t count = smaller(KRILL_WINDOW, matrix.rows - begin);
    if (matrix.layout == KRILL_SHAPED) {
        shaped_window(&matrix, x, y, begin, count);
    } else if (matrix.layout == KRILL_MIRRORED) {
        const int64_t reach = matrix.offsets[matrix.width - 1];
        if (begin >= reach && begin + KRILL_WINDOW + reach <= matrix.rows)
            inner_mirrored_window(&matrix, x, y, begin);
        else
            mirrored_window(&matrix, x, y, begin, count);
    } else {
        for (int64_t i = 0; i < count; i += KRILL_SLICE)
            sliced_slice(&matrix, x, y, begin + i, smaller(KRILL_SLICE, count - i));
    }
    return count;
}

/* How far right of the diagonal the entries of a piece's sliced rows reach, by a sample. They meet
 * new elements of x there, in an order that the processor cannot foresee. */
static int64_t reach_of_piece(const krill_packed *matrix, const krill_piece *piece) {
    if (matrix->layout != KRILL_SLICED) return 0;
    int64_t reach = 0;
    const int64_t middle = piece->begin + KRILL_WINDOW / 2; /* where rows are little padded */
    const int64_t end = smaller(piece->end, middle + KRILL_SLICE);
    for (int64_t slot = middle - KRILL_SLICE; slot + KRILL_SLICE <= end; slot += KRILL_SLICE) {
        const slot_span span = span_of_slot(matrix, slot);
        const int64_t last_line = span.first + (int64_t)(span.length - 1) * KRILL_SLICE;
        for (int64_t i = 0; i < KRILL_SLICE && span.length > 0; i++)
            reach = larger(reach, sliced_column(matrix, last_line + i) -
                                      row_of_sliced_slot(matrix, slot + i));
    }
    return reach;
}

/* Asks for the elements of x that the next window will be the first to read. */
KRILL_BODY void fetch_frontier(const scalar *x, int64_t begin, int64_t reach) {
    for (int64_t i = 0; reach > 0 && i < KRILL_WINDOW; i += SCALARS_IN_A_LINE)
        fetch_early(x, begin + reach + TWO_WINDOWS + i, sizeof *x);
}
