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

KRILL_BODY int32_t *shape_of_row(const krill_packed *packed, int64_t row) {
    const int32_t first = packed->row_code[row] * packed->width;
    return packed->offsets + first;
}

#endif
