/* precond=direct through the solver's calls, and auto's use of it. */
#include "tests/support/capture.h"
#include "tests/support/coupled.h"
#include "tests/support/trial.h"

#include <math.h>
#include <string.h>

static matrix *shifted_laplacian(int64_t cells, number shift) {
    return laplacian(star_grid_pattern(cells), shift);
}

/* Whether M A x is x, for a matrix whose condition number is under the bound. */
static bool inverts(trial *t, double condition) {
    const number *x = vector_for(t->s, t->a->n, 1);
    return distance(t->a->n, applied(t, krill_solver_precondition, multiply(t->a, x)), x) <=
           8 * condition * epsilon_of(t->s->type) * norm(t->a->n, x);
}

static const char *log_of_update(trial *t, const matrix *a) {
    capture_begin();
    EXPECT_SUCCESS(try_update(t, a, "log=summary"));
    const char *log = capture_end();
    EXPECT_SUCCESS(try_configure(t, "log=none"));
    return log;
}

static void each_form_inverts_its_matrix(const setting *s) {
    if (!needs_direct()) return;
    static const char *const orderings[] = {"auto", "amf", "nd"};
    const matrix *pattern = mesh_pattern(tap_small() ? 70 : 300);
    for (int kind = HERMITIAN; kind <= GENERAL; kind++) {
        const matrix *a = filled(s, pattern, (symmetry)kind);
        trial *t = set_up(
            s, a,
            text("precond=direct reuse=rebuild ordering=%s", orderings[(kind + s->type) % 3]));
        EXPECT(inverts(t, 4) && converges(t) && t->report.iterations == 1);
        const char *real = kind == GENERAL ? "LU" : "Cholesky",
                   *complex_form = kind == COMPLEX_SYMMETRIC ? "LDL^T" : "LU";
        const char *log = log_of_update(t, a);
        EXPECT(strstr(log, is_complex(s->type) ? complex_form : real));
        EXPECT((strstr(log, "nested dissection") != NULL) == ((kind + s->type) % 3 == 2));
    }
}

/* Without pivoting, the second has a pivot of 2^-40. */
static void indefinite_matrices_are_pivoted(const setting *s) {
    if (!needs_direct()) return;
    const matrix *const cases[] = {dense(3, VECTOR(0, 1, 0, 1, 0, 2, 0, 2, 1)),
                                   dense(3, VECTOR(0x1p-40, 1, 1, 1, 0x1p-40, 1, 1, 1, 0x1p-40)),
                                   dense(3, VECTOR(1, 1, 0, 1, 1, 1, 0, 1, 1)),
                                   dense(3, VECTOR(0, 0, 2, 3, 0, 0, 0, 1, 0)),
                                   staggered_stokes(6, 10, 0)};
    for (int c = 0; c < COUNT(cases); c++) {
        describe_step(text("case %d", c));
        trial *t = set_up(s, cases[c], "precond=direct");
        EXPECT(inverts(t, c < 4 ? 10 : 2000) && converges(t));
    }
}

static void a_refresh_keeps_the_analysis_while_the_form_holds(const setting *s) {
    if (!needs_direct()) return;
    trial *t = set_up(s, shifted_laplacian(64, 1), "precond=direct reuse=refresh");
    EXPECT(strstr(log_of_update(t, shifted_laplacian(64, 2)), "as before") && inverts(t, 10));
    const char *log = log_of_update(t, shifted_laplacian(64, -2.25));
    EXPECT(strstr(log, "LDL^T") && inverts(t, 200));
    log = log_of_update(t, filled(s, star_grid_pattern(64), GENERAL));
    EXPECT(strstr(log, "LU") && !strstr(log, "as before") && inverts(t, 4));
    EXPECT_SUCCESS(try_update(t, shifted_laplacian(64, 1), "reuse=keep"));
    EXPECT(!inverts(t, 10) && converges(t) && t->report.iterations > 1);
}

static void right_hand_sides_share_a_sweep(const setting *s) {
    if (!needs_direct()) return;
    enum { SYSTEMS = 3 };
    trial *t = set_up(s, filled(s, mesh_pattern(90), s->base ? GENERAL : HERMITIAN),
                      "precond=direct log=summary guess=zero");
    const int64_t n = t->a->n;
    const number *wanted = vector_for(s, SYSTEMS * n, 2);
    number *sides = constant_vector(SYSTEMS * n, 0);
    for (int64_t c = 0; c < SYSTEMS; c += 2)
        memcpy(sides + c * n, multiply(t->a, wanted + c * n), (size_t)n * sizeof *sides);
    const krill_array b = store(s->b_place, s->type, SYSTEMS * n, sides),
                      x = copied_to(s->x_place, blank_array(s->type, SYSTEMS * n));
    capture_begin();
    EXPECT_SUCCESS(krill_solver_solve_many(t->solver, SYSTEMS, as_table(b, n, SYSTEMS),
                                           as_table(x, n, SYSTEMS), NULL));
    EXPECT(strstr(capture_end(), "3 systems in lockstep"));
    const number *found = load(x);
    EXPECT(norm(n, found + n) == 0);
    for (int64_t c = 0; c < SYSTEMS; c += 2)
        EXPECT(distance(n, found + c * n, wanted + c * n) <=
               64 * epsilon_of(s->type) * norm(n, wanted));
}

static void singular_and_empty_matrices_get_a_verdict(const setting *s) {
    if (!needs_direct()) return;
    trial *t = set_up(s, laplacian(chain_pattern(3), 0), "precond=direct");
    EXPECT(solve(t, VECTOR(-1, 0, 1), NULL) == KRILL_REASON_CONVERGED);
    EXPECT(solve(t, VECTOR(1, 0, 1), NULL) != KRILL_REASON_CONVERGED);
    t = set_up(s, shifted_laplacian(125, 0), "precond=direct nullspace=constant");
    t->null_count = 1;
    t->null_vectors = constant_vector(t->a->n, 1);
    EXPECT(finds(t, without_span(t->a->n, vector_for(s, t->a->n, 4), 1, t->null_vectors), NULL));
    t = set_up(s, dense(3, VECTOR(2, 1, 1, 0, 0, 0, 1, 3, 1)), "precond=direct");
    EXPECT(solve(t, VECTOR(7, 0, 10), NULL) == KRILL_REASON_CONVERGED &&
           mentions(t->report.message, "1 null pivot"));
    EXPECT(!converges(set_up(s, empty_matrix(3, 0), "precond=direct")));
    EXPECT(converges(set_up(s, empty_matrix(0, 0), "precond=direct")));
}

static void any_scaling_of_rows_and_columns_is_undone(const setting *s) {
    if (!needs_direct()) return;
    const int reach = epsilon_of(s->type) < 1e-10 ? 12 : 2;
    for (uint64_t seed = 0; seed < (tap_small() ? 2 : 8); seed++) {
        matrix *a = with_values(mesh_pattern(40), is_complex(s->type),
                                seed % 2 ? GENERAL : HERMITIAN, seed);
        const number *chance = hashed_vector(a->n, true, seed), *wanted = vector_for(s, a->n, seed);
        number *x = constant_vector(a->n, 0), *units = constant_vector(a->n, 0);
        for (int64_t i = 0; i < a->n; i++)
            units[i] = ldexpl(1, (int)(4 * reach * creall(chance[i])));
        for (int64_t i = 0; i < a->n; i++) x[i] = wanted[i] / units[i];
        for (entry *e = a->entries; e < a->entries + a->count; e++)
            e->value *=
                units[e->column] *
                (seed % 2 ? ldexpl(1, (int)(4 * reach * cimagl(chance[e->row]))) : units[e->row]);
        trial *t = set_up(s, a, "precond=direct");
        EXPECT(solve(t, multiply(a, x), NULL) == KRILL_REASON_CONVERGED);
        number *found = load(t->x);
        for (int64_t i = 0; i < a->n; i++) found[i] *= units[i];
        describe_step(text("seed %d, error %.1Le", (int)seed, distance(a->n, found, wanted)));
        EXPECT(distance(a->n, found, wanted) <=
               (256 * epsilon_of(s->type) + 1e-12) * norm(a->n, wanted));
    }
}

static void factor_memory_bounds_the_factors(const setting *s) {
    if (!needs_direct()) return;
    const matrix *a = shifted_laplacian(4096, 1);
    trial *t = new_trial(s);
    EXPECT_ERROR(try_setup(t, a, "precond=direct factor_memory=1"), KRILL_ERROR_MEMORY,
                 "more than factor_memory allows");
    EXPECT_SUCCESS(try_setup(t, a, "precond=direct factor_memory=100"));
    EXPECT_ERROR(try_configure(t, "factor_memory=1"), KRILL_ERROR_MEMORY, "factor_memory");
    EXPECT(converges(t) && ran(t, "cg", "direct"));
}

static void multigrid_factors_a_large_last_level(const setting *s) {
    if (!needs_direct()) return;
    const matrix *a = shifted_laplacian(tap_small() ? 3375 : 8000, 0.001L);
    trial *t = set_up(s, a, "precond=amg method=cg coarsest=2000 reuse=rebuild");
    EXPECT(strstr(log_of_update(t, a), "solved by sparse factors"));
    EXPECT(converges(t) && t->report.iterations <= 14);
    EXPECT_SUCCESS(try_update(t, shifted_laplacian(a->n, 0.1L), "reuse=refresh"));
    EXPECT(converges(t) && t->report.iterations <= 14);
}

/* The fourth difference along a beam, with `block` unknowns to a node that are tied to each other.
 */
static matrix *beam(int64_t nodes, int64_t block) {
    static const double stencil[] = {1, -4, 6, -4, 1};
    matrix *a = empty_matrix(nodes * block, 5 * nodes * block * block);
    for (int64_t i = 0; i < a->n; i++)
        for (int64_t j = block * (i / block - 2); j < block * (i / block + 3); j++)
            if (j >= 0 && j < a->n)
                add_entry(
                    a, i, j,
                    (stencil[j / block - i / block + 2] + (i / block == j / block ? 0x1p-20 : 0)) *
                        (i % block == j % block ? 8 : 1));
    return a;
}

static void auto_goes_direct_when_iteration_stalls(const setting *s) {
    if (!needs_direct()) return;
    const matrix *a = beam(1500, 1);
    const number *x = vector_for(s, a->n, 1);
    trial *t = set_up(s, a, "");
    EXPECT(solve(t, multiply(a, x), NULL) == KRILL_REASON_CONVERGED);
    if (on_gpu(s) && !ran(t, "cg", "direct")) return; /* where iterations are far cheaper */
    EXPECT(ran(t, "cg", "direct") && mentions(t->report.message, "stalled"));
    EXPECT(distance(a->n, load(t->x), x) <= 1e-7 * norm(a->n, x));
    EXPECT(converges(t) && t->report.iterations <= 2);
}

static void auto_goes_direct_at_once_on_a_thin_structure(const setting *s) {
    if (!needs_direct()) return;
    const matrix *a = beam(tap_small() ? 300 : 1000, 6);
    trial *t = set_up(s, a, "maxit=100");
    const bool is_solved = converges(t);
    /* A GPU runs 100 iterations before the factors could be made. */
    EXPECT(mentions(t->report.message, "look cheaper") == !on_gpu(s));
    if (!on_gpu(s)) EXPECT(is_solved && t->report.iterations == 1);
    for (int most = 0; most < 2 && !tap_small(); most++) {
        t = set_up(s, a, text("maxit=100 factor_memory=%d", most));
        (void)converges(t);
        EXPECT(!strstr(t->report.message, "direct"));
    }
}

static void auto_iterates_where_that_is_cheaper(const setting *s) {
    trial *t = set_up(s, shifted_laplacian(tap_small() ? 512 : 8000, 0.01L), "");
    EXPECT(converges(t) && !strstr(t->report.message, "direct"));
}

int main(void) {
    static const test tests[] = {
        TEST(each_form_inverts_its_matrix, ALL_SETTINGS),
        TEST(indefinite_matrices_are_pivoted, EVERY_TYPE),
        TEST(a_refresh_keeps_the_analysis_while_the_form_holds, EVERY_TYPE),
        TEST(right_hand_sides_share_a_sweep, ALL_SETTINGS),
        TEST(singular_and_empty_matrices_get_a_verdict, EVERY_TYPE),
        TEST(any_scaling_of_rows_and_columns_is_undone, EVERY_TYPE),
        TEST(factor_memory_bounds_the_factors, ONE_SETTING),
        TEST(multigrid_factors_a_large_last_level, ONE_SETTING),
        TEST(auto_goes_direct_when_iteration_stalls, ONE_SETTING),
        TEST(auto_goes_direct_at_once_on_a_thin_structure, ONE_SETTING),
        TEST(auto_iterates_where_that_is_cheaper, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
