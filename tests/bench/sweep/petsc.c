/* PETSc's calls for the same work, on one thread. Where it has no coefficient, it leaves that out,
 * so its answers are not compared. */
#include "tests/bench/sweep/sweep.h"

#include <petsc/private/petscimpl.h>
#include <petscksp.h>
#include <string.h>

static const subject *on;
static PetscInt n, *first, *second;
static const double *values;
static Mat a, made, columns, product;
static Vec x, y, z;
static VecScatter scatter;
static KSP solver;

static bool can(form_kind kind, operation what) {
    if (kind == AS_BLOCKS) return what == DO_MV;
    if (kind == AS_MIXED_COORDINATES) return what == DO_SUM_DUPLICATES;
    if (what == DO_SCAN || what == DO_VALIDATE || what == DO_EXTENDED_MV) return false;
    return kind == AS_ROWS &&
           (what <= DO_MM || what == DO_PREPARED_MV || what == DO_CONVERT_TO_CSC ||
            what == DO_SQUARE || (what >= DO_SETUP && what < DO_SOLVE_MANY));
}

static PetscInt *from_zero(const krill_array *indices) {
    PetscInt *copy = zeroed(indices->extent[0], sizeof *copy);
    for (int64_t k = 0; k < indices->extent[0]; k++)
        copy[k] = ((const int32_t *)indices->data)[k] - 1;
    return copy;
}

static PetscErrorCode make_solver(const char *options) {
    PetscCall(KSPCreate(PETSC_COMM_SELF, &solver));
    PetscCall(KSPSetType(solver, strstr(options, "=bicgstab") ? KSPBCGS
                                 : strstr(options, "=gmres")  ? KSPGMRES
                                 : strstr(options, "=minres") ? KSPMINRES
                                                              : KSPCG));
    PetscCall(KSPSetTolerances(solver, 1e-30, 0, 1e300, MOST_ITERATIONS));
    PC preconditioner = NULL;
    PetscCall(KSPGetPC(solver, &preconditioner));
    PetscCall(PCSetType(preconditioner, strstr(options, "=amg")   ? PCGAMG
                                        : strstr(options, "=ilu") ? PCICC
                                                                  : PCJACOBI));
    return 0;
}

static PetscErrorCode open_objects(const char *options) {
    const krill_array *arrays = on->arrays;
    const PetscInt block = (PetscInt)on->shape.block;
    if (!PetscInitializeCalled) PetscCall(PetscInitializeNoArguments());
    if (on->shape.kind == AS_BLOCKS)
        PetscCall(MatCreateSeqBAIJWithArrays(PETSC_COMM_SELF, block, n, n, first, second,
                                             arrays[VALUES].data, &a));
    if (on->shape.kind == AS_ROWS)
        PetscCall(MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, n, n, first, second,
                                            arrays[VALUES].data, &a));
    if (a) PetscCall(MatSetOption(a, MAT_SYMMETRIC, PETSC_TRUE));
    PetscCall(VecCreateSeqWithArray(PETSC_COMM_SELF, 1, n, arrays[X_ARRAY].data, &x));
    PetscCall(VecCreateSeqWithArray(PETSC_COMM_SELF, 1, n, arrays[Y_ARRAY].data, &y));
    PetscCall(VecCreateSeqWithArray(PETSC_COMM_SELF, 1, n, arrays[Z_ARRAY].data, &z));
    PetscCall(MatCreateSeqDense(PETSC_COMM_SELF, n, WIDTH, arrays[X_ARRAY].data, &columns));
    IS places = NULL;
    PetscInt *order = from_zero(&arrays[PERMUTATION]);
    PetscCall(ISCreateGeneral(PETSC_COMM_SELF, n, order, PETSC_COPY_VALUES, &places));
    free(order);
    PetscCall(VecScatterCreate(x, places, z, NULL, &scatter));
    PetscCall(ISDestroy(&places));
    return make_solver(options);
}

static void open_petsc(const subject *given, const char *context_options, const char *options) {
    (void)context_options;
    on = given, n = (PetscInt)on->shape.n, values = on->arrays[VALUES].data;
    first = from_zero(&on->arrays[FIRST_INDICES]), second = from_zero(&on->arrays[SECOND_INDICES]);
    if (open_objects(options)) give_up("PETSc failed");
}

static void close_petsc(void) {
    (void)KSPDestroy(&solver), (void)VecScatterDestroy(&scatter);
    (void)VecDestroy(&x), (void)VecDestroy(&y), (void)VecDestroy(&z);
    (void)MatDestroy(&product), (void)MatDestroy(&columns), (void)MatDestroy(&made),
        (void)MatDestroy(&a);
    free(first), free(second);
}

static PetscErrorCode move(ScatterMode mode) {
    PetscCall(VecScatterBegin(scatter, x, z, INSERT_VALUES, mode));
    return VecScatterEnd(scatter, x, z, INSERT_VALUES, mode);
}

/* It sorts the indices in place, so it gets copies, as Krill does. */
static PetscErrorCode assemble(void) {
    PetscInt *rows = from_zero(&on->arrays[FIRST_INDICES]),
             *cols = from_zero(&on->arrays[SECOND_INDICES]);
    PetscCall(MatCreate(PETSC_COMM_SELF, &made));
    PetscCall(MatSetSizes(made, n, n, n, n));
    PetscCall(MatSetType(made, MATSEQAIJ));
    PetscCall(MatSetPreallocationCOO(made, on->shape.count, rows, cols));
    free(rows), free(cols);
    return MatSetValuesCOO(made, values, INSERT_VALUES);
}

/* Krill's solver takes its own copy of the matrix too. */
static PetscErrorCode set_up(bool is_update) {
    if (is_update) {
        PetscCall(MatCopy(a, made, SAME_NONZERO_PATTERN));
    } else {
        PetscCall(KSPReset(solver));
        PetscCall(MatDestroy(&made));
        PetscCall(MatDuplicate(a, MAT_COPY_VALUES, &made));
    }
    PetscCall(KSPSetOperators(solver, made, made));
    return KSPSetUp(solver);
}

static PetscErrorCode precondition(void) {
    PC preconditioner = NULL;
    PetscCall(KSPGetPC(solver, &preconditioner));
    return PCApply(preconditioner, x, z);
}

static PetscErrorCode call(int32_t what) {
    double number = 0;
    /* A vector remembers its norms. */
    PetscCall(PetscObjectStateIncrease((PetscObject)x));
    /* clang-format off */
    switch (what) {
    case DO_FILL: return VecSet(z, 2);
    case DO_SCALE: return VecAXPBY(z, 2, 0, x);
    case DO_AXPY: return VecWAXPY(z, 2, x, y);
    case DO_AXPBY: return VecAXPBYPCZ(z, 2, 2, 0, x, y);
    case DO_ELEMENTWISE: return VecPointwiseMult(z, x, y);
    case DO_DOT: return VecDot(x, y, &number);
    case DO_SUM: return VecSum(x, &number);
    case DO_NORM_1: return VecNorm(x, NORM_1, &number);
    case DO_NORM_2: return VecNorm(x, NORM_2, &number);
    case DO_NORM_MAX: return VecNorm(x, NORM_INFINITY, &number);
    case DO_GATHER: return move(SCATTER_FORWARD);
    case DO_SCATTER: return move(SCATTER_REVERSE);
    case DO_DIAGONAL: return MatGetDiagonal(a, z);
    case DO_INVERSE_DIAGONAL: return MatGetDiagonal(a, z) || VecReciprocal(z);
    case DO_MV: case DO_PREPARED_MV: case DO_MULTIPLY: return MatMult(a, x, z);
    case DO_TRANSPOSED_MV: return MatMultTranspose(a, x, z);
    case DO_MM:
        return MatMatMult(a, columns, product ? MAT_REUSE_MATRIX : MAT_INITIAL_MATRIX, PETSC_DEFAULT,
                          &product);
    case DO_CONVERT_TO_CSC: return MatDestroy(&made) || MatTranspose(a, MAT_INITIAL_MATRIX, &made);
    case DO_SQUARE:
        return MatDestroy(&made) || MatMatMult(a, a, MAT_INITIAL_MATRIX, PETSC_DEFAULT, &made);
    case DO_SUM_DUPLICATES: return MatDestroy(&made) || assemble();
    case DO_SETUP: case DO_UPDATE: return set_up(what == DO_UPDATE);
    case DO_PRECONDITION: return precondition();
    case DO_SOLVE: return KSPSolve(solver, x, z);
    case DO_TRANSPOSED_SOLVE: return KSPSolveTranspose(solver, x, z);
    default: return 0;
    }
    /* clang-format on */
}

static int64_t perform_petsc(int32_t what) {
    PetscInt iterations = 1;
    if (call(what) || (what >= DO_SOLVE && KSPGetIterationNumber(solver, &iterations)))
        give_up("PETSc failed");
    return iterations;
}

const caller *const through_petsc =
    &(const caller){can, open_petsc, perform_petsc, NULL, close_petsc};
