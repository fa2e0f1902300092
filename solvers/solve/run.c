#include "solvers/solve/run.h"

#include "solvers/solve/criteria.h"
#include "solvers/solve/residual.h"
#include "solvers/solve/singular.h"
#include "src/distributed/halo.h"
#include "src/distributed/norms.h"

/* After a run that claimed too much, the next aims this far below the tolerance. */
static const double SAFETY = 0.5;

/* A run from the rounding floor can only mend the last digits of x. */
static const double FALL_FROM_FLOOR = 0x1p-8;

/* The scaled test's slack is only for where the plain one sets the pace. */
static double scaled_way(const krill_problem *problem) {
    const krill_tolerances *tolerances = &problem->tolerances;
    if (tolerances->is_plain) return HUGE_VAL;
    const bool leads = problem->verdict.residual.plain <= tolerances->plain ||
                       problem->system->transform.terms.middle;
    return tolerances->margin * (leads ? tolerances->aim : tolerances->expected) /
           krill_relative_scaled(problem);
}

double krill_way_to_go(const krill_problem *problem) {
    const double plain = problem->verdict.residual.plain;
    const double way = fmin(problem->tolerances.plain / plain, scaled_way(problem));
    return fmax(way, problem->options->atol / plain);
}

/* For a recurrence whose residual is now `measure`. */
static void aim(const krill_problem *problem, const krill_run *run, double measure,
                krill_recurrence *recurrence) {
    const krill_options *options = problem->options;
    const krill_verdict *verdict = &problem->verdict;
    const double middle = krill_magnitude_noted(problem->system->transform.terms.middle);
    const double unit = middle > 0 ? measure / verdict->residual.plain : 1;
    const double caution = problem->tolerances.margin * (run->is_cautious ? SAFETY : 1);
    recurrence->target =
        fmax(fmin(caution * problem->tolerances.plain * unit, measure * scaled_way(problem)),
             caution * options->atol * unit);
    if (run->is_cautious && krill_is_near_floor(problem, 1))
        recurrence->target = fmax(recurrence->target, FALL_FROM_FLOOR * measure);
    if (krill_is_b_rounding(problem))
        recurrence->target =
            fmax(recurrence->target, measure * SAFETY * krill_epsilon(problem->space->type) *
                                         verdict->residual.terms / verdict->residual.scaled);
    recurrence->ceiling =
        options->divtol > 0 ? options->divtol * verdict->initial_residual * unit : HUGE_VAL;
    recurrence->reference = middle > 0 && problem->reference.first_norm > 0
                                ? middle * problem->reference.first_norm
                                : problem->progress.reference;
}

/* Rows whose scaled residuals are all below this pass together, or hold only rounding. */
static double negligible_value(const krill_problem *problem) {
    const krill_space *space = problem->space;
    const krill_measures *residual = &problem->verdict.residual;
    const double rows = (double)krill_rows_in_all(space);
    const int32_t norm = problem->options->norm;
    const double many = norm == KRILL_IN_NORM_2 ? sqrt(rows) : norm == KRILL_IN_NORM_1 ? rows : 1;
    const double goal =
        problem->tolerances.margin * problem->tolerances.aim * problem->reference.norm;
    const double rounding = 2 * krill_epsilon(space->type) * residual->largest_terms;
    return fmax(goal / 2 / many, fmin(rounding, residual->largest_scaled / 64 / many));
}

/* CG must never meet the sign of fixed rows, which may be the opposite of the others'. */
static bool sets_rows_apart(const krill_problem *problem) {
    const krill_system *system = problem->system;
    return problem->weights.held ||
           (system->equations.has_held_rows && system->facts.has_both_signs &&
            system->choice.method->needs_hermitian);
}

/* Gives the recurrence the residual that it is to see, and gives its chosen norm. */
static krill_status ready_residual(krill_problem *problem, const krill_run *run,
                                   krill_recurrence *recurrence, double *measure) {
    const krill_space *space = problem->space;
    const krill_system *system = problem->system;
    const krill_transform *transform = &system->transform;
    void *r = problem->iteration->vectors.r;
    const bool sets_apart = sets_rows_apart(problem);
    const bool is_settled =
        run->state.halt == KRILL_RUNNING || !problem->verdict.residual.has_loose_row;
    if (sets_apart && !(problem->weights.held && is_settled))
        KRILL_TRY(krill_settle_held_rows(problem));
    recurrence->residual = problem->residual;
    if (sets_apart || run->masks) {
        krill_begin_run_args args = {recurrence->residual,
                                     problem->weights,
                                     1,
                                     run->masks ? negligible_value(problem) : 0,
                                     r,
                                     NULL};
        if (sets_apart) args.weights.held = system->equations.held;
        krill_verify_kernels_of(space)->begin_run(space->context->backend, space->length, &args);
        recurrence->residual = r;
    }
    if (transform->terms.middle) {
        krill_apply_row_scaling(transform, false, recurrence->residual, r, NULL);
        recurrence->residual = r;
    }

    const krill_test_norm norm = (krill_test_norm)problem->options->norm;
    *measure = problem->verdict.residual.plain;
    if (recurrence->residual == r) {
        krill_remove_null_part(space, &problem->deflation.space, r);
        KRILL_TRY(krill_fetch_norms(space, norm, 1, &recurrence->residual, measure));
    }
    recurrence->norm2 = *measure;
    return norm == KRILL_IN_NORM_2 ? KRILL_SUCCESS
                                   : krill_fetch_norms(space, KRILL_IN_NORM_2, 1,
                                                       &recurrence->residual, &recurrence->norm2);
}

static void follow_with_pace(krill_problem *problem, krill_run *run, double measure,
                             const krill_recurrence *recurrence) {
    krill_pace *pace = &problem->pace;
    const double start = measure / recurrence->reference;
    pace->least = fmin(pace->least, start);
    if (!run->begins_leg) return;
    run->begins_leg = false;
    krill_begin_leg(pace, &problem->progress, recurrence->iterations, start,
                    fmax(recurrence->target / recurrence->reference,
                         krill_epsilon(problem->space->type) * start));
}

/* The monitor has heard of an iteration after which the recurrence paused or the host halted, and
 * the history keeps what it heard. */
static void tell_of_run(krill_problem *problem, const krill_krylov *state, bool has_advanced) {
    krill_verdict *verdict = &problem->verdict;
    const double relative = verdict->residual.plain / problem->progress.reference;
    const bool was_heard = state->halt == KRILL_HALT_STALLED || state->halt == KRILL_HALT_PLATEAU;
    krill_note_true_residual(&problem->progress, state->iterations, relative);
    if (has_advanced && was_heard)
        problem->progress.history->last = state->measure * state->history_scale;
    verdict->is_stopped = state->halt == KRILL_HALT_STOPPED ||
                          (has_advanced && !was_heard &&
                           krill_monitor_stops(&problem->progress, state->iterations, relative));
}

krill_status krill_aim_run(krill_problem *problem, krill_run *run) {
    krill_krylov *state = &run->state;
    krill_recurrence *recurrence = &run->recurrence;
    const bool has_paused = state->halt == KRILL_HALT_PLATEAU;
    *recurrence = (krill_recurrence){.opening = !run->resumes ? KRILL_STARTS
                                                : has_paused  ? KRILL_GOES_ON
                                                              : KRILL_RESUMES,
                                     .x = problem->x,
                                     .iterations = problem->verdict.iterations,
                                     .expected = problem->expected,
                                     .breakdowns = run->breakdowns,
                                     .progress = &problem->progress,
                                     .pace = &problem->pace};
    double measure = state->measure * state->unscale;
    if (!run->resumes) {
        KRILL_TRY(ready_residual(problem, run, recurrence, &measure));
        run->norm2 = recurrence->norm2;
    }
    if (run->norm2 == 0) {
        *state = (krill_krylov){.halt = KRILL_HALT_SMALL, .iterations = recurrence->iterations};
        return KRILL_SUCCESS;
    }
    aim(problem, run, measure, recurrence);
    if (recurrence->opening == KRILL_GOES_ON)
        recurrence->target = state->measure_target * state->unscale;
    follow_with_pace(problem, run, measure, recurrence);
    recurrence->correction = problem->best.is_saved ? NULL : problem->saved_x;
    krill_begin_recurrence(problem->iteration, recurrence, state);
    return KRILL_SUCCESS;
}

krill_status krill_land_run(krill_problem *problem, krill_run *run) {
    krill_verdict *verdict = &problem->verdict;
    const krill_krylov *state = &run->state;
    krill_end_recurrence(problem->iteration, &run->recurrence, state);
    if (verdict->floating > 0) krill_pin_null_part(problem);

    krill_peak move;
    KRILL_TRY(krill_verify_run(problem, &move));
    const bool has_advanced = state->iterations > verdict->iterations;
    if (has_advanced) verdict->change = move;
    if (has_advanced && problem->options->dxtol > 0 && state->x_lags == KRILL_NO_LAG)
        verdict->change.size = state->change;
    verdict->iterations = state->iterations;
    verdict->indefinite = verdict->indefinite || state->indefinite;
    tell_of_run(problem, state, has_advanced);
    return KRILL_SUCCESS;
}
