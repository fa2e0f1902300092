/* The stokes family on one thread with no options, beside PETSc's field splits. */
#include "tests/bench/cpu/bench.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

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
    {"upper, GAMG, Jacobi", SCHUR("upper", "selfp") GAMG("fieldsplit_0") JACOBI_OF("fieldsplit_1")},
    {"upper, BoomerAMG, BoomerAMG",
     SCHUR("upper", "selfp") BOOMER_SETTINGS("fieldsplit_0_") BOOMER_SETTINGS("fieldsplit_1_")},
    {"upper, BoomerAMG, LSC", SCHUR("upper", "self") BOOMER_SETTINGS("fieldsplit_0_")
                                  LSC BOOMER_SETTINGS("fieldsplit_1_lsc_")},
};

/* 0 to 2 for the directions of the velocity, and 3 for the pressure. With n cells along an edge,
 * the first two have n^2 (n - 1) unknowns, and the others n^3. */
static int64_t part_of(int64_t row, int64_t n) {
    const int64_t across = n * n * (n - 1);
    return row < 2 * across ? row / across : 2 + (row - 2 * across) / (n * n * n);
}

/* What a code that knows its grid would give for the preconditioner: the matrix without the entries
 * between directions. */
static bool part_directions(const model_problem *p, model_problem *apart) {
    const int64_t n = (int64_t)ceil(cbrt((double)p->rows / 4));
    *apart = (model_problem){.rows = p->rows,
                             .row_start = calloc((size_t)p->rows + 1, sizeof *p->row_start),
                             .columns = calloc((size_t)p->entries, sizeof *p->columns),
                             .values = calloc((size_t)p->entries, sizeof *p->values)};
    if (!apart->row_start || !apart->columns || !apart->values) return false;
    for (int64_t row = 0; row < p->rows; row++) {
        for (int32_t k = p->row_start[row]; k < p->row_start[row + 1]; k++) {
            const int64_t own = part_of(row, n), other = part_of(p->columns[k], n);
            if (own != other && own < 3 && other < 3) continue;
            apart->columns[apart->entries] = p->columns[k];
            apart->values[apart->entries++] = p->values[k];
        }
        apart->row_start[row + 1] = (int32_t)apart->entries;
    }
    return true;
}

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
    const double krill = time_row("Krill", &work, true, repeats);
    double best = HUGE_VAL;
    work.most_iterations = PEER_ITERATIONS;
    model_problem apart;
    const bool is_parted = part_directions(&problem, &apart);
    for (int32_t round = 0; is_parted && round < 2; round++) {
        printf(round == 0 ? "From the whole matrix:\n" : "With the directions apart:\n");
        work.stand_in = round == 0 ? NULL : &apart;
        for (size_t s = 0; s < sizeof splits / sizeof *splits; s++) {
            work.settings = splits[s].settings;
            best = fmin(best, time_row(splits[s].name, &work, false, repeats));
        }
    }
    model_problem_destroy(&apart);
    close_task(&problem, &work);
    printf("The fastest split takes %.2f times as long as Krill, and the bar is %g:", best / krill,
           LEAST_RATIO);
    return judge(isfinite(best) && best / krill >= LEAST_RATIO);
}
