/* The stopping tests, the monitor and the history, beside the iterates of the textbook. */
#include "tests/support/trial.h"

#include <math.h>
#include <stdlib.h>

enum { STEPS = 24 };

static const char *const norms[] = {"norm=2", "norm=1", "norm=max"};

/* A solver, and the textbook's iterates for the same b from the same guess. */
typedef struct course {
    trial *t;
    const number *b, *guess;
    number **iterates;
} course;

static course course_for(const setting *s, const matrix *a, int pairing, const number *b,
                         const number *guess) {
    textbook_run run = {.jacobi = mentions(pairings[pairing], "jacobi"), .limit = STEPS};
    (pairing < CG_PAIRINGS ? textbook_cg
                           : textbook_bicgstab)(a, combined(a->n, b, -1, multiply(a, guess)), &run);
    for (int k = 0; k <= STEPS; k++) run.iterates[k] = combined(a->n, guess, 1, run.iterates[k]);
    return (course){set_up(s, a, pairings[pairing]), b, guess, run.iterates};
}

/* Each iteration gains a factor of 2 to 8. The guess leaves a residual some 30 times b, and b is
 * far from 1, so that no reference can pass for another. */
static course steady_course(const setting *s, int pairing) {
    const long double drift = pairing < CG_PAIRINGS ? 0 : 0.125;
    matrix *a = tridiagonal(tap_small() ? 60 : 300, -1 - drift, 2.5, -1 + drift);
    for (entry *e = a->entries; e < a->entries + a->count; e++)
        if (e->row == e->column) e->value += (long double)(e->row % 3) / 4;
    return course_for(s, a, pairing, scaled(a->n, vector_for(s, a->n, 1), 64),
                      scaled(a->n, vector_for(s, a->n, 2), 512));
}

static long double residual_at(const course *c, int64_t step) {
    const matrix *a = c->t->a;
    return norm_of_kind(c->t->norm, a->n, combined(a->n, c->b, -1, multiply(a, c->iterates[step])));
}

static long double change_at(const course *c, int64_t step) {
    const int64_t n = c->t->a->n;
    if (step == 0) return INFINITY;
    return norm_of_kind(KRILL_NORM_MAX, n,
                        combined(n, c->iterates[step], -1, c->iterates[step - 1]));
}

static int64_t first_below(const course *c, long double (*measure)(const course *, int64_t),
                           long double bound) {
    for (int64_t step = 0; step <= STEPS; step++)
        if (measure(c, step) <= bound) return step;
    return INT32_MAX;
}

static long double b_norm(const course *c) {
    return norm_of_kind(c->t->norm, c->t->a->n, c->b);
}

static void choose(const course *c, int pairing, const char *options) {
    describe_step(text("%s %s", pairings[pairing], options));
    EXPECT_SUCCESS(try_configure(c->t, options));
}

static bool ends(const course *c, krill_reason reason, int64_t step, int64_t slack) {
    if (solve(c->t, c->b, c->guess) == reason && llabs(c->t->report.iterations - step) <= slack)
        return true;
    tap_note("wanted %s at %d, not: %s", krill_reason_name(reason), (int)step,
             c->t->report.message);
    return false;
}

static bool converges_at(const course *c, int64_t step) {
    return ends(c, KRILL_REASON_CONVERGED, step, 1);
}

static void each_norm_and_reference_stops_where_the_textbook_passes(const setting *s) {
    for (int k = 0; k < PAIRINGS; k = next_pairing(k)) {
        const course c = steady_course(s, k);
        for (int at = tap_small(); at < COUNT(norms); at++) {
            choose(&c, k, text("%s relative_to=r0 rtol=4e-3 atol=0", norms[at]));
            EXPECT(converges_at(&c, first_below(&c, residual_at, 4e-3 * residual_at(&c, 0))));
            if (tap_small()) continue;
            choose(&c, k, text("%s relative_to=b", norms[at]));
            EXPECT(converges_at(&c, first_below(&c, residual_at, 4e-3 * b_norm(&c))));
            choose(&c, k, text("%s rtol=0 atol=8", norms[at]));
            EXPECT(converges_at(&c, first_below(&c, residual_at, 8)));
        }
    }
}

static void minit_delays_convergence(const setting *s) {
    for (int k = 0; k < PAIRINGS; k = next_pairing(k)) {
        const course c = steady_course(s, k);
        choose(&c, k, "rtol=1e3 minit=5");
        EXPECT(ends(&c, KRILL_REASON_CONVERGED, 5, 0));
        choose(&c, k, "maxit=3");
        EXPECT(ends(&c, KRILL_REASON_MAX_ITERATIONS, 3, 0));
        choose(&c, k, "rtol=1e-2 minit=2 maxit=100");
        EXPECT(converges_at(&c, first_below(&c, residual_at, 1e-2 * b_norm(&c))));
        if (tap_small()) continue;

        /* Long past the point where rounding ends all progress. */
        choose(&c, k, "minit=300 maxit=1000");
        EXPECT(ends(&c, KRILL_REASON_CONVERGED, 300, 0));
    }
}

static void dxtol_waits_for_x_to_settle(const setting *s) {
    for (int k = 0; k < PAIRINGS; k = next_pairing(k)) {
        const course c = steady_course(s, k);
        choose(&c, k, "rtol=1e3 dxtol=1e9");
        EXPECT(ends(&c, KRILL_REASON_CONVERGED, 1, 0));
        choose(&c, k, text("dxtol=0.5 %s", norms[k % COUNT(norms)]));
        EXPECT(converges_at(&c, first_below(&c, change_at, 0.5)));
        choose(&c, k, "maxit=2");
        EXPECT(ends(&c, KRILL_REASON_MAX_ITERATIONS, 2, 0));
        if (tap_small()) continue;
        choose(&c, k, "rtol=1e-2 dxtol=1e9 maxit=100");
        EXPECT(converges_at(&c, first_below(&c, residual_at, 1e-2 * b_norm(&c))));
    }
}

static void zero_residual_overrides_minit_and_dxtol(const setting *s) {
    for (int k = 0; k < PAIRINGS; k = next_pairing(k)) {
        describe_step(pairings[k]);
        trial *t = set_up(s, tridiagonal(3, 0, 2, 0), text("%s minit=9 dxtol=1e-9", pairings[k]));
        EXPECT(finds(t, one_two_three, one_two_three) && t->report.iterations == 0);
        EXPECT(finds(t, one_two_three, NULL) && t->report.iterations == 1);
        EXPECT(finds(t, VECTOR(0, 0, 0), one_two_three));
    }
}

static long double shrinkage_at(const course *c, int64_t step) {
    return residual_at(c, 0) / residual_at(c, step);
}

/* CG's residual grows steadily on this unsymmetric matrix. */
static void divtol_ends_a_growing_residual(const setting *s) {
    const matrix *a = tridiagonal(60, -3, 2, 2);
    const course c =
        course_for(s, a, 0, hashed_vector(a->n, false, 1), hashed_vector(a->n, false, 2));
    for (int at = 0; at < COUNT(norms); at++) {
        choose(&c, 0, text("%s divtol=8", norms[at]));
        EXPECT(ends(&c, KRILL_REASON_DIVERGED, first_below(&c, shrinkage_at, 0.125), 1));
    }
    EXPECT_SUCCESS(try_update(c.t, tridiagonal(a->n, -1, 8, -1), NULL));
    EXPECT(converges(c.t));
}

typedef struct watch {
    int64_t calls, stop_at;
    double residuals[STEPS + 1];
} watch;

static int32_t observe(void *user, int64_t iteration, double residual) {
    watch *w = user;
    EXPECT(traps_off());
    if (EXPECT(iteration == w->calls && iteration <= STEPS)) w->residuals[w->calls++] = residual;
    traps_on();
    return iteration == w->stop_at ? -7 : 0;
}

static watch *watched(trial *t, int64_t stop_at) {
    watch *w = SCRATCH(watch, 1);
    w->stop_at = stop_at;
    EXPECT_SUCCESS(krill_solver_set_monitor(t->solver, observe, w));
    return w;
}

/* The last is left out, since BiCGStab may end half way through it. */
static void check_trace(const course *c, const number *residuals) {
    EXPECT(residuals[0] == c->t->report.initial_residual);
    for (int64_t step = 0; step < c->t->report.iterations && step <= STEPS; step++)
        EXPECT(cabsl(residuals[step] * b_norm(c) / residual_at(c, step) - 1) <=
               16 * sqrtl(epsilon_of(c->t->s->type)));
}

static void monitor_sees_every_iteration_and_changes_nothing(const setting *s) {
    for (int k = 0; k < PAIRINGS; k = next_pairing(k)) {
        const course c = steady_course(s, k);
        choose(&c, k, text("rtol=0.1 %s", norms[(k + 1) % COUNT(norms)]));
        const watch *w = watched(c.t, -1);
        EXPECT(solve(c.t, c.b, c.guess) == KRILL_REASON_CONVERGED);
        const krill_array x = c.t->x;
        check_trace(&c, load(KRILL_ARRAY(w->residuals, STEPS + 1)));

        EXPECT_SUCCESS(krill_solver_set_monitor(c.t->solver, NULL, NULL));
        EXPECT(ends(&c, KRILL_REASON_CONVERGED, w->calls - 1, 0) && same_bits(c.t->x, x));
    }
}

static void monitor_may_stop_the_solve(const setting *s) {
    for (int k = 0; k < PAIRINGS; k = next_pairing(k)) {
        const course c = steady_course(s, k);
        for (int64_t step = 0; step <= 3; step += 3) {
            const watch *w = watched(c.t, step);
            EXPECT(ends(&c, KRILL_REASON_STOPPED, step, 0) && w->calls == step + 1);
            EXPECT(distance(c.t->a->n, load(c.t->x), c.iterates[step]) <=
                   64 * epsilon_of(s->type) * norm(c.t->a->n, c.guess));
        }
        choose(&c, k, "rtol=1e3");
        const watch *w = watched(c.t, 0);
        EXPECT(ends(&c, KRILL_REASON_CONVERGED, 0, 0) && w->calls == 1);
    }
}

static void monitor_outlasts_setup(const setting *s) {
    trial *t = new_trial(s);
    watch *w = watched(t, 1);
    for (int round = 0; round < 2; round++, w->calls = 0) {
        if (!EXPECT_SUCCESS(try_setup(t, small_symmetric(), NULL))) return;
        EXPECT(solve(t, VECTOR(0, 0, 4), NULL) == KRILL_REASON_STOPPED && w->calls == 2);
    }
    EXPECT_STATUS(krill_solver_set_monitor(NULL, observe, w), KRILL_ERROR_NULL);
}

/* Checks its length and its ends. */
static const number *history_of(const trial *t) {
    const int64_t last = t->report.iterations;
    const krill_array room =
        store(t->s->x_place, KRILL_REAL64, last + 2, constant_vector(last + 2, -1));
    int64_t counted = 0, copied = 0;
    EXPECT_SUCCESS(TRAPPED(krill_solver_history(t->solver, krill_no_array(), &counted)));
    EXPECT_SUCCESS(TRAPPED(krill_solver_history(t->solver, room, &copied)));
    const number *history = load(room);
    EXPECT(counted == last + 1 && copied == counted && history[last + 1] == -1);
    EXPECT(history[0] == t->report.initial_residual && history[last] == t->report.residual);
    return history;
}

static void history_holds_the_latest_solve(const setting *s) {
    for (int k = 0; k < PAIRINGS; k = next_pairing(k)) {
        const course c = steady_course(s, k);
        choose(&c, k, text("rtol=0.1 %s", norms[(k + 2) % COUNT(norms)]));
        EXPECT(solve(c.t, c.b, c.guess) == KRILL_REASON_CONVERGED);
        check_trace(&c, history_of(c.t));
        for (int maxit = 2; maxit >= 0; maxit -= 2) {
            choose(&c, k, text("maxit=%d", maxit));
            EXPECT(ends(&c, KRILL_REASON_MAX_ITERATIONS, maxit, 0));
            check_trace(&c, history_of(c.t));
        }
    }
}

/* The recurrence restarts several times, each time at another scale. */
static void history_runs_on_through_restarts(const setting *s) {
    trial *t = set_up(s, tridiagonal(tap_small() ? 6 : 100, -1, 2, -1), "rtol=1e-30 maxit=2000");
    EXPECT(solve(t, scaled(t->a->n, vector_for(s, t->a->n, 1), 0.1L), NULL) ==
           KRILL_REASON_STAGNATED);
    const number *history = history_of(t);
    for (int64_t step = 0; step <= t->report.iterations; step++)
        EXPECT(creall(history[step]) >= 0 && creall(history[step]) < 100);
    EXPECT(creall(history[t->report.iterations - 1]) < sqrtl(epsilon_of(s->type)));
}

static void history_has_a_limit(const setting *s) {
    if (tap_small() || on_gpu(s)) {
        skip_test("it takes a million iterations");
        return;
    }
    const int64_t limit = 1 << 20;
    trial *t = set_up(s, tridiagonal(6, -1, 2, -1), "minit=1048600 maxit=2000000");
    EXPECT(solve(t, scaled(6, vector_for(s, 6, 1), 0.1L), NULL) == KRILL_REASON_CONVERGED);
    double *history = SCRATCH(double, limit);
    int64_t count = 0;
    EXPECT_SUCCESS(krill_solver_history(t->solver, KRILL_ARRAY(history, limit), &count));
    EXPECT(t->report.iterations > limit && count == limit);
    EXPECT(history[0] == t->report.initial_residual && history[limit - 1] == t->report.residual);
}

static void history_checks_its_arguments(const setting *s) {
    const krill_array none = krill_no_array();
    int64_t count = -1;
    EXPECT_STATUS(krill_solver_history(new_trial(s)->solver, none, &count), KRILL_ERROR_STATE);
    trial *t = set_up(s, small_symmetric(), NULL);
    EXPECT_SUCCESS(krill_solver_history(t->solver, none, &count));
    EXPECT(count == 0 && finds(t, one_two_three, NULL));
    EXPECT_STATUS(krill_solver_history(t->solver, none, NULL), KRILL_ERROR_NULL);
    EXPECT_STATUS(krill_solver_history(t->solver, blank_array(KRILL_REAL64, 1), &count),
                  KRILL_ERROR_LENGTH);
    EXPECT_STATUS(krill_solver_history(t->solver, blank_array(KRILL_REAL32, 9), &count),
                  KRILL_ERROR_TYPE);
}

int main(void) {
    static const test tests[] = {
        TEST(each_norm_and_reference_stops_where_the_textbook_passes, ALL_SETTINGS),
        TEST(minit_delays_convergence, ALL_SETTINGS),
        TEST(dxtol_waits_for_x_to_settle, ALL_SETTINGS),
        TEST(zero_residual_overrides_minit_and_dxtol, ALL_SETTINGS),
        TEST(divtol_ends_a_growing_residual, ALL_SETTINGS),
        TEST(monitor_sees_every_iteration_and_changes_nothing, ALL_SETTINGS),
        TEST(history_holds_the_latest_solve, ALL_SETTINGS),
        TEST(monitor_may_stop_the_solve, ALL_SETTINGS),
        TEST(history_runs_on_through_restarts, DOUBLE_PRECISION),
        TEST(monitor_outlasts_setup, ONE_SETTING),
        TEST(history_has_a_limit, ONE_SETTING),
        TEST(history_checks_its_arguments, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
