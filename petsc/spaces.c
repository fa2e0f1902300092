#include "petsc/spaces.h"

enum { MOST_MODES = 8 };

PetscErrorCode krill_petsc_set_coordinates(PC pc, PetscInt dimensions, PetscInt count,
                                           PetscReal *values) {
    krill_petsc_coordinates *kept = &((krill_petsc *)pc->data)->coordinates;
    PetscFunctionBegin;
    PetscCall(PetscFree(kept->values));
    PetscCall(PetscMalloc1((size_t)dimensions * (size_t)count, &kept->values));
    PetscCall(PetscArraycpy(kept->values, values, (size_t)dimensions * (size_t)count));
    kept->dimensions = dimensions;
    kept->count = count;
    kept->serial++;
    PetscFunctionReturn(0);
}

static PetscErrorCode space_of(PC pc, PetscErrorCode (*get)(Mat, MatNullSpace *),
                               MatNullSpace *space) {
    PetscFunctionBegin;
    PetscCall(get(pc->pmat, space));
    if (!*space && pc->mat) PetscCall(get(pc->mat, space));
    PetscFunctionReturn(0);
}

PetscErrorCode krill_petsc_null_space(PC pc, bool transposed, MatNullSpace *space) {
    return space_of(pc, transposed ? MatGetTransposeNullSpace : MatGetNullSpace, space);
}

PetscErrorCode krill_petsc_near_null_space(PC pc, MatNullSpace *space) {
    return space_of(pc, MatGetNearNullSpace, space);
}

PetscErrorCode krill_petsc_block(PC pc, PetscInt *block) {
    const krill_petsc_coordinates *given = &((const krill_petsc *)pc->data)->coordinates;
    PetscInt rows = 0;
    PetscFunctionBegin;
    PetscCall(MatGetBlockSize(pc->pmat, block));
    if (*block > 1 || given->serial == 0) PetscFunctionReturn(0);
    PetscCall(MatGetLocalSize(pc->pmat, &rows, NULL));
    int are_displacements = given->count * given->dimensions == rows;
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &are_displacements, 1, MPI_INT, MPI_LAND,
                               krill_petsc_comm(pc)));
    if (are_displacements) *block = given->dimensions;
    PetscFunctionReturn(0);
}

/* Up to `most` of a space's vectors, the constant first, as columns that the caller frees. */
static PetscErrorCode copy_vectors(PC pc, MatNullSpace space, PetscInt most, krill_array *columns) {
    PetscBool has_constant = PETSC_FALSE;
    PetscInt listed = 0, rows = 0;
    const Vec *vectors = NULL;
    PetscScalar *all = NULL;
    PetscFunctionBegin;
    if (space) PetscCall(MatNullSpaceGetVecs(space, &has_constant, &listed, &vectors));
    PetscCall(MatGetLocalSize(pc->pmat, &rows, NULL));
    const PetscInt first = has_constant ? 1 : 0, count = PetscMin(first + listed, most);
    PetscCall(PetscMalloc1((size_t)rows * (size_t)count, &all));
    for (PetscInt row = 0; row < rows * first; row++) all[row] = 1;
    for (PetscInt k = first; k < count; k++) {
        const PetscScalar *values = NULL;
        PetscInt length = 0;
        PetscCall(VecGetLocalSize(vectors[k - first], &length));
        PetscCheck(length == rows, PETSC_COMM_SELF, PETSC_ERR_ARG_SIZ,
                   "a vector of the matrix's null or near-null space has %" PetscInt_FMT
                   " elements on this rank, and the matrix %" PetscInt_FMT " rows",
                   length, rows);
        PetscCall(VecGetArrayRead(vectors[k - first], &values));
        if (rows > 0) PetscCall(PetscArraycpy(all + (size_t)k * (size_t)rows, values, rows));
        PetscCall(VecRestoreArrayRead(vectors[k - first], &values));
    }
    *columns = KRILL_ARRAY(all, rows);
    columns->rank = 2;
    columns->extent[1] = count;
    columns->stride[1] = rows * columns->stride[0];
    PetscFunctionReturn(0);
}

/* Programs give a point for each node or for each row. Only displacements have a use for them. */
static PetscErrorCode give_coordinates(PC pc, PetscInt block, krill_solver *solver,
                                       krill_status *status) {
    const krill_petsc_coordinates *given = &((const krill_petsc *)pc->data)->coordinates;
    const PetscInt dimensions = given->dimensions, rotations = dimensions == 2 ? 1 : 3;
    PetscInt rows = 0;
    PetscFunctionBegin;
    if (dimensions < 2 || block < dimensions || (block + rotations > MOST_MODES && block != 6))
        PetscFunctionReturn(0);
    PetscCall(MatGetLocalSize(pc->pmat, &rows, NULL));
    PetscCheck(given->count == rows || given->count * block == rows, PETSC_COMM_SELF,
               PETSC_ERR_ARG_SIZ,
               "PCSetCoordinates gave %" PetscInt_FMT " points for %" PetscInt_FMT
               " rows in blocks of %" PetscInt_FMT,
               given->count, rows, block);
    krill_array points = KRILL_ARRAY(given->values, dimensions);
    points.rank = 2;
    points.extent[1] = rows / block;
    points.stride[1] = points.stride[0] * dimensions * (given->count == rows ? block : 1);
    *status = krill_solver_set_coordinates(solver, (int32_t)dimensions, rows / block, points);
    PetscFunctionReturn(0);
}

PetscErrorCode krill_petsc_give_modes(PC pc, PetscInt block, krill_solver *solver,
                                      krill_status *status) {
    MatNullSpace space = NULL;
    PetscInt listed = 0;
    krill_array modes;
    PetscFunctionBegin;
    *status = KRILL_SUCCESS;
    PetscCall(krill_petsc_near_null_space(pc, &space));
    if (space) PetscCall(MatNullSpaceGetVecs(space, NULL, &listed, NULL));
    /* The constant alone is what multigrid takes in any case. */
    if (listed == 0) {
        PetscCall(give_coordinates(pc, block, solver, status));
        PetscFunctionReturn(0);
    }
    PetscCall(copy_vectors(pc, space, MOST_MODES, &modes));
    *status = krill_solver_set_near_null_space(solver, modes.extent[0], modes.extent[1], modes);
    PetscCall(PetscFree(modes.data));
    PetscFunctionReturn(0);
}

/* PETSc checks no null space, and programs attach one to matrices that they have made regular. */
PetscErrorCode krill_petsc_give_null_space(PC pc, MatNullSpace space, krill_solver *solver,
                                           krill_status *status) {
    krill_array vectors;
    PetscFunctionBegin;
    PetscCall(copy_vectors(pc, space, INT32_MAX, &vectors));
    *status = krill_solver_set_null_space(solver, vectors.extent[1], vectors);
    PetscCall(PetscFree(vectors.data));
    if (*status != KRILL_ERROR_VALUE) PetscFunctionReturn(0);
    PetscCall(PetscInfo(pc, "Krill leaves the null space out: %s\n", krill_message()));
    *status = krill_solver_set_null_space(solver, 0, krill_no_array());
    PetscFunctionReturn(0);
}
