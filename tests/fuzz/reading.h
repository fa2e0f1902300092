/* What holds for any bytes that are read as a file. */
#ifndef KRILL_TESTS_FUZZ_READING_H
#define KRILL_TESTS_FUZZ_READING_H

#include "tests/fuzz/target.h"

#include <krill/file.h>

/* Reads the bytes after a comment line of `padding` bytes, if that is not 0. Returns a file whose
 * entries were found in order and inside the matrix, or null after a message of plain text. */
krill_file *read_checked(const uint8_t *data, size_t size, size_t padding);

/* The same through another function than krill_file_open. */
krill_file *read_checked_with(krill_status (*open_file)(krill_file **, const char *),
                              const uint8_t *data, size_t size, size_t padding);

/* Whether both are null, or hold the same matrix. */
bool same_matrix(const krill_file *a, const krill_file *b);

#endif
