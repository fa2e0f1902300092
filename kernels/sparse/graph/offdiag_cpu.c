#include "kernels/runtime/cpu/loops.h"
#include "kernels/sparse/graph/offdiag.inc"

KRILL_CPU_EACH(mark_offdiag)
KRILL_CPU_EACH(measure_offdiag)
KRILL_CPU_EACH(list_offdiag)

const krill_offdiag_kernels krill_cpu_offdiag = {
    .mark_offdiag = mark_offdiag, .measure_offdiag = measure_offdiag, .list_offdiag = list_offdiag};
