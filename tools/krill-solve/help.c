#include "tools/krill-solve/help.h"

#include "tools/krill-solve/arguments.h"

#include <krill.h>

#include <inttypes.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

enum { INDENT = 19, WIDTH = 80 };

/* Adds words to an item's line, of which `column` columns are used. Returns how many then are. */
static int print_words(int column, const char *text) {
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column + 1 + length > WIDTH) column = printf("\n") - 1;
        column += printf("%*s%.*s", column < INDENT ? INDENT - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    return column;
}

static void print_flag(const flag *f) {
    print_words(printf("  %s %s", f->name, f->value ? f->value : ""), f->help);
    putchar('\n');
}

static void print_option(const krill_option_description *option) {
    int column = printf("  %s=", option->key);
    for (int c = 0; option->choices && option->choices[c]; c++)
        column += printf("%s%s", c > 0 ? "|" : "", option->choices[c]);
    if (!option->choices) column += printf("%s", option->by_default ? option->by_default : "...");
    column = print_words(column < INDENT - 1 ? column : WIDTH, option->help);
    if (is_fixed_key(option->key)) print_words(column, "(not here: the file settles it)");
    putchar('\n');
}

void print_help(void) {
    puts(USAGE "\n\n"
               "Solves the sparse linear system Ax = b.\n\n"
               "MATRIX is a Matrix Market, Harwell-Boeing, Rutherford-Boeing, PETSc binary or\n"
               "hypre IJ file, gzipped or not, or a model problem: poisson7:M, diffusion7:M,\n"
               "jump7:M, stretched7:M, neumann7:M, convection7:M, diffusion27:M, block3:M,\n"
               "elasticity:M or cloud:M on M^3 cells, or powerlaw:N. Vectors may also be plain\n"
               "columns of numbers. The file - is standard input or output. Under mpiexec the\n"
               "ranks share the solve.\n\n"
               "Flags:");
    for (const flag *f = flags; f->name; f++) print_flag(f);
    puts("\nOptions of the library, with the default first:");
    for (int32_t k = 0; krill_option_describe(k); k++) print_option(krill_option_describe(k));
    puts("\nExit status: 0 converged, 1 not converged, 2 bad input or usage.");
}

void print_version(void) {
    const int threads = omp_get_max_threads();
    printf("krill-solve %s\ncpu: OpenMP, %d thread%s\n", krill_version(), threads,
           threads == 1 ? "" : "s");
    char text[KRILL_MESSAGE_SIZE];
    int32_t device = 0;
    for (; krill_device_describe(device, text, sizeof text) == KRILL_SUCCESS; device++)
        printf("gpu %" PRId32 ": %s\n", device, text);
    if (device == 0) printf("gpu: none (%s)\n", krill_message());
}
