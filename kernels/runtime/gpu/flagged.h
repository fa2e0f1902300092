/* A value that another block waits for, and that is its own flag: each of its words differs from
 * all ones. A word arrives whole or not at all, and nothing else is inferred from it, so volatile
 * accesses suffice, with no fence. */
#ifndef KRILL_KERNELS_RUNTIME_GPU_FLAGGED_H
#define KRILL_KERNELS_RUNTIME_GPU_FLAGGED_H

#include "kernels/runtime/gpu/scalar.h"

namespace krill {

template <class scalar>
struct flagged_value {
    using word = std::conditional_t<sizeof(typename real_of<scalar>::type) == sizeof(uint32_t),
                                    uint32_t, uint64_t>;
    static constexpr int32_t WORDS = sizeof(scalar) / sizeof(word);
    static constexpr word ABSENT = ~word{0};

    word words[WORDS];
};

template <class scalar>
KRILL_BODY flagged_value<scalar> look(const flagged_value<scalar> *at) {
    using flagged = flagged_value<scalar>;
    flagged seen;
    for (int32_t w = 0; w < flagged::WORDS; w++)
        seen.words[w] = static_cast<const volatile typename flagged::word *>(at->words)[w];
    return seen;
}

template <class scalar>
KRILL_BODY bool has_arrived(flagged_value<scalar> seen) {
    using flagged = flagged_value<scalar>;
    return seen.words[0] != flagged::ABSENT && seen.words[flagged::WORDS - 1] != flagged::ABSENT;
}

template <class scalar>
KRILL_BODY scalar value_in(flagged_value<scalar> seen) {
    scalar value;
    __builtin_memcpy(&value, &seen, sizeof value);
    return value;
}

template <class scalar>
KRILL_BODY scalar await_value(const flagged_value<scalar> *at) {
    flagged_value<scalar> seen = look(at);
    while (!has_arrived(seen)) seen = look(at);
    return value_in(seen);
}

/* All ones is a NaN, and stays one without its last bit. */
template <class scalar>
KRILL_BODY void publish(flagged_value<scalar> *at, scalar value) {
    using flagged = flagged_value<scalar>;
    flagged bits;
    __builtin_memcpy(&bits, &value, sizeof value);
    for (int32_t w = 0; w < flagged::WORDS; w++)
        static_cast<volatile typename flagged::word *>(at->words)[w] =
            bits.words[w] == flagged::ABSENT ? flagged::ABSENT - 1 : bits.words[w];
}

} // namespace krill

#endif
