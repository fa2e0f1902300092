#include "src/matrix/assemble.h"

#include "src/matrix/coosort.h"
#include "src/matrix/inspect.h"
#include "src/runtime/array.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"
#include "src/runtime/strided.h"

#include <inttypes.h>

krill_status krill_check_dimensions(int64_t rows, int64_t cols) {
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
                                 .parts = {1, {entries}, {"the array of values"}, false},
                                 .terms = entries};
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

size_t krill_add_up_groups_room(int32_t type, int64_t entries) {
    return krill_room_for(entries / KRILL_GROUP_CHUNK, (size_t)krill_type_size(type));
}

krill_status krill_add_up_groups(krill_scratch scratch, int32_t type, int64_t entries,
                                 int64_t groups, const krill_sum_groups_args *terms) {
    krill_backend *backend = scratch.context->backend;
    const krill_assemble_values_kernels *kernels = &backend->assemble_values[type];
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

krill_status krill_merge_duplicates(krill_context *context, krill_assembly *assembly) {
    krill_backend *backend = context->backend;
    krill_csr *pattern = &assembly->pattern;
    const int64_t entries = pattern->entries;
    int64_t *position = krill_borrow(context, entries + 1, sizeof *position);
    if (!position) return KRILL_ERROR_MEMORY;
    backend->assemble->mark_new_columns(backend, entries,
                                        &(krill_mark_new_columns_args){*pattern, position});
    int64_t groups = 0;
    KRILL_TRY(krill_starts_from_lengths(krill_own_scratch(context), entries, position, &groups));

    if (groups < entries) {
        const krill_indices merged = krill_new_indices(context, groups, false, KRILL_BLOCK_KEPT);
        assembly->group_start = krill_keep(context, groups + 1, sizeof *assembly->group_start);
        if (!merged.data || !assembly->group_start) return KRILL_ERROR_MEMORY;
        backend->assemble->merge_columns(backend, entries + 1,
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

krill_status krill_begin_assembly(krill_context *context, const krill_csr *given, int64_t cols,
                                  int64_t longest_row, bool reorders, krill_assembly *assembly) {
    KRILL_TRY(allocate(context, given->rows, cols, given->entries, reorders, assembly));
    assembly->longest_row = longest_row;
    assembly->keeps_rows = true;
    krill_copy_indices(context, given->rows + 1, given->row_start, KRILL_IDENTITY,
                       assembly->pattern.row_start);
    return KRILL_SUCCESS;
}

krill_status krill_assemble_rows(krill_context *context, const krill_csr *given,
                                 const krill_row_facts *facts, krill_assembly *assembly) {
    KRILL_TRY(krill_begin_assembly(context, given, given->cols, facts->longest, facts->any_disorder,
                                   assembly));
    const krill_csr *pattern = &assembly->pattern;
    if (facts->any_disorder)
        KRILL_TRY(krill_order_columns(krill_own_scratch(context), given, facts->longest,
                                      pattern->columns, assembly->source));
    else
        krill_copy_indices(context, given->entries, given->columns, KRILL_IDENTITY,
                           pattern->columns);
    krill_give_back(context, given->row_start.data);
    krill_give_back(context, given->columns.data);
    return facts->any_disorder || facts->any_repeat ? krill_merge_duplicates(context, assembly)
                                                    : KRILL_SUCCESS;
}

krill_status krill_locate(krill_context *context, krill_locate_args *args, krill_judge *judge) {
    const int64_t rows = args->shape.rows;
    args->maxima = judge ? krill_zeroed_maxima(context) : NULL;
    context->backend->storage->locate(context->backend,
                                      judge && rows > args->values ? rows : args->values, args);
    if (judge) KRILL_TRY(judge(context, args));
    for (int32_t pair = 0; pair < 2; pair++) {
        krill_give_back(context, args->first[pair].data);
        krill_give_back(context, args->second[pair].data);
    }
    return KRILL_SUCCESS;
}

krill_status krill_assemble_located(krill_context *context, krill_locate_args *args,
                                    krill_judge *judge, krill_assembly *assembly) {
    const int64_t rows = args->shape.rows, cols = args->cols;
    const int64_t count = args->mirrored ? 2 * args->values : args->values;
    krill_csr *pattern = &assembly->pattern;
    KRILL_TRY(allocate(context, rows, cols, count, true, assembly));
    args->row_of = krill_new_indices(context, count, false, KRILL_BLOCK_BORROWED);
    if (!args->row_of.data) return KRILL_ERROR_MEMORY;
    args->columns = pattern->columns;
    args->source = assembly->source;
    args->nowhere = rows;
    KRILL_TRY(krill_locate(context, args, judge));

    /* What belongs nowhere sorts to the end, and is left there. */
    const krill_coordinates entries = {count, judge ? rows + 1 : rows, cols, args->row_of,
                                       pattern->columns};
    KRILL_TRY(krill_run_coosort(context, &entries, assembly->source));
    krill_compress_rows(context, rows, count, args->row_of, pattern->row_start);
    krill_give_back(context, args->row_of.data);
    if (judge) KRILL_TRY(krill_fetch_index(context, pattern->row_start, rows, &pattern->entries));
    assembly->terms = pattern->entries;
    return krill_merge_duplicates(context, assembly);
}

static krill_status assemble_coordinates(krill_context *context, int64_t rows, int64_t cols,
                                         int64_t entries, krill_indices row_of,
                                         krill_indices columns, krill_assembly *assembly) {
    krill_locate_args args = {
        .shape = {.form = KRILL_AS_COORDINATES, .rows = rows, .count = entries, .block = 1},
        .first = {row_of},
        .second = {columns},
        .values = entries,
        .cols = cols};
    return krill_assemble_located(context, &args, NULL, assembly);
}

krill_status krill_assemble_csr(krill_context *context, int64_t rows, int64_t cols,
                                const krill_array *row_start, const krill_array *columns,
                                int32_t base, krill_assembly *assembly) {
    krill_csr given;
    krill_row_facts facts;
    KRILL_TRY(krill_check_dimensions(rows, cols));
    KRILL_TRY(krill_take_csr(context, rows, cols, row_start, columns, base, &given, &facts));
    return krill_assemble_rows(context, &given, &facts, assembly);
}

krill_status krill_assemble_coo(krill_context *context, int64_t rows, int64_t cols, int64_t entries,
                                const krill_array *row_of, const krill_array *columns, int32_t base,
                                krill_assembly *assembly) {
    krill_indices staged[2];
    KRILL_TRY(krill_check_dimensions(rows, cols));
    KRILL_TRY(krill_take_coordinates(context, rows, cols, entries, row_of, columns, base,
                                     &staged[0], &staged[1]));
    return assemble_coordinates(context, rows, cols, entries, staged[0], staged[1], assembly);
}

krill_status krill_assemble_staged(krill_context *context, krill_staged given, bool transposed,
                                   const char *name, krill_assembly *assembly) {
    krill_row_facts facts;
    KRILL_TRY(krill_examine_indices(context, &given, name, &facts));
    if (transposed) given = krill_transposed(given);
    KRILL_TRY(krill_check_dimensions(given.rows, given.cols));
    const krill_csr compressed = krill_compressed(&given);
    if (given.format == KRILL_CSR)
        return krill_assemble_rows(context, &compressed, &facts, assembly);
    if (given.format == KRILL_CSC) {
        given.column = krill_new_indices(context, given.entries, false, KRILL_BLOCK_BORROWED);
        if (!given.column.data) return KRILL_ERROR_MEMORY;
        krill_expand_rows(context, &compressed, given.column);
    }
    return assemble_coordinates(context, given.rows, given.cols, given.entries, given.row,
                                given.column, assembly);
}

krill_status krill_stage_parts(krill_context *context, const krill_assembly *assembly,
                               const krill_array *parts, krill_value_parts *staged) {
    const krill_parts *wanted = &assembly->parts;
    *staged = (krill_value_parts){.is_joined = wanted->count > 1 || assembly->conjugates,
                                  .negated = wanted->negated};
    int64_t end = 0;
    for (int32_t p = 0; p < KRILL_MAX_PARTS; p++) {
        void *part = NULL;
        if (p < wanted->count) {
            KRILL_TRY(
                krill_stage(context, &parts[p], wanted->length[p], KRILL_STAGE_CONTENTS, &part));
            end += wanted->length[p];
        }
        staged->of[p] = part;
        staged->end[p] = end;
    }
    return KRILL_SUCCESS;
}

krill_status krill_check_parts(const krill_assembly *assembly, int32_t type, int32_t count,
                               const krill_array *parts) {
    const krill_parts *wanted = &assembly->parts;
    if (count != wanted->count)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "the values came in %" PRId32 " arrays at set-up, but now in %" PRId32,
                          wanted->count, count);
    for (int32_t p = 0; p < count; p++)
        KRILL_TRY(krill_check_array(&parts[p], type, wanted->length[p], wanted->name[p]));
    return KRILL_SUCCESS;
}

krill_status krill_assemble_values(krill_context *context, const krill_assembly *assembly,
                                   int32_t type, const krill_array *parts, const void **assembled) {
    krill_value_parts given;
    KRILL_TRY(krill_stage_parts(context, assembly, parts, &given));
    return krill_sum_terms(context, assembly, type, &given, assembled);
}

krill_status krill_sum_terms(krill_context *context, const krill_assembly *assembly, int32_t type,
                             const krill_value_parts *given, const void **assembled) {
    *assembled = given->of[0];
    if (!assembly->source.data && !assembly->group_start) return KRILL_SUCCESS;

    const int64_t entries = assembly->pattern.entries;
    void *summed = krill_borrow(context, entries, (size_t)krill_type_size(type));
    if (!summed) return KRILL_ERROR_MEMORY;
    *assembled = summed;
    return krill_add_up_groups(
        krill_own_scratch(context), type, assembly->terms, entries,
        &(krill_sum_groups_args){assembly->group_start, assembly->source, *given, summed});
}
