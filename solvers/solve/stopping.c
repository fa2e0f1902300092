#include "solvers/solve/stopping.h"

#include "solvers/solve/balance.h"
#include "solvers/solve/doubt.h"
#include "solvers/solve/fields.h"
#include "solvers/solve/residual.h"
#include "solvers/solve/singular.h"
#include "src/distributed/halo.h"
#include "src/distributed/norms.h"

/* A run of the recurrence is fruitless if it does not bring the true residual this far below the
 * best so far. So many in a row end the solve. A run cut short by a breakdown gets more tries,
 * since BiCGStab's residual often rises before it falls. */
static const double PROGRESS = 0.9;
enum { FRUITLESS_RUNS = 3, FRUITLESS_BREAKDOWNS = 10 };

/* GMRES restarts often, and its residual never rises in the 2-norm, so far less is progress. */
static const double PROGRESS_OF_RESTART = 1 - 1e-4;

/* Only a scaled residual below the second makes up for an x that has grown by the first. */
static const double VAST_GROWTH = 0x1p26, WORTH_GROWTH = 0.01;

/* In roundings. From here a run that has claimed too much is still judged by its pace. */
static const double FAR_FROM_FLOOR = 0x1p16;

/* A solution that is so many times larger than an earlier one is looked at. */
static const double GROWTH_OVER_SOLVES = 8;

static bool has_run(const krill_course *runs) {
    return runs->run.state.halt != KRILL_RUNNING;
}

static krill_effort effort_of(const krill_course *runs) {
    const int32_t halt = runs->run.state.halt;
    if (!has_run(runs) || halt == KRILL_HALT_PLATEAU) return KRILL_UNTRIED;
    if (runs->fruitless > 0) return KRILL_IN_VAIN;
    if (halt == KRILL_HALT_SMALL) return runs->claims > 1 ? KRILL_SPENT : KRILL_CLAIMED;
    return halt == KRILL_HALT_LIMIT || halt == KRILL_HALT_STALLED ? KRILL_SPENT : KRILL_UNTRIED;
}

static bool passes(krill_result result) {
    return result == KRILL_PASSES || result == KRILL_PASSES_AT_FLOOR;
}

static uint32_t unmet_by_x(const krill_problem *problem) {
    const krill_options *options = problem->options;
    const krill_verdict *verdict = &problem->verdict;
    return (verdict->iterations < options->minit ? KRILL_UNMET_MINIT : 0) |
           (options->dxtol > 0 && !(verdict->change.size <= options->dxtol) ? KRILL_UNMET_DXTOL
                                                                            : 0);
}

static bool has_converged(const krill_problem *problem, const krill_course *runs) {
    const uint32_t unmet = unmet_by_x(problem);
    const bool is_exhausted =
        problem->verdict.residual.plain == 0 || (has_run(runs) && runs->run.norm2 == 0);
    if (problem->is_at_rest) return true;
    if (runs->has_run_off) return false;
    if (problem->tolerances.seeks_floor && problem->verdict.iterations > 0 && !is_exhausted &&
        problem->verdict.change.size > problem->tolerances.settled_change)
        return false;
    if (!krill_takes_either(problem->options))
        return passes(runs->result) && (!unmet || is_exhausted);
    if (passes(runs->result)) return !(unmet & KRILL_UNMET_MINIT) || is_exhausted;
    return !unmet && runs->run.state.halt == KRILL_HALT_SMALL && runs->run.norm2 > 0;
}

static krill_reason judge(const krill_problem *problem, const krill_course *runs) {
    const krill_verdict *verdict = &problem->verdict;
    const int32_t halt = runs->run.state.halt;
    if (!isfinite(verdict->residual.plain) || !isfinite(verdict->b_norm))
        return KRILL_REASON_NON_FINITE;
    if (has_converged(problem, runs)) return KRILL_REASON_CONVERGED;
    if (verdict->is_stopped) return KRILL_REASON_STOPPED;
    if (verdict->is_inconsistent || runs->has_run_off) return KRILL_REASON_STAGNATED;
    if (verdict->indefinite && halt != KRILL_HALT_SMALL && halt != KRILL_HALT_PLATEAU)
        return KRILL_REASON_INDEFINITE;
    if (halt == KRILL_HALT_NON_FINITE) return KRILL_REASON_NON_FINITE;
    if (halt == KRILL_HALT_DIVERGED || verdict->residual.plain > runs->useless)
        return KRILL_REASON_DIVERGED;
    if (verdict->iterations >= problem->options->maxit) return KRILL_REASON_MAX_ITERATIONS;
    if (halt == KRILL_HALT_STALLED || runs->result == KRILL_CANNOT_PASS)
        return KRILL_REASON_STAGNATED;
    if (halt == KRILL_HALT_BREAKDOWN)
        return runs->fruitless >= FRUITLESS_BREAKDOWNS ? KRILL_REASON_BREAKDOWN : KRILL_NO_REASON;
    return runs->fruitless >= FRUITLESS_RUNS ? KRILL_REASON_STAGNATED : KRILL_NO_REASON;
}

/* For a problem that has become another: by a deflation, or by telling fields apart. */
static void start_afresh(const krill_problem *problem, krill_course *runs) {
    runs->fruitless = runs->claims = 0;
    runs->best_plain = problem->verdict.residual.plain;
    runs->best_merit = krill_merit(problem);
    runs->run = (krill_run){.begins_leg = true};
}

/* Counts the latest run as fruitless, or starts that count again. */
static void count_run(const krill_problem *problem, krill_course *runs) {
    const int64_t began = runs->run.recurrence.iterations;
    const krill_verdict *verdict = &problem->verdict;
    const krill_krylov *state = &runs->run.state;
    const double merit = krill_merit(problem);
    if (state->halt == KRILL_HALT_PLATEAU) return;
    bool gains = verdict->residual.plain < PROGRESS * runs->best_plain ||
                 merit < PROGRESS * runs->best_merit;
    if (state->halt == KRILL_HALT_RESTART && !krill_is_near_floor(problem, 1))
        gains = sqrt(state->squares) * state->unscale < PROGRESS_OF_RESTART * runs->run.norm2;
    runs->best_plain = fmin(runs->best_plain, verdict->residual.plain);
    runs->best_merit = fmin(runs->best_merit, merit);
    const bool nears_minit =
        verdict->iterations > began && verdict->iterations < problem->options->minit;
    runs->fruitless = gains || nears_minit ? 0 : runs->fruitless + 1;
    runs->claims += state->halt == KRILL_HALT_SMALL;
    runs->run.breakdowns += state->halt == KRILL_HALT_BREAKDOWN;
}

static krill_status test(krill_problem *problem, krill_course *runs) {
    const bool had_fields = problem->fields.sizes != NULL;
    KRILL_TRY(krill_test_residual(problem, effort_of(runs), &runs->result));
    if (had_fields || !problem->fields.sizes || passes(runs->result)) return KRILL_SUCCESS;
    start_afresh(problem, runs);
    return KRILL_SUCCESS;
}

/* A recurrence that has lost its way may leave a vast x for a slightly smaller residual. */
static bool is_swollen(const krill_problem *problem, const krill_course *runs) {
    const int32_t halt = runs->run.state.halt;
    const bool is_cut_short =
        (halt == KRILL_HALT_LIMIT || halt == KRILL_HALT_STOPPED) && runs->run.breakdowns == 0;
    return !is_cut_short && krill_has_grown(problem, VAST_GROWTH) &&
           !(krill_relative_scaled(problem) < WORTH_GROWTH);
}

/* In a time loop, moves along a null vector would pile up from one guess to the next. */
static bool has_outgrown_earlier_solutions(const krill_problem *problem) {
    const double trusted = problem->system->trusted_terms;
    return trusted > 0 && !problem->fields.sizes && !problem->tolerances.is_plain &&
           problem->verdict.residual.terms > GROWTH_OVER_SOLVES * trusted;
}

/* Whether the latest run gives cause to look for a null space, and which. */
static bool shows_sign(const krill_problem *problem, const krill_course *runs, krill_sign *sign) {
    const int32_t halt = runs->run.state.halt;
    const bool is_huge = krill_has_grown(problem, 1 / sqrt(krill_epsilon(problem->space->type))) ||
                         has_outgrown_earlier_solutions(problem);
    if (runs->result == KRILL_PASSES) {
        *sign = KRILL_SIGN_GROWTH;
        return is_huge && !problem->tolerances.is_plain;
    }
    *sign = problem->verdict.at_floor    ? KRILL_SIGN_FLOOR
            : halt == KRILL_HALT_PLATEAU ? KRILL_SIGN_PAUSE
                                         : KRILL_SIGN_TROUBLE;
    if (is_huge || problem->verdict.at_floor) return true;
    if (halt == KRILL_HALT_STOPPED || halt == KRILL_HALT_LIMIT)
        return !(krill_merit(problem) < problem->best.merit);
    return runs->fruitless > 0 ||
           (has_run(runs) && halt != KRILL_HALT_SMALL && halt != KRILL_HALT_RESTART);
}

/* CG loses its momentum in a restart, so it goes on as it is while its residual is the true one. */
static void plan_next_run(krill_problem *problem, krill_course *runs) {
    krill_run *run = &runs->run;
    const krill_krylov *state = &run->state;
    const bool needs_scaled_leg = problem->verdict.unmet == KRILL_UNMET_SCALED;
    const bool has_fields = problem->fields.sizes != NULL;
    run->resumes = krill_can_resume(problem->iteration, state) &&
                   (state->halt == KRILL_HALT_PLATEAU ||
                    (needs_scaled_leg && runs->claims == 1 && runs->fruitless == 0 && !has_fields &&
                     !problem->verdict.at_floor));
    if (state->halt == KRILL_HALT_SMALL || !has_run(runs))
        run->masks = needs_scaled_leg && (has_fields || runs->fruitless > 0 || run->masks);
    if (state->halt != KRILL_HALT_SMALL) return;
    run->is_cautious = true;
    run->begins_leg = !problem->verdict.at_floor &&
                      (needs_scaled_leg || (problem->pace.has_exact_next &&
                                            !krill_is_near_floor(problem, FAR_FROM_FLOOR)));
    /* Otherwise the trouble is now accuracy, not speed. */
    problem->pace.next = INT64_MAX;
}

krill_status krill_weigh_run(krill_problem *problem, krill_course *runs) {
    krill_verdict *verdict = &problem->verdict;
    KRILL_TRY(krill_land_run(problem, &runs->run));
    count_run(problem, runs);
    problem->best.is_saved = true;
    KRILL_TRY(test(problem, runs));
    krill_sign sign = KRILL_SIGN_PAUSE;
    krill_finding finding = KRILL_FOUND_NOTHING;
    if (shows_sign(problem, runs, &sign))
        KRILL_TRY(krill_seek_singularity(problem, sign, &finding));
    runs->has_run_off = finding == KRILL_FOUND_RUN_OFF;
    if (finding == KRILL_FOUND_NOTHING)
        return is_swollen(problem, runs) ? KRILL_SUCCESS : krill_compare_with_best(problem);
    if (runs->has_run_off) return KRILL_SUCCESS;
    verdict->indefinite = false;
    start_afresh(problem, runs);
    return test(problem, runs);
}

krill_status krill_begin_attempt(krill_problem *problem, krill_course *runs) {
    krill_verdict *verdict = &problem->verdict;
    bool is_new = false;
    KRILL_TRY(krill_balance(problem, &is_new));
    if (is_new && problem->reference.norm >= 0) KRILL_TRY(krill_verify(problem));
    *runs = (krill_course){
        .useless = fmax(fmax(verdict->initial_residual, verdict->residual.plain), verdict->b_norm) /
                   krill_epsilon(problem->space->type)};
    start_afresh(problem, runs);
    verdict->reason = KRILL_NO_REASON;
    verdict->indefinite = false;
    return test(problem, runs);
}

static void end_attempt(krill_problem *problem, const krill_course *runs) {
    krill_verdict *verdict = &problem->verdict;
    verdict->has_stalled = runs->run.state.halt == KRILL_HALT_STALLED && !runs->has_run_off;
    verdict->claimed_success = runs->run.state.halt == KRILL_HALT_SMALL;
    verdict->at_floor = (verdict->at_floor && !runs->has_run_off) || problem->is_at_rest;
}

krill_status krill_aim_next_run(krill_problem *problem, krill_course *runs, bool *goes_on) {
    krill_verdict *verdict = &problem->verdict;
    for (;;) {
        verdict->reason = judge(problem, runs);
        *goes_on = verdict->reason == KRILL_NO_REASON;
        bool is_in_doubt = false;
        if (verdict->reason == KRILL_REASON_CONVERGED)
            KRILL_TRY(krill_raise_doubt(problem, &is_in_doubt));
        if (is_in_doubt) {
            runs->claims = runs->claims > 0;
        } else if (*goes_on) {
            plan_next_run(problem, runs);
            KRILL_TRY(krill_aim_run(problem, &runs->run));
            if (runs->run.norm2 != 0) return KRILL_SUCCESS;
            count_run(problem, runs);
        } else {
            end_attempt(problem, runs);
            return KRILL_SUCCESS;
        }
        KRILL_TRY(test(problem, runs));
    }
}

krill_status krill_attempt(krill_problem *problem) {
    krill_course runs;
    KRILL_TRY(krill_begin_attempt(problem, &runs));
    for (;;) {
        bool goes_on = false;
        KRILL_TRY(krill_aim_next_run(problem, &runs, &goes_on));
        if (!goes_on) return KRILL_SUCCESS;
        KRILL_TRY(krill_run_recurrence(problem->iteration, &runs.run.recurrence, &runs.run.state));
        KRILL_TRY(krill_weigh_run(problem, &runs));
    }
}

static krill_status leave_x_finite(krill_problem *problem) {
    double largest = 0;
    KRILL_TRY(krill_fetch_norms(problem->space, KRILL_IN_NORM_MAX, 1, (const void *[]){problem->x},
                                &largest));
    if (isfinite(largest)) return KRILL_SUCCESS;
    krill_run_zero(problem->space, problem->x);
    problem->best.is_guess = false;
    return krill_verify(problem);
}

krill_status krill_leave_best(krill_problem *problem) {
    krill_verdict *verdict = &problem->verdict;
    if (!isfinite(verdict->initial_residual)) KRILL_TRY(leave_x_finite(problem));
    if (problem->best.is_saved &&
        !(problem->keeps_last_iterate && verdict->reason == KRILL_REASON_MAX_ITERATIONS)) {
        krill_result result = KRILL_FAILS;
        KRILL_TRY(krill_return_to_best(problem));
        KRILL_TRY(krill_test_residual(problem, KRILL_SPENT, &result));
    }
    verdict->unmet |= unmet_by_x(problem);
    return KRILL_SUCCESS;
}

/* An x that could not be brought to the floor has still passed the tests, unless they miss a field.
 */
static krill_status end_doubt(krill_problem *problem) {
    krill_verdict *verdict = &problem->verdict;
    verdict->was_in_doubt = true;
    krill_withdraw_doubt(problem);
    if (verdict->reason == KRILL_REASON_CONVERGED) return KRILL_SUCCESS;
    krill_result result = KRILL_FAILS;
    KRILL_TRY(krill_return_to_best(problem));
    KRILL_TRY(krill_test_residual(problem, KRILL_SPENT, &result));
    bool hides_field = false;
    KRILL_TRY(krill_product_hides_field(problem, &hides_field));
    if (hides_field) verdict->unmet |= KRILL_UNMET_SCALED;
    if (passes(result) && !hides_field) verdict->reason = KRILL_REASON_CONVERGED;
    return KRILL_SUCCESS;
}

krill_status krill_end_solve(krill_problem *problem) {
    krill_verdict *verdict = &problem->verdict;
    if (problem->tolerances.seeks_floor) KRILL_TRY(end_doubt(problem));
    if (verdict->reason != KRILL_REASON_CONVERGED) KRILL_TRY(krill_leave_best(problem));
    if (problem->best.is_saved) problem->best = (krill_best){.merit = krill_merit(problem)};
    KRILL_TRY(krill_end_deflation(problem));
    if (verdict->reason == KRILL_REASON_CONVERGED && !problem->fields.sizes &&
        (problem->system->trusted_terms == 0 || has_outgrown_earlier_solutions(problem)))
        problem->system->trusted_terms = verdict->residual.terms;
    problem->progress.history->last = verdict->residual.plain / problem->progress.reference;
    /* The ranks that have the largest name their rows, and the first of those counts. */
    int64_t rows[] = {verdict->residual.peak.row, verdict->change.row};
    for (int32_t k = 0; k < 2; k++)
        rows[k] = rows[k] < 0 ? 0 : INT64_MAX - (krill_first_row(problem->space) + rows[k]);
    KRILL_TRY(krill_max_over_ranks(problem->space->context, 2, rows));
    verdict->residual.peak.row = krill_first_noted(rows[0]);
    verdict->change.row = krill_first_noted(rows[1]);
    return KRILL_SUCCESS;
}
