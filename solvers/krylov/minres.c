/* MINRES (Paige and Saunders), for Hermitian matrices that may be indefinite. M must be definite,
 * of either sign, and the method minimizes r^H M r. The Lanczos vectors v have v^H z = 1, with z =
 * M v.
 */
#include "solvers/krylov/operations.h"

/* T has alpha on its diagonal and beta beside it. Rotations (c, s) turn each column into
 * (epsilon, delta, gamma), and the right side into (tau, phi). */
enum {
    SIGN = KRILL_OWN_SCALARS,
    ALPHA,
    BETA,
    C,
    S,
    DELTA,
    EPSILON,
    GAMMA,
    PHI,
    DELTA_BAR,
    EPSILON_BAR,
    OF_Z,
    OF_W,
    OF_FORMER_W,
    OF_R,
    OF_Q,
    SPARE
};

typedef struct vectors {
    void *r, *q, *z, *v, *former_v, *w, *former_w;
} vectors;

static vectors vectors_of(const krill_iteration *it) {
    const krill_krylov_vectors *all = &it->vectors;
    return (vectors){all->r, all->q, all->z, all->p, all->y, all->t, all->shadow};
}

static bool allocate(krill_iteration *it, const krill_options *options,
                     bool diagonal_preconditioner) {
    (void)options;
    (void)diagonal_preconditioner;
    krill_krylov_vectors *v = &it->vectors;
    void **const all[] = {&v->r, &v->q, &v->z, &v->p, &v->y, &v->t, &v->shadow};
    for (size_t k = 0; k < sizeof all / sizeof *all; k++)
        if (!krill_keep_vector(&it->space, all[k])) return false;
    return true;
}

/* From q and M q, in former_v:  z = M q / beta;  v = q / beta */
static void normalize(krill_iteration *it, vectors u, const void *q) {
    KRILL_COMPUTE(it, {OF_Q, KRILL_ONE, '/', BETA}, {OF_Z, OF_Q, '*', SIGN});
    KRILL_COMBINE(it, u.z, {1, OF_Z, u.former_v});
    KRILL_RECUR(it, u.v, u.former_v, {1, OF_Q, q});
}

static void start(krill_iteration *it, int32_t breakdowns) {
    (void)breakdowns;
    const vectors u = vectors_of(it);
    krill_set(it, u.v, NULL);
    krill_set(it, u.w, NULL);
    krill_set(it, u.former_w, NULL);

    /* phi = beta = sqrt(r^H M r) */
    krill_precondition_then(it, u.r, u.former_v, KRILL_KEEP_DOT);
    KRILL_COMPUTE(it, {SIGN, KRILL_DOT, 's', KRILL_ONE}, {BETA, KRILL_DOT, 'r', SIGN},
                  {PHI, BETA, '*', KRILL_ONE}, {C, KRILL_ONE, '*', KRILL_ONE}, {S, C, '-', C},
                  {DELTA_BAR, C, '-', C}, {EPSILON_BAR, C, '-', C});
    normalize(it, u, u.r);
}

static void rotate(krill_iteration *it) {
    /* The last rotation:  (delta, gamma) = (c delta_bar + s alpha, c alpha - s delta_bar), and for
     * the next column  (epsilon_bar, delta_bar) = (s beta, c beta) */
    KRILL_COMPUTE(it, {BETA, KRILL_DOT, 'r', SIGN}, {EPSILON, EPSILON_BAR, '*', KRILL_ONE},
                  {DELTA, C, '*', DELTA_BAR}, {SPARE, S, '*', ALPHA}, {DELTA, DELTA, '+', SPARE},
                  {OF_Z, C, '*', ALPHA}, {SPARE, S, '*', DELTA_BAR}, {SPARE, OF_Z, '-', SPARE},
                  {EPSILON_BAR, S, '*', BETA}, {DELTA_BAR, C, '*', BETA},
                  /* A new one takes beta away:  tau = c phi;  phi = -s phi */
                  {GAMMA, SPARE, 'h', BETA}, {OF_Z, KRILL_ONE, '/', GAMMA}, {C, SPARE, '*', OF_Z},
                  {S, BETA, '*', OF_Z}, {KRILL_STEP, C, '*', PHI}, {PHI, S, '*', PHI},
                  {PHI, KRILL_ZERO, '-', PHI}, {OF_W, DELTA, '*', OF_Z},
                  {OF_FORMER_W, EPSILON, '*', OF_Z}, {OF_R, S, '*', S},
                  {OF_Q, KRILL_STEP, '*', OF_Z});
}

static void iterate(krill_iteration *it) {
    const vectors u = vectors_of(it);

    /* q = A z;  alpha = z^H q;  q -= alpha v + beta former_v;  beta = sqrt(q^H M q) */
    krill_multiply_then(it, u.z, u.q, u.z, KRILL_FIRST_DOT);
    KRILL_COMPUTE(it, {ALPHA, KRILL_DOT, '*', KRILL_ONE});
    KRILL_COMBINE(it, u.q, {1, KRILL_ONE, u.q}, {-1, ALPHA, u.v}, {-1, BETA, u.former_v});
    krill_precondition_then(it, u.q, u.former_v, KRILL_KEEP_DOT);
    rotate(it);

    /* w = (z - delta w - epsilon former_w) / gamma;  r = s^2 r - (tau / gamma) q;  x += tau w */
    KRILL_RECUR(it, u.w, u.former_w, {1, OF_Z, u.z}, {-1, OF_W, u.w},
                {-1, OF_FORMER_W, u.former_w});
    KRILL_COMBINE(it, u.r, {1, OF_R, u.r}, {-1, OF_Q, u.q});
    krill_dot_then(it, u.r, u.r, KRILL_TEST_RESIDUAL);
    normalize(it, u, u.q);
    krill_take_step(it, u.w);
}

static const void *direction(krill_iteration *it) {
    return vectors_of(it).w;
}

const krill_method krill_minres = {.name = "minres",
                                   .title = "MINRES",
                                   .products = 1,
                                   .needs_hermitian = true,
                                   .bears_both_signs = true,
                                   .allocate = allocate,
                                   .start = start,
                                   .iterate = iterate,
                                   .direction = direction};
