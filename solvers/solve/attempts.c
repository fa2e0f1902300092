#include "solvers/solve/attempts.h"
#include "kernels/runtime/basics.h"

#include "solvers/auto/experience.h"
#include "solvers/solve/criteria.h"
#include "solvers/solve/guess.h"
#include "solvers/solve/recycle.h"
#include "solvers/solve/residual.h"
#include "solvers/solve/run.h"
#include "solvers/solve/stopping.h"
#include "solvers/system/setup.h"
#include "src/distributed/ranks.h"
#include "src/runtime/error.h"
#include "src/runtime/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Plain CG solves an indefinite matrix by long plateaus and sudden falls, and what follows it
 * seldom does better, and costs far more to build. It gets half of maxit, but from so many to so
 * many probations. */
enum { LEAST_GRACE = 2, MOST_GRACE = 10 };

typedef struct search {
    krill_system *system;
    krill_problem *problem;
    krill_verdict *verdict;

    bool has_moved, was_renewed, has_run_out;
    krill_plan first;    /* the plan as the solve found it, once it has moved */
    krill_lesson lesson; /* of the latest attempt */

    /* Of the choices that stalled, or -1: the one that gained most, and plain CG. */
    int32_t fastest, steadiest;
    double its_gain, its_work; /* for the rest of the way, in Jacobi iterations */
    bool would_do;             /* whether that gain would reach the tolerance within maxit */
    bool is_on_trial;          /* whether that one runs again, with plain CG still behind it */
} search;

/* What may be done for the preconditioner in use before it is given up; `keep` if nothing. */
static int32_t renewal(const krill_system *system) {
    const krill_options *options = &system->options;
    return system->computed.kind && (options->reuse == KRILL_AUTO || options->precond == KRILL_AUTO)
               ? krill_reuse_for_failure(&system->service)
               : KRILL_REUSE_KEEP;
}

static krill_status foresee(krill_system *system, krill_occasion occasion) {
    const krill_numbers numbers = {.options = &system->options, .facts = &system->facts};
    return krill_foresee_costs(system, &system->plan, &numbers, occasion);
}

static int64_t definite_grace(const krill_system *system, int32_t next, int64_t patience) {
    const krill_plan *plan = &system->plan;
    const krill_preconditioner_kind *precond = system->choice.precond;
    if (!krill_needs_definite(system->choice.method) || precond->purpose == KRILL_FOR_CALLBACK)
        return 0;
    /* With the same definite preconditioner, no method does better than CG. */
    if (patience == INT64_MAX) return krill_needs_statistics(&plan->premises) ? 0 : INT64_MAX;
    /* On a solid that bends, the residual can stand above its start for half of the solve while the
     * error falls. What follows a choice that scales is dear, so waiting for that costs little. */
    if (!precond->is_scalable || plan->choices[next].precond == precond) return 0;
    return (int64_t)fmin((double)patience / 4, (double)system->options.maxit / 2);
}

static int64_t indefinite_grace(const krill_system *system) {
    if (!krill_is_plain_definite(system->choice)) return 0;
    const double probation = (double)krill_probation(&system->plan);
    return (int64_t)fmax(LEAST_GRACE * probation,
                         fmin(MOST_GRACE * probation, (double)system->options.maxit / 2));
}

/* The iterations that a choice gets before it is left for another iteration. */
static int64_t usual_probation(const krill_plan *plan) {
    return smaller(krill_probation(plan),
                   krill_patience(plan, krill_next_iterative_choice(plan)) / 4);
}

/* Checks that come before the usual probation has ended count only for the exact choice. An early
 * pace is erratic, so a part of that choice's cost is spent first. But on a structure it flatters a
 * simple preconditioner, and a long solve must then go on to the rounding floor. */
static void set_patience(const krill_system *system, krill_pace *pace) {
    const krill_plan *plan = &system->plan;
    const int32_t next = krill_next_choice(plan);
    pace->patience = krill_patience(plan, next);
    pace->definite_grace = definite_grace(system, next, pace->patience);
    pace->indefinite_grace = indefinite_grace(system);
    pace->distrust = 0;
    pace->has_exact_next = next >= 0 && next == plan->exact;
    if (pace->has_exact_next) {
        const bool drags_on = plan->looks_like_structure && !system->choice.precond->is_scalable;
        pace->distrust = drags_on ? 2 : plan->looks_like_structure;
        pace->definite_grace = pace->indefinite_grace =
            drags_on ? 0 : smaller(pace->patience / 3, system->options.maxit / 4);
    } else if (pace->halvings > 0) {
        const int64_t least = smaller(pace->probation << pace->halvings, system->options.maxit / 4);
        pace->definite_grace = larger(pace->definite_grace, least);
        pace->indefinite_grace = larger(pace->indefinite_grace, least);
    }
}

/* The next choice may prove dearer than was guessed. A change of form restarts the method, so
 * slowness alone is no reason for that. Another system in lockstep may have changed the plan too.
 */
static krill_status review_next_choice(void *judge, bool *has_changed) {
    krill_problem *problem = judge;
    krill_system *system = problem->system;
    const krill_pace before = problem->pace;
    *has_changed = krill_needs_forecast(&system->plan, KRILL_WHEN_SLOW);
    if (*has_changed) {
        KRILL_TRY(foresee(system, KRILL_WHEN_SLOW));
    } else if (krill_awaits_robust_form(&system->plan)) {
        bool is_needed = true;
        KRILL_TRY(system->computed.kind->needs_robust_form(system->computed.state, &is_needed));
        if (!is_needed) krill_pass_over_robust_form(&system->plan);
        *has_changed = !is_needed;
    }
    set_patience(system, &problem->pace);
    *has_changed = *has_changed || problem->pace.patience != before.patience;
    return KRILL_SUCCESS;
}

static void set_pace(const search *s) {
    enum { FEWEST_TO_JUDGE = 12 };
    const krill_system *system = s->system;
    const krill_plan *plan = &system->plan;
    krill_pace *pace = &s->problem->pace;
    *pace = krill_no_pace();
    if (system->options.reuse == KRILL_AUTO && renewal(system) != KRILL_REUSE_KEEP) {
        pace->patience = krill_cost_of_renewal(
            &system->service, krill_digits_of(s->problem, krill_way_to_go(s->problem)));
        pace->probation = pace->patience / 2 + 1;
    } else if (plan->is_settled ? s->is_on_trial && !s->has_run_out
                                : krill_next_choice(plan) >= 0 || s->fastest >= 0) {
        const int64_t patience = krill_patience(plan, krill_next_choice(plan));
        for (pace->probation = usual_probation(plan);
             pace->probation > larger(patience / 4, 2 * (int64_t)FEWEST_TO_JUDGE); pace->halvings++)
            pace->probation /= 2;
        set_patience(system, pace);
        pace->appeal = review_next_choice;
        pace->judge = s->problem;
    }
}

static search search_for(krill_problem *problem) {
    return (search){.system = problem->system,
                    .problem = problem,
                    .verdict = &problem->verdict,
                    .fastest = -1,
                    .steadiest = -1};
}

static void set_out(const search *s) {
    krill_problem *problem = s->problem;
    problem->expected = s->system->last_iterations;
    set_pace(s);
    problem->outset =
        (krill_outset){s->verdict->iterations, s->system->activations, krill_merit(problem),
                       krill_digits_of(problem, krill_way_to_go(problem))};
}

void krill_pace_attempt(krill_problem *problem) {
    const search s = search_for(problem);
    set_out(&s);
}

static void note_attempt(search *s) {
    krill_system *system = s->system;
    const krill_verdict *verdict = s->verdict;
    const krill_outset *outset = &s->problem->outset;
    system->last_iterations = verdict->iterations - outset->iterations;
    s->lesson = (krill_lesson){
        .iterations = system->last_iterations,
        .digits = krill_digits_of(s->problem, krill_merit(s->problem) / outset->merit),
        .digits_needed = outset->digits_needed,
        .is_capped = verdict->reason == KRILL_REASON_MAX_ITERATIONS,
        .was_refreshed = system->computed.kind && system->service.is_newly_refreshed};
    if (system->computed.kind)
        krill_note_service(&system->service, system->last_iterations, s->lesson.digits,
                           verdict->reason == KRILL_REASON_CONVERGED);
}

static krill_status attempt(search *s) {
    set_out(s);
    KRILL_TRY(krill_attempt(s->problem));
    note_attempt(s);
    return KRILL_SUCCESS;
}

/* Whether the attempt failed in a way that another might not. */
static bool deserves_another(const search *s) {
    const krill_system *system = s->system;
    const krill_verdict *verdict = s->verdict;
    return verdict->reason != KRILL_REASON_CONVERGED && !verdict->is_stopped &&
           verdict->iterations < system->options.maxit && isfinite(verdict->b_norm) &&
           isfinite(verdict->initial_residual) && !verdict->at_floor && !verdict->is_inconsistent &&
           !s->has_run_out && (system->plan.count > 1 || renewal(system) != KRILL_REUSE_KEEP);
}

static const char *fate_of(const krill_verdict *verdict) {
    if (verdict->reason == KRILL_REASON_INDEFINITE) return "met both signs";
    if (verdict->reason == KRILL_REASON_BREAKDOWN) return "broke down";
    if (verdict->reason == KRILL_REASON_NON_FINITE) return "overflowed";
    return verdict->reason == KRILL_REASON_DIVERGED ? "diverged" : "stalled";
}

/* The next choice or, when all have failed, a slow one, which may now take its time. CG speeds up
 * after a plateau, as the other methods do not, so it comes last. False if there is none. */
static bool step_plan(search *s) {
    krill_plan *plan = &s->system->plan;
    int32_t next = krill_next_choice(plan);
    const bool is_last_resort = next == plan->exact && krill_next_iterative_choice(plan) < 0;
    if (is_last_resort && s->would_do && s->its_work < plan->forecast.costs.solve) next = -1;
    plan->is_settled = next < 0;
    if (next < 0) {
        s->has_run_out =
            s->is_on_trial || s->steadiest < 0 || s->fastest == s->steadiest || !s->would_do;
        s->is_on_trial = true;
        next = s->has_run_out && s->steadiest >= 0 ? s->steadiest : s->fastest;
    }
    if (next >= 0) plan->at = next;
    return next >= 0;
}

static void note_stall(search *s) {
    const krill_plan *plan = &s->system->plan;
    const krill_pace *pace = &s->problem->pace;
    if (krill_is_plain_definite(krill_chosen(plan))) s->steadiest = plan->at;
    if (s->fastest >= 0 && pace->gain <= s->its_gain) return;
    const int64_t left = s->system->options.maxit - s->verdict->iterations;
    s->fastest = plan->at;
    s->its_gain = pace->gain;
    s->its_work =
        krill_chosen(plan).precond->costs.iteration * log(pace->least / pace->target) / pace->gain;
    s->would_do = pace->gain * (double)left >= log(pace->least / pace->target);
}

static void leave_choice(search *s) {
    krill_plan *plan = &s->system->plan;
    if (!s->has_moved) {
        s->first = *plan;
        if (!plan->tried) plan->trail[0] = '\0';
    }
    s->has_moved = true;
    krill_note_failure(plan, &s->system->options, fate_of(s->verdict));
    if (s->verdict->has_stalled) note_stall(s);
}

/* Sets *goes_on if there is something to try. A verdict stands if nothing else can be built, unless
 * it was only that of slowness. */
static krill_status move_on(search *s, bool *goes_on) {
    krill_system *system = s->system;
    krill_plan *plan = &system->plan;
    leave_choice(s);
    krill_status status = KRILL_SUCCESS;
    bool repeats = s->verdict->reason == KRILL_REASON_INDEFINITE &&
                   krill_give_up_definite(plan, s->verdict->has_stalled);
    *goes_on = false;
    while (!*goes_on && !s->has_run_out) {
        if (!repeats) KRILL_TRY(foresee(system, KRILL_AT_CHANGE));
        if (!repeats && !step_plan(s)) break;
        repeats = false;
        status = krill_renew_choice(system, KRILL_REUSE_KEEP);
        if (status == KRILL_ERROR_DEVICE) return status;
        *goes_on = status == KRILL_SUCCESS;
        if (!*goes_on) krill_note_unusable(plan, &system->options, status);
    }
    return s->verdict->has_stalled ? status : KRILL_SUCCESS;
}

static krill_status recover(search *s, bool *goes_on) {
    krill_system *system = s->system;
    *goes_on = deserves_another(s);
    if (!*goes_on) return KRILL_SUCCESS;
    KRILL_TRY(krill_return_to_best(s->problem));
    const int32_t reuse = renewal(system);
    if (reuse == KRILL_REUSE_KEEP) return move_on(s, goes_on);
    krill_log(&system->options.common, KRILL_LOG_SUMMARY,
              "auto: %s the preconditioner after %" PRId64 " iterations",
              reuse == KRILL_REUSE_REFRESH ? "refreshing" : "rebuilding", s->verdict->iterations);
    s->was_renewed = true;
    return krill_renew_choice(system, reuse);
}

/* A product may be another at each solve. */
static krill_status size_product(krill_problem *problem) {
    krill_system *system = problem->system;
    const krill_krylov_vectors *vectors = &system->iteration.vectors;
    const bool needs_sizes =
        !krill_tests_plainly(problem->options) || krill_has_declared_null_space(system);
    if (system->has_matrix || needs_sizes) problem->weights.sizes = system->equations.sizes;
    if (system->has_matrix || !needs_sizes) return KRILL_SUCCESS;
    return krill_probe_equations(&system->transform.matrix, vectors->r, vectors->q,
                                 &system->equations);
}

static krill_status ready_problem(krill_problem *problem, krill_system *original,
                                  int32_t operation) {
    problem->system->plan.has_served = problem->has_begun = true;
    KRILL_TRY(size_product(problem));
    return krill_declared_deflation(original, operation, &problem->deflation);
}

krill_status krill_begin_problem(krill_problem *problem) {
    KRILL_TRY(ready_problem(problem, problem->system, KRILL_AS_IS));
    return krill_begin_solve(problem);
}

static krill_status begin(search *s) {
    return krill_begin_solve(s->problem);
}

static krill_status attempt_again(search *s) {
    KRILL_TRY(krill_verify(s->problem));
    KRILL_TRY(krill_return_to_best(s->problem));
    return attempt(s);
}

/* Does the work, and if memory runs out, does it `again` with a choice that holds less. */
static krill_status within_memory(search *s, krill_status (*work)(search *),
                                  krill_status (*again)(search *)) {
    krill_system *system = s->system;
    krill_plan *plan = &system->plan;
    for (;; work = again) {
        const int32_t cheaper = krill_fallback_choice(plan, KRILL_ERROR_MEMORY);
        if (cheaper < 0) return work(s);
        const krill_status status = KRILL_TOGETHER(system->context, work(s));
        if (status != KRILL_ERROR_MEMORY) return status;
        krill_note_unusable(plan, &system->options, status);
        plan->at = cheaper;
        KRILL_TRY(krill_renew_choice(system, KRILL_REUSE_KEEP));
    }
}

/* Whether one in lockstep has converged, or has failed with the preconditioner that is in use. */
static bool has_attempted(const krill_problem *problem) {
    const krill_system *system = problem->system;
    const krill_reason reason = problem->verdict.reason;
    return reason == KRILL_REASON_CONVERGED || (reason != KRILL_NO_REASON && system->is_ready &&
                                                problem->outset.activation == system->activations);
}

/* Takes over from an attempt in lockstep, whose residual is gone. */
static krill_status take_over(search *s) {
    krill_problem *problem = s->problem;
    if (!has_attempted(problem)) return within_memory(s, attempt_again, attempt_again);
    if (s->system->is_ready) note_attempt(s);
    const bool is_done =
        s->verdict->reason == KRILL_REASON_CONVERGED && problem->deflation.space.dimension == 0;
    return is_done ? KRILL_SUCCESS : krill_verify(problem);
}

static krill_status run_attempts(search *s, bool takes_over) {
    if (!takes_over) {
        KRILL_TRY(within_memory(s, begin, begin));
        KRILL_TRY(krill_improve_guess(s->problem));
    }
    const double from = krill_merit(s->problem);
    KRILL_TRY(takes_over ? take_over(s) : within_memory(s, attempt, attempt_again));
    for (;;) {
        bool goes_on = false;
        KRILL_TRY(recover(s, &goes_on));
        if (!goes_on) break;
        KRILL_TRY(within_memory(s, attempt, attempt_again));
    }
    KRILL_TRY(krill_end_solve(s->problem));
    return krill_recycle_solution(s->problem,
                                  krill_digits_of(s->problem, krill_merit(s->problem) / from));
}

static void give_account(const search *s, krill_account *account) {
    const krill_preconditioner *computed = &s->system->computed;
    char *text = account->text;
    text[0] = '\0';
    if (s->system->is_ready && computed->kind && computed->kind->remark)
        computed->kind->remark(computed->state, text, sizeof account->text);
    size_t used = strlen(text);
    if (s->was_renewed)
        (void)snprintf(text + used, sizeof account->text - used,
                       "; the preconditioner was renewed within the solve");
    used = strlen(text);
    krill_explain_plan(&s->system->plan, !s->has_moved || !s->has_run_out || s->fastest >= 0,
                       text + used, sizeof account->text - used);
}

/* An inner solve is meant to end at its maxit. */
static bool has_lesson(const search *s) {
    return s->lesson.is_capped
               ? !s->problem->keeps_last_iterate && !s->verdict->at_floor
               : s->verdict->reason == KRILL_REASON_CONVERGED && !s->problem->comes_again;
}

krill_problem krill_problem_for(krill_system *system, krill_history *history, const void *b,
                                void *x) {
    return (krill_problem){.system = system,
                           .space = &system->iteration.space,
                           .options = &system->options,
                           .given_b = b,
                           .b = b,
                           .x = x,
                           .iteration = &system->iteration,
                           .saved_x = system->saved_x,
                           .progress = {.context = system->context,
                                        .options = &system->options,
                                        .history = history,
                                        .reference = 1}};
}

krill_status krill_solve_system(krill_problem *problem, krill_system *original, int32_t operation,
                                krill_account *account) {
    krill_system *system = problem->system;
    const krill_verdict *verdict = &problem->verdict;
    const bool takes_over = problem->has_begun;
    if (verdict->reason != KRILL_REASON_CONVERGED) KRILL_TRY(krill_make_ready(system));
    if (!takes_over) KRILL_TRY(ready_problem(problem, original, operation));
    search s = search_for(problem);
    const krill_status status = run_attempts(&s, takes_over);
    give_account(&s, account);

    /* A search that led nowhere says nothing of the next step, whose b may be a better one. */
    const bool has_found =
        status == KRILL_SUCCESS && (verdict->reason == KRILL_REASON_CONVERGED || !s.has_run_out);
    if (s.has_moved && !has_found) {
        system->plan = s.first;
        system->is_ready = false;
    } else if (status == KRILL_SUCCESS && system->is_ready && has_lesson(&s)) {
        KRILL_TRY(foresee(system, KRILL_AT_REVIEW));
        system->is_ready = !krill_learn(&system->plan, &system->options, &s.lesson);
    }
    return status;
}
