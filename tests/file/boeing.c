/* Harwell-Boeing and Rutherford-Boeing files give what a Fortran program wrote into them, or else a
 * message with the line and the cause. */
#include "tests/file/scratch.h"
#include "tests/support/tap.h"

#include <stdio.h>
#include <string.h>

#define TITLE "1A TITLE, 1979     KEY\n  4  1  1  1  0\n"
#define SIZES TITLE "RUA    2  3  3  0\n"
#define PATTERN "   1   2   3   4\n   1   2   1\n"
#define VALUES "  1.50E+00  4.00E+00 -2.00E+00\n"
#define PLAIN SIZES "(4I4) (4I4) (3E10.2)\n" PATTERN VALUES
#define UNDER(format) SIZES "(4I4) (4I4) " format "\n" PATTERN
#define LOOSE "(9I3) (9I3) (9F4.0) (4F4.0)\n"

static const small_matrix plain = {2, 3, 3, {1.5, 0, -2, 0, 4, 0}};
static const small_matrix two_vectors = {3, 2, 6, {1, 4, 2, 5, 3, 6}};
static const small_matrix sparse_vectors = {3, 2, 2, {0, 8, 0, 0, 7, 0}};

static const struct {
    const char *name, *text;
} spellings[] = {
    {"the usual formats", PLAIN},
    {"lower case, and a header of four counts",
     "t\n3 1 1 1\nrra 2 3 3\n(4i4)(4i4)(3e10.2)\n" PATTERN VALUES},
    {"a blank title, CRLF and a byte-order mark",
     "\xef\xbb\xbf\r\n3 1 1 1 0\r\nRUA 2 3 3 0\r\n(4I1) (4I1) "
     "(3F3.1)\r\n1234\r\n121\r\n1.54.0-2.\r\n"},
    {"a title like a comment, and blank lines",
     "% (a)\n\n3 1 1 1 0\n\nRUA 2 3 3 0\n\n(4I4) (4I4) (3E10.2)\n\n" PATTERN "\n" VALUES "\n\x1a"},
    {"numbers that touch", UNDER("(3E8.2)") "0.15E+010.40E+01-.20E+01\n"},
    {"a scale factor, which an exponent overrides", UNDER("(1P,3D10.2)") VALUES},
    {"a scale factor with no comma", UNDER("(1P3E10.2)") VALUES},
    {"a scale factor under F", UNDER("(2P3F8.1)") "   150.0   400.0  -200.0\n"},
    {"a negative scale factor", UNDER("(-1P,3F6.2)") "  0.15  0.40 -0.20\n"},
    {"an implied decimal point", UNDER("(3F5.2)") "  150  4.0 -200\n"},
    {"blanks in exponents", UNDER("(3D10.2)") "  1.50D 00  0.40D+ 1 -20.0D- 1\n"},
    {"exponents with no letter", UNDER("(3E10.2)") "  1.50+000  0.40+001 -20.0-001\n"},
    {"ES, EN and the exponent's width",
     UNDER("(ES11.2E3,EN10.2,E10.2E2)") "  1.50E+000  4.00E+00 -2.00E+00\n"},
    {"G", UNDER("(3G10.2)") "   1.5       4.0      -2.0    \n"},
    {"groups and skipped columns", UNDER("(3(2X,1PE9.2))") "   1.50E+00   4.00E+00  -2.00E+00\n"},
    {"a format that starts over at its group", UNDER("(1X,1(F3.1))") " 1.5\n4.0\n-2.\n"},
    {"descriptors that do not bear on reading", UNDER("( BN, SP, 3 E 10.2, : )") VALUES},
    {"fields of no fixed width", UNDER("(3(G0,1X))") "1.5 4 -2\n"},
    {"fields narrower than declared", UNDER("(3E11.2)") VALUES},
    {"tabs and typed numbers", SIZES "(16I5) (16I5) (5E16.8)\n1\t2\t3\t4\n1 2 1\n1.5\t4\t-2\n"},
    {"cells between commas",
     "t,,\n3,1,1,1,0\nRUA,2,3,3,0\n(4I4),(4I4),(3E10.2),,\n1,2,3,4,\n1,2,1,,\n1.5,4,-2,,\n"},
    {"a last line filled with zeros", UNDER("(4F4.1)") " 1.5 4.0-2.0 0.0\n"},
    {"serial numbers in columns 73 to 80",
     UNDER("(3E24.2)") "                1.50E+00                4.00E+00               -2.00E+00"
                       "00000070\n"},
    {"no last line end", UNDER("(3E10.2)") "  1.50E+00  4.00E+00 -2.00E+00"},
};

static const struct {
    const char *name, *text;
    small_matrix matrix;
} forms[] = {
    {"a symmetric matrix", TITLE "RSA 2 2 2\n" LOOSE "1 3 3\n1 2\n5 6\n", {2, 2, 3, {5, 6, 6, 0}}},
    {"an upper triangle", TITLE "RSA 2 2 2\n" LOOSE "1 2 3\n1 1\n5 6\n", {2, 2, 3, {5, 6, 6, 0}}},
    {"a skew matrix", TITLE "RZA 2 2 1\n" LOOSE "1 2 2\n2\n6\n", {2, 2, 2, {0, -6, 6, 0}}},
    {"a Hermitian matrix whose pairs cross lines",
     TITLE "CHA 2 2 2\n(9I3) (9I3) (3F4.0)\n1 3 3\n1 2\n5 0 6\n7\n",
     {2, 2, 3, {5, 6 - 7 * I, 6 + 7 * I, 0}}},
    {"a pattern", TITLE "PSA 2 2 2\n(9I3) (9I3)\n1 3 3\n1 2\n", {2, 2, 3, {1, 1, 1, 0}}},
    {"integers, unsorted and repeated",
     TITLE "iua 2 1 3\n(9I3) (9I3) (9I3)\n1 4\n2 1 2\n -5100  7\n",
     {2, 1, 2, {100, 2}}},
    {"no entries", TITLE "RUA 2 1 0\n(9I3) (9I3)\n1 1\n", {2, 1, 0, {0}}},
    {"elements",
     TITLE "RUE 3 2 4 8\n" LOOSE "1 3 5\n1 2 3 2\n1 2 3 4 10 20 30 40\n",
     {3, 3, 7, {1, 3, 0, 2, 44, 20, 0, 30, 10}}},
    {"symmetric elements that meet in both triangles",
     TITLE "RSE 2 2 4 6\n" LOOSE "1 3 5\n1 2 2 1\n1 2 3 10 20 30\n",
     {2, 2, 4, {31, 22, 22, 13}}},
    {"a Hermitian element",
     TITLE "CHE 2 1 2 3\n" LOOSE "1 3\n2 1\n1 0 2 3 4 0\n",
     {2, 2, 4, {4, 2 + 3 * I, 2 - 3 * I, 1}}},
    {"a skew element", TITLE "RZE 2 1 2 1\n" LOOSE "1 3\n1 2\n6\n", {2, 2, 2, {0, -6, 6, 0}}},
    {"a skew element with its diagonal",
     TITLE "RZE 2 1 2 3\n" LOOSE "1 3\n1 2\n0 6 0\n",
     {2, 2, 4, {0, -6, 6, 0}}},
    {"a rectangular element",
     TITLE "rre 3 1 3 2\n" LOOSE "1 3 4\n3 1 2\n5 6\n",
     {3, 3, 2, {0, 6, 0, 0, 0, 0, 0, 5, 0}}},
    {"the elements of a pattern",
     TITLE "PSE 2 2 3 0\n(9I3) (9I3)\n1 3 4\n1 2 2\n",
     {2, 2, 4, {1, 1, 1, 2}}},
    {"a file of right-hand sides",
     "t\nrhsrd CASE A 1 r 3 2 6\n(4F4.0)\n1 2 3 4\n5 6\n",
     {3, 2, 6, {1, 4, 2, 5, 3, 6}}},
    {"a file of sparse right-hand sides",
     "t\nrhsrs C r 3 2 2\n" LOOSE "1 2 3\n3 1\n7 8\n",
     {3, 2, 2, {0, 8, 0, 0, 7, 0}}},
    {"a file of complex solutions",
     "t\nslnr           c 1 1 1\n(4F4.0)\n1 2\n",
     {1, 1, 1, {1 + 2 * I}}},
};

static const struct {
    const char *name, *text, *message;
} faults[] = {
    {"an unknown type", TITLE "RXA 2 3 3\n" LOOSE, "line 3: the type 'RXA' is not"},
    {"an ordering", "t\nordr  CASE i 5 1 5\n(5I5)\n", "line 2: the type 'ordr' is not"},
    {"elemental vectors on their own", "t\nrhsre CASE r 5 1 5\n(5F5.0)\n", "line 2: elemental"},
    {"a missing size", TITLE "RUA 2 3\n" LOOSE, "line 3: the number of entries is missing"},
    {"a symmetric rectangle", TITLE "RSA 2 3 3\n" LOOSE, "line 3: a 2 by 3 matrix is not square"},
    {"a missing format", UNDER(""), "line 4: the format of the values is missing"},
    {"an open format", UNDER("(3E10.2"), "line 4: the format '(3E10.2' lacks its closing"},
    {"a format for text", UNDER("(3A10)"),
     "line 4: the format '(3A10)' is not understood at 'a10)'"},
    {"blanks as zeros", UNDER("(BZ,3F5.0)"), "is not understood at 'bz,"},
    {"a format without fields", UNDER("(3X)"), "has no field"},
    {"pointers from 0", SIZES LOOSE "0 1 2 3\n", "line 5: the pointer 0 is outside 1 to 4; this"},
    {"a late first pointer", SIZES LOOSE "2 2 3 4\n", "line 5: the first pointer is 2"},
    {"falling pointers", SIZES LOOSE "1 3 2 4\n", "line 5: the pointers fall from 3 to 2"},
    {"a claim of 10^15 entries", TITLE "RUA 1 1 1000000000000000\n" LOOSE "1 2\n",
     "line 5: the pointers end after 1 of the 1000000000000000"},
    {"pointers to 10^15 entries", TITLE "RUA 1 1 1000000000000000\n" LOOSE "1 1000000000000001\n",
     "line 5: the file ends after 0 of the 1000000000000000 indices"},
    {"a claim of two billion columns", TITLE "RUA 1 2000000000 1\n" LOOSE,
     "after 0 of the 2000000001"},
    {"index 0", SIZES LOOSE "1 2 3 4\n1 0 1\n", "line 6: the row index 0 is outside 1 to 2"},
    {"a fractional index", SIZES LOOSE "1 2 3 4\n1 1.5 1\n", "line 6: a row index is not a whole"},
    {"a missing value", UNDER("(3E10.2)") "  1.50E+00           -2.00E+00\n",
     "line 7: the line has 2 of the values, but the header and (3E10.2) call for 3"},
    {"a value too many", UNDER("(4F4.1)") " 1.5 4.0-2.0 7.0\n",
     "line 7: the line goes on past the 3"},
    {"no values", UNDER("(3E10.2)"), "line 6: the file ends after 0 of the 3 values"},
    {"a cut last value", UNDER("(3E10.2)") "  1.50E+00  4.00E+00 -2.00E+0",
     "line 7: the file ends inside"},
    {"a second matrix", PLAIN PLAIN, "line 8: the file goes on past"},
    {"Fortran's stars", UNDER("(3F4.1)") " 1.5****-2.0\n",
     "line 7: the values do not fit the columns"},
    {"decimal commas", UNDER("(3F4.1)") " 1,5 4,0 2,0\n", "'1,5' is not a number"},
    {"touching digits that lost their indent", TITLE "PUA 999 1 3\n(9I3) (9I3)\n  1  4\n99100101\n",
     "line 6: the line has 1 of the indices"},
    {"no point under E", UNDER("(3E10.2)") "  1.50E+00         4 -2.00E+00\n",
     "line 7: '4' is ambiguous"},
    {"no exponent under 1P", UNDER("(1P3G10.2)") "   1.5       4.0      -2.0\n",
     "'-2.0' is ambiguous"},
    {"an implied point out of its columns", UNDER("(3F5.2)") "1.5\t400\t-2.\n",
     "'400' is ambiguous"},
    {"both triangles", TITLE "RSA 2 2 3\n(9I3) (2I3) (9F4.0)\n1 3 4\n1 2\n1\n5 6 6\n",
     "line 7: entry (1, 2) mirrors the one on line 6"},
    {"a skew diagonal", TITLE "RZA 1 1 1\n" LOOSE "1 2\n1\n6\n",
     "line 7: a diagonal entry of a skew"},
    {"a wrong number of element values", TITLE "RUE 2 1 2 3\n" LOOSE "1 3\n1 2\n1 2 3\n",
     "the elements need 4 values, but the header declares 3"},
    {"an unknown kind of right-hand side", SIZES LOOSE "Q 1\n",
     "line 5: the type 'Q' of the right"},
    {"a missing guess", SIZES LOOSE "FG 1\n" PATTERN "1 2 3\n1 2\n",
     "after 0 of the 3 values of guesses"},
};

static krill_file *opened(const char *text) {
    krill_file *file = NULL;
    if (scratch_open(&file, text, strlen(text)) != KRILL_SUCCESS) tap_note("%s", krill_message());
    return file;
}

static void check_matrix(const char *name, const char *text, const small_matrix *expected) {
    krill_file *file = opened(text);
    tap_ok(holds_matrix(file, expected), "reads %s", name);
    krill_file_close(&file);
}

/* A null matrix stands for vectors that the file must not have. */
static void check_vectors(const char *name, const char *text, const small_matrix *rhs,
                          const small_matrix *guess, const small_matrix *solution) {
    const small_matrix *expected[] = {rhs, guess, solution, NULL};
    krill_file *file = opened(text);
    bool right = file && !krill_file_vectors(file, -1) && !krill_file_vectors(NULL, KRILL_FILE_RHS);
    for (int32_t kind = 0; kind <= KRILL_FILE_SOLUTION + 1; kind++) {
        const krill_file *vectors = krill_file_vectors(file, kind);
        right = right && (expected[kind] ? holds_matrix(vectors, expected[kind]) : !vectors);
    }
    tap_ok(right, "reads %s", name);
    krill_file_close(&file);
}

#define SYSTEM(line) TITLE "RUA 3 3 1\n" LOOSE line "\n1 2 2 2\n1\n9\n"
#define SIX "1 2 3 4\n5 6\n"

static void test_vectors(void) {
    const small_matrix others = {3, 2, 6, {7, 0, 8, 1, 9, 2}};
    check_vectors("no vectors", SYSTEM("FNN 0 0"), NULL, NULL, NULL);
    check_vectors("right-hand sides, guesses and solutions",
                  SYSTEM("FGX 2 0") SIX "7 8 9 0\n1 2\n" SIX, &two_vectors, &others, &two_vectors);
    check_vectors("vectors that each start a line", SYSTEM("F X 2") "1 2 3\n4 5 6\n7 8 9\n0 1 2\n",
                  &two_vectors, NULL, &others);
    check_vectors("vectors that share lines", SYSTEM("FGN 2") "1 2 3 4\n5 6 7 8\n9 0 1 2\n",
                  &two_vectors, &others, NULL);
    check_vectors("sparse right-hand sides", SYSTEM("MG 2 2") "1 2 3\n3 1\n7 8\n" SIX,
                  &sparse_vectors, &two_vectors, NULL);
    check_vectors("the vectors of a rectangle", SIZES LOOSE "FNX 1\n" PATTERN "1 2 3\n4 5\n6 7 8\n",
                  &(small_matrix){2, 1, 2, {4, 5}}, NULL, &(small_matrix){3, 1, 3, {6, 7, 8}});
    check_vectors("elemental right-hand sides",
                  TITLE "RSE 2 2 3 4\n" LOOSE "M 2 0\n1 3 4\n2 1 2\n1 2 3 4\n" SIX,
                  &(small_matrix){2, 2, 4, {2, 5, 4, 10}}, NULL, NULL);
    check_vectors("a pattern's right-hand side",
                  TITLE "PUA 1 1 1\n(9I3) (9I3)  (4F4.1)\nF 1\n1 2\n1\n2.5\n",
                  &(small_matrix){1, 1, 1, {2.5}}, NULL, NULL);
}

static void test_limits(void) {
    static const char rows[] = TITLE "RUA 2147483648 1 0\n" LOOSE, wide[] = UNDER("(501E10.2)"),
                      nested[] = UNDER("(999(999(999(1P))),F3.0)");
    tap_ok(is_refused(rows, strlen(rows), KRILL_ERROR_TOO_LARGE, "line 3: the number of rows"),
           "refuses 2^31 rows");
    tap_ok(is_refused(wide, strlen(wide), KRILL_ERROR_TOO_LARGE, "limit of 500 numbers a line") &&
               is_refused(nested, strlen(nested), KRILL_ERROR_TOO_LARGE, "line 4: the format"),
           "refuses a format without end");
    char text[4096] = TITLE "PUE 1 1 2000\n(2I5) (100I1)\n1 2001\n";
    char *end = text + strlen(text);
    for (int k = 1; k <= 20 * 101; k++) *end++ = k % 101 == 0 ? '\n' : '1';
    tap_ok(is_refused(text, strlen(text), KRILL_ERROR_TOO_LARGE, "stand for 4000000 entries"),
           "refuses a pattern whose elements dwarf the file");
}

/* Over the paddings, the reader's buffer ends at every place in a line. */
static bool reads_long_file(int padding) {
    enum { N = 6000 };
    static double values[N];
    FILE *stream = fopen("a.rua", "wb");
    if (!stream) tap_bail("cannot write a.rua");
    fprintf(stream, "t%*s\n0\nRUA %d 1 %d\n(2I9) (4I4) (2F9.1)\n1 %d", padding, "", N, N, N + 1);
    for (int k = 0; k < N; k++) fprintf(stream, "%s%4d", k % 4 ? "" : "\r\n", N - k);
    for (int k = 0; k < N; k++) fprintf(stream, "%s%7d.5", k % 2 ? "" : "\r\n", N - k);
    fclose(stream);
    krill_file *file = NULL;
    bool right = krill_file_open(&file, "a.rua") == KRILL_SUCCESS &&
                 krill_file_get_dense(file, KRILL_ARRAY(values, N)) == KRILL_SUCCESS;
    for (int k = 0; k < N; k++) right = right && values[k] == k + 1.5;
    krill_file_close(&file);
    return right;
}

int main(void) {
    scratch_enter();
    for (size_t k = 0; k < sizeof spellings / sizeof *spellings; k++)
        check_matrix(spellings[k].name, spellings[k].text, &plain);
    for (size_t k = 0; k < sizeof forms / sizeof *forms; k++)
        check_matrix(forms[k].name, forms[k].text, &forms[k].matrix);
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++)
        tap_ok(is_refused(faults[k].text, strlen(faults[k].text), KRILL_ERROR_FORMAT,
                          faults[k].message),
               "refuses %s", faults[k].name);
    test_vectors();
    test_limits();
    bool right = true;
    for (int padding = 0; padding < 20; padding++) right = right && reads_long_file(padding);
    tap_ok(right, "reads a file that is longer than the buffer");
    return tap_finish();
}
