/* Krill's options, from PETSc's database and from the way in which the PC is used. */
#ifndef KRILL_PETSC_OPTIONS_H
#define KRILL_PETSC_OPTIONS_H

#include "petsc/plugin.h"

#if PETSC_VERSION_LT(3, 23, 0)
typedef PetscOptionItems *krill_petsc_items;
#else
typedef PetscOptionItems krill_petsc_items;
#endif

/* Turns each -pc_krill_KEY VALUE into KEY=VALUE. */
PetscErrorCode krill_petsc_set_from_options(PC pc, krill_petsc_items PetscOptionsObject);

/* Where the user's options have `key`=, or null. */
const char *krill_petsc_find_option(const krill_petsc *self, const char *key);

/* Takes the role, and what it needs to know of a KSP that is about to solve. With a null KSP the
 * PC is applied by itself. */
PetscErrorCode krill_petsc_take_role(PC pc, KSP ksp);

/* The options for a set-up, apart from the tolerances. `block` is 1 if the matrix has none. */
PetscErrorCode krill_petsc_setup_options(const krill_petsc *self, PetscInt block,
                                         char text[KRILL_PETSC_TEXT_SIZE]);

#endif
