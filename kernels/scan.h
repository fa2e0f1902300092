/* Prefix sums. Each may work in place. */
#ifndef KRILL_KERNELS_SCAN_H
#define KRILL_KERNELS_SCAN_H

#include "kernels/types.h"

/* Sums wrap around. */
typedef struct krill_scan_integers_args {
    const void *from;
    void *to;
    bool wide, inclusive;
    void *scratch;
    size_t scratch_bytes;
} krill_scan_integers_args;

typedef struct krill_scan_kernels {
    size_t (*scratch_bytes)(krill_backend *backend, int64_t count, bool wide, bool inclusive);
    KRILL_KERNEL(scan_integers); /* over elements */
} krill_scan_kernels;

/* Floating-point scans add runs of fixed length, so that their rounding is the same every time. */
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

typedef struct krill_scan_value_kernels {
    KRILL_KERNEL(sum_runs);  /* over runs */
    KRILL_KERNEL(scan_runs); /* over runs */
} krill_scan_value_kernels;

#endif
