/* Sets of rows and blocks of a split's matrix. Across ranks all but the last two are collective. */
#ifndef KRILL_SOLVERS_PRECOND_SPLIT_BLOCKS_H
#define KRILL_SOLVERS_PRECOND_SPLIT_BLOCKS_H

#include "solvers/precond/split/parts.h"

/* Counts, on all ranks, the marks in borrowed memory that has room for one more than the rows, and
 * gives that back. */
krill_status krill_count_marked_rows(const krill_split_state *self, int32_t *marks, int64_t *count);

/* The same for the rows of some fields that have a nonzero in the columns of others. */
krill_status krill_count_touching(const krill_split_state *self, uint32_t fields, uint32_t touching,
                                  int64_t *count);

/* The split's set for these fields, which it makes the first time. */
krill_status krill_rows_of(krill_split_state *self, uint32_t fields, const krill_row_set **rows);

/* Borrows the global number in the set of each column, ghosts included, or -1. */
krill_status krill_number_columns(const krill_split_state *self, const krill_row_set *rows,
                                  int64_t **numbers);

/* Borrows those numbers for the columns of a pattern's entries. */
krill_status krill_number_entries(const krill_split_state *self, const krill_row_set *rows,
                                  const krill_csr *pattern, int64_t **numbers);

/* Gives a pattern the local numbers of such columns, with a halo for them across ranks. */
krill_status krill_take_numbers(const krill_split_state *self, const krill_row_set *rows,
                                int64_t *numbers, krill_csr *pattern, krill_halo *halo);

/* Keeps the pattern of so many rows, for a block that has its choice. */
krill_status krill_cut_block(const krill_split_state *self, int64_t rows,
                             krill_block_of_fields *block);

void krill_fill_block(const krill_split_state *self, const krill_block_of_fields *block,
                      void *values);

#endif
