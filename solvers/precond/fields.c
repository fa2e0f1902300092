#include "solvers/precond/fields.h"
#include "src/matrix/assemble.h"
#include "src/runtime/array.h"
#include "src/runtime/error.h"
#include "src/runtime/strided.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static krill_status make_room(int64_t count, size_t size, void *data) {
    void *room = calloc((size_t)count + 1, size);
    memcpy(data, (const void *)&room, sizeof room);
    return room ? KRILL_SUCCESS
                : KRILL_FAIL(KRILL_ERROR_MEMORY, "out of host memory for a copy of the fields");
}

static krill_status borrow_integers(krill_context *context, const krill_array *array, int64_t count,
                                    const char *name, int64_t **numbers) {
    KRILL_TRY(krill_check_indices(array, count, name));
    *numbers = krill_borrow_on_host(context, count, sizeof **numbers);
    return *numbers ? krill_fetch_integers(context, count, array, *numbers) : KRILL_ERROR_MEMORY;
}

krill_status krill_copy_labels(krill_context *context, int64_t rows, const krill_array *labels,
                               krill_fields *fields) {
    KRILL_TRY(krill_check_dimensions(rows, rows));
    if (rows == 0) return KRILL_SUCCESS;
    int64_t *given = NULL;
    KRILL_TRY(borrow_integers(context, labels, rows, "the array of fields", &given));
    KRILL_TRY(make_room(rows, sizeof *fields->labels, (void *)&fields->labels));
    fields->rows = rows;
    for (int64_t row = 0; row < rows; row++) {
        const int64_t base = context->options.base;
        if (given[row] < 1 || given[row] > KRILL_MOST_FIELDS)
            return KRILL_FAIL(KRILL_ERROR_INDEX,
                              "the field of row %" PRId64 " (counted from %" PRId64 ") is %" PRId64
                              ", but fields are numbered from 1 to %d",
                              row + base, base, given[row], KRILL_MOST_FIELDS);
        fields->labels[row] = (int32_t)given[row];
    }
    return KRILL_SUCCESS;
}

krill_status krill_copy_field_sizes(krill_context *context, int64_t count, const krill_array *sizes,
                                    krill_fields *fields) {
    if (count < 0 || count > KRILL_MOST_FIELDS)
        return KRILL_FAIL(KRILL_ERROR_SIZE, "there may be up to %d fields, not %" PRId64,
                          KRILL_MOST_FIELDS, count);
    if (count == 0) return KRILL_SUCCESS;
    int64_t *given = NULL, rows = 0;
    KRILL_TRY(borrow_integers(context, sizes, count, "the array of the fields' sizes", &given));
    for (int32_t f = 0; f < count; f++) {
        KRILL_TRY(krill_check_size(given[f], "the size of a field"));
        rows += given[f];
        KRILL_TRY(krill_check_dimensions(rows, rows));
    }
    KRILL_TRY(make_room(rows, sizeof *fields->labels, (void *)&fields->labels));
    for (int32_t f = 0; f < count; f++)
        for (int64_t k = 0; k < given[f]; k++) fields->labels[fields->rows++] = f + 1;
    return KRILL_SUCCESS;
}

static krill_status copy_schur_pattern(krill_context *context, const krill_array *row_start,
                                       const krill_array *columns, krill_given_schur *schur) {
    KRILL_TRY(
        krill_check_indices(row_start, schur->rows + 1, "the Schur matrix's array of row starts"));
    KRILL_TRY(make_room(schur->rows + 1, sizeof(int64_t), (void *)&schur->row_start));
    KRILL_TRY(krill_fetch_integers(context, schur->rows + 1, row_start, schur->row_start));
    const int64_t first = schur->row_start[0], end = schur->row_start[schur->rows];
    if (first < 0 || first > 1)
        return KRILL_FAIL(KRILL_ERROR_INDEX,
                          "the Schur matrix's first row start is %" PRId64 ", but must be the base",
                          first);
    for (int64_t row = 0; row < schur->rows; row++)
        if (schur->row_start[row + 1] < schur->row_start[row])
            return KRILL_FAIL(KRILL_ERROR_INDEX,
                              "the Schur matrix's row starts fall at row %" PRId64, row + first);
    schur->entries = end - first;
    KRILL_TRY(krill_check_size(schur->entries, "the number of entries in the Schur matrix"));
    KRILL_TRY(krill_check_indices(columns, schur->entries, "the Schur matrix's array of columns"));
    KRILL_TRY(make_room(schur->entries, sizeof(int64_t), (void *)&schur->columns));
    return krill_fetch_integers(context, schur->entries, columns, schur->columns);
}

krill_status krill_copy_schur(krill_context *context, int64_t rows, const krill_array *row_start,
                              const krill_array *columns, const krill_array *values,
                              krill_fields *fields) {
    krill_given_schur *schur = &fields->schur;
    KRILL_TRY(krill_check_dimensions(rows, rows));
    if (rows == 0) return KRILL_SUCCESS;
    *schur = (krill_given_schur){.rows = rows, .type = values->type};
    KRILL_TRY(copy_schur_pattern(context, row_start, columns, schur));
    KRILL_TRY(krill_check_values(values, schur->entries, "the Schur matrix's array of values"));
    KRILL_TRY(
        make_room(schur->entries, (size_t)krill_type_size(schur->type), (void *)&schur->values));
    const krill_array copy = krill_array_of(schur->values, schur->type, schur->entries);
    KRILL_TRY(krill_transfer(context, schur->entries, values, &copy));
    return krill_wait(context);
}

bool krill_same_schur_pattern(const krill_given_schur *a, const krill_given_schur *b) {
    if (!a->row_start || !b->row_start) return a->row_start == b->row_start;
    return a->rows == b->rows && a->entries == b->entries && a->type == b->type &&
           memcmp(a->row_start, b->row_start, (size_t)(a->rows + 1) * sizeof(int64_t)) == 0 &&
           memcmp(a->columns, b->columns, (size_t)a->entries * sizeof(int64_t)) == 0;
}

void krill_forget_fields(krill_fields *fields) {
    free(fields->labels);
    free(fields->schur.row_start);
    free(fields->schur.columns);
    free(fields->schur.values);
    *fields = (krill_fields){.serial = fields->serial + 1};
}
