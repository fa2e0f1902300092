/* The square sparse matrices of set-ups that run on the host, in double precision. */
#ifndef KRILL_SOLVERS_PRECOND_HOST_HOST_MATRIX_H
#define KRILL_SOLVERS_PRECOND_HOST_HOST_MATRIX_H

#include "solvers/precond/host/arena.h"

#include "kernels/runtime/basics.h"

/* Real and complex share all code but the innermost loop: an array of values holds `width` doubles
 * for each, and a single value is a krill_number. */
typedef struct krill_host_matrix {
    int32_t rows;
    int32_t width; /* 1 if real, 2 if complex, and 0 for a pattern alone */
    int64_t *start;
    int32_t *columns;
    double *values;
} krill_host_matrix;

static inline int64_t krill_entries_of(const krill_host_matrix *a) {
    return a->start[a->rows];
}

/* Where a sorted row has an entry, or -1. */
static inline int64_t krill_find_entry(const krill_host_matrix *a, int32_t row, int32_t column) {
    const int64_t end = a->start[row + 1];
    const int64_t k = lower_bound((krill_indices){a->columns, 0, 0}, a->start[row], end, column);
    return k < end && a->columns[k] == column ? k : -1;
}

static inline int64_t krill_diagonal_of(const krill_host_matrix *a, int32_t row) {
    return krill_find_entry(a, row, row);
}

static inline krill_number number_at(const double *values, int32_t width, int64_t k) {
    return width == 2 ? number(values[2 * k], values[2 * k + 1]) : number(values[k], 0);
}

static inline void set_number(double *values, int32_t width, int64_t k, krill_number value) {
    values[width * k] = value.re;
    if (width == 2) values[2 * k + 1] = value.im;
}

/* The modulus of a number whose square is in range, as those of a scaled matrix are. */
static inline double modulus(krill_number a) {
    return a.im == 0 ? fabs(a.re) : sqrt(a.re * a.re + a.im * a.im);
}

/* Whether the row has only zeros off the diagonal. */
bool krill_is_decoupled(const krill_host_matrix *a, int32_t row);

/* Zeroed. Each of these returns false if memory ran out. */
bool krill_new_host_matrix(krill_arena *arena, int32_t rows, int32_t width, int64_t entries,
                           krill_host_matrix *a);

bool krill_copy_host_matrix(krill_arena *arena, const krill_host_matrix *a,
                            krill_host_matrix *copy);

/* The transpose of the matrix whose row k is row row_at[k] of `a`, or if `row_at` is null, of `a`.
 * Its rows are sorted. */
bool krill_host_transpose(krill_arena *arena, const krill_host_matrix *a, const int32_t *row_at,
                          krill_host_matrix *transposed);

#endif
