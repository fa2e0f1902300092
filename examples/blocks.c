/* A solver of one's own from Krill's kernels. It assembles linear finite elements for
 * -(k u')' + u = f where the back end works, and solves them by Jacobi CG with all its scalars
 * there too. Only the residual norm and the final error come back. */
#include <krill.h>

#include <stdio.h>
#include <stdlib.h>

enum { ELEMENTS = 500, N = ELEMENTS + 1, TERMS = 4 * ELEMENTS };

static krill_context *context;
static const double zero = 0, one = 1, minus_one = -1;
#define NUMBER(value) KRILL_SCALAR(&(value))

static void check(krill_status status) {
    if (status == KRILL_SUCCESS) return;
    fprintf(stderr, "%s\n", krill_message());
    exit(1);
}

static krill_array new_array(int32_t type, int64_t length) {
    krill_array array;
    check(krill_allocate(context, type, length, &array));
    return array;
}

static krill_array from(krill_array array, int64_t first) {
    return krill_array_of((char *)array.data + first * array.stride[0], array.type,
                          array.extent[0] - first);
}

/* 1/n, 2/n, ... 1 */
static krill_array new_ramp(int64_t n) {
    const double step = 1.0 / (double)n;
    const krill_array ramp = new_array(KRILL_REAL64, n);
    check(krill_fill(context, n, NUMBER(step), ramp));
    check(krill_scan(context, KRILL_INCLUSIVE, n, ramp, ramp));
    return ramp;
}

/* Element e, of unit length, joins nodes e and e + 1 with k [1 -1; -1 1] + I / 2. */
static krill_matrix assemble(void) {
    const double half = 0.5, stiffest = 100;
    const krill_array nodes = new_array(KRILL_INT32, N), k = new_ramp(ELEMENTS);
    check(krill_identity_permutation(context, N, 0, nodes));
    check(krill_scale(context, ELEMENTS, NUMBER(stiffest), k, k));

    krill_matrix terms =
        krill_sparse_matrix(KRILL_COO, N, N, TERMS, 0, new_array(KRILL_INT32, TERMS),
                            new_array(KRILL_INT32, TERMS), new_array(KRILL_REAL64, TERMS));
    for (int64_t corner = 0; corner < 4; corner++) {
        const int64_t i = corner / 2, j = corner % 2;
        const krill_array values = from(terms.values, corner * ELEMENTS);
        check(krill_copy(context, ELEMENTS, from(nodes, i), from(terms.row, corner * ELEMENTS)));
        check(krill_copy(context, ELEMENTS, from(nodes, j), from(terms.column, corner * ELEMENTS)));
        check(krill_fill(context, ELEMENTS, i == j ? NUMBER(half) : NUMBER(zero), values));
        check(krill_axpy(context, ELEMENTS, i == j ? NUMBER(one) : NUMBER(minus_one), k, values,
                         values));
    }
    check(krill_sum_duplicates(context, &terms, &terms.entries, krill_no_array()));

    const krill_matrix a = krill_sparse_matrix(
        KRILL_CSR, N, N, terms.entries, 0, new_array(KRILL_INT32, N + 1),
        new_array(KRILL_INT32, terms.entries), new_array(KRILL_REAL64, terms.entries));
    check(krill_convert(context, &terms, &a));
    return a;
}

/* Solves A x = r from x = 0, and leaves the residual in r. Returns the iterations. */
static int solve(const krill_matrix *a, krill_array r, krill_array x) {
    const krill_array inverse = new_array(KRILL_REAL64, N), z = new_array(KRILL_REAL64, N);
    const krill_array p = new_array(KRILL_REAL64, N), q = new_array(KRILL_REAL64, N);
    const krill_array rho = new_array(KRILL_REAL64, 1), next_rho = new_array(KRILL_REAL64, 1);
    const krill_array ratio = new_array(KRILL_REAL64, 1);
    krill_prepared *prepared = NULL;
    check(krill_prepared_setup(context, KRILL_AS_IS, a, &prepared));
    check(krill_inverse_diagonal(context, a, inverse));
    check(krill_fill(context, N, NUMBER(zero), x));
    check(krill_elementwise(context, KRILL_MULTIPLY, N, inverse, r, p));
    check(krill_dot(context, KRILL_CONJUGATE, N, r, p, rho));

    int iterations = 0;
    double residual = 1;
    for (; residual > 1e-10 && iterations < N; iterations++) {
        check(krill_prepared_mv(prepared, NUMBER(one), p, NUMBER(zero), q));
        check(krill_dot(context, KRILL_CONJUGATE, N, p, q, ratio));
        check(krill_elementwise(context, KRILL_DIVIDE, 1, rho, ratio, ratio));
        check(krill_axpy(context, N, ratio, p, x, x));
        check(krill_scale(context, 1, NUMBER(minus_one), ratio, ratio));
        check(krill_axpy(context, N, ratio, q, r, r));
        check(krill_elementwise(context, KRILL_MULTIPLY, N, inverse, r, z));
        check(krill_dot(context, KRILL_CONJUGATE, N, r, z, next_rho));
        check(krill_elementwise(context, KRILL_DIVIDE, 1, next_rho, rho, ratio));
        check(krill_axpy(context, N, ratio, p, z, p));
        check(krill_copy(context, 1, next_rho, rho));
        check(krill_norm(context, KRILL_NORM_2, N, r, NUMBER(residual)));
    }
    return iterations;
}

int main(void) {
    check(krill_context_create(&context, NULL));
    const krill_matrix a = assemble();
    const krill_array wanted = new_ramp(N), b = new_array(KRILL_REAL64, N),
                      u = new_array(KRILL_REAL64, N);
    check(krill_mv(context, KRILL_AS_IS, NUMBER(one), &a, wanted, NUMBER(zero), b));
    const int iterations = solve(&a, b, u);

    double error = 1;
    check(krill_elementwise(context, KRILL_SUBTRACT, N, u, wanted, u));
    check(krill_norm(context, KRILL_NORM_MAX, N, u, NUMBER(error)));
    printf("%d entries on the %s: %d iterations, largest error %.1e\n", (int)a.entries,
           krill_context_backend(context) == KRILL_BACKEND_GPU ? "gpu" : "cpu", iterations, error);
    krill_context_destroy(&context);
    return a.entries == 3 * N - 2 && error < 1e-9 ? 0 : 1;
}
