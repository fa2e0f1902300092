#include "solvers/null_space.h"

#include "src/error.h"
#include "src/ranks/ranks.h"
#include "src/strided.h"

#include <inttypes.h>

/* A vector that loses all but this many roundings to those before it depends on them. */
enum { ROUNDINGS_OF_DEPENDENCE = 1024 };

static void *vector_of(const krill_space *space, const krill_null_space *null_space, int64_t k) {
    return (char *)null_space->vectors + (size_t)(k * space->length) * krill_element_size(space);
}

/* Twice, since once leaves a null part of epsilon times the old size of x, not the new. */
krill_status krill_remove_null_part(const krill_space *space, const krill_null_space *null_space,
                                    void *x, double *size) {
    double removed = 0;
    for (int64_t k = 0; k < 2 * null_space->count; k++) {
        const void *vector = vector_of(space, null_space, k % null_space->count);
        krill_number part;
        KRILL_TRY(krill_fetch_dot(space, vector, x, &part));
        krill_run_axpy(space, (krill_number){-part.re, -part.im}, vector, x);
        if (k < null_space->count) removed = hypot(removed, hypot(part.re, part.im));
    }
    if (size) *size = removed;
    return KRILL_SUCCESS;
}

/* Makes the vector after the last orthonormal to them, and counts it in. */
static krill_status extend(const krill_space *space, krill_null_space *null_space) {
    void *next = vector_of(space, null_space, null_space->count);
    const int64_t number = null_space->count + space->context->options.base;
    double before = 0;
    double after = 0;
    KRILL_TRY(krill_fetch_norms(space, KRILL_IN_NORM_2, 1, (const void *[]){next}, &before));
    if (!isfinite(before))
        return KRILL_FAIL(KRILL_ERROR_VALUE, "null vector %" PRId64 " is not finite", number);
    const double scale = krill_unit_scale(space->type, before);
    krill_run_scale(space, scale, next, next);
    KRILL_TRY(krill_remove_null_part(space, null_space, next, NULL));
    KRILL_TRY(krill_fetch_norms(space, KRILL_IN_NORM_2, 1, (const void *[]){next}, &after));
    if (after <= ROUNDINGS_OF_DEPENDENCE * krill_epsilon(space->type) * before * scale)
        return KRILL_FAIL(KRILL_ERROR_VALUE,
                          "null vector %" PRId64 " is zero, or depends on those before it", number);
    krill_run_scale(space, 1 / after, next, next);
    null_space->count++;
    return KRILL_SUCCESS;
}

krill_status krill_constant_null_space(const krill_space *space, krill_null_space *made) {
    krill_context *context = space->context;
    krill_null_space ones = {0, krill_keep(context, space->length, krill_element_size(space))};
    if (!ones.vectors) return KRILL_ERROR_MEMORY;
    krill_run_ones(space, ones.vectors);
    const krill_status status =
        krill_rows_in_all(context, space->length) > 0 ? extend(space, &ones) : KRILL_SUCCESS;
    if (status == KRILL_SUCCESS)
        *made = ones;
    else
        krill_give_back(context, ones.vectors);
    return status;
}

krill_status krill_given_null_space(const krill_space *space, int64_t count,
                                    const krill_array *vectors, bool is_single,
                                    krill_null_space *made) {
    const int64_t length = krill_rows_in_all(space->context, space->length);
    if (count > length)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "%" PRId64 " null vectors of length %" PRId64 " cannot be independent",
                          count, length);
    *made = (krill_null_space){
        0, krill_keep(space->context, count * space->length, krill_element_size(space))};
    if (!made->vectors) return KRILL_ERROR_MEMORY;
    for (int64_t k = 0; k < count; k++) {
        const krill_array from = is_single ? *vectors : krill_column_of(*vectors, k);
        const krill_array to =
            krill_array_of(vector_of(space, made, k), space->type, space->length);
        KRILL_TRY(krill_transfer(space->context, space->length, &from, &to));
        KRILL_TRY(extend(space, made));
    }
    return KRILL_SUCCESS;
}
