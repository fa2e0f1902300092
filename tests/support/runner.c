#include "tests/support/runner.h"

#include <ctype.h>
#include <float.h>
#include <string.h>

/* The first four have each value type once. */
static const setting settings[] = {
    {KRILL_REAL64, KRILL_INT32, KRILL_INT32, 1, DEVICE, DEVICE, DEVICE, NULL},
    {KRILL_REAL32, KRILL_INT64, KRILL_INT32, 0, HOST, HOST, HOST, NULL},
    {KRILL_COMPLEX128, KRILL_INT32, KRILL_INT64, 1, HOST, DEVICE, HOST, NULL},
    {KRILL_COMPLEX64, KRILL_INT64, KRILL_INT64, 0, DEVICE, HOST, DEVICE, NULL},
    {KRILL_REAL64, KRILL_INT64, KRILL_INT64, 0, HOST, HOST, HOST, NULL},
    {KRILL_REAL32, KRILL_INT32, KRILL_INT64, 1, DEVICE, DEVICE, HOST, NULL},
    {KRILL_COMPLEX128, KRILL_INT64, KRILL_INT32, 0, DEVICE, DEVICE, DEVICE, NULL},
    {KRILL_COMPLEX64, KRILL_INT32, KRILL_INT32, 1, HOST, HOST, DEVICE, NULL},
};

static struct {
    const test *tests;
    int count;
} table;

static struct {
    int failures;
    const char *step, *skip_reason;
} current;

bool expect_at(bool holds, const char *claim, const char *file, int line) {
    if (holds) return true;
    current.failures++;
    tap_note("%s:%d: expected %s", file, line, claim);
    if (current.step) tap_note("    at: %s", current.step);
    tap_note("    latest message: %s", krill_message());
    return false;
}

bool expect_status_at(krill_status status, krill_status wanted, const char *words, const char *file,
                      int line) {
    if (status != wanted)
        return expect_at(false, text("status %d, not %d", wanted, status), file, line);
    if (status == KRILL_SUCCESS) return true;
    return expect_at(*krill_message() && mentions(krill_message(), words),
                     text("a message with \"%s\"", words), file, line);
}

int failures_so_far(void) {
    return current.failures;
}

void describe_step(const char *step) {
    current.step = step;
}

void skip_test(const char *reason) {
    current.skip_reason = reason;
}

bool mentions(const char *message, const char *words) {
    const size_t length = strlen(words);
    const bool ends_in_digit = length > 0 && isdigit((unsigned char)words[length - 1]);
    for (const char *at = strstr(message, words); at; at = strstr(at + 1, words))
        if (!ends_in_digit || !isdigit((unsigned char)at[length])) return true;
    return false;
}

static const char *label(const test *t, const setting *s) {
    static const char *const types[] = {"real32",     "real64", "complex64",
                                        "complex128", "int32",  "int64"};
    static const char *const places[] = {"host", "device"};
    if (t->cover == ONE_SETTING) return text("%s: %s", s->backend, t->name);
    return text("%s: %s (%s, %s and %s from %d, A %s, b %s, x %s)", s->backend, t->name,
                types[s->type], types[s->row_type], types[s->column_type], s->base,
                places[s->matrix_place], places[s->b_place], places[s->x_place]);
}

static bool covers(int test_index, int setting_index) {
    const int all = COUNT(settings);
    switch (table.tests[test_index].cover) {
    case ALL_SETTINGS:
        return !tap_small() || setting_index == test_index % all;
    case EVERY_TYPE:
        return !tap_small() || setting_index < 4;
    case DOUBLE_PRECISION:
        return tap_small() ? setting_index == 2 * test_index % all
                           : epsilon_of(settings[setting_index].type) == DBL_EPSILON;
    default:
        return setting_index == 0;
    }
}

static void run_one(const test *t, const setting *s) {
    memset(&current, 0, sizeof current);
    t->run(s);
    if (current.skip_reason && current.failures == 0)
        tap_skip(current.skip_reason, "%s", label(t, s));
    else
        tap_ok(current.failures == 0, "%s", label(t, s));
    scratch_release();
}

static void run_on_backend(const char *backend) {
    for (int t = 0; t < table.count; t++)
        for (int k = 0; k < COUNT(settings); k++) {
            setting s = settings[k];
            s.backend = backend;
            if (covers(t, k)) run_one(&table.tests[t], &s);
        }
}

int run_tests(const test *tests, int count) {
    table.tests = tests;
    table.count = count;
    tap_each_backend(run_on_backend);
    storage_close();
    return tap_finish();
}
