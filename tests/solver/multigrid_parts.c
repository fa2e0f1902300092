/* The options that choose multigrid's coarsening, smoother, cycle and coarse solve. */
#include "tests/solver/multigrid.h"

#include "tests/support/capture.h"

#include <stdlib.h>
#include <string.h>

static matrix *grid(void) {
    return laplacian(star_grid_pattern(tap_small() ? 343 : 8000), 0.001);
}

static trial *with(const setting *s, const char *options) {
    describe_step(options);
    return set_up(s, grid(), text("precond=amg coarsest=12 %s", options));
}

static int64_t iterations(const setting *s, const char *options) {
    trial *t = with(s, options);
    return EXPECT(converges(t)) ? t->report.iterations : -1;
}

static const char *log_of(const setting *s, const char *options) {
    capture_begin();
    with(s, text("log=summary %s", options));
    return capture_end();
}

/* u^H M v = (v^H M u)^H, on which CG depends. */
static void every_linear_cycle_is_hermitian(const setting *s) {
    static const char *const options[] = {"degree=1",
                                          "degree=3/1 cycle=w",
                                          "coarsening=energy",
                                          "degree=8 smoother=jacobi/chebyshev",
                                          "coarsening=plain cycle=v/w coarse=smoother degree=5",
                                          "coarse=smoother coarsest=99999 degree=1"};
    for (int k = 0; k < COUNT(options); k++) {
        trial *t = with(s, text("hierarchy=double %s", options[k]));
        const int64_t n = t->a->n;
        const number *u = vector_for(s, n, 1), *v = vector_for(s, n, 2);
        const number *mu = applied(t, krill_solver_precondition, u),
                     *mv = applied(t, krill_solver_precondition, v);
        EXPECT(cabsl(dot(n, u, mv) - dot(n, mu, v)) <=
               1000 * epsilon_of(s->type) * norm(n, u) * norm(n, mv));
        EXPECT(creall(dot(n, u, mu)) > 0 && converges(t) && ran(t, "cg", "amg"));
    }
}

static void more_work_in_a_cycle_saves_iterations(const setting *s) {
    if (tap_small()) {
        skip_test("a small grid has too few levels to show it");
        return;
    }
    const int64_t usual = iterations(s, ""), plain = iterations(s, "coarsening=plain");
    EXPECT(iterations(s, "degree=2 smoother=chebyshev threshold=0.05 cycle=v coarse=direct") ==
           usual);
    EXPECT(iterations(s, "degree=1") > usual && iterations(s, "degree=4") < usual);
    EXPECT(iterations(s, "smoother=jacobi") > usual && plain > usual + 4);
    EXPECT(iterations(s, "coarsening=plain cycle=w") < plain);
    EXPECT(iterations(s, "coarsening=smoothed/plain") < plain);
    EXPECT(iterations(s, "degree=4/1") < iterations(s, "degree=1/4"));
    const int64_t exact = iterations(s, "coarsest=2000 coarse=solver coarse_rtol=1e-5");
    EXPECT(exact <= usual && iterations(s, "coarsest=2000 coarse=smoother") > exact + 4);
}

static bool has_cycle_of(const setting *s, const matrix *a, const char *one, const char *other) {
    const number *b = vector_for(s, a->n, 1), *results[2];
    for (int k = 0; k < 2; k++)
        results[k] = applied(amg_for(s, a, text("block=3 coarsening=%s", k ? one : other)),
                             krill_solver_precondition, b);
    return distance(a->n, results[0], results[1]) == 0;
}

/* A solid has positive entries between like unknowns, and block3 has them only between others. */
static void energy_is_minimized_where_it_pays(const setting *s) {
    const matrix *solid = model(s, "elasticity"), *coupled = model(s, "block3");
    EXPECT(!has_cycle_of(s, solid, "auto/smoothed", "smoothed"));
    EXPECT(has_cycle_of(s, coupled, "auto/smoothed", "smoothed"));
    if (tap_small()) return;
    EXPECT(!has_cycle_of(s, coupled, "smoothed/auto", "smoothed"));
    int64_t counts[2];
    for (int k = 0; k < 2; k++) {
        trial *t = amg_for(s, solid, text("block=3 coarsening=%s", k ? "energy" : "smoothed"));
        EXPECT(solve(t, constant_vector(solid->n, 1), NULL) == KRILL_REASON_CONVERGED);
        counts[k] = t->report.iterations;
    }
    tap_note("%d iterations with the energy minimized, and %d without", (int)counts[1],
             (int)counts[0]);
    EXPECT(counts[1] < counts[0]);
}

/* Links along the second axis are a tenth of those along the first. */
static void the_threshold_decides_which_links_count(const setting *s) {
    enum { SIDE = 12, CELLS = SIDE * SIDE };
    matrix *a = empty_matrix(CELLS, 5 * (int64_t)CELLS);
    for (int64_t i = 0; i < CELLS; i++) {
        add_entry(a, i, i, 2.2L);
        for (int64_t step = 1; step <= SIDE; step += SIDE - 1) {
            if (step == 1 ? i % SIDE == 0 : i < SIDE) continue;
            add_entry(a, i, i - step, step == 1 ? -1 : -0.1L);
            add_entry(a, i - step, i, step == 1 ? -1 : -0.1L);
        }
    }
    long rows[2] = {0};
    for (int k = 0; k < 2; k++) {
        capture_begin();
        set_up(s, a,
               text("precond=amg coarsening=smoothed log=summary threshold=%s",
                    k ? "0.2" : "0.08/0.2"));
        const char *line = strstr(capture_end(), "level 2: ");
        if (EXPECT(line != NULL)) rows[k] = strtol(line + strlen("level 2: "), NULL, 10);
    }
    /* An aggregate on a line has at most five cells. */
    EXPECT(rows[0] < CELLS / 5 && rows[1] > CELLS / 5);
}

static void the_coarsest_size_ends_the_hierarchy(const setting *s) {
    EXPECT(mentions(log_of(s, "coarsest=256"), "solved directly"));
    const char *log = log_of(s, "coarse=solver coarsest=8000");
    EXPECT(mentions(log, " 1 level,") && mentions(log, "solved by the coarse solver"));
    EXPECT(!mentions(log_of(s, "coarse=smoother"), "solved"));
    EXPECT(
        iterations(
            s, "coarse=solver coarsest=8000 hierarchy=double coarse_rtol=1e-10 coarse_maxit=999") ==
        1);
}

static void a_change_of_parts_rebuilds_and_a_refresh_follows(const setting *s) {
    trial *t = with(s, "reuse=refresh");
    const char *options = "degree=3 coarse=solver coarse_rtol=1e-5";
    EXPECT_SUCCESS(try_configure(t, options));
    EXPECT(converges(t) && ran(t, "gmres", "amg") &&
           t->report.iterations == iterations(s, options));
    const int64_t before = t->report.iterations;
    matrix *a = grid();
    for (entry *e = a->entries; e < a->entries + a->count; e++) e->value *= 7;
    EXPECT_SUCCESS(try_update(t, a, NULL));
    EXPECT(converges(t) && t->report.iterations == before);
}

static void what_does_not_fit_is_refused(const setting *s) {
    trial *t = new_trial(s);
    const matrix *a = small_symmetric();
    EXPECT_ERROR(try_setup(t, a, "degree=2/9"), KRILL_ERROR_OPTION, "at most 8");
    EXPECT_ERROR(try_setup(t, a, "degree=0"), KRILL_ERROR_OPTION, "1 or more");
    EXPECT_ERROR(try_setup(t, a, "degree=2/"), KRILL_ERROR_OPTION, "not ''");
    EXPECT_ERROR(try_setup(t, a, "threshold=0.1/2"), KRILL_ERROR_OPTION, "from 0 to 1");
    EXPECT_ERROR(try_setup(t, a, "cycle=v/f"), KRILL_ERROR_OPTION, "'f'");
    EXPECT_ERROR(try_setup(t, a, "cycle=v/v/v/v/v/v/v/v/w"), KRILL_ERROR_OPTION,
                 "more than 8 values");
}

int main(void) {
    static const test tests[] = {
        TEST(every_linear_cycle_is_hermitian, EVERY_TYPE),
        TEST(more_work_in_a_cycle_saves_iterations, ONE_SETTING),
        TEST(energy_is_minimized_where_it_pays, EVERY_TYPE),
        TEST(the_threshold_decides_which_links_count, ONE_SETTING),
        TEST(the_coarsest_size_ends_the_hierarchy, ONE_SETTING),
        TEST(a_change_of_parts_rebuilds_and_a_refresh_follows, ONE_SETTING),
        TEST(what_does_not_fit_is_refused, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
