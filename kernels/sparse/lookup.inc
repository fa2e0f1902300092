/* An entry of a matrix with sorted rows. */
#ifndef KRILL_KERNELS_SPARSE_LOOKUP_INC
#define KRILL_KERNELS_SPARSE_LOOKUP_INC

#include "kernels/runtime/scalar.inc"

/* Zero if it is not stored. */
KRILL_BODY scalar look_up(const krill_csr *pattern, const void *values, int64_t row,
                          int64_t column) {
    const row_span span = span_of(pattern, row);
    const krill_indices columns = {pattern->columns.data, 0, 0};
    const int64_t end = span.begin + span.length;
    const int64_t k = lower_bound(columns, span.begin, end, column);
    return k < end && index_at(columns, k) == column ? ((const scalar *)values)[k] : zero();
}

#endif
