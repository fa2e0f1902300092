/* The extended product of a packed matrix, a slice at a time. */
#include "kernels/sparse/prepared/packed_rows_cpu.inc"
#include "kernels/sparse/prepared/product.inc"

/* The totals of a slice of real rows, laid out for the inner loops. */
typedef struct slice_totals {
    double high[KRILL_SLICE], low[KRILL_SLICE], largest[KRILL_SLICE], terms[KRILL_SLICE];
} slice_totals;

KRILL_BODY row_total total_in_slice(const slice_totals *totals, int64_t i) {
    return (row_total){{{totals->high[i]}, {totals->low[i]}},
                       {totals->largest[i], totals->terms[i]}};
}

KRILL_BODY void add_to_row_of_slice(slice_totals *totals, bool is_plain, int64_t i, scalar entry,
                                    scalar x) {
    row_total total = total_in_slice(totals, i);
    if (is_plain) {
        total.sum.high[0] += real_dot(entry, x);
        extend_by(&total.extent, entry, x);
    } else {
        add_to_total(&total, entry, x);
        totals->low[i] = total.sum.low[0];
    }
    totals->high[i] = total.sum.high[0];
    totals->largest[i] = total.extent.largest;
    totals->terms[i] = total.extent.terms;
}

KRILL_BODY void add_to_slice(slice_totals *totals, bool is_plain, const scalar *entries,
                             const scalar *x) {
#pragma omp simd
    for (int64_t i = 0; i < KRILL_SLICE; i++)
        add_to_row_of_slice(totals, is_plain, i, entries[i], x[i]);
}

KRILL_BODY void add_sell_slice(const krill_packed *matrix, const scalar *x, int64_t begin,
                               bool is_plain, slice_totals *totals) {
    const slot_span span = span_of_slot(matrix, begin);
    for (int64_t j = 0, k = span.first; j < span.length; j++, k += KRILL_SLICE) {
        scalar factors[KRILL_SLICE];
        const int32_t base = matrix->bases[(uint64_t)k / KRILL_SLICE];
        fetch_later_line(matrix->values, k);
        KRILL_CPU_EITHER(base == KRILL_WIDE_LINE,
                         for (int64_t i = 0; i < KRILL_SLICE; i++) factors[i] =
                             x[column_origin(matrix, base, k + i) + matrix->low[k + i]])
        add_to_slice(totals, is_plain, (const scalar *)matrix->values + k, factors);
    }
}

/* Rows of the usual shape read neighbouring elements of x, and the others are put in afterwards. */
KRILL_BODY void add_ell_slice(const krill_packed *matrix, const scalar *x, int64_t begin,
                              bool is_plain, slice_totals *totals) {
    const slot_span span = span_of_slot(matrix, begin);
    const uint8_t *codes = matrix->row_code + begin;
    const int64_t usual = usual_lane(codes);
    uint8_t others[KRILL_SLICE];
    int32_t count = 0;
    for (int32_t first = 0; first < KRILL_SLICE; first += 8) {
        if (all_eight_are(codes + first, codes[usual])) continue;
        for (int32_t i = first; i < first + 8; i++) {
            others[count] = (uint8_t)i;
            count += codes[i] != codes[usual];
        }
    }
    const int32_t *shape = shape_of_row(matrix, begin + usual);
    if (span.length > 0) {
        fetch_slice(x, begin + shape[0] + KRILL_WINDOW);
        fetch_slice(x, begin + shape[span.length - 1] + KRILL_WINDOW);
    }
    fetch_slice(x, begin + KRILL_WINDOW);
    for (int64_t j = 0, k = span.first; j < span.length; j++, k += KRILL_SLICE) {
        scalar gathered[KRILL_SLICE];
        const scalar *factors = gathered;
        const int64_t first = begin + shape[j];
        fetch_later_line(matrix->values, k);
        if (first < 0 || first + KRILL_SLICE > matrix->rows) {
            for (int64_t i = 0; i < KRILL_SLICE; i++)
                gathered[i] = x[begin + i + shape_of_row(matrix, begin + i)[j]];
        } else if (count > 0) {
#pragma omp simd
            for (int64_t i = 0; i < KRILL_SLICE; i++) gathered[i] = x[first + i];
            for (const uint8_t *i = others; i < others + count; i++)
                gathered[*i] = x[begin + *i + shape_of_row(matrix, begin + *i)[j]];
        } else {
            factors = x + first;
        }
        add_to_slice(totals, is_plain, (const scalar *)matrix->values + k, factors);
    }
}

/* For a slice whose diagonals all stay within the matrix. */
KRILL_BODY void add_dia_slice(const krill_packed *matrix, const scalar *x, int64_t begin,
                              bool is_plain, slice_totals *totals) {
    fetch_slice(x, begin + matrix->offsets[matrix->width - 1] + KRILL_WINDOW);
    for (int32_t d = 0; d < matrix->width; d++) {
        const scalar *values = (const scalar *)matrix->values + d * matrix->pitch + begin;
        const int64_t offset = matrix->offsets[d];
        fetch_slice(values, KRILL_WINDOW);
        if (d == 0) {
            add_to_slice(totals, is_plain, values, x + begin);
            continue;
        }
#pragma omp simd
        for (int64_t i = 0; i < KRILL_SLICE; i++) {
            add_to_row_of_slice(totals, is_plain, i, values[i], x[begin + i + offset]);
            add_to_row_of_slice(totals, is_plain, i, values[i - offset], x[begin + i - offset]);
        }
    }
}

KRILL_BODY void add_slice(const krill_product_args *product, int64_t begin, bool is_plain,
                          slice_totals *totals) {
    const krill_packed *matrix = &product->matrix;
    /* Plain zeros would become a string instruction, which the first loads must wait for. */
#pragma omp simd
    for (int64_t i = 0; i < KRILL_SLICE; i++)
        totals->high[i] = totals->low[i] = totals->largest[i] = totals->terms[i] = -0.0;
    if (matrix->layout == KRILL_SYMMETRIC_DIA)
        add_dia_slice(matrix, product->x, begin, is_plain, totals);
    else if (matrix->layout == KRILL_PATTERN_ELL)
        add_ell_slice(matrix, product->x, begin, is_plain, totals);
    else
        add_sell_slice(matrix, product->x, begin, is_plain, totals);
}

/* Returns whether plain sums would leave the row's residual under six digits. */
KRILL_BODY int64_t finish_residual_row(const slice_totals *totals, bool is_plain, int64_t i,
                                       const scalar *b, scalar *r, krill_row_sizes *sizes) {
    const row_total total = total_in_slice(totals, i);
    const krill_row_sizes found = sizes_of(total.extent, b[i]);
    sizes[i].largest = found.largest;
    sizes[i].terms = found.terms;
    r[i] = is_plain ? minus(b[i], make_scalar((real)total.sum.high[0], 0))
                    : extended_axpby(make_scalar(-1, 0), total.sum, make_scalar(1, 0), b + i);
    return rough_magnitude(r[i]) < 0x1p-32 * total.extent.terms;
}

/* finish_slot for b - A x with sizes, after its sums. Returns whether any row is so small, and then
 * has stored nothing if it `is_plain`. */
KRILL_BODY bool residual_slice(const krill_extended_product_args *args, int64_t begin,
                               bool is_plain) {
    const krill_packed *matrix = &args->product.matrix;
    const bool is_apart = matrix->layout == KRILL_SELL;
    slice_totals totals;
    scalar gathered[KRILL_SLICE], r[KRILL_SLICE];
    krill_row_sizes sizes[KRILL_SLICE];
    for (int64_t i = 0; is_apart && i < KRILL_SLICE; i++)
        gathered[i] = ((const scalar *)args->product.y)[row_of_sell_slot(matrix, begin + i)];
    const scalar *b = is_apart ? gathered : (const scalar *)args->product.y + begin;
    fetch_slice(args->product.y, begin + KRILL_WINDOW);
    fetch_slice(args->product.z, begin + KRILL_WINDOW);
    for (int64_t i = 0; i < KRILL_SLICE; i += KRILL_CACHE_LINE / sizeof *sizes)
        fetch_early(args->sizes, begin + KRILL_WINDOW + i, sizeof *sizes);
    add_slice(&args->product, begin, is_plain, &totals);
    int64_t is_small = 0;
    for (int64_t i = 0; i < KRILL_SLICE; i++)
        is_small |= finish_residual_row(&totals, is_plain, i, b, r, sizes);
    if (is_plain && is_small) return true;

    scalar *z = args->product.z;
    for (int64_t i = 0; is_apart && i < KRILL_SLICE; i++) {
        z[row_of_sell_slot(matrix, begin + i)] = r[i];
        args->sizes[own_row_of_slot(matrix, begin + i)] = sizes[i];
    }
    if (is_apart) return is_small;
    __builtin_memcpy(z + begin, r, sizeof r);
    __builtin_memcpy(args->sizes + begin, sizes, sizeof sizes);
    return is_small;
}

/* extended_product_at for a whole slice of real numbers, with its rows in the inner loops. A
 * residual tries plain sums first, unless they would not have done for the last slice. */
KRILL_BODY void extended_slice(const krill_extended_product_args *args, int64_t begin,
                               bool *was_small) {
    const krill_product_args *product = &args->product;
    if (args->sizes && real_part(value_of(product->alpha)) == -1 &&
        real_part(value_of(product->beta)) == 1) {
        if (!IS_DOUBLE || !args->is_whole || *was_small || residual_slice(args, begin, true))
            *was_small = residual_slice(args, begin, false);
        return;
    }
    slice_totals totals;
    add_slice(product, begin, false, &totals);
    for (int64_t i = 0; i < KRILL_SLICE; i++)
        finish_slot(args, begin + i, total_in_slice(&totals, i));
}

KRILL_CPU_FUSING static void extended_product_piece(const void *shared, krill_piece *piece) {
    const krill_extended_product_args args = *(const krill_extended_product_args *)shared;
    const krill_packed *matrix = &args.product.matrix;
    const int64_t reach =
        matrix->layout == KRILL_SYMMETRIC_DIA ? matrix->offsets[matrix->width - 1] : 0;
    bool was_small = false;
    for (int64_t begin = piece->begin; begin < piece->end; begin += KRILL_SLICE) {
        const int64_t end = smaller(begin + KRILL_SLICE, piece->end);
        if (end - begin == KRILL_SLICE && begin >= reach && end + reach <= matrix->rows &&
            !IS_COMPLEX)
            extended_slice(&args, begin, &was_small);
        else
            for (int64_t slot = begin; slot < end; slot++) extended_product_at(&args, slot);
    }
}
