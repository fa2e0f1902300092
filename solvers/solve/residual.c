#include "solvers/solve/residual.h"

#include "solvers/solve/fields.h"
#include "src/distributed/ranks.h"

/* Between this and its inverse, a sum of squares needs no factor. */
static const double LARGEST_UNSCALED = 0x1p400;

typedef struct weighing {
    int32_t count;
    krill_weigh_rows_args args[2];
    krill_results own, all; /* of this rank, and of all */
} weighing;

static krill_status weigh_once(const krill_space *space, weighing *w) {
    krill_context *context = space->context;
    for (int32_t v = 0; v < w->count; v++)
        krill_verify_kernels_of(space)->weigh_rows(context->backend, space->length, &w->args[v]);
    KRILL_TRY(krill_fetch(context, &w->own, context->results, sizeof w->own));
    w->all = w->own;
    return krill_join_results(context, w->count * KRILL_SUMS, w->count * KRILL_MAXIMA, &w->all);
}

static double largest_in(const weighing *w, int32_t v, int32_t slot) {
    return krill_magnitude_noted(w->all.maxima[v].slot[slot]);
}

/* Returns whether any sum needs a factor. */
static bool choose_factors(weighing *w) {
    bool is_needed = false;
    for (int32_t v = 0; v < w->count; v++)
        for (int32_t norm = 0; norm < KRILL_SUMS; norm++) {
            const double largest = largest_in(w, v, norm);
            if (largest == 0 || !isfinite(largest) ||
                (largest < LARGEST_UNSCALED && largest > 1 / LARGEST_UNSCALED))
                continue;
            w->args[v].factors[norm] = krill_unit_scale(KRILL_REAL64, largest);
            is_needed = true;
        }
    return is_needed;
}

/* The maxima come cleared. */
static krill_status weigh(const krill_problem *problem, int32_t count, const void *const *vectors,
                          weighing *w) {
    krill_results *results = problem->space->context->results;
    w->count = count;
    for (int32_t v = 0; v < count; v++)
        w->args[v] = (krill_weigh_rows_args){.vector = vectors[v],
                                             .weights = problem->weights,
                                             .squares = problem->options->norm == KRILL_IN_NORM_2,
                                             .factors = {1, 1, 1},
                                             .outcome = {results->sums[v], NULL, KRILL_NO_STEP},
                                             .maxima = &results->maxima[v]};
    KRILL_TRY(weigh_once(problem->space, w));
    return choose_factors(w) ? weigh_once(problem->space, w) : KRILL_SUCCESS;
}

static double norm_in(const krill_problem *problem, const weighing *w, int32_t v, int32_t norm) {
    if (problem->options->norm == KRILL_IN_NORM_MAX) return largest_in(w, v, norm);
    const double sum = w->all.sums[v][norm];
    return (w->args[v].squares ? sqrt(sum) : sum) / w->args[v].factors[norm];
}

static krill_peak peak_in(const weighing *w, int32_t v, int32_t size_slot, int32_t row_slot) {
    const int64_t own = w->own.maxima[v].slot[row_slot], all = w->all.maxima[v].slot[row_slot];
    const bool is_here = (uint64_t)own >> 32U == (uint64_t)all >> 32U;
    return (krill_peak){largest_in(w, v, size_slot), is_here ? krill_row_of_peak(own) : -1};
}

static krill_measures measures_in(const krill_problem *problem, const weighing *w, int32_t v) {
    const int64_t *slot = w->all.maxima[v].slot;
    const int64_t faintest = krill_first_noted(slot[KRILL_FAINTEST_TERMS]);
    const int32_t scaled = problem->weights.sizes ? KRILL_SCALED_NORM : KRILL_PLAIN_NORM;
    return (krill_measures){.plain = norm_in(problem, w, v, KRILL_PLAIN_NORM),
                            .scaled = norm_in(problem, w, v, scaled),
                            .terms = norm_in(problem, w, v, KRILL_TERMS_NORM),
                            .peak = peak_in(w, v, KRILL_PLAIN_NORM, KRILL_PLAIN_PEAK),
                            .largest_scaled = largest_in(w, v, scaled),
                            .largest_terms = largest_in(w, v, KRILL_TERMS_NORM),
                            .faintest_terms =
                                faintest < 0 ? 0 : krill_rough_value((uint32_t)faintest),
                            .has_loose_row = slot[KRILL_ANY_LOOSE_ROW] != 0};
}

krill_status krill_measure(const krill_problem *problem, int32_t count, const void *const *vectors,
                           krill_measures *measures) {
    weighing w;
    krill_zeroed_maxima(problem->space->context);
    KRILL_TRY(weigh(problem, count, vectors, &w));
    for (int32_t v = 0; v < count; v++) measures[v] = measures_in(problem, &w, v);
    return KRILL_SUCCESS;
}

void krill_find_residual(const krill_problem *problem, const void *x, void *r) {
    const krill_transform *transform = &problem->system->transform;
    transform->matrix.residual(&transform->matrix, x, problem->b, r,
                               problem->weights.sizes ? problem->system->equations.sizes : NULL);
    if (problem->deflation.space.dimension == 0) return;
    if (transform->terms.middle) krill_apply_row_scaling(transform, false, r, r, NULL);
    krill_remove_null_part(problem->space, &problem->deflation.space, r);
    if (transform->terms.middle) krill_apply_row_scaling(transform, true, r, r, NULL);
}

static krill_status measure_residual(krill_problem *problem, krill_peak *move) {
    krill_reference *reference = &problem->reference;
    const bool has_fields = problem->fields.sizes != NULL;
    if (has_fields) KRILL_TRY(krill_size_by_fields(problem));
    weighing w;
    KRILL_TRY(weigh(problem, has_fields || reference->norm < 0 ? 2 : 1,
                    (const void *[]){problem->residual, reference->vector}, &w));
    problem->verdict.residual = measures_in(problem, &w, 0);
    if (move) *move = peak_in(&w, 0, KRILL_LARGEST_MOVE, KRILL_MOVE_PEAK);
    if (w.count == 1) return KRILL_SUCCESS;
    reference->norm = measures_in(problem, &w, 1).scaled;
    if (has_fields)
        reference->norm = fmax(reference->norm, 1);
    else
        reference->first_norm = reference->first_terms = reference->norm;
    return KRILL_SUCCESS;
}

krill_status krill_measure_again(krill_problem *problem) {
    krill_zeroed_maxima(problem->space->context);
    return measure_residual(problem, NULL);
}

krill_status krill_verify_run(krill_problem *problem, krill_peak *move) {
    krill_system *system = problem->system;
    if (problem->deflation.clears_x)
        krill_remove_null_part(problem->space, &problem->deflation.space, problem->x);
    if (system->has_matrix) problem->weights.sizes = system->equations.sizes;
    krill_find_residual(problem, problem->x, problem->iteration->vectors.q);
    problem->residual = problem->iteration->vectors.q;
    if (krill_is_uneven_product(system) && problem->weights.sizes)
        KRILL_TRY(krill_probe_terms(&system->transform.matrix, problem->x, problem->b,
                                    &system->equations));
    return measure_residual(problem, move);
}

krill_status krill_verify(krill_problem *problem) {
    krill_zeroed_maxima(problem->space->context);
    return krill_verify_run(problem, NULL);
}

double krill_relative_scaled(const krill_problem *problem) {
    const double scaled = problem->verdict.residual.scaled;
    if (scaled == 0) return 0;
    /* Until the sizes are known, the residual is the reference. */
    return problem->reference.norm < 0 ? 1 : scaled / problem->reference.norm;
}

double krill_merit(const krill_problem *problem) {
    return problem->tolerances.is_plain ? problem->verdict.residual.plain
                                        : krill_relative_scaled(problem);
}

double krill_digits_of(const krill_problem *problem, double fall) {
    return fall >= 0 && isfinite(fall) ? -log10(fmax(fall, krill_epsilon(problem->space->type)))
                                       : 0;
}

krill_status krill_plain_floor(const krill_problem *problem, double *floor) {
    krill_measures terms = {.plain = 0};
    if (problem->weights.sizes)
        KRILL_TRY(krill_measure(problem, 1, (const void *[]){NULL}, &terms));
    *floor = krill_epsilon(problem->space->type) * terms.plain;
    return KRILL_SUCCESS;
}

krill_status krill_compare_with_best(krill_problem *problem) {
    const krill_verdict *verdict = &problem->verdict;
    bool is_better = krill_merit(problem) < problem->best.merit;
    if (is_better && verdict->residual.plain > verdict->initial_residual) {
        /* Rounding in penalty rows may be all that the plain residual shows. */
        double floor = 0;
        if (problem->weights.held) KRILL_TRY(krill_plain_floor(problem, &floor));
        is_better = verdict->residual.plain <= floor;
    }
    if (is_better)
        problem->best = (krill_best){.merit = krill_merit(problem)};
    else
        problem->best.is_saved = true;
    return KRILL_SUCCESS;
}

krill_status krill_return_to_best(krill_problem *problem) {
    if (!problem->best.is_saved) return KRILL_SUCCESS;
    krill_run_copy(problem->space, problem->saved_x, problem->x);
    problem->best.is_saved = false;
    KRILL_TRY(krill_verify(problem));
    problem->best.merit = krill_merit(problem);
    return KRILL_SUCCESS;
}

krill_status krill_settle_held_rows(krill_problem *problem) {
    const krill_space *space = problem->space;
    krill_system *system = problem->system;
    if (!problem->best.is_saved) krill_run_copy(space, problem->x, problem->saved_x);
    krill_verify_kernels_of(space)->settle_rows(
        space->context->backend, space->length,
        &(krill_settle_rows_args){system->equations.held, problem->b, problem->residual,
                                  problem->x});
    KRILL_TRY(krill_verify(problem));
    return krill_compare_with_best(problem);
}
