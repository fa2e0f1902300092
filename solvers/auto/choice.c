#include "solvers/auto/choice.h"
#include "src/runtime/log.h"

#include <stdio.h>
#include <string.h>

typedef const krill_preconditioner_kind *precond_kind;

/* The most that is spent on a choice before it is first judged. */
static const double PROBATION = 500;

/* An iteration may fail, so the exact choice goes first even if it is so many times dearer. */
static const double WORTH_OF_CERTAINTY = 1.5;

void krill_note_new_values(krill_plan *plan) {
    for (int32_t at = 0; at < plan->count; at++) plan->records[at].has_new_values = true;
}

/* With the width of the mesh. One that scales has fixed costs instead, which a small matrix feels.
 */
static double growth(const krill_plan *plan, precond_kind precond) {
    const double width = cbrt((double)plan->rows / KRILL_LARGE);
    return precond->forecast ? 1 : fmax(1, precond->is_scalable ? 1 / fmax(width, 0.5) : width);
}

const krill_precond_costs *krill_costs_of(const krill_plan *plan, precond_kind precond) {
    return precond->forecast && plan->exact >= 0 ? &plan->forecast.costs : &precond->costs;
}

double krill_cost_of_solve(const krill_plan *plan, precond_kind precond) {
    return krill_costs_of(plan, precond)->solve * growth(plan, precond);
}

static double cost_of_choice(const krill_plan *plan, krill_choice choice) {
    const double robust = choice.is_robust ? choice.precond->costs.robust_solve : 0;
    return robust > 0 ? robust * growth(plan, choice.precond)
                      : krill_cost_of_solve(plan, choice.precond);
}

static bool is_tried(const krill_plan *plan, int32_t at) {
    return plan->tried >> (uint32_t)at & 1U;
}

/* The search goes round, since a solve may start from where an earlier one arrived. */
static int32_t untried_after(const krill_plan *plan, int32_t at) {
    for (at = (at + 1) % plan->count; at != plan->at; at = (at + 1) % plan->count)
        if (!is_tried(plan, at) && at != plan->exact) return at;
    return -1;
}

int32_t krill_next_iterative_choice(const krill_plan *plan) {
    return untried_after(plan, plan->at);
}

static bool exact_goes_before(const krill_plan *plan, int32_t at) {
    if (at < plan->at) return true;
    const krill_choice other = plan->choices[at];
    if (other.precond->purpose == KRILL_FOR_HARD) return plan->forecast.rivals_ilut;
    return other.precond->is_diagonal ||
           plan->forecast.costs.solve <= WORTH_OF_CERTAINTY * cost_of_choice(plan, other);
}

int32_t krill_next_choice(const krill_plan *plan) {
    const int32_t next = krill_next_iterative_choice(plan);
    const bool may_be_exact = plan->exact >= 0 && plan->at != plan->exact &&
                              !is_tried(plan, plan->exact) && isfinite(plan->forecast.costs.solve);
    return may_be_exact && exact_goes_before(plan, next) ? plan->exact : next;
}

/* What the first choice is likely to cost on a matrix that looks hard. Multigrid is slower on a
 * structure whose rotations it does not know, and on a tiny matrix any method soon runs out of
 * directions. */
static double cost_of_hard_solve(const krill_plan *plan) {
    precond_kind first = plan->choices[0].precond;
    if (first->is_diagonal) first = krill_precond_for(KRILL_FOR_GENERAL);
    const bool lacks_modes = first->uses_modes && !plan->premises.has_modes;
    return fmin((lacks_modes ? 1.5 : 1) * krill_cost_of_solve(plan, first),
                first->costs.iteration * (double)plan->rows);
}

static bool may_start_exactly(const krill_plan *plan) {
    return plan->exact >= 0 && plan->looks_hard && !plan->has_served &&
           plan->forecast.costs.solve < cost_of_hard_solve(plan);
}

bool krill_needs_forecast(const krill_plan *plan, krill_occasion occasion) {
    if (plan->exact < 0 || !plan->forecast.is_guess) return false;
    if (occasion == KRILL_AT_START) return may_start_exactly(plan);
    return occasion != KRILL_AT_REVIEW
               ? krill_next_choice(plan) == plan->exact
               : plan->records[plan->exact].regret > plan->forecast.costs.solve;
}

double krill_bound_on_forecast(const krill_plan *plan, krill_occasion occasion) {
    static const double SURPRISE = 4;
    if (occasion == KRILL_AT_START) return cost_of_hard_solve(plan);
    return occasion == KRILL_AT_CHANGE ? HUGE_VAL : SURPRISE * plan->forecast.costs.solve;
}

/* A caller who allows few iterations expects short solves. */
void krill_take_forecast(krill_plan *plan, const krill_options *options,
                         const krill_forecast *forecast) {
    static const double MOST_FOR_AN_ITERATION = 500;
    plan->forecast = *forecast;
    plan->records[plan->exact].regret = 0;
    if (forecast->costs.solve > MOST_FOR_AN_ITERATION * (double)options->maxit)
        plan->forecast.costs.solve = HUGE_VAL;
    if (forecast->is_guess || !may_start_exactly(plan)) return;
    plan->first = plan->at = plan->exact;
    plan->why = "complete factors look cheaper than iterating";
}

int32_t krill_fallback_choice(const krill_plan *plan, krill_status failure) {
    const krill_choice failed = krill_chosen(plan);
    if (failure == KRILL_ERROR_DEVICE) return -1;
    for (int32_t at = untried_after(plan, plan->at); at >= 0; at = untried_after(plan, at)) {
        const krill_choice next = plan->choices[at];
        if (failure == KRILL_ERROR_MEMORY
                ? next.precond->costs.iteration < failed.precond->costs.iteration
                : next.precond != failed.precond || next.is_robust > failed.is_robust)
            return at;
    }
    return -1;
}

bool krill_give_up_definite(krill_plan *plan, bool was_only_slow) {
    const krill_choice failed = krill_chosen(plan);
    if (plan->premises.method || !krill_needs_definite(failed.method) ||
        (krill_retries(plan, failed.precond) && !failed.is_robust))
        return false;
    for (krill_choice *c = plan->choices; c < plan->choices + plan->count; c++)
        if (krill_needs_definite(c->method) && !(was_only_slow && krill_is_plain_definite(*c)))
            c->method = krill_method_beside(c->precond, krill_method_for(KRILL_FOR_ANY_MATRIX));
    if (krill_chosen(plan).method == failed.method) return false;
    plan->tried &= ~(1U << (uint32_t)plan->at);
    return true;
}

bool krill_awaits_robust_form(const krill_plan *plan) {
    const krill_choice now = krill_chosen(plan);
    const int32_t at = krill_next_choice(plan);
    return now.precond->needs_robust_form && !now.is_robust && at == plan->at + 1 &&
           krill_same_choice(plan->choices[at], (krill_choice){now.method, now.precond, true});
}

void krill_pass_over_robust_form(krill_plan *plan) {
    if (!plan->tried) plan->trail[0] = '\0';
    plan->tried |= 1U << (uint32_t)(plan->at + 1);
}

void krill_note_failure(krill_plan *plan, const krill_options *options, const char *fate) {
    const krill_choice failed = krill_chosen(plan);
    char words[KRILL_TRAIL_SIZE];
    (void)snprintf(words, sizeof words, "%s with %s%s %s", failed.method->name,
                   failed.is_robust ? "robust " : "", failed.precond->name, fate);
    krill_log(&options->common, KRILL_LOG_SUMMARY, "auto: %s", words);
    const size_t used = strlen(plan->trail);
    if (snprintf(plan->trail + used, sizeof plan->trail - used, "%s%s", used ? ", " : "", words) >=
        (int)(sizeof plan->trail - used))
        memcpy(plan->trail + sizeof plan->trail - sizeof "...", "...", sizeof "...");
    for (int32_t at = 0; at < plan->count; at++) {
        if (krill_same_choice(plan->choices[at], failed)) plan->tried |= 1U << (uint32_t)at;
        plan->records[at].regret = 0;
    }
    krill_choice_record *record = &plan->records[plan->at];
    record->departures += record->departures < INT32_MAX;
    record->has_failed = true;
    record->has_new_values = false;
}

void krill_note_unusable(krill_plan *plan, const krill_options *options, krill_status status) {
    char fate[KRILL_TRAIL_SIZE / 2] = "ran out of memory";
    if (status != KRILL_ERROR_MEMORY)
        (void)snprintf(fate, sizeof fate, "could not be built (%.120s)", krill_message());
    if (!plan->tried) plan->trail[0] = '\0';
    krill_note_failure(plan, options, fate);
    plan->records[plan->at].rate = 0;
    plan->records[plan->at].lacks_memory = status == KRILL_ERROR_MEMORY;
}

/* CG's residual first rises on a solid that bends, which makes the early pace of a choice that
 * scales about half of what follows. */
static double forbearance(krill_choice now) {
    return now.precond->is_scalable && krill_needs_definite(now.method) ? 2 : 1;
}

int64_t krill_patience(const krill_plan *plan, int32_t at) {
    const krill_choice now = krill_chosen(plan);
    if (at >= 0 && at == plan->exact)
        return (int64_t)(forbearance(now) * plan->forecast.costs.solve /
                         (now.precond->costs.iteration * now.method->products));
    if (at < plan->at) return INT64_MAX;
    const krill_choice next = plan->choices[at];
    const krill_precond_costs *costs = &next.precond->costs;
    const bool was_passed_over = now.precond->needs_robust_form && at > plan->at + 1;
    if (costs->solve == 0 ||
        (next.precond == now.precond &&
         (next.is_robust == now.is_robust || costs->robust_solve == 0 || was_passed_over)))
        return INT64_MAX;
    const double cost = cost_of_choice(plan, next);
    if (!now.precond->is_scalable) return (int64_t)(cost / now.precond->costs.iteration);

    /* One that scales is given up no sooner for another than for its own robust form. */
    return (int64_t)((next.precond != now.precond ? forbearance(now) : 1) *
                     fmax(cost, now.precond->costs.robust_solve) / now.precond->costs.iteration);
}

int64_t krill_probation(const krill_plan *plan) {
    precond_kind precond = krill_chosen(plan).precond;
    return (int64_t)(PROBATION * growth(plan, precond) / precond->costs.iteration);
}

void krill_explain_plan(const krill_plan *plan, bool has_arrived, char *text, size_t size) {
    text[0] = '\0';
    if (plan->trail[0])
        (void)snprintf(text, size, "; auto %s %s",
                       has_arrived ? "came to this after" : "gave up after", plan->trail);
    else if (plan->why)
        (void)snprintf(text, size, "; auto chose this as %s", plan->why);
}
