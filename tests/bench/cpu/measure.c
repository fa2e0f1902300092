#include "tests/bench/cpu/bench.h"

#include <krill.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double processor_seconds(void) {
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

const char *time_krill(const task *work, clock_function *clock, timing *taken) {
    static const char *const names[] = {
        [JACOBI] = "jacobi", [INCOMPLETE] = "ilu", [MULTIGRID] = "amg"};
    const model_problem *p = work->problem;
    char options[128];
    snprintf(options, sizeof options, "backend=cpu guess=zero method=%s precond=%s maxit=%ld",
             work->is_symmetric ? "cg" : "bicgstab", names[work->precond],
             work->most_iterations ? (long)work->most_iterations : 10000L);
    krill_solver *solver = NULL;
    krill_report report = {0};
    const double began = clock();
    krill_status status = krill_solver_create(&solver);
    if (status == KRILL_SUCCESS)
        status = krill_solver_setup(
            solver, p->rows, p->rows, KRILL_ARRAY(p->row_start, p->rows + 1),
            KRILL_ARRAY(p->columns, p->entries), KRILL_ARRAY(p->values, p->entries), options);
    const double set_up = clock();
    if (status == KRILL_SUCCESS)
        status = krill_solver_solve(solver, KRILL_ARRAY(p->b, p->rows),
                                    KRILL_ARRAY(work->x, p->rows), &report);
    *taken = (timing){set_up - began, clock() - set_up, report.iterations};
    krill_solver_destroy(&solver);
    const bool has_stopped =
        status == KRILL_NOT_CONVERGED && report.iterations == work->most_iterations;
    return status == KRILL_SUCCESS || has_stopped ? NULL : krill_message();
}

double true_residual(const model_problem *problem, const double *x) {
    double r_squares = 0;
    double b_squares = 0;
    for (int64_t row = 0; row < problem->rows; row++) {
        double r = problem->b[row];
        for (int32_t k = problem->row_start[row]; k < problem->row_start[row + 1]; k++)
            r -= problem->values[k] * x[problem->columns[k]];
        r_squares += r * r;
        b_squares += problem->b[row] * problem->b[row];
    }
    return sqrt(r_squares / b_squares);
}

bool open_task(const char *name, model_problem *problem, task *work) {
    const char *failure = model_problem_create(name, problem);
    if (failure) {
        fprintf(stderr, "krill-bench-cpu: %s: %s\n", name, failure);
        return false;
    }
    *work = (task){problem, strncmp(name, "convection", strlen("convection")) != 0, JACOBI,
                   calloc((size_t)problem->rows, sizeof *work->x), 0};
    if (work->x) return true;
    fprintf(stderr, "krill-bench-cpu: %s: out of memory\n", name);
    model_problem_destroy(problem);
    return false;
}

void close_task(model_problem *problem, const task *work) {
    free(work->x);
    model_problem_destroy(problem);
}

bool judge(bool holds) {
    printf("  %s\n", holds ? "met" : "MISSED");
    fflush(stdout);
    return holds;
}
