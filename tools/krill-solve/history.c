#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for realpath

#include "tools/krill-solve/history.h"

#include "tools/krill-solve/terminal.h"
#include "tools/krill-solve/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void print_table(FILE *stream, const double *residuals, int64_t count) {
    fputs("iteration,residual\n", stream);
    for (int64_t k = 0; k < count; k++) fprintf(stream, "%" PRId64 ",%.17g\n", k, residuals[k]);
}

/* Closes the stream, which may be null. Returns 0 or an errno value. */
static int write_table(FILE *stream, const double *residuals, int64_t count) {
    if (!stream) return errno;
    print_table(stream, residuals, count);
    const int error = ferror(stream) ? errno : 0;
    return fclose(stream) != 0 ? errno : error;
}

/* An old file stays until the new one is complete. `old` is null if there is none. */
static int replace(const char *target, const struct stat *old, const double *residuals,
                   int64_t count) {
    if (old && access(target, W_OK) != 0) return errno;
    char *draft = new_text("%s.%ld.part", target, (long)getpid());
    if (!draft) return ENOMEM;
    FILE *stream = fopen(draft, "wx");
    const bool made = stream != NULL;
    if (made && old) fchmod(fileno(stream), old->st_mode);
    int error = write_table(stream, residuals, count);
    if (error == 0 && rename(draft, target) != 0) error = errno;
    if (error != 0 && made) remove(draft);
    free(draft);
    return error;
}

static bool names_descriptor(const char *path) {
    return strstr(path, "/dev/std") == path || strstr(path, "/dev/fd/") == path;
}

static bool write_history(const char *path, const double *residuals, int64_t count) {
    if (is_dash(path)) {
        print_table(stdout, residuals, count);
        flush_output();
        return true;
    }
    /* A device, a pipe or a descriptor is written in place, after what was printed so far. */
    flush_output();
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const bool in_place = exists && (!S_ISREG(old.st_mode) || names_descriptor(path));
    char *target = exists && !in_place ? realpath(path, NULL) : NULL;
    const int error = in_place
                          ? write_table(fopen(path, "a"), residuals, count)
                          : replace(target ? target : path, exists ? &old : NULL, residuals, count);
    free(target);
    return error == 0 || FAILURE("%s: cannot write: %s", path, strerror(error));
}

bool show_history(const arguments *command, const double *residuals, int64_t count) {
    if (is_watched(command)) plot_residuals(residuals, count);
    return !command->history || write_history(command->history, residuals, count);
}
