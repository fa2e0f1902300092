#include "solvers/system/system.h"

#include "solvers/system/box.h"
#include "solvers/system/floating.h"

bool krill_looks_hermitian(const krill_system *system) {
    return system->has_matrix &&
           krill_is_nearly_hermitian(system->iteration.space.type, &system->facts);
}

void *krill_idle_room(const krill_system *system, size_t bytes) {
    const krill_preconditioner *computed = &system->computed;
    if (!computed->kind || !computed->kind->workspace) return NULL;
    const krill_workspace workspace = computed->kind->workspace(computed->state);
    return workspace.bytes >= bytes ? workspace.data : NULL;
}

krill_status krill_unload_graph(krill_system *system, krill_graph *graph) {
    const krill_csr *pattern = &system->assembly.pattern;
    void *values = krill_idle_room(system, (size_t)pattern->entries *
                                               krill_element_size(&system->iteration.space));
    KRILL_TRY(krill_unload_rank_values(system->context, &system->matrix, &values));
    *graph = (krill_graph){*pattern, values, NULL};
    return KRILL_SUCCESS;
}

void krill_end_graph(krill_system *system, const krill_graph *graph) {
    if (graph->values != krill_idle_room(system, 0))
        krill_give_back(system->context, graph->values);
}

krill_status krill_find_floating_in_force(krill_system *system, krill_null_space *made) {
    krill_graph graph;
    KRILL_TRY(krill_unload_graph(system, &graph));
    KRILL_TRY(krill_find_floating_regions(&system->iteration.space, &graph, made));
    krill_end_graph(system, &graph);
    return KRILL_SUCCESS;
}

const krill_modes *krill_modes_for(const krill_system *system, const krill_plan *plan) {
    static const krill_modes none = {.count = 0};
    const krill_preconditioner_kind *named = plan->premises.precond;
    const bool may_suit_a_field = krill_chosen(plan).precond->purpose == KRILL_FOR_FIELDS;
    return plan->premises.has_modes || may_suit_a_field || (named && named->uses_modes)
               ? &system->hooks->modes
               : &none;
}

void krill_release_system(krill_system *system) {
    if (system->transposed) krill_release_system(system->transposed);
    krill_iteration_discard(&system->iteration);
    krill_release_preconditioner(system->context, &system->computed);
}

krill_status krill_check_vector(const krill_system *system, const krill_array *array,
                                const char *name) {
    const krill_space *space = &system->iteration.space;
    KRILL_TRY(krill_check_array(array, space->type, space->length, name));
    return krill_check_box(system->box, array, name);
}

krill_status krill_system_of(const krill_solver *solver, krill_system **system) {
    KRILL_TRY(krill_check_solver(solver));
    *system = solver->system;
    return *system ? KRILL_SUCCESS : KRILL_FAIL(KRILL_ERROR_STATE, "the solver is not set up");
}
