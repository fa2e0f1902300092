#include "tests/file/scratch.h"

#include "tests/support/tap.h"

#include <dirent.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[] = "scratch-XXXXXX";

static int count_files(bool remove_them) {
    DIR *listing = opendir(".");
    if (!listing) return -1;
    int count = 0;
    for (const struct dirent *item = readdir(listing); item; item = readdir(listing)) {
        if (strcmp(item->d_name, ".") == 0 || strcmp(item->d_name, "..") == 0) continue;
        count++;
        if (remove_them) unlink(item->d_name);
    }
    closedir(listing);
    return count;
}

static void scratch_leave(void) {
    count_files(true);
    if (chdir("..") == 0) rmdir(folder);
}

void scratch_enter(void) {
    if (!mkdtemp(folder) || chdir(folder) != 0) tap_bail("cannot make a scratch folder");
    atexit(scratch_leave);
    setlocale(LC_NUMERIC, "");
    tap_note("one half prints as %.1f", 0.5);
}

int scratch_file_count(void) {
    return count_files(false);
}

void scratch_write(const char *name, const void *bytes, size_t size) {
    FILE *stream = fopen(name, "wb");
    if (!stream || fwrite(bytes, 1, size, stream) != size || fclose(stream) != 0)
        tap_bail("cannot write %s", name);
}

size_t scratch_read(const char *name, char *bytes, size_t room) {
    FILE *stream = fopen(name, "rb");
    const size_t size = stream ? fread(bytes, 1, room - 1, stream) : 0;
    if (stream) fclose(stream);
    bytes[size] = '\0';
    return size;
}

bool scratch_holds(const char *name, const char *text) {
    char found[1024];
    return scratch_read(name, found, sizeof found) == strlen(text) && strcmp(found, text) == 0;
}

krill_status scratch_open(krill_file **file, const void *bytes, size_t size) {
    scratch_write("a.mtx", bytes, size);
    return krill_file_open(file, "a.mtx");
}

bool failed_with(krill_status status, krill_status expected, const char *words) {
    const bool right = status == expected && strstr(krill_message(), words);
    if (!right) tap_note("status %d, latest message: %s", (int)status, krill_message());
    return right;
}

bool is_refused(const void *bytes, size_t size, krill_status expected, const char *words) {
    krill_file *file = NULL;
    const bool right = failed_with(scratch_open(&file, bytes, size), expected, words) && !file;
    krill_file_close(&file);
    return right;
}

bool holds_matrix(const krill_file *file, const small_matrix *expected) {
    double complex dense[9] = {0};
    bool right = krill_file_get_dense(file, KRILL_ARRAY(dense, 9)) == KRILL_SUCCESS &&
                 krill_file_rows(file) == expected->rows &&
                 krill_file_cols(file) == expected->cols &&
                 krill_file_entries(file) == expected->entries;
    for (int i = 0; i < expected->rows; i++)
        for (int j = 0; j < expected->cols; j++)
            right =
                right && dense[j * expected->rows + i] == expected->by_row[i * expected->cols + j];
    return right;
}

bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}
