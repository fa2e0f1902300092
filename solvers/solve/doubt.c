#include "solvers/solve/doubt.h"

#include "solvers/solve/criteria.h"
#include "solvers/solve/fields.h"
#include "src/distributed/norms.h"

/* Size explains so many iterations on a dominant matrix, and so do both signs on an indefinite one.
 */
enum { ITERATIONS_OF_HARD_SOLVE = 200 };

/* A method that ends at once, or near the floor, takes a long last step on any matrix. */
enum { FEWEST_TELLING_ITERATIONS = 4 };
static const double ROUNDINGS_OF_EXACT_STEP = 0x1p10;

static double share_of_settled_change(const krill_problem *problem) {
    return krill_is_single(problem->space->type) ? 1e-2 : 1e-3;
}

/* The scaled terms are about as large as x, and known already. */
static bool may_be_moving(const krill_problem *problem) {
    const krill_verdict *verdict = &problem->verdict;
    return verdict->iterations >= FEWEST_TELLING_ITERATIONS && !problem->fields.sizes &&
           verdict->change.size >
               share_of_settled_change(problem) * verdict->residual.largest_terms &&
           !krill_is_near_floor(problem, ROUNDINGS_OF_EXACT_STEP);
}

static krill_status review_condition(krill_system *system) {
    krill_graph graph;
    krill_row_statistics statistics = {.coupled = 0};
    KRILL_TRY(krill_unload_graph(system, &graph));
    KRILL_TRY(krill_sample_rows(system->context, system->iteration.space.type,
                                &system->assembly.pattern, graph.values, &statistics));
    krill_end_graph(system, &graph);
    system->condition =
        krill_looks_like_structure(&statistics) ? KRILL_ILL_CONDITIONED : KRILL_ONLY_SLOW;
    return KRILL_SUCCESS;
}

static krill_status doubt_condition(krill_problem *problem, bool *is_raised) {
    krill_system *system = problem->system;
    const krill_verdict *verdict = &problem->verdict;
    if (system->condition == KRILL_UNKNOWN_CONDITION && system->has_matrix &&
        verdict->iterations >= ITERATIONS_OF_HARD_SOLVE && !verdict->indefinite)
        KRILL_TRY(review_condition(system));
    const bool is_ill = system->condition == KRILL_ILL_CONDITIONED;
    if (!is_ill && !may_be_moving(problem)) return KRILL_SUCCESS;
    double largest = 0;
    KRILL_TRY(krill_fetch_norms(problem->space, KRILL_IN_NORM_MAX, 1, (const void *[]){problem->x},
                                &largest));
    problem->tolerances.settled_change = share_of_settled_change(problem) * largest;
    *is_raised = is_ill || verdict->change.size > problem->tolerances.settled_change;
    return KRILL_SUCCESS;
}

krill_status krill_raise_doubt(krill_problem *problem, bool *is_raised) {
    krill_tolerances *tolerances = &problem->tolerances;
    const krill_verdict *verdict = &problem->verdict;
    *is_raised = false;
    if (tolerances->is_plain || tolerances->seeks_floor || problem->keeps_last_iterate ||
        problem->is_at_rest || !(problem->reference.norm > 0) || verdict->residual.plain == 0)
        return KRILL_SUCCESS;
    tolerances->settled_change = HUGE_VAL;
    if (!tolerances->is_named && !(problem->options->dxtol > 0))
        KRILL_TRY(doubt_condition(problem, is_raised));
    if (!*is_raised) KRILL_TRY(krill_product_hides_field(problem, is_raised));
    if (!*is_raised) return KRILL_SUCCESS;
    const double floor =
        krill_epsilon(problem->space->type) * verdict->residual.terms / problem->reference.norm;
    tolerances->seeks_floor = true;
    tolerances->accept = fmin(tolerances->accept, floor);
    tolerances->aim = tolerances->expected = tolerances->accept / 2;
    return KRILL_SUCCESS;
}

void krill_withdraw_doubt(krill_problem *problem) {
    const double margin = problem->tolerances.margin;
    problem->tolerances = krill_tolerances_of(problem);
    problem->tolerances.margin = margin;
}
