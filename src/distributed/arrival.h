/* New values for a matrix: put in the pattern's order, and analysed. */
#ifndef KRILL_SRC_DISTRIBUTED_ARRIVAL_H
#define KRILL_SRC_DISTRIBUTED_ARRIVAL_H

#include "src/distributed/analysis.h"

/* As krill_assemble_rank_values and krill_analyse_values. Where the values of CSR rows must cross
 * to a GPU, it works on those that have arrived while the host sends the rest. It then also packs
 * them early, so unless they are loaded, krill_undo_early_packing must follow. */
krill_status krill_take_in_values(krill_context *context, const krill_assembly *assembly,
                                  krill_distributed_matrix *whole, int32_t count,
                                  const krill_array *parts, void *inverse_diagonal,
                                  const void **values, krill_value_facts *facts);

#endif
