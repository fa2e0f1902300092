#include "solvers/precond/amg/distributed.h"

#include "kernels/amg/aggregate.h"
#include "kernels/vector/gather.h"
#include "src/distributed/exchange.h"
#include "src/matrix/spgemm.h"
#include "src/runtime/indices.h"
#include "src/runtime/transfer.h"

/* With fewer rows on a rank, a step costs less than its exchange. A GPU's is then all launch. A CPU
 * takes fewer if the finest level is so small that they would be much of its work. */
enum { FEWEST_ON_GPU = 16384, FEWEST_ON_CPU = 1024, FEWEST_EVER = 128, TIMES_SMALLER = 48 };

static int64_t fewest_rows(const krill_hierarchy *hierarchy) {
    const krill_context *context = hierarchy->context;
    if (context->backend->device != KRILL_ON_HOST) return FEWEST_ON_GPU;
    const int64_t share = hierarchy->levels->rows_in_all / krill_rank_count(context);
    return smaller(larger(share / TIMES_SMALLER, FEWEST_EVER), FEWEST_ON_CPU);
}

/* The rows of a node of several unknowns are as many times longer. */
void krill_place_coarse_rows(const krill_hierarchy *hierarchy, krill_level *level,
                             krill_aggregates *found, int32_t block) {
    krill_partition *placed = &level->down.halo.partition;
    *placed = found->partition;
    if (!level->halo) {
        *placed = (krill_partition){.count = found->count, .total = found->count};
    } else {
        const bool is_last = placed->total * block <= krill_most_rows_solved_whole(hierarchy);
        krill_agglomerate(hierarchy->context,
                          is_last ? INT64_MAX : fewest_rows(hierarchy) / block / block + 1, placed);
        for (int32_t r = 0; r <= krill_rank_count(hierarchy->context); r++)
            placed->starts[r] *= block;
    }
    placed->first *= block;
    placed->count *= block;
    placed->total *= block;
}

/* Borrows the global number of each column of T. */
static krill_status number_globally(krill_context *context, const krill_csr *a,
                                    const krill_aggregates *found, int32_t block,
                                    const int32_t *first_column, int64_t **numbers) {
    const int64_t count = found->foreign * block;
    int64_t *foreign = krill_borrow_on_host(context, count, sizeof *foreign);
    if (!foreign) return KRILL_ERROR_MEMORY;
    for (int64_t k = 0; k < count; k++)
        foreign[k] = found->foreign_numbers[k / block] * block + k % block;
    const krill_numbering numbering = {
        found->partition.first * block, found->count * block, count,
        krill_copy_from_host(context, count, sizeof *foreign, foreign, KRILL_BLOCK_BORROWED)};
    *numbers = krill_borrow(context, a->cols, sizeof **numbers);
    if (!numbering.ghost_numbers || !*numbers) return KRILL_ERROR_MEMORY;
    krill_change_numbering(context,
                           (krill_items){a->rows, {(void *)first_column, false, 0}, numbering},
                           KRILL_GLOBAL, (krill_indices){*numbers, true, 0});
    krill_give_back(context, numbering.ghost_numbers);
    krill_give_back_on_host(context, foreign);
    krill_give_back_on_host(context, found->foreign_numbers);
    return KRILL_SUCCESS;
}

krill_status krill_share_first_columns(const krill_hierarchy *hierarchy, krill_level *level,
                                       const krill_aggregates *found, int32_t block,
                                       int32_t *first_column) {
    krill_context *context = hierarchy->context;
    const krill_csr *a = &level->matrix.pattern;
    krill_halo *halo = &level->down.halo;
    if (!level->halo) {
        const krill_fill_args none = {{.narrow = (uint32_t)KRILL_NO_AGGREGATE},
                                      NULL,
                                      sizeof *first_column,
                                      first_column + a->rows};
        context->backend->gather->fill(context->backend, a->cols - a->rows, &none);
        return KRILL_SUCCESS;
    }
    int64_t *numbers = NULL;
    KRILL_TRY(number_globally(context, a, found, block, first_column, &numbers));
    KRILL_TRY(krill_exchange_ghosts(context, level->halo, sizeof *numbers, numbers));
    const krill_items items = krill_global_items(a->cols, numbers);
    const krill_partition partition = halo->partition;
    KRILL_TRY(krill_find_ghosts(context, &partition, 1, &items, level->down.width, halo));
    krill_change_numbering(context, items, krill_numbering_of(halo),
                           (krill_indices){first_column, false, 0});
    krill_give_back(context, numbers);
    return KRILL_SUCCESS;
}

/* With no halo, the ghosts' rows are empty. */
static krill_status extend_by_empty_rows(krill_context *context, int64_t rows, krill_csr own,
                                         krill_extended *made) {
    krill_csr all = own;
    if (rows > own.rows) {
        all.rows = rows;
        int64_t *starts = all.row_start.data = krill_borrow(context, rows + 1, sizeof *starts);
        if (!starts) return KRILL_ERROR_MEMORY;
        const krill_fill_args end = {
            {.wide = {(uint64_t)own.entries}}, NULL, sizeof *starts, starts};
        context->backend->gather->fill(context->backend, rows + 1, &end);
        krill_copy_indices(context, own.rows, own.row_start, KRILL_IDENTITY, all.row_start);
        krill_give_back(context, own.row_start.data);
    }
    KRILL_TRY(krill_keep_row_starts(context, &all));
    own.row_start = all.row_start;
    *made = (krill_extended){.own = own, .all = all};
    return KRILL_SUCCESS;
}

krill_status krill_extend_prolongator(krill_context *context, krill_level *level, krill_csr own,
                                      int32_t *first_column) {
    krill_transfer_operators *down = &level->down;
    if (!level->halo)
        return extend_by_empty_rows(context, level->matrix.pattern.cols, own, &down->p);
    const krill_halo old = down->halo;
    KRILL_TRY(krill_extend_rows(context, level->halo, &own, krill_numbering_of(&old),
                                &old.partition, down->width, &down->p, &down->halo));
    krill_indices columns = {NULL, false, 0};
    columns.data = first_column;
    if (first_column)
        krill_change_numbering(context, (krill_items){own.rows, columns, krill_numbering_of(&old)},
                               krill_numbering_of(&down->halo), columns);
    krill_give_back_halo(context, &old);
    krill_give_back(context, own.row_start.data);
    krill_give_back(context, own.columns.data);
    return krill_plan_summation(context, &down->halo, &down->summation);
}

krill_status krill_extend_values(const krill_hierarchy *hierarchy, const krill_level *level,
                                 void *values) {
    const size_t size = (size_t)level->down.width * (size_t)krill_type_size(hierarchy->type);
    return level->halo
               ? krill_exchange_ghosts(hierarchy->context, &level->down.p.of_entries, size, values)
               : KRILL_SUCCESS;
}

krill_status krill_plan_coarse_sum(krill_context *context, krill_level *level) {
    krill_transfer_operators *down = &level->down;
    krill_level *coarse = level + 1;
    krill_csr *sum = &coarse->matrix.pattern;
    *sum = down->rap;
    if (!level->halo) return KRILL_SUCCESS;
    const krill_halo back = krill_reversed(&down->halo);
    KRILL_TRY(krill_extend_rows(context, &back, &down->rap, krill_numbering_of(&down->halo),
                                &back.partition, down->width, &down->parts, &coarse->own_halo));
    coarse->halo = &coarse->own_halo;
    KRILL_TRY(krill_make_product_pattern(context, &down->summation.terms, &down->parts.all,
                                         KRILL_BLOCK_KEPT, sum));
    return krill_keep_row_starts(context, sum);
}

krill_status krill_sum_coarse_parts(const krill_hierarchy *hierarchy, const krill_level *level,
                                    void *parts, double *masses) {
    krill_context *context = hierarchy->context;
    krill_backend *backend = context->backend;
    const krill_transfer_operators *down = &level->down;
    const krill_level *coarse = level + 1;
    const krill_csr *whole = &coarse->matrix.pattern;
    const int32_t width = down->width;
    KRILL_TRY(krill_exchange_ghosts(
        context, &down->parts.of_entries,
        (size_t)width * (size_t)width * (size_t)krill_type_size(hierarchy->type), parts));
    backend->offdiag_values[hierarchy->type].add_rows(
        backend, whole->rows,
        &(krill_add_rows_args){down->summation.terms,
                               down->parts.all,
                               width > 1 ? coarse->corners : *whole,
                               {width, width},
                               krill_team_bits_of(whole),
                               parts,
                               down->values});
    krill_begin_summation(context, &down->halo, sizeof *masses, masses + whole->rows);
    backend->runtime.copy(backend, coarse->mass, masses, (size_t)whole->rows * sizeof *masses);
    krill_end_summation(context, &down->halo, &down->summation, KRILL_REAL64, coarse->mass);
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
