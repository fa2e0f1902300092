/* Solvers within preconditioners, and their prefixed options. */
#include "tests/support/capture.h"
#include "tests/support/trial.h"

#include <stdio.h>
#include <stdlib.h>

static matrix *grid(number shift) {
    return laplacian(star_grid_pattern(tap_small() ? 150 : 1700), shift);
}

static int64_t iterations_of(trial *t) {
    return EXPECT(converges(t)) ? t->report.iterations : -1;
}

static void a_tight_inner_solve_leaves_one_iteration(const setting *s) {
    const matrix *a = filled(s, mesh_pattern(tap_small() ? 40 : 500), GENERAL);
    trial *t = set_up(s, a, "precond=solver rtol=1e-4 inner_rtol=1e-5");
    EXPECT(iterations_of(t) == 1 && ran(t, "gmres", "solver") &&
           mentions(t->report.message, "varies"));
    EXPECT(distance(a->n,
                    applied(t, krill_solver_precondition, multiply(a, vector_for(s, a->n, 1))),
                    vector_for(s, a->n, 1)) <= 1e-3 * norm(a->n, vector_for(s, a->n, 1)));
    EXPECT(solve_transposed(t, KRILL_ADJOINT, vector_for(s, a->n, 2), NULL) ==
               KRILL_REASON_CONVERGED &&
           t->report.iterations == 1);
}

/* One step of the inner method is its preconditioner times a number, which GMRES does not see. */
static void one_inner_step_is_its_preconditioner(const setting *s) {
    const matrix *a = grid(0.1);
    const int64_t plain = iterations_of(set_up(s, a, "method=gmres precond=ilu"));
    EXPECT(iterations_of(
               set_up(s, a, "precond=solver inner_method=gmres inner_precond=ilu inner_maxit=1")) ==
           plain);
}

static void each_solver_keeps_its_own_options(const setting *s) {
    trial *t =
        set_up(s, grid(0.1), "precond=solver norm=max dxtol=1e-6 inner_norm=1 inner_rtol=0.1");
    const int64_t rough = iterations_of(t);
    EXPECT_SUCCESS(try_configure(t, "INNER_RTOL=1e-5"));
    const int64_t tight = iterations_of(t);
    EXPECT(tight <= 3 && rough >= 2 * tight);
    EXPECT_ERROR(try_configure(t, "inner_rtol=0.1 inner_method=lu"), KRILL_ERROR_OPTION, "'lu'");
    EXPECT(iterations_of(t) == tight);
    for (int k = 0; k < 100; k++) EXPECT_SUCCESS(try_configure(t, "inner_rtol=1e-5"));
    setenv("KRILL_OPTIONS", "p.inner_rtol=0.1", 1);
    EXPECT_SUCCESS(try_configure(t, "name=p"));
    unsetenv("KRILL_OPTIONS");
    EXPECT(iterations_of(t) == rough);
}

static void updates_reach_the_inner_matrix_and_take_no_more_memory(const setting *s) {
    trial *t = set_up(s, grid(0.1),
                      "precond=solver inner_rtol=1e-10 inner_precond=amg inner_reuse=refresh");
    int64_t peak = 0;
    for (int step = 1; step <= 4; step++) {
        EXPECT_SUCCESS(try_update(t, grid(step * step), NULL));
        EXPECT(iterations_of(t) == 1 && (step <= 2 || t->report.peak_bytes == peak));
        peak = t->report.peak_bytes;
    }
}

static void solvers_nest_to_any_depth(const setting *s) {
    capture_begin();
    trial *t = set_up(
        s, grid(0.01),
        "name=p precond=solver inner_precond=amg inner_coarse=solver inner_coarse_precond=solver "
        "inner_coarse_inner_method=minres inner_coarse_inner_log=summary");
    const int64_t iterations = iterations_of(t);
    const char *log = capture_end();
    EXPECT(iterations <= 5 && mentions(log, "krill p_inner_coarse_inner: solve: converged") &&
           mentions(log, "of minres"));
}

static void a_singular_matrix_is_singular_within_too(const setting *s) {
    const matrix *a = grid(0);
    for (int k = 0; k < 2; k++) {
        trial *t = set_up(s, a,
                          k ? "nullspace=constant precond=solver"
                            : "nullspace=constant precond=amg coarse=solver");
        t->null_count = 1;
        t->null_vectors = constant_vector(a->n, 1);
        EXPECT(iterations_of(t) <= (k ? 5 : 12));
    }
}

static void bad_nested_options_are_named(const setting *s) {
    trial *t = new_trial(s);
    const matrix *hollow = dense(2, VECTOR(0, 1, 1, 0));
    EXPECT_ERROR(try_setup(t, hollow, "inner_tol=1"), KRILL_ERROR_OPTION, "'inner_tol'");
    EXPECT_ERROR(try_setup(t, hollow, "coarse_backend=cpu"), KRILL_ERROR_OPTION,
                 "no backend of its own");
    EXPECT_ERROR(try_setup(t, hollow, "precond=solver inner_precond=jacobi"), KRILL_ERROR_VALUE,
                 "in the inner solver: row");
    const char *word = "rtol=1 ";
    char many[2048] = "";
    for (size_t used = 0; used < 1100;) {
        word = text("inner_%s", word);
        used += (size_t)snprintf(many + used, sizeof many - used, "%s", word);
    }
    EXPECT_ERROR(krill_solver_configure(set_up(s, hollow, "")->solver, many), KRILL_ERROR_OPTION,
                 "pass 1023 characters");
}

int main(void) {
    static const test tests[] = {
        TEST(a_tight_inner_solve_leaves_one_iteration, EVERY_TYPE),
        TEST(one_inner_step_is_its_preconditioner, ONE_SETTING),
        TEST(each_solver_keeps_its_own_options, ONE_SETTING),
        TEST(updates_reach_the_inner_matrix_and_take_no_more_memory, ONE_SETTING),
        TEST(solvers_nest_to_any_depth, ONE_SETTING),
        TEST(a_singular_matrix_is_singular_within_too, ONE_SETTING),
        TEST(bad_nested_options_are_named, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
