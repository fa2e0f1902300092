/* BiCGStab (van der Vorst), preconditioned from the right, so that r is the residual of the system
 * as it was given. With a diagonal M an iteration is five kernels, and p is never stored. */
#include "solvers/krylov/operations.h"

static bool allocate(krill_iteration *it, const krill_options *options,
                     bool diagonal_preconditioner) {
    (void)options;
    krill_krylov_vectors *v = &it->vectors;
    return krill_keep_vector(&it->space, &v->r) && krill_keep_vector(&it->space, &v->shadow) &&
           krill_keep_vector(&it->space, &v->y) && krill_keep_vector(&it->space, &v->q) &&
           krill_keep_vector(&it->space, &v->z) && krill_keep_vector(&it->space, &v->t) &&
           (diagonal_preconditioner || krill_keep_vector(&it->space, &v->p));
}

static void start(krill_iteration *it, int32_t breakdowns) {
    const krill_krylov_vectors *v = &it->vectors;

    /* The usual shadow is r. If that broke down, the next one has no structure to share with A. */
    if (breakdowns == 0)
        krill_set(it, v->shadow, v->r);
    else
        krill_set_hashed(it, v->shadow, (uint64_t)breakdowns);

    /* p = r;  y = M p;  rho = shadow^H r */
    if (!it->preconditioner.is_diagonal) krill_set(it, v->p, v->r);
    krill_precondition(it, v->r, v->y);
    krill_dot_then(it, v->r, v->shadow, KRILL_BICGSTAB_FIRST_RHO);
}

static void iterate(krill_iteration *it) {
    const krill_krylov_vectors *v = &it->vectors;
    const krill_krylov_kernels *kernels = krill_steps_of(it);
    const bool fused = it->preconditioner.is_diagonal;

    /* q = A y;  alpha = rho / shadow^H q */
    krill_multiply_then(it, v->y, v->q, v->shadow, KRILL_BICGSTAB_ALPHA);

    /* r -= alpha q;  halt if r is small;  z = M r */
    krill_fused_then(it, kernels->bicgstab_half_step, KRILL_BICGSTAB_HALF_TEST);
    if (!fused) krill_precondition(it, v->r, v->z);

    /* t = A z;  omega = t^H r / t^H t */
    krill_multiply_then(it, v->z, v->t, v->r, KRILL_BICGSTAB_OMEGA);

    /* r -= omega t;  halt if r is small;
     * rho = shadow^H r;  beta = (rho / the last rho) (alpha / omega) */
    krill_fused_then(it, kernels->bicgstab_full_step, KRILL_BICGSTAB_TEST_AND_BETA);
    krill_test_further(it, v->y, v->z);

    /* x += alpha y + omega z;  p = r + beta (p - omega q);  y = M p */
    krill_fused_then(it, kernels->bicgstab_update_direction, KRILL_NO_STEP);
    if (!fused) krill_precondition(it, v->p, v->y);
}

static const void *direction(krill_iteration *it) {
    return it->vectors.y;
}

const krill_method krill_bicgstab = {.name = "bicgstab",
                                     .title = "BiCGStab",
                                     .products = 2,
                                     .purpose = KRILL_FOR_ANY_MATRIX,
                                     .allocate = allocate,
                                     .start = start,
                                     .iterate = iterate,
                                     .direction = direction};
