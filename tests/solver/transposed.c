/* Solves with the transpose and the adjoint. */
#include "tests/support/trial.h"

#include <stdlib.h>

static const int32_t operations[] = {KRILL_TRANSPOSE, KRILL_ADJOINT, KRILL_AS_IS};

/* It must take as many iterations as a solver that was given op(A) itself. */
static void check_operations(trial *t, const char *options) {
    const int64_t n = t->a->n;
    const number *wanted = vector_for(t->s, n, 1), *guess = vector_for(t->s, n, 2);
    for (int k = 0; k < COUNT(operations); k++) {
        describe_step(text("%s, operation %d", options, operations[k]));
        const matrix *a = operated_on(t->a, operations[k]);
        EXPECT(solve_transposed(t, operations[k], multiply(a, wanted), guess) ==
               KRILL_REASON_CONVERGED);
        EXPECT(x_is_near(t, wanted, 100));
        if (tap_small()) continue;
        trial *direct = set_up(t->s, a, options);
        EXPECT(finds(direct, wanted, guess) &&
               ran(t, direct->report.method, direct->report.precond));
        EXPECT(llabs(t->report.iterations - direct->report.iterations) <= 1);
    }
}

static matrix *some_pattern(void) {
    return mesh_pattern(tap_small() ? 24 : 200);
}

static void transposed_copy_follows_updates(const setting *s) {
    const symmetry kinds[] = {GENERAL, HERMITIAN, COMPLEX_SYMMETRIC, GENERAL};
    const matrix *pattern = some_pattern();
    trial *t = new_trial(s);
    for (int k = 0; k < (tap_small() ? 2 : COUNT(kinds)); k++) {
        const matrix *a = with_values(pattern, is_complex(s->type), kinds[k], (uint64_t)k);
        if (!EXPECT_SUCCESS((k ? try_update : try_setup)(t, a, NULL))) return;
        check_operations(t, "");
    }
    EXPECT_SUCCESS(try_configure(t, "precond=none rtol=1e-3 norm=max"));
    check_operations(t, "precond=none rtol=1e-3 norm=max");
}

static void pattern_need_not_be_symmetric_or_in_order(const setting *s) {
    const matrix *full = filled(s, some_pattern(), GENERAL);
    matrix *a = empty_matrix(full->n, 2 * full->count);
    for (const entry *e = full->entries; e < full->entries + full->count; e++)
        for (int half = 0; half < 2 && (e->row <= e->column || e->row % 3 == 0); half++)
            add_entry(a, e->row, e->column, e->value / 2);
    shuffle_entries(a);
    trial *t = set_up_coo(s, a, NULL);
    check_operations(t, "");
    EXPECT_SUCCESS(try_setup(t, small_unsymmetric(), NULL));
    EXPECT(solve_transposed(t, KRILL_TRANSPOSE, VECTOR(0, 1, 10), NULL) == KRILL_REASON_CONVERGED);
    EXPECT(x_is_near(t, one_two_three, 10));
}

/* One iteration is enough only with the diagonal of op(A). */
static void jacobi_is_that_of_the_operated_matrix(const setting *s) {
    const number turn = is_complex(s->type) ? I : 1;
    trial *t = set_up(s, dense(3, VECTOR(2 + turn, 0, 0, 0, 8 * turn, 0, 0, 0, 32)), NULL);
    for (int k = 0; k < COUNT(operations); k++) {
        EXPECT(solve_transposed(t, operations[k], one_two_three, NULL) == KRILL_REASON_CONVERGED);
        EXPECT(t->report.iterations == 1);
    }
}

static void later_rounds_need_no_more_memory(const setting *s) {
    const matrix *pattern = some_pattern();
    trial *t = set_up(s, filled(s, pattern, GENERAL), NULL);
    int64_t settled = 0;
    for (uint64_t round = 0; round < 4; round++) {
        EXPECT_SUCCESS(
            try_update(t, with_values(pattern, is_complex(s->type), GENERAL, round), NULL));
        EXPECT(converges(t));
        EXPECT(solve_transposed(t, KRILL_ADJOINT, vector_for(s, pattern->n, 1), NULL) ==
               KRILL_REASON_CONVERGED);
        if (round <= 1) settled = t->report.peak_bytes;
        EXPECT(t->report.peak_bytes == settled);
    }
}

static void bad_calls_are_refused(const setting *s) {
    const krill_array b = store(s->b_place, s->type, 3, one_two_three), x = copied_to(HOST, b);
    const int32_t refused[] = {-1, KRILL_CONJUGATE, KRILL_EXTENDED};
    trial *t = new_trial(s);
    EXPECT_STATUS(krill_solver_solve_transposed(t->solver, KRILL_TRANSPOSE, b, x, &t->report),
                  KRILL_ERROR_STATE);
    EXPECT_SUCCESS(try_setup(t, small_unsymmetric(), NULL));
    for (int k = 0; k < COUNT(refused); k++) {
        t->report.reason = 0;
        EXPECT_ERROR(krill_solver_solve_transposed(t->solver, refused[k], b, x, &t->report),
                     KRILL_ERROR_OPTION, "operation");
        EXPECT(t->report.reason == KRILL_REASON_ERROR && same_bits(x, b));
    }
    EXPECT_STATUS(
        krill_solver_solve_transposed(t->solver, KRILL_ADJOINT, blank_array(s->type, 2), x, NULL),
        KRILL_ERROR_LENGTH);
    EXPECT(has_elements(t, small_unsymmetric()));
}

int main(void) {
    static const test tests[] = {
        TEST(pattern_need_not_be_symmetric_or_in_order, ALL_SETTINGS),
        TEST(later_rounds_need_no_more_memory, DOUBLE_PRECISION),
        TEST(transposed_copy_follows_updates, ALL_SETTINGS),
        TEST(jacobi_is_that_of_the_operated_matrix, ALL_SETTINGS),
        TEST(bad_calls_are_refused, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
