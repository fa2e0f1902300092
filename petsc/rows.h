/* A rank's rows of any assembled PETSc matrix, as CSR with global columns. */
#ifndef KRILL_PETSC_ROWS_H
#define KRILL_PETSC_ROWS_H

#include "petsc/plugin.h"

typedef struct krill_petsc_rows {
    Mat local; /* which holds the arrays */
    PetscInt count;
    const PetscInt *row_start, *columns;
    const PetscScalar *values;
} krill_petsc_rows;

/* Of the matrix or of its transpose. Only a sequential AIJ matrix is not copied. */
PetscErrorCode krill_petsc_get_rows(Mat matrix, bool transposed, krill_petsc_rows *rows);
PetscErrorCode krill_petsc_restore_rows(krill_petsc_rows *rows);

#endif
