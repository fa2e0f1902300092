#include "src/vector.h"

#include "src/error.h"

#define KRILL_BODY static inline
#include "kernels/common/vector_norm.h"

double krill_unit_scale(int32_t type, double size) {
    const int limit = krill_is_single(type) ? 120 : 1000;
    int exponent = 0;
    (void)frexp(size, &exponent);
    return ldexp(1, exponent > limit ? -limit : exponent < -limit ? limit : -exponent);
}

void krill_run_zero(const krill_space *space, void *x) {
    krill_backend *backend = space->context->backend;
    const krill_fill_args args = {{.wide = {0, 0}}, NULL, (int32_t)krill_element_size(space), x};
    backend->gather.fill(backend, space->length, &args);
}

void krill_run_copy(const krill_space *space, const void *x, void *y) {
    krill_run_scale(space, 1, x, y);
}

void krill_run_scale(const krill_space *space, double alpha, const void *x, void *y) {
    krill_vector_kernels_of(space)->axpby(
        space->context->backend, space->length,
        &(krill_axpby_args){krill_constant(alpha, 0), krill_constant(0, 0), x, NULL, y});
}

void krill_run_axpy(const krill_space *space, krill_number alpha, const void *x, void *y) {
    krill_vector_kernels_of(space)->axpby(
        space->context->backend, space->length,
        &(krill_axpby_args){{alpha, NULL}, krill_constant(1, 0), x, y, y});
}

double krill_norm2_from_sums(const double *sums) {
    return norm2_from_sums(sums);
}

krill_status krill_fetch_norms(const krill_space *space, int32_t count, const void *const *vectors,
                               double *norms) {
    krill_context *context = space->context;
    krill_results *results = context->results;
    for (int32_t v = 0; v < count; v++)
        krill_vector_kernels_of(space)->norm2(
            context->backend, space->length,
            &(krill_norm2_args){vectors[v], {results->sums[v], NULL, KRILL_NO_STEP}});
    if (context->sum_over_ranks)
        context->sum_over_ranks(context, results->sums[0], count * KRILL_SUMS);
    double sums[2][KRILL_SUMS];
    KRILL_TRY(krill_fetch(context, sums, results->sums, sizeof sums));
    for (int32_t v = 0; v < count; v++) norms[v] = krill_norm2_from_sums(sums[v]);
    return KRILL_SUCCESS;
}
