/* The calls of krill/modes.h. */
#include "solvers/api/solver.h"
#include "src/distributed/ranks.h"
#include "src/runtime/call.h"

#include <krill/modes.h>

#include <inttypes.h>

static krill_status check_vectors(const krill_modes *modes, const krill_array *array) {
    const char *name = "the array of near-null vectors";
    KRILL_TRY(krill_check_size(modes->length, "the number of rows"));
    if (modes->count > KRILL_MOST_MODES)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                          "%" PRId64 " near-null vectors are more than the %d that multigrid takes",
                          modes->count, KRILL_MOST_MODES);
    if (krill_has_columns(array, modes->count) && krill_is_value_type(array->type))
        return krill_check_columns_of(array, array->type, modes->count, modes->length, name);
    return krill_check_values(array, modes->length, name);
}

static krill_status check_coordinates(const krill_modes *modes, const krill_array *array) {
    const char *name = "the array of coordinates";
    if (modes->length != 2 && modes->length != 3)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "coordinates have 2 or 3 dimensions, which vary fastest, not %" PRId64,
                          modes->length);
    if (array->type != KRILL_REAL32 && array->type != KRILL_REAL64)
        return KRILL_FAIL(KRILL_ERROR_TYPE, "%s is %s but must be real32 or real64", name,
                          krill_type_name(array->type));
    if (array->rank > 1 && array->extent[0] != modes->length)
        return KRILL_FAIL(KRILL_ERROR_LENGTH,
                          "%s has a first extent of %" PRId64 ", but the %" PRId64
                          " dimensions must vary fastest",
                          name, array->extent[0], modes->length);
    return krill_check_array(array, array->type, modes->count * modes->length, name);
}

/* One call's arguments. It gives the map of the nodes if it has a `direction`, and else vectors or
 * coordinates, of the kind and sizes in `wanted`. */
typedef struct request {
    krill_modes wanted;
    const krill_array *array, *direction;
    const krill_solver *solver;
} request;

static krill_status copy_vectors(krill_context *context, const krill_array *array,
                                 krill_modes *modes) {
    KRILL_TRY(krill_check_size(modes->count, modes->are_coordinates
                                                 ? "the number of nodes"
                                                 : "the number of near-null vectors"));
    if (modes->count == 0) {
        *modes = (krill_modes){.count = 0};
        return KRILL_SUCCESS;
    }
    KRILL_TRY(modes->are_coordinates ? check_coordinates(modes, array)
                                     : check_vectors(modes, array));
    const bool by_columns = !modes->are_coordinates && krill_has_columns(array, modes->count);
    return krill_copy_modes(context, array, by_columns, modes);
}

/* Puts the request's part in force, and leaves there what was. */
static void exchange(krill_modes *in_force, request *given) {
    const krill_modes old = *in_force;
    if (given->direction) {
        in_force->map = given->wanted.map;
        given->wanted.map = old.map;
    } else {
        *in_force = given->wanted;
        in_force->map = old.map;
        given->wanted = old;
        given->wanted.map = (krill_node_map){.rows = 0};
    }
    in_force->serial = old.serial + 1;
}

static krill_status copy_checked(krill_context *context, request *given) {
    const krill_solver *solver = given->solver;
    krill_modes *wanted = &given->wanted;
    KRILL_TRY(krill_open_call(context, KRILL_CALL_SETTER));
    KRILL_TRY(given->direction ? krill_copy_node_map(context, wanted->length, given->array,
                                                     given->direction, &wanted->map)
                               : copy_vectors(context, given->array, wanted));
    const krill_system *system = solver->system;
    if (!system || krill_splits(&system->plan)) return KRILL_SUCCESS;
    krill_modes after = *wanted;
    if (!given->direction && wanted->count > 0) after.map = solver->hooks.modes.map;
    return krill_check_modes(&after, &system->iteration.space, krill_block_of(&system->options));
}

static krill_status copy_through(krill_context *context, void *argument) {
    request *given = argument;
    const krill_modes *wanted = &given->wanted;
    if (given->direction)
        KRILL_TRY(krill_begin_call(context, "set_nodes(%" PRId64 ", %s, %s)", wanted->length,
                                   krill_shown(context, given->array).text,
                                   krill_shown(context, given->direction).text));
    else
        KRILL_TRY(krill_begin_call(
            context, "%s(%" PRId64 ", %" PRId64 ", %s)",
            wanted->are_coordinates ? "set_coordinates" : "set_near_null_space", wanted->length,
            wanted->count, krill_shown(context, given->array).text));
    return krill_end_call(context, copy_checked(context, given));
}

static int64_t size_of_part(const krill_modes *modes, const request *given) {
    return given->direction ? modes->map.rows : modes->count;
}

static krill_status set_modes(krill_solver *solver, request given) {
    KRILL_TRY(krill_check_solver(solver));
    const krill_system *system = solver->system;
    krill_modes *in_force = &solver->hooks.modes;
    given.solver = solver;
    krill_status status = krill_copy_for(solver, copy_through, &given);
    /* A rank with nothing to give must still rebuild with the others. */
    const bool changes = size_of_part(&given.wanted, &given) > 0 ||
                         size_of_part(in_force, &given) > 0 || solver->hooks.connection;
    if (status == KRILL_SUCCESS && changes) {
        exchange(in_force, &given);
        if (system) status = krill_solver_configure(solver, NULL);
        if (status != KRILL_SUCCESS) exchange(in_force, &given);
        if (system) solver->hooks.modes_seen = in_force->serial;
    }
    krill_forget_modes(&given.wanted);
    return status;
}

krill_status krill_solver_set_near_null_space(krill_solver *solver, int64_t rows, int64_t count,
                                              krill_array vectors) {
    return set_modes(solver, (request){{.count = count, .length = rows}, &vectors, NULL, NULL});
}

krill_status krill_solver_set_coordinates(krill_solver *solver, int32_t dimensions, int64_t nodes,
                                          krill_array coordinates) {
    const krill_modes wanted = {.are_coordinates = true, .count = nodes, .length = dimensions};
    return set_modes(solver, (request){wanted, &coordinates, NULL, NULL});
}

krill_status krill_solver_set_nodes(krill_solver *solver, int64_t rows, krill_array node,
                                    krill_array direction) {
    return set_modes(solver, (request){{.length = rows}, &node, &direction, NULL});
}
