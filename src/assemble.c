#include "src/assemble.h"

#include "src/array.h"
#include "src/convert.h"
#include "src/coosort.h"
#include "src/error.h"
#include "src/inspect.h"
#include "src/scan.h"
#include "src/strided.h"

#include <inttypes.h>

static krill_status check_dimensions(int64_t rows, int64_t cols) {
    KRILL_TRY(krill_check_size(rows, "the number of rows"));
    KRILL_TRY(krill_check_size(cols, "the number of columns"));
    if (rows >= INT32_MAX || cols >= INT32_MAX)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                          "the matrix is %" PRId64 " by %" PRId64 ", past the limit of %" PRId32
                          " rows and columns",
                          rows, cols, INT32_MAX - 1);
    return KRILL_SUCCESS;
}

static krill_status allocate(krill_context *context, int64_t rows, int64_t cols, int64_t entries,
                             bool reordered, krill_assembly *assembly) {
    *assembly = (krill_assembly){.pattern = {.rows = rows, .cols = cols, .entries = entries},
                                 .given = entries};
    krill_csr *pattern = &assembly->pattern;
    pattern->row_start = krill_new_indices(context, rows + 1, true, KRILL_BLOCK_KEPT);
    pattern->columns = krill_new_indices(context, entries, false, KRILL_BLOCK_KEPT);
    if (reordered)
        assembly->source =
            krill_new_indices(context, entries, entries > INT32_MAX, KRILL_BLOCK_KEPT);
    const bool allocated =
        pattern->row_start.data && pattern->columns.data && (!reordered || assembly->source.data);
    return allocated ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

/* Sorts the columns and `row_of`, a borrowed array, and takes the row starts from the result. */
static krill_status sort_entries(krill_context *context, krill_indices row_of,
                                 krill_assembly *assembly) {
    const krill_csr *pattern = &assembly->pattern;
    const krill_coordinates entries = {pattern->entries, pattern->rows, pattern->cols, row_of,
                                       pattern->columns};
    krill_copy_indices(context, entries.count, KRILL_IDENTITY, KRILL_IDENTITY, assembly->source);
    KRILL_TRY(krill_run_coosort(context, &entries, assembly->source));
    krill_compress_rows(context, pattern->rows, entries.count, row_of, pattern->row_start);
    krill_give_back(context, row_of.data);
    return KRILL_SUCCESS;
}

size_t krill_number_groups_room(krill_context *context, int64_t entries) {
    return krill_scan_integers_room(context, entries + 1, true, false);
}

krill_status krill_number_groups(krill_scratch scratch, int64_t entries, int64_t *position,
                                 int64_t *groups) {
    krill_context *context = scratch.context;
    context->backend->runtime.zero(context->backend, position + entries, sizeof *position);
    const krill_scan_integers_args args = {.from = position, .to = position, .wide = true};
    KRILL_TRY(krill_scan_integers(scratch, entries + 1, args));
    return krill_fetch(context, groups, position + entries, sizeof *groups);
}

size_t krill_add_up_groups_room(int32_t type, int64_t entries) {
    return krill_room_for(entries / KRILL_GROUP_CHUNK, (size_t)krill_type_size(type));
}

krill_status krill_add_up_groups(krill_scratch scratch, int32_t type, int64_t entries,
                                 int64_t groups, const krill_sum_groups_args *terms) {
    krill_backend *backend = scratch.context->backend;
    const krill_assemble_value_kernels *kernels = &backend->assemble_values[type];
    if (entries - groups + 1 < KRILL_GROUP_CHUNK) {
        kernels->sum_groups(backend, groups, terms);
        return KRILL_SUCCESS;
    }
    const int64_t chunks = entries / KRILL_GROUP_CHUNK;
    const krill_sum_group_chunks_args args = {
        *terms, groups, krill_take(&scratch, chunks, (size_t)krill_type_size(type))};
    if (!args.chunk_sums) return KRILL_ERROR_MEMORY;
    kernels->sum_group_chunks(backend, chunks, &args);
    kernels->sum_chunked_groups(backend, groups, &args);
    krill_put_back(&scratch, args.chunk_sums);
    return KRILL_SUCCESS;
}

/* Leaves one entry for each group of duplicates in sorted rows. */
static krill_status merge_duplicates(krill_context *context, krill_assembly *assembly) {
    krill_backend *backend = context->backend;
    krill_csr *pattern = &assembly->pattern;
    const int64_t entries = pattern->entries;
    int64_t *position = krill_borrow(context, entries + 1, sizeof *position);
    if (!position) return KRILL_ERROR_MEMORY;
    backend->assemble.mark_new_columns(backend, entries,
                                       &(krill_mark_new_columns_args){*pattern, position});
    int64_t groups = 0;
    KRILL_TRY(krill_number_groups(krill_own_scratch(context), entries, position, &groups));

    if (groups < entries) {
        const krill_indices merged = krill_new_indices(context, groups, false, KRILL_BLOCK_KEPT);
        assembly->group_start = krill_keep(context, groups + 1, sizeof *assembly->group_start);
        if (!merged.data || !assembly->group_start) return KRILL_ERROR_MEMORY;
        backend->assemble.merge_columns(backend, entries + 1,
                                        &(krill_merge_columns_args){entries, position,
                                                                    pattern->columns, merged,
                                                                    assembly->group_start});
        krill_copy_indices(context, pattern->rows + 1, (krill_indices){position, true, 0},
                           pattern->row_start, pattern->row_start);
        krill_give_back(context, pattern->columns.data);
        pattern->columns = merged;
        pattern->entries = groups;
    }
    krill_give_back(context, position);
    return krill_longest_row(context, pattern, &assembly->longest_row);
}

krill_status krill_assemble_csr(krill_context *context, int64_t rows, int64_t cols,
                                const krill_array *row_start, const krill_array *columns,
                                int32_t base, krill_assembly *assembly) {
    krill_csr given;
    krill_row_facts facts;
    KRILL_TRY(check_dimensions(rows, cols));
    KRILL_TRY(krill_take_csr(context, rows, cols, row_start, columns, base, &given, &facts));
    KRILL_TRY(allocate(context, rows, cols, given.entries, facts.any_disorder, assembly));
    const krill_csr *pattern = &assembly->pattern;
    assembly->longest_row = facts.longest;
    krill_copy_indices(context, rows + 1, given.row_start, KRILL_IDENTITY, pattern->row_start);

    if (facts.any_disorder)
        KRILL_TRY(krill_order_columns(krill_own_scratch(context), &given, facts.longest,
                                      pattern->columns, assembly->source));
    else
        krill_copy_indices(context, given.entries, given.columns, KRILL_IDENTITY, pattern->columns);
    krill_give_back(context, given.row_start.data);
    krill_give_back(context, given.columns.data);
    return facts.any_disorder || facts.any_repeat ? merge_duplicates(context, assembly)
                                                  : KRILL_SUCCESS;
}

krill_status krill_assemble_coo(krill_context *context, int64_t rows, int64_t cols, int64_t entries,
                                const krill_array *row_of, const krill_array *columns, int32_t base,
                                krill_assembly *assembly) {
    krill_indices given_rows;
    krill_indices given_columns;
    KRILL_TRY(check_dimensions(rows, cols));
    KRILL_TRY(krill_check_size(entries, "the number of entries"));
    KRILL_TRY(krill_check_indices(row_of, entries, "the array of rows"));
    KRILL_TRY(krill_check_indices(columns, entries, "the array of columns"));
    KRILL_TRY(krill_stage_indices(context, row_of, entries, base, &given_rows));
    KRILL_TRY(krill_stage_indices(context, columns, entries, base, &given_columns));
    KRILL_TRY(krill_check_coordinates(context, rows, cols, entries, given_rows, given_columns));

    KRILL_TRY(allocate(context, rows, cols, entries, true, assembly));
    const krill_indices own_rows = krill_new_indices(context, entries, false, KRILL_BLOCK_BORROWED);
    if (!own_rows.data) return KRILL_ERROR_MEMORY;
    krill_copy_indices(context, entries, given_rows, KRILL_IDENTITY, own_rows);
    krill_copy_indices(context, entries, given_columns, KRILL_IDENTITY, assembly->pattern.columns);
    krill_give_back(context, given_rows.data);
    krill_give_back(context, given_columns.data);
    KRILL_TRY(sort_entries(context, own_rows, assembly));
    return merge_duplicates(context, assembly);
}

krill_status krill_assemble_values(krill_context *context, const krill_assembly *assembly,
                                   const krill_array *values, const void **assembled) {
    void *given = NULL;
    KRILL_TRY(krill_stage(context, values, assembly->given, KRILL_STAGE_CONTENTS, &given));
    *assembled = given;
    if (!assembly->source.data && !assembly->group_start) return KRILL_SUCCESS;

    const int64_t entries = assembly->pattern.entries;
    void *summed = krill_borrow(context, entries, (size_t)krill_type_size(values->type));
    if (!summed) return KRILL_ERROR_MEMORY;
    *assembled = summed;
    return krill_add_up_groups(
        krill_own_scratch(context), values->type, assembly->given, entries,
        &(krill_sum_groups_args){assembly->group_start, assembly->source, given, summed});
}
