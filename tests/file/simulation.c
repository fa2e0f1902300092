/* The program whose solves replay.sh repeats:
 *
 *     simulation PREFIX MODEL single|double real|complex VARIANT OPTIONS
 *
 * It writes its system, solves it, leaves x in solved.mtx, and prints lines of krill-solve's table.
 * The variants are:
 *
 *     plain     the model problem
 *     upper     its upper triangle, for stored=upper
 *     closed    without its walls, so that constants are null vectors
 *     halves    closed and cut in two, with both null vectors given
 *     updated   set up with other values first
 *     watched   with a monitor
 *     placed    elasticity, with its coordinates
 *     mapped    the same, with a map of its nodes
 *     split     with fields and a Schur matrix, in real double precision
 *     moded     with one near-null vector
 *     callback  with a preconditioner of its own, in real double precision */
#include "examples/model_problems.h"
#include "tests/support/tap.h"

#include <krill.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *variant;

static bool is(const char *name) {
    return strcmp(variant, name) == 0;
}

static void require(krill_status status) {
    if (status != KRILL_SUCCESS && status != KRILL_NOT_CONVERGED) tap_bail("%s", krill_message());
}

static krill_array new_array(int32_t type, int64_t length) {
    void *data = calloc((size_t)length + 1, (size_t)krill_type_size(type));
    if (!data) tap_bail("out of memory");
    return krill_array_of(data, type, length);
}

static void put(krill_array array, int64_t k, double real, double imag) {
    const int parts = array.type == KRILL_COMPLEX64 || array.type == KRILL_COMPLEX128 ? 2 : 1;
    for (int part = 0; part < parts; part++)
        if (array.type == KRILL_REAL32 || array.type == KRILL_COMPLEX64)
            ((float *)array.data)[parts * k + part] = (float)(part ? imag : real);
        else
            ((double *)array.data)[parts * k + part] = part ? imag : real;
}

static void close_walls(model_problem *a) {
    for (int64_t row = 0; row < a->rows; row++) {
        double sum = 0;
        int32_t diagonal = 0;
        for (int32_t k = a->row_start[row]; k < a->row_start[row + 1]; k++) {
            if (is("halves") && (2 * row < a->rows) != (2 * (int64_t)a->columns[k] < a->rows))
                a->values[k] = 0;
            if (a->columns[k] == row)
                diagonal = k;
            else
                sum += a->values[k];
        }
        a->values[diagonal] = -sum;
    }
}

static void keep_upper_triangle(model_problem *a) {
    int32_t kept = 0;
    for (int32_t row = 0, k = 0; row < a->rows; row++) {
        for (; k < a->row_start[row + 1]; k++) {
            if (a->columns[k] < row) continue;
            a->columns[kept] = a->columns[k];
            a->values[kept++] = a->values[k];
        }
        a->row_start[row + 1] = kept;
    }
    a->entries = kept;
}

/* The imaginary parts leave a symmetric matrix Hermitian, and are small enough to keep it definite.
 */
static void fill_values(const model_problem *a, double diagonal_factor, krill_array values) {
    const double twist = is("closed") || is("halves") ? 0 : 0.01;
    for (int32_t row = 0; row < a->rows; row++)
        for (int32_t k = a->row_start[row]; k < a->row_start[row + 1]; k++) {
            const int side = (a->columns[k] > row) - (a->columns[k] < row);
            put(values, k, a->values[k] * (side ? 1 : diagonal_factor),
                a->values[k] * side * twist);
        }
}

static void give_null_vectors(krill_solver *solver, int32_t type, int64_t n) {
    krill_array vectors = new_array(type, 2 * n);
    for (int64_t row = 0; row < n; row++) {
        put(vectors, row, 1, 0);
        put(vectors, n + row, 2 * row < n ? 3 : 0, 0);
    }
    vectors =
        (krill_array){vectors.data, type, 2, {n, 2}, {vectors.stride[0], n * vectors.stride[0]}};
    require(krill_solver_set_null_space(solver, 2, vectors));
    free(vectors.data);
}

static int32_t copy_vector(void *user, int64_t n, const void *x, void *y) {
    (void)user;
    memcpy(y, x, (size_t)n * sizeof(double));
    return 0;
}

static int32_t go_on(void *user, int64_t iteration, double residual) {
    (void)user, (void)iteration, (void)residual;
    return 0;
}

/* It calls the axes by each other's names, so a replay without it would take other iterations. */
static void give_nodes(krill_solver *solver, int64_t n) {
    const krill_array numbers = new_array(KRILL_INT64, 2 * n);
    int64_t *node = numbers.data, *direction = node + n;
    for (int64_t row = 0; row < n; row++) {
        node[row] = row / 3;
        direction[row] = (row + 1) % 3;
    }
    require(krill_solver_set_nodes(solver, n, KRILL_ARRAY(node, n), KRILL_ARRAY(direction, n)));
    free(numbers.data);
}

/* Every third row is in the second field, whose Schur matrix is the identity. */
static void give_fields(krill_solver *solver, int32_t type, int64_t n) {
    const int64_t thirds = n / 3;
    const krill_array labels = new_array(KRILL_INT32, n),
                      steps = new_array(KRILL_INT32, thirds + 1);
    const krill_array ones = new_array(type, thirds);
    for (int32_t row = 0; row < n; row++) ((int32_t *)labels.data)[row] = 1 + (row % 3 == 2);
    for (int32_t row = 0; row <= thirds; row++) ((int32_t *)steps.data)[row] = row;
    for (int64_t row = 0; row < thirds; row++) ((double *)ones.data)[row] = 1;
    require(krill_solver_set_fields(solver, n, labels));
    require(krill_solver_set_schur(solver, thirds, steps, steps, ones));
    free(labels.data);
    free(steps.data);
    free(ones.data);
}

static void set_up(krill_solver *solver, model_problem *a, int32_t type, const char *options) {
    if (is("closed") || is("halves")) close_walls(a);
    if (is("upper")) keep_upper_triangle(a);
    if (is("watched")) require(krill_solver_set_monitor(solver, go_on, NULL));
    if (is("callback"))
        require(krill_solver_set_preconditioner(solver, copy_vector, KRILL_HOST_MEMORY, NULL));
    const int64_t n = a->rows;
    if (is("mapped")) give_nodes(solver, n);
    if (is("split")) give_fields(solver, type, n);
    if (is("placed") || is("mapped"))
        require(krill_solver_set_coordinates(solver, 3, n / 3, KRILL_ARRAY(a->coordinates, n)));
    if (is("moded"))
        require(krill_solver_set_near_null_space(solver, n, 1, KRILL_ARRAY(a->solution, n)));
    const krill_array values = new_array(type, a->entries);
    fill_values(a, is("updated") ? 3 : 1, values);
    require(krill_solver_setup(solver, a->rows, a->rows, KRILL_ARRAY(a->row_start, a->rows + 1),
                               KRILL_ARRAY(a->columns, a->entries), values, options));
    fill_values(a, 1, values);
    if (is("updated")) require(krill_solver_update(solver, values, NULL));
    if (is("halves")) give_null_vectors(solver, type, a->rows);
    free(values.data);
}

int main(int count, char **words) {
    static const int32_t types[2][2] = {{KRILL_REAL64, KRILL_COMPLEX128},
                                        {KRILL_REAL32, KRILL_COMPLEX64}};
    model_problem a;
    if (count != 7 || model_problem_create(words[2], &a)) tap_bail("bad arguments");
    const int32_t type = types[strcmp(words[3], "single") == 0][strcmp(words[4], "complex") == 0];
    variant = words[5];
    krill_solver *solver = NULL;
    require(krill_solver_create(&solver));
    set_up(solver, &a, type, words[6]);

    const krill_array b = new_array(type, a.rows), x = new_array(type, a.rows);
    for (int64_t row = 0; row < a.rows; row++) {
        put(b, row, a.b[row], a.solution[row]);
        put(x, row, a.solution[a.rows - 1 - row], 1.0 / 3);
    }
    krill_report report;
    require(krill_solver_write(solver, words[1], b, x));
    require(krill_solver_solve(solver, b, x, &report));
    require(krill_file_write_dense("solved.mtx", a.rows, 1, x));
    printf("backend %s\nmethod %s\nprecond %s\nreason %s\niterations %" PRId64 "\n", report.backend,
           report.method, report.precond, krill_reason_name(report.reason), report.iterations);
    if (report.removed != 0) printf("removed %.3g\n", report.removed);

    krill_solver_destroy(&solver);
    model_problem_destroy(&a);
    free(b.data);
    free(x.data);
    return 0;
}
