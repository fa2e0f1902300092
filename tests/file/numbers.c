/* Decimal numbers round as the C library rounds them, and leave the caller's environment alone. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for feenableexcept

#include "tests/file/scratch.h"
#include "tests/support/tap.h"

#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARRAY BANNER "array real general\n"

enum { COUNT = 100000, TEXT_SIZE = 1200 };

static uint64_t random_bits(void) {
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return state ^ state >> 32;
}

static double random_double(void) {
    return ldexp((double)(random_bits() >> 11), (int)(random_bits() % 2090) - 1125);
}

static void any_double(char *text) {
    snprintf(text, TEXT_SIZE, "%.*e", (int)(random_bits() % 25), -random_double());
}

/* Exactly halfway between two doubles where long double is wider, and then cut or lengthened. */
static void near_a_tie(char *text) {
    const double low = random_double();
    const long double tie = ((long double)low + nextafter(low, INFINITY)) / 2;
    const bool whole = random_bits() % 50 == 0;
    snprintf(text, TEXT_SIZE, "%.*Le", whole ? 900 : 15 + (int)(random_bits() % 10), tie);
    if (whole && random_bits() % 2) strchr(text, 'e')[-1] = '1';
}

static void fixed_point(char *text) {
    snprintf(text, TEXT_SIZE, "%.*f", (int)(random_bits() % 40),
             ldexp((double)random_bits(), -(int)(random_bits() % 130)));
}

static void test_against_strtod(const char *name, void (*make_text)(char *)) {
    static double expected[COUNT], found[COUNT];
    FILE *stream = fopen("a.mtx", "w");
    if (!stream) tap_bail("cannot write a.mtx");
    fprintf(stream, "%s%d 1\n", ARRAY, COUNT);
    for (int k = 0; k < COUNT; k++) {
        char text[TEXT_SIZE];
        make_text(text);
        expected[k] = strtod(text, NULL);
        fprintf(stream, "%s\n", text);
    }
    fclose(stream);
    krill_file *file = NULL;
    tap_ok(krill_file_open(&file, "a.mtx") == KRILL_SUCCESS &&
               krill_file_get_dense(file, KRILL_ARRAY(found, COUNT)) == KRILL_SUCCESS &&
               same_bits(found, expected, sizeof found),
           "rounds %s correctly", name);
    krill_file_close(&file);
}

static const char edges[] = ARRAY "14 1\n1.0-100\n2.5+101\n-0\n0e999999999999\n1e-999999999999\n"
                                  "1.7976931348623158e308\n2.2250738585072011e-308\n"
                                  "2.4703282292062328e-324\n2.4703282292062327e-324\n"
                                  "9007199254740993\n1e23\n0.3\n-Infinity\nNaN\n";
static const double edge_values[] = {
    1e-100,       2.5e101, -0.0,   0,    0,   DBL_MAX,   DBL_MIN - DBL_TRUE_MIN,
    DBL_TRUE_MIN, 0,       0x1p53, 1e23, 0.3, -INFINITY, NAN};

/* Reads the edge cases, tries them in single precision, and writes and reads them again. */
static bool handles_edges(void) {
    double first[14], second[14];
    float single[14];
    krill_file *file = NULL, *copy = NULL;
    const bool right =
        scratch_open(&file, edges, strlen(edges)) == KRILL_SUCCESS &&
        krill_file_get_dense(file, KRILL_ARRAY(first, 14)) == KRILL_SUCCESS &&
        krill_file_get_dense(file, KRILL_ARRAY(single, 14)) == KRILL_ERROR_TOO_LARGE &&
        krill_file_write_dense("b.mtx", 14, 1, KRILL_ARRAY(first, 14)) == KRILL_SUCCESS &&
        krill_file_open(&copy, "b.mtx") == KRILL_SUCCESS &&
        krill_file_get_dense(copy, KRILL_ARRAY(second, 14)) == KRILL_SUCCESS &&
        same_bits(first, edge_values, sizeof first) && same_bits(second, first, sizeof first);
    krill_file_close(&file);
    krill_file_close(&copy);
    return right;
}

static void test_environment(void) {
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    const bool right = handles_edges() && fegetround() == FE_UPWARD && !fetestexcept(FE_ALL_EXCEPT);
    fesetround(FE_TONEAREST);
    tap_ok(right, "neither heeds nor changes the caller's rounding mode and flags");
#ifdef __GLIBC__
    if (feenableexcept(FE_ALL_EXCEPT) != -1) {
        const bool quiet = handles_edges() && fegetexcept() == FE_ALL_EXCEPT;
        fedisableexcept(FE_ALL_EXCEPT);
        tap_ok(quiet, "raises no trap");
        return;
    }
#endif
    tap_skip("traps cannot be enabled here", "raises no trap");
}

int main(void) {
    scratch_enter();
    tap_ok(handles_edges(), "reads and writes the ends of the range, ties and Fortran's exponents");
    test_environment();
    setlocale(LC_NUMERIC, "C");
    test_against_strtod("doubles of any size", any_double);
    test_against_strtod("numbers near a tie", near_a_tie);
    test_against_strtod("fixed-point numbers", fixed_point);
    return tap_finish();
}
