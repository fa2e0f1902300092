/* Sums in fixed point, which give the same bits in any order. A first pass shows each sum all its
 * terms, of which the largest sets its unit, and a second adds them. They start as zeros. */
#ifndef KRILL_KERNELS_SPARSE_SPMV_FIXED_SUMS_GPU_H
#define KRILL_KERNELS_SPARSE_SPMV_FIXED_SUMS_GPU_H

#include "kernels/runtime/basics.h"

namespace krill {

/* The unit is the last place of the largest term, and GUARD_BITS less. */
constexpr int32_t FRACTION_BITS = 52, GUARD_BITS = 3, BIAS = 1023, NOT_FINITE = 2047;

/* A sum is low + 2^64 carries. If one of its terms is not finite, it only counts those. */
struct fixed_sums {
    unsigned long long *low;
    int32_t *carries, *exponent;
};
constexpr size_t SUM_BYTES = sizeof(int64_t) + 2 * sizeof(int32_t);
constexpr int64_t PLUS_INFINITY = 1, MINUS_INFINITY = int64_t{1} << 32;

KRILL_BODY uint64_t bits_of(double value) {
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* With its bias. A subnormal number has the places of the least normal one. */
KRILL_BODY int32_t exponent_of(double term) {
    const auto exponent = static_cast<int32_t>(bits_of(term) >> FRACTION_BITS) & NOT_FINITE;
    return exponent > 0 ? exponent : 1;
}

KRILL_BODY int64_t to_fixed(double term, int32_t largest) {
    const int32_t exponent = exponent_of(term);
    if (largest == NOT_FINITE)
        return exponent < NOT_FINITE
                   ? 0
                   : (term < 0 ? 0 : PLUS_INFINITY) + (term > 0 ? 0 : MINUS_INFINITY);
    const uint64_t digits =
        (bits_of(term) & INT64_MAX) - (static_cast<uint64_t>(exponent - 1) << FRACTION_BITS);
    const int32_t shift = largest - exponent < 63 ? largest - exponent : 63;
    const auto size = static_cast<int64_t>(((digits << (GUARD_BITS + 1) >> shift) + 1) >> 1);
    return term < 0 ? -size : size;
}

KRILL_BODY double from_fixed(const fixed_sums &sums, int64_t s) {
    const auto low = static_cast<int64_t>(sums.low[s]);
    if (sums.exponent[s] == NOT_FINITE)
        return (low % MINUS_INFINITY != 0 ? HUGE_VAL : 0) - (low >= MINUS_INFINITY ? HUGE_VAL : 0);
    return ldexp(0x1p64 * sums.carries[s] + static_cast<double>(low),
                 sums.exponent[s] - (BIAS + FRACTION_BITS + GUARD_BITS));
}

KRILL_BODY void show_term(const fixed_sums &sums, int64_t s, double term) {
    atomicMax(&sums.exponent[s], exponent_of(term));
}

/* For sums of many terms. An exponent only rises, so an old one does no harm. */
KRILL_BODY void show_term_if_larger(const fixed_sums &sums, int64_t s, double term) {
    if (exponent_of(term) > sums.exponent[s]) show_term(sums, s, term);
}

KRILL_BODY void add_term(const fixed_sums &sums, int64_t s, double term) {
    const int64_t units = to_fixed(term, sums.exponent[s]);
    const auto more = static_cast<unsigned long long>(units);
    const unsigned long long before = atomicAdd(&sums.low[s], more), after = before + more;
    if (static_cast<int64_t>((before ^ after) & (more ^ after)) < 0)
        atomicAdd(&sums.carries[s], units < 0 ? -1 : 1);
}

} // namespace krill

#endif
