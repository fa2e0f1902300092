#include "kernels/amg/node_factors.inc"
#include "kernels/runtime/cpu/loops.h"

KRILL_CPU_EACH(factor_nodes)
KRILL_CPU_LOOP(solve_nodes,
               args.factors.nodes.block == 3 && args.solve.sweeps == KRILL_BOTH_HALVES &&
                   args.solve.width_bits == 0,
               solve_nodes_at(&args, i))
KRILL_CPU_KERNEL(solve_nodes, krill_cpu_run(count, solve_nodes_piece, args))

const krill_node_factors_kernels KRILL_TYPED(node_factors) = {.factor_nodes = factor_nodes,
                                                              .solve_nodes = solve_nodes};
