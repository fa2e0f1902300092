#include "kernels/runtime/cpu/loops.h"
#include "kernels/sparse/convert/assemble_values.inc"

KRILL_CPU_LOOP(sum_groups,
               !args.group_start && args.source.data && !args.source.wide && !args.from.is_joined,
               sum_groups_at(&args, i))
KRILL_CPU_KERNEL(sum_groups, krill_cpu_run(count, sum_groups_piece, args))
KRILL_CPU_LOOP(gather_entries,
               args.source.data && !args.source.wide && !args.from_columns.wide &&
                   !args.columns.wide,
               gather_entries_at(&args, i))
KRILL_CPU_KERNEL(gather_entries, krill_cpu_run(count, gather_entries_piece, args))
KRILL_CPU_EACH(sum_group_chunks)
KRILL_CPU_EACH(sum_chunked_groups)

const krill_assemble_values_kernels KRILL_TYPED(assemble_values) = {
    .gather_entries = gather_entries,
    .sum_groups = sum_groups,
    .sum_group_chunks = sum_group_chunks,
    .sum_chunked_groups = sum_chunked_groups};
