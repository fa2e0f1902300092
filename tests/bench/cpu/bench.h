/* The parts of the CPU benchmark. */
#ifndef KRILL_TESTS_BENCH_CPU_BENCH_H
#define KRILL_TESTS_BENCH_CPU_BENCH_H

#include "tests/bench/field/field.h"

#include <math.h>

/* BOOMER is only for PETSc, and AUTOMATIC only for Krill. NAMED leaves all to `settings`. */
typedef enum precond { JACOBI, INCOMPLETE, MULTIGRID, BOOMER, AUTOMATIC, NAMED } precond;

/* What hypre's manual advises in three dimensions, as options of PETSc. */
#define BOOMER_SETTINGS(prefix)                                                                    \
    "-" prefix "pc_type hypre -" prefix "pc_hypre_boomeramg_coarsen_type HMIS -" prefix            \
    "pc_hypre_boomeramg_interp_type ext+i -" prefix "pc_hypre_boomeramg_P_max 4 -" prefix          \
    "pc_hypre_boomeramg_agg_nl 1 "

/* A solve from zero to a relative residual of 1e-8: CG if `is_symmetric`, else BiCGStab. */
typedef struct task {
    const model_problem *problem;
    bool is_symmetric;
    precond precond;
    double *x;
    int64_t most_iterations; /* if not 0, the solve stops there */
    double most_seconds;     /* if not 0, Krill's solve fails after that long, with its set-up */
    const char *settings;
    const model_problem *stand_in; /* if not null, PETSc makes its preconditioner from this */
    bool is_complex;       /* the problem's numbers come in pairs, which only Krill can take */
    bool is_field;         /* Krill chooses its method, and PETSc is told the unknowns to a node */
    bool is_singular;      /* PETSc is told that the constants are the null space */
    bool with_coordinates; /* Krill and GAMG get the rigid-body modes */
} task;

int64_t iteration_limit(const task *work);
krill_array view_of(const task *work, const double *numbers, int64_t length);

typedef struct timing {
    double setup, solve; /* seconds */
    int64_t iterations;
} timing;

static inline double total_of(const timing *taken) {
    return taken->setup + taken->solve;
}

/* Slower than any that is measured. */
#define NEVER ((timing){HUGE_VAL, HUGE_VAL, 1})

typedef double clock_function(void);
double wall_seconds(void);
double processor_seconds(void);

/* Each returns null, or why it could not solve. */
const char *time_krill(const task *work, clock_function *clock, timing *taken);
const char *time_petsc(const task *work, clock_function *clock, timing *taken);

/* Either of those in processor seconds, which also fails unless x solves the system. */
const char *time_and_check(const task *work, bool is_krill, timing *taken);

typedef struct contender {
    task work;
    timing best;
    const char *failure; /* once set, it runs no more */
} contender;

/* Runs it once more. A peer that stops at its limit counts with the time that it has taken. */
void take_turn(contender *own, bool is_krill);

/* Null if the benchmark was built without PETSc, which has_petsc then says of a group. */
const char *petsc_version(void);
bool has_petsc(const char *group);
void close_petsc(void);

/* |b - A x| / |b| */
double true_residual(const model_problem *problem, const double *x);

/* Reads "MATRIX,B", or "MATRIX", whose solution is then ones. Returns null, or why it could not. */
const char *read_saved(const char *paths, model_problem *problem, task *work);

/* Of the elements of x, for a problem whose solution is known. */
double largest_error(const task *work);

/* Builds the problem and room for x, or says why not. */
bool open_task(const char *name, model_problem *problem, task *work);
bool open_field_task(const field_source *source, model_problem *problem, task *work);
bool open_saved_task(const char *path, model_problem *problem, task *work);
void close_task(model_problem *problem, const task *work);

void print_timing(const timing *taken);

/* Prints whether a bar is met, ending the line, and returns that. */
bool judge(bool holds);

/* Each returns whether all its bars were met. With no `count`, they take their own systems. */
bool run_peer_group(int count, const char *const *names, int repeats);
bool run_thread_group(int count, const char *const *names, int repeats);
bool run_field_group(const char *folder, int count, const char *const *families, int repeats);
bool run_direct_group(const char *folder, int count, const char *const *names, int repeats);
bool run_stokes_group(const char *folder, int repeats);

#endif
