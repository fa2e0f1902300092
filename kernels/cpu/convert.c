#include "kernels/cpu/loops.h"

#include "kernels/common/convert.inc"

KRILL_CPU_EACH(copy_indices)
KRILL_CPU_EACH(compress_rows)
KRILL_CPU_EACH_ENTRY(expand_rows)
KRILL_CPU_SURVEY(find_disorder)
KRILL_CPU_EACH(limit_indices)
KRILL_CPU_EACH(rank_starts)
KRILL_CPU_EACH(merge_runs)

void krill_cpu_add_convert(krill_backend *backend) {
    backend->convert = (krill_convert_kernels){.copy_indices = copy_indices,
                                               .compress_rows = compress_rows,
                                               .expand_rows = expand_rows,
                                               .find_disorder = find_disorder,
                                               .limit_indices = limit_indices,
                                               .rank_starts = rank_starts,
                                               .merge_runs = merge_runs};
}
