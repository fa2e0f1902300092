#include "solvers/precond/ilut/scaling.h"

#include "solvers/precond/ilut/mc64.h"

/* A sweep halves the logarithms' distance from balance, and those start below 2^12. */
enum { MOST_SWEEPS = 30 };

/* How far the logarithm of a largest entry may be from 0: to be left alone, and to be done. */
static const double TOLERATED = 1.5, BALANCED = 0.05;

/* The diagonal counts as this many doublings larger in the matching. Leaving it costs the pattern
 * its symmetry, and so fill, which a near tie is not worth. */
static const double DIAGONAL_BONUS = 1;

/* How often the matching may scan each entry for the best pairs. Small matrices count as larger. */
enum { MATCHING_SCANS = 100, FEWEST_ENTRIES = 1 << 17 };

/* -infinity for a zero. */
static double log_magnitude(krill_number a) {
    const double large = fmax(fabs(a.re), fabs(a.im)), small = fmin(fabs(a.re), fabs(a.im));
    if (large == 0) return -HUGE_VAL;
    return small == 0 ? log2(large) : log2(large) + log2(hypot(1, small / large));
}

typedef struct magnitudes {
    const krill_host_matrix *a;
    double *size;                         /* the logarithm of each entry, not scaled */
    double *row_largest, *column_largest; /* scaled */
} magnitudes;

static bool measure(krill_arena *arena, const krill_host_matrix *a, const krill_scaling *scaling,
                    magnitudes *b) {
    b->a = a;
    b->size = krill_arena_take(arena, krill_entries_of(a), sizeof *b->size);
    b->row_largest = b->column_largest = krill_arena_take(arena, a->rows, sizeof(double));
    if (scaling->row != scaling->column)
        b->column_largest = krill_arena_take(arena, a->rows, sizeof(double));
    if (arena->ran_out) return false;
    for (int64_t k = 0; k < krill_entries_of(a); k++)
        b->size[k] = log_magnitude(number_at(a->values, a->width, k));
    return true;
}

/* Returns the farthest from 0. A row or column of zeros counts as balanced. */
static double find_largest(const magnitudes *b, const krill_scaling *scaling) {
    const krill_host_matrix *a = b->a;
    for (int32_t i = 0; i < a->rows; i++) b->row_largest[i] = b->column_largest[i] = -HUGE_VAL;
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            const int32_t j = a->columns[k];
            const double size = b->size[k] + (scaling->row[i] + scaling->column[j]);
            if (size > b->row_largest[i]) b->row_largest[i] = size;
            if (size > b->column_largest[j]) b->column_largest[j] = size;
        }
    double farthest = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        if (!is_finite(b->row_largest[i])) b->row_largest[i] = 0;
        if (!is_finite(b->column_largest[i])) b->column_largest[i] = 0;
        farthest = fmax(farthest, fmax(fabs(b->row_largest[i]), fabs(b->column_largest[i])));
    }
    return farthest;
}

/* Ruiz's iteration: divide each row and column by the root of its largest entry. */
static void ruiz_sweeps(const magnitudes *b, krill_scaling *scaling, double tolerated) {
    double farthest = find_largest(b, scaling);
    if (farthest <= tolerated) return;
    for (int32_t count = 0; count < MOST_SWEEPS && farthest > BALANCED; count++) {
        for (int32_t i = 0; i < b->a->rows; i++) {
            scaling->row[i] -= b->row_largest[i] / 2;
            if (scaling->column != scaling->row) scaling->column[i] -= b->column_largest[i] / 2;
        }
        farthest = find_largest(b, scaling);
    }
}

/* Factors that the value type cannot hold give way to a plain equilibration. That has none too
 * small, and clamping those too large only makes entries smaller. */
static void equilibrate(const magnitudes *b, krill_scaling *scaling) {
    ruiz_sweeps(b, scaling, TOLERATED);
    double farthest = 0;
    for (int32_t i = 0; i < b->a->rows; i++)
        farthest = fmax(farthest, fmax(fabs(scaling->row[i]), fabs(scaling->column[i])));
    if (farthest <= scaling->limit) return;
    for (int32_t i = 0; i < b->a->rows; i++) scaling->row[i] = scaling->column[i] = 0;
    ruiz_sweeps(b, scaling, BALANCED);
}

/* That is what Ruiz's iteration tends to on a definite matrix. Returns whether it has arrived. */
static bool scale_by_diagonal(const krill_host_matrix *a, krill_scaling *scaling, double *roots) {
    for (int32_t i = 0; i < a->rows; i++) {
        const int64_t k = krill_diagonal_of(a, i);
        roots[i] = k < 0 ? 0 : sqrt(modulus(number_at(a->values, a->width, k)));
        if (!(fabs(log2(roots[i])) < scaling->limit)) return false;
    }
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
            if (modulus(number_at(a->values, a->width, k)) > 2 * roots[i] * roots[a->columns[k]])
                return false;
    for (int32_t i = 0; i < a->rows; i++) scaling->row[i] = -log2(roots[i]);
    return true;
}

krill_status krill_equilibrate(krill_pool *pool, const krill_host_matrix *a,
                               krill_scaling *scaling) {
    krill_arena arena = {.pool = pool};
    magnitudes b;
    double *roots =
        scaling->row == scaling->column ? krill_arena_take(&arena, a->rows, sizeof *roots) : NULL;
    if (!(roots && scale_by_diagonal(a, scaling, roots)) && measure(&arena, a, scaling, &b))
        equilibrate(&b, scaling);
    return krill_arena_close(&arena, KRILL_SUCCESS);
}

krill_status krill_scale_by_mc64(krill_pool *pool, const krill_host_matrix *a,
                                 krill_scaling *scaling, int32_t *row_of, int32_t *missing) {
    krill_arena arena = {.pool = pool};
    krill_matching matching = {.missing = 0};
    matching.row_of = row_of;
    matching.row_dual = krill_arena_take(&arena, a->rows, sizeof(double));
    matching.column_dual = krill_arena_take(&arena, a->rows, sizeof(double));
    double *cost = krill_arena_take(&arena, krill_entries_of(a), sizeof *cost);
    magnitudes b;
    if (!measure(&arena, a, scaling, &b)) return krill_arena_close(&arena, KRILL_ERROR_MEMORY);

    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            const int32_t j = a->columns[k];
            cost[k] = (i == j ? 0 : DIAGONAL_BONUS) -
                      (b.size[k] + (scaling->row[i] + scaling->column[j]));
        }
    const int64_t patience = MATCHING_SCANS * larger(krill_entries_of(a), FEWEST_ENTRIES);
    const krill_status status = krill_mc64(pool, a, cost, patience, &matching);
    if (status != KRILL_SUCCESS) return krill_arena_close(&arena, status);

    /* With the duals in the factors, a reduced cost is minus the logarithm of its entry. */
    for (int32_t i = 0; i < a->rows; i++) {
        scaling->row[i] += matching.row_dual[i];
        scaling->column[i] += matching.column_dual[i];
    }
    equilibrate(&b, scaling);
    *missing = matching.missing;
    return krill_arena_close(&arena, KRILL_SUCCESS);
}

void krill_apply_scaling(const krill_scaling *scaling, krill_host_matrix *a) {
    for (int32_t i = 0; i < a->rows; i++) {
        const int32_t by_row = krill_exponent_of(scaling, scaling->row[i]);
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            const int32_t by = by_row + krill_exponent_of(scaling, scaling->column[a->columns[k]]);
            const krill_number value = number_at(a->values, a->width, k);
            set_number(a->values, a->width, k, number(ldexp(value.re, by), ldexp(value.im, by)));
        }
    }
}
