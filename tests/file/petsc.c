/* PETSc's binary files give what was saved in them, whatever PETSc's sizes of integers and values.
 * tests/petsc/ reads files that PETSc itself has written. */
#include "tests/file/scratch.h"
#include "tests/support/tap.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { VECTOR = 1211214, MATRIX = 1211216, INDEX_SET = 1211218, LONG_ROWS = 20000 };

static unsigned char bytes[LONG_ROWS * 48 + 100];
static size_t size;
static int word_bytes, value_bytes;

static void start(int word, int value) {
    size = 0, word_bytes = word, value_bytes = value;
}

static void put(uint64_t bits, int count) {
    while (count-- > 0) bytes[size++] = (unsigned char)(bits >> 8 * count);
}

static void words(int count, ...) {
    va_list given;
    va_start(given, count);
    while (count-- > 0) put((uint64_t)(int64_t)va_arg(given, int), word_bytes);
    va_end(given);
}

/* A complex value is the number times 1 + 2i. */
static void values(int count, ...) {
    va_list given;
    va_start(given, count);
    while (count-- > 0) {
        const double number = va_arg(given, double), parts[] = {number, 2 * number};
        const float single = (float)number;
        uint64_t whole[2];
        uint32_t half = 0;
        memcpy(whole, parts, sizeof whole);
        memcpy(&half, &single, sizeof half);
        put(value_bytes == 4 ? half : whole[0], value_bytes == 4 ? 4 : 8);
        if (value_bytes == 16) put(whole[1], 8);
    }
    va_end(given);
}

static void sample(void) {
    words(9, MATRIX, 2, 3, 3, 2, 1, 2, 0, 1);
    values(3, -2.0, 1.5, 4.0);
}

static void vector(double first, double second) {
    words(2, VECTOR, 2);
    values(2, first, second);
}

static bool holds(const krill_file *file, small_matrix expected) {
    for (int k = 0; k < 9 && value_bytes == 16; k++) expected.by_row[k] *= 1 + 2 * I;
    return file && holds_matrix(file, &expected) &&
           (krill_file_type(file) == KRILL_COMPLEX128) == (value_bytes == 16);
}

static const small_matrix plain = {2, 3, 3, {1.5, 0, -2, 0, 4, 0}};
static const small_matrix one_vector = {2, 1, 2, {5, 6}}, two_vectors = {2, 2, 4, {5, 7, 6, 8}};

static bool reads(small_matrix matrix, const small_matrix *rhs) {
    krill_file *file = NULL;
    if (scratch_open(&file, bytes, size) != KRILL_SUCCESS) tap_note("%s", krill_message());
    const krill_file *vectors = krill_file_vectors(file, KRILL_FILE_RHS);
    const bool right = holds(file, matrix) && (rhs ? holds(vectors, *rhs) : !vectors);
    krill_file_close(&file);
    size = 0;
    return right;
}

/* No end but an object's may pass, except where narrower values would end. */
static bool refuses_every_cut(void) {
    sample();
    const size_t whole = size, pattern = 9 * (size_t)word_bytes;
    for (size_t cut = (size_t)word_bytes; cut < whole; cut++)
        if (cut != pattern + 12 && cut != pattern + 24 &&
            !is_refused(bytes, cut, KRILL_ERROR_FORMAT, "PETSc"))
            return false;
    size = 0;
    return true;
}

static bool reads_long_gzipped_file(void) {
    words(4, MATRIX, LONG_ROWS, LONG_ROWS, LONG_ROWS);
    for (int k = 0; k < LONG_ROWS; k++) words(1, 1);
    for (int k = 0; k < LONG_ROWS; k++) words(1, LONG_ROWS - 1 - k);
    for (int k = 0; k < LONG_ROWS; k++) values(1, k + 0.5);
    gzFile packed = gzopen("long.gz", "wb");
    if (gzwrite(packed, bytes, (unsigned)size) != (int)size || gzclose(packed) != Z_OK)
        tap_bail("cannot write long.gz");
    static int32_t rows[LONG_ROWS], columns[LONG_ROWS];
    static double complex found[LONG_ROWS];
    krill_file *file = NULL;
    bool right =
        krill_file_open(&file, "long.gz") == KRILL_SUCCESS &&
        krill_file_get_coo(file, 0, KRILL_ARRAY(rows, LONG_ROWS), KRILL_ARRAY(columns, LONG_ROWS),
                           KRILL_ARRAY(found, LONG_ROWS)) == KRILL_SUCCESS;
    for (int k = 0; right && k < LONG_ROWS; k++)
        right = rows[k] == k && columns[k] == LONG_ROWS - 1 - k && creal(found[k]) == k + 0.5;
    krill_file_close(&file);
    size = 0;
    return right;
}

static void test_forms(int word, int value) {
    start(word, value);
#define CHECK(right, what) tap_ok(right, "%d-byte integers, %d-byte values: %s", word, value, what)
    sample();
    CHECK(reads(plain, NULL), "a matrix with unsorted columns");
    sample(), vector(5, 6), vector(7, 8);
    CHECK(reads(plain, &two_vectors), "the vectors after it are right-hand sides");
    vector(5, 6), sample();
    CHECK(reads(plain, &one_vector), "so is one before it");
    sample(), vector(5, 6), sample(), vector(7, 8);
    CHECK(reads(plain, &one_vector), "a second matrix ends the system");
    sample(), words(3, INDEX_SET, 1, 0), vector(7, 8);
    CHECK(reads(plain, NULL), "so does another kind of object");
    sample(), words(2, VECTOR, 1), values(1, 9.0);
    CHECK(reads(plain, NULL), "and a vector of another length");
    vector(5, 6), vector(7, 8);
    CHECK(reads(two_vectors, NULL), "vectors alone are columns");
    words(4, MATRIX, 2, 2, -1), values(4, 5.0, 7.0, 6.0, 8.0);
    CHECK(reads(two_vectors, NULL), "a dense matrix comes row after row");
    words(6, MATRIX, 2, 2, 0, 0, 0), vector(5, 6);
    CHECK(reads((small_matrix){2, 2, 0, {0}}, &one_vector), "a matrix with no entries");
    CHECK(refuses_every_cut(), "a file that is cut short is refused");
    CHECK(reads_long_gzipped_file(), "a gzipped file that is longer than the buffer");
}

static void refuses(krill_status status, const char *message) {
    tap_ok(is_refused(bytes, size, status, message), "refuses with '%s'", message);
    size = 0;
}

static void test_faults(void) {
    const krill_status format = KRILL_ERROR_FORMAT;
    start(4, 8);
    words(3, INDEX_SET, 1, 0);
    refuses(format, "class 1211218, which is neither a matrix nor a vector");
    words(4, MATRIX, -2, 2, 0);
    refuses(format, "the number of rows -2 is negative");
    words(4, MATRIX, 2, 2, -2);
    refuses(format, "the number of entries -2 is negative");
    words(6, MATRIX, 2, 2, 3, 2, 2);
    refuses(format, "row 2 has 2 entries, where 1 are left");
    words(6, MATRIX, 2, 2, 3, 1, 1);
    refuses(format, "the rows have 2 entries, but the header says 3");
    words(8, MATRIX, 2, 2, 2, 1, 1, 0, 2);
    refuses(format, "row 2 has the column index 2, which is outside 0 to 1");
    words(2, VECTOR, 1), values(4, 1.0, 2.0, 3.0, 4.0);
    refuses(format, "quadruple precision");
    vector(5, 6), words(2, VECTOR, 1), values(1, 9.0);
    refuses(format, "vector 2 has 1 elements, and those before it 2");
    words(2, VECTOR, 1), values(1, 9.0), sample();
    refuses(format, "the matrix has 2 rows, and the vector before it 1");
    sample(), words(2, VECTOR, 2), values(1, 9.0);
    refuses(format, "ends inside a vector");
    words(4, MATRIX, 2000000000, 2000000000, 2000000000);
    refuses(format, "ends inside the matrix's row lengths");
    words(4, MATRIX, 2000000000, 2000000000, -1);
    refuses(KRILL_ERROR_TOO_LARGE, "is too large");
    start(8, 8);
    words(1, MATRIX), put(UINT64_C(1) << 31, 8);
    refuses(KRILL_ERROR_TOO_LARGE, "the number of rows 2147483648 is past the limit");
    words(3, MATRIX, 1, 1), put(UINT64_C(1) << 60, 8);
    refuses(KRILL_ERROR_TOO_LARGE, "is too large");
}

int main(void) {
    scratch_enter();
    for (int word = 4; word <= 8; word *= 2)
        for (int value = 4; value <= 16; value *= 2) test_forms(word, value);
    test_faults();
    return tap_finish();
}
