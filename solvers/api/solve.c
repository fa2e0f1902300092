/* The calls that take the caller's vectors: solves, and a solver's operators alone. */
#include "solvers/api/solve.h"

#include "kernels/runtime/gpu/profiler.h"
#include "solvers/system/setup.h"
#include "solvers/system/transposed.h"
#include "src/distributed/norms.h"
#include "src/distributed/shared.h"
#include "src/runtime/call.h"

bool krill_overlap(const void *a, const void *b, size_t bytes) {
    return (uintptr_t)a < (uintptr_t)b + bytes && (uintptr_t)b < (uintptr_t)a + bytes;
}

/* Of shared rows, a vector like b may come in parts. Any other is whole on each rank. */
static bool is_in_parts(const krill_system *system, bool is_like_b) {
    return is_like_b && system->options.shared_b == KRILL_SHARED_PARTS;
}

/* Where rows are shared, the caller's arrays stay as they are until the call has succeeded. */
krill_status krill_stage_pair(const krill_system *system, bool reads_out, krill_vector_pair *pair) {
    const krill_space *space = &system->iteration.space;
    const int64_t n = space->length;
    const bool shares_rows = krill_sharing_of(space->context) != NULL;
    KRILL_TRY(krill_check_vector(system, pair->in, pair->in_name));
    KRILL_TRY(krill_check_vector(system, pair->out, pair->out_name));
    const krill_staging of_out = reads_out ? KRILL_STAGE_CONTENTS : KRILL_STAGE_ROOM;
    KRILL_TRY(krill_stage(space->context, pair->out, n, shares_rows ? KRILL_STAGE_COPY : of_out,
                          &pair->staged_out));
    const bool overlaps =
        krill_overlap(pair->in->data, pair->staged_out, (size_t)n * krill_element_size(space));
    KRILL_TRY(krill_stage(space->context, pair->in, n,
                          overlaps || shares_rows ? KRILL_STAGE_COPY : KRILL_STAGE_CONTENTS,
                          &pair->staged_in));
    krill_clear_copies(space, pair->staged_out);
    if (is_in_parts(system, !pair->multiplies)) return krill_sum_copies(space, pair->staged_in);
    krill_clear_copies(space, pair->staged_in);
    return KRILL_SUCCESS;
}

static krill_status unstage_pair(const krill_system *system, const krill_vector_pair *pair) {
    const krill_space *space = &system->iteration.space;
    KRILL_TRY(krill_device_status(space->context));
    if (!is_in_parts(system, pair->multiplies))
        KRILL_TRY(krill_fill_copies(space, pair->staged_out));
    KRILL_TRY(krill_unstage(space->context, pair->out, space->length, pair->staged_out));
    return krill_wait(space->context);
}

krill_status krill_finish_solve(krill_system *system, int32_t operation, krill_problem *problem,
                                const krill_vector_pair *pair, double began, krill_report *report) {
    krill_account account;
    KRILL_TRY(krill_solve_system(problem, system, operation, &account));
    const bool caller_has_x = problem->best.is_guess && system->options.guess == KRILL_GUESS_X &&
                              !problem->deflation.clears_x && !krill_sharing_of(system->context);
    KRILL_TRY(caller_has_x ? krill_wait(system->context) : unstage_pair(system, pair));
    const krill_status status =
        krill_report_verdict(problem, &account, krill_seconds() - began, report);
    report->setup_seconds = system->setup_seconds;
    return status;
}

static krill_status solve_and_report(krill_system *system, krill_request asked,
                                     krill_vector_pair *pair, krill_report *report) {
    krill_context *context = system->context;
    const krill_options *options = &system->options;
    const double began = krill_seconds();
    context->transfer_seconds = 0;
    krill_system *active = NULL;
    KRILL_TRY(krill_open_call(context, asked.operation == KRILL_AS_IS ? KRILL_CALL_SOLVE
                                       : asked.operation == KRILL_ADJOINT
                                           ? KRILL_CALL_ADJOINT_SOLVE
                                           : KRILL_CALL_TRANSPOSED_SOLVE));
    KRILL_TRY(krill_stage_pair(system, options->guess == KRILL_GUESS_X, pair));
    KRILL_TRY(krill_system_for(system, asked.operation, &active));

    krill_problem problem =
        krill_problem_for(active, &system->history, pair->staged_in, pair->staged_out);
    problem.progress.monitor = system->hooks->monitor;
    problem.recycling.is_wanted = asked.recycles;
    return krill_finish_solve(system, asked.operation, &problem, pair, began, report);
}

krill_status krill_solve_one(krill_system *system, krill_request asked, const krill_array *b,
                             const krill_array *x, krill_report *report) {
    krill_context *context = system->context;
    const krill_options *options = &system->options;
    krill_enter(context);
    krill_begin_range("solve", options->common.name);
    krill_log(&options->common, KRILL_LOG_CALLS, "solve%s(%s, %s)",
              asked.operation == KRILL_AS_IS ? "" : "_transposed",
              krill_logged_array(&options->common, b).text,
              krill_logged_array(&options->common, x).text);
    krill_vector_pair pair = {b, x, "b", "x", NULL, NULL, false};
    krill_status status = solve_and_report(system, asked, &pair, report);
    krill_end_range();
    status = krill_leave(context, status);
    if (status == KRILL_SUCCESS || status == KRILL_NOT_CONVERGED) return status;
    return krill_report_error(krill_named(&options->common, status), 1, report);
}

krill_status krill_solver_solve_transposed(krill_solver *solver, int32_t operation, krill_array b,
                                           krill_array x, krill_report *report) {
    krill_report unwanted;
    krill_system *system = NULL;
    const krill_status status = krill_system_of(solver, &system);
    if (status != KRILL_SUCCESS) return krill_report_error(status, 1, report);
    return krill_solve_one(system, (krill_request){operation, true}, &b, &x,
                           report ? report : &unwanted);
}

krill_status krill_solver_solve(krill_solver *solver, krill_array b, krill_array x,
                                krill_report *report) {
    return krill_solver_solve_transposed(solver, KRILL_AS_IS, b, x, report);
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

/* A computed preconditioner may work in single precision, so like a solve this brings its input
 * near 1 first. */
static krill_status precondition_scaled(const krill_system *system, const void *x, void *y) {
    const krill_iteration *iteration = &system->iteration;
    const krill_operator *preconditioner = &system->transform.preconditioner;
    const krill_space *space = &iteration->space;
    double norm = 0;
    KRILL_TRY(krill_fetch_norms(space, KRILL_IN_NORM_2, 1, &x, &norm));
    const double scale = isfinite(norm) ? krill_unit_scale(space->type, norm) : 1;
    krill_run_scale(space, scale, x, iteration->vectors.r);
    preconditioner->apply(preconditioner, iteration->vectors.r, y);
    krill_run_scale(space, 1 / scale, y, y);
    return KRILL_SUCCESS;
}

static krill_status apply_preconditioner(krill_system *system, const void *x, void *y) {
    const krill_iteration *iteration = &system->iteration;
    KRILL_TRY(krill_make_ready(system));
    /* The caller's own iterations are not counted, so nothing would show that it has aged. */
    if (system->computed.kind && system->service.state == KRILL_REUSE_KEEP &&
        system->options.reuse == KRILL_AUTO)
        KRILL_TRY(krill_renew_choice(system, KRILL_REUSE_REFRESH));
    if (system->computed.kind) return precondition_scaled(system, x, y);
    /* The operator for no preconditioner has a scale of its own, which is no business of the
     * caller's. */
    if (system->choice.precond->purpose == KRILL_FOR_NO_DIAGONAL)
        krill_run_copy(&iteration->space, x, y);
    else
        system->transform.preconditioner.apply(&system->transform.preconditioner, x, y);
    return KRILL_SUCCESS;
}

static krill_status apply(krill_system *system, krill_vector_pair *pair) {
    const bool precondition = !pair->multiplies;
    KRILL_TRY(krill_open_call(system->context,
                              precondition ? KRILL_CALL_PRECONDITION : KRILL_CALL_MULTIPLY));
    KRILL_TRY(krill_stage_pair(system, false, pair));
    if (precondition)
        KRILL_TRY(apply_preconditioner(system, pair->staged_in, pair->staged_out));
    else
        system->transform.matrix.apply(&system->transform.matrix, pair->staged_in,
                                       pair->staged_out);
    return unstage_pair(system, pair);
}

static krill_status apply_call(krill_solver *solver, bool precondition, const krill_array *x,
                               const krill_array *y) {
    krill_system *system = NULL;
    KRILL_TRY(krill_system_of(solver, &system));
    krill_context *context = system->context;
    KRILL_TRY(krill_begin_call(context, "%s(%s, %s)", precondition ? "precondition" : "multiply",
                               krill_shown(context, x).text, krill_shown(context, y).text));
    return krill_end_call(
        context, apply(system, &(krill_vector_pair){x, y, "x", "y", NULL, NULL, !precondition}));
}

krill_status krill_solver_multiply(krill_solver *solver, krill_array x, krill_array y) {
    return apply_call(solver, false, &x, &y);
}

krill_status krill_solver_precondition(krill_solver *solver, krill_array x, krill_array y) {
    return apply_call(solver, true, &x, &y);
}
