#include "tools/krill-solve/attempt.h"

#include "tools/krill-solve/text.h"

#include <math.h>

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

static krill_status give_structure(krill_solver *solver, const linear_system *system) {
    const vector_set *modes = &system->modes, *places = &system->coordinates;
    krill_status status = krill_solver_set_base(solver, 1);
    if (status != KRILL_SUCCESS) return status;
    if (modes->count > 0)
        status =
            krill_solver_set_near_null_space(solver, modes->length, modes->count, view_of(modes));
    else if (places->count > 0)
        status = krill_solver_set_coordinates(solver, (int32_t)places->length, places->count,
                                              view_of(places));
    const int64_t n = system->rows;
    const int32_t *nodes = system->nodes.values;
    if (status == KRILL_SUCCESS && nodes)
        status =
            krill_solver_set_nodes(solver, n, KRILL_ARRAY(nodes, n), KRILL_ARRAY(nodes + n, n));
    return status == KRILL_SUCCESS ? give_fields(solver, system) : status;
}

static krill_status set_up(krill_solver *solver, const linear_system *system, const char *options) {
    const krill_status status = give_structure(solver, system);
    if (status != KRILL_SUCCESS) return krill_solver_decline(solver, 1, status, krill_message());
    const int64_t n = system->rows, entries = system->entries;
    const krill_array columns = KRILL_ARRAY(system->columns, entries);
    const krill_array values = krill_array_of(system->values, system->type, entries);
    if (system->row_start)
        return krill_solver_setup(solver, n, n, KRILL_ARRAY(system->row_start, n + 1), columns,
                                  values, options);
    return krill_solver_setup_coo(solver, n, entries, KRILL_ARRAY(system->row_indices, entries),
                                  columns, values, options);
}

static void take_history(krill_solver *solver, attempt *one) {
    int64_t count = 0;
    if (!succeeded(krill_solver_history(solver, krill_no_array(), &count))) return;
    one->history = allocate(count, KRILL_REAL64);
    if (one->history)
        (void)succeeded(
            krill_solver_history(solver, KRILL_ARRAY(one->history, count), &one->history_count));
}

krill_status attempt_with(krill_solver *solver, const linear_system *system, void *x,
                          attempt *one) {
    const vector_set *null_space = &system->null_space;
    one->report = (krill_report){.residual = NAN};
    krill_status status = set_up(solver, system, one->options);
    if (status == KRILL_SUCCESS && null_space->count > 0)
        status = krill_solver_set_null_space(solver, null_space->count, view_of(null_space));
    if (status == KRILL_SUCCESS) status = krill_solver_set_monitor(solver, one->monitor, one->user);
    if (status == KRILL_SUCCESS)
        status = krill_solver_solve(solver, krill_array_of(system->b, system->type, system->rows),
                                    krill_array_of(x, system->type, system->rows), &one->report);
    if (status != KRILL_SUCCESS && status != KRILL_NOT_CONVERGED)
        snprintf(one->report.message, sizeof one->report.message, "%s", krill_message());
    else if (one->wants_history)
        take_history(solver, one);
    return status;
}
