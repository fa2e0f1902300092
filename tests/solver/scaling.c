/* Whatever the scaling of a system, a solve converges, and to the right x. */
#include "tests/support/disguise.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static int64_t rows(void) {
    return tap_small() ? 40 : 400;
}

/* KRILL_TEST_ROUNDS asks for more seeds than a routine run has time for. */
static int rounds(void) {
    const char *given = getenv("KRILL_TEST_ROUNDS");
    return given ? (int)strtol(given, NULL, 10) : tap_small() ? 4 : 3 * DISGUISES;
}

static bool has_right_x(const trial *t, const disguised *system) {
    const long double error = error_in_units(system, load(t->x));
    if (t->report.converged && error <= 3000 * t->rtol) return true;
    tap_note("    error %.1Le, scaled residual %.1e: %s", error, t->report.scaled_residual,
             t->report.message);
    return false;
}

static const char *drawn_options(uint64_t *state, bool is_hermitian) {
    static const char *const methods[] = {"auto", "bicgstab", "gmres", "cg", "minres"};
    static const char *const preconditioners[] = {"auto", "none", "jacobi", "ilu", "ilut", "amg"};
    static const char *const norms[] = {"2", "2", "1", "max"};
    const char *method = methods[drawn(state, COUNT(methods) - 2 * !is_hermitian)];
    const char *precond = preconditioners[drawn(state, COUNT(preconditioners))];
    const char *norm = norms[drawn(state, COUNT(norms))];
    return text("method=%s precond=%s norm=%s relative_to=%s", method, precond, norm,
                drawn(state, 3) ? "b" : "r0");
}

static void any_disguise_and_any_options_give_the_right_x(const setting *s) {
    for (int round = 0; round < rounds(); round++) {
        const uint64_t seed = 1000 * (uint64_t)round + 10 * (uint64_t)s->type + (uint64_t)s->base;
        uint64_t state = seed;
        const int disguises = drawn(&state, DISGUISES);
        const disguised system = disguised_system(s, rows(), disguises, drawn(&state, 3), seed);
        const char *options = drawn_options(&state, system.is_hermitian);
        const int start = drawn(&state, 3);
        describe_step(
            text("round %d, disguises %d, start %d, %s", round, disguises, start, options));
        /* Multigrid takes all unknowns to be in one unit, so with two it may fail, but must say so.
         */
        const bool may_fail = disguises & TWO_FIELDS && mentions(options, "precond=amg");
        trial *t = set_up(s, system.a,
                          text("%s guess=%s maxit=%d", options, start == 0 ? "zero" : "x",
                               may_fail ? 200 : 10000));
        solve(t, system.b, start == 2 ? system.near : NULL);
        EXPECT((may_fail && !t->report.converged) || has_right_x(t, &system));
        describe_step(NULL);
        scratch_release();
    }
}

static void symmetric_systems_keep_cg(const setting *s) {
    for (int disguises = 1; disguises < DISGUISES; disguises += tap_small() ? 11 : 1) {
        if (disguises & SCALED_ROWS) continue;
        describe_step(text("disguises %d", disguises));
        const disguised system = disguised_system(s, rows(), disguises, true, (uint64_t)disguises);
        trial *t = set_up(s, system.a, NULL);
        solve(t, system.b, NULL);
        EXPECT(has_right_x(t, &system) && ran(t, "cg", "jacobi"));
    }
}

/* Each step changes the free unknowns by far less than the held rows' rounding. */
static void a_time_loop_follows_small_changes(const setting *s) {
    for (int to_r0 = 0; to_r0 < 2; to_r0++) {
        disguised system = disguised_system(s, rows(), PENALTIES | DEAD_CELLS, true, 7);
        const int64_t n = system.a->n;
        const number *step = combined(n, system.near, -1, system.x);
        trial *t = set_up(s, system.a, to_r0 ? "relative_to=r0 rtol=1e-6" : "rtol=1e-10");
        solve(t, system.b, NULL);
        for (int k = 0; k < (tap_small() ? 1 : 4); k++) {
            system.x = combined(n, system.x, 1e-3L, step);
            EXPECT_SUCCESS(try_update(t, system.a, NULL));
            EXPECT(solve(t, multiply(system.a, system.x), load(t->x)) == KRILL_REASON_CONVERGED);
            EXPECT(!t->report.unchanged && error_in_units(&system, load(t->x)) <= 1e-7);
        }
    }
}

static void a_transposed_solve_has_its_own_scales(const setting *s) {
    const disguised system = disguised_system(s, rows(), PENALTIES | SCALED_ROWS, false, 3);
    trial *t = set_up(s, operated_on(system.a, KRILL_ADJOINT), NULL);
    solve_transposed(t, KRILL_ADJOINT, system.b, NULL);
    EXPECT(has_right_x(t, &system));
}

typedef struct product {
    const matrix *a;
    int32_t type;
} product;

static int32_t multiply_by(void *user, int64_t n, const void *x, void *y) {
    const product *self = user;
    const number *result = multiply(self->a, load(krill_array_of(x, self->type, n)));
    memcpy(y, store(HOST, self->type, n, result).data, (size_t)(n * krill_type_size(self->type)));
    return 0;
}

static trial *solved_by_product(const setting *s, const disguised *system, const char *options) {
    const int64_t n = system->a->n;
    product self = {system->a, s->type};
    trial *t = new_trial(s);
    EXPECT_SUCCESS(krill_solver_setup_operator(t->solver, n, s->type, multiply_by,
                                               KRILL_HOST_MEMORY, &self, options_for(s, options)));
    t->x = store(s->x_place, s->type, n, constant_vector(n, 0));
    krill_solver_solve(t->solver, store(s->b_place, s->type, n, system->b), t->x, &t->report);
    return t;
}

static void a_product_with_no_matrix_is_sized_too(const setting *s) {
    static const int kinds[] = {PENALTIES, IDENTITY_ROWS | DEAD_CELLS, SCALED_ROWS | PENALTIES};
    for (int k = 0; k < 2 * COUNT(kinds); k += tap_small() ? 3 : 1) {
        const disguised system = disguised_system(s, 60, kinds[k / 2], true, (uint64_t)k);
        const char *options = k % 2 == 0 ? "" : system.is_hermitian ? "method=cg" : "method=gmres";
        describe_step(text("disguises %d %s", kinds[k / 2], options));
        EXPECT(has_right_x(solved_by_product(s, &system, options), &system));
    }
}

/* With no preconditioner the other methods may fail here, and must then say so. */
static void a_product_hides_no_field(const setting *s) {
    static const char *const options[] = {"method=cg", "method=cg rtol=1e-8", "method=minres", ""};
    for (int seed = 0; seed < (tap_small() ? 2 : 12); seed++) {
        const disguised system = disguised_system(s, 60, TWO_FIELDS, true, (uint64_t)seed);
        for (int k = 0; k < (tap_small() ? 2 : COUNT(options)); k++) {
            describe_step(text("seed %d %s", seed, options[k]));
            const trial *t = solved_by_product(s, &system, options[k]);
            EXPECT((k > 1 && !t->report.converged) || has_right_x(t, &system));
        }
    }
}

/* Both tests pass the guess, which has the dead cells right and nothing else. */
static void the_plain_and_the_absolute_test_are_taken_at_their_word(const setting *s) {
    const disguised system = disguised_system(s, rows(), DEAD_CELLS, true, 5);
    const int64_t n = system.a->n;
    number *guess = constant_vector(n, 0);
    for (int64_t i = 0; i < n; i++) guess[i] = system.units[i] > 1 ? system.x[i] : 0;
    const char *const options[] = {"test=plain", "rtol=0 atol=1e4", "atol=1e4"};
    for (int k = 0; k < COUNT(options); k++) {
        describe_step(options[k]);
        trial *t = set_up(s, system.a, options[k]);
        EXPECT(solve(t, system.b, guess) == KRILL_REASON_CONVERGED);
        EXPECT(t->report.iterations == 0 && t->report.unchanged);
    }
    trial *t = set_up(s, system.a, "maxit=1");
    EXPECT(solve(t, system.b, guess) == KRILL_REASON_MAX_ITERATIONS);
    EXPECT(strcmp(t->report.unmet, "scaled") == 0 && t->report.scaled_residual > 1e-3);
    EXPECT(mentions(t->report.message, "on one scale"));
}

int main(void) {
    static const test tests[] = {
        TEST(any_disguise_and_any_options_give_the_right_x, EVERY_TYPE),
        TEST(symmetric_systems_keep_cg, EVERY_TYPE),
        TEST(a_time_loop_follows_small_changes, DOUBLE_PRECISION),
        TEST(a_transposed_solve_has_its_own_scales, ALL_SETTINGS),
        TEST(a_product_with_no_matrix_is_sized_too, DOUBLE_PRECISION),
        TEST(a_product_hides_no_field, DOUBLE_PRECISION),
        TEST(the_plain_and_the_absolute_test_are_taken_at_their_word, ALL_SETTINGS),
    };
    return run_tests(tests, COUNT(tests));
}
