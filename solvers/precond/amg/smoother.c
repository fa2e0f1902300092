/* Polynomial smoothers, as Jacobi steps whose weights are the inverses of the roots. */
#include "solvers/precond/amg/hierarchy.h"
#include "solvers/precond/amg/parts.h"

/* 1 / cos(pi / 2 times `share`), for a share below 1. It comes from the series of the doubled
 * angle, since the C library's last bit depends on the processor. */
static double secant(double share) {
    const double angle = 3.141592653589793 * (0.5 - share);
    double sine = 1;
    for (int32_t n = 25; n > 1; n -= 2) sine = 1 - sine * angle * angle / (n * (n - 1));
    return sqrt(2 / (1 + angle * sine));
}

/* It damps the eigenvalues from the largest down to 1 / (1 + 3 degree) of it. Small and large roots
 * take turns, which keeps rounding small. With complex eigenvalues, only the middle is safe. */
static void set_chebyshev_weights(const krill_hierarchy *hierarchy, const krill_level *level,
                                  double largest) {
    const double middle = largest * (1 + 1.0 / (1 + 3 * level->degree)) / 2;
    const double radius = level->matrix.is_hermitian ? largest - middle : 0;
    double w[KRILL_MOST_DEGREE] = {0};
    for (int32_t k = 0; k < level->degree; k++) {
        const int32_t odd = k - k % 2 + 1;
        const double apart = odd < level->degree ? radius / secant((double)odd / level->degree) : 0;
        w[k] = 1 / (k % 2 ? middle + apart : middle - apart);
    }
    krill_set_weights(hierarchy, level, w);
}

static void set_jacobi_weights(const krill_hierarchy *hierarchy, const krill_level *level,
                               double largest) {
    double w[KRILL_MOST_DEGREE] = {0};
    for (int32_t k = 0; k < level->degree; k++) w[k] = 4 / (3 * largest);
    krill_set_weights(hierarchy, level, w);
}

/* Each step solves with the blocks for the residual, and adds to x in place. */
static void *take_block_steps(const krill_pass *pass, const krill_level *level, void *x,
                              uint32_t flags) {
    for (int32_t step = 0; step < level->degree; step++) {
        void *y = x ? x : krill_vectors_of(pass, level).x;
        void *r = krill_other_vector(pass, level, y);
        if (x) krill_relax(pass, level, KRILL_STEP_RESIDUAL, x, r, step == 0 ? flags : 0);
        krill_solve_blocks(
            pass->hierarchy, level,
            (krill_block_solve){.weights = &level->numbers->weights[KRILL_STEP_SMOOTH + step],
                                .own = x,
                                .b = x ? r : krill_vectors_of(pass, level).b,
                                .between = r,
                                .y = y,
                                .skip = pass->skip,
                                .width_bits = pass->width_bits});
        x = y;
    }
    return x;
}

static void *take_steps(const krill_pass *pass, const krill_level *level, void *x, uint32_t flags) {
    const uint32_t first = flags & KRILL_HAS_GHOSTS, last = flags & KRILL_LEAVES;
    if (krill_smooths_blocks(level))
        return krill_end_with(pass, level, take_block_steps(pass, level, x, first), last);
    int32_t step = 0;
    if (!x) {
        step = level->degree > 1 ? 2 : 1;
        x = krill_vectors_of(pass, level).x;
        (step > 1 ? krill_relax : krill_relax_alone)(pass, level, KRILL_STEP_START,
                                                     krill_vectors_of(pass, level).b, x,
                                                     step == level->degree ? last : 0);
    }
    for (; step < level->degree; step++) {
        void *y = krill_other_vector(pass, level, x);
        krill_relax(pass, level, KRILL_STEP_SMOOTH + step, x, y,
                    (step == 0 ? first : 0) | (step == level->degree - 1 ? last : 0));
        x = y;
    }
    return x;
}

static const krill_smoother chebyshev = {set_chebyshev_weights, take_steps};
static const krill_smoother jacobi = {set_jacobi_weights, take_steps};

const char *const krill_smoother_names[] = {"chebyshev", "jacobi", NULL};
const krill_smoother *const krill_smoothers[] = {&chebyshev, &jacobi};
