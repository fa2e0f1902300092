#include "kernels/cpu/teams.h"

#include "kernels/common/nodes.h"

#include "kernels/common/aggregate.inc"

KRILL_CPU_EACH_TEAM(spread_keys)
KRILL_CPU_SURVEY_TEAMS(elect_roots)
KRILL_CPU_EACH(join_roots)
KRILL_CPU_EACH(mark_roots)
KRILL_CPU_EACH(number_rows)

void krill_cpu_add_aggregate(krill_backend *backend) {
    backend->aggregate = (krill_aggregate_kernels){.spread_keys = spread_keys,
                                                   .elect_roots = elect_roots,
                                                   .join_roots = join_roots,
                                                   .mark_roots = mark_roots,
                                                   .number_rows = number_rows};
}
