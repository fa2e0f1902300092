/* The vectors that the matrix nearly annihilates, for multigrid to reproduce on every level. */
#ifndef KRILL_SOLVERS_MODES_H
#define KRILL_SOLVERS_MODES_H

#include "src/vector.h"

/* What the caller has given: vectors, or node coordinates. It starts as zero bytes. */
typedef struct krill_modes {
    int64_t serial; /* changes whenever the rest does */
} krill_modes;

/* Borrows `*count` vectors of the space, one after another, for `block` unknowns to a node. The
 * count is 0 if the caller gave nothing. */
krill_status krill_mode_vectors(const krill_modes *modes, const krill_space *space, int64_t block,
                                int64_t *count, void **vectors);

void krill_forget_modes(krill_modes *modes);

#endif
