/* Multigrid solves the kinds of matrix that it is meant for, in few iterations. */
#include "tests/solver/multigrid.h"

#include "examples/model_problems.h"

static void check_cycle(const setting *s, const matrix *a, const char *options, long double sign) {
    const int64_t n = a->n;
    trial *t = amg_for(s, a, text("method=cg %s", options));
    const number *x = vector_for(s, n, 1);
    const number *y = combined(n, constant_vector(n, 1), 1, vector_for(s, n, 2));
    const number *mx = applied(t, krill_solver_precondition, x);
    const number *my = applied(t, krill_solver_precondition, y);
    const number xmx = sign * dot(n, x, mx), ymy = sign * dot(n, y, my);
    EXPECT(creall(xmx) > 0 && creall(ymy) > 0);
    const long double slack =
        100 * (mentions(options, "double") ? epsilon_of(s->type) : FLT_EPSILON);
    EXPECT(cabsl(dot(n, y, mx) - dot(n, my, x)) <= slack * sqrtl(cabsl(xmx * ymy)));
    const number *of_sum = applied(t, krill_solver_precondition, combined(n, x, -3, y));
    EXPECT(distance(n, of_sum, combined(n, mx, -3, my)) <= slack * norm(n, of_sum));
}

static void the_cycle_is_linear_hermitian_and_definite(const setting *s) {
    check_cycle(s, model(s, "diffusion7"), "hierarchy=double", 1);
    if (!tap_small()) check_cycle(s, times(-1, model(s, "cloud")), "hierarchy=single", -1);
}

/* A caller's own Krylov loop does not keep its vectors near 1. */
static void the_cycle_takes_vectors_of_any_size(const setting *s) {
    trial *t = amg_for(s, model(s, "diffusion7"), "");
    const int64_t n = t->a->n;
    const number *x = vector_for(s, n, 1), *mx = applied(t, krill_solver_precondition, x);
    for (int power = -200; power <= 200; power += 400) {
        const number *y = applied(t, krill_solver_precondition, scaled(n, x, ldexpl(1, power)));
        EXPECT(distance(n, scaled(n, y, ldexpl(1, -power)), mx) <= 100 * FLT_EPSILON * norm(n, mx));
    }
}

static void cg_solves_diffusion(const setting *s) {
    trial *t = amg_for(s, model(s, "diffusion7"), "method=cg");
    EXPECT(solves_within(t, 10) && ran(t, "cg", "amg"));
}

static void bicgstab_solves_convection(const setting *s) {
    trial *t = amg_for(s, model(s, "convection7"), "method=bicgstab");
    EXPECT(solves_within(t, 8) && ran(t, "bicgstab", "amg"));
    if (tap_small()) return;
    const number *b = vector_for(s, t->a->n, 2);
    EXPECT(solve_transposed(t, KRILL_ADJOINT, b, NULL) == KRILL_REASON_CONVERGED);
    EXPECT(at_most(t->report.iterations, is_double(s) ? 8 : 6));
}

/* Upwind fluxes towards higher cells, at a cell Peclet number of 20. */
static void strong_convection_converges(const setting *s) {
    matrix *a = real_model("poisson7");
    EACH_ENTRY(e, a) e->value += e->column == e->row ? 60 : e->column < e->row ? -20 : 0;
    EXPECT(solves_within(amg_for(s, a, "method=bicgstab"), 8));
}

static void meshes_jumps_and_stretched_grids_converge(const setting *s) {
    static const struct {
        const char *name;
        int64_t bound;
    } cases[] = {{"stretched7", 11}, {"jump7", 10}, {"cloud", 10}, {"diffusion27", 9}};
    for (int k = 0; k < (tap_small() ? 1 : COUNT(cases)); k++)
        EXPECT(solves_within(amg_for(s, real_model(cases[k].name), "method=cg"), cases[k].bound));
}

/* Only such a source makes the solver find the level of each floating inclusion. */
static void a_uniform_source_converges_across_jumps(const setting *s) {
    if (tap_small()) {
        skip_test("the inclusions need a finer grid");
        return;
    }
    trial *t = amg_for(s, matrix_of(problem_named("jump7", 28)), "method=cg rtol=1e-7");
    EXPECT(solve(t, constant_vector(t->a->n, 1), NULL) == KRILL_REASON_CONVERGED);
    EXPECT(at_most(t->report.iterations, 11));
}

static void iterations_hardly_grow_with_the_grid(const setting *s) {
    if (tap_small()) {
        skip_test("it needs large grids");
        return;
    }
    int64_t counts[2];
    for (int k = 0; k < 2; k++) {
        trial *t = amg_for(s, matrix_of(problem_named("diffusion7", 16 << k)), "");
        EXPECT(solve(t, constant_vector(t->a->n, 1), NULL) == KRILL_REASON_CONVERGED);
        counts[k] = t->report.iterations;
    }
    EXPECT(at_most(counts[1], 14) && at_most(counts[1], counts[0] + 3));
}

/* A damped wave, and diffusion with a complex or an imaginary coefficient. */
static void complex_symmetric_matrices_converge(const setting *given) {
    setting s = *given;
    s.type = is_double(given) ? KRILL_COMPLEX128 : KRILL_COMPLEX64;
    matrix *damped = real_model("diffusion7");
    EACH_ENTRY(e, damped) if (e->row == e->column) e->value += 0.05 * (2 * I - 1);
    EXPECT(solves_within(amg_for(&s, damped, "method=bicgstab"), 8));
    if (tap_small()) return;
    EXPECT(solves_within(amg_for(&s, times(I, damped), "method=bicgstab"), 8));
}

static void a_negative_matrix_takes_as_many_iterations(const setting *s) {
    const matrix *a = model(s, "diffusion7");
    EXPECT(iterations_of(amg_for(s, times(-1, a), "method=cg")) ==
           iterations_of(amg_for(s, a, "method=cg")));
}

/* A wall of cells, and some others here and there. */
static bool is_fixed(int64_t cell) {
    return cell % cube_side() == 2 || cell % 37 == 0;
}

static matrix *with_identity_rows(const matrix *a, number diagonal, bool eliminated) {
    matrix *fixed = copy_matrix(a, 0);
    EACH_ENTRY(e, fixed) {
        if (eliminated && is_fixed(e->column)) e->value = 0;
        if (is_fixed(e->row)) e->value = e->row == e->column ? diagonal : 0;
    }
    return fixed;
}

static void identity_rows_of_either_sign_converge(const setting *s) {
    const matrix *a = model(s, "diffusion7");
    for (int variant = 0; variant < (tap_small() ? 1 : 6); variant++) {
        const bool eliminated = variant < 3;
        const int sign = variant % 3 == 0 ? -1 : 1, diagonal = variant % 3 == 1 ? -1 : 1;
        describe_step(text("sign %d, diagonal %d, eliminated %d", sign, diagonal, eliminated));
        EXPECT(solves_within(amg_for(s, with_identity_rows(times(sign, a), diagonal, eliminated),
                                     eliminated ? "method=cg" : "method=bicgstab"),
                             eliminated ? 10 : 7));
    }
}

static void penalty_rows_converge(const setting *s) {
    matrix *a = model(s, "diffusion7");
    number *b = vector_for(s, a->n, 3);
    EACH_ENTRY(e, a) {
        if (e->row != e->column || !is_fixed(e->row)) continue;
        e->value = 1e30;
        b[e->row] = 0;
    }
    trial *t = amg_for(s, a, "method=cg");
    EXPECT(solve(t, b, NULL) == KRILL_REASON_CONVERGED &&
           at_most(t->report.iterations, is_double(s) ? 10 : 8));
}

static void singular_matrices_converge(const setting *s) {
    const matrix *a = real_model("neumann7");
    trial *t = amg_for(s, a, "method=cg nullspace=constant");
    t->null_count = 1;
    t->null_vectors = constant_vector(a->n, 1);
    const number *inconsistent = combined(a->n, t->null_vectors, 1, vector_for(s, a->n, 4));
    EXPECT(solve(t, inconsistent, NULL) == KRILL_REASON_CONVERGED);
    EXPECT(at_most(t->report.iterations, is_double(s) ? 12 : 9));
    if (tap_small()) return;
    EXPECT(solves_within(amg_for(s, a, "method=cg"), 11));
    EXPECT(solves_within(amg_for(s, times(-1, a), "method=bicgstab"), 7));
}

/* Floating bodies of many sizes, and two fixed cells. */
static void disconnected_singular_parts_converge(const setting *s) {
    const int sides[] = {cube_side() - 2, 5, 3, 2, 2, 1, 1};
    matrix *a = empty_matrix(0, 7 * (int64_t)pow(cube_side() + 1, 3));
    for (int k = 0; k < COUNT(sides); k++) {
        const matrix *part = matrix_of(problem_named("neumann7", sides[k]));
        EACH_ENTRY(e, part)
        add_entry(a, a->n + e->row, a->n + e->column, sides[k] > 1 ? e->value : 1);
        a->n += part->n;
    }
    EXPECT(solves_within(amg_for(s, a, "method=cg"), 12));
}

static void the_scale_of_the_matrix_does_not_matter(const setting *s) {
    const matrix *a = model(s, "diffusion7");
    const long double huge = is_double(s) ? 1e150L : 1e25L;
    EXPECT(solves_within(amg_for(s, times(1 / huge, a), "method=cg"), 10));
    if (!tap_small()) EXPECT(solves_within(amg_for(s, times(huge, a), "method=bicgstab"), 7));
}

static number *over_orders(int64_t n, double orders) {
    number *factors = hashed_vector(n, false, 5);
    for (int64_t i = 0; i < n; i++) factors[i] = pow(10, orders / 2 * (double)creall(factors[i]));
    return factors;
}

/* Jacobi does not notice such a scaling, and multigrid must not do worse. */
static void rows_scaled_over_many_orders_converge(const setting *s) {
    const matrix *a = model(s, "diffusion7");
    const number *d = over_orders(a->n, 12);
    for (int both = 0; both < (tap_small() ? 1 : 2); both++) {
        describe_step(both ? "rows and columns" : "rows");
        trial *t =
            amg_for(s, between(d, a, both ? d : NULL), both ? "method=cg" : "method=bicgstab");
        const int64_t with_multigrid = iterations_of(t);
        EXPECT_SUCCESS(try_configure(t, "precond=jacobi"));
        EXPECT(at_most(with_multigrid, iterations_of(t)));
    }
}

/* Its values lie further apart than single precision reaches. */
static void parts_in_very_different_units_converge(const setting *s) {
    const matrix *part = model(s, "diffusion7");
    matrix *a = copy_matrix(part, part->count);
    EACH_ENTRY(e, part) add_entry(a, part->n + e->row, part->n + e->column, 1e-100L * e->value);
    a->n *= 2;
    trial *t = amg_for(s, a, "method=cg");
    number *b = constant_vector(a->n, 0);
    for (int64_t row = part->n; row < a->n; row++) b[row] = 1;
    EXPECT(solve(t, b, NULL) == KRILL_REASON_CONVERGED && at_most(t->report.iterations, 11));
}

static void either_hierarchy_reaches_double_precision(const setting *s) {
    if (tap_small()) {
        skip_test("it needs long solves");
        return;
    }
    const matrix *a = model(s, "diffusion7");
    trial *t = amg_for(s, a, "method=cg hierarchy=single rtol=1e-13");
    const int64_t in_single = iterations_of(t);
    const number *x = vector_for(s, a->n, 6), *rough = applied(t, krill_solver_precondition, x);
    EXPECT_SUCCESS(try_configure(t, "hierarchy=double"));
    EXPECT(solves_within(t, 11) && at_most(in_single, t->report.iterations + 2));
    EXPECT(distance(a->n, rough, applied(t, krill_solver_precondition, x)) > 0);
}

int main(void) {
    static const test tests[] = {
        TEST(cg_solves_diffusion, EVERY_TYPE),
        TEST(the_cycle_is_linear_hermitian_and_definite, ALL_SETTINGS),
        TEST(the_cycle_takes_vectors_of_any_size, ONE_SETTING),
        TEST(bicgstab_solves_convection, ALL_SETTINGS),
        TEST(strong_convection_converges, ONE_SETTING),
        TEST(meshes_jumps_and_stretched_grids_converge, ONE_SETTING),
        TEST(a_uniform_source_converges_across_jumps, ONE_SETTING),
        TEST(iterations_hardly_grow_with_the_grid, ONE_SETTING),
        TEST(complex_symmetric_matrices_converge, ALL_SETTINGS),
        TEST(a_negative_matrix_takes_as_many_iterations, ALL_SETTINGS),
        TEST(identity_rows_of_either_sign_converge, DOUBLE_PRECISION),
        TEST(penalty_rows_converge, ALL_SETTINGS),
        TEST(singular_matrices_converge, ALL_SETTINGS),
        TEST(disconnected_singular_parts_converge, ALL_SETTINGS),
        TEST(the_scale_of_the_matrix_does_not_matter, ALL_SETTINGS),
        TEST(rows_scaled_over_many_orders_converge, DOUBLE_PRECISION),
        TEST(parts_in_very_different_units_converge, DOUBLE_PRECISION),
        TEST(either_hierarchy_reaches_double_precision, DOUBLE_PRECISION),
    };
    return run_tests(tests, COUNT(tests));
}
