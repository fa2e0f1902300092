/* What the tests of conversions share. All of it lasts as scratch does. */
#ifndef KRILL_TESTS_KERNELS_CONVERSIONS_H
#define KRILL_TESTS_KERNELS_CONVERSIONS_H

#include "tests/kernels/harness/matrices.h"

static const storage storages[] = {{KRILL_CSR, 1, 0, 0},
                                   {KRILL_CSC, 1, 0, 0},
                                   {KRILL_COO, 1, 0, 0},
                                   {KRILL_BSR, 3, KRILL_ROW_MAJOR, 0},
                                   {KRILL_BSR, 4, KRILL_COLUMN_MAJOR, 0},
                                   {KRILL_DENSE, 1, KRILL_COLUMN_MAJOR, 2},
                                   {KRILL_DENSE, 1, KRILL_ROW_MAJOR, 1}};
#define CSR storages[0]
#define CSC storages[1]
#define COO storages[2]

/* A call in the first checks, so it may wait and look at its input. The second takes other paths.
 */
typedef struct contexts {
    krill_context *in_mode[2];
} contexts;

contexts contexts_for(const setting *s);

/* With zeros if `entries` is null. */
sparse *with_entries(int64_t rows, int64_t cols, int64_t count, const entry *entries);

/* What a conversion should give. It has the other base, and trades the widths of the indices. */
krill_matrix expected_target(const setting *s, const krill_matrix *from, storage how);

enum { JUNK = -777 };

/* A matrix like `m` whose arrays are full of JUNK. */
krill_matrix room_for(place where, krill_matrix m);
bool is_junk_from(krill_array array, int64_t first);

#endif
