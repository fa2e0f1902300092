/* A matrix on one of several ranks: its rows, by its own columns and then its ghosts.
 *
 * The prepared matrix holds the square part alone, in any layout, and its product runs while the
 * ghosts travel. The off-diagonal block, the entries in ghost columns, then finishes their rows.
 * Values always come and go in the order of the whole assembly.
 *
 * In a context with no ranks each function is just its namesake in src/matrix/. */
#ifndef KRILL_SRC_DISTRIBUTED_MATRIX_H
#define KRILL_SRC_DISTRIBUTED_MATRIX_H

#include "src/distributed/offdiag.h"
#include "src/matrix/prepared_product.h"

typedef struct krill_offdiag {
    krill_offdiag_block block;
    krill_boundary_rows boundary;
    int64_t boundary_entries;
    int64_t longest_row; /* with its ghost columns */
    void *ghosts;        /* of the vector being multiplied */
} krill_offdiag;

/* How the values of terms in other ranks' rows get there. */
typedef struct krill_term_route {
    krill_halo route;
    int64_t *source; /* of those that leave; null if none does on any rank */
    int64_t units;   /* terms of 1, which follow those that arrive */
} krill_term_route;

typedef struct krill_distributed_matrix {
    krill_prepared_matrix square;
    krill_halo halo; /* filled first, by the assembly; unused on a single rank */
    krill_term_route terms;
    krill_offdiag offdiag;
    int64_t entries_in_all;
} krill_distributed_matrix;

/* The space of `rows` of its rows. */
static inline krill_space krill_space_of(krill_context *context, const krill_distributed_matrix *of,
                                         int32_t type, int64_t rows) {
    return (krill_space){context, type, rows, context->ranks ? &of->halo : NULL};
}

/* Also tries panels. This and the next are collective. */
krill_status krill_choose_rank_layout(krill_context *context, const krill_assembly *assembly,
                                      int32_t type, krill_distributed_matrix *matrix);
krill_status krill_load_rank_values(krill_context *context, krill_distributed_matrix *matrix,
                                    const void *values, bool is_hermitian);

/* Copies the values to *values, which it borrows if that is null. */
krill_status krill_unload_rank_values(krill_context *context,
                                      const krill_distributed_matrix *matrix, void **values);

/* Its functions are collective, and take vectors with no room for ghosts. An outcome has no step,
 * and r is not b. */
krill_operator krill_rank_operator(krill_context *context, const krill_distributed_matrix *matrix);

/* The pattern with its ghost columns. */
static inline const krill_csr *krill_whole_pattern(const krill_distributed_matrix *of) {
    return &of->offdiag.boundary.whole;
}

#endif
