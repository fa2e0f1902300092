#include "src/distributed/partition.h"

#include "kernels/runtime/basics.h"
#include "src/runtime/error.h"

krill_status krill_make_partition(krill_context *context, int64_t count, krill_partition *made) {
    const int32_t rank = krill_rank(context);
    const int32_t size = krill_rank_count(context);
    krill_pool *host = &context->host.pool;
    double *counts = krill_borrow_on_host(context, size, sizeof *counts);
    int64_t *starts = krill_pool_take(host, size + 1, sizeof *starts, KRILL_BLOCK_KEPT);
    *made = (krill_partition){.count = count, .starts = starts};
    if (!counts || !starts) return KRILL_ERROR_MEMORY;
    for (int32_t r = 0; r < size; r++) counts[r] = r == rank ? (double)count : 0;
    KRILL_TRY(krill_sum_over_ranks(context, size, counts));
    starts[0] = 0;
    for (int32_t r = 0; r < size; r++) starts[r + 1] = starts[r] + (int64_t)counts[r];
    made->first = starts[rank];
    made->total = starts[size];
    krill_pool_give_back(host, counts);
    return KRILL_SUCCESS;
}

void krill_agglomerate(const krill_context *context, int64_t least, krill_partition *partition) {
    const int32_t size = krill_rank_count(context);
    int64_t *starts = partition->starts;
    for (int32_t first = 0, end = 0; first < size; first = end) {
        int32_t leader = first;
        do {
            if (starts[end + 1] - starts[end] > starts[leader + 1] - starts[leader]) leader = end;
            end++;
        } while (end < size &&
                 (starts[end] - starts[first] < least || partition->total - starts[end] < least));
        for (int32_t r = first + 1; r < end; r++) starts[r] = starts[r <= leader ? first : end];
    }
    partition->first = starts[krill_rank(context)];
    partition->count = starts[krill_rank(context) + 1] - partition->first;
}

int32_t krill_owner_of(const krill_context *context, const krill_partition *partition,
                       int64_t number) {
    const krill_indices starts = {partition->starts, true, 0};
    return (int32_t)lower_bound(starts, 0, krill_rank_count(context), number + 1) - 1;
}

int32_t krill_count_owners(const krill_context *context, const krill_partition *partition) {
    int32_t owners = 0;
    for (int32_t r = 0; r < krill_rank_count(context); r++)
        owners += partition->starts[r + 1] > partition->starts[r];
    return owners;
}
