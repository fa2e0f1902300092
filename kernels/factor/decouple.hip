#include "kernels/factor/decouple.h"
#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/scalar.h"

namespace krill {

template <class scalar>
struct decouple_bodies {
#include "kernels/factor/decouple.inc"
};

void fill_tables(krill_decouple_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = decouple_bodies<decltype(value)>;
        table.list_node_blocks = each<bodies::list_node_blocks_at>;
        table.decouple_entries = each_entry<bodies::decouple_entries_at>;
    });
}

} // namespace krill
