/* The order in which ranks add their sums, whichever transport carries them. */
#ifndef KRILL_KERNELS_RUNTIME_DOUBLING_H
#define KRILL_KERNELS_RUNTIME_DOUBLING_H

#include <stdint.h>

/* Recursive doubling for any size. The first ranks pair up, until a power of two of groups is left.
 * Those are added at distances 1, 2, 4 and so on. */
typedef struct krill_doubling {
    int32_t groups, pairs;
} krill_doubling;

static inline krill_doubling krill_doubling_of(int32_t ranks) {
    krill_doubling doubling = {1, 0};
    while (doubling.groups <= ranks / 2) doubling.groups *= 2;
    doubling.pairs = ranks - doubling.groups;
    return doubling;
}

/* The 8-byte words of all ranks, each rank's after those of the one before. With no words there is
 * nothing to add. 2^team_bits GPU threads, and no more than there are groups, share each total. */
typedef struct krill_gathered {
    const void *words;
    int32_t count; /* of each rank */
    krill_doubling doubling;
    int32_t team_bits;
} krill_gathered;

#endif
