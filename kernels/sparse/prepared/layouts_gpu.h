/* From a packed matrix to the kernel for its layout. */
#ifndef KRILL_KERNELS_SPARSE_PREPARED_LAYOUTS_GPU_H
#define KRILL_KERNELS_SPARSE_PREPARED_LAYOUTS_GPU_H

#include "kernels/runtime/gpu/scalar.h"
#include "kernels/sparse/prepared/slices.h"

namespace krill {

/* Calls run with the matrix's layout as a type. */
template <class Run>
void with_layout(const krill_packed &matrix, Run run) {
    if (matrix.layout == KRILL_SYMMETRIC_DIA)
        run(std::integral_constant<krill_layout, KRILL_SYMMETRIC_DIA>{});
    else if (matrix.layout == KRILL_PATTERN_ELL)
        run(std::integral_constant<krill_layout, KRILL_PATTERN_ELL>{});
    else
        run(std::integral_constant<krill_layout, KRILL_SELL>{});
}

/* A block keeps its room until its longest row is done. With rows like these, most of that room
 * would idle in a block that takes a single window. */
inline bool may_be_uneven(const krill_packed &matrix) {
    constexpr int32_t LONGEST_EVEN_ROW = 48;
    return matrix.layout == KRILL_SELL && matrix.width > LONGEST_EVEN_ROW;
}

} // namespace krill

#endif
