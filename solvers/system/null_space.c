#include "solvers/system/null_space.h"

#include "kernels/runtime/basics.h"
#include "kernels/vector/gather.h"
#include "solvers/precond/near_null_space.h"
#include "src/distributed/halo.h"
#include "src/distributed/norms.h"
#include "src/distributed/shared.h"
#include "src/distributed/totals.h"
#include "src/runtime/error.h"
#include "src/runtime/strided.h"

#include <inttypes.h>

/* A vector that loses all but this many roundings to those before it depends on them. */
enum { ROUNDINGS_OF_DEPENDENCE = 1024 };

/* What a product may have along a null vector of the adjoint, in roundings of its elements. */
enum { ROUNDINGS_OF_PRODUCT = 16 };

void krill_release_null_space(krill_context *context, krill_null_space *null_space) {
    const krill_members *members = &null_space->members;
    const void *const arrays[] = {null_space->vectors, members->rows, members->start,
                                  members->region_of_row, members->sums};
    for (size_t a = 0; a < sizeof arrays / sizeof *arrays; a++) krill_give_back(context, arrays[a]);
    *null_space = (krill_null_space){.dimension = 0};
}

void *krill_null_vector(const krill_space *space, const krill_null_space *null_space, int64_t k) {
    return (char *)null_space->vectors + (size_t)(k * space->length) * krill_element_size(space);
}

void krill_sum_regions(const krill_space *space, const krill_null_space *null_space,
                       const void *x) {
    krill_context *context = space->context;
    const krill_region_values_kernels *kernels = &context->backend->region_values[space->type];
    const krill_members *members = &null_space->members;
    const krill_sum_regions_args args = {*members, KRILL_MOST_TEAM_BITS, x};
    kernels->sum_region_chunks(context->backend, members->count / KRILL_REGION_CHUNK, &args);
    kernels->sum_regions(context->backend, members->regions, &args);
    if (null_space->shared > 0)
        krill_sum_in_place(context, (double *)members->sums, 2 * (int32_t)null_space->shared);
}

void krill_deflate(const krill_space *space, const krill_null_space *null_space, void *x) {
    krill_context *context = space->context;
    krill_backend *backend = context->backend;
    const krill_region_values_kernels *kernels = &backend->region_values[space->type];
    if (null_space->dimension > 0 && !null_space->vectors) {
        krill_sum_regions(space, null_space, x);
        kernels->subtract_means(backend, space->length,
                                &(krill_subtract_means_args){null_space->members, x});
        return;
    }
    double *sums = context->results->sums[1];
    for (int64_t k = 0; k < null_space->dimension; k++) {
        const void *vector = krill_null_vector(space, null_space, k);
        krill_vector_kernels_of(space)->dot(
            backend, space->length, &(krill_dot_args){vector, x, {sums, NULL, KRILL_NO_STEP}});
        krill_sum_in_place(context, sums, KRILL_SUMS);
        kernels->subtract_part(backend, space->length,
                               &(krill_subtract_part_args){sums, vector, x});
    }
}

void krill_remove_null_part(const krill_space *space, const krill_null_space *null_space, void *x) {
    krill_deflate(space, null_space, x);
    krill_deflate(space, null_space, x);
}

krill_status krill_extend_null_space(const krill_space *space, krill_null_space *null_space) {
    void *next = krill_null_vector(space, null_space, null_space->dimension);
    const int64_t number = null_space->dimension + space->context->options.base;
    double before = 0;
    double after = 0;
    KRILL_TRY(krill_fetch_norms(space, KRILL_IN_NORM_2, 1, (const void *[]){next}, &before));
    if (!isfinite(before))
        return KRILL_FAIL(KRILL_ERROR_VALUE, "null vector %" PRId64 " is not finite", number);
    const double scale = krill_unit_scale(space->type, before);
    krill_run_scale(space, scale, next, next);
    krill_remove_null_part(space, null_space, next);
    KRILL_TRY(krill_fetch_norms(space, KRILL_IN_NORM_2, 1, (const void *[]){next}, &after));
    if (after <= ROUNDINGS_OF_DEPENDENCE * krill_epsilon(space->type) * before * scale)
        return KRILL_FAIL(KRILL_ERROR_VALUE,
                          "null vector %" PRId64 " is zero, or depends on those before it", number);
    krill_run_scale(space, 1 / after, next, next);
    null_space->dimension++;
    return KRILL_SUCCESS;
}

krill_status krill_constant_null_space(const krill_space *space, krill_null_space *made) {
    krill_context *context = space->context;
    const int64_t rows = krill_rows_in_all(space);
    *made = (krill_null_space){.dimension = 0};
    if (rows == 0) return KRILL_SUCCESS;
    made->vectors = krill_keep(context, space->length, krill_element_size(space));
    if (!made->vectors) return KRILL_ERROR_MEMORY;
    krill_run_ones(space, made->vectors);
    krill_run_scale(space, 1 / sqrt((double)rows), made->vectors, made->vectors);
    made->dimension = 1;
    return KRILL_SUCCESS;
}

krill_status krill_given_null_space(const krill_space *space, int64_t count,
                                    const krill_array *vectors, bool is_single,
                                    krill_null_space *made) {
    const int64_t length = krill_rows_in_all(space);
    if (count > length)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "%" PRId64 " null vectors of length %" PRId64 " cannot be independent",
                          count, length);
    *made = (krill_null_space){
        .vectors = krill_keep(space->context, count * space->length, krill_element_size(space))};
    if (!made->vectors) return KRILL_ERROR_MEMORY;
    for (int64_t k = 0; k < count; k++) {
        const krill_array from = is_single ? *vectors : krill_column_of(*vectors, k);
        const krill_array to =
            krill_array_of(krill_null_vector(space, made, k), space->type, space->length);
        KRILL_TRY(krill_transfer(space->context, space->length, &from, &to));
        krill_clear_copies(space, to.data);
        KRILL_TRY(krill_extend_null_space(space, made));
    }
    return KRILL_SUCCESS;
}

krill_status krill_is_left_null_space(const krill_operator *matrix,
                                      const krill_null_space *null_space, bool *is_left) {
    const krill_space *space = &matrix->space;
    krill_context *context = space->context;
    void *part = krill_borrow_vector(space);
    void *product = krill_borrow_vector(space);
    if (!part || !product) return KRILL_ERROR_MEMORY;
    krill_verify_kernels_of(space)->make_probe(context->backend, space->length,
                                               &(krill_make_probe_args){0, part, NULL});
    matrix->apply(matrix, part, product);
    krill_run_copy(space, product, part);
    krill_deflate(space, null_space, part);
    krill_run_axpy(space, (krill_number){-1, 0}, product, part);
    double norms[2];
    KRILL_TRY(krill_fetch_norms(space, KRILL_IN_NORM_2, 2, (const void *[]){part, product}, norms));
    const double share = (double)null_space->dimension / (double)krill_rows_in_all(space);
    *is_left =
        norms[0] <= ROUNDINGS_OF_PRODUCT * krill_epsilon(space->type) * sqrt(share) * norms[1];
    krill_give_back(context, part);
    krill_give_back(context, product);
    return KRILL_SUCCESS;
}

enum { SAMPLED_ROWS = 64 };

/* One vector after another, as complex numbers. */
static krill_status sample_rows(const krill_space *space, const krill_null_space *null_space,
                                krill_number *sample) {
    krill_context *context = space->context;
    const size_t size = krill_element_size(space);
    const int64_t count = SAMPLED_ROWS * null_space->dimension;
    int32_t rows[SAMPLED_ROWS];
    for (uint64_t i = 0; i < SAMPLED_ROWS; i++)
        rows[i] = (int32_t)(mix_bits(i + 1) % (uint64_t)space->length);
    int32_t *staged = krill_borrow(context, SAMPLED_ROWS, sizeof *staged);
    char *gathered = krill_borrow(context, count, size);
    if (!staged || !gathered) return KRILL_ERROR_MEMORY;
    context->backend->runtime.put(context->backend, staged, rows, sizeof rows);
    for (int64_t k = 0; k < null_space->dimension; k++)
        context->backend->gather->gather(
            context->backend, SAMPLED_ROWS,
            &(krill_gather_args){{staged, false, 0},
                                 (int32_t)size,
                                 krill_null_vector(space, null_space, k),
                                 gathered + (size_t)k * SAMPLED_ROWS * size});
    union {
        double wide[2 * SAMPLED_ROWS * KRILL_MOST_MODES];
        float narrow[2 * SAMPLED_ROWS * KRILL_MOST_MODES];
    } parts;
    KRILL_TRY(krill_fetch(context, &parts, gathered, (size_t)count * size));
    const int64_t step = krill_is_complex(space->type) ? 2 : 1;
    for (int64_t k = 0; k < count * step; k++)
        *(k % step ? &sample[k / step].im : &sample[k / step].re) =
            krill_is_single(space->type) ? parts.narrow[k] : parts.wide[k];
    return KRILL_SUCCESS;
}

/* Indicators, however they are combined, have no more kinds of rows than vectors, beside zeros. */
krill_status krill_spans_indicators(const krill_space *space, const krill_null_space *null_space,
                                    bool *spans) {
    krill_number sample[SAMPLED_ROWS * KRILL_MOST_MODES] = {{0, 0}};
    if (space->length > 0) KRILL_TRY(sample_rows(space, null_space, sample));
    int64_t kinds = 0;
    for (int64_t i = 0; i < SAMPLED_ROWS; i++) {
        bool is_new = true;
        for (int64_t earlier = 0; earlier <= i && is_new; earlier++) {
            double size = 0;
            double distance = 0;
            for (int64_t k = 0; k < null_space->dimension; k++) {
                const krill_number a = sample[k * SAMPLED_ROWS + i];
                const krill_number b =
                    earlier < i ? sample[k * SAMPLED_ROWS + earlier] : (krill_number){0, 0};
                size += hypot(a.re, a.im);
                distance += hypot(a.re - b.re, a.im - b.im);
            }
            is_new = distance > 1e-4 * size;
        }
        kinds += is_new;
    }
    KRILL_TRY(krill_max_over_ranks(space->context, 1, &kinds));
    *spans = kinds <= null_space->dimension;
    return KRILL_SUCCESS;
}
