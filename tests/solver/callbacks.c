/* The caller's product and preconditioner inside the solver, and the solver's inside the caller's.
 */
#include "tests/support/trial.h"

#include <stdlib.h>
#include <string.h>

/* y = A x as a callback. In host memory it is the reference's product. In device memory it is the
 * library's own, which is only queued, on the default stream. */
typedef struct map {
    const matrix *a;
    int32_t type, memory;
    krill_prepared *prepared;
    int64_t calls, failing_call;
} map;

static int32_t apply(void *user, int64_t n, const void *x, void *y) {
    map *m = user;
    EXPECT(traps_off() && n == m->a->n);
    if (m->prepared) {
        const double one = 1, zero = 0;
        EXPECT_SUCCESS(krill_prepared_mv(m->prepared, KRILL_SCALAR(&one),
                                         krill_array_of(x, m->type, n), KRILL_SCALAR(&zero),
                                         krill_array_of(y, m->type, n)));
    } else {
        const size_t bytes = (size_t)(n * krill_type_size(m->type));
        const krill_array given = blank_array(m->type, n);
        memcpy(given.data, x, bytes);
        memcpy(y, store(HOST, m->type, n, multiply(m->a, load(given))).data, bytes);
    }
    traps_on();
    return ++m->calls == m->failing_call ? 42 : 0;
}

/* With no GPU, a map for the device takes host memory. */
static map *map_of(const setting *s, const matrix *a, place where) {
    map *m = SCRATCH(map, 1);
    *m = (map){.a = a, .type = s->type, .memory = KRILL_HOST_MEMORY};
    if (where == HOST) return m;
    if (has_gpu()) m->memory = KRILL_DEVICE_MEMORY;
    const matrix_arrays arrays = csr_arrays(s, a);
    const krill_matrix csr = krill_sparse_matrix(KRILL_CSR, a->n, a->n, a->count, s->base,
                                                 arrays.rows, arrays.columns, arrays.values);
    EXPECT_SUCCESS(krill_prepared_setup(new_context(NULL), KRILL_AS_IS, &csr, &m->prepared));
    return m;
}

static map *jacobi_of(const setting *s, const matrix *a, place where) {
    const number *inverse = divided_by_diagonal(a, constant_vector(a->n, 1));
    matrix *diagonal = empty_matrix(a->n, a->n);
    for (int64_t i = 0; i < a->n; i++) add_entry(diagonal, i, i, inverse[i]);
    return map_of(s, diagonal, where);
}

static trial *set_up_operator(const setting *s, map *product, const char *options) {
    trial *t = new_trial(s);
    EXPECT_SUCCESS(
        TRAPPED(krill_solver_setup_operator(t->solver, product->a->n, s->type, apply,
                                            product->memory, product, options_for(s, options))));
    note_matrix(t, product->a);
    return t;
}

static void precondition_with(trial *t, map *m) {
    EXPECT_SUCCESS(TRAPPED(krill_solver_set_preconditioner(t->solver, apply, m->memory, m)));
}

static matrix *some_matrix(const setting *s, symmetry kind) {
    return filled(s, mesh_pattern(tap_small() ? 24 : 150), kind);
}

static bool keeps_pace_with_the_textbook(trial *t, int pairing) {
    const number *b = vector_for(t->s, t->a->n, 1);
    textbook_run run = {
        .jacobi = mentions(pairings[pairing], "jacobi"), .rtol = t->rtol, .limit = 100};
    (pairing < CG_PAIRINGS ? textbook_cg : textbook_bicgstab)(t->a, b, &run);
    return solve(t, b, NULL) == KRILL_REASON_CONVERGED && x_is_near(t, run.x, 100) &&
           llabs(t->report.iterations - run.iterations) <= 1;
}

static void operator_needs_no_matrix(const setting *s) {
    for (int k = 0; k < PAIRINGS; k = next_pairing(k)) {
        describe_step(pairings[k]);
        const bool cg = k < CG_PAIRINGS, jacobi = mentions(pairings[k], "jacobi");
        const matrix *a = some_matrix(s, cg ? HERMITIAN : GENERAL);
        trial *t = set_up_operator(s, map_of(s, a, s->matrix_place), cg ? "method=cg" : NULL);
        if (jacobi) precondition_with(t, jacobi_of(s, a, s->x_place));
        EXPECT(keeps_pace_with_the_textbook(t, k));
        EXPECT(ran(t, cg ? "cg" : "bicgstab", jacobi ? "callback" : "none"));
    }
}

static void operator_may_change_between_solves(const setting *s) {
    map *product = map_of(s, small_symmetric(), HOST);
    trial *t = set_up_operator(s, product, NULL);
    EXPECT(has_elements(t, product->a) && ran(t, "bicgstab", "none"));
    product->a = small_unsymmetric();
    EXPECT(has_elements(t, product->a));
    EXPECT(finds(t, one_two_three, VECTOR(5, 5, 5)));
}

static void operator_may_be_singular(const setting *s) {
    map *product = map_of(s, laplacian(chain_pattern(3), 0), s->matrix_place);
    trial *t = set_up_operator(s, product, "method=cg nullspace=constant");
    t->null_count = 1;
    t->null_vectors = VECTOR(1, 1, 1);
    EXPECT(solve(t, VECTOR(0, 1, 2), NULL) == KRILL_REASON_CONVERGED);
}

static void auto_takes_the_back_end_that_has_the_memory(const setting *s) {
    for (place where = HOST; where <= DEVICE; where++) {
        map *product = map_of(s, small_symmetric(), where);
        setting expected = *s;
        expected.backend = product->memory == KRILL_DEVICE_MEMORY ? "gpu" : "cpu";
        EXPECT(converges(set_up_operator(&expected, product, "backend=auto")));
    }
}

static void device_memory_takes_a_gpu(const setting *s) {
    if (has_gpu()) {
        skip_test("there is a GPU");
        return;
    }
    map *product = map_of(s, small_symmetric(), HOST);
    const krill_array b = store(HOST, s->type, 3, one_two_three), x = blank_array(s->type, 3);
    krill_solver *solver = new_trial(s)->solver;
    krill_status status =
        krill_solver_setup_operator(solver, 3, s->type, apply, KRILL_DEVICE_MEMORY, product, NULL);
    if (status == KRILL_SUCCESS) status = TRAPPED(krill_solver_solve(solver, b, x, NULL));
    EXPECT_STATUS(status, KRILL_ERROR_NO_GPU);
    EXPECT(product->calls == 0);
}

static void preconditioner_serves_a_stored_matrix(const setting *s) {
    for (int k = 1; k < PAIRINGS; k += 2) {
        describe_step(pairings[k]);
        const matrix *a = some_matrix(s, k < CG_PAIRINGS ? HERMITIAN : GENERAL);
        map *jacobi = jacobi_of(s, a, s->matrix_place);
        trial *t = new_trial(s);
        precondition_with(t, jacobi);
        if (!EXPECT_SUCCESS(try_setup(t, a, NULL))) return;
        EXPECT(keeps_pace_with_the_textbook(t, k) && mentions(t->report.precond, "callback"));
        EXPECT(jacobi->calls >= t->report.iterations);

        jacobi->calls = 0;
        EXPECT_SUCCESS(try_configure(t, "precond=none"));
        EXPECT(converges(t) && mentions(t->report.precond, "none") && jacobi->calls == 0);
    }
}

static void preconditioner_may_come_and_go(const setting *s) {
    const matrix *a = tridiagonal(3, 1, -2, 1);
    const matrix *inverse = dense(3, VECTOR(-3, -2, -1, -2, -4, -2, -1, -2, -3)); /* times 4 */
    trial *t = set_up(s, a, NULL);
    EXPECT(converges(t) && ran(t, "cg", "jacobi"));
    precondition_with(t, map_of(s, inverse, s->matrix_place));
    EXPECT(converges(t) && ran(t, "cg", "callback") && t->report.iterations == 1);
    EXPECT(distance(3, applied(t, krill_solver_precondition, one_two_three),
                    multiply(inverse, one_two_three)) == 0);
    EXPECT_SUCCESS(try_update(t, a, NULL));
    EXPECT(converges(t) && t->report.iterations == 1);
    EXPECT_SUCCESS(try_setup(t, a, NULL));
    EXPECT(converges(t) && t->report.iterations == 1);
    EXPECT_SUCCESS(krill_solver_set_preconditioner(t->solver, NULL, KRILL_HOST_MEMORY, NULL));
    EXPECT(converges(t) && ran(t, "cg", "jacobi"));
}

static int32_t solve_inside(void *user, int64_t n, const void *x, void *y) {
    const trial *inner = user;
    return krill_solver_solve(inner->solver, krill_array_of(x, inner->s->type, n),
                              krill_array_of(y, inner->s->type, n), NULL);
}

static void preconditioner_may_be_another_solver(const setting *s) {
    const matrix *a = some_matrix(s, GENERAL);
    trial *inner = set_up(s, a, "guess=zero"), *t = set_up(s, a, "rtol=1e-3");
    const int32_t memory = on_gpu(s) ? KRILL_DEVICE_MEMORY : KRILL_HOST_MEMORY;
    EXPECT_SUCCESS(krill_solver_set_preconditioner(t->solver, solve_inside, memory, inner));
    EXPECT(converges(t) && t->report.iterations == 1);
}

/* Each call of a whole solve fails in turn. */
static void check_failures(trial *t, map *m) {
    const setting *s = t->s;
    const krill_array b = store(s->b_place, s->type, 3, VECTOR(0, 0, 4));
    m->calls = 0;
    EXPECT(solve(t, load(b), NULL) == KRILL_REASON_CONVERGED);
    const int64_t calls = m->calls;
    for (m->failing_call = 1; m->failing_call <= calls; m->failing_call += tap_small() ? 3 : 1) {
        const krill_array x = copied_to(s->x_place, blank_array(s->type, 3));
        m->calls = 0;
        EXPECT_ERROR(TRAPPED(krill_solver_solve(t->solver, b, x, &t->report)), KRILL_ERROR_CALLBACK,
                     "42");
        EXPECT(t->report.reason == KRILL_REASON_ERROR && m->calls == m->failing_call);
        EXPECT(all_finite(3, load(x)));
    }
    m->failing_call = 0;
    EXPECT(finds(t, one_two_three, NULL));
}

static void failing_callback_ends_only_that_call(const setting *s) {
    for (int cg = 0; cg < 2; cg++) {
        map *product = map_of(s, small_symmetric(), s->matrix_place);
        map *jacobi = jacobi_of(s, product->a, s->b_place);
        trial *t = set_up_operator(s, product, cg ? "method=cg" : "method=bicgstab");
        precondition_with(t, jacobi);
        check_failures(t, product);
        check_failures(t, jacobi);

        const krill_array x = store(s->b_place, s->type, 3, one_two_three), y = copied_to(HOST, x);
        product->failing_call = product->calls + 1;
        jacobi->failing_call = jacobi->calls + 1;
        EXPECT_STATUS(TRAPPED(krill_solver_multiply(t->solver, x, y)), KRILL_ERROR_CALLBACK);
        EXPECT_STATUS(TRAPPED(krill_solver_precondition(t->solver, x, y)), KRILL_ERROR_CALLBACK);
        EXPECT(has_elements(t, product->a));
    }
}

static void what_needs_a_matrix_is_refused(const setting *s) {
    map *product = map_of(s, small_unsymmetric(), HOST);
    const krill_array b = store(HOST, s->type, 3, one_two_three), x = blank_array(s->type, 3);
    trial *t = set_up_operator(s, product, NULL);
    EXPECT_ERROR(try_configure(t, "precond=jacobi"), KRILL_ERROR_OPTION, "jacobi");
    EXPECT_STATUS(try_update(t, t->a, NULL), KRILL_ERROR_STATE);
    EXPECT_STATUS(krill_solver_solve_transposed(t->solver, KRILL_TRANSPOSE, b, x, NULL),
                  KRILL_ERROR_STATE);
    EXPECT(has_elements(t, product->a));

    EXPECT_SUCCESS(try_setup(t, product->a, NULL));
    precondition_with(t, jacobi_of(s, t->a, HOST));
    EXPECT_STATUS(krill_solver_solve_transposed(t->solver, KRILL_TRANSPOSE, b, x, NULL),
                  KRILL_ERROR_STATE);
    EXPECT(has_elements(t, product->a));
}

static void hooks_check_their_arguments(const setting *s) {
    const int32_t host = KRILL_HOST_MEMORY, type = s->type;
    const krill_array three = blank_array(type, 3), two = blank_array(type, 2);
    trial *t = new_trial(s);
    krill_solver *solver = t->solver;
    EXPECT_STATUS(krill_solver_multiply(solver, three, three), KRILL_ERROR_STATE);
    EXPECT_STATUS(krill_solver_precondition(solver, three, three), KRILL_ERROR_STATE);
    EXPECT_SUCCESS(try_setup(t, small_symmetric(), NULL));
    EXPECT_STATUS(krill_solver_setup_operator(solver, 3, type, NULL, host, NULL, NULL),
                  KRILL_ERROR_NULL);
    EXPECT_STATUS(krill_solver_setup_operator(solver, -1, type, apply, host, NULL, NULL),
                  KRILL_ERROR_SIZE);
    EXPECT_STATUS(krill_solver_setup_operator(solver, 3, KRILL_INT32, apply, host, NULL, NULL),
                  KRILL_ERROR_TYPE);
    EXPECT_ERROR(krill_solver_setup_operator(solver, 3, type, apply, 7, NULL, NULL),
                 KRILL_ERROR_OPTION, "memory");
    EXPECT_ERROR(krill_solver_set_preconditioner(solver, apply, 7, NULL), KRILL_ERROR_OPTION,
                 "memory");
    EXPECT_STATUS(krill_solver_set_preconditioner(NULL, apply, host, NULL), KRILL_ERROR_NULL);
    EXPECT_STATUS(krill_solver_set_stream(NULL, NULL), KRILL_ERROR_NULL);
    EXPECT_STATUS(krill_solver_multiply(solver, two, three), KRILL_ERROR_LENGTH);
    EXPECT_STATUS(krill_solver_precondition(solver, three, two), KRILL_ERROR_LENGTH);
    EXPECT_STATUS(krill_solver_multiply(solver, three, blank_array(KRILL_INT64, 3)),
                  KRILL_ERROR_TYPE);
    EXPECT(has_elements(t, small_symmetric()));
}

static void caller_may_run_its_own_cg(const setting *s) {
    for (int k = 0; k < CG_PAIRINGS; k++) {
        trial *t = set_up(s, some_matrix(s, HERMITIAN), pairings[k]);
        const int64_t n = t->a->n, steps = 4;
        const number *b = vector_for(s, n, 1), *r = b, *x = constant_vector(n, 0), *p = x;
        number last_rho = 1;
        for (int64_t step = 0; step < steps; step++) {
            const number *z = applied(t, krill_solver_precondition, r), rho = dot(n, r, z);
            p = combined(n, z, rho / last_rho, p);
            const number *q = applied(t, krill_solver_multiply, p), alpha = rho / dot(n, p, q);
            x = combined(n, x, alpha, p);
            r = combined(n, r, -alpha, q);
            last_rho = rho;
        }
        textbook_run run = {.jacobi = mentions(pairings[k], "jacobi"), .limit = steps};
        textbook_cg(t->a, b, &run);
        EXPECT(distance(n, x, run.x) <= 64 * epsilon_of(s->type) * norm(n, x));
    }
}

static void product_and_preconditioner_work_in_place(const setting *s) {
    trial *t = set_up(s, small_unsymmetric(), NULL);
    const krill_array x = store(s->x_place, s->type, 3, one_two_three);
    EXPECT_SUCCESS(krill_solver_multiply(t->solver, x, x));
    EXPECT_SUCCESS(krill_solver_precondition(t->solver, x, x));
    EXPECT(distance(3, load(x), VECTOR(0.5, 0.75, 2)) == 0);
}

int main(void) {
    static const test tests[] = {
        TEST(operator_needs_no_matrix, ALL_SETTINGS),
        TEST(operator_may_change_between_solves, ALL_SETTINGS),
        TEST(preconditioner_serves_a_stored_matrix, ALL_SETTINGS),
        TEST(preconditioner_may_come_and_go, ALL_SETTINGS),
        TEST(operator_may_be_singular, ALL_SETTINGS),
        TEST(failing_callback_ends_only_that_call, ALL_SETTINGS),
        TEST(caller_may_run_its_own_cg, ALL_SETTINGS),
        TEST(product_and_preconditioner_work_in_place, ALL_SETTINGS),
        TEST(preconditioner_may_be_another_solver, ALL_SETTINGS),
        TEST(auto_takes_the_back_end_that_has_the_memory, ONE_SETTING),
        TEST(device_memory_takes_a_gpu, ONE_SETTING),
        TEST(what_needs_a_matrix_is_refused, ONE_SETTING),
        TEST(hooks_check_their_arguments, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
