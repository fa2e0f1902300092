/* precond=ilu against a dense textbook factorization, and its rescue of failed pivots. */
#include "tests/support/trial.h"

#include <math.h>

static const char *const ways[] = {"trisolve=flags", "trisolve=levels"};

/* Eliminates column by column. Fill outside the pattern goes to the diagonal, times `weight`. */
static number *textbook_factors(const matrix *a, long double weight) {
    const int64_t n = a->n;
    number *lu = SCRATCH(number, n * n);
    bool *is_stored = SCRATCH(bool, n *n);
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        lu[e->row * n + e->column] += e->value;
        is_stored[e->row * n + e->column] = true;
    }
    for (int64_t k = 0; k < n; k++)
        for (int64_t i = k + 1; i < n; i++) {
            if (!is_stored[i * n + k]) continue;
            lu[i * n + k] /= lu[k * n + k];
            for (int64_t j = k + 1; j < n; j++) {
                if (!is_stored[k * n + j]) continue;
                const number term = lu[i * n + k] * lu[k * n + j];
                const bool is_kept = j == i || is_stored[i * n + j];
                lu[i * n + (is_kept ? j : i)] -= is_kept ? term : weight * term;
            }
        }
    return lu;
}

static bool applies_the_textbook_factors(trial *t, long double weight) {
    const int64_t n = t->a->n;
    const number *lu = textbook_factors(t->a, weight), *b = vector_for(t->s, n, 1);
    number *x = scaled(n, b, 1);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < i; j++) x[i] -= lu[i * n + j] * x[j];
    for (int64_t i = n - 1; i >= 0; i--) {
        for (int64_t j = i + 1; j < n; j++) x[i] -= lu[i * n + j] * x[j];
        x[i] /= lu[i * n + i];
    }
    return distance(n, applied(t, krill_solver_precondition, b), x) <=
           16 * epsilon_of(t->s->type) * norm(n, x);
}

static bool was_shifted(const trial *t) {
    return mentions(t->report.message, "shifted");
}

static matrix *times(const matrix *a, long double factor) {
    matrix *product = copy_matrix(a, 0);
    for (int64_t k = 0; k < a->count; k++) product->entries[k].value *= factor;
    return product;
}

static matrix *with_lone_entries(const matrix *pattern) {
    matrix *thinned = empty_matrix(pattern->n, pattern->count);
    for (const entry *e = pattern->entries; e < pattern->entries + pattern->count; e++)
        if (e->row == e->column || (e->row + 2 * e->column) % 5 != 0)
            add_entry(thinned, e->row, e->column, e->value);
    return thinned;
}

static void the_factors_are_the_textbooks(const setting *s) {
    const int64_t n = tap_small() ? 70 : 280;
    const matrix *patterns[] = {box_grid_pattern(n), mesh_pattern(n), uneven_pattern(n)};
    for (int round = 0; round < 2 * COUNT(patterns); round++) {
        const bool is_definite = round % 2 == 0;
        const double weight = (round + s->type) % 3 / 2.0;
        const matrix *pattern = patterns[round / 2];
        const char *options = text("method=%s precond=ilu modified=%g %s",
                                   is_definite ? "cg" : "bicgstab", weight, ways[round / 3]);
        describe_step(text("pattern %d, %s", round / 2, options));
        /* The Hermitian form keeps only the real part of what it drops. */
        const bool imaginary = is_complex(s->type) && !(is_definite && weight > 0);
        const matrix *a = with_values(pattern, imaginary, is_definite ? HERMITIAN : GENERAL, 0);
        trial *t = set_up(s, is_definite ? a : with_lone_entries(a), options);
        EXPECT(applies_the_textbook_factors(t, weight));
    }
}

/* Pairs of rows half the matrix apart make two levels, each of several blocks' worth of rows. */
static void wide_levels_are_factored(const setting *s) {
    const int64_t half = 600;
    matrix *pattern = empty_matrix(2 * half, 4 * half);
    for (int64_t i = 0; i < 2 * half; i++) {
        add_entry(pattern, i, i % half, 0);
        add_entry(pattern, i, i % half + half, 0);
    }
    for (int way = 0; way < COUNT(ways); way++) {
        trial *t = set_up(s, filled(s, pattern, HERMITIAN),
                          text("method=cg precond=ilu max_blocks=2 %s", ways[way]));
        EXPECT(converges(t) && t->report.iterations == 1);
    }
}

static void both_ways_iterate_alike(const setting *s) {
    trial *t = set_up(s, laplacian(star_grid_pattern(tap_small() ? 300 : 4000), 0.01),
                      "method=cg precond=ilu trisolve=flags");
    EXPECT(converges(t) && ran(t, "cg", "ilu") && !was_shifted(t));
    const krill_array by_flags = t->x;
    EXPECT(converges(t) && same_bits(t->x, by_flags));
    EXPECT_SUCCESS(try_configure(t, "trisolve=levels"));
    EXPECT(converges(t) && same_bits(t->x, by_flags));
}

/* With flags, a GPU factors long rows without waiting for whole levels. */
static void both_ways_factor_long_rows_alike(const setting *s) {
    const matrix *a = filled(s, box_grid_pattern(tap_small() ? 150 : 60000), GENERAL);
    const number *b = vector_for(s, a->n, 1);
    const number *by_levels = applied(set_up(s, a, "method=gmres precond=ilu trisolve=levels"),
                                      krill_solver_precondition, b);
    for (int round = 0; round < (tap_small() ? 1 : 3); round++) {
        trial *t = set_up(
            s, a,
            text("method=gmres precond=ilu trisolve=flags %s", round == 1 ? "max_blocks=2" : ""));
        EXPECT(distance(a->n, applied(t, krill_solver_precondition, b), by_levels) == 0);
    }
}

static void the_modified_form_keeps_row_sums(const setting *s) {
    const matrix *a = laplacian(star_grid_pattern(300), 0.25);
    const number *ones = constant_vector(a->n, 1);
    trial *t = set_up(s, a, "method=cg precond=ilu");
    EXPECT(finds(t, ones, NULL) && t->report.iterations > 1);
    EXPECT_SUCCESS(try_configure(t, "modified=1"));
    EXPECT(finds(t, ones, NULL) && t->report.iterations == 1);
}

static void the_hermitian_form_reads_one_triangle(const setting *s) {
    const matrix *a = with_lone_entries(filled(s, mesh_pattern(100), GENERAL));
    trial *t = set_up(s, a, "method=cg precond=ilu modified=0.5");
    const number *x = vector_for(s, a->n, 1), *y = vector_for(s, a->n, 2);
    const number *mx = applied(t, krill_solver_precondition, x);
    const number *my = applied(t, krill_solver_precondition, y);
    EXPECT(cabsl(dot(a->n, y, mx) - dot(a->n, my, x)) <=
           8 * epsilon_of(s->type) * norm(a->n, y) * norm(a->n, mx));
}

static void a_factorization_without_fill_takes_one_iteration(const setting *s) {
    trial *t = set_up(s, small_unsymmetric(), "method=bicgstab precond=ilu");
    EXPECT(finds(t, one_two_three, NULL) && t->report.iterations == 1);
    const long double factors[] = {1, -1, 1e-170L, 1e160L};
    for (int k = 0; k < COUNT(factors); k++) {
        t = set_up(s, times(tridiagonal(200, -1, 2, -1), factors[k]), "method=cg precond=ilu");
        EXPECT(converges(t) && t->report.iterations == 1 && !was_shifted(t));
    }
    for (int64_t n = 0; n <= 1; n++) {
        t = set_up(s, tridiagonal(n, 0, 3, 0), "method=gmres precond=ilu");
        EXPECT(converges(t) && t->report.iterations == n);
    }
}

static void identity_rows_may_have_the_other_sign(const setting *s) {
    matrix *a = times(laplacian(star_grid_pattern(300), 0.125), -1);
    for (entry *e = a->entries; e < a->entries + a->count; e++)
        if (e->row % 7 == 0 || e->column % 7 == 0) e->value = e->row == e->column;
    trial *t = set_up(s, a, "method=cg precond=ilu");
    EXPECT(converges(t) && !was_shifted(t));
}

static void a_singular_matrix_keeps_its_exact_factors(const setting *s) {
    const matrix *a = laplacian(chain_pattern(3), 0);
    trial *t = set_up(s, a, "method=cg precond=ilu");
    EXPECT(solve(t, VECTOR(-1, 0, 1), NULL) == KRILL_REASON_CONVERGED && was_shifted(t));
    EXPECT(mentions(t->report.message, text("row %d", 2 + s->base)));

    t = set_up(s, a, "method=cg precond=ilu nullspace=constant");
    t->null_count = 1;
    t->null_vectors = constant_vector(3, 1);
    EXPECT(solve(t, VECTOR(0, 1, 2), NULL) == KRILL_REASON_CONVERGED);
    EXPECT(x_is_near(t, VECTOR(-1, 0, 1), 10));

    /* Thirds leave a last pivot of rounding errors. */
    t = set_up(s, times(laplacian(chain_pattern(300), 0), -1.0L / 3), "method=cg precond=ilu");
    EXPECT(solve(t, multiply(t->a, vector_for(s, 300, 1)), NULL) == KRILL_REASON_CONVERGED);
    EXPECT(t->report.iterations <= 2 && was_shifted(t));
}

static void an_absent_diagonal_is_a_stored_zero(const setting *s) {
    trial *t = set_up(s, dense(2, VECTOR(2, 1, 1, 0)), "method=gmres precond=ilu");
    EXPECT(finds(t, one_two_three, NULL) && t->report.iterations == 1 && !was_shifted(t));
    t = set_up(s, dense(2, VECTOR(0, 1, 1, 0)), "method=gmres precond=ilu");
    EXPECT(finds(t, one_two_three, NULL) && was_shifted(t));
}

static void zero_and_tiny_pivots_are_rescued(const setting *s) {
    trial *t = set_up(s, tridiagonal(3, 1, 1, 1), "method=gmres precond=ilu");
    EXPECT(finds(t, one_two_three, NULL) && was_shifted(t));
    EXPECT_SUCCESS(try_update(t, small_symmetric(), "reuse=refresh"));
    EXPECT(finds(t, one_two_three, NULL) && !was_shifted(t));

    t = set_up(s, dense(2, VECTOR(1e-20L, 1, 1, 1)), "method=gmres precond=ilu");
    EXPECT(finds(t, one_two_three, NULL) && was_shifted(t));
    t = set_up(s, dense(3, VECTOR(1, 0, 0, 0, 0, 0, 0, 0, 2)), "method=cg precond=ilu");
    EXPECT(solve(t, VECTOR(1, 0, 6), NULL) == KRILL_REASON_CONVERGED && was_shifted(t));
}

/* Kershaw's matrix is definite, yet its last IC(0) pivot is -5. */
static void a_pivot_of_the_wrong_sign_is_rescued(const setting *s) {
    const matrix *a = dense(4, VECTOR(3, -2, 0, 2, -2, 3, -2, 0, 0, -2, 3, -2, 2, 0, -2, 3));
    for (int sign = -1; sign <= 1; sign += 2) {
        trial *t = set_up(s, times(a, sign), "method=cg precond=ilu");
        EXPECT(finds(t, VECTOR(1, 2, 3, 4), NULL) && was_shifted(t));
        const number *x = VECTOR(0, 0, 0, 1);
        EXPECT(sign * creall(dot(4, x, applied(t, krill_solver_precondition, x))) > 0);
    }
}

static void values_with_no_inverse_are_refused_by_row(const setting *s) {
    const matrix *a = dense(2, VECTOR(1, 0, 0, 1e-320L));
    EXPECT_ERROR(try_setup(new_trial(s), a, "method=gmres precond=ilu"), KRILL_ERROR_VALUE,
                 text("row %d", 1 + s->base));
}

static void every_reuse_solves_the_new_system(const setting *s) {
    static const char *const reuses[] = {"auto", "keep", "refresh", "rebuild"};
    for (int k = 0; k < COUNT(reuses); k++) {
        describe_step(reuses[k]);
        trial *t = set_up(s, small_symmetric(), text("method=cg precond=ilu reuse=%s", reuses[k]));
        EXPECT(finds(t, one_two_three, NULL));
        EXPECT_SUCCESS(try_update(t, tridiagonal(3, -1, 4, -1), NULL));
        EXPECT(finds(t, one_two_three, NULL));
        EXPECT(k == 0 || (t->report.iterations == 1) == (k > 1));
    }
}

static void a_refresh_takes_no_more_memory(const setting *s) {
    const matrix *pattern = mesh_pattern(100);
    trial *t = set_up(s, filled(s, pattern, GENERAL),
                      "method=bicgstab precond=ilu modified=0.5 reuse=refresh trisolve=flags");
    int64_t peak = 0;
    for (uint64_t round = 1; round <= 3; round++) {
        EXPECT_SUCCESS(
            try_update(t, with_values(pattern, is_complex(s->type), GENERAL, round), NULL));
        EXPECT(applies_the_textbook_factors(t, 0.5) && converges(t));
        EXPECT(round == 1 || t->report.peak_bytes == peak);
        peak = t->report.peak_bytes;
    }
}

int main(void) {
    static const test tests[] = {
        TEST(the_factors_are_the_textbooks, EVERY_TYPE),
        TEST(wide_levels_are_factored, DOUBLE_PRECISION),
        TEST(both_ways_iterate_alike, ONE_SETTING),
        TEST(both_ways_factor_long_rows_alike, ONE_SETTING),
        TEST(the_modified_form_keeps_row_sums, DOUBLE_PRECISION),
        TEST(the_hermitian_form_reads_one_triangle, EVERY_TYPE),
        TEST(a_factorization_without_fill_takes_one_iteration, DOUBLE_PRECISION),
        TEST(identity_rows_may_have_the_other_sign, ALL_SETTINGS),
        TEST(a_singular_matrix_keeps_its_exact_factors, ALL_SETTINGS),
        TEST(an_absent_diagonal_is_a_stored_zero, ALL_SETTINGS),
        TEST(zero_and_tiny_pivots_are_rescued, ALL_SETTINGS),
        TEST(a_pivot_of_the_wrong_sign_is_rescued, ALL_SETTINGS),
        TEST(values_with_no_inverse_are_refused_by_row, DOUBLE_PRECISION),
        TEST(every_reuse_solves_the_new_system, ALL_SETTINGS),
        TEST(a_refresh_takes_no_more_memory, ALL_SETTINGS)};
    return run_tests(tests, COUNT(tests));
}
