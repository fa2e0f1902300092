#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memfd_create

#include "tests/fuzz/reading.h"

#include <complex.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct copy {
    int64_t count, *rows;
    int32_t *columns;
    double complex *values;
} copy;

/* Exactly as long as needed, so that the sanitizer sees any excess. */
static void *allocate(int64_t count, size_t size) {
    void *memory = malloc(count > 0 ? (size_t)count * size : 1);
    require(memory != NULL, "the test has memory");
    return memory;
}

static copy copy_of(const krill_file *file) {
    const int64_t count = krill_file_entries(file);
    const copy c = {count, allocate(count, sizeof *c.rows), allocate(count, sizeof *c.columns),
                    allocate(count, sizeof *c.values)};
    require(krill_file_get_coo(file, 1, KRILL_ARRAY(c.rows, count), KRILL_ARRAY(c.columns, count),
                               KRILL_ARRAY(c.values, count)) == KRILL_SUCCESS,
            "the entries can be copied");
    return c;
}

static void free_copy(copy c) {
    free(c.rows);
    free(c.columns);
    free(c.values);
}

static void check_entries(const krill_file *file) {
    const int64_t rows = krill_file_rows(file), cols = krill_file_cols(file);
    const copy c = copy_of(file);
    for (int64_t k = 0; k < c.count; k++) {
        require(c.rows[k] >= 1 && c.rows[k] <= rows && c.columns[k] >= 1 && c.columns[k] <= cols,
                "an entry lies inside the matrix");
        require(k == 0 || c.rows[k - 1] < c.rows[k] ||
                    (c.rows[k - 1] == c.rows[k] && c.columns[k - 1] < c.columns[k]),
                "the entries are sorted, with no duplicates");
    }
    if (rows * cols <= 1000) {
        double complex *dense = allocate(rows * cols, sizeof *dense);
        require(krill_file_get_dense(file, KRILL_ARRAY(dense, rows * cols)) == KRILL_SUCCESS,
                "a small matrix can be copied densely");
        for (int64_t k = 0; k < c.count; k++)
            require(memcmp((const char *)&dense[(c.columns[k] - 1) * rows + c.rows[k] - 1],
                           (const char *)&c.values[k], sizeof *dense) == 0,
                    "the dense copy has the same values");
        free(dense);
    }
    free_copy(c);
}

static void check_refusal(krill_status status, const char *path) {
    require(status == KRILL_ERROR_FORMAT || status == KRILL_ERROR_TOO_LARGE,
            "the content is what is blamed");
    require(strncmp(krill_message(), path, strlen(path)) == 0, "the message names the file");
    for (const char *at = krill_message(); *at; at++)
        require(*at >= ' ' && *at <= '~', "the message is plain text");
}

krill_file *read_checked(const uint8_t *data, size_t size, size_t padding) {
    return read_checked_with(krill_file_open, data, size, padding);
}

krill_file *read_checked_with(krill_status (*open_file)(krill_file **, const char *),
                              const uint8_t *data, size_t size, size_t padding) {
    const int descriptor = memfd_create("input", 0);
    require(descriptor >= 0 &&
                (padding == 0 || dprintf(descriptor, "%%%*s\n", (int)padding - 2, "") > 0) &&
                write(descriptor, data, size) == (ssize_t)size,
            "the test can make its file");
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    krill_file *file = NULL;
    const krill_status status = open_file(&file, path);
    close(descriptor);
    require((status == KRILL_SUCCESS) == (file != NULL), "only success gives a file");
    if (file)
        check_entries(file);
    else
        check_refusal(status, path);
    for (int32_t kind = KRILL_FILE_RHS; kind <= KRILL_FILE_SOLUTION; kind++)
        if (krill_file_vectors(file, kind)) check_entries(krill_file_vectors(file, kind));
    return file;
}

bool same_matrix(const krill_file *a, const krill_file *b) {
    if (!a || !b) return a == b;
    const copy x = copy_of(a), y = copy_of(b);
    const size_t count = (size_t)x.count;
    const bool same =
        krill_file_rows(a) == krill_file_rows(b) && krill_file_cols(a) == krill_file_cols(b) &&
        x.count == y.count && memcmp(x.rows, y.rows, count * sizeof *x.rows) == 0 &&
        memcmp(x.columns, y.columns, count * sizeof *x.columns) == 0 &&
        memcmp((const char *)x.values, (const char *)y.values, count * sizeof *x.values) == 0;
    free_copy(x);
    free_copy(y);
    return same;
}
