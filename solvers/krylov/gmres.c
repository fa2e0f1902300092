/* Restarted, flexible GMRES (Saad and Schultz; Saad), preconditioned from the right, so that it
 * minimizes the residual of the system as it was given. It orthogonalizes by classical
 * Gram-Schmidt, twice. With a diagonal M, Z is never stored. */
#include "solvers/krylov/operations.h"
#include "src/distributed/totals.h"

static int64_t restart_for(const krill_iteration *it, const krill_options *options) {
    enum { USUAL = 30 };
    if (options->restart > 0) return options->restart;
    return it->restart > USUAL ? it->restart : USUAL;
}

static bool allocate(krill_iteration *it, const krill_options *options,
                     bool diagonal_preconditioner) {
    krill_krylov_vectors *v = &it->vectors;
    return krill_keep_vector(&it->space, &v->r) && krill_keep_vector(&it->space, &v->z) &&
           krill_keep_vector(&it->space, &v->q) &&
           (diagonal_preconditioner || krill_keep_vector(&it->space, &v->p)) &&
           (options->dxtol == 0 || krill_keep_vector(&it->space, &v->y)) &&
           krill_need_basis(&it->space, restart_for(it, options), !diagonal_preconditioner,
                            &it->basis);
}

static const krill_gmres_kernels *kernels_of(krill_iteration *it) {
    return &it->space.context->backend->gmres[it->space.type];
}

/* The latest v is also in p, and w is in q, since operators work at fixed addresses. */
static krill_gmres_args arguments(krill_iteration *it) {
    const krill_krylov_vectors *v = &it->vectors;
    const bool fused = it->preconditioner.is_diagonal;
    krill_gmres_args args = {.arnoldi = it->basis.arrays,
                             .krylov = it->state,
                             .diagonal = it->preconditioner.diagonal,
                             .w = v->q,
                             .next = fused ? v->z : v->p,
                             .z = v->z};
    if (fused) args.arnoldi.z = NULL;
    return args;
}

static void run(krill_iteration *it, krill_gmres_kernel *kernel, const krill_gmres_args *args) {
    kernel(it->space.context->backend, it->space.length, args);
}

static void advance(krill_iteration *it, krill_gmres_step step, const krill_gmres_args *args) {
    kernels_of(it)->advance(it->space.context->backend, step, args);
}

static void project(krill_iteration *it, int32_t pass, krill_gmres_args args) {
    krill_context *context = it->space.context;
    args.pass = pass;
    run(it, kernels_of(it)->project, &args);
    krill_sum_in_place(context, (double *)args.arnoldi.dots[pass],
                       2 * (int32_t)(args.arnoldi.restart + 1));
}

/* With dxtol, each step's move is measured while r is in use. */
static void *place_of_change(krill_iteration *it) {
    return it->options->dxtol > 0 ? it->vectors.y : it->vectors.r;
}

/* Finds what the latest step adds to x. */
static void find_change(krill_iteration *it, krill_gmres_args args) {
    args.change = place_of_change(it);
    advance(it, KRILL_GMRES_SOLVE_CHANGE, &args);
    run(it, kernels_of(it)->combine, &args);
}

static void start(krill_iteration *it, int32_t breakdowns) {
    (void)breakdowns;
    krill_gmres_args args = arguments(it);
    args.w = it->vectors.r;

    /* g = |r| e_1;  v = r / |r| */
    advance(it, KRILL_GMRES_START, &args);
    run(it, kernels_of(it)->extend, &args);
}

static void iterate(krill_iteration *it) {
    const krill_krylov_vectors *v = &it->vectors;
    const krill_gmres_kernels *kernels = kernels_of(it);
    krill_gmres_args args = arguments(it);

    /* z = M v;  w = A z */
    if (!it->preconditioner.is_diagonal) {
        krill_precondition(it, v->p, v->z);
        run(it, kernels->keep_direction, &args);
    }
    krill_multiply_then(it, v->z, v->q, v->z, KRILL_NO_STEP);

    /* h = V^H w;  w -= V h;  c = V^H w */
    project(it, 0, args);
    project(it, 1, args);

    /* H gains the column (h + c, |w - V c|), which rotations make triangular; they also turn g,
     * whose last element is |r|;  halt if that is small, or the basis is full */
    advance(it, KRILL_GMRES_ROTATE, &args);

    /* v = (w - V c) / its norm */
    if (it->options->norm != KRILL_IN_NORM_2) args.r = v->r;
    run(it, kernels->extend, &args);

    if (it->options->dxtol > 0) find_change(it, args);
    krill_test_further(it, v->y, NULL);
}

static void finish(krill_iteration *it, bool asked) {
    krill_gmres_args args = arguments(it);
    args.after_halt = true;
    if (asked) find_change(it, args);

    /* y = H^-1 g;  x += Z y */
    advance(it, KRILL_GMRES_SOLVE, &args);
    run(it, kernels_of(it)->combine, &args);
}

static const void *direction(krill_iteration *it) {
    return place_of_change(it);
}

const krill_method krill_gmres = {.name = "gmres",
                                  .title = "GMRES",
                                  .products = 1,
                                  .purpose = KRILL_FOR_ANY_PRECONDITIONER,
                                  .restarts = true,
                                  .allocate = allocate,
                                  .start = start,
                                  .iterate = iterate,
                                  .direction = direction,
                                  .finish = finish};
