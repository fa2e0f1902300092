/* The body of the extended product in product.h. It runs once or twice in a
 * solve; the plain products, which run in every iteration, are written for each back end. */
#include "kernels/sparse/prepared/extents.inc"
#include "kernels/sparse/prepared/product.h"
#include "kernels/sparse/prepared/slices.h"
#include "kernels/sparse/spmv/extended.inc"

typedef struct row_total {
    extended_sum sum;
    row_extent extent;
} row_total;

KRILL_BODY void add_to_total(row_total *total, scalar entry, scalar x) {
    extended_add_product(&total->sum, widen(entry), widen(x));
    extend_by(&total->extent, entry, x);
}

KRILL_BODY void add_dia_row(const krill_packed *matrix, const scalar *x, int64_t row,
                            row_total *total) {
    for (int32_t d = 0; d < matrix->width; d++) {
        const scalar *values = (const scalar *)matrix->values + d * matrix->pitch;
        const int64_t above = smaller(row + matrix->offsets[d], matrix->rows - 1);
        const int64_t below = row - matrix->offsets[d];
        add_to_total(total, values[row], x[above]);
        if (d > 0 && below >= 0) add_to_total(total, conjugate(values[below]), x[below]);
    }
}

KRILL_BODY void add_sell_row(const krill_packed *matrix, const scalar *x, int64_t slot,
                             row_total *total) {
    const slot_span span = span_of_slot(matrix, slot);
    const int32_t *shape = matrix->layout == KRILL_PATTERN_ELL ? shape_of_row(matrix, slot) : NULL;
    enum { AT_ONCE = KRILL_ON_GPU ? 4 : 1 };
    for (int64_t first = 0; first < span.length; first += AT_ONCE) {
        scalar entry[AT_ONCE], factor[AT_ONCE];
        int64_t column[AT_ONCE];
        for (int32_t u = 0; u < AT_ONCE; u++) {
            const int64_t j = smaller(first + u, span.length - 1);
            const int64_t k = span.first + j * KRILL_SLICE;
            entry[u] = ((const scalar *)matrix->values)[k];
            column[u] = shape ? slot + shape[j] : sell_column(matrix, k);
        }
        for (int32_t u = 0; u < AT_ONCE; u++) factor[u] = x[column[u]];
        for (int32_t u = 0; u < AT_ONCE; u++)
            if (first + u < span.length) add_to_total(total, entry[u], factor[u]);
    }
}

KRILL_BODY void finish_slot(const krill_extended_product_args *args, int64_t slot,
                            row_total total) {
    const krill_product_args *product = &args->product;
    const int64_t row = row_of_slot(&product->matrix, slot);
    const scalar *y = (const scalar *)product->y + row;
    if (args->sizes)
        args->sizes[own_row_of_slot(&product->matrix, slot)] = sizes_of(total.extent, *y);
    ((scalar *)product->z)[row] =
        extended_axpby(value_of(product->alpha), total.sum, value_of(product->beta), y);
}

KRILL_BODY void extended_product_at(const krill_extended_product_args *args, int64_t slot) {
    const krill_packed *matrix = &args->product.matrix;
    const scalar *x = (const scalar *)args->product.x;
    row_total total = {extended_zero(), {0, 0}};
    if (matrix->layout == KRILL_SYMMETRIC_DIA)
        add_dia_row(matrix, x, slot, &total);
    else
        add_sell_row(matrix, x, slot, &total);
    finish_slot(args, slot, total);
}

KRILL_BODY void finish_listed_rows_at(const krill_finish_listed_rows_args *args, int64_t i) {
    if (is_skipped(args->skip)) return;
    const scalar value = ((const scalar *)args->from)[i];
    scalar *to = (scalar *)args->to + args->list[i];
    *to = args->weight ? plus(*to, scaled((real)*args->weight, value)) : value;
    if (args->sizes) args->sizes[args->list[i]] = args->listed_sizes[i];
}
