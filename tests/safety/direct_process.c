/* What the direct solver's own process keeps from the caller. Shell scripts stand in for a program
 * that misbehaves. */
#include "tests/support/capture.h"
#include "tests/support/trial.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The caller's own BLAS, with each width of integer, and its own MUMPS and MPI. They are exported,
 * and would take the place of any that a library in this process called. */
static int own_calls;
#define OWN(name, integer)                                                                         \
    __attribute__((visibility("default"))) void name(const integer *first);                        \
    void name(const integer *first) {                                                              \
        own_calls += 1 + (first == NULL);                                                          \
    }
OWN(dgemm_, int64_t)
OWN(dtrsm_, int32_t)
OWN(dmumps_c, int64_t)
OWN(mpi_comm_rank_, int32_t)
OWN(METIS_NodeND, int64_t)

static char real_folder[4096], stand_in_folder[] = "direct-XXXXXX";

static const char *stand_in_path(void) {
    return text("%s/krill-direct-real", stand_in_folder);
}

/* The script has the real program in $real. */
static void stand_in(const char *script) {
    FILE *file = fopen(stand_in_path(), "w");
    if (!file) tap_bail("cannot write a script");
    fprintf(file, "#!/bin/sh\nreal='%s/krill-direct-real'\n%s\n", real_folder, script);
    fclose(file);
    chmod(stand_in_path(), S_IRWXU);
    setenv("KRILL_DIRECT_FOLDER", stand_in_folder, 1);
}

static bool begin(void) {
    setenv("KRILL_DIRECT_FOLDER", real_folder, 1);
    return needs_direct();
}

static matrix *solid(void) {
    return laplacian(box_grid_pattern(1728), 0.01L);
}

static bool has_mapped(const char *name) {
    char line[4096];
    bool is_there = false;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (maps && fgets(line, sizeof line, maps)) is_there = is_there || strstr(line, name);
    if (maps) fclose(maps);
    return is_there;
}

static void the_callers_libraries_and_settings_play_no_part(const setting *s) {
    if (!begin()) return;
    trial *first = set_up(s, solid(), "precond=direct ordering=nd");
    setenv("OPENBLAS_NUM_THREADS", "4", 1);
    setenv("OPENBLAS_CORETYPE", "Prescott", 1);
    trial *second = set_up(s, solid(), "precond=direct ordering=nd");
    EXPECT(converges(first) && converges(second) && same_bits(first->x, second->x));
    EXPECT(own_calls == 0 && has_mapped("libkrill"));
    EXPECT(!has_mapped("mumps") && !has_mapped("libopenblas") && !has_mapped("libblas") &&
           !has_mapped("gfortran"));
}

typedef struct job {
    matrix_arrays a;
    int64_t n;
    krill_array b, x;
    const char *options;
    krill_status status;
} job;

static void *work(void *argument) {
    job *j = argument;
    krill_solver *solver = NULL;
    j->status = krill_solver_create(&solver);
    if (!j->status)
        j->status = krill_solver_setup(solver, j->n, j->n, j->a.rows, j->a.columns, j->a.values,
                                       j->options);
    if (!j->status) j->status = krill_solver_update(solver, j->a.values, NULL);
    if (!j->status) j->status = krill_solver_solve(solver, j->b, j->x, NULL);
    krill_solver_destroy(&solver);
    return NULL;
}

static int open_files(void) {
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (folder && readdir(folder)) count++;
    if (folder) closedir(folder);
    return count;
}

static void threads_get_the_same_bits_and_leave_nothing(const setting *s) {
    if (!begin()) return;
    enum { THREADS = 8 };
    const matrix *a = solid();
    job jobs[THREADS + 1];
    pthread_t threads[THREADS];
    for (int k = 0; k <= THREADS; k++)
        jobs[k] = (job){csr_arrays(s, a),
                        a->n,
                        store(HOST, s->type, a->n, vector_for(s, a->n, 1)),
                        blank_array(s->type, a->n),
                        options_for(s, "precond=direct reuse=refresh ordering=nd guess=zero"),
                        KRILL_ERROR_STATE};
    work(&jobs[THREADS]);
    const int files = open_files();
    for (int k = 0; k < THREADS; k++)
        EXPECT(pthread_create(&threads[k], NULL, work, &jobs[k]) == 0);
    for (int k = 0; k < THREADS; k++) {
        pthread_join(threads[k], NULL);
        EXPECT(jobs[k].status == KRILL_SUCCESS && same_bits(jobs[k].x, jobs[THREADS].x));
    }
    EXPECT(on_gpu(s) || open_files() == files);
    EXPECT(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

/* Every call of a trial has traps on. */
static void overflow_in_the_factors_does_not_trap(const setting *s) {
    if (!begin()) return;
    trial *t = set_up(s, dense(2, VECTOR(1e-300L, 0, 0, 1e-300L)), "precond=direct");
    EXPECT(!all_finite(2, applied(t, krill_solver_precondition, VECTOR(1e300L, 1e300L))));
    EXPECT(finds(t, one_two_three, NULL));
}

static void a_crash_is_an_error_and_prints_nothing(const setting *s) {
    if (!begin()) return;
    static const struct {
        const char *script, *words;
        krill_status status;
    } cases[] = {{"echo 'not ok - printed'; echo noise >&2; exit 2", "status 2", KRILL_ERROR_STATE},
                 {"kill -KILL $$", "lack of memory", KRILL_ERROR_MEMORY},
                 {"exec \"$real\" serve-0", "another version", KRILL_ERROR_STATE}};
    for (int c = 0; c < COUNT(cases); c++) {
        stand_in(cases[c].script);
        capture_begin();
        EXPECT_ERROR(try_setup(new_trial(s), solid(), "precond=direct"), cases[c].status,
                     cases[c].words);
        EXPECT(strlen(capture_end()) == 0);
    }
    remove(stand_in_path());
    EXPECT_ERROR(try_setup(new_trial(s), solid(), "precond=direct"), KRILL_ERROR_OPTION,
                 "direct solver is missing");
}

/* The only child of this process. */
static pid_t find_child(void) {
    pid_t child = 0;
    DIR *folder = opendir("/proc");
    for (const struct dirent *process; folder && (process = readdir(folder));) {
        const pid_t id = (pid_t)strtol(process->d_name, NULL, 10);
        if (id > 0 && waitpid(id, NULL, WNOHANG) == 0) child = id;
    }
    if (folder) closedir(folder);
    if (child == 0) tap_bail("there is no process for the direct solver");
    return child;
}

static void it_outlives_signals_to_the_job_and_an_update_replaces_it(const setting *s) {
    if (!begin()) return;
    trial *t = set_up(s, solid(), "precond=direct reuse=keep");
    const pid_t child = find_child();
    EXPECT(kill(child, SIGUSR1) == 0 && kill(child, SIGINT) == 0 && converges(t));
    EXPECT(kill(child, SIGKILL) == 0);
    const krill_array b = store(HOST, s->type, t->a->n, vector_for(s, t->a->n, 1));
    EXPECT_ERROR(krill_solver_solve(t->solver, b, blank_array(s->type, t->a->n), NULL),
                 KRILL_ERROR_MEMORY, "was killed");
    EXPECT_SUCCESS(try_update(t, solid(), NULL));
    EXPECT(converges(t));
}

static void it_holds_none_of_the_callers_files(const setting *s) {
    if (!begin()) return;
    int ends[2];
    if (!EXPECT(pipe(ends) == 0)) return;
    set_up(s, solid(), "precond=direct");
    close(ends[1]);
    struct pollfd reader = {.fd = ends[0]};
    EXPECT(poll(&reader, 1, 0) == 1 && reader.revents == POLLHUP);
    close(ends[0]);
}

/* Each limit on its address space ends in an answer or an error, and none in a hang. */
static void a_lack_of_memory_is_an_error(const setting *s) {
    if (!begin()) return;
#ifdef __SANITIZE_ADDRESS__
    (void)s;
    skip_test("AddressSanitizer needs all the address space");
#else
    const matrix *a = laplacian(star_grid_pattern(27000), 1);
    int refusals = 0;
    krill_status status = KRILL_ERROR_MEMORY;
    for (int mebibytes = 16; status != KRILL_SUCCESS && mebibytes < 2000; mebibytes += 24) {
        stand_in(text("ulimit -v %d; exec \"$real\" \"$@\"", mebibytes << 10));
        status = try_setup(new_trial(s), a, "precond=direct");
        refusals += status == KRILL_ERROR_MEMORY && mentions(krill_message(), "out of host memory");
        EXPECT(status == KRILL_SUCCESS || mentions(krill_message(), "direct solver"));
    }
    EXPECT(status == KRILL_SUCCESS && refusals >= 4);
#endif
}

static void auto_does_without_one_that_fails(const setting *s) {
    if (!begin()) return;
    stand_in("exit 1");
    matrix *a = empty_matrix(600, 1200);
    for (int64_t i = 0; i < a->n; i++) {
        add_entry(a, i, (i + 1) % a->n, 2);
        add_entry(a, i, (i + 300) % a->n, 1.99L);
    }
    trial *t = set_up(s, a, "");
    EXPECT(converges(t) && mentions(t->report.message, "direct could not be built"));
}

int main(void) {
    static const test tests[] = {
        TEST(the_callers_libraries_and_settings_play_no_part, ONE_SETTING),
        TEST(threads_get_the_same_bits_and_leave_nothing, ONE_SETTING),
        TEST(overflow_in_the_factors_does_not_trap, ONE_SETTING),
        TEST(a_crash_is_an_error_and_prints_nothing, ONE_SETTING),
        TEST(it_outlives_signals_to_the_job_and_an_update_replaces_it, ONE_SETTING),
        TEST(it_holds_none_of_the_callers_files, ONE_SETTING),
        TEST(a_lack_of_memory_is_an_error, ONE_SETTING),
        TEST(auto_does_without_one_that_fails, ONE_SETTING),
    };
    const char *folder = getenv("KRILL_DIRECT_FOLDER");
    snprintf(real_folder, sizeof real_folder, "%s", folder ? folder : "direct");
    if (!mkdtemp(stand_in_folder)) tap_bail("cannot make a folder");
    const int status = run_tests(tests, COUNT(tests));
    remove(stand_in_path());
    scratch_release();
    rmdir(stand_in_folder);
    return status;
}
