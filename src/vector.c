#include "src/vector.h"

#include "src/error.h"

double krill_unit_scale(int32_t type, double size) {
    const int limit = krill_is_single(type) ? 120 : 1000;
    int exponent = 0;
    (void)frexp(size, &exponent);
    return ldexp(1, exponent > limit ? -limit : exponent < -limit ? limit : -exponent);
}

void krill_run_zero(const krill_space *space, void *x) {
    krill_vector_kernels_of(space)->fill(space->context->backend, space->length,
                                         &(krill_fill_args){{0, 0}, x});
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
    const double huge = ldexp(sqrt(sums[KRILL_HUGE_SQUARES]), KRILL_NORM_SHIFT);
    const double tiny = ldexp(sqrt(sums[KRILL_TINY_SQUARES]), -KRILL_NORM_SHIFT);
    const double ordinary = sqrt(sums[KRILL_ORDINARY_SQUARES]);
    return isnan(ordinary) ? ordinary : hypot(hypot(ordinary, tiny), huge);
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
