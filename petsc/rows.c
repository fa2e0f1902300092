#include "petsc/rows.h"

static PetscErrorCode replace(Mat *matrix, Mat next) {
    PetscFunctionBegin;
    PetscCall(MatDestroy(matrix));
    *matrix = next;
    PetscFunctionReturn(0);
}

/* PETSc would convert any other, by a product with each unit vector. */
static PetscErrorCode check_matrix(Mat matrix) {
    MPI_Comm comm = PetscObjectComm((PetscObject)matrix);
    PetscBool has_rows = PETSC_FALSE, has_parts = PETSC_FALSE;
    PetscInt rows = 0, cols = 0;
    PetscFunctionBegin;
    PetscCall(MatHasOperation(matrix, MATOP_GET_ROW, &has_rows));
    PetscCall(PetscObjectTypeCompareAny((PetscObject)matrix, &has_parts, MATNEST, MATIS, ""));
    PetscCheck(has_rows || has_parts, comm, PETSC_ERR_SUP,
               "Krill needs the entries of the matrix, and one of type %s has none: give "
               "KSPSetOperators an assembled matrix as its last argument",
               ((PetscObject)matrix)->type_name);
    PetscCall(MatGetLocalSize(matrix, &rows, &cols));
    PetscCheck(rows == cols, PETSC_COMM_SELF, PETSC_ERR_ARG_SIZ,
               "Krill needs as many columns as rows on each rank, not %" PetscInt_FMT
               " and %" PetscInt_FMT,
               cols, rows);
    PetscFunctionReturn(0);
}

static PetscErrorCode make_local(Mat matrix, bool transposed, Mat *local) {
    PetscBool is_aij = PETSC_FALSE, is_parallel = PETSC_FALSE;
    Mat next = NULL;
    PetscFunctionBegin;
    PetscCall(PetscObjectReference((PetscObject)(*local = matrix)));
    PetscCall(
        PetscObjectBaseTypeCompareAny((PetscObject)matrix, &is_aij, MATSEQAIJ, MATMPIAIJ, ""));
    /* Converting this kind takes it apart and together again, which moves its arrays. */
    PetscCall(PetscObjectBaseTypeCompare((PetscObject)matrix, MATMPIBAIJ, &is_parallel));
    if (is_parallel) {
        PetscCall(MatDuplicate(matrix, MAT_COPY_VALUES, &next));
        PetscCall(replace(local, next));
    }
    if (!is_aij) {
        PetscCall(MatConvert(*local, MATAIJ, MAT_INITIAL_MATRIX, &next));
        PetscCall(replace(local, next));
    }
    if (transposed) {
        PetscCall(MatTranspose(*local, MAT_INITIAL_MATRIX, &next));
        PetscCall(replace(local, next));
    }
    PetscCall(PetscObjectBaseTypeCompare((PetscObject)*local, MATMPIAIJ, &is_parallel));
    if (is_parallel) {
        PetscCall(MatMPIAIJGetLocalMat(*local, MAT_INITIAL_MATRIX, &next));
        PetscCall(replace(local, next));
    }
    PetscFunctionReturn(0);
}

PetscErrorCode krill_petsc_get_rows(Mat matrix, bool transposed, krill_petsc_rows *rows) {
    PetscBool done = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(check_matrix(matrix));
    PetscCall(make_local(matrix, transposed, &rows->local));
    PetscCall(MatGetRowIJ(rows->local, 0, PETSC_FALSE, PETSC_FALSE, &rows->count, &rows->row_start,
                          &rows->columns, &done));
    PetscCheck(done, PETSC_COMM_SELF, PETSC_ERR_SUP, "PETSc gives no CSR arrays for the matrix");
    PetscCall(MatSeqAIJGetArrayRead(rows->local, &rows->values));
    PetscFunctionReturn(0);
}

PetscErrorCode krill_petsc_restore_rows(krill_petsc_rows *rows) {
    PetscBool done = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(MatSeqAIJRestoreArrayRead(rows->local, &rows->values));
    PetscCall(MatRestoreRowIJ(rows->local, 0, PETSC_FALSE, PETSC_FALSE, &rows->count,
                              &rows->row_start, &rows->columns, &done));
    PetscCall(MatDestroy(&rows->local));
    PetscFunctionReturn(0);
}
