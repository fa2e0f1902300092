/* What coarsening adds when a level is distributed.
 *
 * Aggregates stay within a rank, but P is smoothed across ranks. Each rank fetches its ghosts' rows
 * of P and of A P, and with those makes its own rows of R and of R A P. On a level with no halo
 * these functions do only what one rank needs. */
#ifndef KRILL_SOLVERS_PRECOND_AMG_DISTRIBUTED_H
#define KRILL_SOLVERS_PRECOND_AMG_DISTRIBUTED_H

#include "solvers/precond/amg/hierarchy.h"
#include "src/runtime/error.h"

/* Given this rank's coarse unknowns, counts those of all ranks, and decides whether to gather. */
krill_status krill_place_coarse_rows(const krill_hierarchy *hierarchy, krill_level *level,
                                     int64_t rows, int32_t coarse_block, int64_t *total);

/* Fills the ghosts' first columns in T, and gives the number of coarse columns so far. */
krill_status krill_fetch_ghost_columns(krill_context *context, krill_level *level,
                                       int32_t *first_column, int64_t *cols);

/* Adds the ghosts' rows to `own`, whose row starts are 64-bit and borrowed. The coarse halo grows,
 * so the columns of `earlier`, if any, are numbered anew. */
krill_status krill_extend_pattern(krill_context *context, krill_level *level, krill_csr own,
                                  krill_extended *made, krill_extended *earlier);

/* Fills the ghosts' values, after this rank's own. */
krill_status krill_extend_values(const krill_hierarchy *hierarchy, const krill_level *level,
                                 const krill_extended *pattern, void *values);

/* The whole coarse pattern, kept, from each rank's rows. */
krill_status krill_gather_pattern(krill_context *context, const krill_csr *own, krill_csr *whole);

/* Replaces this rank's `count` elements, at the start of `array`, by those of all ranks. */
krill_status krill_gather_in_place(krill_context *context, int64_t count, size_t size, void *array);

/* Replaces borrowed 64-bit row starts by kept ones, of 32 bits if those will do. */
krill_status krill_keep_row_starts(krill_context *context, krill_csr *pattern);

#endif
