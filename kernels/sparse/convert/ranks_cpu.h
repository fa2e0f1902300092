/* A stable sort of a few keys by counting those before each, which leaves no branch to predict. */
#ifndef KRILL_KERNELS_SPARSE_CONVERT_RANKS_CPU_H
#define KRILL_KERNELS_SPARSE_CONVERT_RANKS_CPU_H

#include "kernels/runtime/basics.h"

enum { RANK_BITS = 7, MOST_RANKED = 1 << RANK_BITS, RANKED_KEY_BITS = 63 - RANK_BITS };

/* Sets the first `count` ranks, by the low `bits` of the keys from `first` on. */
KRILL_BODY void rank_keys(krill_indices keys, int64_t first, int32_t count, uint32_t bits,
                          int64_t ranks[MOST_RANKED]) {
    enum { AT_ONCE = 8 };
    int64_t distinct[MOST_RANKED + AT_ONCE];
    for (int32_t i = 0; i < count; i++)
        distinct[i] = (index_at(keys, first + i) & ((INT64_C(1) << bits) - 1)) << RANK_BITS | i;
    for (int32_t i = 0; i < AT_ONCE; i++) distinct[count + i] = 0;
    for (int32_t i = 0; i < count; i += AT_ONCE) {
        int64_t below[AT_ONCE] = {0};
        for (int32_t j = 0; j < count; j++) {
            KRILL_UNROLL
            for (int32_t lane = 0; lane < AT_ONCE; lane++)
                below[lane] += distinct[j] < distinct[i + lane];
        }
        __builtin_memcpy(ranks + i, below, sizeof below);
    }
}

#endif
