/* The terms of a row of A B, in batches.
 *
 * The rows of B are short and uneven, so the end of a loop over each would be mispredicted. They
 * are copied in strides instead, each over the excess of the last, and one long loop then works
 * through the batch. */
#ifndef KRILL_KERNELS_CPU_TERMS_H
#define KRILL_KERNELS_CPU_TERMS_H

#include "kernels/cpu/stamps.h"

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

/* Long rows of B, as those of A P are in R A P, lie too far apart for the cache. This asks for the
 * start of one that a far later entry of A names, and returns that of a nearer one. */
KRILL_BODY int64_t later_source(const krill_csr *a, const krill_csr *b, int64_t k) {
    enum { AHEAD = 24 };
    const int64_t far = narrow_column(a, smaller(k + AHEAD + AHEAD, a->entries - 1));
    fetch_early(b->row_start.data, far, b->row_start.wide ? sizeof(int64_t) : sizeof(int32_t));
    return source_of(a, b, smaller(k + AHEAD, a->entries - 1)).begin;
}

#endif
