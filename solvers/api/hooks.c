/* The calls that attach the caller's stream, functions and null vectors to a solver. */
#include "solvers/api/solver.h"
#include "solvers/system/declared.h"
#include "src/distributed/ranks.h"
#include "src/runtime/call.h"

#include <inttypes.h>

krill_status krill_solver_set_stream(krill_solver *solver, void *stream) {
    KRILL_TRY(krill_check_solver(solver));
    solver->hooks.has_stream = true;
    solver->hooks.stream = stream;
    if (!solver->system) return KRILL_SUCCESS;
    krill_call_alone(solver->system->context);
    return krill_context_set_stream(solver->system->context, stream);
}

krill_status krill_solver_set_monitor(krill_solver *solver, krill_monitor *monitor, void *user) {
    KRILL_TRY(krill_check_solver(solver));
    solver->hooks.monitor = (krill_watcher){monitor, user};
    return KRILL_SUCCESS;
}

krill_status krill_solver_set_logger(krill_solver *solver, krill_logger *logger, void *user) {
    KRILL_TRY(krill_check_solver(solver));
    solver->hooks.log = (krill_log_sink){logger, user};
    return KRILL_SUCCESS;
}

static krill_status check_operator(int64_t n, int32_t type, krill_linear_map *product,
                                   int32_t memory) {
    KRILL_TRY(krill_check_size(n, "n"));
    KRILL_TRY(krill_check_memory(memory));
    if (!krill_is_value_type(type))
        return KRILL_FAIL(KRILL_ERROR_TYPE, "the type is %s but must be real or complex",
                          krill_type_name(type));
    return product ? KRILL_SUCCESS : KRILL_FAIL(KRILL_ERROR_NULL, "the product is null");
}

krill_status krill_solver_setup_operator(krill_solver *solver, int64_t n, int32_t type,
                                         krill_linear_map *product, int32_t memory, void *user,
                                         const char *options) {
    KRILL_TRY(krill_before_set_up(solver, check_operator(n, type, product, memory)));
    return krill_set_up(
        solver,
        &(krill_source){"setup_operator", NULL, {product, memory, user, "product"}, n, type},
        options);
}

krill_status krill_solver_set_preconditioner(krill_solver *solver, krill_linear_map *preconditioner,
                                             int32_t memory, void *user) {
    KRILL_TRY(krill_check_solver(solver));
    KRILL_TRY(krill_before_change(solver, krill_check_memory(memory)));
    const krill_callback old = solver->hooks.preconditioner;
    solver->hooks.preconditioner = (krill_callback){preconditioner, memory, user, "preconditioner"};
    const krill_status status =
        solver->system ? krill_solver_configure(solver, NULL) : KRILL_SUCCESS;
    if (status != KRILL_SUCCESS) solver->hooks.preconditioner = old;
    return status;
}

static krill_status set_null_space(krill_system *system, int64_t count,
                                   const krill_array *vectors) {
    const krill_space *space = &system->iteration.space;
    const char *name = "the array of null vectors";
    KRILL_TRY(krill_open_call(system->context, KRILL_CALL_SET_NULL_SPACE));
    KRILL_TRY(krill_check_size(count, "the number of null vectors"));
    KRILL_TRY(krill_check_alike(system->context, count, "the number of null vectors"));
    const bool is_single = !krill_has_columns(vectors, count);
    if (count > 0 && !is_single)
        KRILL_TRY(krill_check_columns_of(vectors, space->type, count, space->length, name));
    const krill_array first = is_single || count == 0 ? *vectors : krill_column_of(*vectors, 0);
    if (count > 0)
        KRILL_TRY(krill_check_vector(system, &first, is_single ? name : "a null vector"));
    krill_null_space made = {.dimension = 0};
    krill_status status =
        count > 0 ? krill_given_null_space(space, count, vectors, is_single, &made) : KRILL_SUCCESS;
    if (status == KRILL_SUCCESS && count > 0 && system->has_matrix)
        status = krill_check_given_null_space(system, &made);
    bool are_indicators = true;
    if (status == KRILL_SUCCESS && count > 0 && count <= KRILL_MOST_MODES && system->has_matrix)
        status = krill_spans_indicators(space, &made, &are_indicators);
    krill_release_null_space(system->context,
                             status == KRILL_SUCCESS ? &system->null_spaces.given : &made);
    KRILL_TRY(status);
    system->null_spaces.given = made;
    system->null_spaces.is_checked = false;
    const int32_t serving = are_indicators ? 0 : (int32_t)count;
    if (serving != system->null_spaces.serving) system->is_ready = false;
    system->null_spaces.serving = serving;
    return krill_wait(system->context);
}

krill_status krill_solver_set_null_space(krill_solver *solver, int64_t count, krill_array vectors) {
    krill_system *system = NULL;
    KRILL_TRY(krill_system_of(solver, &system));
    krill_context *context = system->context;
    KRILL_TRY(krill_begin_call(context, "set_null_space(%" PRId64 ", %s)", count,
                               krill_shown(context, &vectors).text));
    return krill_end_call(context, set_null_space(system, count, &vectors));
}
