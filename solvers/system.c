#include "solvers/system.h"

#include "solvers/jacobi.h"
#include "src/array.h"
#include "src/error.h"
#include "src/product.h"

#include <inttypes.h>

static const krill_method *const methods[] = {
    [KRILL_METHOD_CG] = &krill_cg,
    [KRILL_METHOD_BICGSTAB] = &krill_bicgstab,
    [KRILL_METHOD_GMRES] = &krill_gmres,
};

static bool looks_hermitian(const krill_system *system, const krill_value_facts *facts) {
    return system->has_matrix && krill_is_nearly_hermitian(system->iteration.space.type, facts);
}

bool krill_looks_hermitian(const krill_system *system) {
    return looks_hermitian(system, &system->facts);
}

static krill_status choose(const krill_system *system, const krill_options *options,
                           const krill_value_facts *facts, krill_choice *choice) {
    const bool has_jacobi = system->has_matrix && facts->first_singular_row < 0;
    const bool has_callback = system->hooks->preconditioner.function != NULL;
    if (options->precond == KRILL_PRECOND_CALLBACK && !has_callback)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "precond=callback, but the solver has no preconditioner callback");
    if (options->precond == KRILL_PRECOND_JACOBI && !system->has_matrix)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "precond=jacobi needs a matrix, and the solver has only a product");
    if (options->precond == KRILL_PRECOND_JACOBI && options->block == 1 && !has_jacobi)
        return KRILL_FAIL(
            KRILL_ERROR_VALUE, "row %" PRId64 " has %s, so precond=jacobi cannot be used",
            facts->first_singular_row + options->base,
            facts->that_diagonal_is_absent ? "no diagonal entry"
                                           : "a zero diagonal entry, or one too small to invert");
    *choice = (krill_choice){options->method, options->precond};
    if (choice->method == KRILL_AUTO)
        choice->method = looks_hermitian(system, facts) ? KRILL_METHOD_CG : KRILL_METHOD_BICGSTAB;
    if (choice->precond == KRILL_AUTO && has_callback) choice->precond = KRILL_PRECOND_CALLBACK;
    if (choice->precond == KRILL_AUTO)
        choice->precond = has_jacobi ? KRILL_PRECOND_JACOBI : KRILL_PRECOND_NONE;
    return KRILL_SUCCESS;
}

static const krill_preconditioner_kind *kind_of(int32_t precond, const krill_options *options) {
    if (precond == KRILL_PRECOND_JACOBI && options->block > 1) return &krill_block_jacobi;
    if (precond == KRILL_PRECOND_ILU) return &krill_ilu;
    if (precond == KRILL_PRECOND_ILUT) return &krill_ilut;
    return precond == KRILL_PRECOND_AMG ? &krill_amg : NULL;
}

static krill_status compute(krill_system *system, const krill_preconditioner_kind *kind,
                            krill_subject *subject) {
    krill_preconditioner *computed = &system->computed;
    const int32_t reuse = subject->options->reuse;
    if (!kind) {
        krill_release_preconditioner(system->context, computed);
        return KRILL_SUCCESS;
    }
    if (!system->has_matrix)
        return KRILL_FAIL(KRILL_ERROR_OPTION, "this preconditioner needs a matrix");
    const bool suits = computed->kind == kind && kind->suits(computed->state, subject);
    if (suits && (!subject->values || reuse == KRILL_REUSE_KEEP)) return KRILL_SUCCESS;
    if (suits && reuse != KRILL_REUSE_REBUILD)
        return krill_refresh_preconditioner(computed, subject);
    if (!subject->values) {
        void *values = NULL;
        KRILL_TRY(krill_unload_values(system->context, &system->matrix, &values));
        subject->values = values;
    }
    return krill_build_preconditioner(computed, kind, subject);
}

static krill_operator preconditioner_for(const krill_system *system, int32_t precond,
                                         const krill_value_facts *facts) {
    const krill_space *space = &system->iteration.space;
    if (system->computed.kind)
        return system->computed.kind->as_operator(system->computed.state, space);
    if (precond == KRILL_PRECOND_CALLBACK)
        return krill_callback_operator(space, &system->hooks->preconditioner);
    return precond == KRILL_PRECOND_JACOBI ? krill_jacobi(space, system->inverse_diagonal)
                                           : krill_no_preconditioner(space, facts->largest);
}

/* New values, examined but not yet in force. */
typedef struct candidate {
    const void *values;     /* in the pattern's order */
    void *inverse_diagonal; /* null if the old one stays */
    krill_value_facts facts;
} candidate;

static krill_status examine(krill_system *system, krill_new_values values,
                            const krill_options *options, candidate *next) {
    krill_context *context = system->context;
    const krill_space *space = &system->iteration.space;
    if (!system->has_matrix)
        return KRILL_FAIL(KRILL_ERROR_STATE, "the solver has a product, and no values to update");
    KRILL_TRY(krill_assemble_values(context, &system->assembly, space->type, values.count,
                                    values.parts, &next->values));

    const bool keep =
        options->reuse == KRILL_REUSE_KEEP && system->choice.precond == KRILL_PRECOND_JACOBI;
    if (!keep)
        next->inverse_diagonal = krill_borrow(context, space->length, krill_element_size(space));
    if (!keep && !next->inverse_diagonal) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_survey_values(context, &system->matrix, next->values, next->inverse_diagonal,
                                  &next->facts));
    if (keep) next->facts.first_singular_row = -1;
    if (next->facts.bad_row >= 0)
        return KRILL_FAIL(
            KRILL_ERROR_VALUE,
            "row %" PRId64 " has a value that is not finite (NaN or infinity) in column %" PRId64,
            next->facts.bad_row + options->base, next->facts.bad_column + options->base);
    return !next->facts.has_both_signs || krill_need_vector(&system->iteration, &system->fixed_rows)
               ? KRILL_SUCCESS
               : KRILL_ERROR_MEMORY;
}

static krill_status load(krill_system *system, const candidate *next) {
    krill_backend *backend = system->context->backend;
    const krill_space *space = &system->iteration.space;
    KRILL_TRY(krill_load_values(system->context, &system->matrix, next->values,
                                next->facts.asymmetry == 0));
    if (next->inverse_diagonal)
        backend->runtime.copy(backend, system->inverse_diagonal, next->inverse_diagonal,
                              (size_t)space->length * krill_element_size(space));
    if (next->facts.has_both_signs)
        backend->survey[space->type].find_fixed_rows(
            backend, space->length,
            &(krill_find_fixed_rows_args){system->assembly.pattern, next->values,
                                          system->fixed_rows});
    system->facts = next->facts;
    return KRILL_SUCCESS;
}

static bool same_work(const krill_recorded_work *a, const krill_recorded_work *b) {
    return a->values == b->values && a->choice.method == b->choice.method &&
           a->choice.precond == b->choice.precond && a->max_blocks == b->max_blocks &&
           a->builds == b->builds && a->norm == b->norm && a->bounds_change == b->bounds_change;
}

krill_status krill_system_change(krill_system *system, krill_new_values values,
                                 const krill_options *options) {
    krill_context *context = system->context;
    krill_iteration *iteration = &system->iteration;

    /* First all that can fail. */
    candidate next = {.facts = system->facts};
    if (values.count > 0) KRILL_TRY(examine(system, values, options, &next));
    krill_choice choice;
    KRILL_TRY(choose(system, options, &next.facts, &choice));
    krill_subject subject = {.space = iteration->space,
                             .options = options,
                             .assembly = &system->assembly,
                             .values = next.values,
                             .facts = &next.facts,
                             .modes = &system->hooks->modes,
                             .is_for_cg = choice.method == KRILL_METHOD_CG};
    KRILL_TRY(compute(system, kind_of(choice.precond, options), &subject));
    const krill_operator preconditioner = preconditioner_for(system, choice.precond, &next.facts);
    const krill_options old = context->options;
    context->options = *options;
    const krill_status reserved =
        krill_iteration_reserve(iteration, methods[choice.method], preconditioner.is_diagonal);
    context->options = old;
    KRILL_TRY(reserved);
    if (values.count > 0) KRILL_TRY(load(system, &next));

    krill_context_set_options(context, options);
    system->choice = choice;
    system->transposed_holds = KRILL_AS_IS;
    iteration->method = methods[choice.method];
    iteration->preconditioner = preconditioner;
    const krill_recorded_work work = {
        system->matrix.in_use.values, choice,        options->max_blocks,
        system->computed.builds,      options->norm, options->dxtol > 0};
    if (!same_work(&work, &system->recorded) || old.restart != options->restart)
        krill_iteration_record(iteration);
    system->recorded = work;
    return krill_wait(context);
}

krill_status krill_system_build(krill_system *system, krill_new_values values) {
    krill_context *context = system->context;
    const krill_parts *parts = &system->assembly.parts;
    KRILL_TRY(krill_check_values(values.parts, parts->length[0], parts->name[0]));
    KRILL_TRY(krill_choose_layout(context, &system->assembly, values.parts->type, &system->matrix));
    system->has_matrix = true;
    system->iteration.matrix = krill_matrix_operator(context, &system->matrix);
    system->iteration.space = system->iteration.matrix.space;
    KRILL_TRY(
        krill_check_modes(&system->hooks->modes, &system->iteration.space, context->options.block));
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
