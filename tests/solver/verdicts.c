/* The rounding floor, the x that a failure leaves, and what the report says of both. */
#include "tests/support/trial.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const char *const methods[] = {"method=cg", "method=bicgstab", "method=gmres restart=200",
                                      "method=minres"};

static bool fails_only(const trial *t, const char *tests) {
    return !t->report.converged && strcmp(t->report.unmet, tests) == 0;
}

/* As near as a backward stable solver would come. */
static bool is_near(const trial *t, const number *wanted, long double spring) {
    return distance(t->a->n, load(t->x), wanted) <=
           4 * epsilon_of(t->s->type) / spring * norm(t->a->n, wanted);
}

/* A weak spring holds a stiff chain, so b is far smaller than the terms that make it up. */
static void the_floor_is_success_unless_a_tolerance_was_named(const setting *s) {
    const int64_t n = tap_small() ? 10 : 60;
    const long double spring = epsilon_of(s->type) == FLT_EPSILON ? 0x1p-14L : 0x1p-34L;
    const matrix *a = laplacian(chain_pattern(n), spring);
    const number *wanted = combined(n, constant_vector(n, 1.1L), spring / 7, vector_for(s, n, 1));
    const number *b = multiply(a, wanted);
    for (int k = 0; k < COUNT(methods); k++) {
        describe_step(methods[k]);
        trial *t = set_up(s, a, text("%s precond=jacobi", methods[k]));
        EXPECT(solve(t, b, NULL) == KRILL_REASON_CONVERGED && t->report.residual > t->rtol);
        EXPECT(t->report.at_floor && mentions(t->report.message, "rounding floor") &&
               is_near(t, wanted, spring));
        const int64_t iterations = t->report.iterations;

        const char *const named[] = {text("rtol=%g", t->rtol), "atol=1e-30", "test=plain"};
        for (int at = 0; at < COUNT(named); at++) {
            t = set_up(s, a, text("%s precond=jacobi %s", methods[k], named[at]));
            EXPECT(solve(t, b, NULL) == KRILL_REASON_STAGNATED && t->report.at_floor);
            EXPECT(t->report.iterations <= 4 * iterations && is_near(t, wanted, spring));
            EXPECT(fails_only(t, at == 1 ? "rtol atol" : "rtol") ||
                   fails_only(t, at == 1 ? "rtol atol scaled" : "rtol scaled"));
        }
    }
}

static long double error_of(const trial *t, const number *wanted) {
    return norm_of_kind(KRILL_NORM_MAX, t->a->n, combined(t->a->n, load(t->x), -1, wanted));
}

/* A beam's smooth modes hardly show in its residual. */
static void a_hard_structure_is_solved_to_the_floor(const setting *s) {
    const int64_t n = tap_small() ? 150 : 400;
    matrix *a = empty_matrix(n, 5 * n);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = i < 2 ? 0 : i - 2; j <= i + 2 && j < n; j++)
            add_entry(a, i, j, j == i ? 6 : j == i - 1 || j == i + 1 ? -4 : 1);
    number *wanted = vector_for(s, n, 1);
    for (int64_t i = 0; i < n; i++)
        wanted[i] += 1e-2L * i * i * (n - i) * (n - i) / (n * n * n * n);
    const number *b = multiply(a, wanted);
    const char *const options[] = {"", "precond=jacobi maxit=30000"};
    for (int k = tap_small(); k < COUNT(options); k++) {
        trial *t = set_up(s, a, text("%s recycle=0", options[k]));
        EXPECT(solve(t, b, NULL) == KRILL_REASON_CONVERGED && t->report.at_floor);
        EXPECT(mentions(t->report.message, "rounding floor") && error_of(t, wanted) < 1e-7);
    }

    describe_step("a named tolerance is the caller's to choose");
    trial *t = set_up(s, a, "precond=jacobi rtol=1e-8");
    EXPECT(solve(t, b, NULL) == KRILL_REASON_CONVERGED && error_of(t, wanted) > 1e-6);

    describe_step("an x that has passed stays converged");
    t = set_up(s, a, text("precond=jacobi maxit=%d", (int)t->report.iterations + 5));
    EXPECT(solve(t, b, NULL) == KRILL_REASON_CONVERGED &&
           mentions(t->report.message, "seems ill-conditioned"));
}

/* Pairs of nodes with ever weaker ties to the ground, as a circuit has them. */
static void an_x_that_still_moves_is_not_the_end(const setting *s) {
    const long double ties[] = {1, 0.5, 0.25, 0x1p-14L, 0x1p-28L};
    const int64_t n = 2 * (int64_t)COUNT(ties);
    matrix *a = empty_matrix(n, 2 * n);
    for (int64_t i = 0; i < n; i++) {
        add_entry(a, i, i, 1 + ties[i / 2]);
        add_entry(a, i, i ^ 1, -1);
    }
    const number *wanted = constant_vector(n, 1), *b = multiply(a, wanted);
    const number *guess = constant_vector(n, 0.5);
    trial *t = set_up(s, a, "method=gmres precond=none rtol=1e-8");
    EXPECT(solve(t, b, guess) == KRILL_REASON_CONVERGED && error_of(t, wanted) > 0.4);
    t = set_up(s, a, "method=gmres precond=none");
    EXPECT(solve(t, b, guess) == KRILL_REASON_CONVERGED && error_of(t, wanted) < 1e-6);
}

/* On a chain, CG's residual for a constant b rises at first. */
static void a_failure_leaves_the_guess_if_nothing_was_better(const setting *s) {
    const matrix *a = tridiagonal(100, -1, 2, -1);
    const number *guess = vector_for(s, a->n, 1);
    const number *b = combined(a->n, multiply(a, guess), 1, constant_vector(a->n, 1));
    trial *t = set_up(s, a, "method=cg precond=jacobi maxit=3");
    EXPECT(solve(t, b, guess) == KRILL_REASON_MAX_ITERATIONS && t->report.iterations == 3);
    EXPECT(t->report.unchanged && mentions(t->report.message, "x is unchanged"));
    EXPECT(same_bits(t->x, store(HOST, s->type, a->n, guess)));
    EXPECT(t->report.residual == t->report.initial_residual);

    EXPECT(solve(t, guess, NULL) == KRILL_REASON_MAX_ITERATIONS);
    EXPECT(!t->report.unchanged && t->report.residual < 1 &&
           !mentions(t->report.message, "unchanged"));
}

static void a_guess_that_passes_is_reported_as_unchanged(const setting *s) {
    trial *t = set_up(s, small_unsymmetric(), NULL);
    EXPECT(finds(t, one_two_three, one_two_three) && t->report.unchanged);
    EXPECT(finds(t, one_two_three, NULL) && !t->report.unchanged);
    EXPECT(finds(t, VECTOR(0, 0, 0), one_two_three) && !t->report.unchanged);
}

static void the_report_names_the_worst_row(const setting *s) {
    const matrix *a = filled(s, chain_pattern(700), GENERAL);
    const number *x = vector_for(s, a->n, 1);
    number *b = multiply(a, x);
    b[613] += 0.5;
    b[20] -= 0.25;
    trial *t = set_up(s, a, "maxit=0 norm=1");
    EXPECT(solve(t, b, x) == KRILL_REASON_MAX_ITERATIONS);
    EXPECT(t->report.largest_residual_row == 613 + s->base &&
           fabs(t->report.largest_residual - 0.5) < 1e-4);
    EXPECT(fabs(t->report.absolute_residual - 0.75) < 0.01);
    EXPECT(t->report.initial_absolute_residual == t->report.absolute_residual);
    EXPECT(mentions(t->report.message, text("worst row is %d", 613 + s->base)));
}

static void the_last_change_is_that_of_the_last_iteration(const setting *s) {
    const matrix *a = filled(s, star_grid_pattern(tap_small() ? 27 : 500), HERMITIAN);
    const number *b = vector_for(s, a->n, 1);
    for (int k = 0; k < 2 * COUNT(methods); k++) {
        describe_step(methods[k / 2]);
        trial *t =
            set_up(s, a, text("%s precond=%s maxit=1", methods[k / 2], k % 2 ? "ilu" : "none"));
        EXPECT_SUCCESS(try_configure(t, "rtol=0"));
        solve(t, b, NULL);
        const number *before = load(t->x);
        EXPECT_SUCCESS(try_configure(t, "maxit=2"));
        solve(t, b, NULL);
        const number *move = combined(a->n, load(t->x), -1, before);
        const long double largest = norm_of_kind(KRILL_NORM_MAX, a->n, move);
        const long double noise =
            1e-5L * largest + 4 * epsilon_of(s->type) * norm_of_kind(KRILL_NORM_MAX, a->n, before);
        EXPECT(fabsl(t->report.largest_change - largest) <= noise);
        const int64_t row = t->report.largest_change_row - s->base;
        EXPECT(row >= 0 && cabsl(move[row]) >= largest - 2 * noise);
    }
}

static void the_report_lists_the_unmet_tests(const setting *s) {
    const matrix *a = filled(s, chain_pattern(50), HERMITIAN);
    static const char *const cases[][2] = {
        {"", "rtol scaled"},
        {"test=plain", "rtol"},
        {"rtol=0 atol=1e-20", "atol"},
        {"rtol=0.5 dxtol=1e-20", "dxtol"},
        {"rtol=0.5 minit=3", "minit"},
        {"atol=1e-20 dxtol=1e-20 minit=3", "rtol atol scaled dxtol minit"}};
    for (int k = 0; k < COUNT(cases); k++) {
        describe_step(cases[k][0]);
        trial *t = set_up(s, a, text("maxit=2 %s", cases[k][0]));
        EXPECT(!converges(t) && fails_only(t, cases[k][1]));
    }
}

static void either_the_residual_or_the_change_may_be_enough(const setting *s) {
    const matrix *a = filled(s, chain_pattern(50), HERMITIAN);
    for (int k = 0; k < COUNT(methods); k++) {
        describe_step(methods[k]);
        trial *t = set_up(s, a, text("%s rtol=1e3 dxtol=1e-3", methods[k]));
        EXPECT(converges(t) && t->report.iterations > 1);
        const int64_t by_change = t->report.iterations;
        EXPECT_SUCCESS(try_configure(t, "require=either"));
        EXPECT(converges(t) && t->report.iterations == 0);
        EXPECT_SUCCESS(try_configure(t, "rtol=1e-30"));
        EXPECT(converges(t) && t->report.iterations == by_change &&
               t->report.largest_change <= 1e-3);
        EXPECT(mentions(t->report.message, "within dxtol"));
        EXPECT_SUCCESS(try_configure(t, "rtol=1e-3 dxtol=1e-30"));
        EXPECT(converges(t) && t->report.residual <= 1e-3);
    }
}

static void a_hint_names_only_what_was_not_tried(const setting *s) {
    const matrix *a = dense(2, VECTOR(1, 4, -4, 1));
    trial *t = set_up(s, a, "method=cg maxit=6");
    EXPECT(!converges(t) && mentions(t->report.message, "try method=auto"));
    EXPECT_SUCCESS(try_configure(t, "method=auto"));
    EXPECT(converges(t));
    t = set_up(s, dense(2, VECTOR(0, 1, 1, 0)), "maxit=1");
    EXPECT(solve(t, VECTOR(1, 0), NULL) != KRILL_REASON_CONVERGED &&
           !mentions(t->report.message, "try"));
}

int main(void) {
    static const test tests[] = {
        TEST(the_floor_is_success_unless_a_tolerance_was_named, EVERY_TYPE),
        TEST(a_hard_structure_is_solved_to_the_floor, DOUBLE_PRECISION),
        TEST(an_x_that_still_moves_is_not_the_end, DOUBLE_PRECISION),
        TEST(a_failure_leaves_the_guess_if_nothing_was_better, ALL_SETTINGS),
        TEST(a_guess_that_passes_is_reported_as_unchanged, ALL_SETTINGS),
        TEST(the_report_names_the_worst_row, ALL_SETTINGS),
        TEST(the_last_change_is_that_of_the_last_iteration, EVERY_TYPE),
        TEST(the_report_lists_the_unmet_tests, ALL_SETTINGS),
        TEST(either_the_residual_or_the_change_may_be_enough, EVERY_TYPE),
        TEST(a_hint_names_only_what_was_not_tried, DOUBLE_PRECISION),
    };
    return run_tests(tests, COUNT(tests));
}
