#include "solvers/precond/ilut/probe.h"

#include "solvers/krylov/methods.h"
#include "solvers/krylov/recurrence.h"
#include "src/runtime/error.h"

enum { MOST_STEPS = 30 };
static const double SOLVED = 1e-10;

typedef struct probe {
    const krill_host_matrix *a;
    const krill_host_factors *factors;
    double epsilon;
    double *solved, *permuted; /* work vectors */
} probe;

static krill_number sparse_dot(const krill_host_matrix *a, int64_t begin, int64_t end,
                               const double *x) {
    krill_number sum = number(0, 0);
    for (int64_t k = begin; a->width == 1 && k < end; k++)
        sum.re += a->values[k] * x[a->columns[k]];
    for (int64_t k = begin; a->width == 2 && k < end; k++) {
        const krill_number term =
            number_times(number_at(a->values, 2, k), number_at(x, 2, a->columns[k]));
        sum = number(sum.re + term.re, sum.im + term.im);
    }
    return sum;
}

static krill_number difference(krill_number a, krill_number b) {
    return number(a.re - b.re, a.im - b.im);
}

static void multiply(const krill_host_matrix *a, const double *x, double *y) {
    for (int32_t i = 0; i < a->rows; i++)
        set_number(y, a->width, i, sparse_dot(a, a->start[i], a->start[i + 1], x));
}

/* permuted = M x */
static void precondition(const probe *p, const double *x) {
    const krill_host_matrix *f = &p->factors->entries;
    const int32_t width = f->width;
    double *y = p->solved;
    for (int32_t i = 0; i < f->rows; i++) {
        const krill_number sum = sparse_dot(f, f->start[i], krill_diagonal_of(f, i), y);
        set_number(y, width, i, difference(number_at(x, width, i), sum));
    }
    for (int32_t i = f->rows - 1; i >= 0; i--) {
        const int64_t diagonal = krill_diagonal_of(f, i);
        const krill_number solved =
            difference(number_over(number_at(y, width, i), number_at(f->values, width, diagonal)),
                       sparse_dot(f, diagonal + 1, f->start[i + 1], y));
        set_number(y, width, i, solved);
        set_number(p->permuted, width, p->factors->column_at[i], solved);
    }
}

static double norm_of(const krill_host_matrix *a, const double *x) {
    double squares = 0;
    for (int64_t k = 0; k < (int64_t)a->rows * a->width; k++) squares += x[k] * x[k];
    return sqrt(squares);
}

/* y = A M x. If M amplifies x beyond use, an infinity in y halts GMRES. */
static void apply_and_dot(const krill_operator *self, const void *x, void *y, const void *with,
                          const krill_outcome *outcome) {
    const probe *p = self->data;
    const krill_space *space = &self->space;
    precondition(p, x);
    multiply(p->a, p->permuted, y);
    if (!(norm_of(p->a, p->permuted) * p->epsilon * p->epsilon < 1)) *(double *)y = HUGE_VAL;
    krill_vector_kernels_of(space)->dot(space->context->backend, space->length,
                                        &(krill_dot_args){with, y, *outcome});
}

/* One cycle of GMRES on A M, which is the matrix to it, so that it stores no second basis. Only
 * its residuals are wanted, and not x. */
static krill_status run_gmres(const probe *p, krill_context *context, const double *b, double *x,
                              krill_history *history, krill_krylov *state) {
    krill_options options = krill_default_options();
    options.restart = options.maxit = MOST_STEPS;
    const krill_space space = {context, p->a->width == 2 ? KRILL_COMPLEX128 : KRILL_REAL64,
                               p->a->rows, NULL};
    krill_iteration iteration = {
        .space = space,
        .options = &options,
        .method = krill_method_for(KRILL_FOR_ANY_PRECONDITIONER),
        .matrix = {.space = space, .data = p, .apply_and_dot = apply_and_dot},
        .preconditioner = {.space = space, .is_diagonal = true, .uniform = 1}};
    KRILL_TRY(krill_iteration_reserve(&iteration, iteration.method, &options, true));
    const double norm = norm_of(p->a, b);
    krill_pace pace = krill_no_pace();
    const krill_progress progress = {
        .context = context, .options = &options, .history = history, .reference = norm};
    krill_recurrence run = {.residual = b,
                            .norm2 = norm,
                            .target = SOLVED * norm,
                            .ceiling = HUGE_VAL,
                            .reference = norm,
                            .progress = &progress,
                            .pace = &pace};
    run.x = x;
    krill_begin_recurrence(&iteration, &run, state);
    return krill_run_recurrence(&iteration, &run, state);
}

static krill_status measure(krill_context *context, probe *p, double *rate) {
    const int64_t length = (int64_t)p->a->rows * p->a->width;
    double *x = krill_keep(context, 4 * length, sizeof *x);
    if (!x) return KRILL_ERROR_MEMORY;
    double *b = x + length;
    p->solved = b + length;
    p->permuted = p->solved + length;

    /* A right-hand side in the matrix's range, so that a singular system is consistent. */
    for (int64_t k = 0; k < length; k++)
        x[k] = (double)(mix_bits((uint64_t)k + 1) >> 11U) * 0x1p-52 - 1;
    multiply(p->a, x, b);
    *rate = 0;
    if (norm_of(p->a, b) == 0) return KRILL_SUCCESS;

    double left[MOST_STEPS + 1] = {1};
    krill_krylov state;
    KRILL_TRY(run_gmres(p, context, b, x,
                        &(krill_history){.entries = left, .capacity = MOST_STEPS + 1}, &state));
    const int64_t steps = state.iterations;
    const double halfway = left[MOST_STEPS / 2];
    if (state.halt == KRILL_HALT_NON_FINITE)
        *rate = HUGE_VAL;
    else if (steps < MOST_STEPS) /* A step that broke down counts too. */
        *rate = pow(left[steps], 1 / (double)(steps + (state.halt == KRILL_HALT_BREAKDOWN)));
    else /* The early steps flatter crude factors, so the later half counts three times. */
        *rate = pow(halfway * pow(left[steps] / halfway, 3), 0.5 / MOST_STEPS);
    return KRILL_SUCCESS;
}

krill_status krill_probe(const krill_crout_input *input, const krill_host_factors *factors,
                         double *rate) {
    krill_context *context = NULL;
    KRILL_TRY(krill_open_host_context(&context));
    probe p = {.a = &input->by_rows, .factors = factors, .epsilon = input->epsilon};
    const krill_status status = measure(context, &p, rate);
    (void)krill_context_destroy(&context);
    return status;
}
