/* What the tests of vector operations and sorts share. All of it lasts as scratch does. */
#ifndef KRILL_TESTS_KERNELS_VECTORS_H
#define KRILL_TESTS_KERNELS_VECTORS_H

#include "tests/kernels/harness/matrices.h"

/* Calls `check` with lengths at the edges of groups and blocks, then with a long one, and with
 * that again on a grid of two blocks. */
void for_each_length(const setting *s,
                     void (*check)(const setting *s, krill_context *context, int64_t n));

/* Whole numbers from `low` to `high`, both included. */
number *random_integers(uint64_t *seed, int64_t length, int64_t low, int64_t high);

/* NaN in the type's last part. A complex one has `real` beside it, which arithmetic would spoil. */
number nan_beside(int32_t type, long double real);

/* An array of NaN, or for integers of -77. */
krill_array poisoned(place where, int32_t type, int64_t length);

/* Whether the array's first n elements are exactly these. */
bool holds(krill_array array, int64_t n, const number *wanted);

/* Every second element of an array, backwards from its last. */
krill_array reversed_half(krill_array array);

#endif
