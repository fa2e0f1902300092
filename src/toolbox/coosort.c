/* The public sorts, and the sum of duplicates. */
#include "src/matrix/coosort.h"

#include "src/matrix/assemble.h"
#include "src/matrix/inspect.h"
#include "src/matrix/matrix.h"
#include "src/runtime/call.h"
#include "src/runtime/gather.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"

#include <krill/sort.h>

#include <inttypes.h>

#define COMPRESSED_FORMATS (KRILL_FORMAT(KRILL_CSR) | KRILL_FORMAT(KRILL_CSC))
#define SORTED_FORMATS (COMPRESSED_FORMATS | KRILL_FORMAT(KRILL_COO))

static const char matrix_name[] = "the matrix";

/* An array that moves with the entries. Its type is KRILL_NO_TYPE if it is absent. */
typedef struct companion {
    void *data;
    int32_t type;
} companion;

enum { VALUES, PERMUTATION, COMPANIONS };

typedef struct sort_job {
    krill_scratch scratch;
    krill_staged matrix; /* COO or CSR, so perhaps the caller's transposed */
    companion moved[COMPANIONS];
    int64_t longest; /* no row of CSR is longer */
} sort_job;

static size_t larger_size(size_t a, size_t b) {
    return a > b ? a : b;
}

static krill_coordinates coordinates_of(const krill_staged *matrix) {
    return (krill_coordinates){matrix->entries, matrix->rows, matrix->cols, matrix->row,
                               matrix->column};
}

/* The size of an element of the array through which every other one passes. */
static size_t spare_size(const krill_staged *matrix) {
    return matrix->type == KRILL_COMPLEX128 ? 2 * sizeof(double) : sizeof(int64_t);
}

/* What sort_entries or merge_entries takes, whichever is more. */
static krill_status count_scratch(krill_context *context, const krill_matrix *matrix,
                                  size_t *bytes) {
    const int64_t count = matrix->entries;
    if (count > INT64_MAX / 128)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE, "%" PRId64 " entries are too many to sort", count);
    const krill_staged sizes = {.format = matrix->format,
                                .type = matrix->values.type,
                                .rows = matrix->rows,
                                .cols = matrix->cols,
                                .entries = count,
                                .block = 1};
    const bool wide = count > INT32_MAX;
    const size_t spare = krill_room_for(count, spare_size(&sizes));
    size_t sorting = spare + krill_room_for(count, krill_index_size(wide));
    if (sizes.format == KRILL_COO) {
        const krill_coordinates entries = coordinates_of(&sizes);
        sorting = larger_size(sorting + krill_sort_coordinates_room(context, &entries, wide),
                              krill_sort_coordinates_room(context, &entries, true));
    } else {
        const krill_csr pattern = krill_compressed(&sizes);
        sorting += krill_order_columns_room(context, &pattern, wide);
    }
    const size_t merging = spare + 3 * krill_room_for(count + 1, sizeof(int64_t)) +
                           larger_size(krill_starts_from_lengths_room(context, count),
                                       krill_add_up_groups_room(sizes.type, count));
    *bytes = krill_room_for(0, 0) + larger_size(sorting, merging);
    return KRILL_SUCCESS;
}

static krill_status sort_scratch(krill_context *context, const krill_matrix *matrix,
                                 int64_t *bytes) {
    if (!bytes) return KRILL_FAIL(KRILL_ERROR_NULL, "the place for the bytes is null");
    KRILL_TRY(krill_check_matrix(matrix, SORTED_FORMATS, false, matrix_name));
    size_t needed = 0;
    KRILL_TRY(count_scratch(context, matrix, &needed));
    *bytes = (int64_t)needed;
    return KRILL_SUCCESS;
}

krill_status krill_sort_scratch(krill_context *context, const krill_matrix *matrix,
                                int64_t *bytes) {
    KRILL_TRY(
        krill_begin_call(context, "sort_scratch(%s)", krill_shown_matrix(context, matrix).text));
    return krill_end_call(context, sort_scratch(context, matrix, bytes));
}

static krill_status accept_scratch(krill_context *context, const krill_matrix *matrix,
                                   const krill_array *given, krill_scratch *scratch) {
    *scratch = krill_own_scratch(context);
    if (given->type == KRILL_NO_TYPE) return KRILL_SUCCESS;
    size_t bytes = 0;
    KRILL_TRY(count_scratch(context, matrix, &bytes));
    const int64_t count = (int64_t)bytes / krill_type_size(given->type);
    KRILL_TRY(krill_check_numbers(given, count, "the scratch"));
    if (!krill_is_contiguous(given, count))
        return KRILL_FAIL(KRILL_ERROR_LENGTH, "the scratch has gaps between its elements");
    krill_side *side = NULL;
    KRILL_TRY(krill_side_of(context, given->data, &side));
    if (&side->backend != context->backend)
        return KRILL_FAIL(KRILL_ERROR_VALUE, "the scratch must be in %s memory, where the work is",
                          side == &context->host ? "device" : "host");
    *scratch = krill_callers_scratch(context, given->data, bytes);
    return KRILL_SUCCESS;
}

/* Checks and stages everything. A call that `merges` changes the starts too, and waits. */
static krill_status begin_job(krill_context *context, const krill_matrix *matrix, uint32_t formats,
                              const krill_array *permutation, const krill_array *scratch,
                              bool merges, sort_job *job) {
    KRILL_TRY(krill_check_matrix(matrix, formats, false, matrix_name));
    const bool permutes = permutation->type != KRILL_NO_TYPE;
    if (permutes) KRILL_TRY(krill_check_indices(permutation, matrix->entries, "the permutation"));
    KRILL_TRY(accept_scratch(context, matrix, scratch, &job->scratch));

    krill_staged *staged = &job->matrix;
    KRILL_TRY(krill_stage_matrix(context, matrix, merges ? KRILL_CHANGE : KRILL_READ, KRILL_CHANGE,
                                 KRILL_CHANGE, staged));
    job->moved[VALUES] = (companion){staged->values, staged->type};
    job->moved[PERMUTATION] = (companion){NULL, permutation->type};
    if (permutes)
        KRILL_TRY(krill_stage_output(context, permutation, matrix->entries, KRILL_STAGE_CONTENTS,
                                     &job->moved[PERMUTATION].data));

    job->longest = matrix->entries;
    const bool checks = krill_should_check(context, merges);
    if (checks) KRILL_TRY(krill_validate_indices(context, staged, matrix_name));
    if (staged->format == KRILL_COO) return KRILL_SUCCESS;
    if (staged->format == KRILL_CSC) *staged = krill_transposed(*staged);
    if (!checks && !merges) return KRILL_SUCCESS;
    const krill_csr pattern = krill_compressed(staged);
    return krill_longest_row(context, &pattern, &job->longest);
}

static void copy_elements(krill_context *context, void *to, const void *from, int64_t count,
                          size_t size) {
    context->backend->runtime.copy(context->backend, to, from, (size_t)count * size);
}

/* A lone companion of up to 8 bytes can travel through the sort itself. Returns it, or null. */
static const companion *passenger_of(const sort_job *job) {
    const companion *values = &job->moved[VALUES];
    const companion *permutation = &job->moved[PERMUTATION];
    if ((values->type == KRILL_NO_TYPE) == (permutation->type == KRILL_NO_TYPE)) return NULL;
    if (values->type == KRILL_NO_TYPE) return permutation;
    return values->type == KRILL_COMPLEX128 ? NULL : values;
}

/* Takes all its memory before it writes, so that a failure leaves the matrix whole. */
static krill_status sort_entries(const sort_job *job) {
    krill_scratch scratch = job->scratch;
    krill_context *context = scratch.context;
    const krill_staged *matrix = &job->matrix;
    const krill_coordinates entries = coordinates_of(matrix);
    const int64_t count = entries.count;
    const companion *passenger = passenger_of(job);
    if (matrix->format == KRILL_COO && passenger)
        return krill_sort_coordinates(
            scratch, &entries,
            (krill_indices){passenger->data, krill_type_size(passenger->type) == 8, 0});

    const krill_indices source = krill_take_indices(&scratch, count, count > INT32_MAX);
    void *spare = krill_take(&scratch, count, spare_size(matrix));
    if (!source.data || !spare) return KRILL_ERROR_MEMORY;
    if (matrix->format == KRILL_COO) {
        krill_copy_indices(context, count, KRILL_IDENTITY, KRILL_IDENTITY, source);
        KRILL_TRY(krill_sort_coordinates(scratch, &entries, source));
    } else {
        const krill_csr pattern = krill_compressed(matrix);
        const krill_indices sorted = {spare, pattern.columns.wide, pattern.columns.base};
        KRILL_TRY(krill_order_columns(scratch, &pattern, job->longest, sorted, source));
        copy_elements(context, pattern.columns.data, spare, count, krill_index_size(sorted.wide));
    }
    for (const companion *c = job->moved; c < job->moved + COMPANIONS; c++) {
        if (c->type == KRILL_NO_TYPE) continue;
        krill_gather_elements(context, c->type, count, source, c->data, spare);
        copy_elements(context, c->data, spare, count, (size_t)krill_type_size(c->type));
    }
    krill_put_back(&scratch, source.data);
    krill_put_back(&scratch, spare);
    return KRILL_SUCCESS;
}

static krill_status coosort(krill_context *context, int32_t order, const krill_matrix *matrix,
                            const krill_array *permutation, const krill_array *scratch) {
    if (order != KRILL_ROW_MAJOR && order != KRILL_COLUMN_MAJOR)
        return KRILL_FAIL(KRILL_ERROR_OPTION, "the order is unknown; the choices are row, column");
    sort_job job;
    KRILL_TRY(
        begin_job(context, matrix, KRILL_FORMAT(KRILL_COO), permutation, scratch, false, &job));
    if (order == KRILL_COLUMN_MAJOR) job.matrix = krill_transposed(job.matrix);
    return sort_entries(&job);
}

krill_status krill_coosort(krill_context *context, int32_t order, const krill_matrix *matrix,
                           krill_array permutation, krill_array scratch) {
    KRILL_TRY(krill_begin_call(context, "coosort(%" PRId32 ", %s, %s, %s)", order,
                               krill_shown_matrix(context, matrix).text,
                               krill_shown(context, &permutation).text,
                               krill_shown(context, &scratch).text));
    return krill_end_call(context, coosort(context, order, matrix, &permutation, &scratch));
}

krill_status krill_sort_columns(krill_context *context, const krill_matrix *matrix,
                                krill_array permutation, krill_array scratch) {
    KRILL_TRY(krill_begin_call(
        context, "sort_columns(%s, %s, %s)", krill_shown_matrix(context, matrix).text,
        krill_shown(context, &permutation).text, krill_shown(context, &scratch).text));
    sort_job job;
    const krill_status status =
        begin_job(context, matrix, COMPRESSED_FORMATS, &permutation, &scratch, false, &job);
    return krill_end_call(context, status == KRILL_SUCCESS ? sort_entries(&job) : status);
}

/* Leaves one entry for each group of duplicates in a sorted matrix. */
static krill_status merge_entries(const sort_job *job, int64_t *groups) {
    krill_scratch scratch = job->scratch;
    krill_context *context = scratch.context;
    krill_backend *backend = context->backend;
    const krill_staged *matrix = &job->matrix;
    const int64_t count = matrix->entries;
    int64_t *position = krill_take(&scratch, count + 1, sizeof *position);
    if (!position) return KRILL_ERROR_MEMORY;
    if (matrix->format == KRILL_COO)
        backend->assemble->mark_new_coordinates(
            backend, count,
            &(krill_mark_new_coordinates_args){matrix->row, matrix->column, position});
    else
        backend->assemble->mark_new_columns(
            backend, count, &(krill_mark_new_columns_args){krill_compressed(matrix), position});
    KRILL_TRY(krill_starts_from_lengths(scratch, count, position, groups));
    if (*groups == count) return KRILL_SUCCESS;

    krill_merge_columns_args merge = {.entries = count, .position = position};
    merge.group_start = krill_take(&scratch, count + 1, sizeof *merge.group_start);
    merge.merged = krill_take_indices(&scratch, count, true);
    void *sums = krill_take(&scratch, count, spare_size(matrix));
    if (!merge.group_start || !merge.merged.data || !sums) return KRILL_ERROR_MEMORY;
    merge.columns = matrix->column;
    backend->assemble->merge_columns(backend, count + 1, &merge);
    if (matrix->type != KRILL_NO_TYPE) {
        KRILL_TRY(krill_add_up_groups(
            scratch, matrix->type, count, *groups,
            &(krill_sum_groups_args){
                merge.group_start, KRILL_IDENTITY, {.of = {matrix->values}}, sums}));
        copy_elements(context, matrix->values, sums, *groups,
                      (size_t)krill_type_size(matrix->type));
    }
    krill_copy_indices(context, *groups, merge.merged, KRILL_IDENTITY, matrix->column);
    if (matrix->format == KRILL_COO) {
        krill_copy_indices(context, *groups, matrix->row,
                           (krill_indices){merge.group_start, true, 0}, merge.merged);
        krill_copy_indices(context, *groups, merge.merged, KRILL_IDENTITY, matrix->row);
    } else {
        krill_copy_indices(context, matrix->rows + 1, (krill_indices){position, true, 0},
                           matrix->row, matrix->row);
    }
    return KRILL_SUCCESS;
}

static krill_status sum_duplicates(krill_context *context, const krill_matrix *matrix,
                                   const krill_array *scratch, int64_t *groups) {
    const krill_array no_permutation = krill_no_array();
    sort_job job;
    KRILL_TRY(begin_job(context, matrix, SORTED_FORMATS, &no_permutation, scratch, true, &job));
    KRILL_TRY(sort_entries(&job));
    return merge_entries(&job, groups);
}

krill_status krill_sum_duplicates(krill_context *context, const krill_matrix *matrix,
                                  int64_t *entries, krill_array scratch) {
    KRILL_TRY(krill_begin_call(context, "sum_duplicates(%s, %s)",
                               krill_shown_matrix(context, matrix).text,
                               krill_shown(context, &scratch).text));
    if (!entries)
        return krill_end_call(
            context, KRILL_FAIL(KRILL_ERROR_NULL, "the place for the number of entries is null"));
    int64_t groups = 0;
    KRILL_TRY(krill_end_call(context, sum_duplicates(context, matrix, &scratch, &groups)));
    *entries = groups;
    return KRILL_SUCCESS;
}

static krill_status identity(krill_context *context, int64_t n, int32_t base,
                             const krill_array *permutation) {
    KRILL_TRY(krill_check_base(base));
    KRILL_TRY(krill_check_size(n, "n"));
    KRILL_TRY(krill_check_indices(permutation, n, "the permutation"));
    krill_indices to = {NULL, permutation->type == KRILL_INT64, base};
    if (!to.wide && n - 1 + base > INT32_MAX)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                          "the permutation is int32, and %" PRId64 " is too large for that",
                          n - 1 + base);
    KRILL_TRY(krill_stage_output(context, permutation, n, KRILL_STAGE_ROOM, &to.data));
    krill_copy_indices(context, n, KRILL_IDENTITY, KRILL_IDENTITY, to);
    return KRILL_SUCCESS;
}

krill_status krill_identity_permutation(krill_context *context, int64_t n, int32_t base,
                                        krill_array permutation) {
    KRILL_TRY(krill_begin_call(context, "identity_permutation(%" PRId64 ", %" PRId32 ", %s)", n,
                               base, krill_shown(context, &permutation).text));
    return krill_end_call(context, identity(context, n, base, &permutation));
}
