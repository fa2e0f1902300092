/* Files from other programs give the values that separately written readers found in them. */
#include "tests/file/scratch.h"
#include "tests/support/tap.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The columns of formats/reference.tsv. */
enum { NAME, ROWS, COLS, ENTRIES, FIELD, SUM_REAL, SUM_IMAG, FROBENIUS, COLUMNS };

static bool agrees(const krill_file *file, char *const *expected) {
    const int64_t entries = krill_file_entries(file), rows = krill_file_rows(file);
    int64_t *row_start = calloc((size_t)rows + 1, sizeof *row_start);
    int32_t *columns = calloc((size_t)entries + 1, sizeof *columns);
    double complex *values = calloc((size_t)entries + 1, sizeof *values);
    if (!row_start || !columns || !values) tap_bail("out of memory");
    const krill_status status =
        krill_file_get_csr(file, 0, KRILL_ARRAY(row_start, rows + 1), KRILL_ARRAY(columns, entries),
                           KRILL_ARRAY(values, entries));
    double complex sum = 0;
    double norm = 0, magnitude = 0;
    for (int64_t k = 0; k < entries; k++) {
        sum += values[k];
        magnitude += cabs(values[k]);
        norm = hypot(norm, cabs(values[k]));
    }
    free(row_start);
    free(columns);
    free(values);
    const double tolerance = (double)(entries + 1) * DBL_EPSILON;
    return status == KRILL_SUCCESS && rows == strtoll(expected[ROWS], NULL, 10) &&
           krill_file_cols(file) == strtoll(expected[COLS], NULL, 10) &&
           entries == strtoll(expected[ENTRIES], NULL, 10) &&
           (krill_file_type(file) == KRILL_COMPLEX128) == !strcmp(expected[FIELD], "complex") &&
           fabs(creal(sum) - strtod(expected[SUM_REAL], NULL)) <= tolerance * magnitude &&
           fabs(cimag(sum) - strtod(expected[SUM_IMAG], NULL)) <= tolerance * magnitude &&
           fabs(norm - strtod(expected[FROBENIUS], NULL)) <= tolerance * norm;
}

static void test_sample(char *line) {
    char *expected[COLUMNS];
    for (int k = 0; k < COLUMNS; k++) {
        expected[k] = strtok(k == 0 ? line : NULL, "\t");
        if (!expected[k]) tap_bail("reference.tsv has a short line");
    }
    krill_file *file = NULL;
    if (krill_file_open(&file, expected[NAME]) != KRILL_SUCCESS) tap_note("%s", krill_message());
    tap_ok(file && agrees(file, expected), "%s gives its reference values", expected[NAME]);
    krill_file_close(&file);
}

static void test_right_hand_sides(const char *name, int64_t rows, int64_t cols, double sum,
                                  double norm) {
    krill_file *file = NULL;
    double *values = calloc((size_t)(rows * cols), sizeof *values), found_sum = 0, found_norm = 0;
    if (!values) tap_bail("out of memory");
    if (krill_file_open(&file, name) != KRILL_SUCCESS) tap_note("%s", krill_message());
    const krill_file *rhs = krill_file_vectors(file, KRILL_FILE_RHS);
    const bool copied =
        krill_file_rows(rhs) == rows && krill_file_cols(rhs) == cols &&
        krill_file_get_dense(rhs, KRILL_ARRAY(values, rows * cols)) == KRILL_SUCCESS;
    for (int64_t k = 0; k < rows * cols; k++) {
        found_sum += values[k];
        found_norm = hypot(found_norm, values[k]);
    }
    const double tolerance = (double)rows * DBL_EPSILON * norm;
    tap_ok(copied && fabs(found_sum - sum) <= tolerance && fabs(found_norm - norm) <= tolerance,
           "%s gives its right-hand sides", name);
    krill_file_close(&file);
    free(values);
}

int main(void) {
    const char *data = getenv("KRILL_TEST_DATA");
    if (!data || !*data) {
        tap_skip("KRILL_TEST_DATA is not set", "sample files");
        return tap_finish();
    }
    char line[1024];
    FILE *table = chdir(data) == 0 && chdir("formats") == 0 ? fopen("reference.tsv", "r") : NULL;
    if (!table || !fgets(line, sizeof line, table))
        tap_bail("cannot read %s/formats/reference.tsv", data);
    while (fgets(line, sizeof line, table)) test_sample(line);
    fclose(table);
    test_right_hand_sides("illc1033.rra", 1033, 1, 115167.2826605685, 6597.7921542969525);
    test_right_hand_sides("lp_afiro.rra", 27, 1, 1814, 837.15948301384003);
    test_right_hand_sides("utm300.rua", 300, 1, -0.00086870337443919869, 0.00085677575706847437);
    test_right_hand_sides("mahindas.rua", 1258, 55, 54, 12.727922061357855);
    return tap_finish();
}
