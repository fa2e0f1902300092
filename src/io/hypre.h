/* The reader of hypre's IJ text files. Each rank writes its rows as one part, NAME.00000 and on. */
#ifndef KRILL_SRC_IO_HYPRE_H
#define KRILL_SRC_IO_HYPRE_H

#include "src/io/scanner.h"

typedef enum krill_ij_form {
    KRILL_NOT_IJ,
    KRILL_IJ_MATRIX,
    KRILL_IJ_VECTOR,
    KRILL_IJ_SIZED_VECTOR /* each part starts with the whole length, and its range is half open */
} krill_ij_form;

/* What carries over from one part to the next. Zeroed, apart from its form, before the first. */
typedef struct krill_ij_reading {
    krill_ij_form form;
    int64_t parts, first_row, first_column, declared_rows;
    int64_t last_column; /* the largest that an entry has, counted from 0 */
} krill_ij_reading;

/* The form that the start of the text has. A lone line of numbers is a part only if `is_named`, as
 * one, and is else a plain vector. */
krill_ij_form krill_ij_form_of(const char *text, bool is_named);

/* Adds the parts of the scanner's input, which may be several in a row, to `file`. */
krill_status krill_read_ij_parts(krill_scanner *scanner, krill_ij_reading *reading,
                                 krill_file *file);

/* Refuses a set that lacks its last parts, as far as that shows. */
krill_status krill_check_ij_whole(const krill_ij_reading *reading, const krill_file *file);

#endif
