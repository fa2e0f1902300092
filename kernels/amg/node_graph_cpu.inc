#include "kernels/amg/node_graph.inc"
#include "kernels/runtime/cpu/loops.h"

KRILL_CPU_EACH_TEAM(count_links)
KRILL_CPU_EACH(list_links)
KRILL_CPU_EACH_TEAM(weigh_nodes)
KRILL_CPU_EACH_TEAM(weigh_links)
KRILL_CPU_EACH(lead_ghosts)
KRILL_CPU_EACH(count_spread)
KRILL_CPU_EACH(spread_to_rows)

const krill_node_graph_kernels KRILL_TYPED(node_graph) = {.count_links = count_links,
                                                          .list_links = list_links,
                                                          .weigh_nodes = weigh_nodes,
                                                          .weigh_links = weigh_links,
                                                          .lead_ghosts = lead_ghosts,
                                                          .count_spread = count_spread,
                                                          .spread_to_rows = spread_to_rows};
