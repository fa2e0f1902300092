/* Reading a krill_labelled matrix. */
#ifndef KRILL_KERNELS_FACTOR_LABELLED_INC
#define KRILL_KERNELS_FACTOR_LABELLED_INC

#include "kernels/runtime/scalar.inc"

KRILL_BODY bool is_among(const krill_labelled *matrix, int64_t column, uint32_t fields) {
    return fields >> (uint32_t)matrix->label[column] & 1U;
}

KRILL_BODY bool is_nonzero_in(const krill_labelled *matrix, int64_t k, uint32_t fields) {
    return is_among(matrix, narrow_column(&matrix->pattern, k), fields) &&
           !is_zero(((const scalar *)matrix->values)[k]);
}

#endif
