/* Turns reference data into the arrays that a caller would pass, and back. */
#ifndef KRILL_TESTS_SOLVER_STORAGE_H
#define KRILL_TESTS_SOLVER_STORAGE_H

#include "tests/support/reference.h"

#include <krill.h>

/* DEVICE is the GPU's memory if there is a GPU, whichever back end solves. If there is none, it is
 * what a CPU context allocates. */
typedef enum place { HOST, DEVICE } place;

bool has_gpu(void);

long double epsilon_of(int32_t type);

/* Whether the type has an imaginary part. */
bool is_complex(int32_t type);

/* The value as a value type holds it. */
number rounded(int32_t type, number value);

/* These take and give arrays of rank 1 with no gaps, of any type, which last as scratch does. */
krill_array blank_array(int32_t type, int64_t length);
krill_array store(place where, int32_t type, int64_t length, const number *values);
krill_array copied_to(place where, krill_array from);
number *load(krill_array from);
bool same_bits(krill_array left, krill_array right);

/* The same elements as a table of rank 2, whose first dimension varies fastest. */
krill_array as_table(krill_array array, int64_t first_extent, int64_t second_extent);

/* A context of the test's own, which lasts as scratch does. */
krill_context *new_context(const char *options);

/* Closes the context behind DEVICE, after the last test. */
void storage_close(void);

#endif
