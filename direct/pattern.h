/* What the parts of the direct solver's program share. */
#ifndef KRILL_DIRECT_PATTERN_H
#define KRILL_DIRECT_PATTERN_H

#include "solvers/precond/direct/protocol.h"

#include <stdlib.h>
#include <unistd.h>

/* From 0, with sorted rows. Columns from `rows` up are to be ignored. */
typedef struct sparse_pattern {
    int32_t rows;
    const int64_t *start;
    const int32_t *columns;
} sparse_pattern;

/* Zeroed. If there is no memory the program ends, with a status that tells the library so. */
static inline void *allocate(int64_t count, size_t size) {
    void *data = calloc((size_t)count + 1, size);
    if (!data) _exit(KRILL_DIRECT_OUT_OF_MEMORY);
    return data;
}

#endif
