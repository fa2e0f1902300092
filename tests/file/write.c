/* Written files read back exactly, and a write that fails loses nothing. */
#include "tests/file/scratch.h"
#include "tests/support/tap.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define HALF BANNER "array real general\n1 1\n0.5\n"

enum { LONG_VECTOR = 20000 };

static krill_status write_half(const char *path) {
    const double half = 0.5;
    return krill_file_write_dense(path, 1, 1, KRILL_ARRAY(&half, 1));
}

static krill_status write_two_rows(int32_t base, const int32_t *row_start, const int64_t *columns) {
    const float values[] = {1.5F, -2, 0.25F};
    return krill_file_write_csr("a.mtx", 2, 3, base, KRILL_ARRAY(row_start, 3),
                                KRILL_ARRAY(columns, 3), KRILL_ARRAY(values, 3));
}

static void test_csr(void) {
    static const char text[] = GENERAL "2 3 3\n2 3 1.5\n2 1 -2\n2 2 0.25\n";
    for (int32_t b = 0; b <= 1; b++)
        tap_ok(write_two_rows(b, (int32_t[]){b, b, 3 + b}, (int64_t[]){2 + b, b, 1 + b}) ==
                       KRILL_SUCCESS &&
                   scratch_holds("a.mtx", text),
               "CSR with base %d becomes 1-based coordinates", (int)b);
    const int64_t columns[] = {1, 2, 4};
    tap_ok(failed_with(write_two_rows(1, (int32_t[]){1, 3, 4}, columns), KRILL_ERROR_INDEX,
                       "row 2 has column 4") &&
               failed_with(write_two_rows(1, (int32_t[]){1, 3, 2}, columns), KRILL_ERROR_INDEX,
                           "row 2 ends before") &&
               failed_with(write_two_rows(0, (int32_t[]){1, 3, 3}, columns), KRILL_ERROR_INDEX,
                           "base is 0") &&
               failed_with(write_two_rows(1, (int32_t[]){1, 3, 5}, columns), KRILL_ERROR_LENGTH,
                           "needs 4") &&
               scratch_holds("a.mtx", text),
           "bad CSR is refused, and the old file stays");
}

static void test_round_trip(int32_t type, const char *path) {
    enum { PARTS = 24 };
    double doubles[PARTS], found[PARTS];
    float singles[PARTS];
    for (int k = 0; k < PARTS; k++) singles[k] = (float)(doubles[k] = (k - 11) * 1e-7 / (k + 3));
    const void *values =
        type == KRILL_REAL32 || type == KRILL_COMPLEX64 ? (void *)singles : doubles;
    krill_file *file = NULL;
    tap_ok(krill_file_write_dense(path, 4, 3, krill_array_of(values, type, 12)) == KRILL_SUCCESS &&
               krill_file_open(&file, path) == KRILL_SUCCESS && krill_file_cols(file) == 3 &&
               krill_file_get_dense(file, krill_array_of(found, type, 12)) == KRILL_SUCCESS &&
               same_bits(found, values, (size_t)(12 * krill_type_size(type))),
           "an array of type %d reads back exactly from %s", (int)type, path);
    krill_file_close(&file);
}

static void test_replacement(void) {
    struct stat link, file;
    scratch_write("old", "old", 3);
    if (chmod("old", 0660) != 0 || symlink("old", "link") != 0) tap_bail("cannot make a link");
    tap_ok(write_half("link") == KRILL_SUCCESS && scratch_holds("old", HALF) &&
               lstat("link", &link) == 0 && S_ISLNK(link.st_mode) && stat("old", &file) == 0 &&
               (file.st_mode & 0777) == 0660,
           "a replaced file keeps its symbolic link and its permissions");
    if (symlink("loop", "loop") != 0) tap_bail("cannot make a link");
    tap_ok(failed_with(write_half("absent/x"), KRILL_ERROR_FILE, "absent/x: cannot create") &&
               failed_with(write_half("."), KRILL_ERROR_FILE, "cannot write") &&
               failed_with(write_half("loop"), KRILL_ERROR_FILE, "cannot write") &&
               write_half(NULL) == KRILL_ERROR_NULL,
           "a path that cannot be a file is refused");
}

/* The limit on file size stands in for a full disk. A short file fails only as it is closed. */
static void test_out_of_room(int64_t length) {
    static const double zeros[LONG_VECTOR];
    struct rlimit usual;
    scratch_write("old", "old", 3);
    const int files = scratch_file_count();
    signal(SIGXFSZ, SIG_IGN);
    if (getrlimit(RLIMIT_FSIZE, &usual) != 0 ||
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){16, usual.rlim_max}) != 0)
        tap_bail("cannot limit the size of files");
    const krill_status status =
        krill_file_write_dense("old", length, 1, KRILL_ARRAY(zeros, length));
    setrlimit(RLIMIT_FSIZE, &usual);
    tap_ok(failed_with(status, KRILL_ERROR_FILE, "old: cannot write: File too large") &&
               scratch_holds("old", "old") && scratch_file_count() == files,
           "with no room for %d values, the old file stays and nothing is left over", (int)length);
}

static void test_in_place(void) {
    char found[sizeof HALF] = "", path[32];
    const int pipe_end = mkfifo("pipe", 0600) == 0 ? open("pipe", O_RDONLY | O_NONBLOCK) : -1;
    const int log = open("log", O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (pipe_end < 0 || write(log, "<", 1) != 1) tap_bail("cannot make a pipe and a log");
    tap_ok(write_half("pipe") == KRILL_SUCCESS && read(pipe_end, found, sizeof found - 1) > 0 &&
               strcmp(found, HALF) == 0,
           "a pipe is written in place");
    snprintf(path, sizeof path, "/dev/fd/%d", log);
    tap_ok(write_half(path) == KRILL_SUCCESS && write(log, ">", 1) == 1 &&
               scratch_holds("log", "<" HALF ">"),
           "a file named by its descriptor is added to");
    close(pipe_end);
    close(log);
}

int main(void) {
    scratch_enter();
    test_csr();
    for (int32_t type = KRILL_REAL32; type <= KRILL_COMPLEX128; type++)
        test_round_trip(type, type == KRILL_REAL64 ? "a.mtx.gz" : "a.mtx");
    char magic[3];
    scratch_read("a.mtx.gz", magic, sizeof magic);
    tap_ok(strcmp(magic, "\x1f\x8b") == 0, "a name that ends in .gz is compressed");
    test_replacement();
    test_out_of_room(1);
    test_out_of_room(LONG_VECTOR);
    test_in_place();
    return tap_finish();
}
