/* krill-solve: solves a system from a file or a model problem, through the public interface. */
#include "examples/krill-solve/arguments.h"
#include "examples/krill-solve/replay.h"
#include "examples/krill-solve/system.h"
#include "examples/krill-solve/text.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

typedef enum exit_status { DONE = 0, NOT_CONVERGED = 1, BAD_INPUT = 2 } exit_status;

/* A context parses the same options as a solver, so a mistake shows before a long read. */
static bool check_options(const char *options) {
    krill_context *context = NULL;
    const bool accepted = succeeded(krill_context_create(&context, options));
    krill_context_destroy(&context);
    return accepted;
}

static record describe_matrix(const arguments *command, const linear_system *system) {
    const bool x_is_printed = command->output && strcmp(command->output, "-") == 0;
    record out = {.stream = x_is_printed ? stderr : stdout, .json = command->json};
    record_text(&out, "matrix", command->matrix);
    record_count(&out, "rows", system->rows);
    record_count(&out, "cols", system->cols);
    record_count(&out, "entries", system->entries);
    record_flag(&out, "complex", linear_system_is_complex(system));
    if (command->replay) record_text(&out, "precision", command->single ? "single" : "double");
    return out;
}

static exit_status print_info(const arguments *command, const linear_system *system) {
    record out = describe_matrix(command, system);
    record_number(&out, "frobenius", linear_system_frobenius(system), 15);
    record_end(&out);
    return DONE;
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
    if (report->removed != 0) record_number(&out, "removed", report->removed, 3);
    record_number(&out, "setup_seconds", report->setup_seconds, 3);
    record_number(&out, "solve_seconds", report->solve_seconds, 3);
    record_end(&out);
}

static krill_status set_up(krill_solver *solver, const linear_system *system, const char *options) {
    const int64_t n = system->rows, entries = system->entries;
    const krill_array columns = KRILL_ARRAY(system->columns, entries);
    const krill_array values = krill_array_of(system->values, system->type, entries);
    if (system->row_start)
        return krill_solver_setup(solver, n, n, KRILL_ARRAY(system->row_start, n + 1), columns,
                                  values, options);
    return krill_solver_setup_coo(solver, n, entries, KRILL_ARRAY(system->row_indices, entries),
                                  columns, values, options);
}

static krill_status set_null_space(krill_solver *solver, const linear_system *system) {
    if (system->null_vectors == 0) return KRILL_SUCCESS;
    krill_array vectors = krill_array_of(system->null_space, system->type, system->rows);
    vectors.rank = 2;
    vectors.extent[1] = system->null_vectors;
    vectors.stride[1] = system->rows * vectors.stride[0];
    return krill_solver_set_null_space(solver, system->null_vectors, vectors);
}

static exit_status solve(const arguments *command, const linear_system *system) {
    char *options = new_text("base=1 %s", command->options);
    if (!options) return BAD_INPUT;
    const krill_array b = krill_array_of(system->b, system->type, system->rows);
    const krill_array x = krill_array_of(system->x, system->type, system->rows);
    krill_solver *solver = NULL;
    krill_report report = {0};
    krill_status status = krill_solver_create(&solver);
    if (status == KRILL_SUCCESS) status = set_up(solver, system, options);
    if (status == KRILL_SUCCESS) status = set_null_space(solver, system);
    if (status == KRILL_SUCCESS) status = krill_solver_solve(solver, b, x, &report);
    if (status != KRILL_SUCCESS) print_message("%s: %s", command->matrix, krill_message());
    krill_solver_destroy(&solver);
    free(options);
    if (status != KRILL_SUCCESS && status != KRILL_NOT_CONVERGED) return BAD_INPUT;

    print_report(command, system, &report);
    const exit_status outcome = report.converged ? DONE : NOT_CONVERGED;
    if (!command->output) return outcome;
    /* A NaN in the input leaves no x that is worth an older file. */
    if (report.reason == KRILL_REASON_NON_FINITE) {
        print_message("%s is not written", command->output);
        return outcome;
    }
    const bool written = succeeded(krill_file_write_dense(command->output, system->rows, 1, x));
    return written ? outcome : BAD_INPUT;
}

static exit_status load_and_run(const arguments *command) {
    linear_system system;
    exit_status status = BAD_INPUT;
    if (linear_system_load(command, &system))
        status = command->info ? print_info(command, &system) : solve(command, &system);
    linear_system_free(&system);
    return status;
}

static exit_status run(const arguments *command) {
    if (command->help || command->version) {
        if (command->help)
            arguments_print_help();
        else
            printf("krill-solve %s\n", krill_version());
        return DONE;
    }
    if (!check_options(command->options)) return BAD_INPUT;
    if (!command->replay) return load_and_run(command);
    replay set;
    const exit_status status = replay_open(command, &set) ? load_and_run(&set.command) : BAD_INPUT;
    replay_close(&set);
    return status;
}

int main(int count, char **words) {
    /* A limit on file size is then reported like a full disk, and leaves no partial file. */
    signal(SIGXFSZ, SIG_IGN);
    arguments command;
    exit_status status = arguments_parse(count, words, &command) ? run(&command) : BAD_INPUT;
    free(command.options);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_message("cannot write to standard output: %s", strerror(errno));
        status = BAD_INPUT;
    }
    return (int)status;
}
