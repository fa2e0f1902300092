/* The life of a krill_file. */
#include "src/file/contents.h"
#include "src/file/environment.h"
#include "src/file/failure.h"
#include "src/file/matrix_market.h"

#include <stdlib.h>
#include <string.h>

static krill_status read_file(krill_file *file, const char *path) {
    krill_input input;
    krill_status status = krill_input_open(&input, path);
    if (status == KRILL_SUCCESS) status = krill_read_matrix_market(&input, file);
    int64_t line = status == KRILL_SUCCESS ? 0 : input.line;
    krill_input_close(&input);
    if (status == KRILL_SUCCESS) status = krill_contents_assemble(file, &line);
    if (status != KRILL_SUCCESS)
        krill_locate_message(strcmp(path, "-") == 0 ? "standard input" : path, line);
    return status;
}

krill_status krill_file_open(krill_file **file, const char *path) {
    if (!file) return KRILL_FAIL(KRILL_ERROR_NULL, "the place for the file's handle is null");
    *file = NULL;
    if (!path) return KRILL_FAIL(KRILL_ERROR_NULL, "the path is null");
    *file = calloc(1, sizeof **file);
    if (!*file) return KRILL_FAIL(KRILL_ERROR_MEMORY, "no memory for a file's handle");
    const fenv_t callers = krill_enter_default_environment();
    const krill_status status = read_file(*file, path);
    (void)fesetenv(&callers);
    if (status != KRILL_SUCCESS) (void)krill_file_close(file);
    return status;
}

krill_status krill_file_close(krill_file **file) {
    if (!file || !*file) return KRILL_SUCCESS;
    free((*file)->entries);
    free((*file)->values);
    free((*file)->runs);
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
    return file ? file->entry_count : 0;
}

int32_t krill_file_type(const krill_file *file) {
    return file && file->is_complex ? KRILL_COMPLEX128 : KRILL_REAL64;
}
