/* The reader of the Matrix Market format. */
#ifndef KRILL_SRC_FILE_MATRIX_MARKET_H
#define KRILL_SRC_FILE_MATRIX_MARKET_H

#include "src/file/contents.h"
#include "src/file/input.h"

/* Reads all of `input` into an empty `file`, which is then ready to be assembled. */
krill_status krill_read_matrix_market(krill_input *input, krill_file *file);

#endif
