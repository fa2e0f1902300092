/* The terms of a row of A B, in batches.
 *
 * The rows of B are short and uneven, so the end of a loop over each would be mispredicted. They
 * are copied in strides instead, each over the excess of the last, and one long loop then works
 * through the batch. */
#ifndef KRILL_KERNELS_CPU_TERMS_H
#define KRILL_KERNELS_CPU_TERMS_H

#include "kernels/common/spgemm.h"

enum {
    SHORT_STRIDE = 8,
    LONG_STRIDE = 16,
    TERM_BATCH = 512,
    BATCH_ROOM = TERM_BATCH + LONG_STRIDE
};

/* Batches hold columns as they are stored, whatever their base. */
KRILL_BODY bool suits_batches(const krill_csr *a, const krill_csr *b, const krill_csr *c) {
    return !a->columns.wide && !b->columns.wide &&
           (!c || (!c->columns.wide && c->columns.base == b->columns.base));
}

KRILL_BODY bool has_short_rows(const krill_csr *b) {
    return b->entries <= 5 * b->rows;
}

/* The row of B that entry k of A multiplies. */
KRILL_BODY row_span source_of(const krill_csr *a, const krill_csr *b, int64_t k) {
    return span_of(b, (int64_t)narrow_column(a, k) - a->columns.base);
}

/* The top bits of a product with an odd number. */
KRILL_BODY uint32_t slot_by(uint32_t multiplier, int32_t column) {
    return (uint32_t)column * multiplier >> (32U - HASHED_BITS);
}

#define GOLDEN_MULTIPLIER UINT32_C(0x9e3779b1)

#endif
