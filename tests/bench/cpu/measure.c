#include "tests/bench/cpu/bench.h"

#include <krill.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* PETSc stops on its recurrence, which may be a little ahead of the true residual. */
static const double WORST_RESIDUAL = 2e-8;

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

int64_t iteration_limit(const task *work) {
    return work->most_iterations ? work->most_iterations : 10000;
}

krill_array view_of(const task *work, const double *numbers, int64_t length) {
    return krill_array_of(numbers, work->is_complex ? KRILL_COMPLEX128 : KRILL_REAL64, length);
}

static int32_t is_late(void *deadline, int64_t iteration, double residual) {
    (void)iteration, (void)residual;
    return wall_seconds() > *(const double *)deadline;
}

static void write_options(const task *work, char *options, size_t size) {
    static const char *const names[] = {[JACOBI] = "jacobi",
                                        [INCOMPLETE] = "ilu",
                                        [MULTIGRID] = "amg",
                                        [AUTOMATIC] = "auto",
                                        [NAMED] = "auto"};
    const char *method = work->is_symmetric ? "cg" : "bicgstab";
    char block[32] = "";
    if (work->with_coordinates)
        snprintf(block, sizeof block, "block=%d", (int)work->problem->block);
    snprintf(options, size, "backend=cpu guess=zero method=%s precond=%s maxit=%ld %s %s",
             work->is_field || work->precond == NAMED ? "auto" : method, names[work->precond],
             (long)iteration_limit(work), block, work->precond == NAMED ? work->settings : "");
}

const char *time_krill(const task *work, clock_function *clock, timing *taken) {
    const model_problem *p = work->problem;
    char options[256];
    write_options(work, options, sizeof options);
    double deadline = wall_seconds() + work->most_seconds;
    krill_solver *solver = NULL;
    krill_report report = {0};
    const double began = clock();
    krill_status status = krill_solver_create(&solver);
    if (status == KRILL_SUCCESS && work->most_seconds > 0)
        status = krill_solver_set_monitor(solver, is_late, &deadline);
    if (status == KRILL_SUCCESS && work->with_coordinates)
        status = field_set_coordinates(solver, p);
    if (status == KRILL_SUCCESS)
        status = krill_solver_setup(
            solver, p->rows, p->rows, KRILL_ARRAY(p->row_start, p->rows + 1),
            KRILL_ARRAY(p->columns, p->entries), view_of(work, p->values, p->entries), options);
    const double set_up = clock();
    if (status == KRILL_SUCCESS)
        status = krill_solver_solve(solver, view_of(work, p->b, p->rows),
                                    view_of(work, work->x, p->rows), &report);
    *taken = (timing){set_up - began, clock() - set_up, report.iterations};
    krill_solver_destroy(&solver);
    const bool has_stopped = status == KRILL_NOT_CONVERGED && work->most_iterations > 0 &&
                             report.iterations == work->most_iterations;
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

const char *time_and_check(const task *work, bool is_krill, timing *taken) {
    const char *failure = (is_krill ? time_krill : time_petsc)(work, processor_seconds, taken);
    if (failure) return failure;
    if (true_residual(work->problem, work->x) <= WORST_RESIDUAL) return NULL;
    return taken->iterations < iteration_limit(work) ? "the true residual is too large"
                                                     : "the iterations ran out";
}

void take_turn(contender *own, bool is_krill) {
    if (own->failure) return;
    timing taken = NEVER;
    own->failure = time_and_check(&own->work, is_krill, &taken);
    const bool counts =
        !own->failure || (!is_krill && taken.iterations >= iteration_limit(&own->work));
    if (counts && total_of(&taken) < total_of(&own->best)) own->best = taken;
}

bool has_petsc(const char *group) {
    if (!petsc_version())
        printf("The %s group needs PETSc at build time (on Debian: petsc-dev).\n", group);
    return petsc_version() != NULL;
}

/* Makes room for x, unless making the problem met with `failure`. */
static bool finish_opening(const char *name, const char *failure, model_problem *problem,
                           task *work) {
    if (!failure) {
        work->problem = problem;
        work->x = calloc((size_t)problem->rows, (work->is_complex ? 2 : 1) * sizeof *work->x);
        if (work->x) return true;
        failure = "out of memory";
        model_problem_destroy(problem);
    }
    fprintf(stderr, "krill-bench-cpu: %s: %s\n", name, failure);
    return false;
}

bool open_task(const char *name, model_problem *problem, task *work) {
    *work = (task){.is_symmetric = strncmp(name, "convection", strlen("convection")) != 0,
                   .precond = JACOBI};
    return finish_opening(name, model_problem_create(name, problem), problem, work);
}

bool open_field_task(const field_source *source, model_problem *problem, task *work) {
    field_traits traits = {0};
    const char *failure = field_read(source, problem, &traits);
    *work = (task){
        .is_symmetric = traits.is_symmetric, .is_field = true, .is_singular = traits.is_singular};
    return finish_opening(source->family, failure, problem, work);
}

bool open_saved_task(const char *path, model_problem *problem, task *work) {
    *work = (task){0};
    *problem = (model_problem){.block = 1};
    const char *failure = read_saved(path, problem, work);
    if (failure) model_problem_destroy(problem);
    return finish_opening(path, failure, problem, work);
}

void close_task(model_problem *problem, const task *work) {
    free(work->x);
    model_problem_destroy(problem);
}

void print_timing(const timing *taken) {
    printf("  %5.2f + %5.2f (%3d)", taken->setup, taken->solve, (int)taken->iterations);
}

bool judge(bool holds) {
    printf("  %s\n", holds ? "met" : "MISSED");
    fflush(stdout);
    return holds;
}
