#include "kernels/vector/dots_cpu.inc"
#include "kernels/vector/vector.inc"

static void dot_piece(const void *shared, krill_piece *piece) {
    const krill_dot_args *args = shared;
    krill_lanes lanes = {{{0}}};
    add_dots((const scalar *)args->x + piece->begin, (const scalar *)args->y + piece->begin,
             piece->end - piece->begin, &lanes);
    krill_cpu_add_lanes(&lanes, &piece->totals);
}

KRILL_CPU_WIDE static void axpby_piece(const void *shared, krill_piece *piece) {
    const krill_axpby_args args = *(const krill_axpby_args *)shared;
    const scalar alpha = value_of(args.alpha);
    const scalar beta = value_of(args.beta);
    const scalar *x = args.x;
    const scalar *y = args.y;
    scalar *z = args.z;
    KRILL_CPU_EITHER(
        is_zero(alpha),
        KRILL_CPU_EITHER(is_zero(beta),
                         KRILL_CPU_LANES(piece->begin, piece->end,
                                         z[i] = plain_axpby(alpha, is_zero(alpha) ? zero() : x[i],
                                                            beta, is_zero(beta) ? NULL : &y[i]))))
}

typedef krill_norm2_args krill_plain_squares_args;

KRILL_BODY void plain_squares_at(const krill_norm2_args *args, int64_t i, double *sums) {
    const scalar x = ((const scalar *)args->x)[i];
    sums[KRILL_ORDINARY_SQUARES] += real_dot(x, x);
}

KRILL_CPU_WIDE_LOOP(plain_squares, true, true, plain_squares_at(args, i, totals.sums))
KRILL_CPU_WIDE_LOOP(norm2, true, true, norm2_at(args, i, totals.sums))

/* Blue's scaled squares underflow in every lane that does not need them, which is slow. A plain sum
 * in this range has had no huge element, and has lost nothing of weight from tiny ones. */
static void squares_piece(const void *shared, krill_piece *piece) {
    const krill_totals before = piece->totals;
    plain_squares_piece(shared, piece);
    const double added =
        piece->totals.sums[KRILL_ORDINARY_SQUARES] - before.sums[KRILL_ORDINARY_SQUARES];
    if (added > 0x1p-800 && added < 0x1p900) return;
    piece->totals = before;
    norm2_piece(shared, piece);
}

KRILL_CPU_KERNEL(dot, krill_cpu_reduce(count, dot_piece, args, &args->outcome))
KRILL_CPU_EACH(fill_hashed)
KRILL_CPU_KERNEL(axpby, krill_cpu_run(count, axpby_piece, args))
KRILL_CPU_WIDE_EACH(multiply)
KRILL_CPU_WIDE_EACH(add_elements)
KRILL_CPU_WIDE_EACH(subtract_elements)
KRILL_CPU_WIDE_EACH(divide_elements)
KRILL_CPU_WIDE_SUM(unconjugated_dot)
KRILL_CPU_WIDE_SUM(sum_elements)
KRILL_CPU_WIDE_SUM(norm1)
KRILL_CPU_KERNEL(norm2, krill_cpu_reduce(count, squares_piece, args, &args->outcome))
KRILL_CPU_WIDE_MAX(norm_max)
KRILL_CPU_EACH(round_result)

const krill_vector_kernels KRILL_TYPED(vector) = {.fill_hashed = fill_hashed,
                                                  .axpby = axpby,
                                                  .multiply = multiply,
                                                  .add_elements = add_elements,
                                                  .subtract_elements = subtract_elements,
                                                  .divide_elements = divide_elements,
                                                  .dot = dot,
                                                  .unconjugated_dot = unconjugated_dot,
                                                  .sum_elements = sum_elements,
                                                  .norm1 = norm1,
                                                  .norm2 = norm2,
                                                  .norm_max = norm_max,
                                                  .round_result = round_result};
