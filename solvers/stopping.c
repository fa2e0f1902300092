#include "solvers/stopping.h"

#include "src/error.h"
#include "src/log.h"

/* A run of the recurrence is fruitless if it does not bring the true residual this far below the
 * best so far. So many in a row end the solve. A run cut short by a breakdown gets more tries,
 * since BiCGStab's residual often rises before it falls. */
static const double PROGRESS = 0.9;
enum { FRUITLESS_RUNS = 3, FRUITLESS_BREAKDOWNS = 10 };

/* After a run that claimed too much, the next aims this far below the tolerance. */
static const double SAFETY = 0.5;

#define GO_ON ((krill_reason)0)

static krill_reason judge(const krill_verdict *verdict, int32_t halt, int32_t fruitless,
                          int64_t maxit) {
    if (!isfinite(verdict->residual) || !isfinite(verdict->b_norm)) return KRILL_REASON_NON_FINITE;
    if (verdict->residual <= verdict->tolerance) return KRILL_REASON_CONVERGED;
    if (verdict->indefinite && halt != KRILL_HALT_SMALL) return KRILL_REASON_INDEFINITE;
    if (halt == KRILL_HALT_NON_FINITE) return KRILL_REASON_NON_FINITE;
    if (halt == KRILL_HALT_DIVERGED) return KRILL_REASON_DIVERGED;
    if (verdict->iterations >= maxit) return KRILL_REASON_MAX_ITERATIONS;
    if (halt == KRILL_HALT_BREAKDOWN)
        return fruitless >= FRUITLESS_BREAKDOWNS ? KRILL_REASON_BREAKDOWN : GO_ON;
    return fruitless >= FRUITLESS_RUNS ? KRILL_REASON_STAGNATED : GO_ON;
}

/* Sets r, the norms of r and b, and the tolerance. */
static krill_status measure_guess(const krill_iteration *iteration, const void *b, void *x,
                                  krill_verdict *verdict) {
    const krill_space *space = &iteration->space;
    const krill_options *options = &space->context->options;
    void *r = iteration->vectors.r;
    const bool from_zero = options->guess == KRILL_GUESS_ZERO;
    if (from_zero)
        krill_run_copy(space, b, r);
    else
        iteration->matrix.residual(&iteration->matrix, x, b, r);
    double norms[2] = {0, 0};
    KRILL_TRY(krill_fetch_norms(space, from_zero ? 1 : 2, (const void *[]){b, r}, norms));

    const bool zeroed = from_zero || norms[0] == 0;
    if (zeroed) krill_run_zero(space, x);
    const double default_rtol = krill_is_single(space->type) ? 1e-5 : 1e-8;
    const double rtol = options->rtol < 0 ? default_rtol : options->rtol;
    *verdict = (krill_verdict){.b_norm = norms[0],
                               .tolerance = fmax(rtol * norms[0], options->atol),
                               .initial_residual = norms[zeroed ? 0 : 1],
                               .residual = norms[zeroed ? 0 : 1]};
    return KRILL_SUCCESS;
}

krill_status krill_iterate_to_verdict(const krill_iteration *iteration, const void *b, void *x,
                                      krill_verdict *verdict) {
    const krill_options *options = &iteration->space.context->options;
    void *r = iteration->vectors.r;
    KRILL_TRY(measure_guess(iteration, b, x, verdict));
    krill_cycle cycle = {.x = x,
                         .target = verdict->tolerance,
                         .reference = verdict->b_norm,
                         .limit = options->maxit};
    krill_krylov state = {.halt = KRILL_RUNNING};
    double best = verdict->residual;
    int32_t fruitless = 0;

    while ((verdict->reason = judge(verdict, state.halt, fruitless, options->maxit)) == GO_ON) {
        cycle.residual = verdict->residual;
        cycle.iterations = verdict->iterations;
        KRILL_TRY(krill_iteration_run(iteration, &cycle, &state));
        iteration->matrix.residual(&iteration->matrix, x, b, r);
        KRILL_TRY(krill_fetch_norms(&iteration->space, 1, (const void *[]){r}, &verdict->residual));
        krill_log(options, KRILL_LOG_ITERATIONS, "true residual %.6e",
                  verdict->residual / verdict->b_norm);

        verdict->iterations = state.iterations;
        verdict->indefinite = verdict->indefinite || state.indefinite;
        fruitless = verdict->residual < PROGRESS * best ? 0 : fruitless + 1;
        best = fmin(best, verdict->residual);
        cycle.breakdowns += state.halt == KRILL_HALT_BREAKDOWN;
        if (state.halt == KRILL_HALT_SMALL) cycle.target = SAFETY * verdict->tolerance;
    }
    return KRILL_SUCCESS;
}
