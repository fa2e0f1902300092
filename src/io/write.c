#include "src/io/write.h"

#include "kernels/runtime/environment.h"
#include "src/io/elements.h"
#include "src/io/failure.h"
#include "src/runtime/array.h"
#include "src/runtime/c_locale.h"

#include <string.h>

static krill_status check_destination(const char *path, int64_t rows, int64_t cols) {
    if (!path || !*path) return KRILL_FAIL(KRILL_ERROR_NULL, "the path is null or empty");
    KRILL_TRY(krill_check_size(rows, "rows"));
    KRILL_TRY(krill_check_size(cols, "cols"));
    KRILL_TRY(krill_contents_check_dimension("number of rows", rows));
    return krill_contents_check_dimension("number of columns", cols);
}

static int64_t start_of(const krill_file_matrix *a, int64_t row) {
    return krill_view_index(a->row_start, row) - a->base;
}

static krill_status check_row_starts(const krill_file_matrix *a) {
    KRILL_TRY(krill_check_indices(a->row_start, a->rows + 1, "row_start"));
    if (krill_view_index(a->row_start, 0) != a->base)
        return KRILL_FAIL(KRILL_ERROR_INDEX,
                          "row %" PRId32 " starts at %" PRId64 " but base is %" PRId32, a->base,
                          krill_view_index(a->row_start, 0), a->base);
    for (int64_t row = 0; row < a->rows; row++)
        if (krill_view_index(a->row_start, row + 1) < krill_view_index(a->row_start, row))
            return KRILL_FAIL(KRILL_ERROR_INDEX, "row %" PRId64 " ends before it starts",
                              row + a->base);
    return KRILL_SUCCESS;
}

static krill_status check_columns(const krill_file_matrix *a) {
    KRILL_TRY(krill_check_indices(a->columns, a->entries, "columns"));
    for (int64_t row = 0; row < a->rows; row++)
        for (int64_t k = start_of(a, row); k < start_of(a, row + 1); k++) {
            const int64_t column = krill_view_index(a->columns, k);
            if (column < a->base || column >= a->cols + a->base)
                return KRILL_FAIL(KRILL_ERROR_INDEX,
                                  "row %" PRId64 " has column %" PRId64 ", outside %" PRId32
                                  " to %" PRId64,
                                  row + a->base, column, a->base, a->cols - 1 + a->base);
        }
    return KRILL_SUCCESS;
}

/* 17 digits identify a double. A float gets them too, so that it reads back alike in both types. */
static krill_status print_value(krill_output_file *output, const krill_array *values, int64_t k) {
    const double real = krill_view_part(values, k, 0);
    if (!krill_is_complex(values->type)) return krill_output_print(output, "%.17g\n", real);
    return krill_output_print(output, "%.17g %.17g\n", real, krill_view_part(values, k, 1));
}

static krill_status print_matrix(krill_output_file *output, const krill_file_matrix *a) {
    const bool sparse = a->row_start != NULL;
    KRILL_TRY(krill_output_print(output, "%%%%MatrixMarket matrix %s %s general\n",
                                 sparse ? "coordinate" : "array",
                                 krill_is_complex(a->values->type) ? "complex" : "real"));
    KRILL_TRY(krill_output_print(output, "%" PRId64 " %" PRId64, a->rows, a->cols));
    KRILL_TRY(sparse ? krill_output_print(output, " %" PRId64 "\n", a->entries)
                     : krill_output_print(output, "\n"));
    for (int64_t k = 0, row = 0; k < a->entries; k++) {
        if (sparse) {
            while (start_of(a, row + 1) <= k) row++;
            KRILL_TRY(krill_output_print(output, "%" PRId64 " %" PRId64 " ", row + 1,
                                         krill_view_index(a->columns, k) - a->base + 1));
        }
        KRILL_TRY(print_value(output, a->values, k));
    }
    return KRILL_SUCCESS;
}

krill_status krill_print_matrix(krill_output_file *output, const krill_file_matrix *a) {
    locale_t callers_locale = krill_hold_locale();
    if (!callers_locale) return KRILL_FAIL(KRILL_ERROR_MEMORY, "no memory for the C locale");
    const fenv_t callers = krill_hold_fenv();
    const krill_status status = print_matrix(output, a);
    krill_restore_fenv(&callers);
    krill_restore_locale(callers_locale);
    return status;
}

static krill_status write_matrix(const char *path, const krill_file_matrix *a) {
    KRILL_TRY(krill_check_size(a->entries, "the number of values"));
    KRILL_TRY(krill_check_values(a->values, a->entries, "values"));
    if (a->columns) KRILL_TRY(check_columns(a));
    krill_output_file output;
    krill_status status = krill_output_open(&output, path);
    if (status == KRILL_SUCCESS) status = krill_print_matrix(&output, a);
    status = krill_output_close(&output, status);
    if (status != KRILL_SUCCESS)
        krill_locate_message(strcmp(path, "-") == 0 ? "standard output" : path, 0);
    return status;
}

krill_status krill_file_write_csr(const char *path, int64_t rows, int64_t cols, int32_t base,
                                  krill_array row_start, krill_array columns, krill_array values) {
    krill_file_matrix a = {rows, cols, 0, base, &row_start, &columns, &values};
    KRILL_TRY(check_destination(path, rows, cols));
    KRILL_TRY(krill_check_base(base));
    KRILL_TRY(check_row_starts(&a));
    a.entries = start_of(&a, rows);
    return write_matrix(path, &a);
}

krill_status krill_file_write_dense(const char *path, int64_t rows, int64_t cols,
                                    krill_array values) {
    KRILL_TRY(check_destination(path, rows, cols));
    const krill_file_matrix a = {
        .rows = rows, .cols = cols, .entries = rows * cols, .values = &values};
    return write_matrix(path, &a);
}
