/* Measures what rounding does to a cycle. */
#include "solvers/precond/amg/hierarchy.h"
#include "src/distributed/norms.h"
#include "src/runtime/error.h"

/* The noise in a cycle's result, over that result, in the energy norm. */
static const double HARMLESS_NOISE = 1e-3;

/* Without rounding, the cycles of b and of 3 b would differ by just that factor. Returns the
 * second, and leaves 3 b in the level. */
static void *cycle_twice(const krill_pass *pass, const krill_space *space, void *first) {
    const krill_level *finest = pass->hierarchy->levels;
    krill_vector_kernels_of(space)->fill_hashed(
        space->context->backend, space->length,
        &(krill_fill_hashed_args){(uint64_t)krill_rank(space->context), finest->b});
    krill_run_copy(space, krill_visit(pass, finest, NULL, false), first);
    krill_run_scale(space, 3, finest->b, finest->b);
    return krill_visit(pass, finest, NULL, false);
}

/* A lone level that is inverted has no matrix to measure with, and no other cause to be slow. */
krill_status krill_suffers_from_rounding(const void *hierarchy, bool *suffers) {
    const krill_hierarchy *self = hierarchy;
    const krill_level *finest = self->levels;
    const bool measures = self->count > 1 || self->coarse->multiplies;
    const krill_space space = {self->context, self->cycle_type,
                               measures ? finest->matrix.pattern.rows : 0, NULL};
    const krill_pass pass = {.hierarchy = self};
    void *x = measures ? cycle_twice(&pass, &space, krill_scratch_vector(self)) : finest->x;
    void *product = krill_other_vector(&pass, finest, x);
    krill_number signal, noise;
    KRILL_TRY(krill_fetch_dot(&space, x, finest->b, &signal));
    if (measures) {
        krill_run_axpy(&space, (krill_number){-3, 0}, krill_scratch_vector(self), x);
        krill_run_step(&pass, &finest->map, x,
                       krill_step_with(&pass, finest, &finest->map, KRILL_STEP_PRODUCT, product));
    }
    KRILL_TRY(krill_fetch_dot(&space, x, product, &noise));
    *suffers = !(fabs(noise.re) < HARMLESS_NOISE * HARMLESS_NOISE * fabs(signal.re));
    return KRILL_SUCCESS;
}
