/* The writer of the Matrix Market format. */
#ifndef KRILL_SRC_IO_WRITE_H
#define KRILL_SRC_IO_WRITE_H

#include "src/io/output.h"

#include <krill/array.h>

/* CSR, or dense and column after column, in host memory. */
typedef struct krill_file_matrix {
    int64_t rows, cols, entries;
    int32_t base;
    const krill_array *row_start, *columns; /* null for a dense matrix */
    const krill_array *values;
} krill_file_matrix;

/* Prints a whole file from checked arrays, alike in any locale and floating-point environment. */
krill_status krill_print_matrix(krill_output_file *output, const krill_file_matrix *a);

#endif
