/* A level's largest eigenvalue, by a few steps of Lanczos. */
#include "solvers/precond/amg/hierarchy.h"
#include "src/distributed/totals.h"
#include "src/runtime/error.h"

enum { BISECTIONS = 20 };

/* So few steps stop a few percent short of the largest eigenvalue. */
static const double MARGIN = 1.08;

/* Of the tridiagonal matrix with `diagonal`, and `beside` it. By bisection: the pivots of the
 * matrix less a shift are all negative just if the shift is above its eigenvalues. */
static double largest_of_tridiagonal(int32_t n, const double *diagonal, const double *beside) {
    double low = 0;
    double high = 0;
    for (int32_t i = 0; i < n; i++) high = fmax(high, diagonal[i] + beside[i] + beside[i + 1]);
    for (int32_t b = 0; b < BISECTIONS; b++) {
        const double shift = (low + high) / 2;
        double pivot = -1;
        for (int32_t i = 0; i < n && pivot < 0; i++)
            pivot = diagonal[i] - shift - beside[i] * beside[i] / pivot;
        *(pivot < 0 ? &high : &low) = shift;
    }
    return high;
}

static void advance_by_dot(const krill_space *space, const void *x, const void *y,
                           krill_lanczos *state) {
    krill_context *context = space->context;
    krill_backend *backend = context->backend;
    double *sums = context->results->sums[0];
    krill_vector_kernels_of(space)->dot(backend, space->length,
                                        &(krill_dot_args){x, y, {.sums = sums}});
    krill_sum_in_place(context, sums, KRILL_SUMS);
    backend->relax[space->type].advance_lanczos(backend, 1,
                                                &(krill_advance_lanczos_args){state, sums, x == y});
}

/* y = the recurrence's weights . (earlier, A x). With blocks, A stands between the halves of their
 * inverse. */
static void multiply(const krill_hierarchy *hierarchy, const krill_level *level,
                     const void *earlier, void *x, void *y) {
    const krill_pass pass = {.hierarchy = hierarchy};
    const krill_relax_args product =
        krill_step_with(&pass, level, &level->map, KRILL_STEP_PRODUCT, y);
    krill_relax_args step = product;
    step.weights = &level->numbers->lanczos.weights;
    step.own = earlier;
    if (!krill_smooths_blocks(level)) {
        krill_run_step(&pass, &level->map, x, step);
        return;
    }
    krill_solve_blocks(
        hierarchy, level,
        (krill_block_solve){.sweeps = KRILL_UPPER_HALF, .b = x, .y = level->block_spare});
    krill_run_step(&pass, &level->map, level->block_spare, product);
    krill_solve_blocks(hierarchy, level,
                       (krill_block_solve){.sweeps = KRILL_LOWER_HALF, .b = y, .y = y});
    step.matrix.layout = KRILL_MULTIPLIED;
    step.x = y;
    krill_backend *backend = hierarchy->context->backend;
    backend->relax[hierarchy->cycle_type].relax(backend, level->matrix.pattern.rows, &step);
}

/* Lanczos, with one wait at its end. v[1] is the latest vector, and v[0] the one before it. */
krill_status krill_largest_eigenvalue(const krill_hierarchy *hierarchy, const krill_level *level,
                                      double *largest) {
    krill_context *context = hierarchy->context;
    krill_backend *backend = context->backend;
    const krill_space space = {context, hierarchy->cycle_type, level->matrix.pattern.rows, NULL};
    const krill_vector_kernels *kernels = krill_vector_kernels_of(&space);
    krill_lanczos *state = &level->numbers->lanczos;
    krill_lanczos found = {.steps = 0};
    void *v[3] = {level->b, level->x, level->spare};
    if (krill_smooths_blocks(level))
        krill_set_weights(hierarchy, level, (double[KRILL_MOST_DEGREE]){0});
    backend->runtime.put(backend, state, &found, sizeof found);
    kernels->fill_hashed(backend, space.length,
                         &(krill_fill_hashed_args){(uint64_t)krill_rank(context), v[1]});
    advance_by_dot(&space, v[1], v[1], state);

    for (int32_t n = 0; n < KRILL_LANCZOS_STEPS; n++) {
        multiply(hierarchy, level, n > 0 ? v[0] : NULL, v[1], v[2]);
        advance_by_dot(&space, v[1], v[2], state);
        if (n == KRILL_LANCZOS_STEPS - 1) break;
        kernels->axpby(backend, space.length,
                       &(krill_axpby_args){
                           {.place = &state->removal}, krill_constant(1, 0), v[1], v[2], v[2]});
        void *oldest = v[0];
        v[0] = v[1];
        v[1] = v[2];
        v[2] = oldest;
    }
    KRILL_TRY(krill_fetch(context, &found, state, sizeof found));
    /* Rows that are not Hermitian are scaled to sums of at most 2. */
    *largest = fmax(
        1, MARGIN * largest_of_tridiagonal((int32_t)found.steps, found.diagonal, found.beside));
    if (!level->matrix.is_hermitian && !krill_smooths_blocks(level)) *largest = fmin(*largest, 2);
    return KRILL_SUCCESS;
}
