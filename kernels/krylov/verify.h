/* What a solve does between runs of its recurrence: it sizes each equation, weighs the true
 * residual, and moves between that and the recurrence's vectors. */
#ifndef KRILL_KERNELS_KRYLOV_VERIFY_H
#define KRILL_KERNELS_KRYLOV_VERIFY_H

#include "kernels/runtime/types.h"

/* Sizes from sorted CSR, for a layout whose product does not give them. */
typedef struct krill_size_rows_args {
    krill_csr pattern;
    const void *values;
    int32_t team_bits;
    const void *x, *b;
    krill_row_sizes *sizes;
} krill_size_rows_args;

/* A matrix-free product shows its rows' sizes in what it makes of vectors of hashed signs. */
typedef struct krill_make_probe_args {
    uint64_t seed;
    void *x;
    const void *factors; /* null, or one for each element */
} krill_make_probe_args;

/* Takes in the product of x, which is one of those, or if `product` is null, estimates the terms of
 * b - Ax. Sizes start as zero. A row stays held while every product is the same multiple of x. */
typedef struct krill_estimate_sizes_args {
    const void *product, *x, *b;
    krill_row_sizes *sizes;
    void *held;
} krill_estimate_sizes_args;

/* Takes in the product of a probe whose factors are the solution, for the terms of b - Ax. */
typedef struct krill_note_terms_args {
    const void *product, *b;
    bool is_first;
    krill_row_sizes *sizes;
} krill_note_terms_args;

/* The scaled test divides a row by its size. */
typedef struct krill_row_weights {
    const krill_row_sizes *sizes; /* null if they are not known yet */
    const void *held;             /* null, or as find_held_rows gives them */
} krill_row_weights;

/* The largest size and the largest inverse of one: in all rows, and in those that are not held. */
enum {
    KRILL_MOST_SIZE,
    KRILL_MOST_INVERSE,
    KRILL_MOST_FREE_SIZE,
    KRILL_MOST_FREE_INVERSE,
    KRILL_ANY_HELD_ROW
};
typedef struct krill_range_sizes_args {
    krill_row_weights weights;
    krill_maxima *maxima;
} krill_range_sizes_args;

/* The norms of a vector as it is and scaled, and that of the scaled terms. Each is the sum of the
 * magnitudes or of their squares, after a factor that keeps it in range. A held row is left out of
 * the scaled terms, and at its rounding floor out of the scaled vector. */
enum { KRILL_PLAIN_NORM, KRILL_SCALED_NORM, KRILL_TERMS_NORM };
/* The first three maxima are the largest of each. The last two are for end_run. */
enum {
    KRILL_PLAIN_PEAK = KRILL_SUMS,
    KRILL_FAINTEST_TERMS, /* the smallest that are not zero, as note_first has their bits */
    KRILL_ANY_LOOSE_ROW,  /* a held one above its floor */
    KRILL_LARGEST_MOVE,
    KRILL_MOVE_PEAK
};
typedef struct krill_weigh_rows_args {
    const void *vector; /* null for the terms themselves */
    krill_row_weights weights;
    int64_t squares; /* a flag, as wide as what it selects so that a CPU can vectorize that */
    double factors[KRILL_SUMS];
    krill_outcome outcome;
    krill_maxima *maxima;
} krill_weigh_rows_args;

/* A peak has the leading bits of a magnitude above the complement of its row. */
static inline int64_t krill_row_of_peak(int64_t peak) {
    return peak ? INT32_MAX - (int64_t)((uint64_t)peak & INT32_MAX) : -1;
}

/* Counts the rows whose scaled terms are below `faint`, and whose residual is above `share` of
 * their terms. */
typedef struct krill_count_hidden_rows_args {
    const void *residual;
    krill_row_weights weights;
    double faint, share;
    krill_outcome outcome;
} krill_count_hidden_rows_args;

/* The larger of a row's scaled reference and `share` of its scaled terms, as a rough magnitude. */
typedef struct krill_scale_rows_args {
    const void *reference;
    krill_row_weights weights;
    double share;
    uint32_t *scales;
} krill_scale_rows_args;

/* The first gives each unknown of x the scale of its field, which is at least `least`. Given the
 * terms of A x in `sizes`, the second puts there the smaller of those and the row's own size times
 * its scale, with the row's own terms. */
typedef struct krill_spread_scales_args {
    const int32_t *field_of_row;
    const uint32_t *scales;
    double least;
    void *x;
    const krill_row_sizes *own;
    krill_row_sizes *sizes;
} krill_spread_scales_args;
typedef krill_spread_scales_args krill_size_by_fields_args;

/* How near x is to a null vector, from Ax = b - r: the sums of Re(conj(x) Ax), |x| |Ax| and
 * |x| terms over the rows that are not held. Those of the rows are scaled if `is_scaled`. */
enum { KRILL_RAYLEIGH_SUM, KRILL_PRODUCT_SUM, KRILL_TERMS_SUM };
typedef struct krill_weigh_solution_args {
    const void *x, *b, *residual;
    krill_row_weights weights;
    bool is_scaled;
    double x_factor, row_factor;
    krill_outcome outcome;
} krill_weigh_solution_args;

/* Solves each held row for its own unknown. With no residual, x is zero in the other rows. */
typedef struct krill_settle_rows_args {
    const void *held, *b, *residual;
    void *x;
} krill_settle_rows_args;

/* to = factor from. With sizes, held rows at their floor become zero, and so do rows whose scaled
 * value is below `negligible`. */
typedef struct krill_begin_run_args {
    const void *from;
    krill_row_weights weights;
    double factor, negligible;
    void *to;
    void *correction; /* null, or zeroed */
} krill_begin_run_args;

/* The last move is alpha direction + omega z, either of which may be null. x gains it if it `lags`.
 * x also gains the correction, if there is one, and leaves its old value there. */
typedef struct krill_end_run_args {
    krill_number alpha, omega;
    const void *direction, *z;
    bool lags;
    void *correction, *x;
    krill_maxima *maxima;
} krill_end_run_args;

/* to = from times `middle` over each row's size, or the other way round if it `undoes` that. */
typedef struct krill_equilibrate_args {
    const void *from;
    const krill_row_sizes *sizes;
    double middle;
    bool undoes;
    void *to;
    const int32_t *skip;
} krill_equilibrate_args;

/* to = 1 / sqrt(largest), or 1 / terms^2. */
typedef struct krill_invert_sizes_args {
    const krill_row_sizes *sizes;
    bool of_terms;
    void *to;
} krill_invert_sizes_args;

/* All are over rows. */
typedef struct krill_verify_kernels {
    KRILL_KERNEL(size_rows);
    KRILL_KERNEL(make_probe);
    KRILL_KERNEL(estimate_sizes);
    KRILL_KERNEL(note_terms);
    KRILL_KERNEL(range_sizes);
    KRILL_KERNEL(weigh_rows);
    KRILL_KERNEL(count_hidden_rows);
    KRILL_KERNEL(scale_rows);
    KRILL_KERNEL(spread_scales);
    KRILL_KERNEL(size_by_fields);
    KRILL_KERNEL(weigh_solution);
    KRILL_KERNEL(settle_rows);
    KRILL_KERNEL(begin_run);
    KRILL_KERNEL(end_run);
    KRILL_KERNEL(equilibrate);
    KRILL_KERNEL(invert_sizes);
} krill_verify_kernels;

#endif
