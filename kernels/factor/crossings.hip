#include "kernels/factor/crossings.h"
#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/scalar.h"

namespace krill {

template <class scalar>
struct crossings_bodies {
#include "kernels/factor/crossings.inc"
};

void fill_tables(krill_crossings_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = crossings_bodies<decltype(value)>;
        table.find_cells = max_over<bodies::find_cells_at>;
        table.flag_crossing_faces = max_over<bodies::flag_crossing_faces_at>;
        table.direct_by_range = each<bodies::direct_by_range_at>;
        table.flag_crossing_ranges = each<bodies::flag_crossing_ranges_at>;
    });
}

} // namespace krill
