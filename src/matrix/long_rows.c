#include "src/matrix/long_rows.h"

#include "kernels/sparse/graph/halo.h"
#include "kernels/sparse/prepared/prepare.h"
#include "src/matrix/inspect.h"
#include "src/runtime/error.h"

krill_status krill_find_long_rows(krill_context *context, const krill_csr *pattern, int64_t limit,
                                  krill_long_rows *found, int64_t *longest_other) {
    krill_backend *backend = context->backend;
    const int64_t rows = pattern->rows;
    const krill_mark_long_rows_args args = {*pattern, limit,
                                            krill_borrow(context, rows + 1, sizeof(int32_t)),
                                            krill_zeroed_maxima(context)};
    if (!args.marks) return KRILL_ERROR_MEMORY;
    backend->prepare->mark_long_rows(backend, rows, &args);
    krill_maxima longest;
    KRILL_TRY(krill_fetch(context, &longest, args.maxima, sizeof longest));
    *longest_other = longest.slot[KRILL_LONGEST_UNMARKED];
    *found = (krill_long_rows){.pattern = {.cols = pattern->cols},
                               .longest = longest.slot[KRILL_LONGEST_MARKED]};
    KRILL_TRY(krill_list_marked_rows(context, pattern, args.marks, &found->list, &found->pattern));
    krill_give_back(context, args.marks);
    return KRILL_SUCCESS;
}

static void move(krill_context *context, krill_indices row_start, const krill_long_rows *rows,
                 size_t size, bool gives_back, const void *from, void *to) {
    const krill_move_rows_args args = {rows->pattern,
                                       {row_start, rows->list, 0},
                                       (int32_t)(size / sizeof(uint32_t)),
                                       gives_back,
                                       from,
                                       to};
    context->backend->halo->move_rows(context->backend, rows->pattern.entries, &args);
}

krill_status krill_keep_long_rows(krill_context *context, const krill_csr *pattern, int32_t type,
                                  int64_t first_value, krill_long_rows *rows) {
    krill_csr *own = &rows->pattern;
    own->columns.data = krill_keep(context, own->entries, sizeof(int32_t));
    rows->first_value = first_value;
    rows->sizes = krill_keep(context, own->rows, sizeof *rows->sizes);
    rows->scratch = krill_keep(
        context, 1, context->backend->csrmv[type].scratch_bytes(own->rows, own->entries));
    if (!own->columns.data || !rows->sizes || !rows->scratch) return KRILL_ERROR_MEMORY;
    move(context, pattern->row_start, rows, sizeof(int32_t), false, pattern->columns.data,
         own->columns.data);
    return KRILL_SUCCESS;
}

void krill_forget_long_rows(krill_context *context, krill_long_rows *rows) {
    krill_give_back(context, rows->list);
    krill_give_back(context, rows->pattern.row_start.data);
    *rows = (krill_long_rows){.list = NULL};
}

void krill_move_long_rows(krill_context *context, krill_indices row_start, int32_t type,
                          const krill_long_rows *rows, bool gives_back, const void *from,
                          void *to) {
    const int64_t size = krill_type_size(type);
    const int64_t skipped = rows->first_value * size;
    if (rows->pattern.rows > 0)
        move(context, row_start, rows, (size_t)size, gives_back,
             (const char *)from + (gives_back ? skipped : 0),
             (char *)to + (gives_back ? 0 : skipped));
}

krill_csrmv_args krill_product_of_long_rows(const krill_long_rows *rows, int32_t type, void *stored,
                                            const void *x) {
    char *values = (char *)stored + rows->first_value * krill_type_size(type);
    return (krill_csrmv_args){.pattern = rows->pattern,
                              .values = values,
                              .x = x,
                              .y = values + rows->pattern.entries * krill_type_size(type),
                              .alpha = krill_constant(1, 0),
                              .beta = krill_constant(0, 0),
                              .scratch = rows->scratch};
}
