#include "solvers/system/equations.h"

#include "kernels/sparse/prepared/analysis.h"
#include "src/distributed/ranks.h"
#include "src/runtime/error.h"

/* Up to this ratio between rows, a method that goes on a little longer reaches the small ones. */
static const double EVEN_SPREAD = 0x1p16;

static const double SHARE_OF_LINK = 1e-3;

/* With fewer, the rows whose entries happen to cancel in each would outweigh all the others. */
enum { PROBES = 3 };

/* A strong diagonal is a penalty only if it stands out from other rows. */
static int32_t least_hold(const krill_value_facts *facts) {
    return krill_spread_of(facts) > EVEN_SPREAD ? KRILL_PENALTY_ROW : KRILL_FIXED_ROW;
}

/* A diagonal matrix has no other rows to set them apart from, unless by their sign. */
static bool has_held_rows(const krill_value_facts *facts) {
    return facts->firmest_hold >= least_hold(facts) &&
           (!facts->is_diagonal || facts->has_both_signs);
}

krill_status krill_reserve_equations(const krill_space *space, const krill_value_facts *facts,
                                     krill_equations *equations) {
    if (!equations->sizes)
        equations->sizes = krill_keep(space->context, space->length, sizeof *equations->sizes);
    const bool holds = !facts || has_held_rows(facts);
    return equations->sizes && (!holds || krill_keep_vector(space, &equations->held))
               ? KRILL_SUCCESS
               : KRILL_ERROR_MEMORY;
}

void krill_load_equations(const krill_space *space, const krill_graph *graph,
                          const krill_value_facts *facts, krill_equations *equations) {
    krill_backend *backend = space->context->backend;
    krill_give_back(space->context, equations->fields.of_row);
    *equations = (krill_equations){.sizes = equations->sizes,
                                   .held = equations->held,
                                   .has_held_rows = has_held_rows(facts),
                                   .knows_range = krill_spread_of(facts) <= EVEN_SPREAD &&
                                                  facts->first_singular_row < 0};
    if (equations->has_held_rows)
        backend->analysis[space->type].find_held_rows(
            backend, space->length,
            &(krill_find_held_rows_args){graph->pattern, graph->values, least_hold(facts),
                                         equations->held});
}

/* The middle only keeps numbers in range. It is coarse, so that captured graphs outlast updates. */
static double middle_of(double most, double most_inverse) {
    return ldexp(1, 32 * (int)round((log2(most) - log2(most_inverse)) / 64));
}

static krill_status find_range(const krill_space *space, krill_equations *equations,
                               bool *has_free_rows) {
    krill_context *context = space->context;
    const krill_range_sizes_args args = {
        {.sizes = equations->sizes, .held = equations->has_held_rows ? equations->held : NULL},
        krill_zeroed_maxima(context)};
    krill_verify_kernels_of(space)->range_sizes(context->backend, space->length, &args);
    krill_results totals;
    KRILL_TRY(krill_fetch_totals(context, 0, KRILL_ANY_HELD_ROW + 1, &totals));
    const int64_t *slot = totals.maxima[0].slot;
    const double most = krill_magnitude_noted(slot[KRILL_MOST_FREE_SIZE]);
    const double inverse = krill_magnitude_noted(slot[KRILL_MOST_FREE_INVERSE]);
    equations->middle =
        isfinite(most) && most * inverse > EVEN_SPREAD ? middle_of(most, inverse) : 0;
    equations->is_uneven = krill_magnitude_noted(slot[KRILL_MOST_SIZE]) *
                               krill_magnitude_noted(slot[KRILL_MOST_INVERSE]) >
                           EVEN_SPREAD;
    equations->has_held_rows = slot[KRILL_ANY_HELD_ROW] != 0;
    equations->knows_range = true;
    *has_free_rows = most > 0;
    return KRILL_SUCCESS;
}

krill_status krill_range_equations(const krill_space *space, krill_equations *equations) {
    bool has_free_rows = false;
    return find_range(space, equations, &has_free_rows);
}

static void apply_to_probe(const krill_operator *product, uint64_t probe, const void *factors,
                           void *x, void *y) {
    const krill_space *space = &product->space;
    const uint64_t seed = probe + PROBES * (uint64_t)krill_rank(space->context);
    krill_verify_kernels_of(space)->make_probe(space->context->backend, space->length,
                                               &(krill_make_probe_args){seed, x, factors});
    product->apply(product, x, y);
}

krill_status krill_probe_equations(const krill_operator *product, void *x, void *y,
                                   krill_equations *equations) {
    const krill_space *space = &product->space;
    krill_backend *backend = space->context->backend;
    const krill_verify_kernels *kernels = krill_verify_kernels_of(space);
    backend->runtime.zero(backend, equations->sizes,
                          (size_t)space->length * sizeof *equations->sizes);
    for (uint64_t probe = 0; probe < PROBES; probe++) {
        apply_to_probe(product, probe, NULL, x, y);
        kernels->estimate_sizes(
            backend, space->length,
            &(krill_estimate_sizes_args){y, x, NULL, equations->sizes, equations->held});
    }
    equations->has_held_rows = true;
    bool has_free_rows = false;
    KRILL_TRY(find_range(space, equations, &has_free_rows));
    if (has_free_rows) return KRILL_SUCCESS;
    equations->has_held_rows = false;
    return krill_range_equations(space, equations);
}

krill_status krill_probe_terms(const krill_operator *product, const void *x, const void *b,
                               krill_equations *equations) {
    const krill_space *space = &product->space;
    void *signed_x = krill_borrow_vector(space), *y = krill_borrow_vector(space);
    if (!signed_x || !y) return KRILL_ERROR_MEMORY;
    for (uint64_t probe = 0; probe < PROBES; probe++) {
        apply_to_probe(product, probe, x, signed_x, y);
        krill_verify_kernels_of(space)->note_terms(
            space->context->backend, space->length,
            &(krill_note_terms_args){y, b, probe == 0, equations->sizes});
    }
    krill_give_back(space->context, y);
    krill_give_back(space->context, signed_x);
    return KRILL_SUCCESS;
}

krill_status krill_find_fields(const krill_space *space, const krill_graph *graph,
                               krill_equations *equations) {
    krill_context *context = space->context;
    krill_bound_links_args args = {*graph, krill_team_bits_of(&graph->pattern), SHARE_OF_LINK};
    args.graph.bounds = krill_borrow(context, space->length, sizeof *args.graph.bounds);
    if (!args.graph.bounds) return KRILL_ERROR_MEMORY;
    context->backend->region_values[space->type].bound_links(context->backend, space->length,
                                                             &args);
    krill_give_back(context, equations->fields.of_row);
    KRILL_TRY(krill_find_regions(space, &args.graph, &equations->fields));
    krill_give_back(context, args.graph.bounds);
    equations->knows_fields = true;
    return KRILL_SUCCESS;
}
