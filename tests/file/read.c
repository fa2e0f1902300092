/* Every form of the format, and files as other programs save them, give the matrix they mean. */
#include "tests/file/scratch.h"
#include "tests/support/tap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const small_matrix plain = {2, 3, 3, {1.5, 0, -2, 0, 4, 0}};
static const small_matrix full = {2, 3, 6, {1, 3, 5, 2, 4, 6}};
static const small_matrix symmetric = {3, 3, 5, {1, 2, 0, 2, 0, 3, 0, 3, 0}};
static const small_matrix skew = {3, 3, 6, {0, -1, -2, 1, 0, -3, 2, 3, 0}};
static const small_matrix hermitian = {2, 2, 4, {1, 2 - 3 * I, 2 + 3 * I, 4}};
static const small_matrix vector = {3, 1, 3, {7, 0, 9}};

#define PLAIN GENERAL "2 3 3\n1 1 1.5\n1 3 -2\n2 2 4\n"
#define SYMMETRIC BANNER "coordinate real symmetric\n"
#define HERMITIAN BANNER "coordinate complex hermitian\n2 2 3\n"
#define VECTOR "%%MatrixMarket vector "

static void check_path(const char *name, const char *path, const small_matrix *expected) {
    krill_file *file = NULL;
    if (krill_file_open(&file, path) != KRILL_SUCCESS) tap_note("%s", krill_message());
    tap_ok(holds_matrix(file, expected), "reads %s", name);
    krill_file_close(&file);
}

static void check(const char *name, const char *text, const small_matrix *expected) {
    scratch_write("a.mtx", text, strlen(text));
    check_path(name, "a.mtx", expected);
}

static void test_forms(void) {
    check("coordinates", PLAIN, &plain);
    check("duplicates in any order", GENERAL "2 3 5\n2 2 1\n1 3 -2\n2 2 2\n1 1 1.5\n2 2 1\n",
          &plain);
    check("an array by columns", BANNER "array integer general\n2 3\n1\n2\n3\n4\n5\n6\n", &full);
    check("a pattern", BANNER "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n",
          &(small_matrix){2, 2, 3, {1, 1, 1, 0}});
    check("a stored zero", GENERAL "1 2 1\n1 2 0\n", &(small_matrix){1, 2, 1, {0}});
    check("a matrix without rows", GENERAL "0 4 0\n", &(small_matrix){0, 4, 0, {0}});
    check("an array without rows", BANNER "array real general\n0 4\n",
          &(small_matrix){0, 4, 0, {0}});
    check("an array vector", VECTOR "array real general\n3\n7\n0\n9\n", &vector);
    check("a coordinate vector", VECTOR "coordinate real general\n3 3\n3 9\n2 0\n1 7\n", &vector);
    check("a vector from Lis", VECTOR "coordinate real general\n3\n1 7\n2 0\n3 9\n", &vector);
    check("a matrix from Lis, with b and x after it",
          SYMMETRIC "3 3 3 1 1\n1 1 1\n2 1 2\n3 2 3\n1 5\n2 5\n3 5\n1 0\n2 0\n3 0\n", &symmetric);
}

static void test_symmetry(void) {
    check("a lower triangle", SYMMETRIC "3 3 3\n1 1 1\n2 1 2\n3 2 3\n", &symmetric);
    check("an upper triangle", SYMMETRIC "3 3 3\n1 1 1\n1 2 2\n2 3 3\n", &symmetric);
    check("each pair once, from either triangle", SYMMETRIC "3 3 3\n2 3 3\n2 1 2\n1 1 1\n",
          &symmetric);
    check("symmetric duplicates", SYMMETRIC "3 3 5\n3 2 1\n1 1 .5\n2 1 2\n3 2 2\n1 1 .5\n",
          &symmetric);
    check("a skew lower triangle",
          BANNER "coordinate real skew-symmetric\n3 3 3\n2 1 1\n3 1 2\n3 2 3\n", &skew);
    check("a skew upper triangle",
          BANNER "coordinate real skew-symmetric\n3 3 3\n1 2 -1\n1 3 -2\n2 3 -3\n", &skew);
    check("a skew array", BANNER "array real skew-symmetric\n3 3\n1\n2\n3\n", &skew);
    check("a Hermitian lower triangle", HERMITIAN "1 1 1 0\n2 1 2 3\n2 2 4 0\n", &hermitian);
    check("a Hermitian upper triangle", HERMITIAN "1 1 1 0\n1 2 2 -3\n2 2 4 0\n", &hermitian);
    check("a Hermitian array", BANNER "array complex hermitian\n2 2\n1 0\n2 3\n4 0\n", &hermitian);
    check("complex symmetry", BANNER "coordinate complex symmetric\n2 2 1\n2 1 2 3\n",
          &(small_matrix){2, 2, 2, {0, 2 + 3 * I, 2 + 3 * I, 0}});
    check("complex skew symmetry", BANNER "coordinate complex skew-symmetric\n2 2 1\n2 1 2 3\n",
          &(small_matrix){2, 2, 2, {0, -2 - 3 * I, 2 + 3 * I, 0}});
}

static void test_spellings(void) {
    check("a byte-order mark and CRLF",
          "\xef\xbb\xbf" BANNER
          "coordinate real general\r\n2 3 3\r\n1 1 1.5\r\n1 3 -2\r\n2 2 4\r\n",
          &plain);
    check("bare CR and no last line end",
          BANNER "coordinate real general\r%\r2 3 3\r1 1 1.5\r1 3 -2\r2 2 4", &plain);
    check("tabs, blank lines and comments",
          "\n% first\n  %matrixmarket\tMATRIX Coordinate REAL general \n\n%\n 2\t3 3\n\n"
          "1 1 1.5 % one\n% two\n\t1  3\t-2\t\n2 2 4\n\n%\n\x1a",
          &plain);
    check("comma-separated cells",
          "%%MatrixMarket,matrix,coordinate,real,general\n\"% a, b\",,,,\n2,3,3,,\n1,1,1.5,,\n"
          ",,,,\n1, 3, -2\n2,2,4,,\n",
          &plain);
    check("no-break spaces", GENERAL "2 3 3\n1 1 1.5\n1 3\xc2\xa0-2\n2 2 4\xc2\xa0\n", &plain);
    check("quoted cells between semicolons", GENERAL "2;3;3\n\"1\";\"1\";\"1.5\"\n1;3;-2\n2;2;4\n",
          &plain);
    check("indices written as reals", GENERAL "2.0 3.0 3.0\n1e0 1 1.5\n+1 3.000e+00 -2\n02 2. 4\n",
          &plain);
    check("Fortran's numbers", GENERAL "2 3 3\n1 1 1.5D+00\n1 3 -.2q1\n2 2 +4\n", &plain);
    check("Fortran's complex values", HERMITIAN "1 1 (1.0,0.0)\n2 1 ( 2.0 , 3.0 )\n2 2 (4,0)\n",
          &hermitian);
    check("a tie between two doubles", GENERAL "1 1 1\n1 1 4503599627370497.5\n",
          &(small_matrix){1, 1, 1, {4503599627370498.0}});
}

static void test_plain_vectors(void) {
    check("a column of numbers", "7\n0\n9\n", &vector);
    check("a column from Fortran or NumPy", "# b\n  7.0D+00\r\n\n 0.0 # none\n9e0", &vector);
    check("a column from a spreadsheet", "Step 5,,\n\"\"\nb,,\n7,,\n\"0\"\n9;\n,,\n", &vector);
    check("a row of numbers", " 7.0  0.0\t9.0\n", &vector);
    check("a column of complex numbers", " (1.0,2.0)\n( 3, -4 )\n",
          &(small_matrix){2, 1, 2, {1 + 2 * I, 3 - 4 * I}});
    check("a title above the banner", "Step 5\n" VECTOR "array real general\n3\n7\n0\n9\n",
          &vector);
}

static void test_utf16(int low_byte) {
    static const char text[] = "\xff" PLAIN;
    char wide[2 * sizeof text] = {0};
    for (size_t k = 0; text[k]; k++) wide[2 * k + low_byte] = text[k];
    wide[1 - low_byte] = '\xfe';
    scratch_write("a.mtx", wide, 2 * strlen(text));
    check_path(low_byte ? "big-endian UTF-16" : "little-endian UTF-16", "a.mtx", &plain);
}

static void append_gzip_member(const char *name, const char *text) {
    gzFile stream = gzopen(name, "ab");
    if (!stream || gzputs(stream, text) < 0 || gzclose(stream) != Z_OK) tap_bail("gzip failed");
}

static void test_sources(void) {
    append_gzip_member("packed", GENERAL "2 3 3\n1 1 1");
    append_gzip_member("packed", ".5\n1 3 -2\n2 2 4\n");
    check_path("gzip in two members, by content", "packed", &plain);
    scratch_write("named.gz", PLAIN, strlen(PLAIN));
    check_path("plain text named .gz", "named.gz", &plain);
    if (!freopen("packed", "rb", stdin)) tap_bail("cannot redirect standard input");
    check_path("gzip from standard input", "-", &plain);
}

/* Entries k = 0, 1, ... lie at (k / 3, k % 3) times `spread`, and are listed shuffled. Over the
 * paddings, the reader's buffer ends at every place in a line, also between CR and LF. */
static bool reads_shuffled(int spread, int padding) {
    enum { COUNT = 12007, SHUFFLE = 7919 };
    static int32_t rows[COUNT], columns[COUNT];
    static double values[COUNT];
    FILE *stream = fopen("a.mtx", "wb");
    if (!stream) tap_bail("cannot write a.mtx");
    fprintf(stream, "%s%d %d %d%*s\r\n", GENERAL, COUNT * spread, 3 * spread, COUNT, padding, "");
    for (int line = 0; line < COUNT; line++) {
        const int k = line * SHUFFLE % COUNT;
        fprintf(stream, "%d %d %d\r\n", k / 3 * spread + 1, k % 3 * spread + 1, k);
    }
    fflush(stream);
    krill_file *file = NULL;
    bool right = krill_file_open(&file, "a.mtx") == KRILL_SUCCESS &&
                 krill_file_get_coo(file, 0, KRILL_ARRAY(rows, COUNT), KRILL_ARRAY(columns, COUNT),
                                    KRILL_ARRAY(values, COUNT)) == KRILL_SUCCESS;
    for (int k = 0; k < COUNT; k++)
        right =
            right && rows[k] == k / 3 * spread && columns[k] == k % 3 * spread && values[k] == k;
    krill_file_close(&file);
    fputs("1 1 1\n", stream);
    fclose(stream);
    return right && failed_with(krill_file_open(&file, "a.mtx"), KRILL_ERROR_FORMAT, "line 12010:");
}

/* Its duplicates of 1e16, 1 and -1e16 sum to 0 only in the file's order. */
static void test_long_row(void) {
    enum { COLUMNS = 700 };
    static double complex found[COLUMNS];
    FILE *stream = fopen("a.mtx", "wb");
    if (!stream) tap_bail("cannot write a.mtx");
    fprintf(stream, "%scoordinate complex general\n1 %d %d\n", BANNER, COLUMNS, 3 * COLUMNS);
    const char *const terms[] = {"1e16", "1", "-1e16"};
    for (int k = 0; k < 3 * COLUMNS; k++) {
        const int column = k * 331 % COLUMNS + 1;
        fprintf(stream, "1 %d %s %d\n", column, terms[k / COLUMNS], column);
    }
    fclose(stream);
    krill_file *file = NULL;
    bool right = krill_file_open(&file, "a.mtx") == KRILL_SUCCESS &&
                 krill_file_entries(file) == COLUMNS &&
                 krill_file_get_dense(file, KRILL_ARRAY(found, COLUMNS)) == KRILL_SUCCESS;
    for (int k = 0; k < COLUMNS; k++) right = right && found[k] == 3.0 * (k + 1) * I;
    tap_ok(right, "sorts a long row, and sums its duplicates in order");
    krill_file_close(&file);
}

typedef struct watch {
    int64_t calls, done, total, stop_at;
} watch;

static int32_t note_progress(void *user, int64_t done, int64_t total) {
    watch *seen = user;
    *seen = (watch){seen->calls + 1, done, total, seen->stop_at};
    return seen->calls == seen->stop_at;
}

static void test_monitor(void) {
    static char text[200000];
    for (size_t k = 0; k < sizeof text; k++) text[k] = k % 2 ? '\n' : '1';
    scratch_write("a.txt", text, sizeof text);
    watch whole = {0}, stopped = {.stop_at = 2};
    krill_file *file = NULL;
    tap_ok(krill_file_open_monitored(&file, "a.txt", note_progress, &whole) == KRILL_SUCCESS &&
               krill_file_rows(file) == sizeof text / 2 && whole.calls > 2 &&
               whole.done == sizeof text && whole.total == sizeof text,
           "tells a monitor how far it has read");
    krill_file_close(&file);
    tap_ok(failed_with(krill_file_open_monitored(&file, "a.txt", note_progress, &stopped),
                       KRILL_ERROR_CALLBACK, "monitor") &&
               !file && stopped.calls == 2,
           "stops when the monitor says so");
}

static void test_long_files(void) {
    bool right = true;
    for (int padding = 0; padding < 16; padding++) right = right && reads_shuffled(1, padding);
    tap_ok(right, "sorts a long shuffled file, and counts its lines");
    tap_ok(reads_shuffled(170000, 0), "sorts a few entries among two billion rows");
}

int main(void) {
    scratch_enter();
    test_forms();
    test_symmetry();
    test_spellings();
    test_plain_vectors();
    test_utf16(0);
    test_utf16(1);
    test_sources();
    test_long_files();
    test_long_row();
    test_monitor();
    return tap_finish();
}
