#include "solvers/system.h"

#include "solvers/jacobi.h"
#include "src/array.h"
#include "src/error.h"
#include "src/product.h"

#include <inttypes.h>

static const krill_method *const methods[] = {
    [KRILL_METHOD_CG] = &krill_cg,
    [KRILL_METHOD_BICGSTAB] = &krill_bicgstab,
};

/* Assembly in another order leaves a symmetric matrix this many roundings from its transpose. */
enum { ROUNDINGS_OF_ASYMMETRY = 64 };

static krill_status choose(const krill_options *options, int32_t type,
                           const krill_value_facts *facts, krill_choice *choice) {
    const bool has_jacobi = facts->first_singular_row < 0;
    if (options->precond == KRILL_PRECOND_JACOBI && !has_jacobi)
        return KRILL_FAIL(
            KRILL_ERROR_VALUE, "row %" PRId64 " has %s, so precond=jacobi cannot be used",
            facts->first_singular_row + options->base,
            facts->that_diagonal_is_absent ? "no diagonal entry"
                                           : "a zero diagonal entry, or one too small to invert");
    const bool is_hermitian = facts->asymmetry <= ROUNDINGS_OF_ASYMMETRY * krill_epsilon(type);
    *choice = (krill_choice){options->method, options->precond};
    if (choice->method == KRILL_AUTO)
        choice->method = is_hermitian ? KRILL_METHOD_CG : KRILL_METHOD_BICGSTAB;
    if (choice->precond == KRILL_AUTO)
        choice->precond = has_jacobi ? KRILL_PRECOND_JACOBI : KRILL_PRECOND_NONE;
    return KRILL_SUCCESS;
}

static krill_status load_values(krill_system *system, const void *values, bool is_hermitian) {
    krill_backend *backend = system->context->backend;
    const krill_csr *pattern = &system->assembly.pattern;
    KRILL_TRY(krill_load_values(system->context, &system->matrix, values, is_hermitian));
    backend->inspect_values[system->matrix.type].diagonal(
        backend, pattern->rows,
        &(krill_diagonal_args){*pattern, values, system->inverse_diagonal, true, NULL});
    return KRILL_SUCCESS;
}

krill_status krill_system_change(krill_system *system, const krill_array *values,
                                 const krill_options *options) {
    krill_context *context = system->context;
    krill_iteration *iteration = &system->iteration;
    const int32_t type = system->matrix.type;

    /* First all that can fail on the input. */
    krill_value_facts facts = system->facts;
    const void *assembled = NULL;
    if (values) {
        KRILL_TRY(krill_check_array(values, type, system->assembly.given, "the array of values"));
        KRILL_TRY(krill_assemble_values(context, &system->assembly, values, &assembled));
        KRILL_TRY(krill_survey_values(context, &system->assembly.pattern, type, assembled,
                                      options->base, &facts));
    }
    krill_choice choice;
    KRILL_TRY(choose(options, type, &facts, &choice));
    const krill_operator preconditioner =
        choice.precond == KRILL_PRECOND_JACOBI
            ? krill_jacobi(&iteration->space, system->inverse_diagonal)
            : krill_no_preconditioner(&iteration->space, facts.largest);
    KRILL_TRY(
        krill_iteration_reserve(iteration, methods[choice.method], preconditioner.is_diagonal));

    const void *recorded_values = system->matrix.in_use.values;
    if (values) KRILL_TRY(load_values(system, assembled, facts.asymmetry == 0));
    const bool same_work = recorded_values == system->matrix.in_use.values &&
                           choice.method == system->choice.method &&
                           choice.precond == system->choice.precond &&
                           options->max_blocks == context->options.max_blocks;
    krill_context_set_options(context, options);
    system->facts = facts;
    system->choice = choice;
    iteration->method = methods[choice.method];
    iteration->preconditioner = preconditioner;
    if (!same_work) krill_iteration_record(iteration);
    return krill_wait(context);
}

krill_status krill_system_build(krill_system *system, const krill_array *values) {
    krill_context *context = system->context;
    KRILL_TRY(krill_check_values(values, system->assembly.given, "the array of values"));
    /* Sorting needs more memory than anything after it, so that goes before the rest comes. */
    krill_context_trim(context);
    KRILL_TRY(krill_choose_layout(context, &system->assembly, values->type, &system->matrix));
    system->iteration.matrix = krill_matrix_operator(context, &system->matrix);
    system->iteration.space = system->iteration.matrix.space;
    if (!krill_need_vector(&system->iteration, &system->inverse_diagonal))
        return KRILL_ERROR_MEMORY;
    const krill_options options = context->options;
    return krill_system_change(system, values, &options);
}

krill_status krill_system_of(const krill_solver *solver, krill_system **system) {
    if (!solver) return KRILL_FAIL(KRILL_ERROR_NULL, "the solver is null");
    *system = solver->system;
    return *system ? KRILL_SUCCESS : KRILL_FAIL(KRILL_ERROR_STATE, "the solver is not set up");
}
