/* The parts of the CPU benchmark. */
#ifndef KRILL_TESTS_BENCH_CPU_BENCH_H
#define KRILL_TESTS_BENCH_CPU_BENCH_H

#include "examples/model_problems.h"

#include <math.h>

typedef enum precond { JACOBI, INCOMPLETE, MULTIGRID, BOOMER } precond;

/* A solve from zero to a relative residual of 1e-8: CG if `is_symmetric`, else BiCGStab. */
typedef struct task {
    const model_problem *problem;
    bool is_symmetric;
    precond precond;
    double *x;
    int64_t most_iterations; /* if not 0, Krill stops there */
} task;

typedef struct timing {
    double setup, solve; /* seconds */
    int64_t iterations;
} timing;

/* Slower than any that is measured. */
#define NEVER ((timing){HUGE_VAL, HUGE_VAL, 1})

typedef double clock_function(void);
double wall_seconds(void);
double processor_seconds(void);

/* Each returns null, or why it could not solve. */
const char *time_krill(const task *work, clock_function *clock, timing *taken);
const char *time_petsc(const task *work, clock_function *clock, timing *taken);

/* Null if the benchmark was built without PETSc. */
const char *petsc_version(void);
void close_petsc(void);

/* |b - A x| / |b| */
double true_residual(const model_problem *problem, const double *x);

/* Builds the problem and room for x, or says why not. */
bool open_task(const char *name, model_problem *problem, task *work);
void close_task(model_problem *problem, const task *work);

/* Prints whether a bar is met, ending the line, and returns that. */
bool judge(bool holds);

/* Each returns whether all its bars were met. With no `count`, they take their own systems. */
bool run_peer_group(int count, const char *const *names, int repeats);
bool run_thread_group(int count, const char *const *names, int repeats);

#endif
