#include "solvers/krylov/pace.h"

#include "src/runtime/error.h"

/* A choice that has fewer iterations left cannot make up for its set-up. */
enum { FEWEST_WORTH_A_CHANGE = 20 };

/* The residuals of CG and BiCGStab go up and down, so a check takes the least of so many. */
enum { RECENT = 32 };

static int64_t least_of(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static void schedule(krill_pace *pace, const krill_progress *progress, int64_t span) {
    const int64_t end =
        least_of(progress->options->maxit - FEWEST_WORTH_A_CHANGE, KRILL_LONGEST_HISTORY - 1);
    pace->next = span <= end - pace->latest ? pace->latest + span : INT64_MAX;
}

void krill_begin_leg(krill_pace *pace, const krill_progress *progress, int64_t iterations,
                     double residual, double target) {
    const int64_t share = (progress->options->maxit - iterations) / 4;
    pace->target = target;
    pace->began = pace->latest = iterations;
    pace->before = pace->least = residual;
    if (pace->probation > 0)
        schedule(pace, progress,
                 least_of(pace->probation,
                          share > FEWEST_WORTH_A_CHANGE ? share : FEWEST_WORTH_A_CHANGE));
}

/* The logarithm of the fall that is left, in the residual and in the change in x. The two are taken
 * to fall alike. */
static double way_left(const krill_pace *pace, const krill_krylov *state) {
    const double for_residual = log(pace->least / pace->target);
    if (!isfinite(state->change_target) || !isfinite(state->change)) return for_residual;
    return (state->takes_either ? fmin : fmax)(for_residual,
                                               log(state->change / state->change_target));
}

static bool is_too_slow(const krill_pace *pace, const krill_progress *progress,
                        const krill_krylov *state) {
    const int64_t now = state->iterations;
    const int64_t allowed =
        least_of(pace->patience - pace->distrust * now, progress->options->maxit - now);
    const int64_t grace = state->indefinite ? pace->indefinite_grace : pace->definite_grace;
    return now - pace->began >= grace && pace->gain * (double)allowed < way_left(pace, state);
}

krill_status krill_check_pace(krill_pace *pace, const krill_progress *progress, int64_t run_began,
                              const krill_krylov *state, bool *has_stalled) {
    const int64_t now = state->iterations;
    const int64_t count = least_of(RECENT, now - run_began);
    double recent[RECENT];
    if (count > 0)
        KRILL_TRY(krill_fetch(progress->context, recent,
                              progress->history->entries + now + 1 - count,
                              (size_t)count * sizeof *recent));
    for (int64_t k = 0; k < count; k++) pace->least = fmin(pace->least, recent[k]);

    *has_stalled = false;
    if (way_left(pace, state) > 0) {
        pace->gain = log(pace->before / pace->least) / (double)(now - pace->latest);
        for (bool may_appeal = pace->appeal; may_appeal && is_too_slow(pace, progress, state);)
            KRILL_TRY(pace->appeal(pace->judge, &may_appeal));
        *has_stalled = is_too_slow(pace, progress, state);
    }
    pace->before = pace->least;
    pace->latest = now;
    schedule(pace, progress, now - pace->began);
    return KRILL_SUCCESS;
}
