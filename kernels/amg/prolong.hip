#include "kernels/amg/prolong.h"
#include "kernels/runtime/gpu/reduce.h"
#include "kernels/runtime/gpu/teams.h"

namespace krill {

template <class scalar>
struct prolong_bodies {
#include "kernels/amg/energy.inc"
#include "kernels/amg/places.inc"
#include "kernels/amg/prolong.inc"
};

void fill_tables(krill_prolong_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = prolong_bodies<decltype(value)>;
        table.find_first_columns = each<bodies::find_first_columns_at>;
        table.find_places = each_team<bodies::find_places_at>;
        table.list_places = each<bodies::list_places_at>;
        table.smooth_prolongator = each_team<bodies::smooth_prolongator_at>;
        table.sample_dominance = sum<bodies::sample_dominance_at, 2>;
        table.minimize_energy = each_team<bodies::minimize_energy_at>;
        table.find_convective = each<bodies::find_convective_at>;
        table.fill_restriction = each<bodies::fill_restriction_at>;
    });
}

} // namespace krill
