#include "solvers/system/update.h"

#include "solvers/system/floating.h"
#include "solvers/system/setup.h"
#include "src/distributed/arrival.h"

#include <inttypes.h>

/* New values, examined but not yet in force. */
typedef struct candidate {
    bool are_given;
    const void *values;     /* in the pattern's order */
    void *inverse_diagonal; /* null if the old one stays */
    krill_value_facts facts;
    bool has_constant; /* whether the next is to replace the system's */
    krill_null_space constant;
} candidate;

/* Whether the preconditioner in use is the inverse diagonal that the system has in any case. */
static bool uses_diagonal(const krill_system *system) {
    return system->choice.precond && system->choice.precond->purpose == KRILL_FOR_DOMINANT;
}

static krill_status examine(krill_system *system, krill_new_values values,
                            const krill_options *options, candidate *next) {
    krill_context *context = system->context;
    const krill_space *space = &system->iteration.space;
    if (!system->has_matrix)
        return KRILL_FAIL(KRILL_ERROR_STATE, "the solver has a product, and no values to update");
    const bool keep = options->reuse == KRILL_REUSE_KEEP && uses_diagonal(system);
    if (!keep) next->inverse_diagonal = system->saved_x;
    KRILL_TRY(krill_take_in_values(context, &system->assembly, &system->matrix, values.count,
                                   values.parts, next->inverse_diagonal, &next->values,
                                   &next->facts));
    if (next->facts.bad_row >= 0)
        return KRILL_FAIL(KRILL_ERROR_VALUE,
                          "row %" PRId64
                          " has a value that is not finite (NaN or infinity) in column %" PRId64,
                          next->facts.bad_row + options->common.base,
                          next->facts.bad_column + options->common.base);
    return krill_reserve_equations(space, &next->facts, &system->equations);
}

static krill_graph graph_of(const krill_system *system, const void *values) {
    return (krill_graph){system->assembly.pattern, values, NULL};
}

static krill_status load(krill_system *system, const candidate *next) {
    krill_backend *backend = system->context->backend;
    const krill_space *space = &system->iteration.space;
    KRILL_TRY(krill_load_rank_values(system->context, &system->matrix, next->values,
                                     next->facts.asymmetry == 0));
    if (next->inverse_diagonal)
        backend->runtime.copy(backend, system->inverse_diagonal, next->inverse_diagonal,
                              (size_t)space->length * krill_element_size(space));
    const krill_graph graph = graph_of(system, next->values);
    krill_load_equations(space, &graph, &next->facts, &system->equations);
    krill_release_null_space(system->context, &system->null_spaces.floating);
    system->null_spaces.knows_floating = system->null_spaces.is_checked = false;
    system->facts = next->facts;
    return KRILL_SUCCESS;
}

/* Refuses options that do not fit, and a named preconditioner that the solver has not the means
 * for. */
static krill_status check_named(const krill_system *system, const krill_options *options,
                                const candidate *next) {
    if (options->recycle > KRILL_MOST_RECYCLED)
        return KRILL_FAIL(KRILL_ERROR_OPTION, "recycle must be from 0 to %d, not %" PRId64,
                          KRILL_MOST_RECYCLED, options->recycle);
    for (int32_t place = 1; krill_precond_names[place]; place++)
        if (krill_precond_at(place)->check_options)
            KRILL_TRY(krill_precond_at(place)->check_options(options));
    const krill_preconditioner_kind *named = krill_precond_at(options->precond);
    if (!named) return KRILL_SUCCESS;
    if (named->needs_matrix && !system->has_matrix)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "precond=%s needs a matrix, and the solver has only a product",
                          named->name);
    const bool is_kept =
        named == system->choice.precond && uses_diagonal(system) && !next->inverse_diagonal;
    named = krill_variant_of(named, options);
    if (is_kept || !named->check) return KRILL_SUCCESS;
    return named->check(&(krill_at_hand){&next->facts, NULL, &system->hooks->preconditioner},
                        options);
}

static krill_status check_modes(const krill_system *system) {
    return krill_check_modes(&system->hooks->modes, &system->iteration.space,
                             krill_block_of(&system->options));
}

/* Modes that do not fit, such as those of an earlier mesh, are as none. A rank with no rows holds
 * neither those nor labels of fields. */
static krill_status find_hooks(const krill_system *system, bool *has_modes, bool *has_fields) {
    const krill_modes *modes = &system->hooks->modes;
    int64_t flags[] = {modes->count > 0 || modes->map.rows > 0,
                       check_modes(system) != KRILL_SUCCESS, *has_fields};
    KRILL_TRY(krill_max_over_ranks(system->context, 3, flags));
    *has_fields = flags[2];
    *has_modes = flags[0] && !flags[1];
    return KRILL_SUCCESS;
}

/* Makes a new plan unless the old one's premises hold. New values also replace one that no solve
 * has used. */
static krill_status review_plan(krill_system *system, krill_numbers *numbers, bool has_new_values,
                                krill_plan *plan) {
    krill_context *context = system->context;
    const krill_space *space = &system->iteration.space;
    const krill_value_facts *facts = numbers->facts;
    bool has_modes = false;
    bool has_fields = krill_has_fields(&system->hooks->fields, numbers->options);
    KRILL_TRY(find_hooks(system, &has_modes, &has_fields));
    krill_premises premises = {.has_matrix = system->has_matrix,
                               .has_callback = system->hooks->preconditioner.function != NULL,
                               .has_modes = has_modes,
                               .has_fields = has_fields,
                               .is_hermitian = system->has_matrix &&
                                               krill_is_nearly_hermitian(space->type, facts),
                               .has_full_diagonal = facts->first_singular_row < 0,
                               .has_both_signs = facts->has_both_signs};
    krill_take_premises(numbers->options, space->type, &premises);
    if (system->only_preconditions) premises.factor_memory = 0;
    plan->tried = 0;
    const bool holds = plan->count > 0 && krill_same_premises(&premises, &plan->premises);
    const bool is_unused = has_new_values && krill_needs_statistics(&premises) && !plan->has_served;
    if (holds && !is_unused) {
        if (has_new_values) krill_note_new_values(plan);
        return KRILL_SUCCESS;
    }
    krill_row_statistics statistics = {.coupled = 0};
    if (krill_needs_statistics(&premises)) {
        KRILL_TRY(krill_need_values(system, numbers));
        KRILL_TRY(krill_sample_rows(context, space->type, &system->assembly.pattern,
                                    numbers->values, &statistics));
        numbers->nodes = statistics.nodes;
    }
    *plan = krill_make_plan(&premises, numbers->options, krill_rows_in_all(space),
                            system->matrix.entries_in_all / krill_rank_count(context), &statistics);
    /* New modes are meant for this matrix or its first field, so auto does not pass over them. */
    if (system->has_matrix && system->activations == 0 && numbers->options->precond == KRILL_AUTO &&
        system->hooks->modes.serial != system->hooks->modes_seen && !krill_splits(plan))
        KRILL_TRY(check_modes(system));
    krill_guess_costs(system, plan, numbers);
    return krill_foresee_costs(system, plan, numbers, KRILL_AT_START);
}

/* What nullspace=constant stands for depends on the values. A transposed copy has its original's.
 */
static krill_status review_constant(krill_system *system, krill_numbers *numbers, candidate *next) {
    const krill_space *space = &system->iteration.space;
    if (system->operation != KRILL_AS_IS) return KRILL_SUCCESS;
    const bool is_wanted = numbers->options->nullspace == KRILL_NULLSPACE_CONSTANT;
    const bool is_there = system->null_spaces.constant.dimension > 0;
    next->has_constant = is_wanted != is_there || (is_wanted && next->are_given);
    if (!next->has_constant || !is_wanted) return KRILL_SUCCESS;
    if (!system->has_matrix) return krill_constant_null_space(space, &next->constant);
    KRILL_TRY(krill_need_values(system, numbers));
    const krill_graph graph = graph_of(system, numbers->values);
    return krill_require_floating_regions(space, &graph, &next->constant);
}

/* The load is the last thing that can fail, and fails before it writes. It takes memory for a new
 * layout, which a cheaper choice may leave. */
static krill_status set_up_and_load(krill_system *system, const candidate *next,
                                    krill_numbers *numbers, krill_plan *plan) {
    for (;;) {
        KRILL_TRY(krill_set_up_choice(system, plan, numbers, numbers->options->reuse));
        const krill_status status = KRILL_TOGETHER(system->context, load(system, next));
        const int32_t cheaper =
            status == KRILL_ERROR_MEMORY ? krill_fallback_choice(plan, status) : -1;
        if (cheaper < 0) return status;
        krill_note_unusable(plan, numbers->options, status);
        plan->at = cheaper;
    }
}

static krill_status take(krill_system *system, candidate *next, krill_numbers *numbers) {
    krill_plan plan = system->plan;
    KRILL_TRY(review_constant(system, numbers, next));
    KRILL_TRY(review_plan(system, numbers, next->are_given, &plan));
    KRILL_TRY(next->are_given ? set_up_and_load(system, next, numbers, &plan)
                              : krill_set_up_choice(system, &plan, numbers, KRILL_REUSE_KEEP));
    if (next->are_given && !numbers->were_used && system->computed.kind)
        krill_note_reuse(&system->service, krill_chosen(&plan).precond, KRILL_REUSE_KEEP);
    system->plan = plan;
    if (!next->has_constant) return KRILL_SUCCESS;
    krill_release_null_space(system->context, &system->null_spaces.constant);
    system->null_spaces.constant = next->constant;
    system->null_spaces.is_checked = false;
    return KRILL_SUCCESS;
}

/* For a usual solve. A longer one makes more room. */
static krill_status prepare_history(krill_system *system, const krill_options *options) {
    enum { FEWEST = 127, FOR_EACH_ROW = 4 };
    return krill_reserve_history(system->context, options->maxit,
                                 FEWEST + FOR_EACH_ROW * system->iteration.space.length,
                                 &system->history);
}

static krill_status change(krill_system *system, krill_new_values values,
                           const krill_options *options) {
    krill_context *context = system->context;
    candidate next = {.are_given = values.count > 0, .facts = system->facts};
    if (!krill_keep_vector(&system->iteration.space, &system->saved_x)) return KRILL_ERROR_MEMORY;
    if (next.are_given) KRILL_TRY(examine(system, values, options, &next));
    KRILL_TRY(check_named(system, options, &next));
    if (system->operation == KRILL_AS_IS && !system->only_preconditions)
        KRILL_TRY(prepare_history(system, options));

    krill_numbers numbers = {.options = options, .facts = &next.facts, .values = next.values};
    const krill_status status = take(system, &next, &numbers);
    if (status != KRILL_SUCCESS) {
        krill_release_null_space(context, &next.constant);
        if (numbers.were_used) krill_release_preconditioner(context, &system->computed);
        return status;
    }
    if (options != &system->options) system->options = *options;
    krill_activate_choice(system);
    system->transposed_holds = KRILL_AS_IS;
    return krill_wait(context);
}

krill_status krill_system_change(krill_system *system, krill_new_values values,
                                 const krill_options *options) {
    const krill_status status = change(system, values, options);
    if (status != KRILL_SUCCESS) krill_undo_early_packing(system->context, &system->matrix.square);
    return status;
}

krill_status krill_system_build(krill_system *system, krill_new_values values) {
    krill_context *context = system->context;
    const krill_parts *parts = &system->assembly.parts;
    KRILL_TRY(krill_check_values(values.parts, parts->length[0], parts->name[0]));
    KRILL_TRY(
        krill_choose_rank_layout(context, &system->assembly, values.parts->type, &system->matrix));
    system->has_matrix = true;
    system->transform.matrix = krill_rank_operator(context, &system->matrix);
    system->iteration.space = system->transform.matrix.space;
    if (!krill_keep_vector(&system->iteration.space, &system->inverse_diagonal))
        return KRILL_ERROR_MEMORY;
    return krill_system_change(system, values, &system->options);
}
