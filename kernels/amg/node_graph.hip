#include "kernels/amg/aggregate.h"
#include "kernels/amg/node_graph.h"
#include "kernels/runtime/gpu/teams.h"

namespace krill {

template <class scalar>
struct node_graph_bodies {
#include "kernels/amg/node_graph.inc"
};

void fill_tables(krill_node_graph_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = node_graph_bodies<decltype(value)>;
        table.count_links = each_team<bodies::count_links_at>;
        table.list_links = each<bodies::list_links_at>;
        table.weigh_nodes = each_team<bodies::weigh_nodes_at>;
        table.weigh_links = each_team<bodies::weigh_links_at>;
        table.lead_ghosts = each<bodies::lead_ghosts_at>;
        table.count_spread = each<bodies::count_spread_at>;
        table.spread_to_rows = each<bodies::spread_to_rows_at>;
    });
}

} // namespace krill
