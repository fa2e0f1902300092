#include "kernels/runtime/gpu/reduce.h"
#include "kernels/runtime/gpu/scalar.h"
#include "kernels/runtime/gpu/teams.h"

#include "kernels/sparse/graph/halo_shared.h"
#include "kernels/sparse/prepared/slices.h"

#include "kernels/sparse/graph/offdiag.inc"

namespace krill {

template <class scalar>
struct offdiag_bodies {
#include "kernels/sparse/graph/offdiag_values.inc"
};

void fill_table(krill_offdiag_kernels &table) {
    table.mark_offdiag = each<mark_offdiag_at>;
    table.measure_offdiag = each<measure_offdiag_at>;
    table.list_offdiag = each<list_offdiag_at>;
}

void fill_tables(krill_offdiag_values_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using B = offdiag_bodies<decltype(value)>;
        table.add_offdiag = each_team<B::add_offdiag_at>;
        table.add_offdiag_and_dot = sum<B::add_offdiag_and_dot_at, B::DOT_SUMS>;
        table.offdiag_residual = each<B::offdiag_residual_at>;
        table.hash_offdiag = each<B::hash_offdiag_at>;
        table.add_rows = each_team<B::add_rows_at>;
    });
}

} // namespace krill
