#include "src/matrix/inspect.h"

#include "kernels/sparse/convert/inspect.h"
#include "kernels/sparse/graph/halo.h"
#include "src/runtime/array.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"
#include "src/runtime/strided.h"

#include <krill/matrix.h>

#include <inttypes.h>

krill_line_names krill_line_names_of(int32_t format) {
    if (format == KRILL_BSR) return (krill_line_names){"block row", "block column"};
    return format == KRILL_CSC ? (krill_line_names){"column", "row"}
                               : (krill_line_names){"row", "column"};
}

static krill_status inspect_row_start(krill_context *context, const krill_csr *pattern,
                                      krill_maxima *found) {
    const krill_check_row_start_args args = {pattern->row_start, krill_zeroed_maxima(context)};
    context->backend->inspect->check_row_start(context->backend, pattern->rows, &args);
    return krill_fetch(context, found, args.maxima, sizeof *found);
}

krill_status krill_longest_row(krill_context *context, const krill_csr *pattern, int64_t *longest) {
    krill_maxima found;
    KRILL_TRY(inspect_row_start(context, pattern, &found));
    *longest = found.slot[KRILL_LONGEST_ROW];
    return KRILL_SUCCESS;
}

krill_status krill_check_row_start(krill_context *context, krill_csr *pattern,
                                   krill_line_names names, krill_row_facts *facts) {
    const int32_t base = pattern->row_start.base;
    static const char *const advice[] = {"; set base=0 for 0-based arrays",
                                         "; set base=1 for 1-based arrays"};
    int64_t begin = 0;
    int64_t end = 0;
    KRILL_TRY(krill_fetch_index(context, pattern->row_start, 0, &begin));
    if (begin != base)
        return KRILL_FAIL(KRILL_ERROR_INDEX,
                          "%s %" PRId32 " starts at entry %" PRId64 ", but with base=%" PRId32
                          " it must start at %" PRId32 "%s",
                          names.line, base, begin, base, base,
                          begin == 1 - base ? advice[begin] : "");
    krill_maxima found;
    KRILL_TRY(inspect_row_start(context, pattern, &found));
    const int64_t row = krill_first_noted(found.slot[KRILL_FIRST_FALLING_ROW]);
    if (row >= 0) {
        KRILL_TRY(krill_fetch_index(context, pattern->row_start, row, &begin));
        KRILL_TRY(krill_fetch_index(context, pattern->row_start, row + 1, &end));
        return KRILL_FAIL(KRILL_ERROR_INDEX,
                          "%s %" PRId64 " starts at entry %" PRId64 " but the next at %" PRId64
                          "; starts must not fall",
                          names.line, row + base, begin, end);
    }
    KRILL_TRY(krill_fetch_index(context, pattern->row_start, pattern->rows, &end));
    pattern->entries = end - base;
    facts->longest = found.slot[KRILL_LONGEST_ROW];
    return krill_check_size(pattern->entries, "the number of entries");
}

krill_status krill_check_columns(krill_context *context, const krill_csr *pattern,
                                 krill_line_names names, krill_row_facts *facts) {
    const krill_check_columns_args args = {*pattern, krill_zeroed_maxima(context)};
    context->backend->inspect->check_columns(context->backend, pattern->entries, &args);
    krill_maxima found;
    KRILL_TRY(krill_fetch(context, &found, args.maxima, sizeof found));
    facts->any_disorder = found.slot[KRILL_ANY_DISORDER] != 0;
    facts->any_repeat = found.slot[KRILL_ANY_REPEAT] != 0;

    const int64_t entry = krill_first_noted(found.slot[KRILL_FIRST_BAD_ENTRY]);
    if (entry < 0) return KRILL_SUCCESS;
    const int32_t base = pattern->columns.base;
    int64_t column = 0;
    KRILL_TRY(krill_fetch_index(context, pattern->columns, entry, &column));
    return KRILL_FAIL(KRILL_ERROR_INDEX,
                      "%s %" PRId64 " has %s %" PRId64 " at entry %" PRId64 ", outside %" PRId32
                      " to %" PRId64,
                      names.line, krill_first_noted(found.slot[KRILL_FIRST_BAD_ROW]) + base,
                      names.across, column, entry + base, base, pattern->cols - 1 + base);
}

krill_status krill_take_csr(krill_context *context, int64_t rows, int64_t cols,
                            const krill_array *row_start, const krill_array *columns, int32_t base,
                            krill_csr *pattern, krill_row_facts *facts) {
    return krill_take_csr_from(context, rows, cols, row_start, base, columns, base, pattern, facts);
}

krill_status krill_take_csr_from(krill_context *context, int64_t rows, int64_t cols,
                                 const krill_array *row_start, int32_t first_start,
                                 const krill_array *columns, int32_t base, krill_csr *pattern,
                                 krill_row_facts *facts) {
    const krill_line_names names = krill_line_names_of(KRILL_CSR);
    *pattern = (krill_csr){.rows = rows, .cols = cols};
    KRILL_TRY(krill_check_indices(row_start, rows + 1, "the array of row starts"));
    KRILL_TRY(krill_stage_indices(context, row_start, rows + 1, first_start, &pattern->row_start));
    KRILL_TRY(krill_check_row_start(context, pattern, names, facts));
    KRILL_TRY(krill_check_indices(columns, pattern->entries, "the array of columns"));
    KRILL_TRY(krill_stage_indices(context, columns, pattern->entries, base, &pattern->columns));
    return krill_check_columns(context, pattern, names, facts);
}

krill_status krill_find_outside(krill_context *context, int64_t rows, int64_t cols, int64_t entries,
                                krill_indices row_of, krill_indices columns, int64_t *first) {
    const krill_check_coordinates_args args = {rows, cols, row_of, columns,
                                               krill_zeroed_maxima(context)};
    context->backend->inspect->check_coordinates(context->backend, entries, &args);
    krill_maxima found;
    KRILL_TRY(krill_fetch(context, &found, args.maxima, sizeof found));
    *first = krill_first_noted(found.slot[KRILL_FIRST_BAD_ENTRY]);
    return KRILL_SUCCESS;
}

krill_status krill_check_coordinates(krill_context *context, int64_t rows, int64_t cols,
                                     int64_t entries, krill_indices row_of, krill_indices columns) {
    int64_t entry = -1;
    KRILL_TRY(krill_find_outside(context, rows, cols, entries, row_of, columns, &entry));
    if (entry < 0) return KRILL_SUCCESS;
    int64_t row = 0;
    int64_t column = 0;
    KRILL_TRY(krill_fetch_index(context, row_of, entry, &row));
    KRILL_TRY(krill_fetch_index(context, columns, entry, &column));
    return KRILL_FAIL(KRILL_ERROR_INDEX,
                      "entry %" PRId64 " is in row %" PRId64 " and column %" PRId64
                      ", outside the %" PRId64 " by %" PRId64 " matrix with base=%" PRId32,
                      entry + row_of.base, row, column, rows, cols, row_of.base);
}

krill_status krill_take_coordinates(krill_context *context, int64_t rows, int64_t cols,
                                    int64_t entries, const krill_array *row_of,
                                    const krill_array *columns, int32_t base,
                                    krill_indices *staged_rows, krill_indices *staged_columns) {
    KRILL_TRY(krill_check_size(entries, "the number of entries"));
    KRILL_TRY(krill_check_indices(row_of, entries, "the array of rows"));
    KRILL_TRY(krill_check_indices(columns, entries, "the array of columns"));
    KRILL_TRY(krill_stage_indices(context, row_of, entries, base, staged_rows));
    KRILL_TRY(krill_stage_indices(context, columns, entries, base, staged_columns));
    return krill_check_coordinates(context, rows, cols, entries, *staged_rows, *staged_columns);
}

krill_status krill_list_marked_rows(krill_context *context, const krill_csr *pattern,
                                    int32_t *marks, int32_t **list, krill_csr *listed) {
    krill_backend *backend = context->backend;
    const int64_t rows = pattern->rows;
    backend->runtime.zero(backend, marks + rows, sizeof *marks);
    KRILL_TRY(krill_run_scan(context, KRILL_INT32, rows + 1, false, marks, marks));
    KRILL_TRY(krill_fetch_index(context, (krill_indices){marks, false, 0}, rows, &listed->rows));
    *list = krill_keep(context, listed->rows, sizeof **list);
    listed->row_start = krill_new_indices(context, listed->rows + 1, true, KRILL_BLOCK_KEPT);
    int64_t *start = listed->row_start.data;
    if (!*list || !start) return KRILL_ERROR_MEMORY;
    backend->halo->list_marked(backend, rows, &(krill_list_marked_args){marks, *list});
    backend->halo->measure_rows(backend, listed->rows,
                                &(krill_measure_rows_args){{pattern->row_start, *list, 0}, start});
    return krill_starts_from_lengths(krill_own_scratch(context), listed->rows, start,
                                     &listed->entries);
}
