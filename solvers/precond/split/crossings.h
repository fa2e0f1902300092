/* Shear ties velocities of different directions, which multigrid must not aggregate. It tells them
 * apart if they come node by node. On a staggered grid, or where each direction has a range of its
 * own, the entries that tie them are left out of the first field's matrix instead. */
#ifndef KRILL_SOLVERS_PRECOND_SPLIT_CROSSINGS_H
#define KRILL_SOLVERS_PRECOND_SPLIT_CROSSINGS_H

#include "solvers/precond/split/parts.h"

/* Gives a split of two fields its flags of such entries, if it has any. Collective. */
krill_status krill_find_crossings(krill_split_state *self);

#endif
