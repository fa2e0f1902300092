#include "kernels/runtime/gpu/scalar.h"
#include "kernels/sparse/prepared/chunks_gpu.h"
#include "kernels/sparse/prepared/sell_gpu.h"

namespace krill {

template <class scalar>
struct prepare_bodies {
#include "kernels/sparse/prepared/prepare_values.inc"
};

void fill_table(krill_prepare_kernels &table) {
    table.find_shapes = each<find_shapes_at>;
    table.assign_shapes = max_in_order<assign_shapes_at>;
    table.mark_long_rows = max_over<mark_long_rows_at>;
    table.order_windows = order_windows;
    table.size_slices = each<size_slices_at>;
    table.pack_columns = pack_columns;
    table.sample_closeness = each<sample_closeness_at>;
    table.spread_labels = each<spread_labels_at>;
    table.invert_order = each<invert_order_at>;
    table.size_panels = each<size_panels_at>;
    table.fill_panels = each_entry<fill_panels_at>;
}

void fill_tables(krill_prepare_values_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = prepare_bodies<decltype(value)>;
        table.conjugate_values = each<bodies::conjugate_values_at>;
        table.unpack_values = each<bodies::unpack_values_at>;
        table.pack_values = each<bodies::pack_values_at>;
    });
}

} // namespace krill
