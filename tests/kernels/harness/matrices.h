/* Rectangular test matrices in every format, built and read back by plain serial code. All of it
 * lasts as scratch does. */
#ifndef KRILL_TESTS_KERNELS_MATRICES_H
#define KRILL_TESTS_KERNELS_MATRICES_H

#include "tests/support/runner.h"

/* A context on the setting's back end, with more options unless those are null. */
krill_context *context_for(const setting *s, const char *options);

/* Sorted by row and then column unless a test disturbs it. Duplicates add up. */
typedef struct sparse {
    int64_t rows, cols, count;
    entry *entries;
} sparse;

/* The next of a seeded sequence, in [0, limit). */
int64_t random_below(uint64_t *seed, int64_t limit);

/* Never zero, and exact in single precision. */
number random_value(uint64_t *seed, int32_t type);
number *random_vector(uint64_t *seed, int32_t type, int64_t length);

sparse *with_row_lengths(uint64_t *seed, int32_t type, int64_t rows, int64_t cols,
                         const int64_t *lengths);

/* Rows of 0 to `longest` entries. */
sparse *random_sparse(uint64_t *seed, int32_t type, int64_t rows, int64_t cols, int64_t longest);

/* Transposed, conjugated or both, as the flags of a product say. Sorted. */
sparse *operated(const sparse *a, int32_t operation);

/* All elements, row after row. */
number *elements_of(const sparse *a);

/* How a matrix is stored. `block` is for BSR; `gap` is the spare room between dense lines. */
typedef struct storage {
    int32_t format, block, order, gap;
} storage;

/* In the setting's types, base and matrix place, in arrays of exactly the size needed. Starts have
 * its row type, and other indices its column type. Entries keep their order as far as they can. */
krill_matrix stored_as(const setting *s, const sparse *a, storage how);

/* The entries that a matrix stores, in their stored order, without the zeros that pad BSR blocks
 * past its edges. */
sparse *read_back(const krill_matrix *m);

#endif
