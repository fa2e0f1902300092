/* The peer. Its matrix and vectors are made outside the timing, and it stops on the same residual.
 */
#include "tests/bench/cpu/bench.h"

#include <petscksp.h>

#define TEXT_OF(number) #number
#define VERSION_TEXT(major, minor) TEXT_OF(major) "." TEXT_OF(minor)

const char *petsc_version(void) {
    return VERSION_TEXT(PETSC_VERSION_MAJOR, PETSC_VERSION_MINOR);
}

void close_petsc(void) {
    if (PetscInitializeCalled) (void)PetscFinalize();
}

static const char *settings_for(const task *work) {
    switch (work->precond) {
    case JACOBI:
        return "-pc_type jacobi";
    case INCOMPLETE:
        return work->is_symmetric ? "-pc_type icc" : "-pc_type ilu";
    case MULTIGRID:
        return "-pc_type gamg";
    case NAMED:
        return work->settings;
    default:
        return BOOMER_SETTINGS("");
    }
}

typedef struct peer {
    Mat matrix, stand_in;
    Vec b, x, coordinates;
    MatNullSpace constants, modes;
    KSP solver;
} peer;

static PetscErrorCode describe_matrix(const task *work, peer *own) {
    const model_problem *p = work->problem;
    if (work->is_field) PetscCall(MatSetBlockSize(own->matrix, p->block));
    if (work->is_singular) {
        PetscCall(MatNullSpaceCreate(PETSC_COMM_SELF, PETSC_TRUE, 0, NULL, &own->constants));
        PetscCall(MatSetNullSpace(own->matrix, own->constants));
    }
    /* PETSc makes rigid-body modes only for nodes that have nothing but displacements. */
    if (work->with_coordinates && work->precond == MULTIGRID && p->block == 3) {
        PetscCall(VecCreateSeqWithArray(PETSC_COMM_SELF, 3, (PetscInt)p->rows, p->coordinates,
                                        &own->coordinates));
        PetscCall(MatNullSpaceCreateRigidBody(own->coordinates, &own->modes));
        PetscCall(MatSetNearNullSpace(own->matrix, own->modes));
    }
    return 0;
}

static bool looks_definite(const model_problem *p) {
    int64_t positive = 0;
    for (int64_t row = 0; row < p->rows; row++)
        for (int32_t k = p->row_start[row]; k < p->row_start[row + 1]; k++)
            positive += p->columns[k] == row && p->values[k] > 0;
    return positive == p->rows;
}

static PetscErrorCode open_peer(const task *work, peer *own) {
    const model_problem *p = work->problem;
    const PetscInt n = (PetscInt)p->rows;
    if (!PetscInitializeCalled) PetscCall(PetscInitializeNoArguments());
    PetscCall(PetscOptionsClear(NULL));
    PetscCall(PetscOptionsInsertString(NULL, settings_for(work)));
    PetscCall(MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, n, n, p->row_start, p->columns, p->values,
                                        &own->matrix));
    if (work->is_symmetric) PetscCall(MatSetOption(own->matrix, MAT_SYMMETRIC, PETSC_TRUE));
    if (work->is_symmetric && looks_definite(p))
        PetscCall(MatSetOption(own->matrix, MAT_SPD, PETSC_TRUE));
    PetscCall(describe_matrix(work, own));
    PetscCall(VecCreateSeqWithArray(PETSC_COMM_SELF, 1, n, p->b, &own->b));
    PetscCall(VecCreateSeqWithArray(PETSC_COMM_SELF, 1, n, work->x, &own->x));
    PetscCall(KSPCreate(PETSC_COMM_SELF, &own->solver));
    const model_problem *other = work->stand_in;
    if (other)
        PetscCall(MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, n, n, other->row_start, other->columns,
                                            other->values, &own->stand_in));
    PetscCall(KSPSetOperators(own->solver, own->matrix, other ? own->stand_in : own->matrix));
    PetscCall(KSPSetType(own->solver, work->is_symmetric ? KSPCG : KSPBCGS));
    PetscCall(KSPSetNormType(own->solver, KSP_NORM_UNPRECONDITIONED));
    PetscCall(
        KSPSetTolerances(own->solver, 1e-8, 0, PETSC_DEFAULT, (PetscInt)iteration_limit(work)));
    return KSPSetFromOptions(own->solver);
}

static PetscErrorCode solve(const peer *own, clock_function *clock, timing *taken) {
    const double began = clock();
    PetscCall(KSPSetUp(own->solver));
    const double set_up = clock();
    PetscCall(KSPSolve(own->solver, own->b, own->x));
    const double solved = clock();
    PetscInt iterations = 0;
    PetscCall(KSPGetIterationNumber(own->solver, &iterations));
    *taken = (timing){set_up - began, solved - set_up, iterations};
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscCall(KSPGetConvergedReason(own->solver, &reason));
    return reason == KSP_DIVERGED_PC_FAILED;
}

const char *time_petsc(const task *work, clock_function *clock, timing *taken) {
    peer own = {0};
    const bool failed = open_peer(work, &own) || solve(&own, clock, taken);
    (void)KSPDestroy(&own.solver);
    (void)MatNullSpaceDestroy(&own.modes);
    (void)MatNullSpaceDestroy(&own.constants);
    (void)VecDestroy(&own.coordinates);
    (void)VecDestroy(&own.x);
    (void)VecDestroy(&own.b);
    (void)MatDestroy(&own.stand_in);
    (void)MatDestroy(&own.matrix);
    return failed ? "PETSc failed" : NULL;
}
