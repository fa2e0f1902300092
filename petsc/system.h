/* Keeps Krill's solver in step with PETSc's matrix. */
#ifndef KRILL_PETSC_SYSTEM_H
#define KRILL_PETSC_SYSTEM_H

#include "petsc/plugin.h"

/* Sets the system up, updates it or leaves it, as the matrix and the role call for. Afterwards it
 * is ready unless it has a `failure`. Collective. */
PetscErrorCode krill_petsc_prepare(PC pc, krill_petsc_system *system);

/* Frees what the system holds, so that the next use sets it up. */
PetscErrorCode krill_petsc_forget(krill_petsc_system *system);

/* Turns a status of Krill's into PETSc's failure: a reason where the numbers or the machine are to
 * blame, and an error where the program is, or where it has asked for one. */
PetscErrorCode krill_petsc_judge(PC pc, krill_status status, PCFailedReason *failure);

#endif
