/* Operations on dense vectors of `n` elements. The vectors of a call have one type. To work in
 * place, pass an input as the output too; they must then be the very same view.
 *
 * A sum or scan of integers never wraps silently. A call that waits, or runs on the CPU, returns
 * KRILL_ERROR_TOO_LARGE and leaves its output as it was. One that only queues work leaves its
 * output undefined, and that status comes from the next call on the context that waits for the
 * device, such as krill_synchronize or a krill_copy to the host. */
#ifndef KRILL_VECTOR_H
#define KRILL_VECTOR_H

#include <krill/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* x = value, a coefficient. For a vector of integers it is an integer, and must fit. */
KRILL_API krill_status krill_fill(krill_context *context, int64_t n, krill_array value,
                                  krill_array x);

/* y = alpha x */
KRILL_API krill_status krill_scale(krill_context *context, int64_t n, krill_array alpha,
                                   krill_array x, krill_array y);

/* z = alpha x + y */
KRILL_API krill_status krill_axpy(krill_context *context, int64_t n, krill_array alpha,
                                  krill_array x, krill_array y, krill_array z);

/* z = alpha x + beta y */
KRILL_API krill_status krill_axpby(krill_context *context, int64_t n, krill_array alpha,
                                   krill_array x, krill_array beta, krill_array y, krill_array z);

typedef enum krill_arithmetic {
    KRILL_ADD = 1,
    KRILL_SUBTRACT = 2,
    KRILL_MULTIPLY = 3,
    KRILL_DIVIDE = 4 /* by zero gives an infinity or NaN, and no error */
} krill_arithmetic;

/* z = x + y, x - y, x y or x / y, element by element, as the krill_arithmetic says. */
KRILL_API krill_status krill_elementwise(krill_context *context, int32_t arithmetic, int64_t n,
                                         krill_array x, krill_array y, krill_array z);

/* The next three add in double precision. `result` is one number, in host or device memory. */

/* The sum of x y if `operation` is KRILL_AS_IS, and of conj(x) y if it is KRILL_CONJUGATE. The
 * result has the type of the vectors. */
KRILL_API krill_status krill_dot(krill_context *context, int32_t operation, int64_t n,
                                 krill_array x, krill_array y, krill_array result);

/* The sum of x, in its type. A sum of integers is exact, and its result may have either width. */
KRILL_API krill_status krill_sum(krill_context *context, int64_t n, krill_array x,
                                 krill_array result);

typedef enum krill_norm_kind {
    KRILL_NORM_1 = 1, /* the sum of the moduli */
    KRILL_NORM_2 = 2, /* no square overflows or underflows on the way */
    KRILL_NORM_MAX = 3
} krill_norm_kind;

/* A krill_norm_kind of x, which is NaN if any element is. The result is real, of x's precision. */
KRILL_API krill_status krill_norm(krill_context *context, int32_t kind, int64_t n, krill_array x,
                                  krill_array result);

/* y[i] = x[indices[i]], for elements of any type. The n indices count from `base`, 0 or 1, into the
 * `length` elements of x. Not in place. */
KRILL_API krill_status krill_gather(krill_context *context, int64_t n, krill_array indices,
                                    int32_t base, int64_t length, krill_array x, krill_array y);

/* y[indices[i]] = x[i], where now y has `length` elements, of which the others stay as they are. Of
 * equal indices the last one wins, on every back end. Not in place. */
KRILL_API krill_status krill_scatter(krill_context *context, int64_t n, krill_array indices,
                                     int32_t base, int64_t length, krill_array x, krill_array y);

typedef enum krill_scan_kind {
    KRILL_INCLUSIVE = 1, /* y[i] = x[0] + ... + x[i] */
    KRILL_EXCLUSIVE = 2  /* y[i] = x[0] + ... + x[i - 1], and y[0] = 0 */
} krill_scan_kind;

/* The prefix sums of x, as the krill_scan_kind says, for elements of any type. */
KRILL_API krill_status krill_scan(krill_context *context, int32_t kind, int64_t n, krill_array x,
                                  krill_array y);

#ifdef __cplusplus
}
#endif

#endif
