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
KRILL_CPU_WIDE_SUM(norm2)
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
