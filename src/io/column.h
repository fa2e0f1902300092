/* The reader of a vector that is nothing but its numbers, and how to tell one from Matrix Market.
 */
#ifndef KRILL_SRC_IO_COLUMN_H
#define KRILL_SRC_IO_COLUMN_H

#include "src/io/scanner.h"

/* Passes blank lines, comments and titles. Stops after the word %%MatrixMarket if that is `found`,
 * and else at what should be a vector's first number. */
krill_status krill_find_banner(krill_scanner *scanner, bool *found);

/* Whether only empty cells or a comment are left of a line of plain numbers. */
bool krill_numbers_done(const char *at);

/* Moves to the next line that has numbers, or to the end. */
krill_status krill_next_numbers(krill_scanner *scanner);

/* Reads the rest of the input, from that number on, into an empty `file`. */
krill_status krill_read_column(krill_scanner *scanner, krill_file *file);

#endif
