/* The life of a krill_file. */
#include "kernels/runtime/environment.h"
#include "src/io/boeing.h"
#include "src/io/column.h"
#include "src/io/hypre.h"
#include "src/io/matrix_market.h"
#include "src/io/order.h"
#include "src/io/parts.h"
#include "src/io/petsc.h"
#include "src/io/table.h"

#include <stdlib.h>
#include <string.h>

typedef struct reading {
    krill_file_monitor *monitor;
    void *user;
    bool takes_tables, is_named_part;
    krill_ij_reading ij;
} reading;

static krill_status read_any_format(krill_input *input, reading *r, krill_file *file) {
    krill_scanner scanner = {.input = input, .commas = true};
    if (r->ij.form == KRILL_NOT_IJ) {
        if (krill_is_petsc_binary(input)) return krill_read_petsc_binary(input, file);
        const int64_t type_line = krill_boeing_type_line(input->next);
        if (type_line > 0) return krill_read_boeing(&scanner, type_line, file);
        if (r->is_named_part || !r->takes_tables)
            r->ij.form = krill_ij_form_of(input->next, r->is_named_part);
    }
    if (r->ij.form != KRILL_NOT_IJ) return krill_read_ij_parts(&scanner, &r->ij, file);
    bool has_banner = false;
    KRILL_TRY(krill_find_banner(&scanner, &has_banner));
    if (has_banner) return krill_read_matrix_market(&scanner, file);
    const krill_status status =
        r->takes_tables ? krill_read_table(&scanner, file) : krill_read_column(&scanner, file);
    if (status != KRILL_ERROR_FORMAT) return status;
    return KRILL_MALFORMED("%s (with no Matrix Market banner or Harwell-Boeing header, the file is "
                           "read as a %s)",
                           krill_message(), r->takes_tables ? "table" : "vector");
}

static krill_status located(krill_status status, const char *path, int64_t line) {
    if (status != KRILL_SUCCESS)
        krill_locate_message(strcmp(path, "-") == 0 ? "standard input" : path, line);
    return status;
}

static krill_status read_one(const char *path, reading *r, krill_file *file) {
    krill_input input;
    krill_status status = krill_input_open(&input, path, r->monitor, r->user);
    if (status == KRILL_SUCCESS) status = read_any_format(&input, r, file);
    status = located(status, path, input.line);
    krill_input_close(&input);
    return status;
}

/* A file of another format may be named like a part, and then stands alone. */
static krill_status read_all(const char *path, reading *r, krill_file *file) {
    const int32_t stem = krill_stem_of_parts(path);
    krill_part_name part;
    r->is_named_part = stem >= 0;
    const bool is_stem = stem == (int32_t)strlen(path) && krill_find_part(path, stem, 0, &part);
    KRILL_TRY(read_one(is_stem ? part.text : path, r, file));
    if (r->ij.form == KRILL_NOT_IJ) return KRILL_SUCCESS;
    for (int32_t number = 1; stem >= 0 && krill_find_part(path, stem, number, &part); number++)
        KRILL_TRY(read_one(part.text, r, file));
    return located(krill_check_ij_whole(&r->ij, file), path, 0);
}

static krill_status read_file(const char *path, reading *r, krill_file *file) {
    KRILL_TRY(read_all(path, r, file));
    int64_t line = 0;
    krill_status status = krill_order_entries(file, &line);
    if (status == KRILL_SUCCESS && file->vectors[KRILL_FILE_RHS])
        status = krill_order_entries(file->vectors[KRILL_FILE_RHS], &line);
    /* A line would not say which part it is in. */
    return located(status, path, r->is_named_part && r->ij.parts > 1 ? 0 : line);
}

static krill_status open_file(krill_file **file, const char *path, reading *r) {
    if (!file) return KRILL_FAIL(KRILL_ERROR_NULL, "the place for the file's handle is null");
    *file = NULL;
    if (!path) return KRILL_FAIL(KRILL_ERROR_NULL, "the path is null");
    *file = calloc(1, sizeof **file);
    if (!*file) return KRILL_FAIL(KRILL_ERROR_MEMORY, "no memory for a file's handle");
    const fenv_t callers = krill_hold_fenv();
    const krill_status status = read_file(path, r, *file);
    krill_restore_fenv(&callers);
    if (status != KRILL_SUCCESS) (void)krill_file_close(file);
    return status;
}

krill_status krill_file_open(krill_file **file, const char *path) {
    return open_file(file, path, &(reading){.monitor = NULL});
}

krill_status krill_file_open_monitored(krill_file **file, const char *path,
                                       krill_file_monitor *monitor, void *user) {
    return open_file(file, path, &(reading){.monitor = monitor, .user = user});
}

krill_status krill_file_open_table(krill_file **file, const char *path) {
    return open_file(file, path, &(reading){.takes_tables = true});
}

krill_status krill_file_close(krill_file **file) {
    if (!file || !*file) return KRILL_SUCCESS;
    for (int kind = 0; kind < KRILL_FILE_VECTOR_KINDS; kind++)
        (void)krill_file_close(&(*file)->vectors[kind]);
    free((*file)->positions.items);
    free((*file)->values.items);
    free((*file)->runs.items);
    free(*file);
    *file = NULL;
    return KRILL_SUCCESS;
}

int64_t krill_file_rows(const krill_file *file) {
    return file ? file->rows : 0;
}

int64_t krill_file_cols(const krill_file *file) {
    return file ? file->cols : 0;
}

int64_t krill_file_entries(const krill_file *file) {
    return file ? file->values.count : 0;
}

int32_t krill_file_type(const krill_file *file) {
    return file && file->is_complex ? KRILL_COMPLEX128 : KRILL_REAL64;
}

const krill_file *krill_file_vectors(const krill_file *file, int32_t kind) {
    return file && kind >= 0 && kind < KRILL_FILE_VECTOR_KINDS ? file->vectors[kind] : NULL;
}
