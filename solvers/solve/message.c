#include "solvers/solve/message.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct sentence {
    char *text;
    size_t size;
} sentence;

__attribute__((format(printf, 2, 3))) static void add(sentence words, const char *format, ...) {
    const size_t used = strlen(words.text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(words.text + used, words.size - used, format, arguments);
    va_end(arguments);
}

static void explain_success(const krill_problem *problem, sentence words) {
    const krill_verdict *verdict = &problem->verdict;
    if (problem->is_at_rest)
        add(words, "; b is only rounding, and the guess is at the rounding floor");
    else if (verdict->was_in_doubt && !verdict->at_floor)
        add(words, "; the matrix seems ill-conditioned, so x may be less accurate than that");
    else if ((verdict->unmet || verdict->was_in_doubt) && verdict->at_floor)
        add(words, ", the rounding floor of this matrix in this precision");
    else if (verdict->unmet)
        add(words, ", since the change in x is within dxtol");
}

static void explain_singularity(const krill_verdict *verdict, sentence words) {
    if (verdict->has_run_off)
        add(words,
            "; the matrix is singular in this precision: x ran off along a null vector, as in");
    else if (verdict->floating == 1)
        add(words,
            "; the matrix is singular: no row fixes the level of a region, as in a closed box or");
    else
        add(words,
            "; the matrix is singular: no row fixes the levels of %" PRId64
            " regions, as in a closed box or",
            verdict->floating);
    add(words, " a structure with no supports");
    if (!verdict->is_inconsistent) return;
    add(words, ", and b is inconsistent by %.1e of its norm", verdict->inconsistency);
    if (!verdict->has_run_off) add(words, "; nullspace=constant accepts x for the rest of b");
}

/* Under method=auto the others have had their turn, or would not have helped. */
static const char *hint_at_method(const krill_problem *problem) {
    return problem->options->method != KRILL_AUTO ? ", so try method=auto" : "";
}

static const char *cause_of_stagnation(const krill_problem *problem) {
    const krill_verdict *verdict = &problem->verdict;
    if (verdict->at_floor)
        return "the residual is at the rounding floor, so the tolerance is too tight for this "
               "matrix in this precision";
    if (verdict->claimed_success)
        return "the residual stopped falling, so the tolerance may be too tight for this matrix in "
               "this precision";
    return problem->system->choice.method->restarts
               ? "the residual stopped falling between restarts, which may be too short"
               : "the residual stopped falling";
}

static void explain_reason(const krill_problem *problem, sentence words) {
    static const char *const causes[] = {
        [KRILL_REASON_MAX_ITERATIONS] = "maxit was reached",
        [KRILL_REASON_DIVERGED] = "the matrix may be singular or unsuited to the method",
        [KRILL_REASON_BREAKDOWN] = "the method met a zero divisor after every restart",
        [KRILL_REASON_NON_FINITE] = "the iteration overflowed",
        [KRILL_REASON_STOPPED] = "the monitor ended the solve"};
    const krill_system *system = problem->system;
    const krill_method *method = system->choice.method;
    const krill_reason reason = problem->verdict.reason;
    if (reason != KRILL_REASON_STOPPED && system->has_matrix && method->needs_hermitian &&
        !krill_looks_hermitian(system))
        add(words, "; the matrix is not symmetric or Hermitian, as %s needs%s", method->title,
            hint_at_method(problem));
    else if (reason == KRILL_REASON_INDEFINITE)
        add(words, "; %s needs a definite %s%s", method->title,
            method->bears_both_signs ? "preconditioner" : "matrix", hint_at_method(problem));
    else
        add(words, "; %s",
            reason == KRILL_REASON_STAGNATED ? cause_of_stagnation(problem) : causes[reason]);
}

static void explain_failure(const krill_problem *problem, const krill_report *report,
                            sentence words) {
    const krill_verdict *verdict = &problem->verdict;
    if (!isfinite(verdict->b_norm)) {
        add(words, "; b holds a NaN or an infinity, or its norm overflows");
        return;
    }
    if (!isfinite(verdict->initial_residual)) {
        add(words,
            "; the guess in x holds a NaN or an infinity, or A x overflows; guess=zero ignores it");
        return;
    }
    const bool is_singular = verdict->floating > 0 || verdict->has_run_off;
    if (!is_singular || verdict->reason != KRILL_REASON_STAGNATED ||
        (verdict->at_floor && !verdict->is_inconsistent))
        explain_reason(problem, words);
    if (is_singular) explain_singularity(verdict, words);
    if (verdict->unmet == KRILL_UNMET_SCALED)
        add(words, "; with its rows on one scale the residual is %.2e", report->scaled_residual);
    else if (verdict->unmet == KRILL_UNMET_DXTOL && verdict->change.row >= 0)
        add(words, "; x last changed by %.2e in row %" PRId64, report->largest_change,
            report->largest_change_row);
    else if (verdict->residual.peak.row >= 0 && !verdict->is_inconsistent)
        add(words, "; the worst row is %" PRId64, report->largest_residual_row);
    if (report->unchanged) add(words, "; x is unchanged");
}

void krill_word_verdict(const krill_problem *problem, const krill_report *report,
                        const char *account, char *text, size_t size) {
    const sentence words = {text, size};
    text[0] = '\0';
    if (report->converged)
        add(words, "converged");
    else
        add(words, "not converged (%s)", krill_reason_name(report->reason));
    add(words, " after %" PRId64 " iteration%s of %s with precond=%s, at residual %.2e",
        report->iterations, report->iterations == 1 ? "" : "s", report->method, report->precond,
        fabs(report->residual));
    if (report->converged)
        explain_success(problem, words);
    else
        explain_failure(problem, report, words);
    add(words, "%s", account);
}
