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

FUSING static void extended_product_piece(const void *shared, krill_piece *piece) {
    const krill_extended_product_args args = *(const krill_extended_product_args *)shared;
    for (int64_t slot = piece->begin, end = piece->end; slot < end; slot++)
        extended_product_at(&args, slot);
}

KRILL_CPU_ENTRY(product_and_dot,
                krill_cpu_reduce(count, product_and_dot_piece, args, &args->outcome))
KRILL_CPU_PLAIN(product)
KRILL_CPU_PLAIN(extended_product)

static const krill_product_kernels product_kernels = {
    .product_and_dot = product_and_dot, .product = product, .extended_product = extended_product};
