#include "solvers/solve/singular.h"

#include "solvers/solve/balance.h"
#include "solvers/solve/criteria.h"
#include "solvers/solve/residual.h"
#include "solvers/system/declared.h"
#include "src/distributed/norms.h"
#include "src/distributed/ranks.h"

/* What is left of b within this many roundings of its null part is no more than rounding. */
enum { ROUNDINGS_OF_NULL_PART = 4 };

/* The consistent part is solved further, to leave most of the tolerance to the rest. */
static const double MARGIN = 0.25;

/* The residual levels off some way above the part of b that no x can match. */
static const double HARMLESS_SHARE = 1e-3;

/* Less growth than this may come from a guess that was merely poor. */
static const double GROWTH_OF_RUN_OFF = 16;

/* Sets `rest` to the vector without its null part, and gives the 2-norms of both parts. */
static krill_status split(const krill_problem *problem, const krill_null_space *null_space,
                          const void *vector, void *rest, double norms[2]) {
    const krill_space *space = problem->space;
    void *part = krill_borrow_vector(space);
    if (!part) return KRILL_ERROR_MEMORY;
    krill_run_copy(space, vector, rest);
    krill_remove_null_part(space, null_space, rest);
    krill_run_subtract(space, vector, rest, part);
    KRILL_TRY(krill_fetch_norms(space, KRILL_IN_NORM_2, 2, (const void *[]){part, rest}, norms));
    krill_give_back(space->context, part);
    return KRILL_SUCCESS;
}

static krill_status consistent_b(const krill_problem *problem, const krill_null_space *null_space,
                                 void **b, double *removed) {
    const krill_space *space = problem->space;
    *b = krill_borrow_vector(space);
    if (!*b) return KRILL_ERROR_MEMORY;
    double norms[2];
    KRILL_TRY(split(problem, null_space, problem->given_b, *b, norms));
    if (isfinite(norms[0]) &&
        norms[1] <= ROUNDINGS_OF_NULL_PART * krill_epsilon(space->type) * norms[0])
        krill_run_zero(space, *b);
    *removed = norms[0] > 0 ? norms[0] / hypot(norms[0], norms[1]) : 0;
    return KRILL_SUCCESS;
}

krill_status krill_make_consistent(krill_problem *problem) {
    void *b = NULL;
    KRILL_TRY(consistent_b(problem, &problem->deflation.space, &b, &problem->verdict.removed));
    problem->b = b;
    return KRILL_SUCCESS;
}

bool krill_has_grown(const krill_problem *problem, double factor) {
    const krill_reference *reference = &problem->reference;
    const double before = problem->fields.sizes ? reference->norm : reference->first_terms;
    return !(problem->verdict.residual.terms <= factor * before);
}

void krill_pin_null_part(const krill_problem *problem) {
    const krill_space *space = problem->space;
    krill_run_subtract(space, problem->x, problem->saved_x, problem->x);
    krill_remove_null_part(space, &problem->deflation.space, problem->x);
    krill_run_axpy(space, (krill_number){1, 0}, problem->saved_x, problem->x);
}

static krill_status find_floating(krill_system *system) {
    krill_null_spaces *all = &system->null_spaces;
    if (all->knows_floating || !system->has_matrix) return KRILL_SUCCESS;
    krill_release_null_space(system->context, &all->floating);
    KRILL_TRY(krill_find_floating_in_force(system, &all->floating));
    all->knows_floating = true;
    return KRILL_SUCCESS;
}

/* Whether x^H A x is lost in the rounding of its terms, with A x small too. That is sharp only
 * for a Hermitian matrix. For another, it is enough that A x has lost nearly all its digits. */
static krill_status is_null_vector(const krill_problem *problem, double size, bool *is_null) {
    const krill_space *space = problem->space;
    krill_context *context = space->context;
    const bool is_scaled = !krill_looks_hermitian(problem->system);
    const double row_size = is_scaled ? 1 : problem->system->facts.largest;
    const krill_weigh_solution_args args = {
        problem->x,          problem->b,
        problem->residual,   {problem->system->equations.sizes, problem->weights.held},
        is_scaled,           1 / size,
        1 / size / row_size, {context->results->sums[0], NULL, KRILL_NO_STEP}};
    krill_verify_kernels_of(space)->weigh_solution(context->backend, space->length, &args);
    krill_results totals;
    KRILL_TRY(krill_fetch_totals(context, KRILL_SUMS, 0, &totals));
    const double *sums = totals.sums[0];
    const double epsilon = krill_epsilon(space->type);
    *is_null = fabs(sums[KRILL_RAYLEIGH_SUM]) < epsilon / 2 * sums[KRILL_TERMS_SUM] &&
               sums[KRILL_PRODUCT_SUM] < 4 * sqrt(epsilon) * sums[KRILL_TERMS_SUM];
    if (is_scaled && sums[KRILL_PRODUCT_SUM] < pow(epsilon, 0.8) * sums[KRILL_TERMS_SUM])
        *is_null = true;
    return KRILL_SUCCESS;
}

/* If A is Hermitian, then b's part along a null vector is in every residual. */
static krill_status weigh_inconsistency(krill_problem *problem) {
    const krill_space *space = problem->space;
    krill_verdict *verdict = &problem->verdict;
    double norms[2];
    krill_number dot;
    KRILL_TRY(krill_fetch_norms(space, KRILL_IN_NORM_2, 2, (const void *[]){problem->x, problem->b},
                                norms));
    KRILL_TRY(krill_fetch_dot(space, problem->x, problem->b, &dot));
    const double part = hypot(dot.re, dot.im) / norms[0] / norms[1];
    verdict->is_inconsistent = isfinite(part) && part > sqrt(krill_epsilon(space->type)) &&
                               part * verdict->b_norm > problem->tolerances.plain;
    /* This b may have lost its part along the constants already. */
    if (verdict->is_inconsistent)
        verdict->inconsistency =
            hypot(verdict->inconsistency, part * sqrt(1 - pow(verdict->inconsistency, 2)));
    return KRILL_SUCCESS;
}

static krill_status test_run_off(krill_problem *problem, krill_finding *finding) {
    if (!problem->weights.sizes || !krill_has_grown(problem, GROWTH_OF_RUN_OFF))
        return KRILL_SUCCESS;
    double size = 0;
    KRILL_TRY(krill_fetch_norms(problem->space, KRILL_IN_NORM_MAX, 1, (const void *[]){problem->x},
                                &size));
    bool is_null = false;
    if (isfinite(size) && size > 0) KRILL_TRY(is_null_vector(problem, size, &is_null));
    if (!is_null) return KRILL_SUCCESS;
    *finding = KRILL_FOUND_RUN_OFF;
    problem->verdict.has_run_off = true;
    return krill_looks_hermitian(problem->system) ? weigh_inconsistency(problem) : KRILL_SUCCESS;
}

/* Whether a recurrence that has paused may go on as it is: b lacks far less than the tolerance, and
 * the preconditioner has not made much of that in x. */
static krill_status is_undisturbed(const krill_problem *problem, const krill_null_space *null_space,
                                   double removed, void *scratch, bool *is_so) {
    *is_so = removed * problem->verdict.b_norm <= HARMLESS_SHARE * problem->tolerances.plain;
    if (!*is_so) return KRILL_SUCCESS;
    double of_x[2], of_move[2];
    KRILL_TRY(split(problem, null_space, problem->x, scratch, of_x));
    void *move = krill_borrow_vector(problem->space);
    if (!move) return KRILL_ERROR_MEMORY;
    krill_run_subtract(problem->space, problem->x, problem->saved_x, move);
    KRILL_TRY(split(problem, null_space, move, scratch, of_move));
    krill_give_back(problem->space->context, move);
    *is_so = of_move[0] <= GROWTH_OF_RUN_OFF * of_x[1];
    return KRILL_SUCCESS;
}

static krill_status deflate_floating(krill_problem *problem, krill_sign sign,
                                     krill_finding *finding) {
    krill_system *system = problem->system;
    krill_verdict *verdict = &problem->verdict;
    krill_deflation deflation = {.space = system->null_spaces.floating};
    KRILL_TRY(krill_is_null_for_adjoint(system, &deflation.space, &deflation.is_left));
    void *fallback = krill_borrow_vector(problem->space);
    if (!fallback) return KRILL_ERROR_MEMORY;
    if (deflation.is_left) {
        void *b = NULL;
        double removed = 0;
        KRILL_TRY(consistent_b(problem, &deflation.space, &b, &removed));
        bool goes_on = false;
        if (sign == KRILL_SIGN_PAUSE)
            KRILL_TRY(is_undisturbed(problem, &deflation.space, removed, fallback, &goes_on));
        if (goes_on) {
            krill_give_back(system->context, b);
            krill_give_back(system->context, fallback);
            return KRILL_SUCCESS;
        }
        problem->b = b;
        verdict->inconsistency = removed;
    }
    problem->fallback = fallback;
    krill_run_copy(problem->space, problem->saved_x, problem->fallback);
    problem->fallback_is_guess = problem->best.is_guess;
    problem->deflation = deflation;
    problem->tolerances.margin = MARGIN;
    verdict->floating = deflation.space.dimension;
    *finding = KRILL_FOUND_FLOATING;

    bool is_new = false;
    KRILL_TRY(krill_balance(problem, &is_new));
    krill_pin_null_part(problem);
    KRILL_TRY(krill_verify(problem));
    krill_finding other = KRILL_FOUND_NOTHING;
    KRILL_TRY(test_run_off(problem, &other));
    if (other == KRILL_FOUND_NOTHING) KRILL_TRY(krill_compare_with_best(problem));
    return krill_return_to_best(problem);
}

krill_status krill_seek_singularity(krill_problem *problem, krill_sign sign,
                                    krill_finding *finding) {
    *finding = KRILL_FOUND_NOTHING;
    if (sign == KRILL_SIGN_FLOOR && !krill_has_grown(problem, GROWTH_OF_RUN_OFF))
        return KRILL_SUCCESS;
    if (problem->deflation.space.dimension == 0) {
        KRILL_TRY(find_floating(problem->system));
        if (problem->system->null_spaces.floating.dimension > 0)
            return deflate_floating(problem, sign, finding);
    }
    return sign == KRILL_SIGN_GROWTH ? KRILL_SUCCESS : test_run_off(problem, finding);
}

/* With a null space that is not the adjoint's, what b had too much is what the deflation hid. */
static krill_status weigh_removed(const krill_problem *problem, double *removed) {
    const krill_space *space = problem->space;
    const krill_krylov_vectors *vectors = &problem->iteration->vectors;
    const krill_operator *matrix = &problem->system->transform.matrix;
    matrix->residual(matrix, problem->x, problem->b, vectors->r, NULL);
    krill_run_subtract(space, vectors->r, problem->residual, vectors->r);
    double norms[2];
    KRILL_TRY(krill_fetch_norms(space, KRILL_IN_NORM_2, 2, (const void *[]){vectors->r, problem->b},
                                norms));
    *removed = norms[1] > 0 ? norms[0] / norms[1] : 0;
    return KRILL_SUCCESS;
}

krill_status krill_end_deflation(krill_problem *problem) {
    krill_verdict *verdict = &problem->verdict;
    if (problem->deflation.space.dimension == 0) return KRILL_SUCCESS;
    if (!problem->deflation.is_left)
        KRILL_TRY(weigh_removed(problem, verdict->floating > 0 ? &verdict->inconsistency
                                                               : &verdict->removed));
    if (verdict->floating == 0) return KRILL_SUCCESS;

    problem->deflation = (krill_deflation){.is_left = false};
    problem->b = problem->given_b;
    problem->tolerances.margin = 1;
    krill_result result = KRILL_FAILS;
    const uint32_t unmet_by_x = verdict->unmet & (KRILL_UNMET_DXTOL | KRILL_UNMET_MINIT);
    KRILL_TRY(krill_verify(problem));
    KRILL_TRY(krill_test_residual(problem, KRILL_IN_VAIN, &result));
    const bool passes = result == KRILL_PASSES || result == KRILL_PASSES_AT_FLOOR;
    if (verdict->reason == KRILL_REASON_CONVERGED && !passes) {
        verdict->reason = KRILL_REASON_STAGNATED;
        verdict->is_inconsistent = true;
    }
    if (!passes && !(verdict->residual.plain <= verdict->initial_residual)) {
        krill_run_copy(problem->space, problem->fallback, problem->x);
        problem->best = (krill_best){.is_guess = problem->fallback_is_guess};
        KRILL_TRY(krill_verify(problem));
        KRILL_TRY(krill_test_residual(problem, KRILL_UNTRIED, &result));
    }
    verdict->unmet |= unmet_by_x;
    return KRILL_SUCCESS;
}
