#include "solvers/krylov/operations.h"

#include "src/distributed/stream.h"
#include "src/distributed/totals.h"

#include <string.h>

const krill_krylov_kernels *krill_steps_of(krill_iteration *iteration) {
    return &iteration->space.context->backend->krylov[iteration->space.type];
}

static bool is_due(const krill_iteration *iteration) {
    return !iteration->stage || iteration->stage->reached == iteration->stage->due;
}

/* In lockstep, an operator is left to be applied to all members. Returns whether it is. */
static bool ends_stage(const krill_iteration *iteration, bool multiplies, const void *x, void *y) {
    krill_stage_of_work *stage = iteration->stage;
    if (!stage) return false;
    if (is_due(iteration))
        *stage = (krill_stage_of_work){stage->due, stage->reached, multiplies, x, y};
    stage->reached++;
    return true;
}

void krill_set(krill_iteration *iteration, void *y, const void *x) {
    if (!is_due(iteration)) return;
    if (x)
        krill_run_copy(&iteration->space, x, y);
    else
        krill_run_zero(&iteration->space, y);
}

void krill_set_hashed(krill_iteration *iteration, void *y, uint64_t seed) {
    const krill_space *space = &iteration->space;
    if (is_due(iteration))
        krill_vector_kernels_of(space)->fill_hashed(space->context->backend, space->length,
                                                    &(krill_fill_hashed_args){seed, y});
}

void krill_precondition(krill_iteration *iteration, const void *x, void *y) {
    if (iteration->preconditioner.is_diagonal ? !is_due(iteration)
                                              : ends_stage(iteration, false, x, y))
        return;
    krill_operator preconditioner = iteration->preconditioner;
    preconditioner.skip = &iteration->state->halt;
    if (preconditioner.is_diagonal)
        krill_steps_of(iteration)->apply_diagonal(
            iteration->space.context->backend, iteration->space.length,
            &(krill_apply_diagonal_args){iteration->state, preconditioner.diagonal, x, y,
                                         iteration->method->bears_both_signs});
    else
        preconditioner.apply(&preconditioner, x, y);
}

void krill_compute(krill_iteration *iteration, size_t count, const krill_assignment *assignments) {
    if (!is_due(iteration)) return;
    krill_compute_args args = {
        .krylov = iteration->state, .scalars = iteration->scalars, .count = (int32_t)count};
    memcpy(args.assignments, assignments, count * sizeof *assignments);
    krill_steps_of(iteration)->compute(iteration->space.context->backend, 1, &args);
}

void krill_combine(krill_iteration *iteration, void *y, void *former,
                   const krill_term terms[KRILL_TERMS]) {
    if (!is_due(iteration)) return;
    const krill_combine_terms_args args = {
        iteration->state, iteration->scalars, {terms[0], terms[1], terms[2]}, y, former};
    krill_steps_of(iteration)->combine_terms(iteration->space.context->backend,
                                             iteration->space.length, &args);
}

void krill_take_step(krill_iteration *iteration, const void *direction) {
    krill_test_further(iteration, direction, NULL);
    KRILL_COMBINE(iteration, NULL, {1, KRILL_STEP, direction});
}

/* Across ranks, a test of the residual shares the reduction that follows it. What runs in between
 * leaves x and r alone, so a halt only finds it wasted. */
static bool is_deferred(const krill_context *context, krill_step step) {
    return context->ranks && (step == KRILL_CG_TEST || step == KRILL_BICGSTAB_HALF_TEST);
}

/* Those of a deferred step, then those of the reduction that it shares. */
static double *paired_sums(const krill_iteration *iteration) {
    const krill_context *context = iteration->space.context;
    return context->ranks->is_capturing ? krill_place_of_step_sums(context)
                                        : iteration->paired_sums;
}

/* On one rank the kernel runs the step itself. On several, the step waits for the total. */
static krill_outcome outcome_for(krill_iteration *iteration, krill_step step) {
    const krill_context *context = iteration->space.context;
    if (!context->ranks)
        return (krill_outcome){context->results->sums[0], iteration->state, (int32_t)step};
    return (krill_outcome){paired_sums(iteration) + (is_deferred(context, step) ? 0 : KRILL_SUMS),
                           iteration->state, KRILL_NO_STEP};
}

static void advance(krill_iteration *iteration, krill_advance_args args) {
    args.krylov = iteration->state;
    args.team_bits = args.all.team_bits;
    krill_steps_of(iteration)->advance(iteration->space.context->backend, 1, &args);
}

static void conclude(krill_iteration *iteration, krill_step step) {
    krill_context *context = iteration->space.context;
    if (!context->ranks || step == KRILL_NO_STEP) return;
    if (is_deferred(context, step)) {
        iteration->deferred_step = (int32_t)step;
        return;
    }
    krill_advance_args args = {.steps = {iteration->deferred_step, (int32_t)step},
                               .sums = iteration->paired_sums};
    const int32_t unused = iteration->deferred_step == KRILL_NO_STEP ? KRILL_SUMS : 0;
    if (context->ranks->is_capturing)
        args.all = krill_stream_step_sums(context);
    else
        krill_sum_in_place(context, iteration->paired_sums + unused, KRILL_STEP_SUMS - unused);
    advance(iteration, args);
    iteration->deferred_step = KRILL_NO_STEP;
}

void krill_dot_then(krill_iteration *iteration, const void *x, const void *y, krill_step step) {
    if (!is_due(iteration)) return;
    const krill_space *space = &iteration->space;
    const krill_dot_args args = {x, y, outcome_for(iteration, step)};
    krill_vector_kernels_of(space)->dot(space->context->backend, space->length, &args);
    conclude(iteration, step);
}

void krill_multiply_then(krill_iteration *iteration, const void *x, void *y, const void *with,
                         krill_step step) {
    if (ends_stage(iteration, true, x, y)) {
        krill_dot_then(iteration, with, y, step);
        return;
    }
    const krill_outcome outcome = outcome_for(iteration, step);
    iteration->matrix.apply_and_dot(&iteration->matrix, x, y, with, &outcome);
    conclude(iteration, step);
}

void krill_precondition_then(krill_iteration *iteration, const void *x, void *y, krill_step step) {
    const krill_operator *preconditioner = &iteration->preconditioner;
    if (!preconditioner->apply_and_dot || iteration->stage) {
        krill_precondition(iteration, x, y);
        krill_dot_then(iteration, x, y, step);
        return;
    }
    const krill_outcome outcome = outcome_for(iteration, step);
    preconditioner->apply_and_dot(preconditioner, x, y, x, &outcome);
    conclude(iteration, step);
}

void krill_fused_then(krill_iteration *iteration, krill_fused_kernel *kernel, krill_step step) {
    if (!is_due(iteration)) return;
    const krill_operator *preconditioner = &iteration->preconditioner;
    const krill_fused_args args = {iteration->vectors, preconditioner->is_diagonal,
                                   preconditioner->diagonal, outcome_for(iteration, step)};
    kernel(iteration->space.context->backend, iteration->space.length, &args);
    conclude(iteration, step);
}

void krill_test_further(krill_iteration *iteration, const void *direction, const void *z) {
    if (!is_due(iteration)) return;
    const krill_space *space = &iteration->space;
    krill_context *context = space->context;
    const krill_options *options = iteration->options;
    if (!krill_tests_further(options)) return;
    const void *r = iteration->vectors.r;
    const krill_measure_args args = {
        iteration->state, options->norm == KRILL_IN_NORM_MAX ? r : NULL,
        options->dxtol > 0 ? direction : NULL, z, context->results->maxima};
    if (args.r || args.direction)
        krill_steps_of(iteration)->measure(context->backend, space->length, &args);

    /* Across ranks, one reduction takes the 1-norm and the largest magnitudes. */
    const bool has_sum = options->norm == KRILL_IN_NORM_1;
    const krill_outcome outcome = {context->results->sums[1], iteration->state,
                                   context->ranks ? KRILL_NO_STEP : KRILL_TEST_MEASURES};
    if (has_sum)
        krill_vector_kernels_of(space)->norm1(context->backend, space->length,
                                              &(krill_norm1_args){r, outcome});
    krill_join_results_in_place(context, has_sum ? KRILL_SUMS + 1 : 0,
                                args.r || args.direction ? KRILL_LARGEST_CHANGE + 1 : 0);
    if (context->ranks || !has_sum)
        advance(iteration, (krill_advance_args){.steps = {KRILL_NO_STEP, KRILL_TEST_MEASURES},
                                                .sums = context->results->sums[0]});
}
