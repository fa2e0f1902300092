#include "src/product.h"

/* y = A x, or with `subtract`, y -= A x in extended precision. */
static void run_csrmv(const krill_operator *self, const void *x, void *y, bool subtract,
                      const int32_t *skip) {
    const krill_prepared_matrix *matrix = self->data;
    krill_backend *backend = self->space.context->backend;
    const krill_csrmv_args args = {.pattern = matrix->pattern,
                                   .values = matrix->in_use.values,
                                   .x = x,
                                   .y = y,
                                   .alpha = krill_constant(subtract ? -1 : 1, 0),
                                   .beta = krill_constant(subtract ? 1 : 0, 0),
                                   .extended = subtract,
                                   .skip = skip,
                                   .scratch = matrix->csrmv_scratch};
    backend->csrmv[matrix->type].csrmv(backend, matrix->pattern.rows, &args);
}

static void apply_and_dot(const krill_operator *self, const void *x, void *y, const void *with,
                          const krill_outcome *outcome) {
    const krill_prepared_matrix *matrix = self->data;
    krill_backend *backend = self->space.context->backend;
    const int64_t rows = matrix->pattern.rows;
    if (matrix->in_use.layout != KRILL_BALANCED) {
        backend->product[matrix->type].product(
            backend, rows, &(krill_product_args){matrix->in_use, x, y, with, *outcome});
        return;
    }
    run_csrmv(self, x, y, false, outcome->krylov ? &outcome->krylov->halt : NULL);
    if (with)
        backend->vector[matrix->type].dot(backend, rows, &(krill_dot_args){with, y, *outcome});
}

static void apply(const krill_operator *self, const void *x, void *y) {
    apply_and_dot(self, x, y, NULL, &(krill_outcome){NULL, NULL, KRILL_NO_STEP});
}

static void residual(const krill_operator *self, const void *x, const void *b, void *r) {
    const krill_prepared_matrix *matrix = self->data;
    krill_backend *backend = self->space.context->backend;
    if (matrix->in_use.layout != KRILL_BALANCED) {
        backend->product[matrix->type].residual(backend, matrix->pattern.rows,
                                                &(krill_residual_args){matrix->in_use, x, b, r});
        return;
    }
    krill_run_copy(&self->space, b, r);
    run_csrmv(self, x, r, true, NULL);
}

krill_operator krill_matrix_operator(krill_context *context, const krill_prepared_matrix *matrix) {
    return (krill_operator){.space = {context, matrix->type, matrix->pattern.rows},
                            .data = matrix,
                            .apply = apply,
                            .apply_and_dot = apply_and_dot,
                            .residual = residual};
}
