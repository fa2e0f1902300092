/* Each choice first runs under a monitor, which stops it once it has clearly lost. A monitor slows
 * a GPU, so one that converges is then timed without it. The time is set-up and solve together. */
#include "tools/krill-solve/compare.h"

#include "tools/krill-solve/advice.h"
#include "tools/krill-solve/facts.h"
#include "tools/krill-solve/info.h"
#include "tools/krill-solve/solve.h"
#include "tools/krill-solve/terminal.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A choice has lost at this many times the best time, but is never stopped within the grace. */
#define LOSING_FACTOR 3
#define GRACE_SECONDS 0.1

/* A set-up on the host cannot be stopped, and on a large matrix takes far more memory than the
 * others. */
enum { MOST_ENTRIES_ON_HOST = 1000000, MOST_TRIALS = 24, MOST_TIMINGS = 5 };

typedef struct trial {
    char options[64];
    krill_status status;
    krill_report report;
    const char *outcome;
} trial;

typedef struct contest {
    const arguments *command;
    const linear_system *system;
    void *x;
    progress line;
    double deadline;
    trial trials[MOST_TRIALS];
    int count;
    const trial *best;
} contest;

static double seconds_of(const krill_report *report) {
    return report->setup_seconds + report->solve_seconds;
}

static int32_t has_lost(void *user, int64_t iteration, double residual) {
    contest *c = user;
    progress_show(&c->line, "%s: iteration %" PRId64 ", %.1e", c->trials[c->count - 1].options,
                  iteration, residual);
    return seconds_now() > c->deadline;
}

static krill_status run(contest *c, const char *options, bool is_monitored, krill_report *report) {
    const linear_system *system = c->system;
    memcpy(c->x, system->x, (size_t)(system->rows * krill_type_size(system->type)));
    attempt one = {.monitor = is_monitored ? has_lost : NULL, .user = c};
    const krill_status status = run_attempt(c->command, system, options, c->x, &one);
    *report = one.report;
    return status;
}

/* The shorter a solve, the more often it is timed. */
static void take_best_time(contest *c, trial *t) {
    double spent = 0;
    for (int timing = 0; timing < MOST_TIMINGS && spent < GRACE_SECONDS; timing++) {
        krill_report again;
        if (run(c, t->options, false, &again) != KRILL_SUCCESS) return;
        if (seconds_of(&again) < seconds_of(&t->report)) t->report = again;
        spent += seconds_of(&again);
    }
}

/* A method or a preconditioner that is null is left to the command's own options. */
static void try_choice(contest *c, const char *method, const char *precond) {
    trial *t = &c->trials[c->count++];
    snprintf(t->options, sizeof t->options, "%s%s%s%s%s", method ? "method=" : "",
             method ? method : "", method && precond ? " " : "", precond ? "precond=" : "",
             precond ? precond : "");
    if ((is(precond, "ilut") || is(precond, "direct")) && c->best &&
        c->system->entries > MOST_ENTRIES_ON_HOST) {
        t->outcome = "skipped";
        t->report.residual = NAN;
        return;
    }
    progress_clear(&c->line);
    progress_show(&c->line, "%s: setting up", t->options);
    const double allowed = c->best ? LOSING_FACTOR * seconds_of(&c->best->report) : INFINITY;
    c->deadline = seconds_now() + fmax(allowed, GRACE_SECONDS);
    t->status = run(c, t->options, true, &t->report);
    if (t->status == KRILL_SUCCESS && seconds_of(&t->report) < fmax(allowed, GRACE_SECONDS))
        take_best_time(c, t);
    if (t->status != KRILL_SUCCESS && t->status != KRILL_NOT_CONVERGED)
        t->outcome = "error";
    else
        t->outcome = t->report.reason == KRILL_REASON_STOPPED ? "too_slow"
                                                              : krill_reason_name(t->report.reason);
    if (t->status == KRILL_SUCCESS &&
        (!c->best || seconds_of(&t->report) < seconds_of(&c->best->report)))
        c->best = t;
}

/* Returns whether any converged. */
static bool try_method(contest *c, const char *method) {
    static const char *const preconds[] = {"amg", "ilu", "jacobi", "none", "ilut", "direct"};
    const bool is_fixed = is_key_set(c->command, "precond");
    bool converged = false;
    for (size_t p = 0; p < (is_fixed ? 1 : sizeof preconds / sizeof *preconds); p++) {
        try_choice(c, method, is_fixed ? NULL : preconds[p]);
        converged |= c->trials[c->count - 1].report.converged;
    }
    return converged;
}

/* Where CG works it beats the others, which do more in each iteration. */
static void try_all(contest *c, bool suits_cg, bool is_hollow) {
    const bool has_method = is_key_set(c->command, "method");
    try_choice(c, has_method ? NULL : "auto", is_key_set(c->command, "precond") ? NULL : "auto");
    if (has_method) {
        try_method(c, NULL);
    } else if (!suits_cg || !try_method(c, "cg")) {
        try_method(c, "bicgstab");
        try_method(c, "gmres");
        if (is_hollow && !is_key_set(c->command, "precond")) try_choice(c, "gmres", "split");
    }
}

static void print_trial(const trial *t, bool json) {
    const krill_report *report = &t->report;
    if (!json) {
        printf("%-31s %-14s", t->options, t->outcome);
        if (report->method[0] && !is(t->outcome, "error"))
            printf(" %10" PRId64 " %9.1e %10.3g", report->iterations, report->residual,
                   seconds_of(report));
        else if (is(t->outcome, "error"))
            printf(" %s", report->message);
        putchar('\n');
        return;
    }
    record out = {.stream = stdout, .json = true};
    record_text(&out, "options", t->options);
    record_text(&out, "reason", t->outcome);
    record_count(&out, "iterations", report->iterations);
    record_number(&out, "residual", report->residual, 3);
    record_number(&out, "setup_seconds", report->setup_seconds, 3);
    record_number(&out, "solve_seconds", report->solve_seconds, 3);
    if (t->status != KRILL_SUCCESS) record_text(&out, "message", report->message);
    putchar('}');
}

static void print_contest(const contest *c) {
    record out = describe_matrix(c->command, c->system);
    if (c->best) record_text(&out, "backend", c->best->report.backend);
    if (out.json)
        fputs(", \"trials\": [", stdout);
    else
        printf("\n\n%-31s %-14s %10s %9s %10s\n", "options", "reason", "iterations", "residual",
               "seconds");
    for (int k = 0; k < c->count; k++) {
        if (out.json && k > 0) fputs(", ", stdout);
        print_trial(&c->trials[k], out.json);
    }
    if (out.json) putchar(']');
    record_text(&out, "fastest", c->best ? c->best->options : NULL);
    record_end(&out);
    flush_output();
}

/* With every choice tried, only the system and the tolerance are left to blame. */
static exit_status explain_failure(const contest *c, linear_system *system) {
    const trial *nearest = NULL;
    for (const trial *t = c->trials; t < c->trials + c->count; t++)
        if (t->status == KRILL_NOT_CONVERGED &&
            (!nearest || t->report.residual < nearest->report.residual))
            nearest = t;
    if (!nearest) {
        print_message("%s: %s", c->command->matrix, c->trials[0].report.message);
        print_advice(c->command, system, c->trials[0].status, &c->trials[0].report);
        return BAD_INPUT;
    }
    print_message("%s: nothing converged, and %s came nearest", c->command->matrix,
                  nearest->options);
    print_advice(c->command, system, nearest->status, &nearest->report);
    return NOT_CONVERGED;
}

exit_status compare(const arguments *command, linear_system *system) {
    if (!linear_system_list_rows(system)) return BAD_INPUT;
    contest c = {.command = command,
                 .system = system,
                 .x = allocate(system->rows, system->type),
                 .line = {.is_on = is_watched(command)}};
    if (!c.x) return BAD_INPUT;
    const matrix_facts facts = facts_of(system);
    try_all(&c, facts.suits_cg, facts.missing_diagonals + facts.zero_diagonals > 0);
    progress_clear(&c.line);
    free(c.x);
    print_contest(&c);
    return c.best ? DONE : explain_failure(&c, system);
}
