/* The calling thread's OpenMP team, and whether it is worth waking. When other programs hold the
 * cores, a loop waits for whichever thread was put aside, while the others spin. The caller then
 * works alone for a while, which changes no bit. */
#ifndef KRILL_KERNELS_RUNTIME_CPU_TEAM_H
#define KRILL_KERNELS_RUNTIME_CPU_TEAM_H

#include "kernels/runtime/types.h"

/* Its work fills the last three, which start as zeros. */
typedef struct krill_team_member {
    int32_t thread, threads;
    double share;        /* of the items */
    double idle_seconds; /* for which it gave up its core */
    krill_maxima maxima;
} krill_team_member;

/* A team may turn out smaller. */
int32_t krill_team_size(void);

bool krill_team_pays(void);

/* All members run the work at the same time. Returns the largest of their maxima. */
krill_maxima krill_run_team(void (*work)(void *shared, krill_team_member *self), void *shared);

/* The first of so many items that go to a thread, if all have equal shares. */
static inline int64_t krill_start_of_share(int64_t count, int32_t thread, int32_t threads) {
    return (count * thread + threads - 1) / threads;
}

#endif
