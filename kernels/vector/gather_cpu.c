#include "kernels/runtime/cpu/loops.h"
#include "kernels/vector/gather.inc"

KRILL_CPU_LOOP(fill, args.size == sizeof(double) && !args.place, fill_at(&args, i))
KRILL_CPU_KERNEL(fill, krill_cpu_run(count, fill_piece, args))
KRILL_CPU_LOOP(gather, args.size == sizeof(double) && !args.indices.wide, gather_at(&args, i))
KRILL_CPU_KERNEL(gather, krill_cpu_run(count, gather_piece, args))

static size_t scatter_scratch(int64_t count) {
    (void)count;
    return 0;
}

/* On one thread, so that the last of equal indices wins. */
static void scatter(krill_backend *backend, int64_t count, const krill_scatter_args *args) {
    (void)backend;
    const krill_gather_args move = args->move;
    KRILL_CPU_EITHER(move.size == sizeof(double) && !move.indices.wide,
                     for (int64_t i = 0; i < count; i++) scatter_at(&move, i))
}

const krill_gather_kernels krill_cpu_gather = {
    .fill = fill, .gather = gather, .scatter_scratch = scatter_scratch, .scatter = scatter};
