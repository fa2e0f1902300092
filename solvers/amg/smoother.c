/* Chebyshev smoothing of degree 2, as two Jacobi steps whose weights are the inverses of its roots.
 */
#include "solvers/amg/hierarchy.h"
#include "src/error.h"

enum { LANCZOS_STEPS = 8, BISECTIONS = 20 };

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

static krill_status fetch_sums(const krill_space *space, const void *x, const void *y,
                               double *sums) {
    krill_context *context = space->context;
    const krill_dot_args args = {x, y, {.sums = context->results->sums[0]}};
    krill_vector_kernels_of(space)->dot(context->backend, space->length, &args);
    KRILL_TRY(krill_fetch(context, sums, args.outcome.sums, KRILL_SUMS * sizeof *sums));
    return krill_sum_over_ranks(context, KRILL_SUMS, sums);
}

/* Lanczos. The vectors are not normalized: v[1] has the length `norm`, and v[0] that before it. */
krill_status krill_largest_eigenvalue(const krill_hierarchy *hierarchy, const krill_level *level,
                                      double *largest) {
    krill_backend *backend = hierarchy->context->backend;
    const krill_space space = {hierarchy->context, hierarchy->cycle_type,
                               level->matrix.pattern.rows};
    void *v[3] = {level->b, level->x, level->spare};
    const uint64_t seed = (uint64_t)krill_rank(hierarchy->context);
    krill_vector_kernels_of(&space)->fill_hashed(backend, space.length,
                                                 &(krill_fill_hashed_args){seed, v[1]});
    double sums[KRILL_SUMS];
    KRILL_TRY(fetch_sums(&space, v[1], v[1], sums));

    double diagonal[LANCZOS_STEPS] = {0};
    double beside[LANCZOS_STEPS + 1] = {0};
    double norm = sqrt(sums[KRILL_SQUARES]);
    double last_norm = 1;
    int32_t n = 0;
    for (; n < LANCZOS_STEPS && norm > 0; n++) {
        const krill_weights weights = {-beside[n] / last_norm, 0, 1 / norm};
        backend->runtime.put(backend, &level->numbers->weights[KRILL_STEP_LANCZOS], &weights,
                             sizeof weights);
        krill_relax_args step = krill_step_with(level, &level->map, KRILL_STEP_LANCZOS);
        step.own = n > 0 ? v[0] : NULL;
        step.y = v[2];
        krill_run_step(hierarchy, &level->map, level, v[1], step);
        KRILL_TRY(fetch_sums(&space, v[1], v[2], sums));
        const krill_number alpha = {sums[KRILL_DOT_RE] / norm, sums[KRILL_DOT_IM] / norm};
        krill_run_axpy(&space, (krill_number){-alpha.re / norm, -alpha.im / norm}, v[1], v[2]);

        /* What is left of a vector that has all but cancelled is rounding. */
        const double squares = sums[KRILL_SQUARES] - alpha.re * alpha.re - alpha.im * alpha.im;
        diagonal[n] = alpha.re;
        last_norm = norm;
        beside[n + 1] = norm = squares > 1e-4 * sums[KRILL_SQUARES] ? sqrt(squares) : 0;
        void *oldest = v[0];
        v[0] = v[1];
        v[1] = v[2];
        v[2] = oldest;
    }
    /* Rows that are not Hermitian are scaled to sums of at most 2. */
    *largest = fmax(1, MARGIN * largest_of_tridiagonal(n, diagonal, beside));
    if (!level->matrix.is_hermitian) *largest = fmin(*largest, 2);
    return KRILL_SUCCESS;
}

/* The smoother damps the eigenvalues from the largest down to this share of it. */
static const double LOWEST_DAMPED = 1.0 / 7;

void krill_set_weights(const krill_hierarchy *hierarchy, const krill_level *level, double largest) {
    const double middle = largest * (1 + LOWEST_DAMPED) / 2;
    /* With complex eigenvalues, only roots in the middle are safe. */
    const double apart = level->matrix.is_hermitian ? (largest - middle) / sqrt(2) : 0;
    const double w[2] = {1 / (middle - apart), 1 / (middle + apart)};
    const krill_level_numbers numbers = {{[KRILL_STEP_PRODUCT] = {0, 0, 1},
                                          [KRILL_STEP_START] = {0, w[0] + w[1], -w[0] * w[1]},
                                          [KRILL_STEP_RESIDUAL] = {0, 1, -1},
                                          [KRILL_STEP_CORRECT] = {1, 0, 1},
                                          [KRILL_STEP_SMOOTH] = {1, w[0], -w[0]},
                                          [KRILL_STEP_FINISH] = {1, w[1], -w[1]}},
                                         level->matrix.factor};
    krill_backend *backend = hierarchy->context->backend;
    backend->runtime.put(backend, level->numbers, &numbers, sizeof numbers);
}
