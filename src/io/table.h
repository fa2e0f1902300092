/* The reader of a dense real matrix that is nothing but its numbers, with a line for each row. */
#ifndef KRILL_SRC_IO_TABLE_H
#define KRILL_SRC_IO_TABLE_H

#include "src/io/scanner.h"

/* Reads the rest of the input, from its first number on, into an empty `file`. */
krill_status krill_read_table(krill_scanner *scanner, krill_file *file);

#endif
