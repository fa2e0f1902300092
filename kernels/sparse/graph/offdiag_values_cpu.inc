#include "kernels/runtime/cpu/loops.h"
#include "kernels/sparse/graph/offdiag_values.inc"

KRILL_CPU_EACH_TEAM(add_offdiag)
KRILL_CPU_SUM(add_offdiag_and_dot)
KRILL_CPU_EACH(offdiag_residual)
KRILL_CPU_EACH(hash_offdiag)
KRILL_CPU_EACH_TEAM(add_rows)

const krill_offdiag_values_kernels KRILL_TYPED(offdiag_values) = {
    .add_offdiag = add_offdiag,
    .add_offdiag_and_dot = add_offdiag_and_dot,
    .offdiag_residual = offdiag_residual,
    .hash_offdiag = hash_offdiag,
    .add_rows = add_rows};
