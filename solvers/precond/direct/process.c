#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "solvers/precond/direct/process.h"
#include "solvers/precond/direct/protocol.h"
#include "src/runtime/error.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char library_folder[PATH_MAX];

/* At load time, since the loader's name for the library may be relative to the working folder. */
__attribute__((constructor)) static void find_library(void) {
    Dl_info info;
    if (!dladdr(library_folder, &info) || !realpath(info.dli_fname, library_folder))
        library_folder[0] = '\0';
    char *slash = strrchr(library_folder, '/');
    if (slash) *slash = '\0';
}

static bool is_in(const char *folder, const char *within, bool is_complex, char path[PATH_MAX]) {
    return snprintf(path, PATH_MAX, "%s%s/krill-direct-%s", folder, within,
                    is_complex ? "complex" : "real") < PATH_MAX &&
           access(path, X_OK) == 0;
}

static const char *named_folder(void) {
    const char *named = secure_getenv("KRILL_DIRECT_FOLDER");
    return named && *named ? named : NULL;
}

/* A shared library has it nearby, even if the installation has moved. A static one does not. */
static bool locate(bool is_complex, char path[PATH_MAX]) {
    const char *named = named_folder();
    return named ? is_in(named, "", is_complex, path)
                 : is_in(library_folder, "/krill", is_complex, path) ||
                       is_in(KRILL_PROGRAM_FOLDER, "", is_complex, path);
}

bool krill_has_direct_solver(bool is_complex) {
    char path[PATH_MAX];
    return locate(is_complex, path);
}

/* A threaded BLAS would give other bits with other cores. Nothing that the caller preloads, or sets
 * for its own libraries, is passed on. With glibc's usual malloc, page faults take a fifth of the
 * time. */
static int spawn(char *path, const posix_spawn_file_actions_t *files,
                 const posix_spawnattr_t *attributes, pid_t *id) {
    static const char MALLOC_SETTINGS[] =
        "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x800000:glibc.malloc.mmap_"
        "threshold=0x2000000:glibc.malloc.trim_threshold=0x2000000";
    static const char SEARCH_PATH[] = "LD_LIBRARY_PATH=";
    const char *search_path = getenv("LD_LIBRARY_PATH");
    char *search = NULL;
    if (search_path && asprintf(&search, "%s%s", SEARCH_PATH, search_path) < 0) return ENOMEM;
    char *const arguments[] = {path, (char *)KRILL_DIRECT_GREETING, NULL};
    char *const environment[] = {(char *)"OMP_NUM_THREADS=1",
                                 (char *)"OPENBLAS_NUM_THREADS=1",
                                 (char *)"MKL_CBWR=AUTO",
                                 (char *)MALLOC_SETTINGS,
                                 search,
                                 NULL};
    const int error = posix_spawn(id, path, files, attributes, arguments, environment);
    free(search);
    return error;
}

/* Signals that are sent to a whole job, as for a checkpoint, are meant for the caller alone. */
static int spawn_on(int socket, char *path, pid_t *id) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t all;
    (void)sigfillset(&all);
    (void)posix_spawn_file_actions_init(&files);
    (void)posix_spawnattr_init(&attributes);
    (void)posix_spawnattr_setsigmask(&attributes, &all);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    for (int output = STDOUT_FILENO; !error && output <= STDERR_FILENO; output++)
        error = posix_spawn_file_actions_addopen(&files, output, "/dev/null", O_WRONLY, 0);
    if (!error) error = spawn(path, &files, &attributes, id);
    (void)posix_spawnattr_destroy(&attributes);
    (void)posix_spawn_file_actions_destroy(&files);
    return error;
}

krill_status krill_start_process(bool is_complex, krill_process *process) {
    char path[PATH_MAX];
    if (!locate(is_complex, path))
        return KRILL_FAIL(
            KRILL_ERROR_OPTION,
            "the direct solver is missing, since there is no program %.200s; %s", path,
            named_folder() ? "check KRILL_DIRECT_FOLDER"
                           : "Krill builds it if it finds MUMPS and METIS (on Debian: "
                             "libmumps-seq-dev and libmetis-dev)");
    int ends[2];
    int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
    if (!error) {
        error = spawn_on(ends[1], path, &process->id);
        (void)close(ends[1]);
        if (error) (void)close(ends[0]);
        process->socket = ends[0];
    }
    process->is_running = !error;
    if (!error) return KRILL_SUCCESS;
    char text[128];
    return KRILL_FAIL(error == ENOMEM ? KRILL_ERROR_MEMORY : KRILL_ERROR_FILE,
                      "cannot start the direct solver %.300s: %s", path,
                      strerror_r(error, text, sizeof text));
}

/* Gives its status, which is 0 if the caller reaps its children itself. A shutdown reaches it even
 * if the caller has forked, and another process holds this end too. */
static int reap(krill_process *process) {
    int status = 0;
    (void)shutdown(process->socket, SHUT_RDWR);
    (void)close(process->socket);
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR) continue;
    process->is_running = false;
    return status;
}

void krill_end_process(krill_process *process) {
    if (process->is_running) (void)reap(process);
}

static krill_status explain_end(krill_process *process) {
    enum { NO_LIBRARY = 127 };
    if (!process->is_running)
        return KRILL_FAIL(KRILL_ERROR_STATE,
                          "the direct solver's process has ended; an update starts another");
    const int status = reap(process);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return KRILL_FAIL(KRILL_ERROR_MEMORY,
                          "the direct solver's process was killed, most likely for lack of memory");
    if (WIFSIGNALED(status))
        return KRILL_FAIL(KRILL_ERROR_STATE, "the direct solver's process ended with signal %d",
                          WTERMSIG(status));
    const int code = WEXITSTATUS(status);
    if (code == KRILL_DIRECT_OUT_OF_MEMORY)
        return KRILL_FAIL(KRILL_ERROR_MEMORY, "out of host memory in the direct solver");
    return KRILL_FAIL(KRILL_ERROR_STATE, "the direct solver's process ended with status %d%s", code,
                      code == NO_LIBRARY ? ", since it could not load its libraries"
                      : code == KRILL_DIRECT_WRONG_GREETING ? ", since it is of another version"
                                                            : "");
}

krill_status krill_tell_process(krill_process *process, const void *data, size_t bytes) {
    return process->is_running && krill_send_all(process->socket, data, bytes)
               ? KRILL_SUCCESS
               : explain_end(process);
}

krill_status krill_hear_process(krill_process *process, void *data, size_t bytes) {
    return process->is_running && krill_receive_all(process->socket, data, bytes)
               ? KRILL_SUCCESS
               : explain_end(process);
}
