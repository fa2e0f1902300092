/* The stokes family on one thread with no options, beside PETSc's field splits. */
#include "tests/bench/cpu/bench.h"

#include <omp.h>
#include <stdio.h>

static const double UNKNOWNS = 1e5, LEAST_RATIO = 3;

/* A peer that stops here counts with the time that it has taken, which can only favour it. */
enum { PEER_ITERATIONS = 400 };

#define SCHUR(form, approximation)                                                                 \
    "-ksp_type fgmres -ksp_gmres_restart 100 -pc_type fieldsplit "                                 \
    "-pc_fieldsplit_detect_saddle_point -pc_fieldsplit_type schur -fieldsplit_0_ksp_type preonly " \
    "-fieldsplit_1_ksp_type preonly -pc_fieldsplit_schur_fact_type " form                          \
    " -pc_fieldsplit_schur_precondition " approximation " "
#define GAMG(prefix) "-" prefix "_pc_type gamg "
#define JACOBI_OF(prefix) "-" prefix "_pc_type jacobi "
#define LSC                                                                                        \
    "-fieldsplit_1_pc_type lsc -fieldsplit_1_pc_lsc_scale_diag -fieldsplit_1_lsc_ksp_type "        \
    "preonly "

static const struct {
    const char *name, *settings;
} splits[] = {
    {"upper, BoomerAMG, Jacobi",
     SCHUR("upper", "selfp") BOOMER_SETTINGS("fieldsplit_0_") JACOBI_OF("fieldsplit_1")},
    {"full, BoomerAMG, Jacobi",
     SCHUR("full", "selfp") BOOMER_SETTINGS("fieldsplit_0_") JACOBI_OF("fieldsplit_1")},
    {"upper, plain BoomerAMG, Jacobi",
     SCHUR("upper", "selfp") "-fieldsplit_0_pc_type hypre " JACOBI_OF("fieldsplit_1")},
    {"upper, GAMG, Jacobi", SCHUR("upper", "selfp") GAMG("fieldsplit_0") JACOBI_OF("fieldsplit_1")},
    {"upper, BoomerAMG, BoomerAMG",
     SCHUR("upper", "selfp") BOOMER_SETTINGS("fieldsplit_0_") BOOMER_SETTINGS("fieldsplit_1_")},
    {"upper, BoomerAMG, LSC", SCHUR("upper", "self") BOOMER_SETTINGS("fieldsplit_0_")
                                  LSC BOOMER_SETTINGS("fieldsplit_1_lsc_")},
};

/* Prints the row, and returns its seconds. */
static double time_row(const char *name, const task *work, bool is_krill, int repeats) {
    contender own = {*work, NEVER, NULL};
    for (int r = 0; r < repeats; r++) take_turn(&own, is_krill);
    printf("%-32s", name);
    if (isfinite(own.best.solve)) print_timing(&own.best);
    printf("  %s\n", own.failure ? own.failure : "");
    fflush(stdout);
    return total_of(&own.best);
}

bool run_stokes_group(const char *folder, int repeats) {
    model_problem problem;
    task work;
    if (!has_petsc("stokes") ||
        !open_field_task(&(field_source){folder, "stokes", UNKNOWNS, 1}, &problem, &work))
        return false;
    omp_set_num_threads(1);
    printf(
        "One thread, beside PETSc %s. Processor seconds: set-up + solve (iterations).\n"
        "A split is named by its form, its solver for the velocity and that for the pressure.\n\n",
        petsc_version());
    work.precond = NAMED;
    work.settings = "";
    work.is_symmetric = false;
    work.most_iterations = 0;
    const double krill = time_row("Krill", &work, true, repeats);
    double best = HUGE_VAL;
    work.most_iterations = PEER_ITERATIONS;
    for (size_t s = 0; s < sizeof splits / sizeof *splits; s++) {
        work.settings = splits[s].settings;
        best = fmin(best, time_row(splits[s].name, &work, false, repeats));
    }
    close_task(&problem, &work);
    printf("The fastest split takes %.2f times as long as Krill, and the bar is %g:", best / krill,
           LEAST_RATIO);
    return judge(isfinite(best) && best / krill >= LEAST_RATIO);
}
