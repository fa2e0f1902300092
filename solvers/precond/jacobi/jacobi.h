/* The diagonal preconditioners. */
#ifndef KRILL_SOLVERS_PRECOND_JACOBI_JACOBI_H
#define KRILL_SOLVERS_PRECOND_JACOBI_JACOBI_H

#include "solvers/precond/preconditioner.h"

/* Multiplies by `diagonal`, which it refers to. */
krill_operator krill_diagonal_operator(const krill_space *space, const void *diagonal);

#endif
