#include "tools/krill-solve/solve.h"

#include "tools/krill-solve/advice.h"
#include "tools/krill-solve/history.h"
#include "tools/krill-solve/info.h"
#include "tools/krill-solve/ranks.h"
#include "tools/krill-solve/terminal.h"

#include <math.h>
#include <stdlib.h>

static krill_status attempt_alone(const linear_system *system, void *x, attempt *one) {
    krill_solver *solver = NULL;
    krill_status status = krill_solver_create(&solver);
    if (status == KRILL_SUCCESS) status = attempt_with(solver, system, x, one);
    krill_solver_destroy(&solver);
    return status;
}

krill_status run_attempt(const arguments *command, const linear_system *system,
                         const char *more_options, void *x, attempt *one) {
    snprintf(one->report.message, sizeof one->report.message, "out of memory");
    char *options = new_text("base=1 %s %s %s", system->options, command->options, more_options);
    if (!options) return KRILL_ERROR_MEMORY;
    one->options = options;
    const krill_status status =
        ranks_count() > 1 ? ranks_attempt(system, x, one) : attempt_alone(system, x, one);
    free(options);
    return status;
}

/* The largest element of x less the file's solution, over the largest of that solution. */
static double error_of(const linear_system *system) {
    const double *x = system->x, *solution = system->solution;
    double gap = 0, size = 0;
    for (int64_t k = 0; k < system->rows * (1 + linear_system_is_complex(system)); k++) {
        gap = fmax(gap, fabs(x[k] - solution[k]));
        size = fmax(size, fabs(solution[k]));
    }
    return size > 0 ? gap / size : gap;
}

static void record_failure(record *out, const krill_report *report) {
    record_text(out, "unmet", report->unmet);
    record_number(out, "largest_residual", report->largest_residual, 3);
    record_count(out, "worst_row", report->largest_residual_row);
    record_flag(out, "unchanged", report->unchanged);
}

static void print_report(const arguments *command, const linear_system *system,
                         const krill_report *report) {
    record out = describe_matrix(command, system);
    if (ranks_count() > 1) record_count(&out, "ranks", ranks_count());
    record_text(&out, "backend", report->backend);
    record_text(&out, "method", report->method);
    record_text(&out, "precond", report->precond);
    record_flag(&out, "converged", report->converged);
    record_text(&out, "reason", krill_reason_name(report->reason));
    record_count(&out, "iterations", report->iterations);
    record_number(&out, "residual", report->residual, 3);
    record_number(&out, "scaled_residual", report->scaled_residual, 3);
    if (!report->converged) record_failure(&out, report);
    if (report->removed != 0) record_number(&out, "removed", report->removed, 3);
    if (system->solution) record_number(&out, "error", error_of(system), 3);
    record_number(&out, "setup_seconds", report->setup_seconds, 3);
    record_number(&out, "solve_seconds", report->solve_seconds, 3);
    if (command->json && !report->converged) record_text(&out, "message", report->message);
    record_end(&out);
    flush_output();
}

static bool write_x(const char *path, const linear_system *system, const krill_report *report) {
    if (!path) return true;
    /* A NaN in the input leaves no x that is worth an older file. */
    if (report->reason == KRILL_REASON_NON_FINITE) {
        print_message("%s is not written", path);
        return true;
    }
    return succeeded(krill_file_write_dense(path, system->rows, 1,
                                            krill_array_of(system->x, system->type, system->rows)));
}

exit_status solve(const arguments *command, linear_system *system) {
    progress line = {.is_on = is_watched(command)};
    attempt one = {.monitor = line.is_on ? progress_of_solving : NULL,
                   .user = &line,
                   .wants_history = line.is_on || command->history};
    progress_show(&line, "setting up");
    line.next_time = 0;
    const krill_status status = run_attempt(command, system, "", system->x, &one);
    progress_clear(&line);

    bool is_sound = status == KRILL_SUCCESS || status == KRILL_NOT_CONVERGED;
    if (is_sound) {
        print_report(command, system, &one.report);
        is_sound = write_x(command->output, system, &one.report);
        if (one.wants_history)
            is_sound =
                one.history && show_history(command, one.history, one.history_count) && is_sound;
    }
    free(one.history);
    if (status != KRILL_SUCCESS) print_message("%s: %s", command->matrix, one.report.message);
    print_advice(command, system, status, &one.report);
    if (!is_sound) return BAD_INPUT;
    return one.report.converged ? DONE : NOT_CONVERGED;
}
