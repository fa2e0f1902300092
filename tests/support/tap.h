/* TAP output, and the switches that all test programs obey. */
#ifndef KRILL_TESTS_TAP_H
#define KRILL_TESTS_TAP_H

#include <stdbool.h>

#define TAP_FORMAT(at) __attribute__((format(printf, at, (at) + 1)))

/* One test line. Returns `passed`. */
bool tap_ok(bool passed, const char *format, ...) TAP_FORMAT(2);
void tap_skip(const char *reason, const char *format, ...) TAP_FORMAT(2);
void tap_note(const char *format, ...) TAP_FORMAT(1);

/* Gives up on the whole program, for a failure of the test's own scaffolding. */
void tap_bail(const char *format, ...) TAP_FORMAT(1) __attribute__((noreturn));

/* Prints the plan. Returns the exit status: 0 only if nothing failed. */
int tap_finish(void);

/* Runs `suite` with "cpu", then with "gpu". With no GPU the second is a skip, or a failure if
 * KRILL_TEST_REQUIRE_GPU=1. KRILL_TEST_BACKEND=cpu or gpu runs that one alone. */
void tap_each_backend(void (*suite)(const char *backend));

/* Whether KRILL_TEST_SMALL=1 asks for small sizes and few repeats, as emulation and the GPU
 * sanitizers need. */
bool tap_small(void);

#endif
