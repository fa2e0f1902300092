/* Totals of a krill_gathered. */
#ifndef KRILL_KERNELS_RUNTIME_GATHERED_INC
#define KRILL_KERNELS_RUNTIME_GATHERED_INC

#include "kernels/runtime/doubling.h"
#include "kernels/runtime/teams.h"

/* A lane adds its run of groups in pairs, with a partial sum for each bit of the count so far. */
KRILL_BODY double sum_of_ranks(const krill_gathered *all, int64_t word, row_team team) {
    const double *terms = (const double *)all->words + word;
    const int64_t run = team.lane < team.lanes ? all->doubling.groups / team.lanes : 0;
    double partial[32];
    double sum = 0;
    for (int64_t done = 0; done < run; done++) {
        const int64_t group = team.lane * run + done;
        const int64_t rank = group + smaller(group, all->doubling.pairs);
        sum = terms[rank * all->count];
        if (group < all->doubling.pairs) sum += terms[(rank + 1) * all->count];
        uint32_t bit = 0;
        for (; (uint64_t)done >> bit & 1U; bit++) sum += partial[bit];
        partial[bit] = sum;
    }
    return sum_in(team, sum);
}

/* Of numbers that are not negative. */
KRILL_BODY int64_t largest_of_ranks(const krill_gathered *all, int64_t word, row_team team) {
    const row_span ranks = {0, all->doubling.groups + all->doubling.pairs};
    int64_t largest = 0;
    KRILL_FOR_SHARE (rank, team, ranks)
        largest = larger(largest, ((const int64_t *)all->words)[rank * all->count + word]);
    return largest_in(team, largest);
}

#endif
