/* The rows of a level's ghosts, without which convection would look different at a rank's edge. */
#include "solvers/precond/amg/distributed.h"
#include "src/distributed/exchange.h"
#include "src/runtime/indices.h"

krill_status krill_plan_ghost_rows(const krill_hierarchy *hierarchy, krill_level *level) {
    krill_context *context = hierarchy->context;
    if (!level->halo || level->matrix.is_hermitian) return KRILL_SUCCESS;
    krill_level_ghosts *ghosts = &level->ghosts;
    const krill_numbering numbering = krill_numbering_of(level->halo);
    krill_csr rows;
    KRILL_TRY(krill_fetch_ghost_rows(context, level->halo, &level->matrix.pattern, numbering, &rows,
                                     &ghosts->of_entries));
    const size_t size = (size_t)krill_type_size(hierarchy->type);
    int64_t *starts = krill_keep(context, rows.rows + 1, sizeof *starts);
    int32_t *columns = krill_keep(context, rows.entries, sizeof *columns);
    ghosts->values[0] = krill_keep(context, rows.entries, size);
    ghosts->values[1] = krill_keep(context, rows.entries, size);
    const krill_ghost_rows both[] = {{starts, columns, ghosts->values[0]},
                                     {starts, columns, ghosts->values[1]}};
    krill_ghost_rows *kept = krill_keep(context, 1, sizeof both);
    if (!starts || !columns || !ghosts->values[0] || !ghosts->values[1] || !kept)
        return KRILL_ERROR_MEMORY;
    context->backend->runtime.put(context->backend, kept, both, sizeof both);
    level->matrix.ghost_rows = kept;
    krill_copy_indices(context, rows.rows + 1, rows.row_start, KRILL_IDENTITY,
                       (krill_indices){starts, true, 0});
    krill_change_numbering(context, (krill_items){rows.entries, rows.columns, KRILL_GLOBAL},
                           numbering, (krill_indices){columns, false, 0});
    krill_give_back(context, rows.row_start.data);
    krill_give_back(context, rows.columns.data);
    return KRILL_SUCCESS;
}

krill_status krill_fill_ghost_rows(const krill_hierarchy *hierarchy, const krill_level *level,
                                   bool of_transpose) {
    if (!level->matrix.ghost_rows) return KRILL_SUCCESS;
    return krill_exchange_items(hierarchy->context, &level->ghosts.of_entries,
                                (size_t)krill_type_size(hierarchy->type),
                                of_transpose ? level->transposed : level->matrix.values,
                                level->ghosts.values[of_transpose]);
}
