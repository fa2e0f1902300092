#include "kernels/factor/decouple.inc"
#include "kernels/runtime/cpu/loops.h"

KRILL_CPU_EACH(list_node_blocks)
KRILL_CPU_EACH_ENTRY(decouple_entries)

const krill_decouple_kernels KRILL_TYPED(decouple) = {.list_node_blocks = list_node_blocks,
                                                      .decouple_entries = decouple_entries};
