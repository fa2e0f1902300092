/* The small types that all kernels' arguments are made of. */
#ifndef KRILL_KERNELS_RUNTIME_TYPES_H
#define KRILL_KERNELS_RUNTIME_TYPES_H

#include <krill/array.h>

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct krill_backend krill_backend;

enum { KRILL_VALUE_TYPES = 4 }; /* KRILL_REAL32 to KRILL_COMPLEX128 */

/* A table entry. Every kernel takes a count of items and a struct named after it. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name, not an expression. */
#define KRILL_KERNEL(name)                                                                         \
    void (*name)(krill_backend * backend, int64_t count, const krill_##name##_args *args)
/* NOLINTEND(bugprone-macro-parentheses) */

/* For the host and for kernels alike. Clang takes any constexpr function so. */
#if defined(__CUDACC__)
#define KRILL_ANYWHERE __host__ __device__ constexpr
#elif defined(__cplusplus)
#define KRILL_ANYWHERE constexpr
#else
#define KRILL_ANYWHERE static inline
#endif

KRILL_ANYWHERE int64_t divide_up(int64_t count, int64_t size) {
    return (count + size - 1) / size;
}

/* A coefficient or a sum, wide enough for every value type. */
typedef struct krill_number {
    double re, im;
} krill_number;

/* A coefficient, or if `place` is set, where to find it as a value of the kernel's type. */
typedef struct krill_coefficient {
    krill_number value;
    const void *place;
} krill_coefficient;

static inline krill_coefficient krill_constant(double re, double im) {
    const krill_coefficient constant = {{re, im}, NULL};
    return constant;
}

/* Consecutive indices of either width and base. Kernels branch on the width, the same way in every
 * thread, which costs less than compiling each of them once per pair of widths. */
typedef struct krill_indices {
    void *data;
    int32_t wide; /* 64 bits if set, else 32 */
    int32_t base;
} krill_indices;

typedef struct krill_csr {
    int64_t rows, cols, entries;
    krill_indices row_start, columns;
} krill_csr;

/* C and sigma of SELL-C-sigma. Loops over rows keep each window whole. */
enum { KRILL_SLICE = 32, KRILL_WINDOW = 256 };

/* Wherever a kernel takes `team_bits`, 2^team_bits GPU threads share each row. With these, a thread
 * has about four entries under way. */
enum { KRILL_MOST_TEAM_BITS = 5 };
static inline int32_t krill_team_bits(int64_t rows, int64_t entries) {
    int32_t bits = 0;
    while (bits < KRILL_MOST_TEAM_BITS && (4 * rows << bits) < 3 * entries / 4) bits++;
    return bits;
}

static inline int32_t krill_team_bits_of(const krill_csr *pattern) {
    return krill_team_bits(pattern->rows, pattern->entries);
}

/* What a checking kernel finds. Each slot starts at zero and only ever grows, so the order of the
 * threads does not matter. A slot holds a maximum, a flag, or a first position, coded as below. */
enum { KRILL_MAXIMA = 8 };
typedef struct krill_maxima {
    int64_t slot[KRILL_MAXIMA];
} krill_maxima;

/* The position in a slot that note_first filled, or -1 if it noted none. */
static inline int64_t krill_first_noted(int64_t slot) {
    return slot ? INT64_MAX - slot : -1;
}

/* The magnitude in a slot that note_magnitude filled. */
static inline double krill_magnitude_noted(int64_t slot) {
    double magnitude = 0;
    __builtin_memcpy(&magnitude, &slot, sizeof magnitude);
    return magnitude;
}

/* A rough magnitude is the upper half of a double: its whole range, and six digits. */
static inline double krill_rough_value(uint32_t rough) {
    return krill_magnitude_noted((int64_t)((uint64_t)rough << 32U));
}

/* The rough magnitudes of a row's largest entry, and of the sum of its terms in b - Ax. */
typedef struct __attribute__((aligned(8))) krill_row_sizes {
    uint32_t largest, terms;
} krill_row_sizes;

/* The sums of a dot product: both parts of x^H y, and y^H y, which Krylov methods want with it. */
enum { KRILL_DOT_RE, KRILL_SQUARES, KRILL_DOT_IM };

/* Where a reduction's sums go. With a Krylov state, the kernel does nothing once that has halted,
 * and otherwise ends by running the scalar `step` on it. */
enum { KRILL_SUMS = 3 };
typedef struct krill_outcome {
    double *sums; /* KRILL_SUMS of them */
    struct krill_krylov *krylov;
    int32_t step; /* a krill_step */
} krill_outcome;

#endif
