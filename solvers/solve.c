/* The calls that solve: from the caller's b and x to a report. */
#include "solvers/report.h"
#include "src/array.h"
#include "src/error.h"
#include "src/log.h"
#include "src/strided.h"

#include <inttypes.h>

static bool overlap(const void *a, const void *b, size_t bytes) {
    return (uintptr_t)a < (uintptr_t)b + bytes && (uintptr_t)b < (uintptr_t)a + bytes;
}

static krill_status check_vectors(const krill_system *system, const krill_array *b,
                                  const krill_array *x) {
    const krill_space *space = &system->iteration.space;
    KRILL_TRY(krill_check_array(b, space->type, space->length, "b"));
    return krill_check_array(x, space->type, space->length, "x");
}

static krill_status stage_and_solve(krill_system *system, const krill_array *b,
                                    const krill_array *x, krill_verdict *verdict) {
    krill_context *context = system->context;
    const krill_space *space = &system->iteration.space;
    const int64_t n = space->length;
    const bool reads_x = context->options.guess == KRILL_GUESS_X;
    void *staged_b = NULL;
    void *staged_x = NULL;
    KRILL_TRY(check_vectors(system, b, x));
    KRILL_TRY(
        krill_stage(context, x, n, reads_x ? KRILL_STAGE_CONTENTS : KRILL_STAGE_ROOM, &staged_x));
    /* One array may serve as both. */
    const bool shared = overlap(b->data, staged_x, (size_t)n * krill_element_size(space));
    KRILL_TRY(
        krill_stage(context, b, n, shared ? KRILL_STAGE_COPY : KRILL_STAGE_CONTENTS, &staged_b));
    KRILL_TRY(krill_iterate_to_verdict(&system->iteration, staged_b, staged_x, verdict));
    KRILL_TRY(krill_unstage(context, x, n, staged_x));
    return krill_wait(context);
}

static krill_status solve_one(krill_system *system, const krill_array *b, const krill_array *x,
                              krill_report *report) {
    krill_context *context = system->context;
    const krill_options *options = &context->options;
    krill_enter(context);
    krill_log(options, KRILL_LOG_CALLS, "solve(%s, %s)", krill_logged_array(options, b).text,
              krill_logged_array(options, x).text);
    const double began = krill_seconds();
    context->transfer_seconds = 0;
    krill_verdict verdict;
    krill_status status = stage_and_solve(system, b, x, &verdict);
    if (status == KRILL_SUCCESS)
        status = krill_report_verdict(system, &verdict, krill_seconds() - began, report);
    status = krill_leave(context, status);
    if (status == KRILL_SUCCESS || status == KRILL_NOT_CONVERGED) return status;
    return krill_report_error(krill_named(options, status), 1, report);
}

krill_status krill_solver_solve(krill_solver *solver, krill_array b, krill_array x,
                                krill_report *report) {
    krill_report unwanted;
    krill_system *system = NULL;
    const krill_status status = krill_system_of(solver, &system);
    if (status != KRILL_SUCCESS) return krill_report_error(status, 1, report);
    return solve_one(system, &b, &x, report ? report : &unwanted);
}

static krill_status check_columns(const krill_array *array, int64_t count, const char *name) {
    if (array->rank < 2 || array->rank > KRILL_MAX_RANK)
        return KRILL_FAIL(KRILL_ERROR_LENGTH,
                          "%s has rank %" PRId32 ", but needs rank 2 to %d to hold several systems",
                          name, array->rank, KRILL_MAX_RANK);
    const int64_t columns = array->extent[array->rank - 1];
    if (columns != count && columns != KRILL_UNKNOWN_EXTENT)
        return KRILL_FAIL(KRILL_ERROR_LENGTH, "%s has %" PRId64 " columns for %" PRId64 " systems",
                          name, columns, count);
    return KRILL_SUCCESS;
}

static krill_array column_of(krill_array array, int64_t column) {
    array.rank--;
    if (array.data) array.data = (char *)array.data + column * array.stride[array.rank];
    return array;
}

static krill_status check_many(const krill_system *system, int64_t count, const krill_array *b,
                               const krill_array *x) {
    KRILL_TRY(krill_check_size(count, "the number of systems"));
    KRILL_TRY(check_columns(b, count, "b"));
    KRILL_TRY(check_columns(x, count, "x"));
    const krill_array first_b = column_of(*b, 0);
    const krill_array first_x = column_of(*x, 0);
    return count > 0 ? check_vectors(system, &first_b, &first_x) : KRILL_SUCCESS;
}

krill_status krill_solver_solve_many(krill_solver *solver, int64_t count, krill_array b,
                                     krill_array x, krill_report *reports) {
    krill_system *system = NULL;
    krill_status status = krill_system_of(solver, &system);
    if (status == KRILL_SUCCESS)
        status = krill_named(&system->context->options, check_many(system, count, &b, &x));
    if (status != KRILL_SUCCESS) return krill_report_error(status, count, reports);

    krill_report first_failure = {.converged = 0};
    int64_t failed = 0;
    for (int64_t c = 0; c < count; c++) {
        const krill_array b_column = column_of(b, c);
        const krill_array x_column = column_of(x, c);
        krill_report report;
        const krill_status outcome = solve_one(system, &b_column, &x_column, &report);
        if (reports) reports[c] = report;
        if (status != KRILL_SUCCESS || outcome == KRILL_SUCCESS) continue;
        status = outcome;
        first_failure = report;
        failed = c + system->given.base;
    }
    if (status == KRILL_SUCCESS) return status;
    return KRILL_FAIL(status, "system %" PRId64 ": %s", failed, first_failure.message);
}

krill_status krill_solve(int64_t n, krill_array row_start, krill_array columns, krill_array values,
                         krill_array b, krill_array x, krill_report *report, const char *options) {
    krill_solver *solver = NULL;
    krill_status status = krill_solver_create(&solver);
    if (status == KRILL_SUCCESS)
        status = krill_solver_setup(solver, n, n, row_start, columns, values, options);
    status = status == KRILL_SUCCESS ? krill_solver_solve(solver, b, x, report)
                                     : krill_report_error(status, 1, report);
    krill_solver_destroy(&solver);
    return status;
}
