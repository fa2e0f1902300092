#include "tests/support/storage.h"

#include "tests/support/scratch.h"
#include "tests/support/tap.h"

#include <float.h>
#include <string.h>

static krill_context *shared_context;

static void require(krill_status status) {
    if (status != KRILL_SUCCESS) tap_bail("cannot handle a test's array: %s", krill_message());
}

static krill_context *context(void) {
    if (!shared_context) require(krill_context_create(&shared_context, "backend=auto"));
    return shared_context;
}

void storage_close(void) {
    require(krill_context_destroy(&shared_context));
}

bool has_gpu(void) {
    return krill_context_backend(context()) == KRILL_BACKEND_GPU;
}

static void close_context(void *held) {
    krill_context_destroy(held);
}

krill_context *new_context(const char *options) {
    krill_context **held = scratch_with(1, sizeof(krill_context *), close_context);
    require(krill_context_create(held, options));
    return *held;
}

static bool is_single(int32_t type) {
    return type == KRILL_REAL32 || type == KRILL_COMPLEX64;
}

long double epsilon_of(int32_t type) {
    return is_single(type) ? FLT_EPSILON : DBL_EPSILON;
}

bool is_complex(int32_t type) {
    return type == KRILL_COMPLEX64 || type == KRILL_COMPLEX128;
}

number rounded(int32_t type, number value) {
    if (!is_complex(type)) value = creall(value);
    return is_single(type) ? (number)(float complex)value : (number)(double complex)value;
}

static void put(krill_array to, int64_t at, number value) {
    switch (to.type) {
    case KRILL_REAL32:
        ((float *)to.data)[at] = (float)creall(value);
        break;
    case KRILL_REAL64:
        ((double *)to.data)[at] = (double)creall(value);
        break;
    case KRILL_COMPLEX64:
        ((float complex *)to.data)[at] = (float complex)value;
        break;
    case KRILL_COMPLEX128:
        ((double complex *)to.data)[at] = (double complex)value;
        break;
    case KRILL_INT32:
        ((int32_t *)to.data)[at] = (int32_t)creall(value);
        break;
    default:
        ((int64_t *)to.data)[at] = (int64_t)creall(value);
    }
}

static number get(krill_array from, int64_t at) {
    switch (from.type) {
    case KRILL_REAL32:
        return ((const float *)from.data)[at];
    case KRILL_REAL64:
        return ((const double *)from.data)[at];
    case KRILL_COMPLEX64:
        return ((const float complex *)from.data)[at];
    case KRILL_COMPLEX128:
        return ((const double complex *)from.data)[at];
    case KRILL_INT32:
        return (long double)((const int32_t *)from.data)[at];
    default:
        return (long double)((const int64_t *)from.data)[at];
    }
}

krill_array blank_array(int32_t type, int64_t length) {
    return krill_array_of(scratch_with(length, (size_t)krill_type_size(type), NULL), type, length);
}

static void free_device_array(void *array) {
    require(krill_free(context(), array));
}

krill_array copied_to(place where, krill_array from) {
    const int64_t length = from.extent[0];
    krill_array to;
    if (where == HOST) {
        to = blank_array(from.type, length);
    } else {
        krill_array *held = scratch_with(1, sizeof *held, free_device_array);
        require(krill_allocate(context(), from.type, length, held));
        to = *held;
    }
    require(krill_copy(context(), length, from, to));
    return to;
}

krill_array store(place where, int32_t type, int64_t length, const number *values) {
    const krill_array array = blank_array(type, length);
    for (int64_t at = 0; at < length; at++) put(array, at, values[at]);
    return where == HOST ? array : copied_to(where, array);
}

number *load(krill_array from) {
    const krill_array array = copied_to(HOST, from);
    number *values = SCRATCH(number, from.extent[0]);
    for (int64_t at = 0; at < from.extent[0]; at++) values[at] = get(array, at);
    return values;
}

krill_array as_table(krill_array array, int64_t first_extent, int64_t second_extent) {
    array.rank = 2;
    array.extent[0] = first_extent;
    array.extent[1] = second_extent;
    array.stride[1] = first_extent * array.stride[0];
    return array;
}

bool same_bits(krill_array left, krill_array right) {
    const size_t bytes = (size_t)(left.extent[0] * krill_type_size(left.type));
    return left.type == right.type && left.extent[0] == right.extent[0] &&
           memcmp(copied_to(HOST, left).data, copied_to(HOST, right).data, bytes) == 0;
}
