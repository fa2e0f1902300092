#include "kernels/runtime/gpu/teams.h"

#include "kernels/runtime/doubling.h"
#include "kernels/sparse/graph/halo_shared.h"

namespace krill {

#include "kernels/sparse/graph/halo.inc"

void fill_table(krill_halo_kernels &table) {
    table.count_strangers = each<count_strangers_at>;
    table.list_strangers = each<list_strangers_at>;
    table.change_numbering = each<change_numbering_at>;
    table.measure_rows = each<measure_rows_at>;
    table.move_rows = each_entry<move_rows_at>;
    table.pack_words = each<pack_words_at>;
    table.localize_rows = max_over<localize_rows_at>;
    table.list_marked = each<list_marked_at>;
    table.total_ranks = each_team<total_ranks_at>;
}

} // namespace krill
