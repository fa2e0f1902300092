#include "solvers/solve/guess.h"

#include "solvers/solve/balance.h"
#include "solvers/solve/criteria.h"
#include "solvers/solve/residual.h"
#include "solvers/solve/singular.h"
#include "src/distributed/norms.h"

/* A guess at rest may come from a solve, or from a file with a digit less. */
static const double ROUNDINGS_AT_REST = 4;

/* A zero b comes back, as does the third velocity of a plane flow, within so many solves. Until
 * then it pays to look for one first. */
enum { COMPONENTS = 3 };

static void take_norms(krill_problem *problem, double b_norm, double initial_residual) {
    problem->verdict.b_norm = b_norm;
    problem->verdict.initial_residual = initial_residual;
    problem->progress.reference = b_norm == 0 ? 1 : b_norm;
    problem->tolerances = krill_tolerances_of(problem);
}

/* The rows' sizes can wait for the first true residual. */
static krill_status begin_from_zero(krill_problem *problem) {
    krill_measures *residual = &problem->verdict.residual;
    problem->weights.sizes = NULL;
    problem->residual = problem->b;
    problem->reference = (krill_reference){.vector = problem->b, .norm = -1, .scaled_b = HUGE_VAL};
    KRILL_TRY(krill_measure(problem, 1, &problem->b, residual));
    take_norms(problem, residual->plain, residual->plain);
    return KRILL_SUCCESS;
}

/* x = the solution of each held row alone, and zero in the others. */
static void solve_held_rows(const krill_problem *problem, void *x) {
    const krill_space *space = problem->space;
    if (problem->weights.held)
        krill_verify_kernels_of(space)->settle_rows(
            space->context->backend, space->length,
            &(krill_settle_rows_args){problem->weights.held, problem->b, NULL, x});
    else
        krill_run_zero(space, x);
}

/* The right-hand side that is left once the held rows are solved, and their values moved over. */
static krill_status lift_b(krill_problem *problem, double *norm) {
    void *lifted = krill_borrow_vector(problem->space);
    if (!lifted) return KRILL_ERROR_MEMORY;
    solve_held_rows(problem, problem->saved_x);
    krill_find_residual(problem, problem->saved_x, lifted);
    problem->reference.vector = lifted;
    krill_measures measures;
    KRILL_TRY(krill_measure(problem, 1, &problem->reference.vector, &measures));
    *norm = measures.scaled;
    return KRILL_SUCCESS;
}

/* The deflation works on equilibrated rows, so their sizes must come first. */
static krill_status size_equations(krill_problem *problem) {
    krill_system *system = problem->system;
    const krill_operator *matrix = &system->transform.matrix;
    if (!system->equations.knows_range && !problem->tolerances.is_plain) {
        matrix->residual(matrix, problem->x, problem->b, problem->iteration->vectors.q,
                         system->equations.sizes);
        KRILL_TRY(krill_range_equations(problem->space, &system->equations));
    }
    bool is_new = false;
    return problem->deflation.space.dimension > 0 ? krill_balance(problem, &is_new) : KRILL_SUCCESS;
}

/* The scaled b is lifted, unless r0 is the reference. */
static krill_status measure_guess(krill_problem *problem) {
    double *scaled_b = &problem->reference.scaled_b;
    const bool is_r0 = problem->options->relative_to == KRILL_RELATIVE_TO_R0;
    void *r = is_r0 ? krill_borrow_vector(problem->space) : problem->iteration->vectors.q;
    if (!r) return KRILL_ERROR_MEMORY;
    problem->reference.vector = is_r0 ? r : problem->b;
    const bool lifts = problem->weights.held && !is_r0;
    if (lifts) KRILL_TRY(lift_b(problem, scaled_b));

    if (problem->deflation.clears_x)
        krill_remove_null_part(problem->space, &problem->deflation.space, problem->x);
    krill_find_residual(problem, problem->x, r);
    problem->residual = r;
    krill_measures measures[2];
    KRILL_TRY(krill_measure(problem, 2, (const void *[]){r, problem->b}, measures));
    problem->verdict.residual = measures[0];
    if (!lifts) *scaled_b = measures[1].scaled;
    problem->reference.norm = is_r0 ? measures[0].scaled : *scaled_b;
    take_norms(problem, measures[1].plain, measures[0].plain);
    return KRILL_SUCCESS;
}

/* With nothing on the right, no relative test can be met by iterating. */
static krill_status take_trivial_solution(krill_problem *problem) {
    solve_held_rows(problem, problem->x);
    KRILL_TRY(krill_verify(problem));
    problem->best.is_guess = false;
    if (problem->verdict.b_norm == 0) take_norms(problem, 0, 0);
    return KRILL_SUCCESS;
}

/* What held rows lack is no measure of the others, so r0 is the residual once they are solved. */
static krill_status settle_guess(krill_problem *problem) {
    KRILL_TRY(krill_settle_held_rows(problem));
    if (problem->options->relative_to != KRILL_RELATIVE_TO_R0) return KRILL_SUCCESS;
    const double before = problem->reference.norm, after = problem->verdict.residual.scaled;
    krill_run_copy(problem->space, problem->residual, (void *)problem->reference.vector);
    problem->reference.norm = after;
    if (after > 0) problem->best.merit *= before / after;
    return KRILL_SUCCESS;
}

static krill_status begin_from_x(krill_problem *problem) {
    const krill_verdict *verdict = &problem->verdict;
    KRILL_TRY(size_equations(problem));
    KRILL_TRY(measure_guess(problem));
    problem->best.merit = krill_merit(problem);
    problem->is_at_rest =
        krill_is_b_rounding(problem) && krill_is_near_floor(problem, ROUNDINGS_AT_REST);
    const bool is_trivial =
        verdict->b_norm == 0 || (problem->reference.scaled_b == 0 && problem->weights.held);
    if (is_trivial && !problem->is_at_rest && verdict->residual.scaled != 0) {
        KRILL_TRY(take_trivial_solution(problem));
        problem->best.merit = krill_merit(problem);
    } else if (verdict->residual.has_loose_row && problem->options->maxit > 0 &&
               isfinite(verdict->initial_residual) && !problem->is_at_rest) {
        KRILL_TRY(settle_guess(problem));
    }
    problem->reference.first_norm = problem->reference.norm;
    problem->reference.first_terms = verdict->residual.terms;
    return KRILL_SUCCESS;
}

static krill_status is_all_zero(const krill_problem *problem, bool *is_zero) {
    double norms[2];
    KRILL_TRY(krill_fetch_norms(problem->space, KRILL_IN_NORM_1, 2,
                                (const void *[]){problem->b, problem->x}, norms));
    *is_zero = norms[0] == 0 && norms[1] == 0;
    return KRILL_SUCCESS;
}

static void compare_with_last_solve(krill_problem *problem) {
    const krill_verdict *verdict = &problem->verdict;
    const krill_fingerprint last = problem->system->last_solve;
    const krill_fingerprint now = {verdict->b_norm, verdict->initial_residual,
                                   verdict->residual.scaled};
    problem->comes_again = now.b_norm == last.b_norm && now.residual == last.residual &&
                           now.scaled_residual == last.scaled_residual;
    problem->system->last_solve = now;
    int32_t *expects = &problem->system->expects_nothing;
    *expects = now.b_norm == 0 ? COMPONENTS : *expects - (*expects > 0);
}

krill_status krill_begin_solve(krill_problem *problem) {
    const krill_system *system = problem->system;
    const krill_equations *equations = &system->equations;
    krill_verdict *verdict = &problem->verdict;
    *verdict = (krill_verdict){.change = {HUGE_VAL, -1}};
    problem->best = (krill_best){.is_guess = true};
    problem->tolerances.is_plain = krill_tests_plainly(problem->options);
    if (equations->has_held_rows && !problem->tolerances.is_plain)
        problem->weights.held = equations->held;
    if (problem->deflation.is_left) KRILL_TRY(krill_make_consistent(problem));

    bool from_zero = problem->options->guess == KRILL_GUESS_ZERO;
    if (from_zero)
        krill_run_zero(problem->space, problem->x);
    else if (system->expects_nothing > 0)
        KRILL_TRY(is_all_zero(problem, &from_zero));
    const bool is_simple = system->has_matrix && equations->knows_range && !equations->is_uneven &&
                           !equations->has_held_rows &&
                           (problem->deflation.is_left || problem->deflation.space.dimension == 0);
    if (from_zero && is_simple) {
        KRILL_TRY(begin_from_zero(problem));
        problem->best.merit = krill_merit(problem);
    } else {
        KRILL_TRY(begin_from_x(problem));
    }

    compare_with_last_solve(problem);
    const krill_progress *progress = &problem->progress;
    const double relative = verdict->initial_residual / progress->reference;
    progress->history->count = 0;
    krill_note_true_residual(progress, 0, relative);
    verdict->is_stopped = krill_monitor_stops(progress, 0, relative);
    return KRILL_SUCCESS;
}
