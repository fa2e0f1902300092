#include "tests/support/tap.h"

#include <krill.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int tests, failures;

#define PRINT_ARGUMENTS(format)                                                                    \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vprintf(format, arguments);                                                                \
        va_end(arguments);                                                                         \
    } while (0)

static void end_line(void) {
    putchar('\n');
    (void)fflush(stdout);
}

bool tap_ok(bool passed, const char *format, ...) {
    failures += !passed;
    printf("%sok %d - ", passed ? "" : "not ", ++tests);
    PRINT_ARGUMENTS(format);
    end_line();
    return passed;
}

void tap_skip(const char *reason, const char *format, ...) {
    printf("ok %d - ", ++tests);
    PRINT_ARGUMENTS(format);
    printf(" # SKIP %s", reason);
    end_line();
}

void tap_note(const char *format, ...) {
    printf("# ");
    PRINT_ARGUMENTS(format);
    end_line();
}

void tap_bail(const char *format, ...) {
    printf("Bail out! ");
    PRINT_ARGUMENTS(format);
    end_line();
    exit(1);
}

int tap_finish(void) {
    printf("1..%d\n", tests);
    return failures > 0;
}

static bool switched_on(const char *name) {
    const char *value = getenv(name);
    return value && strcmp(value, "1") == 0;
}

static bool wanted(const char *backend) {
    const char *only = getenv("KRILL_TEST_BACKEND");
    return !only || !*only || strcmp(only, backend) == 0;
}

void tap_each_backend(void (*suite)(const char *backend)) {
    if (!wanted("cpu") && !wanted("gpu")) tap_bail("KRILL_TEST_BACKEND must be cpu or gpu");
    if (wanted("cpu")) suite("cpu");
    if (!wanted("gpu")) return;
    krill_context *context = NULL;
    const krill_status status = krill_context_create(&context, "backend=gpu");
    krill_context_destroy(&context);
    if (status == KRILL_SUCCESS)
        suite("gpu");
    else if (status == KRILL_ERROR_NO_GPU && !switched_on("KRILL_TEST_REQUIRE_GPU"))
        tap_skip(krill_message(), "gpu");
    else
        tap_ok(false, "gpu: %s", krill_message());
}

bool tap_small(void) {
    return switched_on("KRILL_TEST_SMALL");
}
