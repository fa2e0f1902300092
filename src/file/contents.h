/* The matrix of a file, in any format: a reader adds the entries and then has them assembled.
 * Memory follows the entries that were added, never the sizes that a header claims. */
#ifndef KRILL_SRC_FILE_CONTENTS_H
#define KRILL_SRC_FILE_CONTENTS_H

#include <krill/file.h>

#include <stdbool.h>

typedef enum krill_symmetry {
    KRILL_GENERAL,
    KRILL_SYMMETRIC,
    KRILL_SKEW_SYMMETRIC,
    KRILL_HERMITIAN
} krill_symmetry;

/* A real or complex value. */
typedef struct krill_file_value {
    double real, imag;
} krill_file_value;

typedef struct krill_file_entry {
    int32_t row, column; /* from 0 */
    uint64_t source;     /* twice the number of its stored value, plus 1 for a mirror image */
} krill_file_entry;

/* From this stored value on, each came from the line after that of the one before. */
typedef struct krill_line_run {
    int64_t first_value, first_line;
} krill_line_run;

struct krill_file {
    int64_t rows, cols;
    bool is_complex;
    krill_symmetry symmetry;
    krill_file_entry *entries;
    double *values; /* in the file's order; a complex one takes two */
    krill_line_run *runs;
    int64_t entry_count, value_count, run_count;
    int64_t entry_room, value_room, run_room;
};

/* Adds an entry that lies inside the matrix, and its mirror image if the symmetry implies one. */
krill_status krill_contents_add(krill_file *file, int32_t row, int32_t column,
                                krill_file_value value, int64_t line);

/* Sorts the entries by row and column and sums duplicates. If the entries are at fault, *line is
 * set to the line of the later one. */
krill_status krill_contents_assemble(krill_file *file, int64_t *line);

static inline krill_file_value krill_contents_value(const krill_file *file, int64_t entry) {
    const uint64_t source = file->entries[entry].source;
    const double *stored = file->values + (source / 2 << file->is_complex);
    krill_file_value value = {stored[0], file->is_complex ? stored[1] : 0};
    if (source % 2 == 0 || file->symmetry == KRILL_SYMMETRIC) return value;
    if (file->symmetry == KRILL_SKEW_SYMMETRIC) value.real = -value.real;
    if (file->is_complex) value.imag = -value.imag;
    return value;
}

#endif
