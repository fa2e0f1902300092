/* The ranges that a profiler sees. This program stands in for the ROCTx library. */
#include "tests/support/runner.h"

#include <krill.h>

#include <stdio.h>
#include <string.h>

static char timeline[512];

static int note(const char *mark, const char *text) {
    const size_t used = strlen(timeline);
    snprintf(timeline + used, sizeof timeline - used, "%s%s", mark, text);
    return 0;
}

__attribute__((visibility("default"))) int roctxRangePushA(const char *text);
__attribute__((visibility("default"))) int roctxRangePop(void);

int roctxRangePushA(const char *text) {
    return note("[", text);
}

int roctxRangePop(void) {
    return note("]", "");
}

static bool saw(const char *wanted) {
    const bool same = strcmp(timeline, wanted) == 0;
    if (!same) tap_note("the ranges are \"%s\"", timeline);
    timeline[0] = '\0';
    return same;
}

static krill_status set_up_diagonal(krill_solver *solver, const setting *s, int32_t last_column,
                                    const char *more) {
    const int32_t starts[] = {0, 1, 2}, columns[] = {0, last_column};
    const double values[] = {2, 4};
    char options[128];
    snprintf(options, sizeof options, "backend=%s %s", s->backend, more);
    return krill_solver_setup(solver, 2, 2, KRILL_ARRAY(starts, 3), KRILL_ARRAY(columns, 2),
                              KRILL_ARRAY(values, 2), options);
}

static void each_call_is_a_range_with_the_solvers_name(const setting *s) {
    const double b[] = {1, 2};
    double x[] = {0, 0};
    krill_solver *solver = NULL;
    EXPECT_SUCCESS(krill_solver_create(&solver));
    EXPECT_SUCCESS(set_up_diagonal(solver, s, 1, "name=pressure"));
    EXPECT_SUCCESS(krill_solver_update(solver, KRILL_ARRAY(b, 2), NULL));
    EXPECT_SUCCESS(krill_solver_configure(solver, "maxit=9"));
    EXPECT_SUCCESS(krill_solver_solve(solver, KRILL_ARRAY(b, 2), KRILL_ARRAY(x, 2), NULL));
    EXPECT(saw("[krill setup pressure][krill update pressure][krill configure pressure]"
               "[krill solve pressure]"));
    krill_solver_destroy(&solver);
}

static void a_call_that_fails_closes_its_range(const setting *s) {
    double x[] = {1};
    krill_solver *solver = NULL;
    EXPECT_SUCCESS(krill_solver_create(&solver));
    EXPECT_SUCCESS(set_up_diagonal(solver, s, 1, ""));
    EXPECT_STATUS(set_up_diagonal(solver, s, 7, ""), KRILL_ERROR_INDEX);
    EXPECT_STATUS(krill_solver_update(solver, KRILL_ARRAY(x, 1), NULL), KRILL_ERROR_LENGTH);
    EXPECT_STATUS(krill_solver_solve(solver, KRILL_ARRAY(x, 1), KRILL_ARRAY(x, 1), NULL),
                  KRILL_ERROR_LENGTH);
    EXPECT(saw("[krill setup][krill setup][krill update][krill solve]"));
    krill_solver_destroy(&solver);
}

int main(void) {
    static const test tests[] = {
        TEST(each_call_is_a_range_with_the_solvers_name, ONE_SETTING),
        TEST(a_call_that_fails_closes_its_range, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
