#include "kernels/factor/cpr.inc"
#include "kernels/runtime/cpu/loops.h"

KRILL_CPU_EACH(list_cells)
KRILL_CPU_EACH(weigh_cells)
KRILL_CPU_EACH(share_weights)

const krill_cpr_kernels KRILL_TYPED(cpr) = {
    .list_cells = list_cells, .weigh_cells = weigh_cells, .share_weights = share_weights};
