#include "solvers/krylov/recurrence.h"

#include "src/distributed/stream.h"
#include "src/runtime/error.h"

_Static_assert(sizeof(krill_krylov) <= KRILL_MAILBOX_BYTES, "the state must fit a mailbox");

/* A residual that stops falling for so many iterations may have met the part of b that a singular
 * matrix cannot reach. The longer wait is for cheap iterations. Until it has fallen this far, a
 * plateau is common in any solve. */
static const double FALL_BEFORE_PAUSE = 0.1;
enum { SHORT_PLATEAU = 8, LONG_PLATEAU = 32 };

static krill_status run_directly(krill_iteration *iteration, int64_t count, krill_krylov *state) {
    for (int64_t i = 0; i < count; i++) iteration->method->iterate(iteration);
    return krill_fetch(iteration->space.context, state, iteration->state, sizeof *state);
}

static void halt_between_iterations(krill_krylov *state, krill_halt why) {
    state->halt = why;
    state->x_lags = KRILL_NO_LAG;
}

/* The monitor hears of the iteration that halts later, with its true residual. */
static krill_status run_one_by_one(krill_iteration *iteration, const krill_progress *progress,
                                   int64_t until, krill_krylov *state) {
    while (!state->halt && state->iterations < until) {
        const int64_t before = state->iterations;
        KRILL_TRY(run_directly(iteration, 1, state));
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
static bool is_nearly_done(krill_iteration *iteration, const krill_recurrence *run,
                           const krill_krylov *state, double squares_before) {
    const double margin = iteration->batch > 1 ? 1 : 8;
    const int64_t restart = iteration->basis.arrays.restart;
    return square(state->measure) * (state->squares / squares_before) <=
               square(margin * state->measure_target) ||
           state->limit - state->iterations <= iteration->batch ||
           (restart > 0 && run->iterations + restart - state->iterations <= iteration->batch);
}

/* Keeps a second batch queued, so that the device never waits for the host, except when one more
 * may well do. Such guesses change only the timing. Nothing is queued past iteration `until`. */
static krill_status launch_batches(krill_iteration *iteration, const krill_recurrence *run,
                                   int64_t until, krill_krylov *state) {
    krill_context *context = iteration->space.context;
    krill_backend *backend = context->backend;
    const int64_t batches = (until - state->iterations) / iteration->batch;
    bool nearly_done = iteration->batch == 1;
    for (int64_t queued = 0, seen = 0; !state->halt && seen < batches; seen++) {
        for (; queued <= seen + !nearly_done && queued < batches; queued++) {
            backend->runtime.launch_graph(backend, iteration->graph);
            backend->runtime.post(backend, (int32_t)(queued % KRILL_MAILBOXES), iteration->state,
                                  sizeof *state);
        }
        const double before = state->squares;
        KRILL_TRY(krill_collect_from_graphs(context, (int32_t)(seen % KRILL_MAILBOXES), state,
                                            sizeof *state));
        nearly_done = is_nearly_done(iteration, run, state, before);
    }
    return KRILL_SUCCESS;
}

/* Across ranks, an iteration outside a graph waits for the host, and so is no short cut. */
static krill_status run_in_batches(krill_iteration *iteration, const krill_recurrence *run,
                                   int64_t until, krill_krylov *state) {
    krill_context *context = iteration->space.context;
    if (!context->ranks && run->expected > 0 && run->expected < iteration->batch &&
        run->expected <= until - state->iterations)
        KRILL_TRY(run_directly(iteration, run->expected, state));
    KRILL_TRY(krill_end_graphs(context, launch_batches(iteration, run, until, state)));
    if (state->halt || state->iterations >= until) return KRILL_SUCCESS;
    return run_directly(iteration, until - state->iterations, state);
}

/* Gives the last iteration that the history has room for, after making more if it is full. */
static krill_status follow_history(krill_iteration *iteration, const krill_progress *progress,
                                   krill_krylov *state, int64_t *last) {
    enum { GROWTH = 4 };
    krill_history *history = progress->history;
    const int64_t maxit = iteration->options->maxit;
    if (state->iterations >= history->capacity - 1)
        KRILL_TRY(
            krill_reserve_history(progress->context, maxit, GROWTH * history->capacity, history));
    const bool is_final = history->capacity > maxit || history->capacity == KRILL_LONGEST_HISTORY;
    *last = is_final ? INT64_MAX : history->capacity - 1;
    if (state->history_length == history->capacity) return KRILL_SUCCESS;
    state->history = history->entries;
    state->history_length = history->capacity;
    krill_backend *backend = progress->context->backend;
    backend->runtime.put(backend, iteration->state, state, sizeof *state);
    return KRILL_SUCCESS;
}

krill_status krill_review_recurrence(krill_iteration *iteration, const krill_recurrence *run,
                                     krill_krylov *state, int64_t *until) {
    bool has_stalled = false;
    if (state->iterations >= run->pace->next)
        KRILL_TRY(krill_check_pace(run->pace, run->progress, run->iterations, state, &has_stalled));
    if (has_stalled) {
        halt_between_iterations(state, KRILL_HALT_STALLED);
        return KRILL_SUCCESS;
    }
    KRILL_TRY(follow_history(iteration, run->progress, state, until));
    if (run->pace->next < *until) *until = run->pace->next;
    return KRILL_SUCCESS;
}

void krill_open_recurrence(krill_iteration *iteration, const krill_recurrence *run) {
    if (run->opening == KRILL_STARTS) iteration->method->start(iteration, run->breakdowns);
    if (run->opening == KRILL_RESUMES) iteration->method->resume(iteration);
}

krill_status krill_run_recurrence(krill_iteration *iteration, const krill_recurrence *run,
                                  krill_krylov *state) {
    krill_open_recurrence(iteration, run);
    while (!state->halt) {
        int64_t until = 0;
        KRILL_TRY(krill_review_recurrence(iteration, run, state, &until));
        bool has_graph = iteration->graph && !krill_is_watched(run->progress) && !state->halt;
        KRILL_TRY(krill_begin_graphs(iteration->space.context, &has_graph));
        if (has_graph)
            KRILL_TRY(run_in_batches(iteration, run, until, state));
        else
            KRILL_TRY(run_one_by_one(iteration, run->progress, until, state));
    }
    return KRILL_SUCCESS;
}

static void take_target(krill_iteration *iteration, const krill_recurrence *run,
                        krill_krylov *state) {
    krill_context *context = iteration->space.context;
    const bool further = krill_tests_further(iteration->options);
    state->x = run->correction ? run->correction : run->x;
    state->measure_target = run->target / state->unscale;
    state->target_squares = further ? 0 : square(state->measure_target);
    state->largest = further ? krill_zeroed_maxima(context) : NULL;
}

static krill_krylov first_state(krill_iteration *iteration, const krill_recurrence *run) {
    const krill_options *options = iteration->options;
    const double epsilon = krill_epsilon(iteration->space.type);
    const double scale = krill_unit_scale(iteration->space.type, run->norm2);
    const double start = run->norm2 * scale;
    const double ceiling = krill_tests_further(options) ? HUGE_VAL : run->ceiling * scale;
    /* Outside epsilon of where it started, either way, the recurrence has no true digit left. */
    return (krill_krylov){.unscale = 1 / scale,
                          .uniform = iteration->preconditioner.uniform,
                          .squares = square(start),
                          .floor_squares = square(start * epsilon),
                          .ceiling_squares = square(fmin(start / epsilon, ceiling)),
                          .breakdown_squares = square(epsilon),
                          .iterations = run->iterations,
                          .least = options->minit,
                          .limit = options->maxit,
                          .lowest_squares = square(start),
                          .pause_squares = square(start * FALL_BEFORE_PAUSE),
                          .began = run->iterations,
                          .lowest_at = run->iterations,
                          .patience =
                              iteration->preconditioner.is_diagonal ? LONG_PLATEAU : SHORT_PLATEAU,
                          .norm = options->norm,
                          .takes_either = krill_takes_either(options),
                          .measure_ceiling = run->ceiling * scale,
                          .change = HUGE_VAL,
                          .change_target = options->dxtol > 0 ? options->dxtol : HUGE_VAL,
                          .history = run->progress->history->entries,
                          .history_scale = 1 / (scale * run->reference),
                          .history_length = run->progress->history->capacity};
}

static krill_number times(double factor, krill_number a) {
    return (krill_number){factor * a.re, factor * a.im};
}

/* Where the last iteration's move is gone, that of the whole run stands for it. */
void krill_end_recurrence(krill_iteration *iteration, const krill_recurrence *run,
                          const krill_krylov *state) {
    const krill_space *space = &iteration->space;
    const krill_method *method = iteration->method;
    const bool has_move = state->x_lags != KRILL_NO_LAG &&
                          (state->halt != KRILL_HALT_RESTART || iteration->options->dxtol > 0);
    if (method->finish) method->finish(iteration, has_move);
    const krill_end_run_args args = {
        .alpha = has_move ? times(state->unscale, state->alpha) : (krill_number){1, 0},
        .omega = times(state->unscale, state->omega),
        .direction = has_move ? method->direction(iteration) : run->correction,
        .z = state->x_lags == KRILL_LAGS_ALPHA_AND_OMEGA ? iteration->vectors.z : NULL,
        .lags = has_move && !method->finish,
        .correction = run->correction,
        .x = run->x,
        .maxima = krill_zeroed_maxima(space->context)};
    krill_verify_kernels_of(space)->end_run(space->context->backend, space->length, &args);
}

bool krill_can_resume(krill_iteration *iteration, const krill_krylov *state) {
    return state->halt == KRILL_HALT_PLATEAU ||
           (state->halt == KRILL_HALT_SMALL && iteration->method->resume &&
            state->squares > state->floor_squares && state->iterations < state->limit);
}

static void wake_state(krill_krylov *state) {
    if (state->halt == KRILL_HALT_PLATEAU) {
        state->patience = 2 * (state->iterations - state->lowest_at);
        state->pause_squares = HUGE_VAL;
    }
    state->halt = KRILL_RUNNING;
    state->x_lags = KRILL_NO_LAG;
    state->alpha = (krill_number){0, 0};
}

void krill_begin_recurrence(krill_iteration *iteration, const krill_recurrence *run,
                            krill_krylov *state) {
    const krill_space *space = &iteration->space;
    krill_backend *backend = space->context->backend;
    if (run->opening == KRILL_STARTS)
        *state = first_state(iteration, run);
    else
        wake_state(state);
    take_target(iteration, run, state);
    backend->runtime.put(backend, iteration->state, state, sizeof *state);
    if (run->opening == KRILL_STARTS)
        krill_verify_kernels_of(space)->begin_run(
            backend, space->length,
            &(krill_begin_run_args){.from = run->residual,
                                    .factor = 1 / state->unscale,
                                    .to = iteration->vectors.r,
                                    .correction = run->correction});
    else if (run->correction)
        krill_run_zero(space, run->correction);
}
