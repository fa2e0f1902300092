/* hypre's IJ files, in one part or several, and plain tables. */
#include "tests/file/scratch.h"
#include "tests/support/tap.h"

#include <stdio.h>
#include <string.h>

/* Three ranks, of which the second has no rows. hypre puts the diagonal first. */
#define FIRST "0 1 0 1\n0 0 2.50000000000000e+00\n0 2 -1.0e+00\n1 1 4.0e+00\n1 0 -3.0e+00\n"
#define SECOND "2 1 2 1\n"
#define THIRD "2 2 2 2\n2 2 7.0e+00\n"

static const small_matrix matrix = {3, 3, 5, {2.5, 0, -1, -3, 4, 0, 0, 0, 7}};
static const small_matrix vector = {3, 1, 3, {5, 6, 7}}, table = {2, 3, 6, {1, 2.5, 3, 4, 5, -6}};

static const struct {
    const char *name, *text;
    const small_matrix *expected;
} forms[] = {
    {"the parts of a matrix in one file", FIRST SECOND THIRD, &matrix},
    {"an empty first part", "0 -1 0 -1\n" FIRST THIRD, &matrix},
    {"indices from 1, CRLF and comments",
     "1 3 1 3\r\n% A\r\n\r\n3 3 7\r\n1 1 2.5\r\n1 3 -1\r\n2 2 4\r\n2 1 -3", &matrix},
    {"duplicates", FIRST "1 1 0.0\n2 2 2 2\n2 2 3.0\n2 2 4.0\n", &matrix},
    {"complex values", "0 0 0 1\n0 1 1.5 , -2.0\n", &(small_matrix){1, 2, 1, {0, 1.5 - 2 * I}}},
    {"the parts of a vector", "1 2\n1 5.0\n2 6.0\n3 2\n3 3\n3 7.0\n", &vector},
    {"a vector whose first part is empty", "0 -1\n0 2\n0 5\n1 6\n2 7\n", &vector},
    {"a vector with its length in each part", "3 \n0 2 \n0 5\n1 6\n3 \n2 2 \n3 \n2 3 \n2 7\n",
     &vector},
    {"a lone line, which is a plain vector", "0 1 0 1\n", &(small_matrix){4, 1, 4, {0, 1, 0, 1}}}};

static const struct {
    const char *text, *message;
} faults[] = {
    {FIRST, "an entry is in column 2, but the 1 part found ends at column 1"},
    {FIRST "3 3 3 3\n3 3 1.0\n", "line 6: the part's rows start at 3, but the next must be 2"},
    {FIRST "2 2 3 3\n", "the part's columns start at 3, but the next must be 2"},
    {"3 0 3 0\n0 0 1.0\n", "line 1: the part's rows end at 0, before their start at 3"},
    {FIRST "2 2 1.0\n", "line 6: row 2 is outside the part's rows, 0 to 1"},
    {"2 2 2 2\n2 1 1.0\n", "line 2: column 1 comes before the first, which is 2"},
    {FIRST "1 1\n", "line 6: the value is missing"},
    {FIRST "1 1 2,5\n", "line 6: the value '2,5' is not a number"},
    {FIRST "1 1 2.0 3.0\n", "line 6: unexpected '3.0' after the value"},
    {FIRST "1 1 2.0 , 3.0\n", "line 6: the value is complex, unlike the first"},
    {"0 2\n0 5\n1 6\n", "the part ends before its last element"},
    {"0 2\n0 5\n2 6\n1 7\n", "line 3: element 2 stands where 1 is due"},
    {"3\n0 2\n0 5\n1 6\n", "the parts hold 2 of the vector's 3 elements"}};

static const struct {
    const char *name, *text;
} tables[] = {{"blanks", "1 2.5 3\n4 5 -6\n"},
              {"commas, under a title", "x,y,z\r\n1,2.5,3\r\n4,5,-6\r\n"},
              {"commas and blanks", "# nodes\n1, 2.5, 3\n\n4, 5, -6,\n"},
              {"semicolons and tabs", "1;2.5;3\n4\t5\t-6D0 # last\n"},
              {"quoted cells", "\"1\",\"2.5\",\"3\"\n\"4\",\"5\",\"-6\"\n"},
              {"a banner", BANNER "array real general\n2 3\n1\n4\n2.5\n5\n3\n-6\n"}};

static void write_text(const char *name, const char *text) {
    scratch_write(name, text, strlen(text));
}

static bool reads(krill_status (*open_file)(krill_file **, const char *), const char *path,
                  const small_matrix *expected) {
    krill_file *file = NULL;
    if (open_file(&file, path) != KRILL_SUCCESS) tap_note("%s", krill_message());
    const bool right = file && holds_matrix(file, expected);
    krill_file_close(&file);
    return right;
}

static bool fails(krill_status (*open_file)(krill_file **, const char *), const char *path,
                  const char *message) {
    krill_file *file = NULL;
    return failed_with(open_file(&file, path), KRILL_ERROR_FORMAT, message) && !file;
}

static void test_parts(void) {
    write_text("A.00000", FIRST);
    write_text("A.00001.gz", SECOND);
    write_text("A.00002", THIRD);
    tap_ok(reads(krill_file_open, "A", &matrix), "the name without a number reads all parts");
    tap_ok(reads(krill_file_open, "A.00000", &matrix), "so does that of the first");
    write_text("A.00003", THIRD);
    tap_ok(fails(krill_file_open, "A", "A.00003: line 1: the part's rows start at 2"),
           "a part from an earlier run is named");
    remove("A.00001.gz");
    tap_ok(fails(krill_file_open, "A", "is a later one missing?"), "a missing part is refused");
    write_text("A", "5\n6\n7\n");
    tap_ok(reads(krill_file_open, "A", &vector), "a file of the very name comes first");
    write_text("b.00000", "5\n6\n7\n");
    write_text("b.00001", "8\n");
    tap_ok(reads(krill_file_open, "b.00000", &vector), "a file of another format stands alone");
    write_text("c.00000", "0 -1\n");
    write_text("c.00001", "0 2\n0 5\n1 6\n2 7\n");
    tap_ok(reads(krill_file_open_table, "c", &vector), "a part of one line is known by its name");
}

static void test_tables(void) {
    for (size_t k = 0; k < sizeof tables / sizeof *tables; k++) {
        write_text("t", tables[k].text);
        tap_ok(reads(krill_file_open_table, "t", &table), "reads a table with %s", tables[k].name);
    }
    write_text("t", "1 1\n1 2\n");
    tap_ok(reads(krill_file_open_table, "t", &(small_matrix){2, 2, 4, {1, 1, 1, 2}}),
           "a table of whole numbers is not taken for one of hypre's vectors");
    write_text("t", "1 2 3\n4 5\n");
    tap_ok(fails(krill_file_open_table, "t", "line 2: the line has 2 numbers, and the first row 3"),
           "refuses a short row");
    write_text("t", "1,5;2,5\n");
    tap_ok(fails(krill_file_open_table, "t", "decimal point"), "refuses decimal commas");
    write_text("t", "\"1,5\"\n\"2,5\"\n");
    tap_ok(fails(krill_file_open_table, "t", "decimal point"), "refuses them in quoted cells");
}

int main(void) {
    scratch_enter();
    for (size_t k = 0; k < sizeof forms / sizeof *forms; k++) {
        write_text("a", forms[k].text);
        tap_ok(reads(krill_file_open, "a", forms[k].expected), "reads %s", forms[k].name);
    }
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++)
        tap_ok(is_refused(faults[k].text, strlen(faults[k].text), KRILL_ERROR_FORMAT,
                          faults[k].message),
               "refuses with '%s'", faults[k].message);
    static const char vast[] = "0 2147483647 0 1\n0 0 1.0\n";
    tap_ok(is_refused(vast, strlen(vast), KRILL_ERROR_TOO_LARGE, "line 1: the number of rows"),
           "refuses 2^31 rows at the header");
    test_parts();
    test_tables();
    return tap_finish();
}
