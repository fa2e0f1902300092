/* Krill on all the threads that OpenMP offers, beside itself on one and beside a copy. */
#include "tests/bench/cpu/bench.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

/* What a Jacobi CG iteration must move for each row of a symmetric 7-point matrix: four diagonals,
 * and vectors twelve times. */
static const double BYTES_OF_A_ROW = 16 * sizeof(double);
static const double LEAST_SHARE_OF_BANDWIDTH = 0.8;

/* For a solve with ILU of a million rows. */
static const double LEAST_GAIN_OF_ILU = 5;
enum { THREADS_FOR_THAT_GAIN = 16 };

/* Two runs of the same work differ by about this much. */
static const double NOISE = 1.05;

/* The two take turns for this long, so small systems are repeated until the noise is gone. */
static const double SECONDS_OF_A_REPEAT = 0.15;

/* Bytes per second of y += x, which like an iteration writes only what it has read. */
static double memory_bandwidth(void) {
    const int64_t n = INT64_C(1) << 26U;
    double *x = malloc(2 * (size_t)n * sizeof *x);
    if (!x) return NAN;
    double *y = x + n;
#pragma omp parallel for schedule(static) default(none) shared(n, x, y)
    for (int64_t i = 0; i < n; i++) x[i] = y[i] = 1;
    double best = HUGE_VAL;
    for (int r = 0; r < 5; r++) {
        const double began = wall_seconds();
#pragma omp parallel for simd schedule(static) default(none) shared(n, x, y)
        for (int64_t i = 0; i < n; i++) y[i] += x[i];
        best = fmin(best, wall_seconds() - began);
    }
    free(x);
    return 3 * (double)n * sizeof *x / best;
}

static bool improve_on(int threads, const task *work, timing *best) {
    omp_set_num_threads(threads);
    timing taken;
    const char *failure = time_krill(work, wall_seconds, &taken);
    if (failure) {
        fprintf(stderr, "krill-bench-cpu: %s\n", failure);
        return false;
    }
    *best =
        (timing){fmin(best->setup, taken.setup), fmin(best->solve, taken.solve), taken.iterations};
    return true;
}

static bool compare(const char *name, const task *work, int threads, int repeats,
                    double least_gain) {
    static const char *const preconds[] = {
        [JACOBI] = "jacobi", [INCOMPLETE] = "ilu", [MULTIGRID] = "amg"};
    timing one = NEVER;
    timing all = NEVER;
    const double end = wall_seconds() + repeats * SECONDS_OF_A_REPEAT;
    do {
        if (!improve_on(1, work, &one) || !improve_on(threads, work, &all)) return false;
    } while (wall_seconds() < end);
    printf("%-16s %-7s  %9.2f + %9.2f  %9.2f + %9.2f  %6.2f  %5.2f", name, preconds[work->precond],
           1e3 * one.setup, 1e3 * one.solve, 1e3 * all.setup, 1e3 * all.solve,
           one.setup / all.setup, one.solve / all.solve);
    return judge(all.setup + all.solve <= NOISE * (one.setup + one.solve) &&
                 one.solve >= least_gain * all.solve);
}

/* The two take turns, and each counts at its best. */
static bool compare_with_memory(int threads, int repeats) {
    const char *name = "diffusion7:200";
    omp_set_num_threads(threads);
    double bandwidth = NAN;
    model_problem problem;
    task work;
    timing taken = NEVER;
    if (!open_task(name, &problem, &work)) return false;
    work.most_iterations = 200;
    bool solved = true;
    for (int r = 0; r < repeats && solved; r++) {
        bandwidth = fmax(bandwidth, memory_bandwidth());
        solved = improve_on(threads, &work, &taken);
    }
    const double rate = BYTES_OF_A_ROW * (double)(problem.rows * taken.iterations) / taken.solve;
    close_task(&problem, &work);
    if (!solved) return false;
    printf("Jacobi CG on %s moves %.1f GB/s, %.2f of the %.1f GB/s of y += x. The bar is %.1f.",
           name, 1e-9 * rate, rate / bandwidth, 1e-9 * bandwidth, LEAST_SHARE_OF_BANDWIDTH);
    return judge(rate >= LEAST_SHARE_OF_BANDWIDTH * bandwidth);
}

static bool compare_ilu(int threads, int repeats) {
    static const char *const names[] = {"diffusion7:100", "diffusion27:100", "cloud:100",
                                        "convection7:100"};
    const double least_gain = threads >= THREADS_FOR_THAT_GAIN ? LEAST_GAIN_OF_ILU : 0;
    printf("From %d threads, these solves must gain %g times.\n", THREADS_FOR_THAT_GAIN,
           LEAST_GAIN_OF_ILU);
    bool passed = true;
    for (size_t s = 0; s < sizeof names / sizeof *names; s++) {
        model_problem problem;
        task work;
        if (!open_task(names[s], &problem, &work)) return false;
        work.precond = INCOMPLETE;
        passed = compare(names[s], &work, threads, repeats, least_gain) && passed;
        close_task(&problem, &work);
    }
    return passed;
}

bool run_thread_group(int count, const char *const *names, int repeats) {
    static const char *const usual[] = {"diffusion7:10", "diffusion7:16", "diffusion7:24",
                                        "diffusion7:27", "diffusion7:32", "diffusion7:50",
                                        "diffusion7:100"};
    const int threads = omp_get_max_threads();
    if (count == 0) {
        bool passed = run_thread_group(sizeof usual / sizeof *usual, usual, repeats);
        passed = compare_ilu(threads, repeats) && passed;
        return compare_with_memory(threads, repeats) && passed;
    }
    printf("%d threads must not be slower than one. Milliseconds: set-up + solve.\n", threads);
    printf("%-16s %-7s  %21s  %21s  %13s\n", "System", "Precond", "One thread", "All", "Gain");
    bool passed = true;
    for (int s = 0; s < count; s++) {
        model_problem problem;
        task work;
        if (!open_task(names[s], &problem, &work)) return false;
        for (work.precond = JACOBI; work.precond <= MULTIGRID; work.precond++)
            passed = compare(names[s], &work, threads, repeats, 0) && passed;
        close_task(&problem, &work);
    }
    return passed;
}
