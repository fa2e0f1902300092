/* Prefix sums, each of which may work in place, and the exact sum of integers. */
#ifndef KRILL_KERNELS_VECTOR_SCAN_H
#define KRILL_KERNELS_VECTOR_SCAN_H

#include "kernels/runtime/types.h"

/* Sums wrap around, unless there is an `overflowed`. That is then set to 1 if an element of `to`
 * would wrap, and otherwise left alone. In that case the CPU does not write `to`. */
typedef struct krill_scan_integers_args {
    const void *from;
    void *to;
    bool wide, inclusive;
    void *scratch;
    size_t scratch_bytes;
    int64_t *overflowed;
} krill_scan_integers_args;

/* A sum in 128 bits, in two's complement. */
typedef struct krill_long_sum {
    unsigned long long low, high;
} krill_long_sum;

/* Writes the sum to `result` if it fits there, and otherwise sets `overflowed` to 1. */
typedef struct krill_sum_integers_args {
    krill_indices from, result; /* both with base 0 */
    krill_long_sum *scratch;
    int64_t *overflowed;
} krill_sum_integers_args;

typedef struct krill_scan_kernels {
    size_t (*scratch_bytes)(krill_backend *backend, int64_t count, bool wide, bool inclusive);
    KRILL_KERNEL(scan_integers); /* over elements */
    KRILL_KERNEL(sum_integers);  /* over elements */
} krill_scan_kernels;

/* A floating-point scan rounds the same way every time. The CPU's adds runs of fixed length. */
enum { KRILL_SCAN_RUN = 32 };

typedef struct krill_sum_runs_args {
    int64_t length;
    const void *from;
    void *run_sums;
} krill_sum_runs_args;

typedef struct krill_scan_runs_args {
    int64_t length;
    const void *from;
    const void *run_offsets; /* the sum of all before each run; null if there is one run */
    void *to;
    bool inclusive;
} krill_scan_runs_args;

typedef struct krill_scan_at_once_args {
    const void *from;
    void *to, *scratch;
    bool inclusive;
} krill_scan_at_once_args;

/* A back end has the first two or the last two. */
typedef struct krill_scan_values_kernels {
    KRILL_KERNEL(sum_runs);  /* over runs */
    KRILL_KERNEL(scan_runs); /* over runs */
    size_t (*scratch_bytes)(int64_t length);
    KRILL_KERNEL(scan_at_once); /* over elements */
} krill_scan_values_kernels;

#endif
