#include "solvers/solve/fields.h"

#include "src/distributed/halo.h"

/* A row is hidden if its terms are this faint beside the largest, and its own residual is large.
 * It takes this share of the rows to suggest a field. */
static const double FAINT = 1e-3, SHARE_OF_FIELD = 0.01;

/* In a field with no reference of its own, at most this share of the terms stands for one. */
static const double SHARE_OF_TERMS = 0x1p-10;

enum { ROUNDINGS_OF_ROW = 8 };

static double share_of_terms(const krill_problem *problem) {
    return fmin(SHARE_OF_TERMS, problem->reference.norm / problem->verdict.residual.terms);
}

static krill_status hides_rows(const krill_problem *problem, bool *hides) {
    const krill_space *space = problem->space;
    krill_context *context = space->context;
    const krill_measures *residual = &problem->verdict.residual;
    *hides = !problem->tolerances.is_plain && residual->plain > problem->options->atol &&
             residual->faintest_terms < FAINT * residual->largest_terms;
    if (!*hides) return KRILL_SUCCESS;
    const double share = fmax(problem->tolerances.accept * share_of_terms(problem) / SHARE_OF_TERMS,
                              ROUNDINGS_OF_ROW * krill_epsilon(space->type));
    const krill_count_hidden_rows_args args = {problem->residual,
                                               problem->weights,
                                               FAINT * residual->largest_terms,
                                               share,
                                               {context->results->sums[0], NULL, KRILL_NO_STEP}};
    krill_verify_kernels_of(space)->count_hidden_rows(context->backend, space->length, &args);
    krill_results totals;
    KRILL_TRY(krill_fetch_totals(context, 1, 0, &totals));
    *hides = totals.sums[0][0] >= SHARE_OF_FIELD * (double)krill_rows_in_all(space);
    return KRILL_SUCCESS;
}

krill_status krill_product_hides_field(const krill_problem *problem, bool *hides) {
    *hides = krill_is_uneven_product(problem->system);
    return *hides ? hides_rows(problem, hides) : KRILL_SUCCESS;
}

krill_status krill_tell_fields_apart(krill_problem *problem, bool *are_apart) {
    krill_system *system = problem->system;
    const krill_space *space = problem->space;
    *are_apart = system->has_matrix && !problem->fields.sizes &&
                 !(system->equations.knows_fields && !system->equations.fields.of_row);
    if (*are_apart) KRILL_TRY(hides_rows(problem, are_apart));
    if (*are_apart && !system->equations.knows_fields) {
        krill_graph graph;
        KRILL_TRY(krill_unload_graph(system, &graph));
        KRILL_TRY(krill_find_fields(space, &graph, &system->equations));
        krill_end_graph(system, &graph);
    }
    *are_apart = *are_apart && system->equations.fields.of_row;
    if (!*are_apart) return KRILL_SUCCESS;
    problem->fields = (krill_field_scaling){
        krill_borrow(system->context, space->length, sizeof(krill_row_sizes)),
        share_of_terms(problem),
        pow(krill_epsilon(space->type), 2.5) * problem->verdict.residual.largest_terms};
    return problem->fields.sizes ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

/* A field's scale is the largest in its rows. */
static krill_status scale_fields(const krill_problem *problem, uint32_t **scales) {
    const krill_space *space = problem->space;
    const krill_equations *equations = &problem->system->equations;
    const krill_scale_rows_args args = {
        problem->reference.vector,
        {.sizes = equations->sizes},
        problem->fields.share_of_terms,
        krill_borrow(space->context, space->length, sizeof(uint32_t))};
    if (!args.scales) return KRILL_ERROR_MEMORY;
    krill_verify_kernels_of(space)->scale_rows(space->context->backend, space->length, &args);
    KRILL_TRY(krill_find_region_maxima(space, &equations->fields, args.scales, scales));
    krill_give_back(space->context, args.scales);
    return KRILL_SUCCESS;
}

/* Where two fields meet, a row's largest entry may belong to the other's far smaller unknowns. */
krill_status krill_size_by_fields(krill_problem *problem) {
    const krill_space *space = problem->space;
    krill_context *context = space->context;
    const krill_system *system = problem->system;
    const krill_verify_kernels *kernels = krill_verify_kernels_of(space);
    uint32_t *scales = NULL;
    KRILL_TRY(scale_fields(problem, &scales));
    const krill_spread_scales_args args = {
        system->equations.fields.of_row, scales,
        problem->fields.least_scale,     krill_borrow_vector(space),
        system->equations.sizes,         problem->fields.sizes};
    void *zeros = krill_borrow_vector(space), *product = krill_borrow_vector(space);
    if (!args.x || !zeros || !product) return KRILL_ERROR_MEMORY;
    krill_run_zero(space, zeros);
    kernels->spread_scales(context->backend, space->length, &args);
    system->transform.matrix.residual(&system->transform.matrix, args.x, zeros, product,
                                      args.sizes);
    kernels->size_by_fields(context->backend, space->length, &args);
    problem->weights.sizes = args.sizes;
    const void *const borrowed[] = {scales, args.x, zeros, product};
    for (size_t k = 0; k < sizeof borrowed / sizeof *borrowed; k++)
        krill_give_back(context, borrowed[k]);
    return KRILL_SUCCESS;
}
