/* The inverses of the diagonal blocks. */
#ifndef KRILL_SOLVERS_PRECOND_JACOBI_BLOCK_JACOBI_H
#define KRILL_SOLVERS_PRECOND_JACOBI_BLOCK_JACOBI_H

#include "solvers/precond/preconditioner.h"

/* Fills them as kernels/factor/block_jacobi.h has them. KRILL_ERROR_VALUE names a singular one. */
krill_status krill_invert_blocks(const krill_subject *subject, int32_t block, void *inverses);

extern const krill_preconditioner_kind krill_block_jacobi;

#endif
