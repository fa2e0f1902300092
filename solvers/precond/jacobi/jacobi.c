#include "solvers/precond/jacobi/jacobi.h"
#include "solvers/precond/jacobi/block_jacobi.h"

#include "src/runtime/error.h"

#include <inttypes.h>

static void apply(const krill_operator *self, const void *x, void *y) {
    const krill_space *space = &self->space;
    if (self->diagonal)
        krill_vector_kernels_of(space)->multiply(space->context->backend, space->length,
                                                 &(krill_multiply_args){self->diagonal, x, y});
    else
        krill_run_scale(space, self->uniform, x, y);
}

krill_operator krill_diagonal_operator(const krill_space *space, const void *diagonal) {
    return (krill_operator){
        .space = *space, .apply = apply, .is_diagonal = true, .diagonal = diagonal};
}

/* It divides by a power of two near the matrix's largest value, which changes no digit, and keeps
 * the squares of A M x in range. */
static krill_operator as_scaled_identity(const void *at_hand, const krill_space *space) {
    krill_operator identity = krill_diagonal_operator(space, NULL);
    identity.uniform =
        krill_unit_scale(space->type, ((const krill_at_hand *)at_hand)->facts->largest);
    return identity;
}

const krill_preconditioner_kind krill_no_preconditioner = {.name = "none",
                                                           .purpose = KRILL_FOR_NO_DIAGONAL,
                                                           .costs = {.iteration = 1},
                                                           .is_diagonal = true,
                                                           .as_operator = as_scaled_identity};

static const krill_preconditioner_kind *variant(const krill_options *options) {
    return options->block > 1 ? &krill_block_jacobi : NULL;
}

static krill_status check(const krill_at_hand *at_hand, const krill_options *options) {
    const krill_value_facts *facts = at_hand->facts;
    if (facts->first_singular_row < 0) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_VALUE, "row %" PRId64 " has %s, so precond=jacobi cannot be used",
                      facts->first_singular_row + options->common.base,
                      facts->that_diagonal_is_absent
                          ? "no diagonal entry"
                          : "a zero diagonal entry, or one too small to invert");
}

static krill_operator as_operator(const void *at_hand, const krill_space *space) {
    return krill_diagonal_operator(space, ((const krill_at_hand *)at_hand)->inverse_diagonal);
}

const krill_preconditioner_kind krill_jacobi = {.name = "jacobi",
                                                .purpose = KRILL_FOR_DOMINANT,
                                                .costs = {.iteration = 1},
                                                .needs_matrix = true,
                                                .is_diagonal = true,
                                                .variant = variant,
                                                .check = check,
                                                .as_operator = as_operator};
