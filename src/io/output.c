#include "src/io/output.h"

#include "src/io/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Such a name stands for an open descriptor, whose holder would not see a replaced file. */
static bool names_descriptor(const char *path) {
    return strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           strncmp(path, "/proc/", strlen("/proc/")) == 0;
}

/* A link stays a link: it is the file at its end that is replaced or made. */
static krill_status follow_links(krill_output_file *output, const char *path) {
    enum { MAX_LINKS = 40 };
    char link[PATH_MAX];
    size_t kept = 0, length = strlen(path);
    for (int links = 0; links <= MAX_LINKS; links++) {
        if (kept + length >= PATH_MAX) return KRILL_SYSTEM_FAIL("write", ENAMETOOLONG);
        memcpy(output->target + kept, path, length);
        output->target[kept + length] = '\0';
        if (names_descriptor(output->target)) return KRILL_SUCCESS;
        const ssize_t found = readlink(output->target, link, sizeof link);
        if (found <= 0) return KRILL_SUCCESS;
        path = link;
        length = (size_t)found;
        kept = link[0] == '/' ? 0 : folder_length(output->target);
    }
    return KRILL_SYSTEM_FAIL("write", ELOOP);
}

/* In the target's folder, since rename works within one file system. */
static krill_status open_temporary(krill_output_file *output, mode_t mode) {
    int error = EEXIST;
    for (unsigned attempt = 0; error == EEXIST; attempt++) {
        const int length =
            snprintf(output->temporary, PATH_MAX, "%.*s.krill-%ld-%u.part",
                     (int)folder_length(output->target), output->target, (long)getpid(), attempt);
        errno = ENAMETOOLONG;
        if (length < PATH_MAX)
            output->descriptor =
                open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (output->descriptor >= 0) return KRILL_SUCCESS;
        error = errno;
    }
    output->temporary[0] = '\0';
    return KRILL_SYSTEM_FAIL("create a file in its folder", error);
}

static krill_status open_replacement(krill_output_file *output, const struct stat *old) {
    if (faccessat(AT_FDCWD, output->target, W_OK, AT_EACCESS) != 0)
        return KRILL_SYSTEM_FAIL("write", errno);
    const mode_t mode = old->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
    KRILL_TRY(open_temporary(output, mode));
    /* This undoes the umask. A file system that has no permissions may refuse. */
    (void)fchmod(output->descriptor, mode);
    return KRILL_SUCCESS;
}

static bool is_open_as(const struct stat *file, int descriptor) {
    struct stat open_file;
    return fstat(descriptor, &open_file) == 0 && open_file.st_dev == file->st_dev &&
           open_file.st_ino == file->st_ino;
}

/* Sharing the stream's position keeps the text in order with what the program prints itself. */
static krill_status share_stream(krill_output_file *output, FILE *stream) {
    (void)fflush(stream);
    output->descriptor = fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0);
    return output->descriptor >= 0 ? KRILL_SUCCESS : KRILL_SYSTEM_FAIL("write", errno);
}

static krill_status open_descriptor(krill_output_file *output, const char *path) {
    if (strcmp(path, "-") == 0) return share_stream(output, stdout);
    KRILL_TRY(follow_links(output, path));
    struct stat old;
    if (stat(output->target, &old) != 0)
        return errno == ENOENT ? open_temporary(output, 0666) : KRILL_SYSTEM_FAIL("write", errno);
    if (is_open_as(&old, STDOUT_FILENO)) return share_stream(output, stdout);
    if (is_open_as(&old, STDERR_FILENO)) return share_stream(output, stderr);
    if (S_ISREG(old.st_mode) && !names_descriptor(output->target))
        return open_replacement(output, &old);
    output->descriptor = open(output->target, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    return output->descriptor >= 0 ? KRILL_SUCCESS : KRILL_SYSTEM_FAIL("write", errno);
}

krill_status krill_output_open(krill_output_file *output, const char *path) {
    *output = (krill_output_file){.descriptor = -1};
    KRILL_TRY(open_descriptor(output, path));
    /* zlib closes the descriptor that it is given, and fsync must come after that. */
    const int copy = fcntl(output->descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) return KRILL_SYSTEM_FAIL("write", errno);
    const char *suffix = strrchr(path, '.');
    output->stream = gzdopen(copy, suffix && strcmp(suffix, ".gz") == 0 ? "wb" : "wbT");
    if (output->stream) return KRILL_SUCCESS;
    (void)close(copy);
    return KRILL_FAIL(KRILL_ERROR_MEMORY, "no memory for a buffer");
}

krill_status krill_output_print(krill_output_file *output, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int written = gzvprintf(output->stream, format, arguments);
    va_end(arguments);
    return written > 0 ? KRILL_SUCCESS : KRILL_SYSTEM_FAIL("write", errno);
}

/* Keeps the first failure. */
static krill_status after(krill_status status, bool succeeded) {
    return status != KRILL_SUCCESS || succeeded ? status : KRILL_SYSTEM_FAIL("write", errno);
}

static bool replaces(const krill_output_file *output) {
    return output->temporary[0] != '\0';
}

krill_status krill_output_finish(krill_output_file *output, krill_status status) {
    if (output->descriptor < 0) return status;
    if (output->stream) status = after(status, gzclose(output->stream) == Z_OK);
    if (replaces(output) && status == KRILL_SUCCESS)
        status = after(status, fsync(output->descriptor) == 0 || errno == EINVAL);
    status = after(status, close(output->descriptor) == 0);
    output->stream = NULL;
    output->descriptor = -1;
    return status;
}

krill_status krill_output_remove_old(const krill_output_file *output) {
    if (!replaces(output) || unlink(output->target) == 0 || errno == ENOENT) return KRILL_SUCCESS;
    return KRILL_SYSTEM_FAIL("replace", errno);
}

krill_status krill_output_close(krill_output_file *output, krill_status status) {
    status = krill_output_finish(output, status);
    if (replaces(output) && status == KRILL_SUCCESS)
        status = after(status, rename(output->temporary, output->target) == 0);
    if (replaces(output) && status != KRILL_SUCCESS) (void)unlink(output->temporary);
    return status;
}
