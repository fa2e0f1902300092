/* Saddle points with no options, and CPR. Each is judged by its x and by its iterations. */
#include "tests/support/capture.h"
#include "tests/support/coupled.h"
#include "tests/support/trial.h"

#include <inttypes.h>
#include <string.h>

static int64_t side(void) {
    return tap_small() ? 16 : 40;
}

/* In a small run the fields are too small for auto to give them multigrid. */
static const char *with_multigrid(const char *options) {
    return tap_small() ? text("%s field1_precond=amg field2_precond=amg", options) : options;
}

static matrix *with_rows_from(const matrix *a, int64_t first, number factor) {
    matrix *changed = copy_matrix(a, 0);
    for (entry *e = changed->entries; e < changed->entries + a->count; e++)
        if (e->row >= first) e->value *= factor;
    return changed;
}

static bool solves_within(trial *t, int64_t iterations) {
    const number *x = vector_for(t->s, t->a->n, 1);
    const bool has_converged = solve(t, multiply(t->a, x), NULL) == KRILL_REASON_CONVERGED;
    const long double error = distance(t->a->n, load(t->x), x) / norm(t->a->n, x);
    describe_step(text("%" PRId64 " iterations, error %.1Le", t->report.iterations, error));
    return has_converged && ran(t, "gmres", "split") && t->report.iterations <= iterations &&
           error <= (epsilon_of(t->s->type) < 1e-10 ? 1e-4 : 2e-2);
}

/* The direct solver would take these small ones. */
static trial *set_up_logged(const setting *s, const matrix *a, const char *options,
                            const char *words) {
    capture_begin();
    trial *t = set_up(s, a, text("factor_memory=0 log=summary %s", options));
    const char *log = capture_end();
    describe_step(log);
    EXPECT(strstr(log, words));
    EXPECT_SUCCESS(try_configure(t, "log=none"));
    return t;
}

static void staggered_flow_is_solved_in_any_order(const setting *s) {
    const matrix *a = staggered_stokes(side(), 1, 0);
    const char *words = "schur=diagonal, and each direction of field 1 apart";
    EXPECT(solves_within(set_up_logged(s, a, "", words), 25));
    if (tap_small() && s->type != KRILL_REAL64) return;
    EXPECT(solves_within(set_up_logged(s, renumbered(a, scattered_places(a->n)), "", words), 25));
    EXPECT(solves_within(set_up_logged(s, with_rows_from(a, 0, -1), "", words), 25));
}

static void a_jump_in_viscosity_costs_few_iterations(const setting *s) {
    trial *t = set_up(s, staggered_stokes(side(), 1, 0), "factor_memory=0 reuse=refresh");
    EXPECT(solves_within(t, 25));
    EXPECT_SUCCESS(try_update(t, staggered_stokes(side(), 1000, 0), NULL));
    EXPECT(solves_within(t, 75));
}

/* Its block is then whole, so that an exact solver for it is exact. */
static void a_solver_that_is_named_gets_all_of_the_first_field(const setting *s) {
    trial *t = set_up_logged(s, staggered_stokes(side(), 1, 0), "", "each direction");
    EXPECT_SUCCESS(try_configure(t, "precond=split field1_precond=ilut field1_fill=1e9"));
    EXPECT(solves_within(t, 14));
}

static void inertia_and_other_signs_take_the_commutator(const setting *s) {
    const matrix *a = staggered_stokes(side(), 1, 1);
    EXPECT(solves_within(set_up_logged(s, a, with_multigrid(""), "schur=lsc"), 25));
    const matrix *skew = with_rows_from(staggered_stokes(side(), 1, 0), a->n - side() * side(), -1);
    EXPECT(solves_within(set_up_logged(s, skew, with_multigrid(""), "schur=lsc"), 40));
}

static void stabilized_elements_are_solved_by_ranges_and_by_nodes(const setting *s) {
    const matrix *a = stabilized_stokes(side());
    EXPECT(solves_within(set_up_logged(s, a, "", "each direction of field 1 apart"), 40));
    const int64_t *position = interleaved_places(a->n, 3);
    EXPECT(solves_within(
        set_up_logged(s, renumbered(a, position), "fields=1/1/2", "schur=diagonal\n"), 45));
    EXPECT(solves_within(
        set_up_logged(s, renumbered(a, position), with_multigrid("fields=1/2/3"), "field 3"), 45));
}

static void coordinates_serve_the_first_field(const setting *s) {
    const matrix *a = stabilized_stokes(side());
    const int64_t nodes = a->n / 3;
    int64_t *position = SCRATCH(int64_t, a->n);
    double *points = SCRATCH(double, 2 * nodes);
    for (int64_t i = 0; i < a->n; i++) position[i] = i < 2 * nodes ? i % nodes * 2 + i / nodes : i;
    for (int64_t k = 0; k < 2 * nodes; k++)
        points[k] = (double)(k % 2 ? k / 2 / side() : k / 2 % side());
    trial *t = new_trial(s);
    EXPECT_SUCCESS(
        krill_solver_set_coordinates(t->solver, 2, nodes, KRILL_ARRAY(points, 2 * nodes)));
    EXPECT_SUCCESS(try_setup(t, renumbered(a, position), "factor_memory=0"));
    const number *x = vector_for(s, a->n, 1),
                 *with_modes = applied(t, krill_solver_precondition, x);
    EXPECT(solves_within(t, 40));
    EXPECT_SUCCESS(krill_solver_set_coordinates(t->solver, 2, 0, krill_no_array()));
    EXPECT(distance(a->n, applied(t, krill_solver_precondition, x), with_modes) > 0);
}

static void multipliers_hold_what_would_float(const setting *s) {
    const matrix *a = tied_membranes(side());
    trial *t = set_up_logged(s, a, "reuse=refresh", "schur=augmented");
    EXPECT(solves_within(t, 25) && mentions(t->report.message, "saddle point"));
    EXPECT_SUCCESS(try_update(t, with_rows_from(a, 0, 1024), NULL));
    EXPECT(solves_within(t, 25));
}

static void cpr_needs_far_fewer_iterations_than_ilu(const setting *s) {
    const matrix *a = water_flood(side());
    trial *t = set_up(s, a, "split=cpr block=2 reuse=refresh"),
          *ilu = set_up(s, a, "precond=ilu block=2 method=gmres");
    EXPECT(solves_within(t, 18));
    EXPECT(solve(ilu, multiply(a, vector_for(s, a->n, 1)), NULL) != KRILL_REASON_CONVERGED ||
           ilu->report.iterations > 2 * t->report.iterations);
    /* In other units for each cell, the columns' sums say nothing. */
    matrix *uneven = copy_matrix(a, 0);
    for (entry *e = uneven->entries; e < uneven->entries + a->count; e++)
        e->value *= 1 + e->row / 2 % 3;
    EXPECT_SUCCESS(try_update(t, uneven, NULL));
    EXPECT(solves_within(t, 40));
    int64_t *swap = SCRATCH(int64_t, a->n);
    for (int64_t i = 0; i < a->n; i++) swap[i] = i % 2 ? i - 1 : i + 1;
    EXPECT(solves_within(set_up(s, renumbered(a, swap), "split=cpr fields=2/1"), 18));
}

int main(void) {
    static const test tests[] = {
        TEST(staggered_flow_is_solved_in_any_order, EVERY_TYPE),
        TEST(a_jump_in_viscosity_costs_few_iterations, ONE_SETTING),
        TEST(a_solver_that_is_named_gets_all_of_the_first_field, ONE_SETTING),
        TEST(inertia_and_other_signs_take_the_commutator, ONE_SETTING),
        TEST(stabilized_elements_are_solved_by_ranges_and_by_nodes, ONE_SETTING),
        TEST(coordinates_serve_the_first_field, ONE_SETTING),
        TEST(multipliers_hold_what_would_float, DOUBLE_PRECISION),
        TEST(cpr_needs_far_fewer_iterations_than_ilu, DOUBLE_PRECISION),
    };
    return run_tests(tests, COUNT(tests));
}
