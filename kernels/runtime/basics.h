/* What all bodies share, whatever their type.
 *
 * A body, named <kernel>_at, does a kernel's work for one element, row or entry. Bodies are written
 * in the common part of C and C++: the CPU calls them in loops, and the GPU from its threads. */
#ifndef KRILL_KERNELS_RUNTIME_BASICS_H
#define KRILL_KERNELS_RUNTIME_BASICS_H

#include "kernels/runtime/backend.h"

#ifdef __cplusplus
#include "kernels/runtime/gpu/platform.h"
#define KRILL_BODY static __device__ __forceinline__
#define KRILL_ON_GPU 1
#define KRILL_UNROLL
#define KRILL_ROLLED _Pragma("unroll 1")
#define KRILL_SIMD
#else
#define KRILL_BODY static inline __attribute__((always_inline))
#define KRILL_ON_GPU 0
#define KRILL_UNROLL _Pragma("GCC unroll 16")
#define KRILL_ROLLED
#define KRILL_SIMD _Pragma("omp simd")
#endif

KRILL_BODY int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

KRILL_BODY int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* For numbers that are not NaN. In C, fmax is a call. */
KRILL_BODY double greater(double a, double b) {
    return a > b ? a : b;
}

/* `value` or 0, for a condition that a CPU could not predict. Its compilers would branch. */
KRILL_BODY double only_if(bool holds, double value) {
    if (KRILL_ON_GPU) return holds ? value : 0;
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    bits &= -(uint64_t)holds;
    __builtin_memcpy(&value, &bits, sizeof bits);
    return value;
}

/* An index counted from 0. A wild one wraps around, and stays out of range. */
KRILL_BODY int64_t index_at(krill_indices indices, int64_t i) {
    const int64_t stored =
        indices.wide ? ((const int64_t *)indices.data)[i] : ((const int32_t *)indices.data)[i];
    return (int64_t)((uint64_t)stored - (uint64_t)indices.base);
}

KRILL_BODY int64_t index_or_identity(krill_indices indices, int64_t i) {
    return indices.data ? index_at(indices, i) : i;
}

KRILL_BODY void set_index(krill_indices indices, int64_t i, int64_t value) {
    if (indices.wide)
        ((int64_t *)indices.data)[i] = value + indices.base;
    else
        ((int32_t *)indices.data)[i] = (int32_t)(value + indices.base);
}

typedef struct row_span {
    int64_t begin, length;
} row_span;

KRILL_BODY row_span span_of(const krill_csr *pattern, int64_t row) {
    const int64_t begin = index_at(pattern->row_start, row);
    const row_span span = {begin, index_at(pattern->row_start, row + 1) - begin};
    return span;
}

/* For a pattern whose columns have 32 bits and count from 0. */
KRILL_BODY int32_t narrow_column(const krill_csr *pattern, int64_t k) {
    return ((const int32_t *)pattern->columns.data)[k];
}

/* The first position in [begin, end) of sorted indices that holds `value` or more, else `end`. */
KRILL_BODY int64_t lower_bound(krill_indices sorted, int64_t begin, int64_t end, int64_t value) {
    for (int64_t count = end - begin; count > 0; count >>= 1) {
        const int64_t half = count >> 1;
        begin += (count - half) & -(int64_t)(index_at(sorted, begin + half) < value);
    }
    return begin;
}

/* The row that holds an entry, where no near one is known. */
KRILL_BODY int64_t search_for_row(const krill_csr *pattern, int64_t entry) {
    return lower_bound(pattern->row_start, 1, pattern->rows, entry + 1) - 1;
}

/* The same, given a row at or before it. Cheap when that one is near. */
KRILL_BODY int64_t row_of_entry(const krill_csr *pattern, int64_t row, int64_t entry) {
    int64_t reach = 1;
    while (row + reach < pattern->rows && index_at(pattern->row_start, row + reach) <= entry) {
        row += reach;
        reach *= 2;
    }
    const int64_t end = smaller(row + reach, pattern->rows);
    return lower_bound(pattern->row_start, row + 1, end, entry + 1) - 1;
}

/* The merge path, a walk through a matrix, takes a step for each entry and each row's end. Equal
 * stretches of it are equal work, whatever the row lengths. So many rows end in its first `steps`.
 */
KRILL_BODY int64_t rows_ended(const krill_csr *pattern, int64_t steps) {
    int64_t low = larger(steps - pattern->entries, 0);
    int64_t high = smaller(steps, pattern->rows);
    while (low < high) {
        const int64_t row = low + ((high - low) >> 1);
        if (index_at(pattern->row_start, row + 1) + row < steps)
            low = row + 1;
        else
            high = row;
    }
    return low;
}

KRILL_BODY bool is_skipped(const int32_t *flag) {
    return flag && *flag;
}

KRILL_BODY void note_largest(krill_maxima *maxima, int32_t slot, int64_t value) {
    maxima->slot[slot] = larger(maxima->slot[slot], value);
}

KRILL_BODY void note_first(krill_maxima *maxima, int32_t slot, int64_t position) {
    note_largest(maxima, slot, INT64_MAX - position);
}

/* Without their signs, doubles are ordered as their bits are, with NaN above all. */
KRILL_BODY void note_magnitude(krill_maxima *maxima, int32_t slot, double magnitude) {
    int64_t bits = 0;
    __builtin_memcpy(&bits, &magnitude, sizeof bits);
    note_largest(maxima, slot, bits & INT64_MAX);
}

KRILL_BODY uint32_t to_rough(double magnitude) {
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &magnitude, sizeof bits);
    return (uint32_t)(bits << 1U >> 33U);
}

KRILL_BODY double from_rough(uint32_t rough) {
    const uint64_t bits = (uint64_t)rough << 32U;
    double magnitude = 0;
    __builtin_memcpy(&magnitude, &bits, sizeof bits);
    return magnitude;
}

/* The finalizer of SplitMix64 (Steele, Lea and Flood): each bit of the key moves all the others. */
KRILL_BODY uint64_t mix_bits(uint64_t key) {
    key = (key ^ key >> 30U) * UINT64_C(0xbf58476d1ce4e5b9);
    key = (key ^ key >> 27U) * UINT64_C(0x94d049bb133111eb);
    return key ^ key >> 31U;
}

KRILL_BODY bool is_finite(double value) {
    return fabs(value) < HUGE_VAL;
}

KRILL_BODY krill_number number(double re, double im) {
    const krill_number made = {re, im};
    return made;
}

KRILL_BODY bool number_is_zero(krill_number a) {
    return a.re == 0 && a.im == 0;
}

KRILL_BODY bool number_is_finite(krill_number a) {
    return is_finite(a.re) && is_finite(a.im);
}

KRILL_BODY krill_number number_times(krill_number a, krill_number b) {
    return number(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

/* a / b for b other than zero, without squaring b. */
KRILL_BODY krill_number number_over(krill_number a, krill_number b) {
    if (b.im == 0) return number(a.re / b.re, a.im == 0 ? 0 : a.im / b.re);
    const double size = fmax(fabs(b.re), fabs(b.im));
    const krill_number unit = number(b.re / size, -b.im / size);
    const double divisor = b.re * unit.re - b.im * unit.im;
    const krill_number product = number_times(a, unit);
    return number(product.re / divisor, product.im / divisor);
}

#endif
