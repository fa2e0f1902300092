/* The program that `make check-threads` runs under ThreadSanitizer. With the argument "solvers",
 * several threads have a solver each. With "loops", one solver at a time is large enough for
 * OpenMP. */
#include "tests/support/tap.h"

#include <krill.h>

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A 5-point grid has this many cells along a side. */
enum { SMALL_SIDE = 24, LARGE_SIDE = 112, ROUNDS = 2 };

typedef struct job {
    const char *options;
    int32_t side;
    bool is_bad; /* its matrix has a column out of range */
    bool passed;
} job;

typedef struct grid {
    int32_t n, count;
    int32_t *rows, *columns;
    double *values, *b, *x;
} grid;

static void add(grid *g, int32_t row, int32_t column, double value) {
    g->rows[g->count] = row;
    g->columns[g->count] = column;
    g->values[g->count++] = value;
    g->b[row] += value;
}

static void *zeros(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) tap_bail("out of memory");
    return block;
}

/* Its solution is all ones. */
static grid grid_of(int32_t side) {
    const size_t n = (size_t)side * (size_t)side;
    grid g = {side * side,
              0,
              zeros(5 * n, sizeof *g.rows),
              zeros(5 * n, sizeof *g.columns),
              zeros(5 * n, sizeof *g.values),
              zeros(n, sizeof *g.b),
              zeros(n, sizeof *g.x)};
    for (int32_t i = 0; i < g.n; i++) {
        add(&g, i, i, 4.5);
        if (i % side > 0) add(&g, i, i - 1, -1);
        if (i % side < side - 1) add(&g, i, i + 1, -1);
        if (i >= side) add(&g, i, i - side, -1);
        if (i < g.n - side) add(&g, i, i + side, -1);
    }
    return g;
}

static bool lives_a_whole_life(const job *task, const grid *g, krill_solver *solver) {
    const krill_array values = KRILL_ARRAY(g->values, g->count);
    char options[128];
    (void)snprintf(options, sizeof options, "backend=cpu guess=zero rtol=1e-4 %s", task->options);
    const krill_status status =
        krill_solver_setup_coo(solver, g->n, g->count, KRILL_ARRAY(g->rows, g->count),
                               KRILL_ARRAY(g->columns, g->count), values, options);
    if (task->is_bad) return status == KRILL_ERROR_INDEX && strstr(krill_message(), "column -5");
    return status == KRILL_SUCCESS &&
           krill_solver_update(solver, values, "reuse=refresh") == KRILL_SUCCESS &&
           krill_solver_solve(solver, KRILL_ARRAY(g->b, g->n), KRILL_ARRAY(g->x, g->n), NULL) ==
               KRILL_SUCCESS &&
           fabs(g->x[g->n / 3] - 1) < 1e-2 && !*krill_message();
}

static void *work(void *given) {
    job *task = given;
    const grid g = grid_of(task->side);
    if (task->is_bad) g.columns[7] = -5;
    task->passed = true;
    for (int round = 0; round < (task->side == SMALL_SIDE ? ROUNDS : 1); round++) {
        krill_solver *solver = NULL;
        task->passed = task->passed && krill_solver_create(&solver) == KRILL_SUCCESS &&
                       lives_a_whole_life(task, &g, solver);
        krill_solver_destroy(&solver);
    }
    free(g.rows);
    free(g.columns);
    free(g.values);
    free(g.b);
    free(g.x);
    return NULL;
}

static const char *const choices[] = {"method=bicgstab precond=none",
                                      "method=gmres precond=jacobi",
                                      "precond=jacobi block=2",
                                      "precond=ilu trisolve=levels",
                                      "method=gmres precond=ilu trisolve=flags",
                                      "precond=ilut",
                                      "precond=amg",
                                      "precond=split block=2",
                                      "precond=auto"};
enum { CHOICES = sizeof choices / sizeof *choices };

static pthread_barrier_t all_started;
static atomic_bool one_has_failed;

/* The others look at their message just after one thread has set its own. A relaxed flag orders
 * that in time, but not for the sanitizer. */
static void *work_with_the_others(void *given) {
    const job *task = given;
    pthread_barrier_wait(&all_started);
    if (task->is_bad) {
        (void)krill_solver_configure(NULL, NULL);
        atomic_store_explicit(&one_has_failed, true, memory_order_relaxed);
    }
    while (!atomic_load_explicit(&one_has_failed, memory_order_relaxed)) sched_yield();
    return (*krill_message() != '\0') == task->is_bad ? work(given) : NULL;
}

/* Two threads for each choice, so that each meets its own code too, and one with bad input. */
static void run_solvers(void) {
    job jobs[2 * CHOICES + 1];
    pthread_t threads[2 * CHOICES + 1];
    if (pthread_barrier_init(&all_started, NULL, 2 * CHOICES + 1) != 0)
        tap_bail("cannot make a barrier");
    for (int j = 0; j <= 2 * CHOICES; j++) {
        jobs[j] = (job){choices[j % CHOICES], SMALL_SIDE, j == 2 * CHOICES, false};
        if (pthread_create(&threads[j], NULL, work_with_the_others, &jobs[j]) != 0)
            tap_bail("cannot start a thread");
    }
    for (int j = 0; j <= 2 * CHOICES; j++) {
        pthread_join(threads[j], NULL);
        tap_ok(jobs[j].passed, "thread %d: %s", j, jobs[j].is_bad ? "bad input" : jobs[j].options);
    }
}

static void run_loops(void) {
    omp_set_num_threads(3);
    for (int c = 0; c < CHOICES; c++) {
        job task = {choices[c], LARGE_SIDE, false, false};
        work(&task);
        tap_ok(task.passed, "OpenMP: %s", task.options);
    }
}

int main(int argc, char **argv) {
    if (argc != 2) tap_bail("usage: threads solvers|loops");
    if (strcmp(argv[1], "loops") == 0)
        run_loops();
    else
        run_solvers();
    return tap_finish();
}
