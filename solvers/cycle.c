#include "solvers/cycle.h"

#include "src/error.h"
#include "src/ranks/ranks.h"

_Static_assert(sizeof(krill_krylov) <= KRILL_MAILBOX_BYTES, "the state must fit a mailbox");

static krill_status run_unrecorded(const krill_iteration *iteration, int64_t count,
                                   krill_krylov *state) {
    for (int64_t i = 0; i < count; i++) iteration->method->iterate(iteration);
    return krill_fetch(iteration->space.context, state, iteration->state, sizeof *state);
}

static void halt_between_iterations(krill_krylov *state, krill_halt why) {
    state->halt = why;
    state->x_lags = KRILL_NO_LAG;
}

/* The monitor hears of the iteration that halts later, with its true residual. */
static krill_status run_one_by_one(const krill_iteration *iteration, const krill_progress *progress,
                                   int64_t until, krill_krylov *state) {
    while (!state->halt && state->iterations < until) {
        const int64_t before = state->iterations;
        KRILL_TRY(run_unrecorded(iteration, 1, state));
        if (state->iterations == before) continue;
        const double residual = state->measure * state->history_scale;
        krill_log_iteration(progress, state->iterations, residual);
        if (!state->halt && krill_monitor_stops(progress, state->iterations, residual))
            halt_between_iterations(state, KRILL_HALT_STOPPED);
    }
    return KRILL_SUCCESS;
}

static double square(double x) {
    return x * x;
}

/* Whether one more batch is likely to halt, if it gains as the last did. A long iteration costs far
 * more to waste than to wait for, so it gets a margin. */
static bool is_nearly_done(const krill_iteration *iteration, const krill_cycle *cycle,
                           const krill_krylov *state, double squares_before) {
    const double margin = iteration->batch > 1 ? 1 : 8;
    const int64_t restart = iteration->basis.arrays.restart;
    return square(state->measure) * (state->squares / squares_before) <=
               square(margin * state->measure_target) ||
           state->limit - state->iterations <= iteration->batch ||
           (restart > 0 && cycle->iterations + restart - state->iterations <= iteration->batch);
}

/* Keeps a second batch queued, so that the device never waits for the host, except when one more
 * may well do. Such guesses change only the timing. Nothing is queued past iteration `until`. */
static krill_status run_in_batches(const krill_iteration *iteration, const krill_cycle *cycle,
                                   int64_t until, krill_krylov *state) {
    const krill_context *context = iteration->space.context;
    krill_backend *backend = context->backend;
    if (cycle->expected > 0 && cycle->expected < iteration->batch &&
        cycle->expected <= until - state->iterations)
        KRILL_TRY(run_unrecorded(iteration, cycle->expected, state));
    const int64_t batches = (until - state->iterations) / iteration->batch;
    bool nearly_done = iteration->batch == 1;
    for (int64_t queued = 0, seen = 0; !state->halt && seen < batches; seen++) {
        for (; queued <= seen + !nearly_done && queued < batches; queued++) {
            backend->runtime.replay(backend, iteration->recording);
            backend->runtime.post(backend, (int32_t)(queued % KRILL_MAILBOXES), iteration->state,
                                  sizeof *state);
        }
        const double before = state->squares;
        backend->runtime.collect(backend, (int32_t)(seen % KRILL_MAILBOXES), state, sizeof *state);
        KRILL_TRY(krill_device_status(context));
        nearly_done = is_nearly_done(iteration, cycle, state, before);
    }
    if (state->halt || state->iterations >= until) return KRILL_SUCCESS;
    return run_unrecorded(iteration, until - state->iterations, state);
}

static krill_status run_to_halt(const krill_iteration *iteration, const krill_cycle *cycle,
                                krill_krylov *state) {
    for (;;) {
        if (iteration->recording && !krill_is_watched(cycle->progress))
            KRILL_TRY(run_in_batches(iteration, cycle, cycle->pace->next, state));
        else
            KRILL_TRY(run_one_by_one(iteration, cycle->progress, cycle->pace->next, state));
        if (state->halt) return KRILL_SUCCESS;
        bool has_stalled = false;
        KRILL_TRY(
            krill_check_pace(cycle->pace, cycle->progress, cycle->iterations, state, &has_stalled));
        if (has_stalled) {
            halt_between_iterations(state, KRILL_HALT_STALLED);
            return KRILL_SUCCESS;
        }
    }
}

static krill_krylov first_state(const krill_iteration *iteration, const krill_cycle *cycle) {
    krill_context *context = iteration->space.context;
    const krill_options *options = &context->options;
    const double epsilon = krill_epsilon(iteration->space.type);
    const double scale = krill_unit_scale(iteration->space.type, cycle->norm2);
    const double start = cycle->norm2 * scale;
    const bool further = krill_tests_further(options);
    /* Outside epsilon of where it started, either way, the recurrence has no true digit left. */
    return (krill_krylov){.x = cycle->x,
                          .unscale = 1 / scale,
                          .uniform = iteration->preconditioner.uniform,
                          .squares = square(start),
                          .floor_squares = square(start * epsilon),
                          .ceiling_squares = square(
                              fmin(start / epsilon, further ? HUGE_VAL : cycle->ceiling * scale)),
                          .target_squares = further ? 0 : square(cycle->target * scale),
                          .breakdown_squares = square(epsilon),
                          .iterations = cycle->iterations,
                          .least = options->minit,
                          .limit = options->maxit,
                          .norm = options->norm,
                          .largest = further ? krill_fresh_findings(context) : NULL,
                          .measure_target = cycle->target * scale,
                          .measure_ceiling = cycle->ceiling * scale,
                          .change_target = options->dxtol > 0 ? options->dxtol : HUGE_VAL,
                          .history = cycle->progress->history->entries,
                          .history_scale = 1 / (scale * cycle->progress->reference),
                          .history_length = cycle->progress->history->capacity};
}

/* For an iteration that halted before its change in x was measured. */
static krill_status measure_last_change(const krill_iteration *iteration, krill_krylov *state) {
    krill_context *context = iteration->space.context;
    const krill_measure_args args = {iteration->state,
                                     NULL,
                                     iteration->method->direction(iteration),
                                     state->x_lags == KRILL_LAGS_ALPHA ? NULL
                                                                       : iteration->vectors.z,
                                     true,
                                     krill_fresh_findings(context)};
    krill_steps_of(iteration)->measure(context->backend, iteration->space.length, &args);
    krill_findings found;
    KRILL_TRY(krill_fetch(context, &found, args.findings, sizeof found));
    KRILL_TRY(krill_max_over_ranks(context, KRILL_FINDINGS, found.slot));
    state->change = krill_magnitude_noted(found.slot[KRILL_LARGEST_CHANGE]);
    return KRILL_SUCCESS;
}

static void catch_up(const krill_iteration *iteration, const krill_krylov *state, void *x) {
    const double unscale = state->unscale;
    const krill_number alpha = {state->alpha.re * unscale, state->alpha.im * unscale};
    const krill_number omega = {state->omega.re * unscale, state->omega.im * unscale};
    if (state->x_lags != KRILL_NO_LAG)
        krill_run_axpy(&iteration->space, alpha, iteration->method->direction(iteration), x);
    if (state->x_lags == KRILL_LAGS_ALPHA_AND_OMEGA)
        krill_run_axpy(&iteration->space, omega, iteration->vectors.z, x);
}

krill_status krill_run_cycle(const krill_iteration *iteration, const krill_cycle *cycle,
                             krill_krylov *state) {
    const krill_space *space = &iteration->space;
    krill_backend *backend = space->context->backend;
    const krill_options *options = &space->context->options;
    *state = first_state(iteration, cycle);
    backend->runtime.put(backend, iteration->state, state, sizeof *state);
    krill_run_scale(space, 1 / state->unscale, iteration->vectors.r, iteration->vectors.r);
    iteration->method->start(iteration, cycle->breakdowns);
    KRILL_TRY(run_to_halt(iteration, cycle, state));

    if (iteration->method->finish)
        iteration->method->finish(iteration);
    else
        catch_up(iteration, state, cycle->x);
    return options->dxtol > 0 && isinf(state->change) ? measure_last_change(iteration, state)
                                                      : KRILL_SUCCESS;
}
