#include "kernels/common/links.inc"

KRILL_CPU_EACH_TEAM(rate_nodes)
KRILL_CPU_EACH_TEAM(link_nodes)

static const krill_link_kernels link_kernels = {.rate_nodes = rate_nodes, .link_nodes = link_nodes};
