/* The bodies of the fused steps in krylov.h. Each comment gives the algebra, then
 * the vectors that pass through memory with Jacobi. */
#include "kernels/krylov/krylov.h"
#include "kernels/runtime/gathered.inc"
#include "kernels/runtime/scalar.inc"

/* The state's numbers in the working precision, read once by each thread. */
typedef struct coefficients {
    scalar alpha, beta, omega;
    scalar x_alpha, x_omega; /* alpha and omega on the scale of x */
    real uniform;
    scalar *x;
} coefficients;

KRILL_BODY coefficients coefficients_of(const krill_krylov *state) {
    const double unscale = state->unscale;
    const coefficients made = {narrow(state->alpha),
                               narrow(state->beta),
                               narrow(state->omega),
                               narrow(number(state->alpha.re * unscale, state->alpha.im * unscale)),
                               narrow(number(state->omega.re * unscale, state->omega.im * unscale)),
                               (real)state->uniform,
                               (scalar *)state->x};
    return made;
}

KRILL_BODY scalar element(const void *vector, int64_t i) {
    return ((const scalar *)vector)[i];
}

KRILL_BODY void set_element(void *vector, int64_t i, scalar value) {
    ((scalar *)vector)[i] = value;
}

KRILL_BODY scalar diagonal_element(const krill_fused_args *args, const coefficients *c, int64_t i) {
    return args->diagonal ? element(args->diagonal, i) : make_scalar(c->uniform, 0);
}

/* r -= alpha q, with r^H r and r^H M r. 4 vectors. */
KRILL_BODY void cg_update_residual_at(const krill_fused_args *args, const coefficients *c,
                                      int64_t i, double *sums) {
    const krill_krylov_vectors *v = &args->vectors;
    const scalar m = diagonal_element(args, c, i);
    const scalar r = minus(element(v->r, i), scaled(real_part(c->alpha), element(v->q, i)));
    set_element(v->r, i, r);
    sums[KRILL_SQUARES] += real_dot(r, r);
    sums[KRILL_DOT_RE] += real_dot(r, times(m, r));
}

/* x += alpha p, then p = M r + beta p. 6 vectors. */
KRILL_BODY void cg_update_direction_at(const krill_fused_args *args, const coefficients *c,
                                       int64_t i) {
    const krill_krylov_vectors *v = &args->vectors;
    const scalar p = element(v->p, i);
    const scalar x = c->x[i];
    const scalar m = diagonal_element(args, c, i);
    const scalar given = element(args->is_diagonal ? v->r : v->z, i);
    const scalar z = args->is_diagonal ? times(m, given) : given;
    c->x[i] = plus(x, scaled(real_part(c->x_alpha), p));
    set_element(v->p, i, plus(z, scaled(real_part(c->beta), p)));
}

/* r -= alpha q and z = M r, with r^H r. 5 vectors. */
KRILL_BODY void bicgstab_half_step_at(const krill_fused_args *args, const coefficients *c,
                                      int64_t i, double *sums) {
    const krill_krylov_vectors *v = &args->vectors;
    const scalar m = diagonal_element(args, c, i);
    const scalar r = minus(element(v->r, i), times(c->alpha, element(v->q, i)));
    set_element(v->r, i, r);
    if (args->is_diagonal) set_element(v->z, i, times(m, r));
    sums[KRILL_SQUARES] += real_dot(r, r);
}

/* r -= omega t, with shadow^H r and r^H r. 4 vectors. */
KRILL_BODY void bicgstab_full_step_at(const krill_fused_args *args, const coefficients *c,
                                      int64_t i, double *sums) {
    const krill_krylov_vectors *v = &args->vectors;
    const scalar r = minus(element(v->r, i), times(c->omega, element(v->t, i)));
    add_to_dot(sums, element(v->shadow, i), r);
    set_element(v->r, i, r);
}

/* x += alpha y + omega z, then p = r + beta (p - omega q). A diagonal M lets y = M p recur by
 * itself. 8 vectors. */
KRILL_BODY void bicgstab_update_direction_at(const krill_fused_args *args, const coefficients *c,
                                             int64_t i) {
    const krill_krylov_vectors *v = &args->vectors;
    const scalar y = element(v->y, i);
    const scalar x = plus(c->x[i], plus(times(c->x_alpha, y), times(c->x_omega, element(v->z, i))));
    const scalar m = args->is_diagonal ? diagonal_element(args, c, i) : make_scalar(1, 0);
    const scalar last = args->is_diagonal ? y : element(v->p, i);
    const scalar kept = minus(last, times(c->omega, times(m, element(v->q, i))));
    const scalar next = plus(times(m, element(v->r, i)), times(c->beta, kept));
    c->x[i] = x;
    set_element(args->is_diagonal ? v->y : v->p, i, next);
}

KRILL_BODY void measure_at(const krill_measure_args *args, int64_t i, krill_maxima *maxima) {
    if (args->krylov->halt) return;
    if (args->r) note_magnitude(maxima, KRILL_LARGEST_RESIDUAL, magnitude(element(args->r, i)));
    if (!args->direction) return;
    const coefficients c = coefficients_of(args->krylov);
    const scalar along = times(c.x_alpha, element(args->direction, i));
    note_magnitude(maxima, KRILL_LARGEST_CHANGE,
                   magnitude(args->z ? plus(along, times(c.x_omega, element(args->z, i))) : along));
}

KRILL_BODY scalar factor_of_term(const krill_combine_terms_args *args, int32_t t) {
    const double unit = args->y ? 1 : args->krylov->unscale;
    const krill_term term = args->terms[t];
    return narrow(number_times(number(term.sign * unit, 0), args->scalars[term.scalar]));
}

KRILL_BODY void combine_terms_at(const krill_combine_terms_args *args, int64_t i) {
    if (args->krylov->halt) return;
    void *y = args->y ? args->y : args->krylov->x;
    scalar sum = args->y ? zero() : element(y, i);
    for (int32_t t = 0; t < KRILL_TERMS; t++)
        if (args->terms[t].vector)
            sum = plus(sum, times(factor_of_term(args, t), element(args->terms[t].vector, i)));
    if (args->former) set_element(args->former, i, element(y, i));
    set_element(y, i, sum);
}

KRILL_BODY void apply_diagonal_at(const krill_apply_diagonal_args *args, int64_t i) {
    if (args->krylov->halt) return;
    const scalar d =
        args->diagonal ? element(args->diagonal, i) : make_scalar((real)args->krylov->uniform, 0);
    const bool flips = args->takes_magnitudes && real_part(d) < 0;
    set_element(args->y, i, times(flips ? scaled(-1, d) : d, element(args->x, i)));
}

KRILL_BODY krill_number evaluate(krill_krylov *state, krill_number a, int32_t op, krill_number b) {
    const krill_number product = number_times(a, b);
    switch (op) {
    case '+':
        return number(a.re + b.re, a.im + b.im);
    case '-':
        return number(a.re - b.re, a.im - b.im);
    case '/':
        return test_divisor(state, b, 0) ? number_over(a, b) : b;
    case 'h':
        return number(sqrt(a.re * a.re + b.re * b.re), 0);
    case 's':
        return number(product.re < 0 ? -1 : 1, 0);
    case 'r':
        if (!(product.re < 0)) return number(sqrt(product.re), 0);
        state->indefinite = 1;
        halt(state, KRILL_HALT_BREAKDOWN);
        return product;
    default:
        return product;
    }
}

KRILL_BODY void compute_at(const krill_compute_args *args, int64_t item) {
    (void)item;
    krill_krylov *state = args->krylov;
    krill_number *scalars = args->scalars;
    scalars[KRILL_ZERO] = number(0, 0);
    scalars[KRILL_ONE] = number(1, 0);
    scalars[KRILL_DOT] = state->rho;
    for (int32_t k = 0; k < args->count && !state->halt; k++) {
        const krill_assignment a = args->assignments[k];
        scalars[a.result] = evaluate(state, scalars[a.left], a.op, scalars[a.right]);
        if (a.result == KRILL_STEP) state->alpha = scalars[KRILL_STEP];
    }
}

/* A GPU has to fetch this code for each call, so it is kept short. */
KRILL_BODY void advance_at(const krill_advance_args *args, int64_t item, row_team team) {
    (void)item;
    KRILL_ROLLED
    for (int32_t half = args->steps[0] == KRILL_NO_STEP; half < 2; half++) {
        double sums[KRILL_SUMS];
        KRILL_ROLLED
        for (int32_t s = 0; s < KRILL_SUMS; s++)
            sums[s] = args->all.words ? sum_of_ranks(&args->all, half * KRILL_SUMS + s, team)
                                      : args->sums[half * KRILL_SUMS + s];
        if (leads(team) && !args->krylov->halt) run_step(args->krylov, args->steps[half], sums);
    }
}
