/* Checks on the contents of a caller's matrix. Messages count rows and entries in its own base. */
#ifndef KRILL_SRC_MATRIX_INSPECT_H
#define KRILL_SRC_MATRIX_INSPECT_H

#include "src/runtime/context.h"

typedef struct krill_row_facts {
    int64_t longest;
    bool any_disorder, any_repeat; /* a repeat is only sure to be seen in sorted rows */
} krill_row_facts;

/* What messages call the compressed lines of a format, and those across them. */
typedef struct krill_line_names {
    const char *line, *across;
} krill_line_names;

krill_line_names krill_line_names_of(int32_t format);

/* Sets the pattern's number of entries, and the longest row. */
krill_status krill_check_row_start(krill_context *context, krill_csr *pattern,
                                   krill_line_names names, krill_row_facts *facts);

/* After that check: sets the other facts. */
krill_status krill_check_columns(krill_context *context, const krill_csr *pattern,
                                 krill_line_names names, krill_row_facts *facts);

/* Stages and checks a pattern whose sizes are not negative. */
krill_status krill_take_csr(krill_context *context, int64_t rows, int64_t cols,
                            const krill_array *row_start, const krill_array *columns, int32_t base,
                            krill_csr *pattern, krill_row_facts *facts);

/* The same, where the starts have a base of their own. */
krill_status krill_take_csr_from(krill_context *context, int64_t rows, int64_t cols,
                                 const krill_array *row_start, int32_t first_start,
                                 const krill_array *columns, int32_t base, krill_csr *pattern,
                                 krill_row_facts *facts);

/* Waits for the first entry that lies outside the matrix, or for -1. */
krill_status krill_find_outside(krill_context *context, int64_t rows, int64_t cols, int64_t entries,
                                krill_indices row_of, krill_indices columns, int64_t *first);

/* Makes such an entry an error. */
krill_status krill_check_coordinates(krill_context *context, int64_t rows, int64_t cols,
                                     int64_t entries, krill_indices row_of, krill_indices columns);

/* Stages and checks the coordinates of a matrix whose sizes are not negative. */
krill_status krill_take_coordinates(krill_context *context, int64_t rows, int64_t cols,
                                    int64_t entries, const krill_array *row_of,
                                    const krill_array *columns, int32_t base,
                                    krill_indices *staged_rows, krill_indices *staged_columns);

/* Keeps the list of the rows whose marks are 1, and gives `listed` their count, 64-bit starts and
 * entries. The marks have room for one more, and are overwritten. */
krill_status krill_list_marked_rows(krill_context *context, const krill_csr *pattern,
                                    int32_t *marks, int32_t **list, krill_csr *listed);

/* The length of the longest row of a valid pattern. */
krill_status krill_longest_row(krill_context *context, const krill_csr *pattern, int64_t *longest);

#endif
