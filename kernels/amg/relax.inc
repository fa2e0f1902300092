/* What the back ends share of relax.h: all of a row but its product, and the scalar
 * step of Lanczos. */
#include "kernels/amg/relax.h"
#include "kernels/amg/stored.inc"
#include "kernels/runtime/scalar.inc"
#include "kernels/sparse/graph/offdiag_rows.inc"
#include "kernels/sparse/spgemm/blocked_rows.inc"

KRILL_BODY void enter_cycle_at(const krill_enter_cycle_args *args, int64_t row) {
    ((scalar *)args->b)[row] =
        times(((const scalar *)args->in)[row], narrow(stored_at(args->from, row)));
}

/* The weights in the kernel's precision. */
typedef struct step_weights {
    real own, b, product;
} step_weights;

KRILL_BODY step_weights weights_of(const krill_relax_args *args) {
    const step_weights weights = {(real)args->weights->own, (real)args->weights->b,
                                  (real)args->weights->product};
    return weights;
}

/* Loaded before the product, so that they are under way with its first loads. */
typedef struct step_terms {
    scalar own, b;
} step_terms;

KRILL_BODY step_terms terms_of(const krill_relax_args *args, int64_t row) {
    const step_terms terms = {args->own ? ((const scalar *)args->own)[row] : zero(),
                              args->b ? ((const scalar *)args->b)[row] : zero()};
    return terms;
}

KRILL_BODY scalar relaxed(step_weights weights, step_terms terms, scalar product) {
    return plus(scaled(weights.own, terms.own),
                plus(scaled(weights.b, terms.b), scaled(weights.product, product)));
}

KRILL_BODY krill_number partner_of(const krill_relax_and_leave_args *args, int64_t row) {
    return args->exit.with.data ? stored_at(args->exit.with, row) : number(0, 0);
}

KRILL_BODY void add_to_wide_dot(double *sums, krill_number with, krill_number result) {
    sums[KRILL_DOT_RE] += with.re * result.re;
    if (!IS_COMPLEX) return;
    sums[KRILL_DOT_RE] += with.im * result.im;
    sums[KRILL_DOT_IM] += with.re * result.im - with.im * result.re;
}

/* `y` has been multiplied by Out. */
KRILL_BODY void leave_row(const krill_relax_and_leave_args *args, int64_t row, scalar y,
                          double factor, krill_number with, double *sums) {
    const krill_number result = number(factor * widen(y).re, factor * widen(y).im);
    store_at(args->exit.result, row, result);
    add_to_wide_dot(sums, with, result);
}

/* The earlier sums are read before the last thread can replace them. */
KRILL_BODY void leave_offdiag_at(const krill_leave_offdiag_args *args, int64_t i, double *sums) {
    for (int32_t s = 0; i == 0 && s < KRILL_SUMS; s++) sums[s] += args->outcome.sums[s];
    if (is_skipped(args->sum.skip)) return;
    const row_team alone = {0, 1};
    const int64_t row = args->sum.block.list[i];
    const krill_number y =
        widen(times(((const scalar *)args->exit.out)[row], offdiag_product(&args->sum, i, alone)));
    const double factor = *args->exit.factor * (double)(real)*args->sum.weight;
    const krill_number more = number(factor * y.re, factor * y.im);
    const krill_number before = stored_at(args->exit.result, row);
    store_at(args->exit.result, row, number(before.re + more.re, before.im + more.im));
    if (args->exit.with.data) add_to_wide_dot(sums, stored_at(args->exit.with, row), more);
}

KRILL_BODY void advance_lanczos_at(const krill_advance_lanczos_args *args, int64_t item) {
    (void)item;
    krill_lanczos *state = args->state;
    const double *sums = args->sums;
    const double last_norm = args->is_first ? 1 : state->norm;
    if (!(last_norm > 0)) return;
    if (args->is_first) {
        state->norm = sqrt(sums[KRILL_SQUARES]);
    } else {
        const krill_number alpha =
            number(sums[KRILL_DOT_RE] / last_norm, sums[KRILL_DOT_IM] / last_norm);
        const scalar removal = narrow(number(-alpha.re / last_norm, -alpha.im / last_norm));
        __builtin_memcpy(&state->removal, &removal, sizeof removal);

        /* What is left of a vector that has all but cancelled is rounding. */
        const double squares = sums[KRILL_SQUARES] - alpha.re * alpha.re - alpha.im * alpha.im;
        state->norm = squares > 1e-4 * sums[KRILL_SQUARES] ? sqrt(squares) : 0;
        state->diagonal[state->steps++] = alpha.re;
        state->beside[state->steps] = state->norm;
    }
    state->weights.own = -state->beside[state->steps] / last_norm;
    state->weights.product = state->norm > 0 ? 1 / state->norm : 0;
}
