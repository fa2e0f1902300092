/* What coarsening adds when a level is distributed.
 *
 * Aggregates and P take no notice of the ranks. Each rank fetches its ghosts' rows of P, and makes
 * the part of R A P that comes from its own rows of A. The coarse unknowns' owners add those parts
 * up. Any rank may be such an owner, which is how a level moves to other ranks, or fewer.
 *
 * On a level with no halo these functions do only what one rank needs. */
#ifndef KRILL_SOLVERS_PRECOND_AMG_DISTRIBUTED_H
#define KRILL_SOLVERS_PRECOND_AMG_DISTRIBUTED_H

#include "solvers/precond/amg/hierarchy.h"
#include "src/runtime/error.h"

/* distributed.c */

/* Deals the coarse unknowns, so many to an aggregate, to the ranks. */
void krill_place_coarse_rows(const krill_hierarchy *hierarchy, krill_level *level,
                             krill_aggregates *found, int32_t block);

/* Turns the rows' first columns in T, which count as the aggregates do, into the numbers of a halo
 * that has no neighbours, and fills those of the ghosts. */
krill_status krill_share_first_columns(const krill_hierarchy *hierarchy, krill_level *level,
                                       const krill_aggregates *found, int32_t block,
                                       int32_t *first_column);

/* Takes this rank's rows of P, whose starts are 64-bit and borrowed, and adds the ghosts'. The halo
 * grows by their columns, so the first columns, unless null, are numbered anew. */
krill_status krill_extend_prolongator(krill_context *context, krill_level *level, krill_csr own,
                                      int32_t *first_column);

/* Fills the ghosts' values of P, or of a matrix with its pattern, after this rank's own. */
krill_status krill_extend_values(const krill_hierarchy *hierarchy, const krill_level *level,
                                 void *values);

/* The next level's pattern and halo, from the ranks' parts of R A P. */
krill_status krill_plan_coarse_sum(krill_context *context, krill_level *level);

/* Its values and masses. The parts have room for what arrives in place of the ghosts' rows. */
krill_status krill_sum_coarse_parts(const krill_hierarchy *hierarchy, const krill_level *level,
                                    void *parts, double *masses);

/* Replaces borrowed 64-bit row starts by kept ones, of 32 bits if those will do. */
krill_status krill_keep_row_starts(krill_context *context, krill_csr *pattern);

/* ghost_rows.c */

/* Gives a distributed level that is not Hermitian its ghosts' rows, in which it finds a_ji. */
krill_status krill_plan_ghost_rows(const krill_hierarchy *hierarchy, krill_level *level);

/* Fills their values: those of the matrix, or of its transpose. */
krill_status krill_fill_ghost_rows(const krill_hierarchy *hierarchy, const krill_level *level,
                                   bool of_transpose);

/* roots.c */

/* The roots of other ranks that have reached this one. Their numbers count on from its nodes, and
 * start with its ghosts. */
typedef struct krill_foreign_roots {
    const krill_halo *halo;
    krill_number_table table;
} krill_foreign_roots;

krill_status krill_open_foreign_roots(krill_context *context, const krill_halo *halo,
                                      int32_t passes, krill_foreign_roots *made);

/* Fills the ghosts' roots, once in each pass but the first. */
krill_status krill_share_roots(krill_context *context, krill_foreign_roots *foreign,
                               int32_t *roots);

/* Completes the aggregates, given the number of each own root's, and closes the table. */
krill_status krill_number_foreign_roots(krill_context *context, const krill_foreign_roots *foreign,
                                        const int32_t *number, krill_aggregates *found);

/* cut_lines.c */

/* Makes each row an aggregate of its own, on a rank that gets all of its line. It leaves
 * `only_moves` unset if no row would move. Each row has `proposed` two links. */
krill_status krill_unite_lines(krill_context *context, krill_level *level, const int32_t *proposed,
                               int32_t longest_line, krill_aggregates *found);

#endif
