#include "solvers/report.h"

#include "src/call.h"
#include "src/ranks/ranks.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

_Static_assert(sizeof(krill_report) == 1024, "compiled programs rely on the report's size");

static const struct {
    const char *name, *explanation;
} reasons[] = {
    [KRILL_REASON_CONVERGED] = {"converged", ""},
    [KRILL_REASON_MAX_ITERATIONS] = {"max_iterations", "; maxit was reached"},
    [KRILL_REASON_STAGNATED] = {"stagnated", "; the residual stopped falling, so the tolerance may "
                                             "be too tight for this matrix in this precision"},
    [KRILL_REASON_DIVERGED] = {"diverged",
                               "; the matrix may be singular or unsuited to the method"},
    [KRILL_REASON_BREAKDOWN] = {"breakdown", "; the method met a zero divisor after every restart"},
    [KRILL_REASON_INDEFINITE] = {"indefinite",
                                 "; CG needs a definite matrix, so try method=bicgstab"},
    [KRILL_REASON_NON_FINITE] = {"non_finite", "; the iteration overflowed"},
    [KRILL_REASON_STOPPED] = {"stopped", "; the monitor ended the solve"},
    [KRILL_REASON_ERROR] = {"error", ""},
};

const char *krill_reason_name(int32_t reason) {
    return reason >= KRILL_REASON_CONVERGED && reason <= KRILL_REASON_ERROR ? reasons[reason].name
                                                                            : "unknown";
}

static const char *explanation(const krill_system *system, const krill_verdict *verdict) {
    if (!isfinite(verdict->b_norm)) return "; b holds a NaN or an infinity, or its norm overflows";
    if (!isfinite(verdict->initial_residual))
        return "; the guess in x holds a NaN or an infinity, or A x overflows; guess=zero ignores "
               "it";
    if (verdict->reason != KRILL_REASON_CONVERGED && verdict->reason != KRILL_REASON_STOPPED &&
        system->has_matrix && system->choice.method == KRILL_METHOD_CG &&
        !krill_looks_hermitian(system))
        return "; the matrix is not symmetric or Hermitian, as CG needs, so try method=bicgstab";
    if (verdict->reason == KRILL_REASON_STAGNATED && !verdict->claimed_success)
        return system->choice.method == KRILL_METHOD_GMRES
                   ? "; the residual stopped falling between restarts, which may be too short"
                   : "; the residual stopped falling";
    return reasons[verdict->reason].explanation;
}

static void set_name(char *field, const char *name) {
    (void)snprintf(field, KRILL_NAME_SIZE, "%s", name);
}

krill_status krill_report_verdict(const krill_system *system, const krill_verdict *verdict,
                                  const krill_account *account, double seconds,
                                  krill_report *report) {
    const krill_context *context = system->context;
    const krill_options *options = &context->options;
    const double reference = verdict->b_norm == 0 ? 1 : verdict->b_norm;
    *report = (krill_report){.converged = verdict->reason == KRILL_REASON_CONVERGED,
                             .reason = (int32_t)verdict->reason,
                             .iterations = verdict->iterations,
                             .initial_residual = verdict->initial_residual / reference,
                             .residual = verdict->residual / reference,
                             .removed = verdict->removed,
                             .solve_seconds = seconds,
                             .transfer_seconds = context->transfer_seconds,
                             .peak_bytes = (int64_t)context->pool->peak_bytes};
    set_name(report->backend, krill_backend_names[krill_context_backend(context)]);
    set_name(report->method, krill_method_names[system->choice.method]);
    set_name(report->precond, krill_precond_names[system->choice.precond]);

    char text[KRILL_MESSAGE_SIZE - KRILL_LABEL_SIZE - 2];
    (void)snprintf(text, sizeof text,
                   "%s%s%s after %" PRId64 " iteration%s of %s with precond=%s, at residual %.2e%s",
                   report->converged ? "" : "not converged (", reasons[verdict->reason].name,
                   report->converged ? "" : ")", report->iterations,
                   report->iterations == 1 ? "" : "s", report->method, report->precond,
                   fabs(report->residual), explanation(system, verdict));
    const size_t used = strlen(text);
    (void)snprintf(text + used, sizeof text - used, "%.*s", (int)(sizeof text - used - 1),
                   account->text);
    krill_log(options, KRILL_LOG_SUMMARY, "solve: %s, %.3g s", text, seconds);
    (void)snprintf(report->message, sizeof report->message, "%s%s%s", options->name,
                   options->name[0] ? ": " : "", text);
    return report->converged ? KRILL_SUCCESS
                             : KRILL_FAIL(KRILL_NOT_CONVERGED, "%s", report->message);
}

krill_status krill_report_error(krill_status status, int64_t count, krill_report *reports) {
    for (int64_t r = 0; reports && r < count; r++) {
        reports[r] = (krill_report){.reason = KRILL_REASON_ERROR};
        (void)snprintf(reports[r].message, sizeof reports[r].message, "%s", krill_message());
    }
    return status;
}

static krill_status give_history(krill_system *system, const krill_array *residuals,
                                 int64_t *count) {
    if (!count) return KRILL_FAIL(KRILL_ERROR_NULL, "the place for the count is null");
    *count = system->history.count;
    if (residuals->type == KRILL_NO_TYPE) return KRILL_SUCCESS;
    KRILL_TRY(krill_check_array(residuals, KRILL_REAL64, *count, "the array of residuals"));
    return krill_copy_history(system->context, &system->history, residuals);
}

krill_status krill_solver_history(krill_solver *solver, krill_array residuals, int64_t *count) {
    krill_system *system = NULL;
    KRILL_TRY(krill_system_of(solver, &system));
    KRILL_TRY(krill_begin_call(system->context, "history(%s)",
                               krill_shown(system->context, &residuals).text));
    krill_call_alone(system->context);
    return krill_end_call(system->context, give_history(system, &residuals, count));
}
