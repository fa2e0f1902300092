#include "tests/kernels/harness/vectors.h"

#include <math.h>

void for_each_length(const setting *s,
                     void (*check)(const setting *s, krill_context *context, int64_t n)) {
    const int64_t longest = tap_small() ? 1300 : 40001;
    const int64_t lengths[] = {0, 1, 33, 255, 256, 257, longest};
    krill_context *context = context_for(s, NULL);
    for (int k = 0; k < COUNT(lengths); k++) {
        describe_step(text("%ld elements", (long)lengths[k]));
        check(s, context, lengths[k]);
    }
    describe_step("two blocks");
    check(s, context_for(s, "max_blocks=2"), longest);
}

number *random_integers(uint64_t *seed, int64_t length, int64_t low, int64_t high) {
    number *values = SCRATCH(number, length);
    for (int64_t i = 0; i < length; i++)
        values[i] = (long double)(low + random_below(seed, high - low + 1));
    return values;
}

number nan_beside(int32_t type, long double real) {
    const union {
        long double parts[2];
        number whole;
    } made = {{real, NAN}};
    return is_complex(type) ? made.whole : NAN;
}

krill_array poisoned(place where, int32_t type, int64_t length) {
    const bool integers = type == KRILL_INT32 || type == KRILL_INT64;
    return store(where, type, length, constant_vector(length, integers ? -77 : NAN));
}

bool holds(krill_array array, int64_t n, const number *wanted) {
    const number *found = load(array);
    for (int64_t i = 0; i < n; i++)
        if (found[i] != wanted[i]) return false;
    return true;
}

krill_array reversed_half(krill_array array) {
    array.data = (char *)array.data + (array.extent[0] - 1) * array.stride[0];
    array.extent[0] = (array.extent[0] + 1) / 2;
    array.stride[0] *= -2;
    return array;
}
