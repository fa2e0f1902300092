/* What `auto` learns from one solve to the next. */
#include "tests/support/trial.h"

#include <string.h>

static bool is_on(const trial *t, const char *precond) {
    return strcmp(t->report.precond, precond) == 0;
}

/* Solves for a new b, after giving the matrix anew if there is one. */
static bool step(trial *t, const matrix *a, uint64_t seed) {
    const number *b = vector_for(t->s, t->a->n, seed);
    if (a) EXPECT_SUCCESS(try_update(t, a, NULL));
    return solve(t, b, NULL) == KRILL_REASON_CONVERGED;
}

static const matrix *chain(number shift) {
    return laplacian(chain_pattern(tap_small() ? 240 : 1000), shift);
}

/* The first step is a short one, as in many codes, and so auto starts with Jacobi. */
static trial *after_an_easy_step(const setting *s, const char *options) {
    trial *t = set_up(s, chain(1000), options);
    EXPECT(step(t, NULL, 0) && is_on(t, "jacobi"));
    return t;
}

static void any_maxit_leads_to_the_right_choice(const setting *s) {
    static const int caps[] = {12, 19, 39};
    for (int k = 0; k < (tap_small() ? 1 : COUNT(caps)); k++) {
        describe_step(text("maxit=%d", caps[k]));
        trial *t = after_an_easy_step(s, text("rtol=1e-4 maxit=%d", caps[k]));
        EXPECT_SUCCESS(try_update(t, chain(1e-4), NULL));
        uint64_t failures = 0;
        while (failures < 9 && !step(t, NULL, failures + 1)) failures++;
        EXPECT(failures >= 1 && failures <= 2 && is_on(t, "amg"));
        EXPECT(mentions(t->report.message, "cg with jacobi kept reaching maxit"));
        for (uint64_t later = 0; later < (tap_small() ? 1 : 30); later++)
            EXPECT(step(t, chain(1e-4), 10 + later) && is_on(t, "amg"));
    }
}

static void a_cap_that_no_choice_meets_ends_on_multigrid(const setting *s) {
    trial *t = set_up(s, laplacian(star_grid_pattern(tap_small() ? 300 : 3000), 1e-3), "maxit=2");
    for (uint64_t k = 0; k < (tap_small() ? 3 : 100); k++)
        EXPECT(!step(t, NULL, k) && is_on(t, "amg"));
}

static void what_the_caller_names_learns_nothing(const setting *s) {
    trial *t = set_up(s, chain(1e-4), "precond=jacobi maxit=12");
    for (uint64_t k = 0; k < 4; k++) EXPECT(!step(t, NULL, k) && is_on(t, "jacobi"));
}

/* No one solve is slow enough to give Jacobi up. */
static void many_slow_solves_pay_for_multigrid(const setting *s) {
    trial *t = after_an_easy_step(s, NULL);
    EXPECT(step(t, chain(1e-2), 1) && is_on(t, "jacobi"));
    uint64_t steps = 2;
    while (steps < 99 && is_on(t, "jacobi") && step(t, NULL, steps)) steps++;
    EXPECT(is_on(t, "amg") && steps < 20 && mentions(t->report.message, "cost more"));
    for (uint64_t later = 0; later < (tap_small() ? 1 : 100); later++)
        EXPECT(step(t, NULL, 100 + later) && is_on(t, "amg"));
}

static int steps_on(trial *t, const matrix *a, int steps, const char *precond) {
    int count = 0;
    for (int k = 0; k < steps; k++) {
        EXPECT(step(t, a, (uint64_t)k + 1));
        count += is_on(t, precond);
    }
    return count;
}

static void one_hard_step_is_not_for_ever(const setting *s) {
    if (tap_small()) {
        skip_test("it takes many steps");
        return;
    }
    trial *t = after_an_easy_step(s, "factor_memory=0");
    EXPECT(step(t, chain(1e-7), 1) && is_on(t, "amg"));
    EXPECT(steps_on(t, chain(1000), 40, "jacobi") >= 25 && is_on(t, "jacobi"));
}

static void a_choice_that_keeps_failing_is_tried_ever_less(const setting *s) {
    if (tap_small()) {
        skip_test("it takes many steps");
        return;
    }
    trial *t = after_an_easy_step(s, "factor_memory=0");
    const matrix *hard = chain(1e-7);
    int retries = -1;
    for (uint64_t k = 1; k <= 200; k++) {
        EXPECT(step(t, hard, k) && is_on(t, "amg"));
        retries += t->report.iterations > 100;
    }
    EXPECT(retries >= 1 && retries <= 2);
}

int main(void) {
    static const test tests[] = {
        TEST(any_maxit_leads_to_the_right_choice, DOUBLE_PRECISION),
        TEST(a_cap_that_no_choice_meets_ends_on_multigrid, ONE_SETTING),
        TEST(what_the_caller_names_learns_nothing, ONE_SETTING),
        TEST(many_slow_solves_pay_for_multigrid, ONE_SETTING),
        TEST(one_hard_step_is_not_for_ever, ONE_SETTING),
        TEST(a_choice_that_keeps_failing_is_tried_ever_less, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
