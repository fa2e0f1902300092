/* This folder's CPU kernels that touch values. It is compiled once for each value type. */
#include "kernels/factor/block_jacobi_cpu.inc"
#include "kernels/factor/cpr_cpu.inc"
#include "kernels/factor/crossings_cpu.inc"
#include "kernels/factor/decouple_cpu.inc"
#include "kernels/factor/fields_cpu.inc"
#include "kernels/factor/ilu_cpu.inc"
#include "kernels/factor/triangular_values_cpu.inc"
