/* Singular systems whose null vectors the solver must find, check or work around. */
#include "tests/support/trial.h"

#include <math.h>
#include <string.h>

static const char *const settings[] = {"",
                                       "precond=amg",
                                       "precond=ilu",
                                       "method=bicgstab precond=jacobi",
                                       "method=cg precond=none",
                                       "method=gmres precond=ilut"};

static int settings_to_try(void) {
    return tap_small() ? 2 : COUNT(settings);
}

/* Closed boxes with their cells interleaved, and after them a few rows of the identity. */
typedef struct boxes {
    matrix *a;
    int64_t count;
    number *constants; /* of each box, one after another */
} boxes;

static boxes closed_boxes(int64_t count, int64_t cells) {
    const matrix *box = laplacian(star_grid_pattern(tap_small() ? 27 : cells), 0);
    const int64_t fluid = count * box->n, n = fluid + 3;
    const boxes made = {empty_matrix(n, count * box->count + 3), count,
                        constant_vector(count * n, 0)};
    for (int64_t k = 0; k < count; k++)
        for (const entry *e = box->entries; e < box->entries + box->count; e++)
            add_entry(made.a, e->row * count + k, e->column * count + k, e->value * (k + 1));
    for (int64_t i = 0; i < fluid; i++) made.constants[i % count * n + i] = 1;
    for (int64_t i = fluid; i < n; i++) add_entry(made.a, i, i, 1);
    return made;
}

/* The volumes are powers of two, so that the rows still add up to zero. */
static void divide_by_volumes(matrix *a, int orders) {
    for (entry *e = a->entries; e < a->entries + a->count; e++)
        e->value *= ldexpl(1, (int)(e->row * orders / a->n));
}

static number *level_free(const boxes *all, const number *x) {
    return without_span(all->a->n, x, all->count, all->constants);
}

/* The trial's checks assume a null space that the adjoint shares. */
static void solve_unchecked(trial *t, const number *b, const number *guess) {
    const setting *s = t->s;
    t->x = store(s->x_place, s->type, t->a->n, guess);
    krill_solver_solve(t->solver, store(s->b_place, s->type, t->a->n, b), t->x, &t->report);
}

static void each_closed_region_has_its_own_constant(const setting *s) {
    const int64_t counts[] = {3, 1, 9};
    for (int k = 0; k < settings_to_try(); k++) {
        describe_step(settings[k]);
        const boxes all = closed_boxes(counts[k % COUNT(counts)], k == 0 ? 1500 : 64);
        const int64_t n = all.a->n;
        trial *t = set_up(s, all.a, text("nullspace=constant %s", settings[k]));
        t->null_count = all.count;
        t->null_vectors = all.constants;
        const number *wanted = level_free(&all, vector_for(s, n, 1));
        EXPECT(solve(t, combined(n, multiply(all.a, wanted), 0.5, all.constants), NULL) ==
               KRILL_REASON_CONVERGED);
        EXPECT(x_is_near(t, wanted, 1000) && t->report.removed > 0.001);
    }
}

static void rows_may_be_divided_by_volumes(const setting *s) {
    for (int k = 0; k < 2 * settings_to_try(); k++) {
        if (strstr(settings[k / 2], "method=cg")) continue;
        describe_step(text("%s, %d", settings[k / 2], k));
        const boxes all = closed_boxes(1 + k / 2 % 2, 216);
        divide_by_volumes(all.a, k % 2 ? 40 : 5);
        const int64_t n = all.a->n;
        trial *t = set_up(s, all.a, text("nullspace=constant %s", settings[k / 2]));
        const number *wanted = level_free(&all, vector_for(s, n, 1)), *b = multiply(all.a, wanted);
        solve_unchecked(t, b, constant_vector(n, 3));
        EXPECT(t->report.converged && x_is_near(t, wanted, 1000) &&
               t->report.removed <= 100 * t->rtol);
        if (k % 2) continue;
        /* A source that is the same in every cell is what no pressure can balance. */
        const number *with_source = combined(n, b, 0.5, all.constants);
        const long double share = distance(n, with_source, b) / norm(n, with_source);
        solve_unchecked(t, with_source, constant_vector(n, 0));
        EXPECT(t->report.converged && x_is_near(t, wanted, 1000));
        EXPECT(fabsl(t->report.removed - share) <= 1000 * t->rtol);
    }
}

static void a_constant_that_is_not_null_is_refused(const setting *s) {
    const matrix *closed = laplacian(chain_pattern(20), 0),
                 *open = laplacian(chain_pattern(20), 0.125);
    const char *first = text("row %d", s->base);
    trial *t = new_trial(s);
    EXPECT_ERROR(try_setup(t, open, "nullspace=constant"), KRILL_ERROR_VALUE, first);
    EXPECT_SUCCESS(try_setup(t, open, NULL));
    EXPECT_ERROR(try_configure(t, "nullspace=constant"), KRILL_ERROR_VALUE, "does not fit");
    EXPECT(has_elements(t, open));

    EXPECT_SUCCESS(try_update(t, closed, "nullspace=constant"));
    EXPECT_ERROR(try_update(t, open, NULL), KRILL_ERROR_VALUE, "does not fit");
    t->null_count = 1;
    t->null_vectors = constant_vector(20, 1);
    EXPECT(has_elements(t, closed));
    EXPECT_SUCCESS(try_update(t, open, "nullspace=none"));
    t->null_count = 0;
    EXPECT(has_elements(t, open));
}

static krill_status give_vector(trial *t, const number *vector) {
    return krill_solver_set_null_space(t->solver, 1, store(HOST, t->s->type, t->a->n, vector));
}

static void given_vectors_must_fit_the_matrix_of_each_solve(const setting *s) {
    const number *ones = VECTOR(1, 1), *signs = VECTOR(1, -1);
    trial *t = set_up(s, dense(2, VECTOR(1, -1, -1, 1)), NULL);
    EXPECT_ERROR(give_vector(t, signs), KRILL_ERROR_VALUE,
                 text("null vector %d does not fit", s->base));
    EXPECT_SUCCESS(give_vector(t, ones));

    EXPECT_SUCCESS(try_update(t, dense(2, VECTOR(1, 1, 1, 1)), NULL));
    solve_unchecked(t, ones, signs);
    EXPECT(t->report.reason == KRILL_REASON_ERROR && mentions(t->report.message, "does not fit"));
    EXPECT(distance(2, load(t->x), signs) == 0);
    EXPECT_SUCCESS(give_vector(t, signs));
    solve_unchecked(t, ones, signs);
    EXPECT(t->report.converged && x_is_near(t, VECTOR(0.5, 0.5), 1));
}

static int32_t add_neighbours(void *user, int64_t n, const void *x, void *y) {
    const double *from = x, *sign = user;
    for (int64_t i = 0; i < n; i++) ((double *)y)[i] = from[i] + *sign * from[(i + 1) % n];
    return 0;
}

static void a_product_is_checked_at_each_solve(const setting *s) {
    double sign = -1, b[] = {1, 0, 0, 0, -1}, x[5] = {0};
    krill_solver *solver = new_trial(s)->solver;
    EXPECT_SUCCESS(krill_solver_setup_operator(solver, 5, KRILL_REAL64, add_neighbours,
                                               KRILL_HOST_MEMORY, &sign,
                                               options_for(s, "nullspace=constant")));
    EXPECT_SUCCESS(krill_solver_solve(solver, KRILL_ARRAY(b, 5), KRILL_ARRAY(x, 5), NULL));
    EXPECT(fabs(x[0] - 0.8) < 1e-7 && fabs(x[3] + 0.2) < 1e-7);
    sign = -0.5;
    EXPECT_ERROR(krill_solver_solve(solver, KRILL_ARRAY(b, 5), KRILL_ARRAY(x, 5), NULL),
                 KRILL_ERROR_VALUE, "does not fit the product");
}

static void an_inconsistent_b_ends_soon_with_its_size_named(const setting *s) {
    static const int64_t most[COUNT(settings)] = {177, 88, 55, 190, 188, 45};
    for (int k = 0; k < 3 * settings_to_try(); k += tap_small() ? 4 : 1) {
        const long double excess = k % 3 == 1 ? 0.3L : 1e-5L;
        const bool has_volumes = k % 3 == 2;
        if (has_volumes && strstr(settings[k / 3], "method=cg")) continue;
        describe_step(text("%s, %d", settings[k / 3], k));
        const boxes all = closed_boxes(1 + k % 2, 1000);
        if (has_volumes) divide_by_volumes(all.a, 4);
        const int64_t n = all.a->n;
        trial *t = set_up(s, all.a, settings[k / 3]);
        const number *wanted = combined(n, level_free(&all, vector_for(s, n, 1)), 7, all.constants);
        const number *consistent = multiply(all.a, wanted);
        const number *b = combined(n, consistent, excess, all.constants);
        const long double share = distance(n, b, consistent) / norm(n, b);

        if (!EXPECT(solve(t, b, scaled(n, all.constants, 7)) == KRILL_REASON_STAGNATED)) {
            tap_note("    %s", t->report.message);
            continue;
        }
        EXPECT(t->report.iterations <= most[k / 3] && fabsl(t->report.residual / share - 1) < 0.01);
        EXPECT(mentions(t->report.message, "singular") &&
               mentions(t->report.message, text("inconsistent by %.1e", t->report.residual)));
        EXPECT(x_is_near(t, wanted, 1000));
    }
}

static void a_guess_at_rest_is_kept(const setting *s) {
    const matrix *a = closed_boxes(1, 216).a;
    number *heads = constant_vector(a->n, 0), *noise = constant_vector(a->n, 0);
    for (int64_t i = 0; i < a->n - 3; i++) {
        heads[i] = 10.25L;
        noise[i] = epsilon_of(s->type) * (long double)(i % 3);
    }
    trial *t = set_up(s, a, NULL);
    for (int is_zero = 0; is_zero < 2; is_zero++) {
        EXPECT(solve(t, scaled(a->n, noise, !is_zero), heads) == KRILL_REASON_CONVERGED);
        EXPECT(t->report.iterations == 0 && t->report.unchanged &&
               distance(a->n, load(t->x), heads) == 0);
    }
}

/* Bars along both axes and both diagonals join the nodes of a square grid. */
static matrix *free_truss(int64_t side) {
    static const int bars[4][2] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}};
    matrix *a = empty_matrix(2 * side * side, 64 * side * side);
    for (int64_t k = 0; k < 4 * side * side; k++) {
        const int *d = bars[k % 4];
        const int64_t from = k / 4, i = from % side + d[0], j = from / side + d[1];
        if (i < 0 || i >= side || j >= side) continue;
        const int64_t ends[] = {from, j * side + i};
        for (int e = 0; e < 16; e++)
            add_entry(a, 2 * ends[e / 8] + e / 4 % 2, 2 * ends[e / 2 % 2] + e % 2,
                      (e / 8 == e / 2 % 2 ? 1 : -1) * d[e / 4 % 2] * d[e % 2] *
                          (1 + 0.1L * (from % 3)));
    }
    return a;
}

/* b lacks a fifth of the tolerance. Multigrid makes much of that, and so does a guess that keeps
 * what BiCGStab has added along the constant. */
static void a_time_loop_with_b_barely_consistent_stays_bounded(const setting *s) {
    static const char *const choices[] = {"precond=amg", "precond=ilu", "precond=jacobi"};
    const matrix *box = laplacian(star_grid_pattern(tap_small() ? 100 : 1000), 0);
    const int64_t n = box->n;
    const number *ones = constant_vector(n, 1);
    for (int k = 0; k < (tap_small() ? 1 : 2 * COUNT(choices)); k++) {
        matrix *a = copy_matrix(box, 0);
        for (entry *e = a->entries; k % 2 && e < a->entries + a->count; e++)
            e->value *= 1 + (long double)e->row / (long double)n;
        describe_step(text("%s, %d", choices[k / 2], k));
        trial *t = set_up(s, a, text("%s rtol=1e-7", choices[k / 2]));
        const number *guess = NULL;
        for (int step = 0; step < (tap_small() ? 2 : 60); step++) {
            number *wanted = constant_vector(n, 0);
            for (int64_t i = 0; i < n; i++)
                wanted[i] = sinl(9.0L * (long double)i / (long double)n + 0.01L * step);
            const number *b = multiply(t->a, wanted);
            b = combined(n, b, 2e-8L * norm(n, b) / norm(n, ones), ones);
            if (!EXPECT(solve(t, b, guess) == KRILL_REASON_CONVERGED)) break;
            guess = load(t->x);
            const number *error = combined(n, guess, -1, wanted);
            if (!EXPECT(norm(n, without_span(n, error, 1, ones)) <= 1e-5 * norm(n, wanted) &&
                        norm(n, guess) <= 20 * norm(n, wanted)))
                break;
        }
    }
}

static void a_structure_with_no_supports_is_called_singular(const setting *s) {
    static const int64_t most[COUNT(settings)] = {414, 76, 76, 649, 307, 21};
    const matrix *a = free_truss(tap_small() ? 3 : 12);
    number *gravity = constant_vector(a->n, 0);
    for (int64_t i = 1; i < a->n; i += 2) gravity[i] = -1;
    const number *balanced = multiply(a, vector_for(s, a->n, 1));
    for (int k = 0; k < 2 * settings_to_try(); k++) {
        describe_step(text("%s, %d", settings[k / 2], k));
        trial *t = set_up(s, a, settings[k / 2]);
        EXPECT(solve(t, k % 2 ? combined(a->n, balanced, 1e-3L, gravity) : gravity, NULL) !=
               KRILL_REASON_CONVERGED);
        if (!EXPECT(mentions(t->report.message, "no supports") &&
                    (tap_small() || mentions(t->report.message, "ran off")) &&
                    !mentions(t->report.message, "try") &&
                    t->report.iterations <= most[tap_small() ? 0 : k / 2] &&
                    norm(a->n, load(t->x)) <= 1e6))
            tap_note("    |x| = %.1Le: %s", norm(a->n, load(t->x)), t->report.message);
    }
}

int main(void) {
    static const test tests[] = {
        TEST(each_closed_region_has_its_own_constant, EVERY_TYPE),
        TEST(rows_may_be_divided_by_volumes, DOUBLE_PRECISION),
        TEST(a_constant_that_is_not_null_is_refused, ALL_SETTINGS),
        TEST(given_vectors_must_fit_the_matrix_of_each_solve, ALL_SETTINGS),
        TEST(a_product_is_checked_at_each_solve, ONE_SETTING),
        TEST(an_inconsistent_b_ends_soon_with_its_size_named, DOUBLE_PRECISION),
        TEST(a_guess_at_rest_is_kept, ALL_SETTINGS),
        TEST(a_time_loop_with_b_barely_consistent_stays_bounded, ONE_SETTING),
        TEST(a_structure_with_no_supports_is_called_singular, DOUBLE_PRECISION),
    };
    return run_tests(tests, COUNT(tests));
}
