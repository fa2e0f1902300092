/* What the PC does for a KSP, or by itself. */
#ifndef KRILL_PETSC_APPLY_H
#define KRILL_PETSC_APPLY_H

#include "petsc/plugin.h"

PetscErrorCode krill_petsc_presolve(PC pc, KSP ksp, Vec b, Vec x);
PetscErrorCode krill_petsc_postsolve(PC pc, KSP ksp, Vec b, Vec x);
PetscErrorCode krill_petsc_apply(PC pc, Vec x, Vec y);
PetscErrorCode krill_petsc_apply_transpose(PC pc, Vec x, Vec y);

#endif
