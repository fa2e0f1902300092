/* The type `scalar`, its `real` parts, and its arithmetic.
 *
 * A file that needs it is compiled once for each value type on the CPU. On the GPU it is included
 * in a class template over `scalar`, one to a source file, whose top includes the same headers. */
#ifndef KRILL_KERNELS_RUNTIME_SCALAR_INC
#define KRILL_KERNELS_RUNTIME_SCALAR_INC

#include "kernels/runtime/basics.h"

#ifdef __cplusplus
#include "kernels/runtime/gpu/scalar.inc"
#else
#include "kernels/runtime/cpu/scalar.h"
#endif

KRILL_BODY scalar zero(void) {
    return make_scalar(0, 0);
}

KRILL_BODY scalar plus(scalar a, scalar b) {
    return make_scalar(real_part(a) + real_part(b), imaginary_part(a) + imaginary_part(b));
}

KRILL_BODY scalar minus(scalar a, scalar b) {
    return make_scalar(real_part(a) - real_part(b), imaginary_part(a) - imaginary_part(b));
}

KRILL_BODY scalar times(scalar a, scalar b) {
    if (!IS_COMPLEX) return make_scalar(real_part(a) * real_part(b), 0);
    return make_scalar(real_part(a) * real_part(b) - imaginary_part(a) * imaginary_part(b),
                       real_part(a) * imaginary_part(b) + imaginary_part(a) * real_part(b));
}

KRILL_BODY scalar scaled(real factor, scalar a) {
    return make_scalar(factor * real_part(a), factor * imaginary_part(a));
}

KRILL_BODY scalar conjugate(scalar a) {
    return make_scalar(real_part(a), -imaginary_part(a));
}

KRILL_BODY krill_number widen(scalar a) {
    return number(real_part(a), imaginary_part(a));
}

KRILL_BODY scalar narrow(krill_number a) {
    return make_scalar((real)a.re, (real)a.im);
}

KRILL_BODY scalar value_of(krill_coefficient coefficient) {
    return coefficient.place ? *(const scalar *)coefficient.place : narrow(coefficient.value);
}

KRILL_BODY bool is_zero(scalar a) {
    return real_part(a) == 0 && imaginary_part(a) == 0;
}

/* Zero if `a` has no finite inverse. */
KRILL_BODY scalar inverse_or_zero(scalar a) {
    const scalar inverse = is_zero(a) ? a : narrow(number_over(number(1, 0), widen(a)));
    return number_is_finite(widen(inverse)) ? inverse : zero();
}

/* The larger part's magnitude: within a factor of 1.5 of the modulus, and it cannot overflow. */
KRILL_BODY double rough_magnitude(scalar a) {
    const krill_number wide = widen(a);
    return IS_COMPLEX ? greater(fabs(wide.re), fabs(wide.im)) : fabs(wide.re);
}

/* The parts are divided by a power of two near the larger, which has a normal inverse. Unlike hypot
 * this runs in vectors, and does not let an infinite part hide a NaN in the other. */
KRILL_BODY double magnitude(scalar a) {
    if (!IS_COMPLEX) return rough_magnitude(a);
    const uint32_t one = to_rough(1);
    const uint32_t near =
        sizeof(real) < sizeof(double)
            ? one
            : (to_rough(rough_magnitude(a)) & to_rough(0x1p1021)) | to_rough(0x1p-1022);
    const double scale = from_rough(2 * one - near);
    const double re = scale * widen(a).re, im = scale * widen(a).im;
    return sqrt(re * re + im * im) * from_rough(near);
}

/* Re(conj(a) b). Reductions work in double precision for every type. */
KRILL_BODY double real_dot(scalar a, scalar b) {
    const krill_number x = widen(a);
    const krill_number y = widen(b);
    return IS_COMPLEX ? x.re * y.re + x.im * y.im : x.re * y.re;
}

/* One element's share of the sums of a dot product. A real type fills the first DOT_SUMS only. */
enum { DOT_SUMS = IS_COMPLEX ? 3 : 2 };
KRILL_BODY void add_to_dot(double *sums, scalar x, scalar y) {
    sums[KRILL_DOT_RE] += real_dot(x, y);
    sums[KRILL_SQUARES] += real_dot(y, y);
    if (IS_COMPLEX)
        sums[KRILL_DOT_IM] += real_dot(x, make_scalar(imaginary_part(y), -real_part(y)));
}

/* alpha sum + beta y, which ends a row of a product. What a zero multiplies plays no part. */
KRILL_BODY scalar plain_axpby(scalar alpha, scalar sum, scalar beta, const scalar *y) {
    const scalar product = is_zero(alpha) ? zero() : times(alpha, sum);
    return is_zero(beta) ? product : plus(product, times(beta, *y));
}

#endif
