#include "tests/support/reference.h"

#include "tests/support/scratch.h"
#include "tests/support/tap.h"

#include <math.h>
#include <string.h>

matrix *empty_matrix(int64_t n, int64_t capacity) {
    matrix *a = SCRATCH(matrix, 1);
    *a = (matrix){n, 0, capacity, SCRATCH(entry, capacity)};
    return a;
}

void add_entry(matrix *a, int64_t row, int64_t column, number value) {
    if (a->count == a->capacity) tap_bail("a test matrix has no room for another entry");
    a->entries[a->count++] = (entry){row, column, value};
}

matrix *copy_matrix(const matrix *a, int64_t room) {
    matrix *copy = empty_matrix(a->n, a->count + room);
    copy->count = a->count;
    memcpy(copy->entries, a->entries, (size_t)a->count * sizeof(entry));
    return copy;
}

matrix *operated_on(const matrix *a, int32_t operation) {
    matrix *result = copy_matrix(a, 0);
    for (entry *e = result->entries; e < result->entries + result->count; e++) {
        if (operation & KRILL_TRANSPOSE) *e = (entry){e->column, e->row, e->value};
        if (operation & KRILL_CONJUGATE) e->value = conjl(e->value);
    }
    return result;
}

number *constant_vector(int64_t n, number value) {
    number *x = SCRATCH(number, n);
    for (int64_t i = 0; i < n; i++) x[i] = value;
    return x;
}

/* y = y + factor x */
static void add_multiple(int64_t n, number *y, number factor, const number *x) {
    for (int64_t i = 0; i < n; i++) y[i] += factor * x[i];
}

number *scaled(int64_t n, const number *x, number factor) {
    number *y = SCRATCH(number, n);
    add_multiple(n, y, factor, x);
    return y;
}

number *combined(int64_t n, const number *x, number factor, const number *y) {
    number *sum = scaled(n, x, 1);
    add_multiple(n, sum, factor, y);
    return sum;
}

number *multiply(const matrix *a, const number *x) {
    number *y = SCRATCH(number, a->n);
    for (const entry *e = a->entries; e < a->entries + a->count; e++)
        y[e->row] += e->value * x[e->column];
    return y;
}

number *divided_by_diagonal(const matrix *a, const number *x) {
    number *y = SCRATCH(number, a->n);
    for (const entry *e = a->entries; e < a->entries + a->count; e++)
        if (e->row == e->column) y[e->row] += e->value;
    for (int64_t i = 0; i < a->n; i++) y[i] = x[i] / y[i];
    return y;
}

number dot(int64_t n, const number *x, const number *y) {
    number sum = 0;
    for (int64_t i = 0; i < n; i++) sum += conjl(x[i]) * y[i];
    return sum;
}

number *without_span(int64_t n, const number *x, int64_t count, const number *vectors) {
    number *rest = scaled(n, x, 1);
    for (int64_t k = 0; k < count; k++) {
        const number *q = without_span(n, vectors + k * n, k, vectors);
        add_multiple(n, rest, -dot(n, q, rest) / dot(n, q, q), q);
    }
    return rest;
}

/* Within a factor of 1.5 of the modulus, and much cheaper. */
static long double magnitude(number value) {
    return fabsl(creall(value)) + fabsl(cimagl(value));
}

/* Scaled, because long double has no more range than double on some machines. */
long double norm(int64_t n, const number *x) {
    long double largest = 0, sum = 0;
    for (int64_t i = 0; i < n; i++)
        if (magnitude(x[i]) > largest || isnan(magnitude(x[i]))) largest = magnitude(x[i]);
    if (largest == 0 || !isfinite(largest)) return largest;
    for (int64_t i = 0; i < n; i++) {
        const long double real = creall(x[i]) / largest, imaginary = cimagl(x[i]) / largest;
        sum += real * real + imaginary * imaginary;
    }
    return largest * sqrtl(sum);
}

long double norm_of_kind(int32_t kind, int64_t n, const number *x) {
    if (kind == KRILL_NORM_2) return norm(n, x);
    long double result = 0;
    for (int64_t i = 0; i < n; i++)
        result = kind == KRILL_NORM_1 ? result + cabsl(x[i]) : fmaxl(result, cabsl(x[i]));
    return result;
}

long double distance(int64_t n, const number *x, const number *y) {
    return norm(n, combined(n, x, -1, y));
}

bool all_finite(int64_t n, const number *x) {
    return isfinite(norm(n, x));
}

/* A sum of k terms errs by about sqrt(k) units of the sum of their magnitudes. */
long double residual_noise(const matrix *a, const number *b, const number *x, long double epsilon) {
    number *bound = SCRATCH(number, a->n);
    int64_t *terms = SCRATCH(int64_t, a->n);
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        bound[e->row] += magnitude(e->value) * magnitude(x[e->column]);
        terms[e->row]++;
    }
    for (int64_t i = 0; i < a->n; i++)
        bound[i] = (bound[i] + magnitude(b[i])) * sqrtl((long double)(terms[i] + 1));
    return epsilon * norm(a->n, bound);
}

static number *precondition(const matrix *a, const number *r, const textbook_run *run) {
    return run->jacobi ? divided_by_diagonal(a, r) : scaled(a->n, r, 1);
}

/* Also keeps the iterate. */
static bool goes_on(int64_t n, const number *b, const number *r, textbook_run *run) {
    if (run->iterations == 0) run->iterates = SCRATCH(number *, run->limit + 1);
    run->iterates[run->iterations] = scaled(n, run->x, 1);
    return run->iterations < run->limit && norm(n, r) > run->rtol * norm(n, b);
}

void textbook_cg(const matrix *a, const number *b, textbook_run *run) {
    const int64_t n = a->n;
    number *r = scaled(n, b, 1), *p = SCRATCH(number, n), last_rho = 1;
    run->x = SCRATCH(number, n);
    for (run->iterations = 0; goes_on(n, b, r, run); run->iterations++) {
        const number *z = precondition(a, r, run), rho = dot(n, r, z);
        p = scaled(n, p, rho / last_rho);
        add_multiple(n, p, 1, z);
        const number *q = multiply(a, p), alpha = rho / dot(n, p, q);
        add_multiple(n, run->x, alpha, p);
        add_multiple(n, r, -alpha, q);
        last_rho = rho;
    }
}

void textbook_bicgstab(const matrix *a, const number *b, textbook_run *run) {
    const int64_t n = a->n;
    number *r = scaled(n, b, 1), *p = SCRATCH(number, n), last_rho = 1, alpha = 1, omega = 1;
    const number *v = SCRATCH(number, n);
    run->x = SCRATCH(number, n);
    for (run->iterations = 0; goes_on(n, b, r, run); run->iterations++) {
        const number rho = dot(n, b, r);
        add_multiple(n, p, -omega, v);
        p = scaled(n, p, (rho / last_rho) * (alpha / omega));
        add_multiple(n, p, 1, r);
        const number *y = precondition(a, p, run);
        v = multiply(a, y);
        alpha = rho / dot(n, b, v);
        add_multiple(n, run->x, alpha, y);
        add_multiple(n, r, -alpha, v);
        const number *z = precondition(a, r, run), *t = multiply(a, z);
        omega = dot(n, t, r) / dot(n, t, t);
        add_multiple(n, run->x, omega, z);
        add_multiple(n, r, -omega, t);
        last_rho = rho;
    }
}
