/* The field systems on one thread, beside the faster of PETSc's GAMG and BoomerAMG. */
#include "tests/bench/cpu/bench.h"

#include <omp.h>
#include <stdio.h>

static const double SIZES[] = {1e5, 8e5};
static const double LEAST_RATIO = 1, LEAST_MEAN = 2;

/* A peer that stops here counts with the time that it has taken, which can only favour it. */
enum { PEER_ITERATIONS = 500 };

static contender enter(task work, precond kind, int64_t most_iterations) {
    work.precond = kind;
    work.most_iterations = most_iterations;
    return (contender){work, NEVER, NULL};
}

/* Returns the faster peer's time over Krill's: 0 if Krill fails, and infinite if both peers do. */
static double compare(const field_case *goal, const field_source *source, int repeats) {
    model_problem problem;
    task work;
    if (!open_field_task(source, &problem, &work)) return 0;
    work.with_coordinates = goal->with_coordinates;
    contender krill =
        enter(work, goal->with_coordinates ? MULTIGRID : AUTOMATIC, FIELD_MOST_ITERATIONS);
    contender peers[] = {enter(work, MULTIGRID, PEER_ITERATIONS),
                         enter(work, BOOMER, PEER_ITERATIONS)};
    for (int r = 0; r < repeats; r++) {
        take_turn(&krill, true);
        for (int p = 0; p < 2 && !krill.failure; p++) take_turn(&peers[p], false);
    }
    close_task(&problem, &work);

    printf("%-10s %-4s", goal->family, goal->with_coordinates ? "+xyz" : "");
    if (krill.failure) {
        printf("  MISSED: %s\n", krill.failure);
        return 0;
    }
    print_timing(&krill.best);
    for (int p = 0; p < 2; p++)
        if (isfinite(peers[p].best.solve))
            print_timing(&peers[p].best);
        else
            printf("  %-19s", "failed");
    const double ratio =
        fmin(total_of(&peers[0].best), total_of(&peers[1].best)) / total_of(&krill.best);
    printf("  %5.2f  %3.1f", ratio, LEAST_RATIO);
    judge(ratio >= LEAST_RATIO);
    return ratio;
}

static bool run_size(const char *folder, double unknowns, int count, const char *const *families,
                     int repeats) {
    printf("\nAbout %.0f unknowns:\n%-15s  %-19s  %-19s  %-19s  %5s  %3s\n", unknowns, "Family",
           "Krill", "GAMG", "BoomerAMG", "Ratio", "Bar");
    bool passed = true;
    double logarithms = 0;
    int ratios = 0;
    for (int c = 0; c < field_case_count; c++) {
        const field_case *goal = &field_cases[c];
        if (!field_is_wanted(goal, count, families)) continue;
        const double ratio =
            compare(goal, &(field_source){folder, goal->family, unknowns, 1}, repeats);
        passed = passed && ratio >= LEAST_RATIO;
        if (ratio == 0 || isinf(ratio)) continue;
        logarithms += log(ratio);
        ratios++;
    }
    if (ratios == 0) return passed;
    const double mean = exp(logarithms / ratios);
    printf("The geometric mean of the %d ratios is %.2f, and its bar is %g:", ratios, mean,
           LEAST_MEAN);
    return judge(mean >= LEAST_MEAN) && passed;
}

bool run_field_group(const char *folder, int count, const char *const *families, int repeats) {
    if (!has_petsc("field")) return false;
    omp_set_num_threads(1);
    printf("One thread, beside PETSc %s. Processor seconds: set-up + solve (iterations).\n"
           "A family with +xyz has precond=amg, block and coordinates. A peer stops at %d "
           "iterations.\n",
           petsc_version(), PEER_ITERATIONS);
    bool passed = true;
    for (size_t s = 0; s < sizeof SIZES / sizeof *SIZES; s++)
        passed = run_size(folder, SIZES[s], count, families, repeats) && passed;
    return passed;
}
