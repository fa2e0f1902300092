#include "solvers/system.h"

#include "solvers/equip.h"
#include "src/array.h"
#include "src/error.h"
#include "src/ranks/border.h"
#include "src/ranks/ranks.h"

#include <inttypes.h>

static bool looks_hermitian(const krill_system *system, const krill_value_facts *facts) {
    return system->has_matrix && krill_is_nearly_hermitian(system->iteration.space.type, facts);
}

bool krill_looks_hermitian(const krill_system *system) {
    return looks_hermitian(system, &system->facts);
}

/* New values, examined but not yet in force. */
typedef struct candidate {
    bool are_given;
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
    KRILL_TRY(krill_load_rank_values(system->context, &system->matrix, next->values,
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

/* Refuses a named preconditioner that the solver has not the means for. */
static krill_status check_named(const krill_system *system, const krill_options *options,
                                const candidate *next) {
    const int32_t precond = options->precond;
    if (precond == KRILL_AUTO || precond == KRILL_PRECOND_NONE) return KRILL_SUCCESS;
    if (precond == KRILL_PRECOND_CALLBACK)
        return system->hooks->preconditioner.function
                   ? KRILL_SUCCESS
                   : KRILL_FAIL(KRILL_ERROR_OPTION,
                                "precond=callback, but the solver has no preconditioner callback");
    if (!system->has_matrix)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "precond=%s needs a matrix, and the solver has only a product",
                          krill_precond_names[precond]);
    const bool keeps_jacobi =
        system->choice.precond == KRILL_PRECOND_JACOBI && !next->inverse_diagonal;
    if (precond != KRILL_PRECOND_JACOBI || options->block > 1 || keeps_jacobi ||
        next->facts.first_singular_row < 0)
        return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_VALUE, "row %" PRId64 " has %s, so precond=jacobi cannot be used",
                      next->facts.first_singular_row + options->base,
                      next->facts.that_diagonal_is_absent
                          ? "no diagonal entry"
                          : "a zero diagonal entry, or one too small to invert");
}

/* Makes a new plan unless the old one's premises hold. */
static krill_status review_plan(krill_system *system, krill_numbers *numbers, krill_plan *plan) {
    krill_context *context = system->context;
    const krill_options *options = &context->options;
    const krill_space *space = &system->iteration.space;
    const krill_value_facts *facts = numbers->facts;
    /* A rank with no rows holds no modes. */
    bool has_modes = system->hooks->modes.count > 0;
    KRILL_TRY(krill_on_any_rank(context, &has_modes));
    const krill_premises premises = {.method = options->method,
                                     .precond = options->precond,
                                     .has_matrix = system->has_matrix,
                                     .has_callback = system->hooks->preconditioner.function != NULL,
                                     .has_modes = has_modes,
                                     .is_hermitian = looks_hermitian(system, facts),
                                     .has_full_diagonal = facts->first_singular_row < 0,
                                     .has_both_signs = facts->has_both_signs,
                                     .may_double = options->hierarchy == KRILL_AUTO &&
                                                   !krill_is_single(space->type)};
    plan->tried = 0;
    if (plan->count > 0 && krill_same_premises(&premises, &plan->premises)) return KRILL_SUCCESS;
    krill_row_census census = {.coupled = 0};
    if (krill_needs_census(&premises)) {
        KRILL_TRY(krill_need_values(system, numbers));
        KRILL_TRY(krill_take_census(context, space->type, &system->assembly.pattern,
                                    numbers->values, &census));
        numbers->node_size = census.node_size;
    }
    const int64_t entries = krill_entries_in_all(context, system->assembly.pattern.entries);
    *plan = krill_make_plan(&premises, krill_rows_in_all(context, space->length),
                            entries / krill_rank_count(context), &census);
    return KRILL_SUCCESS;
}

/* Under the new options. The load is the last thing that can fail, and fails before it writes. */
static krill_status take(krill_system *system, const candidate *next, krill_numbers *numbers) {
    krill_plan plan = system->plan;
    KRILL_TRY(review_plan(system, numbers, &plan));
    KRILL_TRY(krill_equip(system, &plan, numbers,
                          next->are_given ? system->context->options.reuse : KRILL_REUSE_KEEP));
    if (next->are_given) KRILL_TRY(load(system, next));
    if (next->are_given && !numbers->were_used && system->computed.kind)
        krill_note_reuse(&system->service, krill_chosen(&plan).precond, KRILL_REUSE_KEEP);
    system->plan = plan;
    return KRILL_SUCCESS;
}

krill_status krill_system_change(krill_system *system, krill_new_values values,
                                 const krill_options *options) {
    krill_context *context = system->context;
    candidate next = {.are_given = values.count > 0, .facts = system->facts};
    if (next.are_given) KRILL_TRY(examine(system, values, options, &next));
    KRILL_TRY(check_named(system, options, &next));

    const krill_options old = context->options;
    krill_numbers numbers = {.facts = &next.facts, .values = next.values};
    krill_context_set_options(context, options);
    const krill_status status = take(system, &next, &numbers);
    if (status != KRILL_SUCCESS) {
        krill_context_set_options(context, &old);
        if (numbers.were_used) krill_release_preconditioner(context, &system->computed);
        return status;
    }
    krill_arm(system);
    system->transposed_holds = KRILL_AS_IS;
    return krill_wait(context);
}

krill_status krill_system_build(krill_system *system, krill_new_values values) {
    krill_context *context = system->context;
    const krill_parts *parts = &system->assembly.parts;
    KRILL_TRY(krill_check_values(values.parts, parts->length[0], parts->name[0]));
    KRILL_TRY(
        krill_choose_rank_layout(context, &system->assembly, values.parts->type, &system->matrix));
    system->has_matrix = true;
    system->iteration.matrix = krill_rank_operator(context, &system->matrix);
    system->iteration.space = system->iteration.matrix.space;
    KRILL_TRY(krill_check_modes(&system->hooks->modes, &system->iteration.space,
                                krill_block_of(&context->options)));
    if (!krill_need_vector(&system->iteration, &system->inverse_diagonal))
        return KRILL_ERROR_MEMORY;
    const krill_options options = context->options;
    return krill_system_change(system, values, &options);
}

krill_status krill_system_of(const krill_solver *solver, krill_system **system) {
    KRILL_TRY(krill_check_solver(solver));
    *system = solver->system;
    return *system ? KRILL_SUCCESS : KRILL_FAIL(KRILL_ERROR_STATE, "the solver is not set up");
}
