/* The memory of GMRES's basis. */
#ifndef KRILL_SOLVERS_BASIS_H
#define KRILL_SOLVERS_BASIS_H

#include "src/vector.h"

/* Makes *basis, which starts as zero bytes, fit the context's `restart`. Returns false, and leaves
 * it as it was, if memory ran out. */
bool krill_need_basis(const krill_space *space, bool with_z, krill_arnoldi *basis);

void krill_release_basis(krill_context *context, krill_arnoldi *basis);

#endif
