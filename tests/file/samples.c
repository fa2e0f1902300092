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
    const krill_status status = krill_file_open(&file, expected[NAME]);
    if (strstr(expected[NAME], ".mtx")) {
        if (status != KRILL_SUCCESS) tap_note("%s", krill_message());
        tap_ok(file && agrees(file, expected), "%s gives its reference values", expected[NAME]);
    } else {
        tap_ok(failed_with(status, KRILL_ERROR_FORMAT, "not a Matrix Market file"),
               "%s is seen to be in another format", expected[NAME]);
    }
    krill_file_close(&file);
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
    return tap_finish();
}
