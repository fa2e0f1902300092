#include "solvers/stopping.h"

#include "src/error.h"

/* A run of the recurrence is fruitless if it does not bring the true residual this far below the
 * best so far. So many in a row end the solve. A run cut short by a breakdown gets more tries,
 * since BiCGStab's residual often rises before it falls. */
static const double PROGRESS = 0.9;
enum { FRUITLESS_RUNS = 3, FRUITLESS_BREAKDOWNS = 10 };

/* GMRES restarts often, and its residual never rises in the 2-norm, so far less is progress. */
static const double PROGRESS_OF_RESTART = 1 - 1e-4;

/* After a run that claimed too much, the next aims this far below the tolerance. */
static const double SAFETY = 0.5;

/* What is left of b within this many roundings of its null part is no more than rounding. */
enum { ROUNDINGS_OF_NULL_PART = 4 };

#define GO_ON ((krill_reason)0)

/* How the runs so far have gone. */
typedef struct course {
    int32_t halt; /* of the latest */
    int32_t fruitless;
    bool exhausted;          /* the recurrence had nothing left to work on */
    double best, best_norm2; /* true residuals */
    double useless; /* one that leaves x no true digit, however many runs it took to grow */
} course;

static krill_reason judge(const krill_verdict *verdict, const course *runs,
                          const krill_options *options) {
    if (!isfinite(verdict->residual) || !isfinite(verdict->b_norm)) return KRILL_REASON_NON_FINITE;
    const bool has_settled = verdict->iterations >= options->minit &&
                             (options->dxtol == 0 || verdict->change <= options->dxtol);
    if (verdict->residual <= verdict->tolerance &&
        (has_settled || verdict->residual == 0 || runs->exhausted))
        return KRILL_REASON_CONVERGED;
    if (verdict->is_stopped) return KRILL_REASON_STOPPED;
    if (verdict->indefinite && runs->halt != KRILL_HALT_SMALL) return KRILL_REASON_INDEFINITE;
    if (runs->halt == KRILL_HALT_NON_FINITE) return KRILL_REASON_NON_FINITE;
    if (runs->halt == KRILL_HALT_DIVERGED || verdict->residual > runs->useless)
        return KRILL_REASON_DIVERGED;
    if (verdict->iterations >= options->maxit) return KRILL_REASON_MAX_ITERATIONS;
    if (runs->halt == KRILL_HALT_STALLED) return KRILL_REASON_STAGNATED;
    if (runs->halt == KRILL_HALT_BREAKDOWN)
        return runs->fruitless >= FRUITLESS_BREAKDOWNS ? KRILL_REASON_BREAKDOWN : GO_ON;
    return runs->fruitless >= FRUITLESS_RUNS ? KRILL_REASON_STAGNATED : GO_ON;
}

static krill_status norm_of(const krill_space *space, int32_t kind, const void *vector,
                            double *norm) {
    return krill_fetch_norms(space, (krill_test_norm)kind, 1, &vector, norm);
}

/* Sets r to b - Ax, after taking any null part out of x. */
static krill_status find_residual(const krill_problem *problem) {
    const krill_iteration *iteration = problem->iteration;
    KRILL_TRY(krill_remove_null_part(&iteration->space, &problem->null_space, problem->x, NULL));
    iteration->matrix.residual(&iteration->matrix, problem->x, problem->b, iteration->vectors.r);
    return KRILL_SUCCESS;
}

/* Replaces the problem's b by a copy with no null part. */
static krill_status make_consistent(krill_problem *problem, double *removed) {
    const krill_space *space = &problem->iteration->space;
    void *b = krill_borrow(space->context, space->length, krill_element_size(space));
    if (!b) return KRILL_ERROR_MEMORY;
    krill_run_copy(space, problem->b, b);
    double null_part = 0;
    double norms[2];
    KRILL_TRY(krill_remove_null_part(space, &problem->null_space, b, &null_part));
    KRILL_TRY(krill_fetch_norms(space, KRILL_IN_NORM_2, 2, (const void *[]){problem->b, b}, norms));
    if (isfinite(norms[0]) &&
        norms[1] <= ROUNDINGS_OF_NULL_PART * krill_epsilon(space->type) * null_part)
        krill_run_zero(space, b);
    *removed = null_part > 0 ? null_part / norms[0] : 0;
    problem->b = b;
    return KRILL_SUCCESS;
}

/* Sets r, the norms of r and b, and the tolerance. */
static krill_status measure_guess(krill_problem *problem, krill_verdict *verdict) {
    const krill_space *space = &problem->iteration->space;
    const krill_options *options = &space->context->options;
    void *r = problem->iteration->vectors.r;
    *verdict = (krill_verdict){.change = HUGE_VAL};
    if (problem->null_space.count > 0) KRILL_TRY(make_consistent(problem, &verdict->removed));

    const bool from_zero = options->guess == KRILL_GUESS_ZERO;
    if (from_zero)
        krill_run_copy(space, problem->b, r);
    else
        KRILL_TRY(find_residual(problem));
    double norms[2] = {0, 0};
    KRILL_TRY(krill_fetch_norms(space, (krill_test_norm)options->norm, from_zero ? 1 : 2,
                                (const void *[]){problem->b, r}, norms));
    const bool zeroed = from_zero || norms[0] == 0;
    if (zeroed) krill_run_zero(space, problem->x);

    verdict->b_norm = norms[0];
    verdict->residual = verdict->initial_residual = norms[zeroed ? 0 : 1];
    const double default_rtol = krill_is_single(space->type) ? 1e-5 : 1e-8;
    const double reference =
        options->relative_to == KRILL_RELATIVE_TO_R0 ? verdict->residual : verdict->b_norm;
    verdict->tolerance =
        fmax((options->rtol < 0 ? default_rtol : options->rtol) * reference, options->atol);
    problem->progress.reference = verdict->b_norm == 0 ? 1 : verdict->b_norm;
    return KRILL_SUCCESS;
}

/* Takes out of r what the recurrence must not see, and gives the 2-norm of the rest. Fixed rows are
 * solved outright, so that CG never meets their sign, which may be the opposite of the others'. */
static krill_status ready_residual(const krill_problem *problem, double residual, double *norm2) {
    const krill_space *space = &problem->iteration->space;
    krill_backend *backend = space->context->backend;
    void *r = problem->iteration->vectors.r;
    if (problem->fixed_rows) {
        const krill_survey_kernels *kernels = &backend->survey[space->type];
        kernels->settle_fixed_rows(
            backend, space->length,
            &(krill_settle_fixed_rows_args){problem->fixed_rows, r, problem->x});
        KRILL_TRY(find_residual(problem));
        kernels->settle_fixed_rows(backend, space->length,
                                   &(krill_settle_fixed_rows_args){problem->fixed_rows, r, NULL});
    }
    KRILL_TRY(krill_remove_null_part(space, &problem->null_space, r, NULL));
    *norm2 = residual;
    const bool is_known = !problem->fixed_rows && problem->null_space.count == 0 &&
                          space->context->options.norm == KRILL_IN_NORM_2;
    return is_known ? KRILL_SUCCESS : norm_of(space, KRILL_IN_NORM_2, r, norm2);
}

static krill_status run_and_verify(const krill_problem *problem, krill_cycle *cycle, course *runs,
                                   krill_verdict *verdict) {
    const krill_iteration *iteration = problem->iteration;
    krill_krylov state = {.halt = KRILL_HALT_SMALL, .iterations = verdict->iterations};
    cycle->iterations = verdict->iterations;
    KRILL_TRY(ready_residual(problem, verdict->residual, &cycle->norm2));
    runs->exhausted = cycle->norm2 == 0;
    if (!runs->exhausted) KRILL_TRY(krill_run_cycle(iteration, cycle, &state));
    KRILL_TRY(find_residual(problem));
    KRILL_TRY(norm_of(&iteration->space, iteration->space.context->options.norm,
                      iteration->vectors.r, &verdict->residual));

    const bool advanced = state.iterations > verdict->iterations;
    const double relative = verdict->residual / problem->progress.reference;
    krill_note_true_residual(&problem->progress, state.iterations, relative);
    runs->halt = state.halt;
    /* The monitor has heard of an iteration after which the host halted. */
    verdict->is_stopped = state.halt == KRILL_HALT_STOPPED ||
                          (advanced && state.halt != KRILL_HALT_STALLED &&
                           krill_monitor_stops(&problem->progress, state.iterations, relative));
    verdict->iterations = state.iterations;
    verdict->indefinite = verdict->indefinite || state.indefinite;
    if (advanced) verdict->change = state.change;
    return KRILL_SUCCESS;
}

/* Counts the latest run as fruitless, or starts that count again. */
static krill_status weigh_run(const krill_problem *problem, const krill_cycle *cycle,
                              const krill_verdict *verdict, course *runs) {
    const krill_iteration *iteration = problem->iteration;
    const krill_options *options = &iteration->space.context->options;
    bool gains = verdict->residual < PROGRESS * runs->best;
    runs->best = fmin(runs->best, verdict->residual);
    runs->best_norm2 = fmin(runs->best_norm2, cycle->norm2);
    if (runs->halt == KRILL_HALT_RESTART) {
        double norm2 = verdict->residual;
        if (options->norm != KRILL_IN_NORM_2)
            KRILL_TRY(norm_of(&iteration->space, KRILL_IN_NORM_2, iteration->vectors.r, &norm2));
        gains = norm2 < PROGRESS_OF_RESTART * runs->best_norm2;
    }
    const bool nears_minit =
        verdict->iterations > cycle->iterations && verdict->iterations < options->minit;
    runs->fruitless = gains || nears_minit ? 0 : runs->fruitless + 1;
    return KRILL_SUCCESS;
}

krill_status krill_begin_solve(krill_problem *problem, krill_verdict *verdict) {
    const krill_progress *progress = &problem->progress;
    progress->history->count = 0;
    KRILL_TRY(measure_guess(problem, verdict));
    krill_note_true_residual(progress, 0, verdict->residual / progress->reference);
    verdict->is_stopped = krill_monitor_stops(progress, 0, verdict->residual / progress->reference);
    return KRILL_SUCCESS;
}

krill_status krill_attempt(krill_problem *problem, krill_verdict *verdict) {
    const krill_options *options = &problem->iteration->space.context->options;
    krill_pace *pace = &problem->pace;
    course runs = {.best = verdict->residual,
                   .best_norm2 = HUGE_VAL,
                   .useless = fmax(verdict->initial_residual, verdict->b_norm) /
                              krill_epsilon(problem->iteration->space.type)};
    krill_cycle cycle = {
        .x = problem->x,
        .target = verdict->tolerance,
        .ceiling = options->divtol > 0 ? options->divtol * verdict->initial_residual : HUGE_VAL,
        .expected = problem->expected,
        .progress = &problem->progress,
        .pace = pace};
    verdict->indefinite = false;

    while ((verdict->reason = judge(verdict, &runs, options)) == GO_ON) {
        KRILL_TRY(run_and_verify(problem, &cycle, &runs, verdict));
        KRILL_TRY(weigh_run(problem, &cycle, verdict, &runs));
        pace->least = fmin(pace->least, runs.best / problem->progress.reference);
        cycle.breakdowns += runs.halt == KRILL_HALT_BREAKDOWN;
        if (runs.halt != KRILL_HALT_SMALL) continue;
        /* From here on the trouble is accuracy, not speed. */
        cycle.target = SAFETY * verdict->tolerance;
        pace->next = INT64_MAX;
    }
    verdict->has_stalled = runs.halt == KRILL_HALT_STALLED;
    verdict->claimed_success = runs.halt == KRILL_HALT_SMALL;
    return KRILL_SUCCESS;
}

krill_status krill_replace_x(const krill_problem *problem, const void *from,
                             krill_verdict *verdict) {
    const krill_iteration *iteration = problem->iteration;
    const krill_space *space = &iteration->space;
    if (from)
        krill_run_copy(space, from, problem->x);
    else
        krill_run_zero(space, problem->x);
    KRILL_TRY(find_residual(problem));
    KRILL_TRY(
        norm_of(space, space->context->options.norm, iteration->vectors.r, &verdict->residual));
    verdict->change = HUGE_VAL;
    problem->progress.history->last = verdict->residual / problem->progress.reference;
    return KRILL_SUCCESS;
}

krill_status krill_leave_x_finite(const krill_problem *problem, krill_verdict *verdict) {
    const krill_space *space = &problem->iteration->space;
    double largest = 0;
    KRILL_TRY(norm_of(space, KRILL_IN_NORM_MAX, problem->x, &largest));
    if (isfinite(largest)) return KRILL_SUCCESS;
    krill_run_zero(space, problem->x);
    verdict->residual = verdict->b_norm;
    problem->progress.history->last = verdict->residual / problem->progress.reference;
    return KRILL_SUCCESS;
}
