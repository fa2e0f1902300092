#include "kernels/factor/fields.h"
#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/scalar.h"
#include "kernels/runtime/gpu/teams.h"

namespace krill {

template <class scalar>
struct fields_bodies {
#include "kernels/factor/fields.inc"
};

void fill_tables(krill_fields_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = fields_bodies<decltype(value)>;
        table.label_rows = each<bodies::label_rows_at>;
        table.mark_rows = each<bodies::mark_rows_at>;
        table.list_rows = each<bodies::list_rows_at>;
        table.copy_block = each<bodies::copy_block_at>;
        table.invert_diagonal = max_over<bodies::invert_diagonal_at>;
        table.product_diagonal = each<bodies::product_diagonal_at>;
        table.field_residual = each_team<bodies::field_residual_at>;
        table.put_field = each<bodies::put_field_at>;
    });
}

} // namespace krill
