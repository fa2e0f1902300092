#include "kernels/common/links.inc"

WIDE KRILL_CPU_USUAL_TEAMS(rate_nodes, args.matrix.block == 1) WIDE
    KRILL_CPU_USUAL_TEAMS(link_nodes, args.matrix.block == 1)

        static const krill_link_kernels link_kernels = {.rate_nodes = rate_nodes,
                                                        .link_nodes = link_nodes};
