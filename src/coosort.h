/* The stable sort of coordinate entries, in a context's memory. */
#ifndef KRILL_SRC_COOSORT_H
#define KRILL_SRC_COOSORT_H

#include "src/context.h"

typedef struct krill_coordinates {
    int64_t count;
    int64_t majors, minors; /* the ranges of the indices */
    krill_indices major, minor;
} krill_coordinates;

/* Sorts in place by the major index, then the minor, and moves `permutation` with the entries. */
krill_status krill_run_coosort(krill_context *context, const krill_coordinates *entries,
                               krill_indices permutation);

#endif
