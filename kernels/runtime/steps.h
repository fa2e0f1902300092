/* The scalar steps of the Krylov methods, and the tests that halt their recurrences. One thread
 * runs each, on the finished sums of the kernel before it. */
#ifndef KRILL_KERNELS_RUNTIME_STEPS_H
#define KRILL_KERNELS_RUNTIME_STEPS_H

#include "kernels/runtime/basics.h"
#include "kernels/runtime/iteration_state.h"

KRILL_BODY void halt(krill_krylov *state, krill_halt why) {
    state->halt = why;
    /* A step that led nowhere is not worth adding to x. */
    if (why == KRILL_HALT_DIVERGED || why == KRILL_HALT_NON_FINITE) state->x_lags = KRILL_NO_LAG;
}

KRILL_BODY void begin_iteration(krill_krylov *state) {
    state->iterations++;
    state->x_lags = KRILL_LAGS_ALPHA;
    state->change = HUGE_VAL;
}

KRILL_BODY void record_measure(krill_krylov *state, double measure) {
    state->measure = measure;
    if (state->iterations < state->history_length)
        state->history[state->iterations] = measure * state->history_scale;
}

KRILL_BODY double take_largest(krill_krylov *state, int32_t slot) {
    double largest = 0;
    __builtin_memcpy(&largest, &state->largest->slot[slot], sizeof largest);
    state->largest->slot[slot] = 0;
    return largest;
}

KRILL_BODY void test_measures(krill_krylov *state, double norm1) {
    const double norm_max = take_largest(state, KRILL_LARGEST_RESIDUAL);
    state->change = take_largest(state, KRILL_LARGEST_CHANGE);
    if (state->norm != KRILL_IN_NORM_2)
        record_measure(state, state->norm == KRILL_IN_NORM_1 ? norm1 : norm_max);
    const bool is_small = state->measure <= state->measure_target;
    const bool is_still = state->change <= state->change_target;
    if ((state->takes_either ? is_small || is_still : is_small && is_still) &&
        state->iterations >= state->least)
        halt(state, KRILL_HALT_SMALL);
    else if (state->measure > state->measure_ceiling)
        halt(state, KRILL_HALT_DIVERGED);
}

/* Takes in a new |r|^2. Returns whether to go on. */
KRILL_BODY bool test_residual(krill_krylov *state, double squares) {
    state->squares = squares;
    if (squares < 0.8 * state->lowest_squares) {
        state->lowest_squares = squares;
        state->lowest_at = state->iterations;
    }
    if (state->norm == KRILL_IN_NORM_2) record_measure(state, sqrt(squares));
    if (!is_finite(squares))
        halt(state, KRILL_HALT_NON_FINITE);
    else if (squares <= state->floor_squares ||
             (squares <= state->target_squares && state->iterations >= state->least))
        halt(state, KRILL_HALT_SMALL);
    else if (squares > state->ceiling_squares)
        halt(state, KRILL_HALT_DIVERGED);
    return !state->halt;
}

KRILL_BODY bool test_limit(krill_krylov *state) {
    if (state->iterations >= state->limit) halt(state, KRILL_HALT_LIMIT);
    return !state->halt;
}

/* The first step of an iteration, which has changed nothing yet, and so can be taken again. */
KRILL_BODY bool test_plateau(krill_krylov *state) {
    state->x_lags = KRILL_NO_LAG;
    const bool is_early = !(state->lowest_squares < state->pause_squares) &&
                          state->squares < 0x1p26 * state->lowest_squares;
    const int64_t patience = state->patience * (is_early ? 8 : 1);
    if (state->iterations - state->lowest_at >=
        larger(patience, (state->lowest_at - state->began) >> 2U))
        halt(state, KRILL_HALT_PLATEAU);
    return !state->halt;
}

/* Whether a dot product can serve as a divisor. `squares` is the product of its vectors' squared
 * norms, or 0 to refuse only an exact zero. */
KRILL_BODY bool test_divisor(krill_krylov *state, krill_number dot, double squares) {
    const double dot_squared = dot.re * dot.re + dot.im * dot.im;
    if (!number_is_finite(dot))
        halt(state, KRILL_HALT_NON_FINITE);
    else if (number_is_zero(dot) || dot_squared < state->breakdown_squares * squares)
        halt(state, KRILL_HALT_BREAKDOWN);
    return !state->halt;
}

/* A definite matrix gives p^H A p, and r^H M r too, one sign throughout. CG goes on when that
 * fails, since it often converges all the same. */
KRILL_BODY bool test_definite(krill_krylov *state, double before, double now) {
    if (now == 0 || (before > 0 && now < 0) || (before < 0 && now > 0)) state->indefinite = 1;
    return test_divisor(state, number(now, 0), 0);
}

/* alpha = rho / p^H A p */
KRILL_BODY void cg_alpha(krill_krylov *state, double curvature) {
    if (!test_plateau(state) || !test_definite(state, state->curvature, curvature)) return;
    state->curvature = curvature;
    state->alpha.re = state->rho.re / curvature;
}

KRILL_BODY bool cg_test(krill_krylov *state, double squares) {
    begin_iteration(state);
    return test_residual(state, squares) && test_limit(state);
}

/* rho = r^H M r, and beta = rho / its last value */
KRILL_BODY void cg_beta(krill_krylov *state, double rho) {
    if (!test_definite(state, state->rho.re, rho)) return;
    if (state->rho.re != 0) state->beta.re = rho / state->rho.re;
    state->rho.re = rho;
}

/* From r^H shadow: rho = shadow^H r */
KRILL_BODY void bicgstab_first_rho(krill_krylov *state, krill_number dot, double shadow_squares) {
    state->shadow_squares = shadow_squares;
    state->rho = number(dot.re, -dot.im);
    test_divisor(state, dot, 0);
}

/* alpha = rho / shadow^H q */
KRILL_BODY void bicgstab_alpha(krill_krylov *state, krill_number dot, double q_squares) {
    if (test_plateau(state) && test_divisor(state, dot, state->shadow_squares * q_squares))
        state->alpha = number_over(state->rho, dot);
}

KRILL_BODY void bicgstab_half_test(krill_krylov *state, double squares) {
    begin_iteration(state);
    test_residual(state, squares);
}

/* From r^H t: omega = t^H r / t^H t */
KRILL_BODY void bicgstab_omega(krill_krylov *state, krill_number dot, double t_squares) {
    if (test_divisor(state, number(t_squares, 0), 0) &&
        test_divisor(state, dot, state->squares * t_squares))
        state->omega = number_over(number(dot.re, -dot.im), number(t_squares, 0));
}

/* rho = shadow^H r, and beta = (rho / its last value) (alpha / omega) */
KRILL_BODY void bicgstab_test_and_beta(krill_krylov *state, krill_number rho, double squares) {
    state->x_lags = KRILL_LAGS_ALPHA_AND_OMEGA;
    if (!test_residual(state, squares) || !test_limit(state) ||
        !test_divisor(state, rho, state->shadow_squares * squares))
        return;
    state->beta =
        number_times(number_over(rho, state->rho), number_over(state->alpha, state->omega));
    state->rho = rho;
}

KRILL_BODY void run_step(krill_krylov *state, int32_t step, const double *sums) {
    const krill_number dot = number(sums[KRILL_DOT_RE], sums[KRILL_DOT_IM]);
    const double squares = sums[KRILL_SQUARES];
    switch (step) {
    case KRILL_TEST_MEASURES:
        test_measures(state, sums[0]);
        break;
    case KRILL_CG_ALPHA:
        cg_alpha(state, dot.re);
        break;
    case KRILL_FIRST_DOT:
    case KRILL_KEEP_DOT:
        if (step == KRILL_KEEP_DOT || test_plateau(state)) state->rho = dot;
        break;
    case KRILL_TEST_RESIDUAL:
    case KRILL_CG_TEST:
        cg_test(state, squares);
        break;
    case KRILL_CG_BETA:
        cg_beta(state, dot.re);
        break;
    case KRILL_CG_TEST_AND_BETA:
        if (cg_test(state, squares)) cg_beta(state, dot.re);
        break;
    case KRILL_BICGSTAB_FIRST_RHO:
        bicgstab_first_rho(state, dot, squares);
        break;
    case KRILL_BICGSTAB_ALPHA:
        bicgstab_alpha(state, dot, squares);
        break;
    case KRILL_BICGSTAB_HALF_TEST:
        bicgstab_half_test(state, squares);
        break;
    case KRILL_BICGSTAB_OMEGA:
        bicgstab_omega(state, dot, squares);
        break;
    case KRILL_BICGSTAB_TEST_AND_BETA:
        bicgstab_test_and_beta(state, dot, squares);
        break;
    default:
        break;
    }
}

KRILL_BODY bool has_halted(const krill_outcome *outcome) {
    return outcome->krylov && outcome->krylov->halt;
}

#endif
