/* A PETSc program that knows nothing of Krill, but for reading back the files that PETSc wrote. It
 * gets the plug-in from PETSC_OPTIONS, and judges each solve by its x. */
#include "examples/model_problems.h"
#include "tests/support/tap.h"

#include <krill.h>

#include <petscksp.h>

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define MUST(call) PetscCallAbort(PETSC_COMM_WORLD, call)
#define CHECK(passed, ...)                                                                         \
    do {                                                                                           \
        const bool on_all = all_ranks(passed);                                                     \
        if (rank == 0) tap_ok(on_all, __VA_ARGS__);                                                \
    } while (0)

static int rank, ranks;

static bool all_ranks(bool passed) {
    int all = passed;
    MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_LAND, PETSC_COMM_WORLD);
    return all;
}

typedef struct problem {
    model_problem model;
    PetscInt first, end;
    Mat a;
    Vec solution, b, x;
    KSP ksp;
} problem;

static void fill(const problem *p, Mat a, double shift) {
    for (PetscInt row = p->first; row < p->end; row++)
        for (int32_t k = p->model.row_start[row]; k < p->model.row_start[row + 1]; k++) {
            const PetscInt column = p->model.columns[k];
            MUST(MatSetValue(a, row, column, p->model.values[k] + (row == column ? shift : 0),
                             INSERT_VALUES));
        }
    MUST(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
    MUST(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
}

/* Of three ranks or more, the second has no rows. */
static problem make(const char *name, MatType type, PetscInt block) {
    problem p = {.a = NULL};
    if (model_problem_create(name, &p.model)) tap_bail("cannot make %s", name);
    const int idle = ranks > 2, before = rank - (idle && rank > 1), own = !(idle && rank == 1);
    const PetscInt nodes = (PetscInt)p.model.rows / block;
    p.first = block * (nodes * before / (ranks - idle));
    p.end = block * (nodes * (before + own) / (ranks - idle));
    MUST(MatCreate(PETSC_COMM_WORLD, &p.a));
    MUST(MatSetSizes(p.a, p.end - p.first, p.end - p.first, PETSC_DECIDE, PETSC_DECIDE));
    MUST(MatSetType(p.a, MATAIJ));
    MUST(MatSetBlockSize(p.a, block));
    MUST(MatSeqAIJSetPreallocation(p.a, 81, NULL));
    MUST(MatMPIAIJSetPreallocation(p.a, 81, NULL, 81, NULL));
    fill(&p, p.a, 0);
    if (strcmp(type, MATSBAIJ) == 0) MUST(MatSetOption(p.a, MAT_SYMMETRIC, PETSC_TRUE));
    MUST(MatConvert(p.a, type, MAT_INPLACE_MATRIX, &p.a));
    MUST(MatCreateVecs(p.a, &p.solution, &p.b));
    MUST(VecDuplicate(p.b, &p.x));
    for (PetscInt row = p.first; row < p.end; row++)
        MUST(VecSetValue(p.solution, row, p.model.solution[row], INSERT_VALUES));
    MUST(VecAssemblyBegin(p.solution));
    MUST(VecAssemblyEnd(p.solution));
    return p;
}

static PetscErrorCode try_start(problem *p, const char *options) {
    static int started;
    char prefix[16];
    snprintf(prefix, sizeof prefix, "s%d_", ++started);
    MUST(KSPDestroy(&p->ksp));
    MUST(PetscOptionsPrefixPush(NULL, prefix));
    MUST(PetscOptionsInsertString(NULL, "-pc_type krill -ksp_type preonly -ksp_rtol 1e-12"));
    MUST(PetscOptionsInsertString(NULL, options));
    MUST(PetscOptionsPrefixPop(NULL));
    MUST(KSPCreate(PETSC_COMM_WORLD, &p->ksp));
    MUST(KSPSetOptionsPrefix(p->ksp, prefix));
    MUST(KSPSetOperators(p->ksp, p->a, p->a));
    return KSPSetFromOptions(p->ksp);
}

static void start(problem *p, const char *options) {
    MUST(try_start(p, options));
}

static void end(problem *p) {
    MUST(KSPDestroy(&p->ksp));
    MUST(MatDestroy(&p->a));
    MUST(VecDestroy(&p->solution));
    MUST(VecDestroy(&p->b));
    MUST(VecDestroy(&p->x));
    model_problem_destroy(&p->model);
}

static PC pc_of(const problem *p) {
    PC pc = NULL;
    MUST(KSPGetPC(p->ksp, &pc));
    return pc;
}

static KSPConvergedReason reason(const problem *p) {
    KSPConvergedReason found = KSP_CONVERGED_ITERATING;
    MUST(KSPGetConvergedReason(p->ksp, &found));
    return found;
}

static PetscInt iterations(const problem *p) {
    PetscInt found = 0;
    MUST(KSPGetIterationNumber(p->ksp, &found));
    return found;
}

static double error_of(const problem *p, Vec x) {
    Vec gap = NULL;
    PetscReal norm = 0;
    MUST(VecDuplicate(p->b, &gap));
    MUST(VecWAXPY(gap, -1, x, p->solution));
    MUST(VecNorm(gap, NORM_2, &norm));
    MUST(VecDestroy(&gap));
    return norm / sqrt((double)p->model.rows);
}

static PetscErrorCode try_solve(const problem *p) {
    MUST(MatMult(p->a, p->solution, p->b));
    return KSPSolve(p->ksp, p->b, p->x);
}

static bool solves(const problem *p) {
    MUST(try_solve(p));
    const double error = error_of(p, p->x);
    if (rank == 0)
        tap_note("reason %d after %d iterations, error %.1e", (int)reason(p), (int)iterations(p),
                 error);
    return reason(p) > 0 && error < 1e-9;
}

static int count_of(const char *name) {
    PetscLogEvent event = 0;
    PetscEventPerfInfo counted;
    MUST(PetscLogEventGetId(name, &event));
    MUST(PetscLogEventGetPerfInfo(0, event, &counted));
    return counted.count;
}

/* Whether a solve is right, after so many set-ups and updates. */
static bool solves_after(const problem *p, int setups, int updates) {
    const int setups_before = count_of("KrillSetUp"), updates_before = count_of("KrillUpdate");
    return solves(p) && count_of("KrillSetUp") == setups_before + setups &&
           count_of("KrillUpdate") == updates_before + updates;
}

static bool view_has(const problem *p, const char *words) {
    char path[32] = "", text[8192] = "";
    PetscViewer viewer = NULL;
    snprintf(path, sizeof path, "view%ld.tmp", (long)getpid());
    MUST(PetscViewerASCIIOpen(PETSC_COMM_WORLD, path, &viewer));
    MUST(KSPView(p->ksp, viewer));
    MUST(PetscViewerDestroy(&viewer));
    if (rank > 0) return true;
    FILE *file = fopen(path, "r");
    if (!file || fread(text, 1, sizeof text - 1, file) == 0) tap_bail("cannot read the view");
    fclose(file);
    remove(path);
    return strstr(text, words) != NULL;
}

static char first_message[1024];

static PetscErrorCode note_error(MPI_Comm comm, int line, const char *function, const char *file,
                                 PetscErrorCode error, PetscErrorType type, const char *message,
                                 void *user) {
    (void)comm, (void)line, (void)function, (void)file, (void)user;
    if (type == PETSC_ERROR_INITIAL) snprintf(first_message, sizeof first_message, "%s", message);
    return error;
}

static bool erred(PetscErrorCode error, const char *words) {
    MUST(PetscPopErrorHandler());
    const bool right = error && strstr(first_message, words);
    if (!right && rank == 0) tap_note("error %d: %s", (int)error, first_message);
    return right;
}
#define ERRS(call, words) ((void)PetscPushErrorHandler(note_error, NULL), erred(call, words))

static void test_types_and_methods(void) {
    static const char *const types[] = {MATAIJ, MATBAIJ, MATSBAIJ};
    static const char *const methods[] = {"preonly", "cg", "gmres", "fgmres", "bcgs", "minres"};
    for (size_t t = 0; t < PETSC_STATIC_ARRAY_LENGTH(types); t++) {
        problem p = make("block3:8", types[t], 3);
        for (size_t m = 0; m < PETSC_STATIC_ARRAY_LENGTH(methods); m++) {
            char options[64];
            snprintf(options, sizeof options, "-ksp_type %s -pc_krill_precond amg", methods[m]);
            start(&p, options);
            CHECK(solves(&p) && iterations(&p) > 2 && iterations(&p) < 25,
                  "%s with %s solves to all the digits asked for", types[t], methods[m]);
        }
        MUST(MatScale(p.a, 3));
        MUST(MatShift(p.a, 1));
        CHECK(solves_after(&p, 0, 1), "new values in %s are an update", types[t]);
        end(&p);
    }
    for (PetscInt block = 10; block <= 40; block *= 4) {
        problem p = make("diffusion7:20", MATAIJ, block);
        start(&p, "");
        CHECK(solves(&p), "blocks of %d rows", (int)block);
        end(&p);
    }
    problem p = make("diffusion7:4", MATDENSE, 1);
    start(&p, "");
    CHECK(solves(&p), "a dense matrix");
    end(&p);
}

static void test_changes(const char *options) {
    problem p = make("diffusion7:22", MATAIJ, 1);
    start(&p, options);
    CHECK(solves_after(&p, 1, 0) && iterations(&p) < 25, "%s: takes multigrid", options);
    CHECK(solves_after(&p, 0, 0), "the same matrix costs nothing");
    Mat copy = NULL;
    MUST(MatDuplicate(p.a, MAT_DO_NOT_COPY_VALUES, &copy));
    fill(&p, copy, 0.1);
    MUST(MatDestroy(&p.a));
    MUST(KSPSetOperators(p.ksp, copy, p.a = copy));
    CHECK(solves_after(&p, 0, 1), "a new matrix with the old pattern is an update");

    MUST(MatSetOption(p.a, MAT_NEW_NONZERO_LOCATION_ERR, PETSC_FALSE));
    MUST(MatSetOption(p.a, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    if (rank == 0) MUST(MatSetValue(p.a, 0, 99, -0.01, INSERT_VALUES));
    if (rank == 0) MUST(MatSetValue(p.a, 99, 0, -0.01, INSERT_VALUES));
    fill(&p, p.a, 0.1);
    CHECK(solves_after(&p, 1, 0), "a new pattern on one rank is a set-up");

    fill(&p, p.a, rank == ranks - 1 ? NAN : 0);
    MUST(KSPSolve(p.ksp, p.b, p.x));
    CHECK(reason(&p) == KSP_DIVERGED_PC_FAILED && view_has(&p, "not finite"),
          "a NaN in one rank's matrix fails the PC, and the view says why");
    fill(&p, p.a, 0.1);
    CHECK(solves_after(&p, 0, 1), "sound values mend it");

    MUST(KSPSetReusePreconditioner(p.ksp, PETSC_TRUE));
    fill(&p, p.a, 0.2);
    CHECK(solves(&p), "with the preconditioner reused, x is that of the new matrix");
    MUST(KSPReset(p.ksp));
    MUST(KSPSetOperators(p.ksp, p.a, p.a));
    CHECK(solves_after(&p, 1, 0), "a reset starts afresh");
    end(&p);
}

static void test_whole_solver(void) {
    problem p = make("convection7:22", MATAIJ, 1);
    start(&p, "-ksp_rtol 1e-3");
    MUST(try_solve(&p));
    const PetscInt loosely = iterations(&p);
    MUST(KSPSetTolerances(p.ksp, 1e-12, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT));
    CHECK(solves_after(&p, 0, 0) && iterations(&p) > loosely && reason(&p) == KSP_CONVERGED_RTOL,
          "the whole solver follows the KSP's tolerance");
    MUST(KSPSetInitialGuessNonzero(p.ksp, PETSC_TRUE));
    CHECK(solves(&p) && iterations(&p) == 0, "it takes a guess");
    start(&p, "-ksp_rtol 1e-30");
    CHECK(solves(&p), "a tolerance below rounding is met as far as can be");
    start(&p, "-ksp_rtol 1e-2 -pc_krill_rtol 1e-12");
    CHECK(solves(&p), "Krill's own tolerance comes first");

    Mat b = NULL, x = NULL;
    Vec column = NULL;
    MUST(
        MatCreateDense(PETSC_COMM_WORLD, p.end - p.first, PETSC_DECIDE, PETSC_DECIDE, 2, NULL, &b));
    MUST(MatDenseGetColumnVecWrite(b, 1, &column));
    MUST(VecCopy(p.b, column));
    MUST(MatDenseRestoreColumnVecWrite(b, 1, &column));
    MUST(MatDuplicate(b, MAT_DO_NOT_COPY_VALUES, &x));
    start(&p, "");
    MUST(KSPMatSolve(p.ksp, b, x));
    MUST(MatGetColumnVector(x, p.x, 1));
    CHECK(error_of(&p, p.x) < 1e-6, "KSPMatSolve gets solutions");
    MUST(MatDestroy(&b));
    MUST(MatDestroy(&x));

    for (int iterates = 0; iterates <= 1; iterates++) {
        start(&p, iterates ? "-ksp_type gmres" : "");
        MUST(MatMultTranspose(p.a, p.solution, p.b));
        MUST(KSPSolveTranspose(p.ksp, p.b, p.x));
        CHECK(error_of(&p, p.x) < 1e-9 && iterations(&p) < 25 && solves(&p),
              "a transposed solve, and then a plain one, %s", iterates ? "by GMRES" : "by Krill");
    }
    start(&p, "-pc_krill_role preconditioner");
    MUST(try_solve(&p));
    CHECK(error_of(&p, p.x) > 1e-4 && error_of(&p, p.x) < 0.4, "the role can ask for one cycle");
    start(&p, "-ksp_type fgmres -pc_krill_role solver");
    CHECK(solves(&p) && iterations(&p) <= 2, "or for whole solves within a method");
    end(&p);
}

/* Scaled so, the matrix does not look elliptic, and Jacobi comes first. */
static void test_weak_choice(void) {
    problem p = make("stretched7:24", MATAIJ, 1);
    Vec scales = NULL;
    MUST(VecDuplicate(p.b, &scales));
    MUST(VecCopy(p.solution, scales));
    MUST(VecShift(scales, 0.1));
    MUST(MatDiagonalScale(p.a, scales, scales));
    start(&p, "-ksp_type gmres -pc_krill_precond jacobi");
    const PetscInt weak = solves(&p) ? iterations(&p) : 0;
    start(&p, "-ksp_type gmres");
    CHECK(solves(&p) && iterations(&p) < weak / 2, "a weak first choice is not kept");
    start(&p, "-ksp_type gmres -pc_krill_precond AUTO");
    CHECK(solves(&p) && iterations(&p) < weak / 2, "nor when auto is named, in any case");
    MUST(VecDestroy(&scales));
    end(&p);
}

static void test_nesting(void) {
    problem p = make("block3:7", MATAIJ, 3);
    start(&p, "-ksp_type fgmres -pc_type fieldsplit -fieldsplit_pc_type krill "
              "-fieldsplit_pc_krill_role preconditioner -fieldsplit_pc_krill_precond amg");
    CHECK(solves(&p) && view_has(&p, "as a preconditioner"), "within a field split");
    start(&p, "-ksp_type fgmres -pc_type bjacobi -sub_pc_type krill");
    CHECK(solves(&p), "on each rank's block");
    start(&p, "-pc_krill_precond solver -pc_krill_inner_precond ilu -pc_krill_name 'a,maxit=1'");
    CHECK(solves(&p) && view_has(&p, "precond=solver"), "options may have prefixes, and stay text");
    end(&p);
}

static void test_null_space(const char *options) {
    problem p = make("neumann7:22", MATAIJ, 1);
    MatNullSpace constant = NULL;
    MUST(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_TRUE, 0, NULL, &constant));
    MUST(MatNullSpaceRemove(constant, p.solution));
    start(&p, options);
    MUST(KSPSetUp(p.ksp));
    MUST(MatSetNullSpace(p.a, constant));
    MUST(MatMult(p.a, p.solution, p.b));
    MUST(VecShift(p.b, *options ? 0 : 0.1));
    MUST(KSPSolve(p.ksp, p.b, p.x));
    CHECK(reason(&p) > 0 && error_of(&p, p.x) < 1e-9 && iterations(&p) < 25,
          "a singular matrix with its null space %s", options);
    fill(&p, p.a, 0.5);
    CHECK(solves(&p), "a null space that no longer fits is left out");
    if (!*options) {
        MUST(VecShift(p.solution, 1));
        MUST(try_solve(&p));
        MUST(VecCopy(p.x, p.solution));
        MUST(MatNullSpaceRemove(constant, p.solution));
        const double moved = error_of(&p, p.x);
        MUST(VecCopy(p.x, p.solution));
        start(&p, "-pc_type redundant -redundant_pc_type lu");
        MUST(KSPSolve(p.ksp, p.b, p.x));
        CHECK(moved < 1e-9 && error_of(&p, p.x) < 1e-9,
              "it is still taken out of x, as with PETSc's direct solver");
    }
    MUST(MatNullSpaceDestroy(&constant));
    end(&p);
}

static void test_modes(void) {
    static const char options[] = "-ksp_type cg -pc_krill_precond amg";
    problem p = make("elasticity:10", MATAIJ, 3);
    const PetscInt rows = p.end - p.first;
    PetscReal *points = NULL, *by_rows = NULL;
    Vec places = NULL;
    MUST(PetscMalloc2(rows, &points, 3 * rows, &by_rows));
    MUST(VecDuplicate(p.b, &places));
    for (PetscInt k = 0; k < rows; k++) {
        points[k] = p.model.coordinates[p.first + k];
        MUST(VecSetValue(places, p.first + k, points[k], INSERT_VALUES));
        for (PetscInt copy = 0; copy < 3; copy++) by_rows[k / 3 * 9 + copy * 3 + k % 3] = points[k];
    }
    MUST(VecAssemblyBegin(places));
    MUST(VecAssemblyEnd(places));
    start(&p, options);
    const PetscInt without = solves(&p) ? iterations(&p) : 0;
    start(&p, options);
    MUST(PCSetCoordinates(pc_of(&p), 3, rows / 3, points));
    CHECK(solves(&p) && iterations(&p) < without - 3, "coordinates save iterations");
    const PetscInt with = iterations(&p);
    start(&p, options);
    MUST(PCSetCoordinates(pc_of(&p), 3, rows, by_rows));
    CHECK(solves(&p) && iterations(&p) == with, "they may come for each row");
    MatNullSpace modes = NULL;
    MUST(MatNullSpaceCreateRigidBody(places, &modes));
    MUST(MatSetNearNullSpace(p.a, modes));
    start(&p, options);
    CHECK(solves(&p) && iterations(&p) <= with + 1, "a near-null space does as well");
    end(&p);

    p = make("elasticity:10", MATAIJ, 1);
    if (all_ranks((p.end - p.first) == rows)) {
        start(&p, options);
        MUST(PCSetCoordinates(pc_of(&p), 3, rows / 3, points));
        CHECK(solves(&p) && iterations(&p) == with, "coordinates imply the block size");
    }
    MUST(MatNullSpaceDestroy(&modes));
    MUST(VecDestroy(&places));
    MUST(PetscFree2(points, by_rows));
    end(&p);
}

static bool reads_back(const char *path, const problem *p) {
    krill_file *file = NULL;
    const int64_t n = p->model.rows;
    PetscScalar *a = NULL;
    MUST(PetscMalloc1(n * n + n, &a));
    bool right = krill_file_open(&file, path) == KRILL_SUCCESS &&
                 krill_file_get_dense(file, KRILL_ARRAY(a, n * n)) == KRILL_SUCCESS &&
                 krill_file_get_dense(krill_file_vectors(file, KRILL_FILE_RHS),
                                      KRILL_ARRAY(a + n * n, n)) == KRILL_SUCCESS;
    for (int64_t row = 0; right && row < n; row++) {
        right = a[n * n + row] == p->model.solution[row];
        for (int32_t k = p->model.row_start[row]; k < p->model.row_start[row + 1]; k++)
            right = right && a[p->model.columns[k] * n + row] == p->model.values[k];
    }
    krill_file_close(&file);
    MUST(PetscFree(a));
    return right;
}

static void test_files(void) {
    static const char *const types[] = {MATAIJ, MATBAIJ, MATDENSE};
    for (size_t t = 0; t < PETSC_STATIC_ARRAY_LENGTH(types); t++) {
        problem p = make("convection7:4", types[t], 2);
        PetscViewer viewer = NULL;
        char path[32] = "", info[40] = "";
        long leader = (long)getpid();
        MPI_Bcast(&leader, 1, MPI_LONG, 0, PETSC_COMM_WORLD);
        snprintf(path, sizeof path, "saved%ld.tmp", leader);
        snprintf(info, sizeof info, "%s.info", path);
        MUST(PetscViewerBinaryOpen(PETSC_COMM_WORLD, path, FILE_MODE_WRITE, &viewer));
        MUST(PetscViewerPushFormat(viewer, PETSC_VIEWER_NATIVE));
        MUST(MatView(p.a, viewer));
        MUST(VecView(p.solution, viewer));
        MUST(PetscViewerPopFormat(viewer));
        MUST(PetscViewerDestroy(&viewer));
        CHECK(rank > 0 || (reads_back(path, &p) && remove(path) == 0 && remove(info) == 0),
              "Krill reads the %s matrix and the vector that PETSc saved", types[t]);
        end(&p);
    }
}

static void test_failures(void) {
    problem p = make("diffusion7:10", MATAIJ, 1);
    start(&p, "-ksp_max_it 2");
    MUST(try_solve(&p));
    CHECK(reason(&p) == KSP_DIVERGED_ITS && iterations(&p) == 2,
          "too few iterations are the reason");
    MUST(VecSet(p.b, INFINITY));
    MUST(KSPSolve(p.ksp, p.b, p.x));
    CHECK(reason(&p) == KSP_DIVERGED_NANORINF, "so is an infinity in b");
    CHECK(ERRS(try_start(&p, "-pc_krill_precond amgg"), "amgg"), "a wrong value is an error");
    CHECK(ERRS(try_start(&p, "-pc_krill_tolerance 1"), "tolerance"), "so is a wrong key");
    CHECK(ERRS(try_start(&p, "-pc_krill_base 1"), "does not apply"), "and one that PETSc settles");
    end(&p);
}

/* PETSc cannot go on with a KSP whose solve has met an error, nor free all of it. */
static void test_errors(void) {
    problem p = make("diffusion7:10", MATAIJ, 1), other = make("diffusion7:10", MATAIJ, 1);
    Mat shell = NULL;
    MUST(MatCreateShell(PETSC_COMM_WORLD, p.end - p.first, p.end - p.first, PETSC_DECIDE,
                        PETSC_DECIDE, NULL, &shell));
    start(&p, "");
    MUST(KSPSetOperators(p.ksp, shell, shell));
    CHECK(ERRS(KSPSolve(p.ksp, p.b, p.x), "needs the entries"), "a shell matrix is refused");
    fill(&other, other.a, NAN);
    start(&other, "-ksp_error_if_not_converged");
    CHECK(
        ERRS(KSPSolve(other.ksp, other.b, other.x), "Krill: row 0 has a value that is not finite"),
        "-ksp_error_if_not_converged gives Krill's message");
    MUST(MatDestroy(&shell));
    model_problem_destroy(&p.model);
    model_problem_destroy(&other.model);
}

int main(int count, char **words) {
    MUST(PetscInitialize(&count, &words, NULL, NULL));
    MUST(PetscLogDefaultBegin());
    MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
    MPI_Comm_size(PETSC_COMM_WORLD, &ranks);
    test_types_and_methods();
    test_changes("-ksp_type preonly");
    test_changes("-ksp_type gmres");
    test_whole_solver();
    test_weak_choice();
    test_nesting();
    test_null_space("");
    test_null_space("-ksp_type cg");
    test_modes();
    test_files();
    test_failures();
    test_errors();
    MUST(PetscFinalize());
    return rank > 0 ? 0 : tap_finish();
}
