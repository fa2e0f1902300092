/* Finding one's way in the sliced and shaped layouts. */
#ifndef KRILL_KERNELS_COMMON_SLICES_H
#define KRILL_KERNELS_COMMON_SLICES_H

#include "kernels/common/basics.h"

/* A row's stored elements are at first, first + KRILL_SLICE, and so on. */
typedef struct slot_span {
    int64_t first;
    int32_t length; /* with the padding */
} slot_span;

KRILL_BODY slot_span span_of_slot(const krill_packed *packed, int64_t slot) {
    const int64_t *start = packed->slice_start + (uint64_t)slot / KRILL_SLICE;
    const slot_span span = {start[0] + (int64_t)((uint64_t)slot % KRILL_SLICE),
                            (int32_t)((uint64_t)(start[1] - start[0]) / KRILL_SLICE)};
    return span;
}

KRILL_BODY int64_t row_of_sliced_slot(const krill_packed *packed, int64_t slot) {
    return slot - (int64_t)((uint64_t)slot % KRILL_WINDOW) + packed->row_code[slot];
}

KRILL_BODY int64_t row_of_slot(const krill_packed *packed, int64_t slot) {
    return packed->layout == KRILL_SLICED ? row_of_sliced_slot(packed, slot) : slot;
}

/* What to add to the low part of element k's column, given the base of its line. */
KRILL_BODY int32_t column_origin(const krill_packed *packed, int32_t base, int64_t k) {
    return base == KRILL_WIDE_LINE ? (int32_t)((uint32_t)packed->high[k] << 16U) : base;
}

KRILL_BODY int32_t sliced_column(const krill_packed *packed, int64_t k) {
    return column_origin(packed, packed->bases[(uint64_t)k / KRILL_SLICE], k) + packed->low[k];
}

KRILL_BODY int32_t *shape_of_row(const krill_packed *packed, int64_t row) {
    const int32_t first = packed->row_code[row] * packed->width;
    return packed->offsets + first;
}

/* An assembly's pattern, with its widths and base where the compiler can see them. */
KRILL_BODY krill_csr as_assembled(const krill_csr *pattern) {
    const krill_csr known = {pattern->rows,
                             pattern->cols,
                             pattern->entries,
                             {pattern->row_start.data, 1, 0},
                             {pattern->columns.data, 0, 0}};
    return known;
}

typedef struct row_chunk {
    int64_t slot;
    int64_t first; /* the first of its KRILL_CHUNK places in the row */
} row_chunk;

KRILL_BODY row_chunk chunk_of_item(int64_t item, int32_t chunks) {
    const uint32_t group = (uint32_t)((uint64_t)item / KRILL_SLICE);
    const uint32_t slice = chunks > 1 ? group / (uint32_t)chunks : group;
    const row_chunk chunk = {(int64_t)slice * KRILL_SLICE + (int64_t)((uint64_t)item % KRILL_SLICE),
                             chunks > 1 ? (int64_t)(group - slice * (uint32_t)chunks) * KRILL_CHUNK
                                        : 0};
    return chunk;
}

#endif
