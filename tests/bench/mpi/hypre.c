/* The peer. Its matrix and vectors are assembled outside the timing. */
#include "tests/bench/mpi/bench.h"

#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <stdlib.h>

/* Around what its manual advises in three dimensions. All have HMIS, ext+i with four entries to a
 * row, and l1 Gauss-Seidel. */
static const struct {
    const char *name;
    double threshold;
    int aggressive_levels;
} settings[] = {
    {"0.25, aggressive", 0.25, 1}, {"0.5, aggressive", 0.5, 1}, {"0.25", 0.25, 0}, {"0.5", 0.5, 0}};

const int hypre_settings = sizeof settings / sizeof *settings;

const char *hypre_setting_name(int setting) {
    return settings[setting].name;
}

typedef struct peer {
    HYPRE_BigInt *numbers;
    HYPRE_IJMatrix matrix;
    HYPRE_IJVector vectors[2];
    HYPRE_ParCSRMatrix a;
    HYPRE_ParVector b, x;
} peer;

static HYPRE_ParVector assemble_vector(const share *of, const peer *own, const double *values,
                                       HYPRE_IJVector *vector) {
    const int first = (int)of->first, rows = (int)of->own.rows;
    void *object = NULL;
    HYPRE_IJVectorCreate(of->communicator, first, first + rows - 1, vector);
    HYPRE_IJVectorSetObjectType(*vector, HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(*vector);
    if (values) HYPRE_IJVectorSetValues(*vector, rows, own->numbers, values);
    HYPRE_IJVectorAssemble(*vector);
    HYPRE_IJVectorGetObject(*vector, &object);
    return object;
}

static peer assemble(const share *of) {
    const model_problem *p = &of->own;
    const int first = (int)of->first, rows = (int)p->rows;
    peer own = {.numbers = zeroed(rows, sizeof *own.numbers)};
    HYPRE_Int *lengths = zeroed(rows, sizeof *lengths);
    for (int i = 0; i < rows; i++) {
        own.numbers[i] = first + i;
        lengths[i] = p->row_start[i + 1] - p->row_start[i];
    }
    void *object = NULL;
    HYPRE_IJMatrixCreate(of->communicator, first, first + rows - 1, first, first + rows - 1,
                         &own.matrix);
    HYPRE_IJMatrixSetObjectType(own.matrix, HYPRE_PARCSR);
    HYPRE_IJMatrixSetRowSizes(own.matrix, lengths);
    HYPRE_IJMatrixInitialize(own.matrix);
    HYPRE_IJMatrixSetValues(own.matrix, rows, lengths, own.numbers, p->columns, p->values);
    HYPRE_IJMatrixAssemble(own.matrix);
    HYPRE_IJMatrixGetObject(own.matrix, &object);
    free(lengths);
    own.a = object;
    own.b = assemble_vector(of, &own, p->b, &own.vectors[0]);
    own.x = assemble_vector(of, &own, NULL, &own.vectors[1]);
    return own;
}

static HYPRE_Solver new_multigrid(const share *of, int setting) {
    enum { HMIS = 10, EXTENDED_I = 6, SYMMETRIC_L1_GAUSS_SEIDEL = 8, COARSEST = 3 };
    HYPRE_Solver amg = NULL;
    HYPRE_BoomerAMGCreate(&amg);
    HYPRE_BoomerAMGSetMaxIter(amg, 1);
    HYPRE_BoomerAMGSetTol(amg, 0);
    HYPRE_BoomerAMGSetCoarsenType(amg, HMIS);
    HYPRE_BoomerAMGSetInterpType(amg, EXTENDED_I);
    HYPRE_BoomerAMGSetPMaxElmts(amg, 4);
    HYPRE_BoomerAMGSetStrongThreshold(amg, settings[setting].threshold);
    HYPRE_BoomerAMGSetAggNumLevels(amg, settings[setting].aggressive_levels);
    HYPRE_BoomerAMGSetNumFunctions(amg, of->own.block);
    /* Elimination would divide by a singular matrix's last pivot. */
    if (of->traits.is_singular)
        HYPRE_BoomerAMGSetCycleRelaxType(amg, SYMMETRIC_L1_GAUSS_SEIDEL, COARSEST);
    return amg;
}

timing time_hypre(const share *of, int setting) {
    enum { MOST_ITERATIONS = 600 };
    if (!of->traits.is_symmetric) give_up("the peer is set for CG, and so for symmetric systems");
    HYPRE_Init();
    const peer own = assemble(of);
    const double began = seconds_for_all(of->communicator);
    HYPRE_Solver amg = new_multigrid(of, setting), cg = NULL;
    HYPRE_ParCSRPCGCreate(of->communicator, &cg);
    HYPRE_ParCSRPCGSetTol(cg, TOLERANCE);
    HYPRE_ParCSRPCGSetTwoNorm(cg, 1);
    HYPRE_ParCSRPCGSetMaxIter(cg, MOST_ITERATIONS);
    HYPRE_ParCSRPCGSetPrecond(cg, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
    HYPRE_ParCSRPCGSetup(cg, own.a, own.b, own.x);
    const double set_up = seconds_for_all(of->communicator);
    HYPRE_ParCSRPCGSolve(cg, own.a, own.b, own.x);
    const double solved = seconds_for_all(of->communicator);

    HYPRE_Int iterations = 0;
    HYPRE_ParCSRPCGGetNumIterations(cg, &iterations);
    HYPRE_IJVectorGetValues(own.vectors[1], (int)of->own.rows, own.numbers, of->x);
    HYPRE_ParCSRPCGDestroy(cg);
    HYPRE_BoomerAMGDestroy(amg);
    HYPRE_IJMatrixDestroy(own.matrix);
    for (int v = 0; v < 2; v++) HYPRE_IJVectorDestroy(own.vectors[v]);
    free(own.numbers);
    HYPRE_ClearAllErrors();
    HYPRE_Finalize();
    return (timing){set_up - began, solved - set_up, iterations};
}
