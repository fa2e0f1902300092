/* Null spaces, near-null spaces and coordinates, from PETSc to Krill. */
#ifndef KRILL_PETSC_SPACES_H
#define KRILL_PETSC_SPACES_H

#include "petsc/plugin.h"

/* PCSetCoordinates. */
PetscErrorCode krill_petsc_set_coordinates(PC pc, PetscInt dimensions, PetscInt count,
                                           PetscReal *values);

/* Each is that of the preconditioner's matrix, or else of the operator; or null. */
PetscErrorCode krill_petsc_null_space(PC pc, bool transposed, MatNullSpace *space);
PetscErrorCode krill_petsc_near_null_space(PC pc, MatNullSpace *space);

/* The unknowns to a node, by the matrix's block size or else by the coordinates. Collective. */
PetscErrorCode krill_petsc_block(PC pc, PetscInt *block);

/* Gives a solver that is not yet set up the near-null vectors, or else the coordinates. */
PetscErrorCode krill_petsc_give_modes(PC pc, PetscInt block, krill_solver *solver,
                                      krill_status *status);

/* Gives one that is set up the null vectors, unless they are not null for this matrix. */
PetscErrorCode krill_petsc_give_null_space(PC pc, MatNullSpace space, krill_solver *solver,
                                           krill_status *status);

#endif
