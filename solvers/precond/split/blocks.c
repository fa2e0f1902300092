#include "solvers/precond/split/blocks.h"
#include "src/distributed/exchange.h"
#include "src/distributed/numbering.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"

static krill_status mark_rows(const krill_split_state *self, uint32_t fields, uint32_t touching,
                              int32_t **marks) {
    krill_context *context = self->space.context;
    *marks = krill_borrow(context, self->space.length + 1, sizeof **marks);
    if (!*marks) return KRILL_ERROR_MEMORY;
    krill_fields_kernels_of(self)->mark_rows(
        context->backend, self->space.length + 1,
        &(krill_mark_rows_args){self->matrix, fields, touching, *marks});
    return KRILL_SUCCESS;
}

/* Turns marks into the number of marked rows before each row, and before the end. */
static krill_status sum_marks(const krill_split_state *self, int32_t *marks, int64_t *count) {
    krill_context *context = self->space.context;
    KRILL_TRY(krill_run_scan(context, KRILL_INT32, self->space.length + 1, false, marks, marks));
    return krill_fetch_index(context, (krill_indices){marks, false, 0}, self->space.length, count);
}

static krill_status place_rows(const krill_split_state *self, uint32_t fields, int32_t **place,
                               int64_t *count) {
    KRILL_TRY(mark_rows(self, fields, 0, place));
    return sum_marks(self, *place, count);
}

krill_status krill_count_marked_rows(const krill_split_state *self, int32_t *marks,
                                     int64_t *count) {
    KRILL_TRY(sum_marks(self, marks, count));
    krill_give_back(self->space.context, marks);
    double total = (double)*count;
    KRILL_TRY(krill_sum_over_ranks(self->space.context, 1, &total));
    *count = (int64_t)total;
    return KRILL_SUCCESS;
}

krill_status krill_count_touching(const krill_split_state *self, uint32_t fields, uint32_t touching,
                                  int64_t *count) {
    int32_t *marks = NULL;
    KRILL_TRY(mark_rows(self, fields, touching, &marks));
    return krill_count_marked_rows(self, marks, count);
}

krill_status krill_rows_of(krill_split_state *self, uint32_t fields, const krill_row_set **rows) {
    krill_context *context = self->space.context;
    for (*rows = self->sets; *rows < self->sets + self->set_count; ++*rows)
        if ((*rows)->fields == fields) return KRILL_SUCCESS;
    krill_row_set *set = &self->sets[self->set_count++];
    int32_t *place = NULL;
    set->fields = fields;
    KRILL_TRY(place_rows(self, fields, &place, &set->count));
    set->row_of = krill_keep(context, set->count, sizeof *set->row_of);
    if (!set->row_of) return KRILL_ERROR_MEMORY;
    krill_fields_kernels_of(self)->list_rows(context->backend, self->space.length,
                                             &(krill_list_rows_args){place, set->row_of, 0, NULL});
    krill_give_back(context, place);
    if (context->ranks) KRILL_TRY(krill_make_partition(context, set->count, &set->partition));
    set->in_all = context->ranks ? set->partition.total : set->count;
    return KRILL_SUCCESS;
}

krill_status krill_number_columns(const krill_split_state *self, const krill_row_set *rows,
                                  int64_t **numbers) {
    krill_context *context = self->space.context;
    int32_t *place = NULL;
    int64_t count = 0;
    KRILL_TRY(place_rows(self, rows->fields, &place, &count));
    *numbers = krill_borrow(context, self->matrix.pattern.cols, sizeof **numbers);
    if (!*numbers) return KRILL_ERROR_MEMORY;
    krill_fields_kernels_of(self)->list_rows(
        context->backend, self->space.length,
        &(krill_list_rows_args){place, NULL, rows->partition.first, *numbers});
    krill_give_back(context, place);
    return context->ranks
               ? krill_exchange_ghosts(context, self->space.halo, sizeof **numbers, *numbers)
               : KRILL_SUCCESS;
}

krill_status krill_number_entries(const krill_split_state *self, const krill_row_set *rows,
                                  const krill_csr *pattern, int64_t **numbers) {
    krill_context *context = self->space.context;
    int64_t *of_columns = NULL;
    KRILL_TRY(krill_number_columns(self, rows, &of_columns));
    *numbers = krill_borrow(context, pattern->entries, sizeof **numbers);
    if (!*numbers) return KRILL_ERROR_MEMORY;
    krill_copy_indices(context, pattern->entries, (krill_indices){of_columns, true, 0},
                       pattern->columns, (krill_indices){*numbers, true, 0});
    krill_give_back(context, of_columns);
    return KRILL_SUCCESS;
}

/* Both numberings keep the order of the columns, so sorted rows stay sorted. */
krill_status krill_take_numbers(const krill_split_state *self, const krill_row_set *rows,
                                int64_t *numbers, krill_csr *pattern, krill_halo *halo) {
    krill_context *context = self->space.context;
    const krill_indices global = {numbers, true, 0};
    if (context->ranks)
        KRILL_TRY(krill_make_halo_of(context, &rows->partition,
                                     krill_global_items(pattern->entries, numbers),
                                     pattern->columns.data, halo));
    else
        krill_copy_indices(context, pattern->entries, global, KRILL_IDENTITY, pattern->columns);
    pattern->cols = rows->count + halo->ghosts;
    krill_give_back(context, numbers);
    return KRILL_SUCCESS;
}

static void copy_block(const krill_split_state *self, const krill_block_of_fields *block,
                       krill_copy_block_args args) {
    args.matrix = self->matrix;
    args.choice = block->choice;
    args.choice.factors = self->factors;
    args.starts = block->pattern.row_start.data;
    krill_fields_kernels_of(self)->copy_block(self->space.context->backend, block->pattern.rows,
                                              &args);
}

krill_status krill_cut_block(const krill_split_state *self, int64_t rows,
                             krill_block_of_fields *block) {
    krill_context *context = self->space.context;
    krill_csr *pattern = &block->pattern;
    *pattern =
        (krill_csr){.rows = rows,
                    .cols = self->matrix.pattern.cols,
                    .row_start = krill_new_indices(context, rows + 1, true, KRILL_BLOCK_KEPT)};
    if (!pattern->row_start.data) return KRILL_ERROR_MEMORY;
    copy_block(self, block, (krill_copy_block_args){.lengths = pattern->row_start.data});
    KRILL_TRY(krill_starts_from_lengths(krill_own_scratch(context), rows, pattern->row_start.data,
                                        &pattern->entries));
    pattern->columns = krill_new_indices(context, pattern->entries, false, KRILL_BLOCK_KEPT);
    if (!pattern->columns.data) return KRILL_ERROR_MEMORY;
    copy_block(self, block, (krill_copy_block_args){.columns = pattern->columns.data});
    return KRILL_SUCCESS;
}

void krill_fill_block(const krill_split_state *self, const krill_block_of_fields *block,
                      void *values) {
    copy_block(self, block, (krill_copy_block_args){.values = values});
}
