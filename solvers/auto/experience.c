#include "solvers/auto/experience.h"

#include "solvers/auto/rates.h"

/* Each time that a choice is left, a return must promise this many times more. */
static const double WARINESS = 8;

/* The iterations under a cap that show a rate. */
enum { FEWEST_CAPPED = 20 };

/* A trial that fails must leave the solve time to recover: so many iterations in all, and so many
 * times what the present choice takes. */
enum { LEAST_MAXIT_FOR_TRIAL = 200, ROOM_FOR_TRIAL = 8 };

static void move_to(krill_plan *plan, const krill_options *options, int32_t at, const char *fate) {
    plan->trail[0] = '\0';
    krill_note_failure(plan, options, fate);
    plan->records[plan->at].has_failed = false;
    plan->at = at;
    plan->is_settled = false;
    if (at == plan->first) plan->trail[0] = '\0';
}

static double gain_under_cap(const krill_choice_record *record) {
    return record->capped_digits / record->capped_iterations;
}

/* Until it is the best that has met the cap, a choice counts as slow if it does not scale, and else
 * as it would within one solve. */
static bool learn_from_cap(krill_plan *plan, const krill_options *options,
                           const krill_lesson *lesson) {
    krill_choice_record *own = &plan->records[plan->at];
    own->rate = 0;
    own->capped_iterations += (double)lesson->iterations;
    own->capped_digits += fmax(lesson->digits, 0);
    if (own->capped_iterations < FEWEST_CAPPED) return false;
    int32_t best = plan->at;
    for (int32_t at = 0; at < plan->at; at++)
        if (plan->records[at].capped_iterations >= FEWEST_CAPPED &&
            gain_under_cap(&plan->records[at]) > gain_under_cap(&plan->records[best]))
            best = at;
    const krill_preconditioner_kind *precond = krill_chosen(plan).precond;
    int32_t next = plan->at + 1;
    while (next < plan->count &&
           (plan->choices[next].precond == precond || plan->records[next].has_failed ||
            next == plan->exact || plan->records[next].capped_iterations >= FEWEST_CAPPED))
        next++;
    if (best == plan->at && next < plan->count && !plan->choices[next].precond->is_diagonal) {
        const krill_preconditioner_kind *stronger = plan->choices[next].precond;
        const bool is_cheap_step = !precond->is_scalable && stronger->purpose != KRILL_FOR_HARD;
        const double price = krill_cost_of_solve(plan, stronger) / precond->costs.iteration;
        if (is_cheap_step || (own->capped_iterations >= price &&
                              lesson->digits_needed > price * gain_under_cap(own)))
            best = next;
    }
    if (best == plan->at) return false;
    move_to(plan, options, best, "kept reaching maxit");
    return true;
}

/* Its sweeps run on one thread, where the others may have many, so it must promise far more. */
static double hope_for_exact(const krill_plan *plan, double digits) {
    static const double MARGIN = 3;
    const krill_precond_costs *costs = &plan->forecast.costs;
    const double refresh = plan->records[plan->exact].has_new_values ? costs->refresh : 0;
    return MARGIN * costs->iteration * (plan->forecast.iterations + refresh) / digits;
}

/* The work that another choice may be hoped to take for a digit, or infinity. One that has failed
 * may do for new values. */
static double hope_for(const krill_plan *plan, int32_t at, double digits) {
    const krill_choice_record *record = &plan->records[at];
    const krill_choice choice = plan->choices[at];
    if (record->rate > 0) return record->rate;
    if (record->capped_iterations > 0 || record->lacks_memory) return HUGE_VAL;
    if (record->has_failed) return at == plan->first && record->has_new_values ? 0 : HUGE_VAL;
    if (at == plan->exact) return record->departures == 0 ? hope_for_exact(plan, digits) : HUGE_VAL;
    const bool is_untried = record->departures == 0 && !choice.is_robust;
    return is_untried && choice.precond->costs.digit > 0 ? choice.precond->costs.digit : HUGE_VAL;
}

/* It takes another choice once what that might have saved would pay for the change, and back. */
static bool learn_from_cost(krill_plan *plan, const krill_options *options,
                            const krill_lesson *lesson) {
    const krill_preconditioner_kind *precond = krill_chosen(plan).precond;
    const krill_precond_costs *costs = krill_costs_of(plan, precond);
    const double work =
        costs->iteration * ((double)lesson->iterations + lesson->was_refreshed * costs->refresh);
    krill_choice_record *own = &plan->records[plan->at];
    own->capped_iterations = own->capped_digits = 0;
    own->has_failed = false;
    if (lesson->digits < KRILL_FEWEST_DIGITS) return false;
    own->rate = own->rate > 0 ? (own->rate + work / lesson->digits) / 2 : work / lesson->digits;
    if (options->maxit < LEAST_MAXIT_FOR_TRIAL ||
        options->maxit < ROOM_FOR_TRIAL * lesson->iterations)
        return false;
    for (int32_t at = 0; at < plan->count; at++) {
        krill_choice_record *other = &plan->records[at];
        const krill_preconditioner_kind *its = plan->choices[at].precond;
        if (its == precond) continue;
        other->regret =
            fmax(0, other->regret + work - lesson->digits * hope_for(plan, at, lesson->digits));
        if (at == plan->exact && plan->forecast.is_guess) continue;
        const double price = krill_cost_of_solve(plan, its) + krill_cost_of_solve(plan, precond);
        if (other->regret <= price / 2 * pow(WARINESS, fmax(other->departures - 1, 0))) continue;
        move_to(plan, options, at, "cost more over the last solves");
        return true;
    }
    return false;
}

bool krill_learn(krill_plan *plan, const krill_options *options, const krill_lesson *lesson) {
    if (!krill_needs_statistics(&plan->premises) || lesson->iterations == 0) return false;
    return lesson->is_capped ? learn_from_cap(plan, options, lesson)
                             : learn_from_cost(plan, options, lesson);
}
