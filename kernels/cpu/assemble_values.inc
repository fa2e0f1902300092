#include "kernels/common/assemble_values.inc"

KRILL_CPU_EACH(sum_groups)

static const krill_assemble_value_kernels assemble_value_kernels = {.sum_groups = sum_groups};
