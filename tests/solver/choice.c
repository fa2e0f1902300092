/* What `auto` starts with, and where it goes when that fails. */
#include "tests/support/capture.h"
#include "tests/support/trial.h"

#include <string.h>

static bool says(const trial *t, const char *words) {
    if (mentions(t->report.message, words)) return true;
    tap_note("    no \"%s\" in: %s", words, t->report.message);
    return false;
}

static bool starts_with(const setting *s, const matrix *a, const char *options, const char *method,
                        const char *precond, const char *why) {
    trial *t = set_up(s, a, text("%s maxit=0", options));
    return !converges(t) && says(t, why) && ran(t, method, precond);
}

static void small_matrices_start_by_symmetry_and_dominance(const setting *s) {
    const matrix *general = filled(s, mesh_pattern(40), GENERAL);
    EXPECT(starts_with(s, general, "", "bicgstab", "jacobi", "the diagonal dominates"));
    EXPECT(starts_with(s, general, "method=gmres", "gmres", "jacobi", "the diagonal dominates"));
    EXPECT(starts_with(s, general, "precond=ilut", "gmres", "ilut", "unsymmetric"));
    EXPECT(starts_with(s, tridiagonal(40, 1, -2, 1), "", "cg", "jacobi", "small"));
    EXPECT(starts_with(s, tridiagonal(40, -2, 1, 3), "", "bicgstab", "ilu", "does not dominate"));
    EXPECT(starts_with(s, tridiagonal(40, 1, 0, 2), "", "bicgstab", "ilu", "has a zero"));
    EXPECT(starts_with(s, tridiagonal(40, 1, 0, 1), "", "cg", "none", "has a zero"));
    EXPECT(starts_with(s, dense(2, VECTOR(4, 1, 1, -4)), "", "bicgstab", "jacobi", "dominates"));
}

static void large_elliptic_matrices_start_with_multigrid(const setting *s) {
    if (tap_small()) {
        skip_test("they are too large");
        return;
    }
    const char *why = "large and elliptic";
    const matrix *pattern = star_grid_pattern(32000);
    EXPECT(starts_with(s, laplacian(pattern, 1), "", "cg", "jacobi", "the diagonal dominates"));
    matrix *a = laplacian(pattern, 0);
    EXPECT(starts_with(s, a, "", "cg", "amg", why));

    /* Negative, with identity rows whose columns first stay, and then go. */
    for (entry *e = a->entries; e < a->entries + a->count; e++)
        e->value = e->row < a->n / 5 ? e->row == e->column : -e->value;
    EXPECT(starts_with(s, a, "", "bicgstab", "amg", why));
    for (entry *e = a->entries; e < a->entries + a->count; e++)
        if (e->column < a->n / 5) e->value = e->row == e->column;
    EXPECT(starts_with(s, a, "", "cg", "amg", why));
}

static void small_elliptic_matrices_start_with_ilu_or_multigrid(const setting *s) {
    matrix *a = laplacian(star_grid_pattern(400), 1e-3);
    trial *t = set_up(s, a, NULL);
    EXPECT(converges(t) && ran(t, "cg", "ilu") && says(t, "elliptic but small"));
    for (int k = 0; k < 2; k++) {
        t = set_up(s, a, k ? "dxtol=1e-3" : "maxit=30");
        EXPECT(converges(t) && ran(t, "cg", "amg") && says(t, "few iterations"));
    }
    t = set_up(s, laplacian(a, 1), NULL);
    EXPECT_SUCCESS(try_update(t, a, NULL));
    EXPECT(converges(t) && ran(t, "cg", "ilu"));
}

/* Jacobi soon passes this atol, and would then take 250 iterations over dxtol. */
static void slowness_is_judged_by_dxtol_too(const setting *s) {
    trial *t = set_up(s, tridiagonal(250, -1, 2, -1),
                      "rtol=0 atol=1e3 dxtol=1e-6 maxit=100 factor_memory=0");
    EXPECT(converges(t) && ran(t, "cg", "amg") && says(t, "after cg with jacobi stalled"));
}

static void near_null_vectors_call_for_multigrid(const setting *s) {
    trial *t = set_up(s, tridiagonal(40, -1, 2, -1), NULL);
    EXPECT_SUCCESS(krill_solver_set_near_null_space(
        t->solver, 40, 1, store(HOST, s->type, 40, constant_vector(40, 1))));
    EXPECT(converges(t) && ran(t, "cg", "amg") && says(t, "near-null"));
}

/* Jacobi needs about as many iterations as there are rows, and has far fewer. */
static trial *long_chain(const setting *s, const char *options) {
    return set_up(s, tridiagonal(250, -1, 2, -1),
                  text("rtol=1e-6 maxit=100 factor_memory=0 %s", options));
}

static void a_slow_choice_gives_way_early_and_for_good(const setting *s) {
    trial *t = long_chain(s, "");
    capture_begin();
    EXPECT_SUCCESS(try_configure(t, "log=summary"));
    const bool converged = converges(t);
    EXPECT_SUCCESS(try_configure(t, "log=none"));
    EXPECT(mentions(capture_end(), "auto: cg with jacobi stalled"));
    EXPECT(converged && ran(t, "cg", "amg") && says(t, "after cg with jacobi stalled"));
    const int64_t first = t->report.iterations;
    EXPECT(first < 45);

    EXPECT_SUCCESS(try_update(t, t->a, NULL));
    EXPECT(converges(t) && ran(t, "cg", "amg") && t->report.iterations <= first - 10);
    EXPECT(says(t, "after cg with jacobi stalled"));
}

static void what_the_caller_names_stays(const setting *s) {
    trial *t = long_chain(s, "precond=jacobi");
    EXPECT(!converges(t) && ran(t, "cg", "jacobi"));
    EXPECT(t->report.reason == KRILL_REASON_MAX_ITERATIONS);
    t = long_chain(s, "method=bicgstab");
    EXPECT(converges(t) && ran(t, "bicgstab", "amg"));
    t = set_up(s, dense(2, VECTOR(0, 1, -1, 0)), "method=bicgstab precond=none");
    EXPECT(solve(t, VECTOR(1, 0), NULL) == KRILL_REASON_BREAKDOWN && ran(t, "bicgstab", "none"));
    EXPECT(!mentions(t->report.message, "auto"));
}

/* The first has b^T A b = 0, and the second x^T A x = 0 for every real x. */
static void a_method_that_breaks_down_gives_way(const setting *s) {
    trial *t = set_up(s, dense(2, VECTOR(3, 5, 5, 3)), "precond=none");
    EXPECT(solve(t, VECTOR(1, -3), NULL) == KRILL_REASON_CONVERGED && ran(t, "bicgstab", "none"));
    EXPECT(says(t, "cg with none met both signs"));
    t = set_up(s, dense(2, VECTOR(0, 1, -1, 0)), "precond=none");
    EXPECT(finds(t, VECTOR(0, 1), NULL) && ran(t, "gmres", "none"));
    EXPECT(says(t, "bicgstab with none broke down"));
}

static int32_t count_in_order(void *user, int64_t iteration, double residual) {
    int64_t *calls = user;
    (void)residual;
    *calls += iteration == *calls ? 1 : 1 << 20;
    return 0;
}

static void a_monitor_hears_each_iteration_once_and_changes_no_choice(const setting *s) {
    trial *alone = long_chain(s, ""), *watched = long_chain(s, "");
    int64_t calls = 0, count = 0;
    EXPECT_SUCCESS(krill_solver_set_monitor(watched->solver, count_in_order, &calls));
    EXPECT(converges(alone) && converges(watched) && same_bits(alone->x, watched->x));
    EXPECT_SUCCESS(krill_solver_history(alone->solver, krill_no_array(), &count));
    EXPECT(calls == alone->report.iterations + 1 && count == calls);
}

/* The guess leaves only the part of b that no x can remove. The scaled columns hide the null
 * vector from the search for constants, and rule out the argument from symmetry. */
static void a_vain_search_keeps_the_best_x_and_is_forgotten(const setting *s) {
    matrix *a = laplacian(chain_pattern(tap_small() ? 6 : 60), 0);
    for (entry *e = a->entries; e < a->entries + a->count; e++)
        e->value *= e->column % 2 ? 1 : 1.125L;
    const number *wanted = vector_for(s, a->n, 1), *b = multiply(a, wanted);
    const int maxit = tap_small() ? 60 : 2000;
    trial *t = set_up(s, a, text("maxit=%d", maxit));
    EXPECT(solve(t, combined(a->n, b, 0.01, constant_vector(a->n, 1)), wanted) !=
           KRILL_REASON_CONVERGED);
    EXPECT(says(t, "bicgstab with jacobi") && t->report.iterations <= maxit);
    EXPECT(t->report.residual <= t->report.initial_residual);
    if (tap_small()) return;
    EXPECT(solve(t, b, NULL) == KRILL_REASON_CONVERGED && ran(t, "bicgstab", "jacobi"));
}

static void a_tolerance_below_rounding_starts_no_search(const setting *s) {
    trial *t = set_up(s, tridiagonal(tap_small() ? 6 : 100, -1, 2, -1), "rtol=1e-30");
    EXPECT(solve(t, scaled(t->a->n, vector_for(s, t->a->n, 1), 0.1L), NULL) ==
           KRILL_REASON_STAGNATED);
    EXPECT(ran(t, "cg", "jacobi"));
}

/* The first block is singular. */
static void a_choice_that_cannot_be_built_gives_way(const setting *s) {
    const matrix *a = dense(4, VECTOR(4, 4, 1, 0, 4, 4, 0, 0, 0, 1, 4, 0, 0, 0, 1, 4));
    trial *t = set_up(s, a, "block=2");
    EXPECT(converges(t) && says(t, "jacobi could not be built"));
    EXPECT_STATUS(try_configure(t, "precond=jacobi"), KRILL_ERROR_VALUE);
    EXPECT(converges(t) && strcmp(t->report.precond, "jacobi") != 0);
}

static void the_report_has_the_preconditioners_remark(const setting *s) {
    trial *t = set_up(s, dense(3, VECTOR(1, 1, 0, 1, 1, 1, 0, 1, 1)), "method=gmres precond=ilu");
    EXPECT(finds(t, one_two_three, NULL) && says(t, "shifted"));
}

/* Plain aggregates are slow on a chain. Only one that is nearly singular also amplifies rounding.
 */
static void failing_multigrid_turns_to_double_precision_if_it_may(const setting *s) {
    if (tap_small()) {
        skip_test("it takes hundreds of cycles");
        return;
    }
    const char *slow = "method=cg precond=amg coarsening=plain maxit=45";
    trial *t = set_up(s, laplacian(chain_pattern(20000), 1e-6), slow);
    EXPECT(!converges(t) && !mentions(t->report.message, "auto"));
    t = set_up(s, laplacian(chain_pattern(20000), 1e-11), slow);
    EXPECT(!converges(t) && ran(t, "cg", "amg") && says(t, "after cg with amg"));
    EXPECT_SUCCESS(try_configure(t, "hierarchy=single"));
    EXPECT(!converges(t) && !mentions(t->report.message, "auto"));
}

static void cg_that_is_working_on_an_indefinite_matrix_stays(const setting *s) {
    if (tap_small()) {
        skip_test("it takes thousands of iterations");
        return;
    }
    trial *t = set_up(s, laplacian(star_grid_pattern(1500), -2.75), "rtol=1e-6 factor_memory=0");
    EXPECT(converges(t) && ran(t, "cg", "jacobi") && says(t, "auto chose this"));
    EXPECT(t->report.iterations > 1000);
}

/* A plane truss of square bays with both diagonals, held by springs at one end. */
static matrix *cantilever(int64_t length, int64_t height) {
    static const int64_t bars[][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    matrix *a = empty_matrix(2 * length * height, 66 * length * height);
    for (int64_t row = 0; row < 2 * height; row++) add_entry(a, row, row, 1);
    for (int64_t node = 0; node < length * height; node++)
        for (int b = 0; b < COUNT(bars); b++) {
            const int64_t *along = bars[b];
            const int64_t x = node / height + along[0], y = node % height + along[1];
            if (x == length || y < 0 || y == height) continue;
            const int64_t ends[] = {node, x * height + y};
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    add_entry(a, 2 * ends[i / 2] + i % 2, 2 * ends[j / 2] + j % 2,
                              (number)((i / 2 == j / 2 ? 1 : -1) * along[i % 2] * along[j % 2]));
        }
    return a;
}

static void multigrid_stays_while_the_residual_of_a_bending_solid_rises(const setting *s) {
    if (tap_small()) {
        skip_test("it is too large");
        return;
    }
    const matrix *a = cantilever(500, 24);
    trial *t = set_up(s, a, "rtol=1e-6 maxit=1000 factor_memory=0");
    EXPECT(solve(t, constant_vector(a->n, 1), NULL) == KRILL_REASON_CONVERGED);
    EXPECT(ran(t, "cg", "amg") && says(t, "auto chose this"));
}

static void when_all_are_slow_the_most_hopeful_takes_its_time(const setting *s) {
    if (tap_small()) {
        skip_test("it takes thousands of iterations");
        return;
    }
    trial *t = set_up(s, laplacian(star_grid_pattern(9000), -2.75),
                      "fill=1 rtol=1e-6 maxit=40000 factor_memory=0");
    EXPECT(converges(t) && ran(t, "cg", "jacobi") && says(t, "bicgstab with robust ilut"));
    capture_begin();
    EXPECT_SUCCESS(try_configure(t, "log=summary"));
    const bool converged = converges(t);
    EXPECT_SUCCESS(try_configure(t, "log=none"));
    EXPECT(!mentions(capture_end(), "auto: ") && converged && ran(t, "cg", "jacobi"));
}

int main(void) {
    static const test tests[] = {
        TEST(small_matrices_start_by_symmetry_and_dominance, EVERY_TYPE),
        TEST(large_elliptic_matrices_start_with_multigrid, ONE_SETTING),
        TEST(small_elliptic_matrices_start_with_ilu_or_multigrid, ONE_SETTING),
        TEST(slowness_is_judged_by_dxtol_too, ONE_SETTING),
        TEST(near_null_vectors_call_for_multigrid, ONE_SETTING),
        TEST(a_slow_choice_gives_way_early_and_for_good, DOUBLE_PRECISION),
        TEST(what_the_caller_names_stays, ONE_SETTING),
        TEST(a_method_that_breaks_down_gives_way, ALL_SETTINGS),
        TEST(a_monitor_hears_each_iteration_once_and_changes_no_choice, ONE_SETTING),
        TEST(a_vain_search_keeps_the_best_x_and_is_forgotten, DOUBLE_PRECISION),
        TEST(a_tolerance_below_rounding_starts_no_search, ALL_SETTINGS),
        TEST(a_choice_that_cannot_be_built_gives_way, ALL_SETTINGS),
        TEST(the_report_has_the_preconditioners_remark, ONE_SETTING),
        TEST(failing_multigrid_turns_to_double_precision_if_it_may, ONE_SETTING),
        TEST(cg_that_is_working_on_an_indefinite_matrix_stays, ONE_SETTING),
        TEST(multigrid_stays_while_the_residual_of_a_bending_solid_rises, ONE_SETTING),
        TEST(when_all_are_slow_the_most_hopeful_takes_its_time, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
