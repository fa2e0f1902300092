#include "kernels/factor/triangular.inc"
#include "kernels/runtime/cpu/loops.h"
#include "kernels/runtime/cpu/team.h"

KRILL_CPU_EACH(count_part)
KRILL_CPU_EACH(locate_part)

const krill_triangular_kernels krill_cpu_triangular = {
    .threads = krill_team_size, .count_part = count_part, .locate_part = locate_part};
