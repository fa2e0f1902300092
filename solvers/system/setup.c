#include "solvers/system/setup.h"
#include "src/distributed/stream.h"
#include "src/runtime/log.h"

krill_status krill_need_values(krill_system *system, krill_numbers *numbers) {
    if (numbers->values) return KRILL_SUCCESS;
    void *values = NULL;
    KRILL_TRY(krill_unload_rank_values(system->context, &system->matrix, &values));
    numbers->values = values;
    return KRILL_SUCCESS;
}

static krill_subject subject_for(const krill_system *system, const krill_plan *plan,
                                 const krill_numbers *numbers) {
    const krill_choice choice = krill_chosen(plan);
    return (krill_subject){.space = system->iteration.space,
                           .options = numbers->options,
                           .assembly = &system->assembly,
                           .values = numbers->values,
                           .facts = numbers->facts,
                           .modes = krill_modes_for(system, plan),
                           .fields = &system->hooks->fields,
                           .is_definite = choice.method->needs_hermitian,
                           .is_robust = choice.is_robust,
                           .matrix = &system->matrix,
                           .nodes = numbers->nodes,
                           .null_vectors = system->null_spaces.given.vectors,
                           .null_count = system->null_spaces.serving,
                           .nesting = system->nesting,
                           .outer = system};
}

void krill_guess_costs(const krill_system *system, krill_plan *plan, const krill_numbers *numbers) {
    if (plan->exact < 0) return;
    const krill_subject subject = subject_for(system, plan, numbers);
    const krill_forecast guess = plan->choices[plan->exact].precond->guess(
        &subject, (double)plan->rows / krill_rank_count(system->context), (double)plan->entries);
    krill_take_forecast(plan, numbers->options, &guess);
}

krill_status krill_foresee_costs(const krill_system *system, krill_plan *plan,
                                 const krill_numbers *numbers, krill_occasion occasion) {
    if (!krill_needs_forecast(plan, occasion)) return KRILL_SUCCESS;
    const krill_subject subject = subject_for(system, plan, numbers);
    krill_forecast forecast;
    KRILL_TRY(plan->choices[plan->exact].precond->forecast(
        &subject, krill_bound_on_forecast(plan, occasion), &forecast));
    krill_take_forecast(plan, numbers->options, &forecast);
    if (!forecast.is_guess && isfinite(plan->forecast.costs.solve))
        krill_log(&numbers->options->common, KRILL_LOG_SUMMARY,
                  "auto: complete factors would have %.2g entries and take %.2g flops, or as long "
                  "as %.0f Jacobi iterations",
                  forecast.factor_entries, forecast.flops, forecast.costs.solve);
    return KRILL_SUCCESS;
}

static krill_status compute(krill_system *system, const krill_plan *plan, krill_numbers *numbers,
                            int32_t reuse) {
    const krill_choice choice = krill_chosen(plan);
    const krill_options *options = numbers->options;
    const krill_preconditioner_kind *kind = krill_variant_of(choice.precond, options);
    krill_preconditioner *computed = &system->computed;
    if (kind->state_size == 0) {
        krill_release_preconditioner(system->context, computed);
        return KRILL_SUCCESS;
    }
    krill_subject subject = subject_for(system, plan, numbers);
    bool is_unsuited = computed->kind != kind || !kind->suits(computed->state, &subject);
    KRILL_TRY(krill_on_any_rank(system->context, &is_unsuited));
    if (is_unsuited) reuse = KRILL_REUSE_REBUILD;
    if (reuse == KRILL_AUTO) reuse = krill_reuse_for_update(&system->service);
    if (reuse == KRILL_REUSE_KEEP) return KRILL_SUCCESS;

    /* A refresh fails if the old structure cannot hold the new numbers, where a new one may. */
    KRILL_TRY(krill_need_values(system, numbers));
    subject.values = numbers->values;
    numbers->were_used = true;
    if (reuse == KRILL_REUSE_REFRESH) {
        const krill_status status = krill_refresh_preconditioner(computed, &subject);
        if (status == KRILL_ERROR_VALUE && options->reuse == KRILL_AUTO)
            reuse = KRILL_REUSE_REBUILD;
        else
            KRILL_TRY(status);
    }
    if (reuse == KRILL_REUSE_REBUILD)
        KRILL_TRY(krill_build_preconditioner(computed, kind, &subject));
    krill_note_reuse(&system->service, choice.precond, reuse);
    return KRILL_SUCCESS;
}

static krill_status try_choice(krill_system *system, const krill_plan *plan, krill_numbers *numbers,
                               int32_t reuse) {
    const krill_choice choice = krill_chosen(plan);
    KRILL_TRY(compute(system, plan, numbers, reuse));
    if (system->only_preconditions) return KRILL_SUCCESS;
    const int64_t rows = plan->rows / krill_rank_count(system->context);
    system->iteration.restart =
        choice.precond->restart ? choice.precond->restart(numbers->options, rows) : 0;
    return krill_iteration_reserve(&system->iteration, choice.method, numbers->options,
                                   krill_variant_of(choice.precond, numbers->options)->is_diagonal);
}

krill_status krill_set_up_choice(krill_system *system, krill_plan *plan, krill_numbers *numbers,
                                 int32_t reuse) {
    krill_context *context = system->context;
    KRILL_TRY(krill_keep_in_step(context));
    system->is_ready = false;
    for (;;) {
        const krill_status status =
            KRILL_TOGETHER(context, try_choice(system, plan, numbers, reuse));
        const int32_t next = status == KRILL_SUCCESS ? -1 : krill_fallback_choice(plan, status);
        if (next < 0) return status;
        krill_note_unusable(plan, numbers->options, status);
        plan->at = next;
        plan->is_settled = false;
    }
}

static krill_operator preconditioner_of(const krill_system *system) {
    const krill_space *space = &system->iteration.space;
    const krill_preconditioner *computed = &system->computed;
    if (computed->kind) return computed->kind->as_operator(computed->state, space);
    return system->choice.precond->as_operator(
        &(krill_at_hand){&system->facts, system->inverse_diagonal, &system->hooks->preconditioner},
        space);
}

static bool same_work(const krill_captured_work *a, const krill_captured_work *b) {
    return a->values == b->values && a->method == b->method && a->precond == b->precond &&
           a->max_blocks == b->max_blocks && a->builds == b->builds && a->bases == b->bases &&
           a->norm == b->norm && a->bounds_change == b->bounds_change &&
           krill_same_terms(&a->terms, &b->terms);
}

void krill_follow_transform(krill_system *system) {
    krill_iteration *iteration = &system->iteration;
    const krill_options *options = &system->options;
    iteration->matrix = krill_transformed_matrix(&system->transform);
    iteration->preconditioner = krill_transformed_preconditioner(&system->transform);
    const krill_captured_work work = {.values = system->matrix.square.in_use.values,
                                      .method = system->choice.method,
                                      .precond = system->choice.precond,
                                      .max_blocks = system->context->options.max_blocks,
                                      .builds = system->computed.builds,
                                      .bases = iteration->basis.serial,
                                      .norm = options->norm,
                                      .bounds_change = options->dxtol > 0,
                                      .terms = system->transform.terms};
    bool has_changed = !same_work(&work, &system->captured);
    system->captured = work;
    if (system->only_preconditions) return;
    /* Ranks capture together. A failure stays with the context, and leaves no graph. */
    if (krill_orders_on_stream(system->context) &&
        krill_on_any_rank(system->context, &has_changed) != KRILL_SUCCESS)
        has_changed = true;
    if (has_changed) krill_capture_iterations(iteration);
}

void krill_activate_choice(krill_system *system) {
    krill_iteration *iteration = &system->iteration;
    system->choice = krill_chosen(&system->plan);
    if (!system->choice.method->restarts && iteration->basis.arrays.v)
        krill_release_basis(system->context, &iteration->basis);
    iteration->method = system->choice.method;
    iteration->options = &system->options;
    system->transform.preconditioner = preconditioner_of(system);
    system->transform.terms.sizes = system->equations.sizes;
    krill_follow_transform(system);
    system->activations++;
    system->is_ready = true;
}

krill_status krill_renew_choice(krill_system *system, int32_t reuse) {
    krill_context *context = system->context;
    krill_numbers numbers = {.options = &system->options, .facts = &system->facts};
    const krill_status status = krill_set_up_choice(system, &system->plan, &numbers, reuse);
    krill_give_back(context, numbers.values);
    KRILL_TRY(status);
    const bool is_another = krill_chosen(&system->plan).precond != system->choice.precond;
    krill_activate_choice(system);
    if (is_another) {
        system->last_iterations = 0;
        krill_pool_trim(&context->host.pool);
        krill_pool_trim(&context->device.pool);
    }
    return krill_device_status(context);
}

krill_status krill_make_ready(krill_system *system) {
    system->plan.tried = 0;
    return system->is_ready ? KRILL_SUCCESS : krill_renew_choice(system, KRILL_REUSE_KEEP);
}
