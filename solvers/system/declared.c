#include "solvers/system/declared.h"

#include "solvers/system/floating.h"
#include "src/distributed/norms.h"

#include <inttypes.h>

/* What a product may make of a null vector, over the size of a row. It may be a finite difference.
 */
static double tolerance_for_product(int32_t type) {
    return krill_is_single(type) ? 0x1p-10 : 0x1p-20;
}

krill_status krill_check_given_null_space(krill_system *system, const krill_null_space *given) {
    krill_graph graph;
    KRILL_TRY(krill_unload_graph(system, &graph));
    KRILL_TRY(krill_check_null_vectors(&system->iteration.space, &graph, given));
    krill_end_graph(system, &graph);
    return KRILL_SUCCESS;
}

static krill_status check_product(const krill_system *system, const krill_null_space *declared) {
    const krill_space *space = &system->iteration.space;
    const krill_operator *product = &system->transform.matrix;
    void *y = system->iteration.vectors.q;
    for (int64_t k = 0; k < declared->dimension; k++) {
        const void *vector = krill_null_vector(space, declared, k);
        product->apply(product, vector, y);
        krill_verify_kernels_of(space)->equilibrate(
            space->context->backend, space->length,
            &(krill_equilibrate_args){y, system->equations.sizes, 1, false, y, NULL});
        double norms[2];
        KRILL_TRY(krill_fetch_norms(space, KRILL_IN_NORM_2, 2, (const void *[]){y, vector}, norms));
        if (!(norms[0] > tolerance_for_product(space->type) * norms[1])) continue;
        if (declared == &system->null_spaces.constant)
            return KRILL_FAIL(
                KRILL_ERROR_VALUE,
                "nullspace=constant does not fit the product, which leaves %.1e of a constant",
                norms[0] / norms[1]);
        return KRILL_FAIL(KRILL_ERROR_VALUE,
                          "null vector %" PRId64
                          " does not fit the product, which leaves %.1e of it",
                          k + space->context->options.base, norms[0] / norms[1]);
    }
    return KRILL_SUCCESS;
}

krill_status krill_is_null_for_adjoint(const krill_system *system,
                                       const krill_null_space *null_space, bool *is_left) {
    *is_left = krill_looks_hermitian(system);
    return *is_left ? KRILL_SUCCESS
                    : krill_is_left_null_space(&system->transform.matrix, null_space, is_left);
}

static const krill_null_space *declared_for(const krill_system *system) {
    const krill_null_spaces *all = &system->null_spaces;
    return all->given.dimension > 0 ? &all->given : &all->constant;
}

bool krill_has_declared_null_space(const krill_system *system) {
    return declared_for(system)->dimension > 0;
}

/* The caller's vectors meet new values only here, since new vectors may follow an update. A product
 * may change at any time. */
static krill_status check_declared(krill_system *system) {
    krill_null_spaces *all = &system->null_spaces;
    if (all->is_checked) return KRILL_SUCCESS;
    if (!system->has_matrix)
        KRILL_TRY(check_product(system, declared_for(system)));
    else if (all->given.dimension > 0)
        KRILL_TRY(krill_check_given_null_space(system, &all->given));
    KRILL_TRY(krill_is_null_for_adjoint(system, declared_for(system), &all->is_left));
    all->is_checked = system->has_matrix;
    return KRILL_SUCCESS;
}

krill_status krill_declared_deflation(krill_system *system, int32_t operation,
                                      krill_deflation *deflation) {
    *deflation = (krill_deflation){.space = *declared_for(system)};
    if (deflation->space.dimension == 0) return KRILL_SUCCESS;
    KRILL_TRY(check_declared(system));
    deflation->is_left = operation != KRILL_AS_IS || system->null_spaces.is_left;
    deflation->clears_x = operation == KRILL_AS_IS || system->null_spaces.is_left;

    const krill_space *space = &system->iteration.space;
    if (operation != KRILL_TRANSPOSE || !krill_is_complex(space->type) || !deflation->space.vectors)
        return KRILL_SUCCESS;
    const krill_space all = {space->context, space->type,
                             deflation->space.dimension * space->length, NULL};
    deflation->space.vectors = krill_borrow_conjugates(&all, deflation->space.vectors);
    return deflation->space.vectors ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}
