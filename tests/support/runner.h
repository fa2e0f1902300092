/* Runs a table of tests over back ends, types, bases and places, with one TAP line for each run. */
#ifndef KRILL_TESTS_SOLVER_RUNNER_H
#define KRILL_TESTS_SOLVER_RUNNER_H

#include "tests/support/scratch.h"
#include "tests/support/storage.h"
#include "tests/support/tap.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof(__typeof__(*(array)))))

/* How a caller holds its data, and who solves. */
typedef struct setting {
    int32_t type, row_type, column_type, base;
    place matrix_place, b_place, x_place;
    const char *backend;
} setting;

/* The settings that a test runs in. Under tap_small, ALL_SETTINGS and DOUBLE_PRECISION shrink to
 * one setting, which differs from test to test; EVERY_TYPE keeps one for each value type. */
typedef enum coverage { ALL_SETTINGS, EVERY_TYPE, DOUBLE_PRECISION, ONE_SETTING } coverage;

typedef struct test {
    const char *name;
    void (*run)(const setting *s);
    coverage cover;
} test;

#define TEST(function, cover)                                                                      \
    { #function, function, cover }

/* Returns the program's exit status. */
int run_tests(const test *tests, int count);

/* Each fails the current test unless its claim holds, and returns whether it does. */
#define EXPECT(claim) expect_at((claim), #claim, __FILE__, __LINE__)
#define EXPECT_STATUS(call, wanted) expect_status_at((call), (wanted), "", __FILE__, __LINE__)
#define EXPECT_SUCCESS(call) EXPECT_STATUS(call, KRILL_SUCCESS)
#define EXPECT_ERROR(call, wanted, words)                                                          \
    expect_status_at((call), (wanted), (words), __FILE__, __LINE__)

bool expect_at(bool holds, const char *claim, const char *file, int line);
bool expect_status_at(krill_status status, krill_status wanted, const char *words, const char *file,
                      int line);

/* The claims that have failed in the current test. */
int failures_so_far(void);

/* Says what the test is at, for the notes that follow a failure. */
void describe_step(const char *step);

/* Makes the current test a skip, unless it has failed. */
void skip_test(const char *reason);

/* Whether `words` are in `message`; "row 1" is not in "row 12". */
bool mentions(const char *message, const char *words);

#endif
