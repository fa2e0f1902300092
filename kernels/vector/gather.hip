/* A scatter first settles who owns each target, so that equal indices give the same result every
 * time. It touches only the owners of its targets, so a short scatter into a long vector is cheap.
 */
#include "kernels/runtime/gpu/loops.h"

#include "kernels/vector/gather.inc"

namespace krill {
namespace {

template <class Owner>
struct scatter_steps {
    KRILL_BODY Owner *owner_of(const krill_scatter_args *args, int64_t i) {
        return static_cast<Owner *>(args->scratch) + index_at(args->move.indices, i);
    }

    /* Any one of the rivals gets through. */
    KRILL_BODY void claim(const krill_scatter_args *args, int64_t i) {
        *owner_of(args, i) = static_cast<Owner>(i);
    }

    KRILL_BODY void outbid(const krill_scatter_args *args, int64_t i) {
        Owner *owner = owner_of(args, i);
        if (*owner < static_cast<Owner>(i)) atomicMax(owner, static_cast<Owner>(i));
    }

    KRILL_BODY void write(const krill_scatter_args *args, int64_t i) {
        if (*owner_of(args, i) == static_cast<Owner>(i)) scatter_at(&args->move, i);
    }

    static void run(krill_backend *backend, int64_t count, const krill_scatter_args *args) {
        each<claim>(backend, count, args);
        each<outbid>(backend, count, args);
        each<write>(backend, count, args);
    }
};

size_t scatter_scratch(int64_t count) {
    return count > UINT32_MAX ? sizeof(unsigned long long) : sizeof(uint32_t);
}

void scatter(krill_backend *backend, int64_t count, const krill_scatter_args *args) {
    if (scatter_scratch(count) == sizeof(uint32_t))
        scatter_steps<uint32_t>::run(backend, count, args);
    else
        scatter_steps<unsigned long long>::run(backend, count, args);
}

/* With one store for each thread, starting the blocks would take longer than the stores. */
void fill(krill_backend *backend, int64_t count, const krill_fill_args *args) {
    launch(backend, each_kernel<fill_at, krill_fill_args>,
           early(grid_over(count, int64_t{4} * BLOCK)), count, *args);
}

} // namespace

void fill_table(krill_gather_kernels &table) {
    table.fill = fill;
    table.gather = each<gather_at>;
    table.scatter_scratch = scatter_scratch;
    table.scatter = scatter;
}

} // namespace krill
