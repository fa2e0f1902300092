/* The bodies of kernels/vector.h. */

KRILL_BODY void fill_at(const krill_fill_args *args, int64_t i) {
    ((scalar *)args->x)[i] = narrow(args->value);
}

KRILL_BODY void fill_hashed_at(const krill_fill_hashed_args *args, int64_t i) {
    const uint64_t bits = mix_bits(mix_bits(args->seed + 1) + (uint64_t)i);
    ((scalar *)args->x)[i] = make_scalar((real)(bits >> 40U) * (real)0x1p-23 - 1, 0);
}

KRILL_BODY void axpby_at(const krill_axpby_args *args, int64_t i) {
    const scalar alpha = value_of(args->alpha);
    const scalar x = is_zero(alpha) ? zero() : ((const scalar *)args->x)[i];
    const scalar *y = args->y ? (const scalar *)args->y + i : &x;
    ((scalar *)args->z)[i] = plain_axpby(alpha, x, value_of(args->beta), y);
}

KRILL_BODY void multiply_at(const krill_multiply_args *args, int64_t i) {
    ((scalar *)args->z)[i] = times(((const scalar *)args->x)[i], ((const scalar *)args->y)[i]);
}

KRILL_BODY void dot_at(const krill_dot_args *args, int64_t i, double *sums) {
    add_to_dot(sums, ((const scalar *)args->x)[i], ((const scalar *)args->y)[i]);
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

KRILL_BODY void norm_max_at(const krill_norm_max_args *args, int64_t i, krill_findings *findings) {
    note_magnitude(findings, 0, magnitude(((const scalar *)args->x)[i]));
}
