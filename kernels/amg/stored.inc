/* Numbers whose precision is known only at run time. */
#ifndef KRILL_KERNELS_AMG_STORED_INC
#define KRILL_KERNELS_AMG_STORED_INC

#include "kernels/amg/scale.h"
#include "kernels/runtime/basics.h"
#include "kernels/runtime/scalar.inc"

KRILL_BODY krill_number stored_at(krill_stored array, int64_t i) {
    const int64_t k = IS_COMPLEX ? 2 * i : i;
    if (array.is_single) {
        const float *parts = (const float *)array.data + k;
        return number(parts[0], IS_COMPLEX ? parts[1] : 0);
    }
    const double *parts = (const double *)array.data + k;
    return number(parts[0], IS_COMPLEX ? parts[1] : 0);
}

KRILL_BODY void store_at(krill_stored array, int64_t i, krill_number value) {
    const int64_t k = IS_COMPLEX ? 2 * i : i;
    if (array.is_single) {
        ((float *)array.data)[k] = (float)value.re;
        if (IS_COMPLEX) ((float *)array.data)[k + 1] = (float)value.im;
    } else {
        ((double *)array.data)[k] = value.re;
        if (IS_COMPLEX) ((double *)array.data)[k + 1] = value.im;
    }
}

/* In a kernel with an item for each vector of a bundle: where the item's has a row. */
KRILL_BODY int64_t place_in_bundle(int32_t width_bits, int64_t item, int64_t row) {
    return (row << width_bits) + (item & ((1 << width_bits) - 1));
}

#endif
