#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/scalar.h"

#include "kernels/sparse/convert/assemble.inc"

namespace krill {

template <class scalar>
struct assemble_bodies {
#include "kernels/sparse/convert/assemble_values.inc"
};

void fill_table(krill_assemble_kernels &table) {
    table.rank_columns = each_entry<rank_columns_at>;
    table.mark_new_columns = each_entry<mark_new_columns_at>;
    table.mark_new_coordinates = each<mark_new_coordinates_at>;
    table.merge_columns = each<merge_columns_at>;
}

void fill_tables(krill_assemble_values_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = assemble_bodies<decltype(value)>;
        table.gather_entries = each<bodies::gather_entries_at>;
        table.sum_groups = each<bodies::sum_groups_at>;
        table.sum_group_chunks = each<bodies::sum_group_chunks_at>;
        table.sum_chunked_groups = each<bodies::sum_chunked_groups_at>;
    });
}

} // namespace krill
