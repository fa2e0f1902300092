#include "solvers/iteration.h"

#include "src/error.h"
#include "src/log.h"

#include <inttypes.h>

/* Iterations in a recording. More would waste more launches after the halt; fewer would spend more
 * on the gaps between replays. */
enum { BATCH = 8 };

_Static_assert(sizeof(krill_krylov) <= KRILL_MAILBOX_BYTES, "the state must fit a mailbox");

krill_status krill_iteration_reserve(krill_iteration *iteration, const krill_method *method,
                                     bool diagonal_preconditioner) {
    if (!iteration->state)
        iteration->state = krill_keep(iteration->space.context, 1, sizeof *iteration->state);
    return iteration->state && method->allocate(iteration, diagonal_preconditioner)
               ? KRILL_SUCCESS
               : KRILL_ERROR_MEMORY;
}

void krill_iteration_discard(krill_iteration *iteration) {
    if (!iteration->recording) return;
    krill_backend *backend = iteration->space.context->backend;
    backend->runtime.discard(backend, iteration->recording);
    iteration->recording = NULL;
}

void krill_iteration_record(krill_iteration *iteration) {
    const krill_context *context = iteration->space.context;
    krill_backend *backend = context->backend;
    krill_iteration_discard(iteration);
    if (!backend->runtime.begin_recording || context->sum_over_ranks) return;
    backend->runtime.begin_recording(backend);
    for (int32_t i = 0; i < BATCH; i++) iteration->method->iterate(iteration);
    iteration->recording = backend->runtime.end_recording(backend);
}

static krill_status run_one_by_one(const krill_iteration *iteration, const krill_cycle *cycle,
                                   krill_krylov *state) {
    krill_context *context = iteration->space.context;
    while (!state->halt) {
        const int64_t before = state->iterations;
        iteration->method->iterate(iteration);
        KRILL_TRY(krill_fetch(context, state, iteration->state, sizeof *state));
        if (state->iterations > before)
            krill_log(&context->options, KRILL_LOG_ITERATIONS,
                      "iteration %" PRId64 ": residual %.6e", state->iterations,
                      sqrt(state->squares) * (state->unscale / cycle->reference));
    }
    return KRILL_SUCCESS;
}

/* Keeps a second batch queued, so that the device never waits for the host, except when the last
 * batch's progress suggests that one more will do. That guess changes only the timing. */
static krill_status run_in_batches(const krill_iteration *iteration, krill_krylov *state) {
    const krill_context *context = iteration->space.context;
    krill_backend *backend = context->backend;
    bool nearly_done = false;
    for (int64_t queued = 0, seen = 0; !state->halt; seen++) {
        for (; queued <= seen + !nearly_done; queued++) {
            backend->runtime.replay(backend, iteration->recording);
            backend->runtime.post(backend, (int32_t)(queued % KRILL_MAILBOXES), iteration->state,
                                  sizeof *state);
        }
        const double before = state->squares;
        backend->runtime.collect(backend, (int32_t)(seen % KRILL_MAILBOXES), state, sizeof *state);
        KRILL_TRY(krill_device_status(context));
        nearly_done = state->squares * (state->squares / before) <= state->target_squares ||
                      state->limit - state->iterations <= BATCH;
    }
    return KRILL_SUCCESS;
}

static double square(double x) {
    return x * x;
}

krill_status krill_iteration_run(const krill_iteration *iteration, const krill_cycle *cycle,
                                 krill_krylov *state) {
    const krill_space *space = &iteration->space;
    krill_backend *backend = space->context->backend;
    const double epsilon = krill_epsilon(space->type);
    const double scale = krill_unit_scale(space->type, cycle->residual);
    const double start = cycle->residual * scale;
    /* Outside epsilon of where it started, either way, the recurrence has no true digit left. */
    *state = (krill_krylov){.x = cycle->x,
                            .unscale = 1 / scale,
                            .uniform = iteration->preconditioner.uniform,
                            .squares = square(start),
                            .target_squares = square(fmax(cycle->target * scale, start * epsilon)),
                            .ceiling_squares = square(start / epsilon),
                            .breakdown_squares = square(epsilon),
                            .iterations = cycle->iterations,
                            .limit = cycle->limit};
    backend->runtime.copy(backend, iteration->state, state, sizeof *state);
    krill_run_scale(space, scale, iteration->vectors.r, iteration->vectors.r);
    iteration->method->start(iteration, cycle->breakdowns);

    const krill_options *options = &space->context->options;
    if (iteration->recording && options->log < KRILL_LOG_ITERATIONS && !options->debug)
        KRILL_TRY(run_in_batches(iteration, state));
    else
        KRILL_TRY(run_one_by_one(iteration, cycle, state));

    if (state->x_lags)
        krill_run_axpy(
            space,
            (krill_number){state->alpha.re * state->unscale, state->alpha.im * state->unscale},
            iteration->method->direction(iteration), cycle->x);
    return KRILL_SUCCESS;
}
