/* The bodies of vector.h. */
#include "kernels/runtime/scalar.inc"
#include "kernels/vector/vector_norm.h"

KRILL_BODY void fill_hashed_at(const krill_fill_hashed_args *args, int64_t i) {
    const uint64_t bits = mix_bits(mix_bits(args->seed + 1) + (uint64_t)i);
    ((scalar *)args->x)[i] = make_scalar((real)(bits >> 40U) * (real)0x1p-23 - 1, 0);
}

/* Both loads come before any arithmetic, so that they are under way together. */
KRILL_BODY void axpby_at(const krill_axpby_args *args, int64_t i) {
    const scalar alpha = value_of(args->alpha);
    const scalar beta = value_of(args->beta);
    const scalar x = is_zero(alpha) ? zero() : ((const scalar *)args->x)[i];
    const scalar y = is_zero(beta) ? zero() : ((const scalar *)args->y)[i];
    ((scalar *)args->z)[i] = plain_axpby(alpha, x, beta, &y);
}

KRILL_BODY void multiply_at(const krill_multiply_args *args, int64_t i) {
    ((scalar *)args->z)[i] = times(((const scalar *)args->x)[i], ((const scalar *)args->y)[i]);
}

KRILL_BODY void add_elements_at(const krill_add_elements_args *args, int64_t i) {
    ((scalar *)args->z)[i] = plus(((const scalar *)args->x)[i], ((const scalar *)args->y)[i]);
}

KRILL_BODY void subtract_elements_at(const krill_subtract_elements_args *args, int64_t i) {
    ((scalar *)args->z)[i] = minus(((const scalar *)args->x)[i], ((const scalar *)args->y)[i]);
}

KRILL_BODY void divide_elements_at(const krill_divide_elements_args *args, int64_t i) {
    const scalar x = ((const scalar *)args->x)[i];
    const scalar y = ((const scalar *)args->y)[i];
    ((scalar *)args->z)[i] = IS_COMPLEX ? narrow(number_over(widen(x), widen(y)))
                                        : make_scalar(real_part(x) / real_part(y), 0);
}

KRILL_BODY void dot_at(const krill_dot_args *args, int64_t i, double *sums) {
    add_to_dot(sums, ((const scalar *)args->x)[i], ((const scalar *)args->y)[i]);
}

KRILL_BODY void unconjugated_dot_at(const krill_unconjugated_dot_args *args, int64_t i,
                                    double *sums) {
    add_to_dot(sums, conjugate(((const scalar *)args->x)[i]), ((const scalar *)args->y)[i]);
}

KRILL_BODY void sum_elements_at(const krill_sum_elements_args *args, int64_t i, double *sums) {
    const krill_number x = widen(((const scalar *)args->x)[i]);
    sums[KRILL_DOT_RE] += x.re;
    if (IS_COMPLEX) sums[KRILL_DOT_IM] += x.im;
}

KRILL_BODY void norm1_at(const krill_norm1_args *args, int64_t i, double *sums) {
    sums[0] += magnitude(((const scalar *)args->x)[i]);
}

/* Blue's method. The bounds leave room for 2^60 terms, and a NaN counts as ordinary. */
KRILL_BODY void add_square(double *sums, double value) {
    const double size = fabs(value);
    if (size > 0x1p480)
        sums[KRILL_HUGE_SQUARES] += (size * 0x1p-600) * (size * 0x1p-600);
    else if (size < 0x1p-480)
        sums[KRILL_TINY_SQUARES] += (size * 0x1p600) * (size * 0x1p600);
    else
        sums[KRILL_ORDINARY_SQUARES] += size * size;
}

KRILL_BODY void norm2_at(const krill_norm2_args *args, int64_t i, double *sums) {
    const krill_number x = widen(((const scalar *)args->x)[i]);
    add_square(sums, x.re);
    if (IS_COMPLEX) add_square(sums, x.im);
}

KRILL_BODY void norm_max_at(const krill_norm_max_args *args, int64_t i, krill_maxima *maxima) {
    note_magnitude(maxima, 0, magnitude(((const scalar *)args->x)[i]));
}

KRILL_BODY void round_result_at(const krill_round_result_args *args, int64_t i) {
    const double *sums = args->sums;
    if (args->reduction == KRILL_OF_SUM) {
        ((scalar *)args->result)[i] = narrow(number(sums[KRILL_DOT_RE], sums[KRILL_DOT_IM]));
        return;
    }
    double norm = sums[0];
    if (args->reduction == KRILL_OF_NORM2) norm = norm2_from_sums(sums);
    if (args->reduction == KRILL_OF_NORM_MAX)
        __builtin_memcpy(&norm, &args->maxima->slot[0], sizeof norm);
    ((real *)args->result)[i] = (real)norm;
}
