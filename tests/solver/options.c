/* The option string, KRILL_OPTIONS and the log. */
#include "tests/support/capture.h"
#include "tests/support/trial.h"

#include <stdlib.h>
#include <string.h>

/* Needs six iterations or more under every pairing. */
static trial *set_up_chain(const setting *s, const char *options) {
    return set_up(s, tridiagonal(7, -1, 2, -1), options);
}

static bool stops_after(trial *t, int64_t iterations) {
    return !converges(t) && t->report.iterations == iterations;
}

static void words_may_be_written_freely(const setting *s) {
    const char *const spellings[] = {
        "METHOD=BiCGStab Precond=NONE MaxIt=2",
        ",method=bicgstab,precond=none , ,maxit=2,",
        "\n method = bicgstab\r\nprecond= none\tmaxit =2\n",
        "maxit=9 method='bicgstab' precond=\"none\" maxit=2",
    };
    for (int k = 0; k < COUNT(spellings); k++) {
        describe_step(text("spelling %d", k));
        trial *t = set_up_chain(s, spellings[k]);
        EXPECT(stops_after(t, 2) && ran(t, "bicgstab", "none"));
    }
}

/* The guess has a residual of exactly 1/1024, so the tolerance alone decides at once. */
static void numbers_may_be_written_as_in_fortran(const setting *s) {
    const char *const above[] = {"1d-3", "1.D-03", "+.001", "0.98E-3"};
    const char *const below[] = {"9d-4", "0.97e-3"};
    trial *t = set_up(s, dense(1, VECTOR(1)), "maxit=0");
    for (int k = 0; k < COUNT(above) + COUNT(below); k++) {
        const bool enough = k < COUNT(above);
        const char *option = text("rtol = %s", enough ? above[k] : below[k - COUNT(above)]);
        describe_step(option);
        EXPECT_SUCCESS(try_configure(t, option));
        t->rtol = 1e-3;
        EXPECT((solve(t, VECTOR(1024), VECTOR(1023)) == KRILL_REASON_CONVERGED) == enough);
    }
}

static void default_tolerance_follows_the_precision(const setting *s) {
    trial *t = set_up(s, dense(1, VECTOR(1)), "maxit=0");
    EXPECT(solve(t, VECTOR(1), VECTOR(1 - 0.9 * t->rtol)) == KRILL_REASON_CONVERGED);
    EXPECT(solve(t, VECTOR(1), VECTOR(1 - 1.1 * t->rtol)) == KRILL_REASON_MAX_ITERATIONS);
}

static void base_is_zero_and_all_else_auto_by_default(const setting *s) {
    setting plain = *s;
    plain.base = 0;
    const matrix_arrays m = csr_arrays(&plain, small_symmetric());
    const char *const nothing[] = {NULL, "", " ,\n"};
    for (int k = 0; k < COUNT(nothing); k++) {
        trial *t = new_trial(&plain);
        t->a = small_symmetric();
        EXPECT_SUCCESS(
            krill_solver_setup(t->solver, 3, 3, m.rows, m.columns, m.values, nothing[k]));
        plain.backend = t->report.backend; /* either will do */
        EXPECT(finds(t, one_two_three, NULL) && ran(t, "cg", "jacobi"));
        EXPECT(strcmp(plain.backend, "cpu") == 0 || strcmp(plain.backend, "gpu") == 0);
    }
}

static void bad_words_are_named_with_the_choices(const setting *s) {
    static const struct {
        const char *options, *culprit, *hint;
    } cases[] = {
        {"tolerance=1e-6", "tolerance", "rtol"},
        {"method=sor", "sor", "bicgstab"},
        {"method=c", "method", "bicgstab"},
        {"precond=magic", "magic", "jacobi"},
        {"backend=tpu", "tpu", "gpu"},
        {"guess=random", "random", "zero"},
        {"log=loud", "loud", "summary"},
        {"norm=3", "3", "max"},
        {"relative_to=x", "relative_to", "r0"},
        {"reuse=always", "always", "refresh"},
        {"nullspace=linear", "linear", "constant"},
        {"stored=half", "half", "upper"},
        {"dxtol=-1", "-1", "dxtol"},
        {"divtol=-1", "-1", "divtol"},
        {"minit=-1", "-1", "minit"},
        {"precond=callback", "callback", ""},
        {"base=2", "base", "1"},
        {"rtol=tight", "tight", "rtol"},
        {"rtol=1e-8x", "1e-8x", "rtol"},
        {"rtol=-1", "-1", "rtol"},
        {"rtol=nan", "nan", "rtol"},
        {"atol=1e999", "1e999", "atol"},
        {"maxit=-1", "-1", "maxit"},
        {"maxit=2.5", "2.5", "maxit"},
        {"maxit=18446744073709551617", "18446744073709551617", "maxit"},
        {"max_blocks=-1", "-1", "max_blocks"},
        {"maxit", "maxit", ""},
        {"maxit=", "maxit", ""},
        {"=5", "", ""},
        {"name='open", "", "quot"},
    };
    trial *t = new_trial(s);
    for (int k = 0; k < COUNT(cases); k++) {
        describe_step(cases[k].options);
        EXPECT_ERROR(try_setup(t, small_symmetric(), cases[k].options), KRILL_ERROR_OPTION,
                     cases[k].culprit);
        EXPECT(mentions(krill_message(), cases[k].hint));
    }
}

static void very_long_words_are_refused(const setting *s) {
    enum { LENGTH = 5000 };
    const char *const starts[] = {"", "method=", "rtol=", "name="};
    trial *t = set_up_chain(s, NULL);
    for (int k = 0; k < COUNT(starts); k++) {
        char *options = memset(SCRATCH(char, LENGTH + 1), 'x', LENGTH);
        for (int at = 0; starts[k][at]; at++) options[at] = starts[k][at];
        EXPECT_STATUS(krill_solver_configure(t->solver, options), KRILL_ERROR_OPTION);
    }
}

static void configure_and_update_change_only_what_is_named(const setting *s) {
    trial *t = set_up_chain(s, "maxit=2 precond=none");
    EXPECT(stops_after(t, 2) && ran(t, "cg", "none"));
    EXPECT_SUCCESS(try_configure(t, "method=bicgstab"));
    EXPECT_SUCCESS(try_configure(t, NULL));
    EXPECT(stops_after(t, 2) && ran(t, "bicgstab", "none"));
    EXPECT_SUCCESS(try_update(t, t->a, "precond=jacobi maxit=3"));
    EXPECT(stops_after(t, 3) && ran(t, "bicgstab", "jacobi"));
    EXPECT_SUCCESS(try_configure(t, "method=auto"));
    EXPECT(stops_after(t, 3) && ran(t, "cg", "jacobi"));
}

static void backend_and_base_change_only_at_setup(const setting *s) {
    trial *t = set_up_chain(s, NULL);
    const char *other = strcmp(s->backend, "cpu") == 0 ? "backend=gpu" : "backend=cpu";
    EXPECT_ERROR(try_configure(t, other), KRILL_ERROR_OPTION, "backend");
    EXPECT_ERROR(try_update(t, t->a, text("base=%d", 1 - s->base)), KRILL_ERROR_OPTION, "base");
    EXPECT_ERROR(try_configure(t, "stored=upper"), KRILL_ERROR_OPTION, "stored");
    EXPECT_SUCCESS(try_configure(t, options_for(s, NULL)));
    EXPECT(converges(t));
}

static void name_labels_messages_and_keeps_its_quoted_form(const setting *s) {
    trial *t = set_up_chain(s, "name='Heat Flux, 2' maxit=1");
    EXPECT(stops_after(t, 1) && mentions(t->report.message, "Heat Flux, 2"));
    EXPECT_ERROR(krill_solver_update(t->solver, blank_array(s->type, 1), NULL), KRILL_ERROR_LENGTH,
                 "Heat Flux, 2");
}

static void restore_environment(void *saved) {
    setenv("KRILL_OPTIONS", saved, 1);
}

/* Lasts until the end of the test. */
static void set_environment(const char *options) {
    const char *now = getenv("KRILL_OPTIONS");
    const size_t length = now ? strlen(now) : 0;
    char *saved = scratch_with((int64_t)length + 1, 1, restore_environment);
    if (now) memcpy(saved, now, length + 1);
    setenv("KRILL_OPTIONS", options, 1);
}

static void environment_overrides_the_program(const setting *s) {
    set_environment("maxit=2 precond=none");
    trial *t = set_up_chain(s, "maxit=50 precond=jacobi method=bicgstab");
    EXPECT(stops_after(t, 2) && ran(t, "bicgstab", "none"));
    EXPECT_SUCCESS(try_configure(t, "maxit=60"));
    EXPECT_SUCCESS(try_update(t, t->a, "precond=jacobi"));
    EXPECT(stops_after(t, 2) && ran(t, "bicgstab", "none"));
}

static void environment_can_address_one_solver(const setting *s) {
    set_environment("maxit=3 Pressure.maxit=1");
    EXPECT(stops_after(set_up_chain(s, "name=pressure"), 1));
    EXPECT(stops_after(set_up_chain(s, "name=press"), 3));
    trial *t = set_up_chain(s, NULL);
    EXPECT(stops_after(t, 3));
    EXPECT_SUCCESS(try_configure(t, "name=PRESSURE"));
    EXPECT(stops_after(t, 1));
}

static void environment_may_not_describe_the_data(const setting *s) {
    const char *const refused[] = {"base=0",       "guess=zero",         "heat.guess=zero",
                                   "stored=upper", "nullspace=constant", "colour=red"};
    for (int k = 0; k < COUNT(refused); k++) {
        describe_step(refused[k]);
        set_environment(refused[k]);
        EXPECT_ERROR(try_setup(new_trial(s), small_symmetric(), "name=heat"), KRILL_ERROR_OPTION,
                     "KRILL_OPTIONS");
    }
}

/* What a setup, an update and a solve write to standard error. */
static const char *log_of(trial *t, const char *options) {
    capture_begin();
    const matrix *a = tridiagonal(7, -1, 2, -1);
    if (EXPECT_SUCCESS(try_setup(t, a, options)) && EXPECT_SUCCESS(try_update(t, a, NULL)))
        EXPECT(converges(t));
    return capture_end();
}

static int64_t count_lines(const char *log) {
    int64_t lines = 0;
    for (; *log; log++) lines += *log == '\n';
    return lines;
}

static void log_says_as_much_as_asked_and_changes_nothing(const setting *s) {
    trial *t = new_trial(s);
    EXPECT(!*log_of(t, NULL));
    const krill_array silent_x = t->x;
    const int64_t iterations = t->report.iterations;
    EXPECT(!*log_of(t, "log=none"));

    const char *log = log_of(t, "log=summary name=heat");
    EXPECT(mentions(log, "heat") && mentions(log, "converged") && mentions(log, "jacobi"));
    const int64_t summary_lines = count_lines(log);
    EXPECT(summary_lines < iterations && same_bits(t->x, silent_x));

    log = log_of(t, "log=iterations");
    EXPECT(count_lines(log) >= summary_lines + iterations && same_bits(t->x, silent_x));

    log = log_of(t, "log=calls");
    EXPECT(mentions(log, "setup") && mentions(log, "update") && mentions(log, "solve"));
    EXPECT(mentions(log, "log=calls") && same_bits(t->x, silent_x));

    capture_begin();
    krill_solver_destroy(&t->solver);
    EXPECT(mentions(capture_end(), "destroy"));
}

typedef struct transcript {
    char text[1 << 14];
    size_t length;
} transcript;

static void append_line(void *user, const char *line) {
    transcript *log = user;
    const size_t length = strlen(line);
    if (!EXPECT(!strchr(line, '\n') && log->length + length + 1 < sizeof log->text)) return;
    memcpy(log->text + log->length, line, length + 1);
    log->length += length;
    log->text[log->length++] = '\n';
}

static void logger_takes_the_place_of_standard_error(const setting *s) {
    const char *options = "log=calls name=heat";
    transcript *log = SCRATCH(transcript, 1);
    trial *t = new_trial(s);
    EXPECT_SUCCESS(krill_solver_set_logger(t->solver, append_line, log));
    EXPECT(!*log_of(t, NULL) && log->length == 0);
    EXPECT(!*log_of(t, options));
    const int64_t lines = count_lines(log->text);
    EXPECT(mentions(log->text, "heat") && mentions(log->text, "setup") &&
           mentions(log->text, "converged") && lines > t->report.iterations);

    capture_begin();
    EXPECT_SUCCESS(krill_solver_set_logger(t->solver, NULL, NULL));
    capture_end();
    *log = (transcript){.length = 0};
    EXPECT(count_lines(log_of(t, options)) >= lines && log->length == 0);

    capture_begin();
    EXPECT_SUCCESS(krill_solver_set_logger(t->solver, append_line, log));
    capture_end();
    capture_begin();
    EXPECT(converges(t));
    krill_solver_destroy(&t->solver);
    EXPECT(!*capture_end() && mentions(log->text, "converged") && mentions(log->text, "destroy"));
    EXPECT_STATUS(krill_solver_set_logger(NULL, append_line, log), KRILL_ERROR_NULL);
}

int main(void) {
    static const test tests[] = {
        TEST(words_may_be_written_freely, ONE_SETTING),
        TEST(numbers_may_be_written_as_in_fortran, ONE_SETTING),
        TEST(default_tolerance_follows_the_precision, ALL_SETTINGS),
        TEST(base_is_zero_and_all_else_auto_by_default, ONE_SETTING),
        TEST(bad_words_are_named_with_the_choices, ONE_SETTING),
        TEST(very_long_words_are_refused, ONE_SETTING),
        TEST(configure_and_update_change_only_what_is_named, ALL_SETTINGS),
        TEST(backend_and_base_change_only_at_setup, ONE_SETTING),
        TEST(name_labels_messages_and_keeps_its_quoted_form, ONE_SETTING),
        TEST(environment_overrides_the_program, ONE_SETTING),
        TEST(environment_can_address_one_solver, ONE_SETTING),
        TEST(environment_may_not_describe_the_data, ONE_SETTING),
        TEST(log_says_as_much_as_asked_and_changes_nothing, ONE_SETTING),
        TEST(logger_takes_the_place_of_standard_error, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
