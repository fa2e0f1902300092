#include "kernels/factor/cpr.h"
#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/scalar.h"

namespace krill {

template <class scalar>
struct cpr_bodies {
#include "kernels/factor/cpr.inc"
};

void fill_tables(krill_cpr_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = cpr_bodies<decltype(value)>;
        table.list_cells = each<bodies::list_cells_at>;
        table.weigh_cells = each<bodies::weigh_cells_at>;
        table.share_weights = each<bodies::share_weights_at>;
    });
}

} // namespace krill
