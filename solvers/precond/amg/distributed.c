#include "solvers/precond/amg/distributed.h"

#include "kernels/amg/aggregate.h"
#include "kernels/vector/gather.h"
#include "src/distributed/exchange.h"
#include "src/distributed/sparse_rows.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"

#include <inttypes.h>

/* A level is gathered once it is so small that its exchanges would cost more than every rank's
 * doing all of it, or that aggregates would be cramped within their ranks. */
enum { MOST_GATHERED_ROWS = 4096, FEWEST_NODES_FOR_A_RANK = 8 };

static bool has_coarse_halo(const krill_level *level) {
    return level->halo && !level->down.gathers;
}

krill_status krill_place_coarse_rows(const krill_hierarchy *hierarchy, krill_level *level,
                                     int64_t rows, int32_t coarse_block, int64_t *total) {
    krill_context *context = hierarchy->context;
    krill_transfer_operators *down = &level->down;
    *total = rows;
    if (!level->halo) return KRILL_SUCCESS;
    KRILL_TRY(krill_make_partition(context, rows, &down->partition));
    *total = down->partition.total;
    down->gathers =
        *total <= MOST_GATHERED_ROWS || *total <= krill_most_rows_solved_whole(hierarchy) ||
        *total / coarse_block < (int64_t)FEWEST_NODES_FOR_A_RANK * krill_rank_count(context);
    down->offset = down->gathers ? (int32_t)down->partition.first : 0;
    return KRILL_SUCCESS;
}

/* Makes the first coarse halo, and turns the ghosts' first columns from their owners' numbers into
 * this rank's. Ghosts are few, so the host does it. */
static krill_status number_ghost_columns(krill_context *context, krill_level *level,
                                         int32_t *of_ghosts) {
    krill_backend *backend = context->backend;
    krill_transfer_operators *down = &level->down;
    const krill_halo *halo = level->halo;
    const int64_t width = down->width;
    const int64_t most = halo->ghosts * width;
    int32_t *first = krill_borrow_on_host(context, halo->ghosts, sizeof *first);
    int64_t *numbers = krill_borrow_on_host(context, most, sizeof *numbers);
    int32_t *local = krill_borrow_on_host(context, most, sizeof *local);
    int64_t *staged_numbers = krill_borrow(context, most, sizeof *staged_numbers);
    int32_t *staged_local = krill_borrow(context, most, sizeof *staged_local);
    if (!first || !numbers || !local || !staged_numbers || !staged_local) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_fetch(context, first, of_ghosts, (size_t)halo->ghosts * sizeof *first));

    int64_t count = 0;
    for (int32_t n = 0; n < halo->neighbour_count; n++) {
        const krill_neighbour *owner = &halo->neighbours[n];
        for (int64_t g = owner->first_ghost; g < owner->first_ghost + owner->ghosts; g++)
            for (int64_t m = 0; first[g] >= 0 && m < width; m++)
                numbers[count++] = down->partition.starts[owner->rank] + first[g] + m;
    }
    backend->runtime.copy(backend, staged_numbers, numbers, (size_t)count * sizeof *numbers);
    KRILL_TRY(krill_make_halo_of(context, &down->partition, count,
                                 (krill_indices){staged_numbers, true, 0}, staged_local,
                                 &down->halo));
    KRILL_TRY(krill_fetch(context, local, staged_local, (size_t)count * sizeof *local));
    for (int64_t g = 0, k = 0; g < halo->ghosts; g++)
        if (first[g] >= 0) first[g] = local[width * k++];
    backend->runtime.copy(backend, of_ghosts, first, (size_t)halo->ghosts * sizeof *first);
    return KRILL_SUCCESS;
}

krill_status krill_fetch_ghost_columns(krill_context *context, krill_level *level,
                                       int32_t *first_column, int64_t *cols) {
    const krill_csr *a = &level->matrix.pattern;
    const krill_transfer_operators *down = &level->down;
    if (!level->halo) {
        const krill_fill_args none = {{.narrow = (uint32_t)KRILL_NO_AGGREGATE},
                                      NULL,
                                      sizeof *first_column,
                                      first_column + a->rows};
        context->backend->gather->fill(context->backend, a->cols - a->rows, &none);
        return KRILL_SUCCESS;
    }
    KRILL_TRY(krill_exchange_ghosts(context, level->halo, sizeof *first_column, first_column));
    if (!down->gathers) KRILL_TRY(number_ghost_columns(context, level, first_column + a->rows));
    *cols = down->gathers ? down->partition.total : down->partition.count + down->halo.ghosts;
    return KRILL_SUCCESS;
}

static krill_sparse_rows own_rows(const krill_level *level, const krill_csr *own, size_t size,
                                  const void *values) {
    return (krill_sparse_rows){*own, has_coarse_halo(level) ? &level->down.halo : NULL, size,
                               values};
}

/* Writes the columns of both parts in the numbering of a coarse halo that holds them all, with
 * the rest of their blocks. The old halo has that already for this rank's own. */
static krill_status widen_halo(krill_context *context, krill_transfer_operators *down,
                               const krill_csr *own, const krill_csr *ghosts, int32_t *columns,
                               krill_extended *earlier) {
    krill_halo *halo = &down->halo;
    const krill_halo old = *halo;
    const int64_t entries = own->entries + ghosts->entries;
    const int64_t count = entries + old.ghosts + (down->width - 1) * ghosts->entries;
    int64_t *numbers = krill_borrow(context, count, sizeof *numbers);
    int32_t *local = krill_borrow(context, count, sizeof *local);
    int64_t *earlier_numbers =
        krill_borrow(context, earlier ? earlier->all.entries : 0, sizeof *earlier_numbers);
    if (!numbers || !local || !earlier_numbers) return KRILL_ERROR_MEMORY;
    krill_backend *backend = context->backend;
    krill_number_globally(context, &old, own->entries, own->columns, numbers);
    backend->runtime.copy(backend, numbers + own->entries, ghosts->columns.data,
                          (size_t)ghosts->entries * sizeof *numbers);
    backend->runtime.copy(backend, numbers + entries, old.ghost_numbers,
                          (size_t)old.ghosts * sizeof *numbers);
    for (int32_t c = 1; c < down->width; c++)
        krill_copy_indices(context, ghosts->entries, ghosts->columns, KRILL_IDENTITY,
                           (krill_indices){numbers + count - c * ghosts->entries, true, c});
    KRILL_TRY(krill_make_halo_of(context, &old.partition, count, (krill_indices){numbers, true, 0},
                                 local, halo));
    backend->runtime.copy(backend, columns, local, (size_t)entries * sizeof *columns);

    /* Numbers keep their order, so sorted rows stay sorted. */
    if (earlier) {
        krill_csr *all = &earlier->all;
        krill_number_globally(context, &old, all->entries, all->columns, earlier_numbers);
        krill_number_locally(context, halo, all->entries, (krill_indices){earlier_numbers, true, 0},
                             all->columns.data);
        earlier->own.cols = all->cols = halo->partition.count + halo->ghosts;
    }
    krill_give_back_halo(context, &old);
    krill_give_back(context, earlier_numbers);
    krill_give_back(context, local);
    krill_give_back(context, numbers);
    return KRILL_SUCCESS;
}

/* `all` has room for the ghosts' row starts. */
static krill_status append_ghost_rows(krill_context *context, krill_level *level,
                                      const krill_csr *own, krill_csr *all,
                                      krill_extended *earlier) {
    if (own->entries > INT32_MAX)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                          "multigrid would hold %" PRId64
                          " entries of one matrix on one rank; use more ranks",
                          own->entries);
    const krill_sparse_rows owned = own_rows(level, own, 0, NULL);
    krill_sparse_rows ghosts;
    KRILL_TRY(krill_fetch_ghost_rows(context, level->halo, &owned, &ghosts));
    int64_t *starts = all->row_start.data;
    krill_copy_indices(context, level->halo->ghosts + 1, ghosts.pattern.row_start, KRILL_IDENTITY,
                       (krill_indices){starts + own->rows, true, (int32_t)own->entries});
    all->entries += ghosts.pattern.entries;
    int32_t *columns = all->columns.data = krill_keep(context, all->entries, sizeof *columns);
    if (!columns) return KRILL_ERROR_MEMORY;

    krill_halo *halo = &level->down.halo;
    if (has_coarse_halo(level)) {
        KRILL_TRY(widen_halo(context, &level->down, own, &ghosts.pattern, columns, earlier));
        all->cols = halo->partition.count + halo->ghosts;
    } else {
        krill_copy_indices(context, own->entries, own->columns, KRILL_IDENTITY, all->columns);
        krill_copy_indices(context, ghosts.pattern.entries, ghosts.pattern.columns, KRILL_IDENTITY,
                           (krill_indices){columns + own->entries, false, 0});
    }
    krill_give_back(context, own->columns.data);
    krill_give_back_rows(context, &ghosts);
    return KRILL_SUCCESS;
}

krill_status krill_extend_pattern(krill_context *context, krill_level *level, krill_csr own,
                                  krill_extended *made, krill_extended *earlier) {
    krill_csr all = own;
    all.rows = level->matrix.pattern.cols;
    if (level->halo || all.rows > own.rows) {
        /* With no halo, the ghosts' rows stay empty. */
        int64_t *starts = all.row_start.data = krill_borrow(context, all.rows + 1, sizeof *starts);
        if (!starts) return KRILL_ERROR_MEMORY;
        const krill_fill_args end = {
            {.wide = {(uint64_t)own.entries}}, NULL, sizeof *starts, starts};
        context->backend->gather->fill(context->backend, all.rows + 1, &end);
        krill_copy_indices(context, own.rows, own.row_start, KRILL_IDENTITY, all.row_start);
        if (level->halo) KRILL_TRY(append_ghost_rows(context, level, &own, &all, earlier));
        krill_give_back(context, own.row_start.data);
    }
    KRILL_TRY(krill_keep_row_starts(context, &all));
    *made = (krill_extended){{own.rows, all.cols, own.entries, all.row_start, all.columns}, all};
    return KRILL_SUCCESS;
}

krill_status krill_extend_values(const krill_hierarchy *hierarchy, const krill_level *level,
                                 const krill_extended *pattern, void *values) {
    if (!level->halo) return KRILL_SUCCESS;
    krill_context *context = hierarchy->context;
    const size_t size = (size_t)level->down.width * (size_t)krill_type_size(hierarchy->type);
    const krill_sparse_rows owned = own_rows(level, &pattern->own, size, values);
    krill_sparse_rows ghosts;
    KRILL_TRY(krill_fetch_ghost_rows(context, level->halo, &owned, &ghosts));
    context->backend->runtime.copy(context->backend,
                                   (char *)values + (size_t)pattern->own.entries * size,
                                   ghosts.values, (size_t)ghosts.pattern.entries * size);
    krill_give_back_rows(context, &ghosts);
    return KRILL_SUCCESS;
}

krill_status krill_gather_pattern(krill_context *context, const krill_csr *own, krill_csr *whole) {
    krill_sparse_rows all;
    KRILL_TRY(krill_gather_rows(context, &(krill_sparse_rows){*own, NULL, 0, NULL}, &all));
    *whole = all.pattern;
    whole->cols = whole->rows;
    whole->columns = krill_new_indices(context, whole->entries, false, KRILL_BLOCK_KEPT);
    if (!whole->columns.data) return KRILL_ERROR_MEMORY;
    krill_copy_indices(context, whole->entries, all.pattern.columns, KRILL_IDENTITY,
                       whole->columns);
    return krill_keep_row_starts(context, whole);
}

krill_status krill_gather_in_place(krill_context *context, int64_t count, size_t size,
                                   void *array) {
    void *all = NULL;
    int64_t total = 0;
    KRILL_TRY(krill_gather_pieces(context, count, size, array, &all, &total));
    context->backend->runtime.copy(context->backend, array, all, (size_t)total * size);
    krill_give_back(context, all);
    return KRILL_SUCCESS;
}

krill_status krill_keep_row_starts(krill_context *context, krill_csr *pattern) {
    const krill_indices kept = krill_new_indices(context, pattern->rows + 1,
                                                 pattern->entries > INT32_MAX, KRILL_BLOCK_KEPT);
    if (!kept.data) return KRILL_ERROR_MEMORY;
    krill_copy_indices(context, pattern->rows + 1, pattern->row_start, KRILL_IDENTITY, kept);
    krill_give_back(context, pattern->row_start.data);
    pattern->row_start = kept;
    return KRILL_SUCCESS;
}
