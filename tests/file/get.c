/* A file's matrix goes into arrays of any type, base and strides, or into none of them. */
#include "tests/file/scratch.h"
#include "tests/support/tap.h"

#include <complex.h>
#include <string.h>

#define SAME(array, type, ...) same_bits(array, (type[]){__VA_ARGS__}, sizeof(array))

static krill_file *open_text(const char *text) {
    krill_file *file = NULL;
    if (scratch_open(&file, text, strlen(text)) != KRILL_SUCCESS) tap_bail("%s", krill_message());
    return file;
}

static void test_layouts(const krill_file *file) {
    int32_t start32[5], columns32[4] = {[3] = -1};
    int64_t start64[5], rows64[3], columns64[3];
    float singles[3];
    double doubles[3];
    double complex pairs[3];
    tap_ok(krill_file_get_csr(file, 0, KRILL_ARRAY(start32, 5), KRILL_ARRAY(columns64, 3),
                              KRILL_ARRAY(doubles, 3)) == KRILL_SUCCESS &&
               SAME(start32, int32_t, 0, 0, 2, 3, 3) && SAME(columns64, int64_t, 0, 1, 0) &&
               SAME(doubles, double, 0.1, 2, 3),
           "0-based CSR has sorted columns and empty rows");
    tap_ok(krill_file_get_csr(file, 1, KRILL_ARRAY(start64, 5), KRILL_ARRAY(columns32, 4),
                              KRILL_ARRAY(singles, 3)) == KRILL_SUCCESS &&
               SAME(start64, int64_t, 1, 1, 3, 4, 4) && SAME(columns32, int32_t, 1, 2, 1, -1) &&
               SAME(singles, float, 0.1F, 2, 3),
           "1-based CSR in single precision leaves spare room alone");
    tap_ok(krill_file_get_coo(file, 1, KRILL_ARRAY(rows64, 3), KRILL_ARRAY(columns64, 3),
                              KRILL_ARRAY(pairs, 3)) == KRILL_SUCCESS &&
               SAME(rows64, int64_t, 2, 2, 3) && SAME(columns64, int64_t, 1, 2, 1) &&
               SAME(pairs, double complex, 0.1, 2, 3),
           "a real file fills complex coordinate entries");

    double padded[10] = {9, 9, 9, 9, 9, 9, 9, 9, 9, 9};
    const krill_array upside_down = {padded + 3, KRILL_REAL64, 2, {4, 2}, {-8, 40}};
    tap_ok(krill_file_get_dense(file, upside_down) == KRILL_SUCCESS &&
               SAME(padded, double, 0, 3, 0.1, 0, 9, 0, 0, 2, 0, 9),
           "a dense copy follows the strides of a section");
}

static void test_refusal(const char *name, const krill_file *file, int32_t base, int64_t starts,
                         int32_t type, krill_status status, const char *message) {
    static const double complex untouched[8];
    double complex row_start[8] = {0}, columns[8] = {0}, values[8] = {0};
    tap_ok(
        failed_with(krill_file_get_csr(file, base, krill_array_of(row_start, KRILL_INT32, starts),
                                       krill_array_of(columns, KRILL_INT32, 8),
                                       krill_array_of(values, type, 8)),
                    status, message) &&
            same_bits(row_start, untouched, sizeof untouched) &&
            same_bits(columns, untouched, sizeof untouched) &&
            same_bits(values, untouched, sizeof untouched),
        "refuses %s, and writes nothing", name);
}

int main(void) {
    scratch_enter();
    krill_file *real = open_text(GENERAL "4 2 3\n3 1 3\n2 2 2\n2 1 0.1\n");
    krill_file *wide = open_text(BANNER "array complex general\n2 1\n1 1\n1 1e39\n");
    tap_ok(krill_file_type(real) == KRILL_REAL64 && krill_file_type(wide) == KRILL_COMPLEX128,
           "the type tells a complex file from a real one");
    test_layouts(real);
    test_refusal("a null file", NULL, 1, 8, KRILL_REAL64, KRILL_ERROR_NULL, "null");
    test_refusal("base 2", real, 2, 8, KRILL_REAL64, KRILL_ERROR_OPTION, "base 2");
    test_refusal("a short array", real, 1, 4, KRILL_REAL64, KRILL_ERROR_LENGTH, "row_start");
    test_refusal("integer values", real, 1, 8, KRILL_INT32, KRILL_ERROR_TYPE, "values is int32");
    test_refusal("to drop imaginary parts", wide, 1, 8, KRILL_REAL64, KRILL_ERROR_TYPE,
                 "is complex");
    test_refusal("to overflow single precision", wide, 1, 8, KRILL_COMPLEX64, KRILL_ERROR_TOO_LARGE,
                 "entry (2, 1)");
    krill_file_close(&wide);
    krill_file_close(&real);
    tap_ok(!real && krill_file_close(&real) == KRILL_SUCCESS && krill_file_rows(real) == 0,
           "closing twice is harmless");
    return tap_finish();
}
