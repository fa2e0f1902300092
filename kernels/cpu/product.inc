/* Products go a window at a time, which is still in the cache when the rest is done to it. */
#include "kernels/common/product.inc"
#include "kernels/cpu/packed_rows.inc"

static void product_and_dot_piece(const void *shared, krill_piece *piece) {
    const krill_product_and_dot_args *args = shared;
    krill_lanes lanes = {{{0}}};
    const int64_t reach = reach_of_piece(&args->matrix, piece);
    for (int64_t begin = piece->begin; begin < piece->end; begin += KRILL_WINDOW) {
        fetch_frontier(args->x, begin, reach);
        const scalar *with = (const scalar *)args->with + begin;
        scalar *y = (scalar *)args->y + begin;
        for (int64_t i = 0; reach > 0 && i < KRILL_WINDOW; i += SCALARS_IN_A_LINE)
            fetch_early(y, i, sizeof *y);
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
    const int64_t reach = reach_of_piece(&args->matrix, piece);
    for (int64_t begin = piece->begin; begin < piece->end; begin += KRILL_WINDOW) {
        fetch_frontier(args->x, begin, reach);
        const scalar *y = (const scalar *)args->y + begin;
        scalar *z = (scalar *)args->z + begin;
        const int64_t count = product_window(&args->matrix, args->x, sums, begin);
        for (int64_t i = 0; i < count; i++) z[i] = plain_axpby(alpha, sums[i], beta, &y[i]);
    }
}

KRILL_BODY void add_to_parts(double *high, double *low, scalar a, scalar x) {
    extended_sum sum = {{*high}, {*low}};
    extended_add_product(&sum, widen(a), widen(x));
    *high = sum.high[0];
    *low = sum.low[0];
}

/* extended_product_at for a whole slice of real numbers, with its rows in the inner loops. */
KRILL_BODY void extended_slice(const krill_extended_product_args *args, int64_t begin) {
    enum { AHEAD = 8 * KRILL_SLICE };
    const krill_packed *matrix = &args->matrix;
    const scalar *x = args->x;
    const slot_span span = span_of_slot(matrix, begin);
    double high[KRILL_SLICE] = {0};
    double low[KRILL_SLICE] = {0};
    for (int64_t j = 0, k = span.first; j < span.length; j++, k += KRILL_SLICE) {
        scalar factors[KRILL_SLICE];
        fetch_slice(matrix->values, k + AHEAD);
        if (matrix->layout == KRILL_SHAPED) {
            for (int64_t i = 0; i < KRILL_SLICE; i++)
                factors[i] = x[begin + i + shape_of_row(matrix, begin + i)[j]];
        } else {
            const int32_t base = matrix->bases[(uint64_t)k / KRILL_SLICE];
            KRILL_CPU_EITHER(base == KRILL_WIDE_LINE,
                             for (int64_t i = 0; i < KRILL_SLICE; i++) factors[i] =
                                 x[column_origin(matrix, base, k + i) + matrix->low[k + i]])
        }
#pragma omp simd
        for (int64_t i = 0; i < KRILL_SLICE; i++)
            add_to_parts(&high[i], &low[i], ((const scalar *)matrix->values)[k + i], factors[i]);
    }
    for (int64_t i = 0; i < KRILL_SLICE; i++) {
        const int64_t row = row_of_slot(matrix, begin + i);
        ((scalar *)args->z)[row] =
            extended_axpby(value_of(args->alpha), (extended_sum){{high[i]}, {low[i]}},
                           value_of(args->beta), (const scalar *)args->y + row);
    }
}

FUSING static void extended_product_piece(const void *shared, krill_piece *piece) {
    const krill_extended_product_args args = *(const krill_extended_product_args *)shared;
    const int64_t end = piece->end;
    int64_t slot = piece->begin;
    if (!IS_COMPLEX && args.matrix.layout != KRILL_MIRRORED)
        for (; slot + KRILL_SLICE <= end; slot += KRILL_SLICE) extended_slice(&args, slot);
    for (; slot < end; slot++) extended_product_at(&args, slot);
}

KRILL_CPU_ENTRY(product_and_dot,
                krill_cpu_reduce(count, product_and_dot_piece, args, &args->outcome))
KRILL_CPU_PLAIN(product)
KRILL_CPU_PLAIN(extended_product)

static const krill_product_kernels product_kernels = {
    .product_and_dot = product_and_dot, .product = product, .extended_product = extended_product};
