/* A file that is wrong or ambiguous is refused, with its name, the line and the cause. */
#include "tests/file/scratch.h"
#include "tests/support/tap.h"

#include <stdio.h>
#include <string.h>

#define ONE_ENTRY GENERAL "2 2 1\n"

static const struct {
    const char *name, *text, *message;
} cases[] = {
    {"an empty file", "", "Rutherford-Boeing file, or a column of numbers: it is empty"},
    {"prose", "Dear all,\nhere it is.\n", "a.mtx: line 2: this is not a Matrix Market,"},
    {"a missing banner", "% note\n1 1 1\n1 1 1\n",
     "line 3: several columns of numbers need a %%Matr"},
    {"a misspelt banner", "%%Matrix Market vector array real general\n1\n5\n",
     "line 1: the banner must"},
    {"a column with a decimal comma", "1\n1,5\n", "line 2: the value '1,5' is not"},
    {"a column with its indices", "1\n2 7.5\n", "line 2: several columns"},
    {"a column with an empty cell", "1\n\"\"\n3\n", "line 3: the cell above is empty"},
    {"a column with a failed formula", "b\n#DIV/0!\n3\n", "line 2: the value '#DIV/0!' is not"},
    {"a column with a missing number", "NA\n3\n", "line 1: the value 'NA' is not"},
    {"a column with a remark on a value", "b\nabout 2\n3\n",
     "the line above could be a damaged value"},
    {"a column of mixed types", "(1,2)\n3 4\n", "line 2: the value '3' is not of the form"},
    {"a typeset minus", "\xe2\x88\x92.5\n", "must be plain ASCII"},
    {"an unknown field", BANNER "coordinate float general\n",
     "line 1: the banner's field is 'float' but must be real,"},
    {"a short banner", BANNER "coordinate real\n", "line 1: the banner lacks the symmetry"},
    {"a long banner", BANNER "array real general symmetric\n", "line 1: unexpected 'symmetric'"},
    {"a pattern array", BANNER "array pattern general\n", "cannot be an array"},
    {"a skew pattern", BANNER "coordinate pattern skew-symmetric\n", "cannot be skew-symmetric"},
    {"no size line", GENERAL "% note\n", "line 2: the file ends before its size line"},
    {"two sizes for coordinates", GENERAL "2 2\n", "line 2: the number of entries is missing"},
    {"four sizes", GENERAL "2 2 1 1\n", "line 2: the size line must give"},
    {"three sizes for an array", BANNER "array real general\n1 1 1\n1\n", "line 2: unexpected '1'"},
    {"a negative size", GENERAL "-2 2 0\n", "line 2: the number of rows '-2' is not"},
    {"a symmetric rectangle", BANNER "coordinate real symmetric\n2 3 0\n",
     "line 2: a 2 by 3 matrix is not square"},
    {"index 0", ONE_ENTRY "0 1 1\n", "a.mtx: line 3: the row index 0 is outside 1 to 2"},
    {"a column past the end", ONE_ENTRY "1 3 1\n", "line 3: the column index 3 is outside"},
    {"an index that wraps 32 bits", ONE_ENTRY "4294967297 1 1\n", "index 4294967297 is outside"},
    {"a fractional index", ONE_ENTRY "1 1.5 1\n", "line 3: the column index '1.5' is not"},
    {"too few entries", GENERAL "2 2 2\n1 1 1\n", "line 3: the file ends after 1 of the 2 entries"},
    {"too many entries", ONE_ENTRY "1 1 1\n\n2 2 1\n",
     "line 5: the file goes on past the 1 entries"},
    {"a claim of 10^15 entries", GENERAL "9 9 1000000000000000\n1 1 1\n",
     "line 3: the file ends after 1 of the 1000000000000000"},
    {"a claim of a huge array", BANNER "array real general\n2000000000 2000000000\n1\n",
     "line 3: the file ends after 1 of"},
    {"missing appended vectors", GENERAL "2 2 1 1 0\n1 1 1\n1 5\n",
     "line 4: the file ends after 1 of the 2 elements"},
    {"an entry among appended vectors", GENERAL "2 2 1 1 0\n1 1 1\n2 2 1\n2 5\n",
     "line 4: unexpected '1'"},
    {"a missing value", ONE_ENTRY "1 1\n", "line 3: the value is missing"},
    {"a complex value in a real file", ONE_ENTRY "1 1 1 2\n", "line 3: unexpected '2'"},
    {"a real value in a complex file", BANNER "array complex general\n1 1\n1\n",
     "line 3: the imaginary part is missing"},
    {"an open parenthesis", BANNER "array complex general\n1 1\n(1,2\n",
     "line 3: the value '(1,2' is not"},
    {"a value in a pattern", BANNER "coordinate pattern general\n1 1 1\n1 1 5\n",
     "line 3: unexpected '5'"},
    {"a fraction in an integer file", BANNER "array integer general\n1 1\n1.5\n",
     "line 3: the value is not a whole number"},
    {"an array laid out in rows", BANNER "array real general\n2 2\n1 2\n3 4\n",
     "line 3: unexpected '2'"},
    {"a decimal comma", ONE_ENTRY "1 1 1,5\n", "with a decimal point"},
    {"a decimal comma as two parts", BANNER "array complex general\n1 1\n1,5\n",
     "line 3: the real part '1,5'"},
    {"a decimal comma among commas", GENERAL "2,2,1\n1,1,1,5\n", "line 3: unexpected '5'"},
    {"a value that overflows", ONE_ENTRY "1 1 1.8e308\n", "line 3: the value '1.8e308' is not"},
    {"a cut exponent", ONE_ENTRY "1 1 1.5e", "line 3: the value '1.5e' is not"},
    {"a lone point", ONE_ENTRY "1 1 -.\n", "line 3: the value '-.' is not"},
    {"values run together", ONE_ENTRY "1 1 1.0-2.0\n", "line 3: the value '1.0-2.0' is not"},
    {"a date", ONE_ENTRY "1 1 2024-01\n", "line 3: the value '2024-01' is not"},
    {"control bytes, shown as text", ONE_ENTRY "1 1 \033\377\n", "the value '\\x1b\\xff' is not"},
    {"duplicates whose sum overflows", GENERAL "2 2 2\n2 1 1e308\n2 1 1e308\n",
     "line 4: the sum of the duplicates of entry (2, 1)"},
    {"both triangles", BANNER "coordinate real symmetric\n3 3 4\n1 1 1\n\n2 3 5\n%\n2 2 1\n3 2 5\n",
     "line 8: entry (3, 2) mirrors the one on line 5"},
    {"a skew diagonal", BANNER "coordinate real skew-symmetric\n2 2 1\n2 2 1\n",
     "line 3: a diagonal entry of a skew"},
    {"an imaginary Hermitian diagonal", BANNER "array complex hermitian\n1 1\n1 1\n",
     "line 3: a diagonal entry of a Hermitian"},
};

static void test_limits(void) {
    static const char rows[] = GENERAL "2147483648 1 0\n",
                      entries[] = GENERAL "1 1 99999999999999999999\n";
    tap_ok(is_refused(rows, strlen(rows), KRILL_ERROR_TOO_LARGE, "line 2: the number of rows"),
           "refuses 2^31 rows");
    tap_ok(is_refused(entries, strlen(entries), KRILL_ERROR_TOO_LARGE,
                      "line 2: the number of entries"),
           "refuses a count that wraps 64 bits");
    static char endless[3 << 20];
    memset(endless, '%', sizeof endless);
    tap_ok(is_refused(endless, sizeof endless, KRILL_ERROR_FORMAT, "line 1: the line is longer"),
           "refuses an endless line");
}

static void test_binary_files(void) {
    static const char zeroed[] = ONE_ENTRY "1 1 1\0\0\n", zip[] = "PK\3\4\0";
    static const char tar[512] = {[257] = 'u', 's', 't', 'a', 'r'};
    tap_ok(is_refused(zeroed, sizeof zeroed - 1, KRILL_ERROR_FORMAT, "line 3: a zero byte"),
           "refuses a value cut by zero bytes");
    tap_ok(is_refused(zip, sizeof zip, KRILL_ERROR_FORMAT, "zip archive") &&
               is_refused(tar, sizeof tar, KRILL_ERROR_FORMAT, "tar archive"),
           "names an archive as such");
}

static void test_damaged_gzip(void) {
    const double values[] = {1.25, 2.5, 3.75};
    char packed[256];
    if (krill_file_write_dense("a.gz", 3, 1, KRILL_ARRAY(values, 3)) != KRILL_SUCCESS)
        tap_bail("%s", krill_message());
    const size_t size = scratch_read("a.gz", packed, sizeof packed);
    bool right = size > 18;
    for (size_t cut = 2; cut < size; cut++)
        right = right && is_refused(packed, cut, KRILL_ERROR_FORMAT, "gzip data is truncated");
    tap_ok(right, "refuses gzip that is cut anywhere");
    packed[size - 8] ^= 1;
    tap_ok(is_refused(packed, size, KRILL_ERROR_FORMAT, "gzip data is corrupt"),
           "refuses gzip with a wrong checksum");
}

static void test_paths(void) {
    krill_file *file = NULL;
    char long_path[2000] = "";
    memset(long_path, 'x', sizeof long_path - 1);
    tap_ok(failed_with(krill_file_open(&file, "absent"), KRILL_ERROR_FILE, "absent: cannot open"),
           "refuses a missing file");
    tap_ok(failed_with(krill_file_open(&file, "."), KRILL_ERROR_FILE, ".: cannot read"),
           "refuses a folder");
    tap_ok(failed_with(krill_file_open(&file, long_path), KRILL_ERROR_FILE, "x: cannot open"),
           "keeps the cause after a long path");
    tap_ok(krill_file_open(&file, NULL) == KRILL_ERROR_NULL &&
               krill_file_open(NULL, "a.mtx") == KRILL_ERROR_NULL,
           "refuses null arguments");
}

int main(void) {
    scratch_enter();
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
        tap_ok(
            is_refused(cases[k].text, strlen(cases[k].text), KRILL_ERROR_FORMAT, cases[k].message),
            "refuses %s", cases[k].name);
    test_limits();
    test_binary_files();
    test_damaged_gzip();
    test_paths();
    return tap_finish();
}
