/* Small systems on one thread: no options, beside MUMPS alone and each named iterative setting. The
 * clock is the wall's, since Krill's direct solver runs in another process. */
#include "tests/bench/cpu/bench.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>

static const double MOST_RATIO = 1.5, LEAST_JUDGED_SECONDS = 0.05;
static const double MOST_ERROR = 1e-3, GOOD_ERROR = 1e-6;
static const double SIZES[] = {1e4, 3e4, 1e5};

/* What takes this many times as long as `auto` is not timed again. */
static const double HOPELESS = 4;

static timing time_once(task *work, bool is_krill, const char *settings) {
    timing taken = NEVER;
    work->settings = settings;
    return (is_krill ? time_krill : time_petsc)(work, wall_seconds, &taken) ? NEVER : taken;
}

static timing best_of(task *work, bool is_krill, const char *settings, int repeats, double rival) {
    timing best = time_once(work, is_krill, settings);
    for (int r = 1; r < repeats && total_of(&best) < HOPELESS * rival; r++) {
        const timing taken = time_once(work, is_krill, settings);
        if (total_of(&taken) < total_of(&best)) best = taken;
    }
    return best;
}

/* The faster of MUMPS's own choice of ordering and approximate minimum fill. */
static timing time_mumps(task *work, int repeats, double rival) {
    timing best = NEVER;
    for (int32_t ordering = 7; ordering >= 2; ordering -= 5) {
        char settings[160];
        snprintf(settings, sizeof settings,
                 "-ksp_type preonly -ksp_norm_type none -pc_type %s -pc_factor_mat_solver_type "
                 "mumps -mat_mumps_icntl_7 %d",
                 work->is_symmetric ? "cholesky" : "lu", (int)ordering);
        const timing taken = best_of(work, false, settings, repeats, rival);
        if (total_of(&taken) < total_of(&best)) best = taken;
        if (total_of(&best) > HOPELESS * HOPELESS * rival) break;
    }
    return best;
}

typedef struct winner {
    double seconds;
    char settings[48];
} winner;

/* A setting that cannot win is stopped. */
static winner best_iterative(task *work, int repeats, double rival) {
    static const char *const methods[] = {"cg", "bicgstab", "gmres", "minres"};
    static const char *const preconds[] = {"amg", "ilu", "jacobi", "none", "split", "ilut"};
    winner best = {HUGE_VAL, "none within that time"};
    for (size_t p = 0; p < sizeof preconds / sizeof *preconds; p++)
        for (size_t m = 0; m < sizeof methods / sizeof *methods; m++) {
            winner next;
            snprintf(next.settings, sizeof next.settings, "method=%s precond=%s", methods[m],
                     preconds[p]);
            work->most_seconds = fmin(best.seconds, rival);
            const double began = wall_seconds();
            const timing taken = best_of(work, true, next.settings, repeats, rival);
            next.seconds = total_of(&taken);
            if (next.seconds < best.seconds) best = next;
            if (isinf(next.seconds) && wall_seconds() - began > HOPELESS * rival) break;
        }
    work->most_seconds = 0;
    return best;
}

static double set_up_of(task *work, const char *settings, int repeats, double rival) {
    double best = HUGE_VAL;
    work->most_iterations = 1;
    for (int r = 0; r < repeats && (r == 0 || best < HOPELESS * rival); r++)
        best = fmin(best, time_once(work, true, settings).setup);
    work->most_iterations = 0;
    return best;
}

static bool superlu_is_accurate(task *work) {
    const timing taken = time_once(
        work, false,
        "-ksp_type preonly -ksp_norm_type none -pc_type lu -pc_factor_mat_solver_type superlu");
    return isfinite(taken.solve) && largest_error(work) <= GOOD_ERROR;
}

/* Debian's PETSc is real, so for a complex matrix precond=direct stands in for MUMPS. */
static bool compare(const char *name, task *work, int repeats) {
    work->precond = NAMED;
    const timing automatic = best_of(work, true, "", repeats, HUGE_VAL);
    const double seconds = total_of(&automatic);
    printf("%-24.24s", name);
    if (isinf(seconds)) {
        printf(" MISSED: %s\n", krill_message());
        return false;
    }
    const double error = work->problem->solution ? largest_error(work) : 0;
    const timing mumps = work->is_complex ? best_of(work, true, "precond=direct", repeats, seconds)
                                          : time_mumps(work, repeats, seconds);
    const double ilut = set_up_of(work, "precond=ilut", repeats, mumps.setup) -
                        set_up_of(work, "precond=none", repeats, HUGE_VAL);
    const winner named = best_iterative(work, repeats, seconds);
    const double ratio = seconds / fmin(total_of(&mumps), named.seconds);
    const bool is_fast = ratio <= MOST_RATIO || seconds <= LEAST_JUDGED_SECONDS;
    const bool is_accurate =
        error < MOST_ERROR || (!work->is_complex && !superlu_is_accurate(work));
    printf(" %8.1f %8.1f %8.1f %-30s %5.2f %-6s", 1e3 * seconds, 1e3 * total_of(&mumps),
           1e3 * named.seconds, named.settings, ratio, is_fast ? "met" : "MISSED");
    printf(work->problem->solution ? " %7.0e %-6s" : "       - -     ", error,
           is_accurate ? "met" : "MISSED");
    printf(" %8.1f %8.1f", 1e3 * ilut, 1e3 * mumps.setup);
    return judge(ilut < mumps.setup) && is_fast && is_accurate;
}

static bool compare_family(const char *folder, const char *family, int repeats) {
    bool passed = true, is_present = false;
    for (size_t s = 0; s < sizeof SIZES / sizeof *SIZES; s++) {
        const field_source source = {folder, family, SIZES[s], 1};
        model_problem problem;
        task work;
        char name[64];
        if (!field_is_present(&source)) continue;
        is_present = true;
        if (!open_field_task(&source, &problem, &work)) return false;
        snprintf(name, sizeof name, "%s-%.0f", family, SIZES[s]);
        passed = compare(name, &work, repeats) && passed;
        close_task(&problem, &work);
    }
    if (!is_present) printf("%-24.24s MISSED: the folder has no such system\n", family);
    return passed && is_present;
}

static bool compare_file(const char *path, int repeats) {
    model_problem problem;
    task work;
    if (!open_saved_task(path, &problem, &work)) return false;
    char name[4096];
    snprintf(name, sizeof name, "%.*s", (int)(strstr(path, ".mtx") - path), path);
    const char *slash = strrchr(name, '/');
    const bool passed = compare(slash ? slash + 1 : name, &work, repeats);
    close_task(&problem, &work);
    return passed;
}

bool run_direct_group(const char *folder, int count, const char *const *names, int repeats) {
    if (!has_petsc("direct")) return false;
    omp_set_num_threads(1);
    printf("One thread, beside MUMPS through PETSc %s. Wall clock in ms, of set-up plus solve.\n"
           "Ratio: no options over the faster of the other two, at most %g above %g ms.\n"
           "Error: the largest in x, under %g wherever SuperLU leaves %g.\n"
           "The last two are set-ups alone: what ILUT adds to Krill's must be under MUMPS's.\n\n",
           petsc_version(), MOST_RATIO, 1e3 * LEAST_JUDGED_SECONDS, MOST_ERROR, GOOD_ERROR);
    printf("%-24s %8s %8s %8s %-30s %5s %-6s %7s %-6s %8s %8s\n", "System", "auto", "MUMPS",
           "named", "its setting", "ratio", "", "error", "", "ILUT", "MUMPS");
    bool passed = true;
    for (int s = 0; s < count; s++)
        passed = (strstr(names[s], ".mtx") ? compare_file(names[s], repeats)
                                           : compare_family(folder, names[s], repeats)) &&
                 passed;
    return passed;
}
