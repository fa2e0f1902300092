#include "tools/krill-solve/solve.h"

#include "tools/krill-solve/advice.h"
#include "tools/krill-solve/history.h"
#include "tools/krill-solve/info.h"
#include "tools/krill-solve/terminal.h"

#include <math.h>
#include <stdlib.h>

static krill_array view_of(const vector_set *set) {
    krill_array view = krill_array_of(set->values, set->type, set->length);
    view.rank = 2;
    view.extent[1] = set->count;
    view.stride[1] = set->length * view.stride[0];
    return view;
}

static krill_status give_fields(krill_solver *solver, const linear_system *system) {
    const int32_t *fields = system->fields.values;
    const csr_matrix *schur = &system->schur;
    const krill_status status =
        fields ? krill_solver_set_fields(solver, system->rows, KRILL_ARRAY(fields, system->rows))
               : KRILL_SUCCESS;
    if (status != KRILL_SUCCESS || schur->rows == 0) return status;
    return krill_solver_set_schur(solver, schur->rows,
                                  KRILL_ARRAY(schur->row_start, schur->rows + 1),
                                  KRILL_ARRAY(schur->columns, schur->entries),
                                  krill_array_of(schur->values, system->type, schur->entries));
}

static krill_status set_up(krill_solver *solver, const linear_system *system, const char *options) {
    const vector_set *modes = &system->modes, *places = &system->coordinates;
    krill_status status = KRILL_SUCCESS;
    if (modes->count > 0)
        status =
            krill_solver_set_near_null_space(solver, modes->length, modes->count, view_of(modes));
    else if (places->count > 0)
        status = krill_solver_set_coordinates(solver, (int32_t)places->length, places->count,
                                              view_of(places));
    const int64_t n = system->rows, entries = system->entries;
    const int32_t *nodes = system->nodes.values;
    if (status == KRILL_SUCCESS && nodes)
        status =
            krill_solver_set_nodes(solver, n, KRILL_ARRAY(nodes, n), KRILL_ARRAY(nodes + n, n));
    if (status == KRILL_SUCCESS) status = give_fields(solver, system);
    if (status != KRILL_SUCCESS) return status;
    const krill_array columns = KRILL_ARRAY(system->columns, entries);
    const krill_array values = krill_array_of(system->values, system->type, entries);
    if (system->row_start)
        return krill_solver_setup(solver, n, n, KRILL_ARRAY(system->row_start, n + 1), columns,
                                  values, options);
    return krill_solver_setup_coo(solver, n, entries, KRILL_ARRAY(system->row_indices, entries),
                                  columns, values, options);
}

krill_status make_solver(const arguments *command, const linear_system *system,
                         const char *more_options, krill_solver **solver) {
    *solver = NULL;
    char *options = new_text("base=1 %s %s %s", system->options, command->options, more_options);
    if (!options) return KRILL_ERROR_MEMORY;
    krill_status status = krill_solver_create(solver);
    if (status == KRILL_SUCCESS) status = set_up(*solver, system, options);
    free(options);
    if (status != KRILL_SUCCESS || system->null_space.count == 0) return status;
    return krill_solver_set_null_space(*solver, system->null_space.count,
                                       view_of(&system->null_space));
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
    fflush(stdout);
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
    krill_solver *solver = NULL;
    krill_report report = {0};
    progress_show(&line, "setting up");
    krill_status status = make_solver(command, system, "", &solver);
    progress_clear(&line);
    if (status == KRILL_SUCCESS && line.is_on)
        status = krill_solver_set_monitor(solver, progress_of_solving, &line);
    if (status == KRILL_SUCCESS)
        status = krill_solver_solve(solver, krill_array_of(system->b, system->type, system->rows),
                                    krill_array_of(system->x, system->type, system->rows), &report);
    progress_clear(&line);

    bool is_sound = status == KRILL_SUCCESS || status == KRILL_NOT_CONVERGED;
    if (is_sound) {
        print_report(command, system, &report);
        is_sound = write_x(command->output, system, &report);
        is_sound = show_history(command, solver) && is_sound;
    }
    if (status != KRILL_SUCCESS)
        print_message("%s: %s", command->matrix,
                      status == KRILL_NOT_CONVERGED ? report.message : krill_message());
    krill_solver_destroy(&solver);
    print_advice(command, system, status, &report);
    if (!is_sound) return BAD_INPUT;
    return report.converged ? DONE : NOT_CONVERGED;
}
