/* The product of one row of a packed matrix. Memory is kept busy by issuing several loads before
 * using any. */
#include "kernels/sparse/prepared/slices.h"

KRILL_BODY scalar dia_product(const krill_packed &matrix, const scalar *x, int64_t row) {
    constexpr int32_t AT_ONCE = sizeof(scalar) > sizeof(double) ? 1 : 3;
    const auto before = static_cast<int32_t>(row);
    const auto after = static_cast<int32_t>(matrix.rows - 1 - row);
    const scalar *values = static_cast<const scalar *>(matrix.values) + row;
    x += row;
    scalar sum = times(*values, *x);
#pragma unroll 1
    for (int32_t d = 1; d < matrix.width; d += AT_ONCE) {
        scalar upper[AT_ONCE], above[AT_ONCE], lower[AT_ONCE], below[AT_ONCE];
        for (int32_t u = 0; u < AT_ONCE; u++) {
            const int32_t offset = d + u < matrix.width ? matrix.offsets[d + u] : INT32_MAX;
            const scalar *diagonal = values + (d + u) * matrix.pitch;
            upper[u] = offset <= after ? *diagonal : zero();
            above[u] = offset <= after ? x[offset] : zero();
            lower[u] = offset <= before ? diagonal[-offset] : zero();
            below[u] = offset <= before ? x[-offset] : zero();
        }
        for (int32_t u = 0; u < AT_ONCE; u++)
            sum = plus(plus(sum, times(upper[u], above[u])), times(conjugate(lower[u]), below[u]));
    }
    return sum;
}

KRILL_BODY scalar ell_product(const krill_packed &matrix, const scalar *x, int64_t row) {
    constexpr int32_t AT_ONCE = 4, BATCH = AT_ONCE * KRILL_SLICE;
    const slot_span span = span_of_slot(&matrix, row);
    const scalar *values = static_cast<const scalar *>(matrix.values) + span.first;
    const int32_t *shape = shape_of_row(&matrix, row);
    x += row;
    scalar sum = zero();
#pragma unroll 1
    for (int32_t left = span.length; left > 0; left -= AT_ONCE) {
        scalar value[AT_ONCE], factor[AT_ONCE];
        for (int32_t u = 0, k = 0; u < AT_ONCE; u++, k += KRILL_SLICE)
            value[u] = u < left ? load_once(values + k) : zero();
        for (int32_t u = 0; u < AT_ONCE; u++) factor[u] = x[u < left ? shape[u] : 0];
        for (int32_t u = 0; u < AT_ONCE; u++) sum = plus(sum, times(value[u], factor[u]));
        values += BATCH;
        shape += AT_ONCE;
    }
    return sum;
}

/* Columns are fetched a batch ahead, so that x is gathered while the values are on their way. Only
 * every RUN-th is read, and the rest follow it. */
template <int32_t RUN, int32_t RUNS>
KRILL_BODY scalar product_of_runs(const krill_packed &matrix, const scalar *x, slot_span span) {
    constexpr int32_t AT_ONCE = RUN * RUNS, BATCH = AT_ONCE * KRILL_SLICE;
    const scalar *values = static_cast<const scalar *>(matrix.values) + span.first;
    const uint16_t *low = matrix.low + span.first;
    const int32_t *bases = matrix.bases + static_cast<uint64_t>(span.first) / KRILL_SLICE;
    int32_t base[RUNS], column[RUNS];
    const auto fetch_columns = [&](int32_t first, int32_t end) {
        for (int32_t r = 0; r < RUNS; r++) {
            const int32_t j = first + r * RUN, k = j * KRILL_SLICE;
            base[r] = j < end ? bases[j] : 0;
            column[r] = j < end ? load_once(low + k) : 0;
        }
    };
    fetch_columns(0, span.length);
    scalar sum = zero();
#pragma unroll 1
    for (int32_t left = span.length; left > 0; left -= AT_ONCE) {
        scalar value[AT_ONCE], factor[AT_ONCE];
        for (int32_t u = 0, k = 0; u < AT_ONCE; u++, k += KRILL_SLICE)
            value[u] = u - u % RUN < left ? load_once(values + k) : zero();
        for (int32_t r = 0, k = 0; r < RUNS; r++, k += RUN * KRILL_SLICE)
            column[r] += column_origin(&matrix, base[r], low - matrix.low + k);
        for (int32_t u = 0; u < AT_ONCE; u++)
            factor[u] = (x + static_cast<uint32_t>(column[u / RUN]))[u % RUN];
        fetch_columns(AT_ONCE, left);
        for (int32_t u = 0; u < AT_ONCE; u++) sum = plus(sum, times(value[u], factor[u]));
        values += BATCH;
        low += BATCH;
        bases += AT_ONCE;
    }
    return sum;
}

template <bool MAY_HAVE_RUNS>
KRILL_BODY scalar sell_product(const krill_packed &matrix, const scalar *x, int64_t slot) {
    constexpr int32_t RUNS = sizeof(scalar) > sizeof(double)  ? 1
                             : sizeof(scalar) > sizeof(float) ? 2
                                                              : 3;
    const slot_span span = span_of_slot(&matrix, slot);
    if (MAY_HAVE_RUNS && matrix.has_runs &&
        matrix.has_runs[static_cast<uint64_t>(slot) / KRILL_SLICE])
        return product_of_runs<KRILL_RUN, RUNS>(matrix, x, span);
    return product_of_runs<1, 4>(matrix, x, span);
}

template <krill_layout LAYOUT>
KRILL_BODY int64_t row_in(const krill_packed &matrix, int64_t slot) {
    return LAYOUT == KRILL_SELL ? row_of_sell_slot(&matrix, slot) : slot;
}

/* The way for runs slows the other by its mere presence, so a kernel may leave it out. */
template <krill_layout LAYOUT, bool MAY_HAVE_RUNS = true>
KRILL_BODY scalar row_product(const krill_packed &matrix, const void *x, int64_t slot) {
    if constexpr (LAYOUT == KRILL_SYMMETRIC_DIA)
        return dia_product(matrix, static_cast<const scalar *>(x), slot);
    else if constexpr (LAYOUT == KRILL_PATTERN_ELL)
        return ell_product(matrix, static_cast<const scalar *>(x), slot);
    else
        return sell_product<MAY_HAVE_RUNS>(matrix, static_cast<const scalar *>(x), slot);
}
