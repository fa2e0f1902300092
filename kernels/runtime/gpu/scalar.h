/* The four value types. A file's typed bodies are the static members of a class template over
 * `scalar`. */
#ifndef KRILL_KERNELS_RUNTIME_GPU_SCALAR_H
#define KRILL_KERNELS_RUNTIME_GPU_SCALAR_H

#include "kernels/runtime/gpu/launch.h"

#include <type_traits>

namespace krill {

/* Not C's _Complex, with which nvcc silently builds empty kernels. The alignment makes a load one
 * instruction. */
template <class Real>
struct alignas(2 * sizeof(Real)) complex {
    Real re, im;
};

template <class Scalar>
struct real_of {
    using type = Scalar;
};

template <class Real>
struct real_of<complex<Real>> {
    using type = Real;
};

/* Calls fill(a scalar, its table) for each type. */
template <class Table, class Fill>
void for_each_type(Table *tables, Fill fill) {
    fill(float{}, tables[KRILL_REAL32]);
    fill(double{}, tables[KRILL_REAL64]);
    fill(complex<float>{}, tables[KRILL_COMPLEX64]);
    fill(complex<double>{}, tables[KRILL_COMPLEX128]);
}

/* The value held by the lane of this group whose number differs in the bits of `distance`. */
template <class T>
KRILL_BODY T from_lane(T own, int32_t distance) {
    uint32_t words[sizeof(T) / 4];
    __builtin_memcpy(words, &own, sizeof own);
    for (uint32_t &word : words) word = __shfl_xor(word, distance, GROUP);
    __builtin_memcpy(&own, words, sizeof own);
    return own;
}

/* A load of something that this kernel reads once, which should not push x out of the caches. */
template <class T>
KRILL_BODY T load_once(const T *from) {
    if constexpr (std::is_arithmetic_v<T>) {
        return __builtin_nontemporal_load(from);
    } else if constexpr (sizeof(T) == sizeof(double)) {
        const double both = __builtin_nontemporal_load(reinterpret_cast<const double *>(from));
        T parts;
        __builtin_memcpy(&parts, &both, sizeof parts);
        return parts;
    } else {
        return *from;
    }
}

KRILL_BODY int64_t index_once(krill_indices indices, int64_t i) {
    return (indices.wide ? load_once(static_cast<const int64_t *>(indices.data) + i)
                         : load_once(static_cast<const int32_t *>(indices.data) + i)) -
           indices.base;
}

/* The same for a store. */
template <class T>
KRILL_BODY void store_once(T *to, T value) {
    if constexpr (std::is_arithmetic_v<T>)
        __builtin_nontemporal_store(value, to);
    else
        *to = value;
}

} // namespace krill

#endif
