/* krill-bench-cpu: times the CPU back end. */
#include "tests/bench/cpu/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int usage(FILE *to, int status) {
    fprintf(
        to,
        "Usage: krill-bench-cpu [peers | threads] [--repeats N] [SYSTEM ...]\n"
        "       krill-bench-cpu field [--repeats N] --folder FOLDER [FAMILY ...]\n"
        "       krill-bench-cpu direct [--repeats N] --folder FOLDER (FAMILY | A.mtx[,b.mtx]) ...\n"
        "       krill-bench-cpu stokes [--repeats N] --folder FOLDER\n\n"
        "  peers        one thread, beside PETSc\n"
        "  threads      all of OMP_NUM_THREADS, beside one and beside the memory's bandwidth\n"
        "  field        one thread, beside PETSc, on the systems that\n"
        "               tests/bench/field/generate.py has written to FOLDER\n"
        "  direct       one thread, no options beside MUMPS and each iterative setting, on files\n"
        "               and on those of FOLDER's systems that have 1e4, 3e4 or 1e5 unknowns\n"
        "  stokes       one thread, beside PETSc's field splits, on FOLDER's stokes of 1e5\n"
        "  --repeats N  keep the best of N runs, or for `threads` of N spells; 3 by default\n"
        "  SYSTEM       a model problem, such as cloud:80, in place of the usual ones\n"
        "  FAMILY       a family of field systems, such as icesheet, in place of all\n\n"
        "The first two groups run by default. Exit status: 0 if every bar is met, 1 if not, 2\n"
        "for bad usage.\n");
    return status;
}

static bool is(const char *word, const char *name) {
    return strcmp(word, name) == 0;
}

/* `words` are those after the group and its repeats. */
static int run_on_folder(const char *group, int count, const char *const *words, int repeats) {
    if (count < 2 || !is(words[0], "--folder")) return usage(stderr, 2);
    if ((is(group, "stokes") && count > 2) || (is(group, "direct") && count == 2))
        return usage(stderr, 2);
    for (int w = 2; w < count && is(group, "field"); w++)
        if (!field_is_family(words[w])) return usage(stderr, 2);
    const bool passed = is(group, "stokes") ? run_stokes_group(words[1], repeats)
                        : is(group, "direct")
                            ? run_direct_group(words[1], count - 2, words + 2, repeats)
                            : run_field_group(words[1], count - 2, words + 2, repeats);
    close_petsc();
    return passed ? 0 : 1;
}

int main(int argc, char **argv) {
    int at = 1;
    const char *group = argc > 1 ? argv[1] : "";
    const bool only_peers = is(group, "peers"), only_threads = is(group, "threads");
    const bool has_folder = is(group, "field") || is(group, "direct") || is(group, "stokes");
    at += only_peers || only_threads || has_folder;
    if (at < argc && strcmp(argv[at], "--help") == 0) return usage(stdout, 0);
    long repeats = 3;
    if (at + 1 < argc && strcmp(argv[at], "--repeats") == 0) {
        char *end = NULL;
        repeats = strtol(argv[at + 1], &end, 10);
        if (*end != '\0' || repeats < 1 || repeats > 1000) return usage(stderr, 2);
        at += 2;
    }
    const char *const *names = (const char *const *)argv + at;
    if (has_folder) return run_on_folder(group, argc - at, names, (int)repeats);
    for (int s = at; s < argc; s++)
        if (!model_problem_is_named(argv[s])) return usage(stderr, 2);

    bool passed = only_threads || run_peer_group(argc - at, names, (int)repeats);
    close_petsc();
    if (!only_peers) passed = run_thread_group(argc - at, names, (int)repeats) && passed;
    return passed ? 0 : 1;
}
