#include "solvers/solve/recycle.h"

#include "kernels/runtime/basics.h"
#include "solvers/solve/criteria.h"
#include "solvers/solve/residual.h"
#include "solvers/solve/run.h"
#include "src/distributed/ranks.h"
#include "src/runtime/log.h"

/* A difference is left out if less than so many roundings of it lie outside the earlier ones. */
static const double ROUNDINGS_OF_PIVOT = 64;

/* The upper triangle of the projected matrix by columns, then the projected residual, and room for
 * one more sum. */
enum { MOST_DOTS = (KRILL_MOST_RECYCLED + 1) * (KRILL_MOST_RECYCLED + 2) / 2 };

static int32_t column_start(int32_t j) {
    return j * (j + 1) / 2;
}

/* The parts of the block that holds the solutions. */
typedef struct store {
    krill_differences differences;
    char *products;
    krill_number *dots;
    void *work;
} store;

static size_t bytes_of_vectors(const krill_space *space, int32_t count) {
    return (size_t)(count * krill_pitch_of_basis(space)) * krill_element_size(space);
}

static size_t bytes_before_dots(const krill_space *space, const krill_recycled *recycled) {
    return bytes_of_vectors(space, (recycled->has_products ? 2 : 1) * recycled->capacity);
}

/* CG makes the error least in the A-norm, and so does Galerkin's condition V^H (r - A V c) = 0.
 * For other methods the residual is made least, which takes room for A V. */
static bool needs_products(const krill_system *system) {
    return !krill_needs_definite(system->choice.method);
}

static void *idle_room(const krill_system *system) {
    return krill_idle_room(system, bytes_of_vectors(&system->iteration.space,
                                                    (int32_t)krill_recycle_of(&system->options)));
}

static bool must_hold_products(const krill_system *system) {
    return needs_products(system) && !idle_room(system);
}

static store store_in(const krill_problem *problem, char *block) {
    const krill_equations *equations = &problem->system->equations;
    const krill_recycled *recycled = &problem->system->recycled;
    krill_number *dots = (krill_number *)(block + bytes_before_dots(problem->space, recycled));
    return (store){{block, krill_pitch_of_basis(problem->space), recycled->count,
                    equations->has_held_rows ? equations->held : NULL},
                   recycled->has_products
                       ? block + bytes_of_vectors(problem->space, recycled->capacity)
                       : idle_room(problem->system),
                   dots,
                   dots + MOST_DOTS};
}

static void forget(krill_system *system) {
    if (system->recycled.capacity == 0) return;
    krill_give_back(system->context, krill_pool_take_back(system->context->pool, system));
    krill_release_null_space(system->context, &system->recycled.floating);
    system->recycled.count = system->recycled.capacity = 0;
}

/* Forgets the solutions unless every rank still has them, in a block that suits the options. */
static krill_status review_block(krill_system *system) {
    krill_context *context = system->context;
    const krill_recycled *recycled = &system->recycled;
    if (recycled->capacity == 0) return KRILL_SUCCESS;
    void *block = krill_pool_take_back(context->pool, system);
    if (block) krill_pool_spare(context->pool, block, system);
    enum { LOST, UNFIT };
    int64_t is[] = {[LOST] = !block,
                    [UNFIT] = recycled->capacity != krill_recycle_of(&system->options) ||
                              recycled->has_products != must_hold_products(system)};
    KRILL_TRY(krill_max_over_ranks(context, 2, is));
    if (is[LOST]) krill_pause_recycling(&system->recycled.payoff);
    if (is[LOST] || is[UNFIT]) forget(system);
    return KRILL_SUCCESS;
}

static void equilibrate(const krill_problem *problem, const void *from, void *to) {
    const krill_space *space = problem->space;
    krill_verify_kernels_of(space)->equilibrate(
        space->context->backend, space->length,
        &(krill_equilibrate_args){from, problem->system->equations.sizes, 1, false, to, NULL});
}

static krill_status project(const krill_problem *problem, const store *kept, krill_number *dots) {
    const krill_space *space = problem->space;
    const krill_system *system = problem->system;
    const krill_operator *matrix = &system->transform.matrix;
    const int32_t count = kept->differences.count;
    const bool has_products = needs_products(system);
    const bool scales = has_products && system->equations.is_uneven && problem->weights.sizes;
    const char *differences = kept->differences.vectors;
    const void *tests = has_products ? kept->products : differences;
    void *spare = problem->iteration->vectors.r;
    for (int32_t j = 0; j < count; j++) {
        void *product = has_products ? kept->products + bytes_of_vectors(space, j) : spare;
        matrix->apply(matrix, differences + bytes_of_vectors(space, j), product);
        if (scales) equilibrate(problem, product, product);
        krill_dot_with_basis(space, tests, j + 1, product, kept->work,
                             kept->dots + column_start(j));
    }
    if (scales) equilibrate(problem, problem->residual, spare);
    krill_dot_with_basis(space, tests, count, scales ? spare : problem->residual, kept->work,
                         kept->dots + column_start(count));
    const int32_t used = column_start(count) + count;
    KRILL_TRY(krill_fetch(space->context, dots, kept->dots, (size_t)used * sizeof *dots));
    return krill_sum_over_ranks(space->context, 2 * used, (double *)dots);
}

/* a - factor b */
static krill_number less(krill_number a, krill_number factor, krill_number b) {
    const krill_number product = number_times(factor, b);
    return number(a.re - product.re, a.im - product.im);
}

/* Gaussian elimination on the upper triangle of a Hermitian matrix, with the right-hand side as its
 * last column. A factor is zero where the pivot is lost in rounding, or is not finite. */
static void solve_projected(int32_t count, double epsilon, krill_number *dots,
                            krill_number *factors) {
    double pivots[KRILL_MOST_RECYCLED] = {0};
    for (int32_t i = 0; i < count; i++) pivots[i] = dots[column_start(i) + i].re;
    for (int32_t i = 0; i < count; i++) {
        const double pivot = dots[column_start(i) + i].re;
        pivots[i] = pivot / pivots[i] > ROUNDINGS_OF_PIVOT * epsilon ? pivot : 0;
        for (int32_t row = i + 1; row < count && pivots[i] != 0; row++) {
            const krill_number above = dots[column_start(row) + i];
            const krill_number factor = number(above.re / pivot, -above.im / pivot);
            for (int32_t j = row; j <= count; j++) {
                krill_number *column = dots + column_start(j);
                column[row] = less(column[row], factor, column[i]);
            }
        }
    }
    for (int32_t i = count; i-- > 0;) {
        krill_number rest = dots[column_start(count) + i];
        for (int32_t j = i + 1; j < count; j++)
            if (pivots[j] != 0) rest = less(rest, factors[j], dots[column_start(j) + i]);
        factors[i] = pivots[i] == 0 ? number(0, 0) : number_over(rest, number(pivots[i], 0));
    }
}

/* The caller's x is left in saved_x. */
static krill_status move_guess(const krill_problem *problem, char *block) {
    const krill_space *space = problem->space;
    krill_context *context = space->context;
    const store kept = store_in(problem, block);
    krill_number dots[MOST_DOTS];
    KRILL_TRY(project(problem, &kept, dots));
    krill_move_guess_args args = {
        .differences = kept.differences, .x = problem->x, .old_x = problem->saved_x};
    solve_projected(kept.differences.count, krill_epsilon(space->type), dots, args.factors);
    context->backend->recycle[space->type].move_guess(context->backend, space->length, &args);
    return KRILL_SUCCESS;
}

static bool has_way_to_go(const krill_problem *problem) {
    const krill_verdict *verdict = &problem->verdict;
    return problem->options->maxit > 0 && !verdict->is_stopped && !problem->is_at_rest &&
           !problem->best.is_saved && isfinite(verdict->b_norm) &&
           isfinite(verdict->residual.plain) && !krill_is_within_tolerances(problem);
}

krill_status krill_improve_guess(krill_problem *problem) {
    krill_system *system = problem->system;
    krill_pool *pool = system->context->pool;
    problem->recycling.is_wanted = problem->recycling.is_wanted && !problem->comes_again;
    if (!problem->recycling.is_wanted || !has_way_to_go(problem)) return KRILL_SUCCESS;
    if (system->recycled.count > 0) KRILL_TRY(review_block(system));
    if (system->recycled.count == 0) return KRILL_SUCCESS;
    const double from = krill_merit(problem);
    const double needed = krill_digits_of(problem, krill_way_to_go(problem));

    void *block = krill_pool_take_back(pool, system);
    const krill_status status = move_guess(problem, block);
    krill_pool_spare(pool, block, system);
    KRILL_TRY(status);
    KRILL_TRY(krill_verify(problem));
    KRILL_TRY(krill_compare_with_best(problem));
    KRILL_TRY(krill_return_to_best(problem));

    problem->recycling.was_tried = true;
    problem->recycling.digits = fmin(needed, krill_digits_of(problem, krill_merit(problem) / from));
    krill_log(&problem->options->common, KRILL_LOG_ITERATIONS,
              "guess from %d earlier solution%s: residual %.6e", (int)system->recycled.count,
              system->recycled.count == 1 ? "" : "s",
              problem->verdict.residual.plain / problem->progress.reference);
    return KRILL_SUCCESS;
}

/* The projection cannot see a null vector, and would extrapolate its part in x without bound. */
static krill_status find_unseen(const krill_problem *problem) {
    krill_system *system = problem->system;
    if (!system->has_matrix || problem->deflation.clears_x) return KRILL_SUCCESS;
    return krill_find_floating_in_force(system, &system->recycled.floating);
}

/* If any rank lacks the memory, all go on without. The blocks that are idle are scratch that the
 * next update needs, while that of this search is not needed again. */
static krill_status make_block(const krill_problem *problem) {
    krill_system *system = problem->system;
    krill_context *context = system->context;
    krill_recycled *recycled = &system->recycled;
    recycled->capacity = (int32_t)krill_recycle_of(&system->options);
    recycled->has_products = must_hold_products(system);
    krill_pool_borrow_idle(context->pool);
    const krill_status status = KRILL_TOGETHER(context, find_unseen(problem));
    krill_pool_trim(context->pool);
    if (status != KRILL_ERROR_MEMORY) KRILL_TRY(status);
    const size_t bytes = bytes_before_dots(problem->space, recycled) +
                         MOST_DOTS * sizeof(krill_number) +
                         krill_bytes_for_dots(problem->space, recycled->capacity);
    const void *block = status == KRILL_SUCCESS ? krill_keep(context, 1, bytes) : NULL;
    if (block) krill_pool_spare(context->pool, block, system);
    return review_block(system);
}

static void take_in_solution(const krill_problem *problem) {
    krill_system *system = problem->system;
    krill_context *context = system->context;
    krill_recycled *recycled = &system->recycled;
    recycled->count += recycled->count < recycled->capacity;
    void *x = problem->x;
    if (recycled->floating.dimension > 0) {
        x = problem->iteration->vectors.r;
        krill_run_copy(problem->space, problem->x, x);
        krill_deflate(problem->space, &recycled->floating, x);
    }
    void *block = krill_pool_take_back(context->pool, system);
    context->backend->recycle[problem->space->type].recycle_solution(
        context->backend, problem->space->length,
        &(krill_recycle_solution_args){store_in(problem, block).differences, x});
    krill_pool_spare(context->pool, block, system);
}

/* Any other x has nothing new to give, or may mislead. */
static bool is_worth_keeping(const krill_problem *problem) {
    const krill_verdict *verdict = &problem->verdict;
    return verdict->iterations > 0 && !problem->best.is_guess &&
           (verdict->reason == KRILL_REASON_CONVERGED ||
            verdict->reason == KRILL_REASON_MAX_ITERATIONS);
}

krill_status krill_recycle_solution(krill_problem *problem, double digits) {
    krill_system *system = problem->system;
    krill_recycled *recycled = &system->recycled;
    const krill_verdict *verdict = &problem->verdict;
    if (!problem->recycling.is_wanted) return KRILL_SUCCESS;
    const krill_solve_costs costs = {.recycled = (int32_t)krill_recycle_of(&system->options),
                                     .work = (double)verdict->iterations *
                                             system->choice.method->products *
                                             system->choice.precond->costs.iteration,
                                     .digits = digits,
                                     .was_projected = problem->recycling.was_tried,
                                     .digits_saved = problem->recycling.digits};
    const bool is_first = !recycled->payoff.has_solved;
    krill_note_payoff(&recycled->payoff, &costs);
    /* Under these two, nothing is to be allocated after the first step. */
    const bool holds_room =
        system->options.reuse == KRILL_REUSE_KEEP || system->options.reuse == KRILL_REUSE_REFRESH;
    if (!recycled->payoff.is_on) recycled->count = 0;
    if (costs.recycled == 0 || (!recycled->payoff.is_on && !holds_room)) {
        forget(system);
        return KRILL_SUCCESS;
    }
    if (is_first) return make_block(problem);
    if (!recycled->payoff.is_on || !is_worth_keeping(problem)) return KRILL_SUCCESS;

    if (verdict->floating > recycled->floating.dimension) forget(system);
    KRILL_TRY(review_block(system));
    if (recycled->capacity == 0 && recycled->payoff.is_on) KRILL_TRY(make_block(problem));
    if (recycled->capacity > 0) take_in_solution(problem);
    return KRILL_SUCCESS;
}
