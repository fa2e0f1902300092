/* The operations that methods are written in. Each does nothing once the iteration has halted. */
#ifndef KRILL_SOLVERS_KRYLOV_OPERATIONS_H
#define KRILL_SOLVERS_KRYLOV_OPERATIONS_H

#include "solvers/krylov/iteration.h"

const krill_krylov_kernels *krill_steps_of(krill_iteration *iteration);

/* For a start, so they do not look for a halt: y = x, or zero if that is null; and hashed values.
 */
void krill_set(krill_iteration *iteration, void *y, const void *x);
void krill_set_hashed(krill_iteration *iteration, void *y, uint64_t seed);

/* y = M x. For a method that bears both signs, a diagonal M counts by its magnitudes. */
void krill_precondition(krill_iteration *iteration, const void *x, void *y);

/* Each of these ends with a scalar step on its sums: x^H y and y^H y; y = A x, then those of `with`
 * and y; y = M x, then those of x and y; a fused kernel's own. */
void krill_dot_then(krill_iteration *iteration, const void *x, const void *y, krill_step step);
void krill_multiply_then(krill_iteration *iteration, const void *x, void *y, const void *with,
                         krill_step step);
void krill_precondition_then(krill_iteration *iteration, const void *x, void *y, krill_step step);
void krill_fused_then(krill_iteration *iteration, krill_fused_kernel *kernel, krill_step step);

/* Runs the stopping tests that need more than |r|, if the options have any, once an iteration has
 * moved x by alpha direction + omega z. `z` may be null. */
void krill_test_further(krill_iteration *iteration, const void *direction, const void *z);

/* With the steps KRILL_FIRST_DOT, KRILL_KEEP_DOT and KRILL_TEST_RESIDUAL, these make a method that
 * needs no kernel of its own. kernels/krylov/krylov.h describes assignments and terms. */

/* Runs assignments on the method's scalars. */
void krill_compute(krill_iteration *iteration, size_t count, const krill_assignment *assignments);
#define KRILL_COMPUTE(iteration, ...)                                                              \
    do {                                                                                           \
        static const krill_assignment list[] = {__VA_ARGS__};                                      \
        _Static_assert(sizeof list / sizeof *list <= KRILL_MOST_ASSIGNMENTS, "too many");          \
        krill_compute(iteration, sizeof list / sizeof *list, list);                                \
    } while (0)

/* y = the sum of the terms. In a recurrence, `former` then has what y was. */
void krill_combine(krill_iteration *iteration, void *y, void *former,
                   const krill_term terms[KRILL_TERMS]);
#define KRILL_RECUR(iteration, y, former, ...)                                                     \
    krill_combine(iteration, y, former, (const krill_term[KRILL_TERMS]){__VA_ARGS__})
#define KRILL_COMBINE(iteration, y, ...) KRILL_RECUR(iteration, y, NULL, __VA_ARGS__)

/* Ends an iteration whose r has been tested: x += KRILL_STEP direction. */
void krill_take_step(krill_iteration *iteration, const void *direction);

#endif
