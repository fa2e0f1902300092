/* The calls of krill/fields.h. */
#include "solvers/api/solver.h"
#include "src/distributed/ranks.h"
#include "src/runtime/call.h"

#include <krill/fields.h>

#include <inttypes.h>

typedef enum part { LABELS, SIZES, SCHUR } part;

/* One call's arguments, and what comes of them. */
typedef struct request {
    part kind;
    int64_t count;
    const krill_array *first, *columns, *values;
    const krill_fields *in_force;
    krill_fields copy;
    bool changes; /* more than the Schur matrix's values, on any rank */
} request;

static krill_status copy_part(krill_context *context, request *given) {
    KRILL_TRY(krill_open_call(context, KRILL_CALL_SETTER));
    if (given->kind == SCHUR) {
        KRILL_TRY(krill_copy_schur(context, given->count, given->first, given->columns,
                                   given->values, &given->copy));
        given->changes = !krill_same_schur_pattern(&given->copy.schur, &given->in_force->schur);
    } else {
        KRILL_TRY((given->kind == LABELS ? krill_copy_labels : krill_copy_field_sizes)(
            context, given->count, given->first, &given->copy));
        given->changes = given->copy.rows > 0 || given->in_force->rows > 0;
    }
    return krill_on_any_rank(context, &given->changes);
}

static krill_status copy_through(krill_context *context, void *argument) {
    static const char *const calls[] = {"set_fields", "set_field_sizes", "set_schur"};
    request *given = argument;
    KRILL_TRY(krill_begin_call(context, "%s(%" PRId64 ", %s%s)", calls[given->kind], given->count,
                               krill_shown(context, given->first).text,
                               given->kind == SCHUR ? ", ..." : ""));
    return krill_end_call(context, copy_part(context, given));
}

/* Puts the request's part in force, and leaves there what was. */
static void exchange(krill_fields *in_force, request *given) {
    const krill_fields old = *in_force;
    if (given->kind == SCHUR) {
        in_force->schur = given->copy.schur;
        given->copy.schur = old.schur;
    } else {
        in_force->rows = given->copy.rows;
        in_force->labels = given->copy.labels;
        given->copy.labels = old.labels;
        given->copy.rows = old.rows;
    }
    in_force->serial += given->changes;
}

static krill_status set_part(krill_solver *solver, request given) {
    KRILL_TRY(krill_check_solver(solver));
    krill_fields *in_force = &solver->hooks.fields;
    given.in_force = in_force;
    krill_status status = krill_copy_for(solver, copy_through, &given);
    if (status == KRILL_SUCCESS) {
        exchange(in_force, &given);
        if (solver->system && given.changes) status = krill_solver_configure(solver, NULL);
        if (status != KRILL_SUCCESS) exchange(in_force, &given);
    }
    krill_forget_fields(&given.copy);
    return status;
}

krill_status krill_solver_set_fields(krill_solver *solver, int64_t rows, krill_array fields) {
    return set_part(solver, (request){.kind = LABELS, .count = rows, .first = &fields});
}

krill_status krill_solver_set_field_sizes(krill_solver *solver, int64_t count, krill_array sizes) {
    return set_part(solver, (request){.kind = SIZES, .count = count, .first = &sizes});
}

krill_status krill_solver_set_schur(krill_solver *solver, int64_t rows, krill_array row_start,
                                    krill_array columns, krill_array values) {
    return set_part(solver, (request){.kind = SCHUR,
                                      .count = rows,
                                      .first = &row_start,
                                      .columns = &columns,
                                      .values = &values});
}
