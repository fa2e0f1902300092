/* The serial side of every comparison: matrices, vectors and textbook methods in complex long
 * double, whatever the type under test. Results are in scratch memory. */
#ifndef KRILL_TESTS_SOLVER_REFERENCE_H
#define KRILL_TESTS_SOLVER_REFERENCE_H

#include <krill.h>

#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

typedef long double complex number;

#define VECTOR(...) ((const number[]){__VA_ARGS__})

typedef struct entry {
    int64_t row, column; /* from 0 */
    number value;
} entry;

/* A square matrix, as entries in any order. Duplicates add up. */
typedef struct matrix {
    int64_t n, count, capacity;
    entry *entries;
} matrix;

matrix *empty_matrix(int64_t n, int64_t capacity);
void add_entry(matrix *a, int64_t row, int64_t column, number value);

/* A copy with `room` for more entries. */
matrix *copy_matrix(const matrix *a, int64_t room);

/* op(A), for the flags KRILL_TRANSPOSE and KRILL_CONJUGATE. */
matrix *operated_on(const matrix *a, int32_t operation);

number *constant_vector(int64_t n, number value);
number *scaled(int64_t n, const number *x, number factor);
number *multiply(const matrix *a, const number *x);
number *divided_by_diagonal(const matrix *a, const number *x);
number dot(int64_t n, const number *x, const number *y); /* x^H y */

/* x + factor y */
number *combined(int64_t n, const number *x, number factor, const number *y);

/* x less its part in the span of `count` independent vectors, which follow one another. */
number *without_span(int64_t n, const number *x, int64_t count, const number *vectors);

/* `kind` is a krill_norm_kind. */
long double norm_of_kind(int32_t kind, int64_t n, const number *x);

long double norm(int64_t n, const number *x);
long double distance(int64_t n, const number *x, const number *y);
bool all_finite(int64_t n, const number *x);

/* The most that rounding with unit `epsilon` should move a computed |b - Ax|. */
long double residual_noise(const matrix *a, const number *b, const number *x, long double epsilon);

/* Iterates from zero until the residual has fallen by `rtol`, or `limit` times. */
typedef struct textbook_run {
    bool jacobi;
    long double rtol;
    int64_t limit;
    int64_t iterations; /* out */
    number *x;          /* out */
    number **iterates;  /* out: x after 0 iterations, after 1, and so on */
} textbook_run;

void textbook_cg(const matrix *a, const number *b, textbook_run *run);
void textbook_bicgstab(const matrix *a, const number *b, textbook_run *run);

#endif
