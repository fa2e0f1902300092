/* Text on its way to a file, which appears under its name only once it is complete. */
#ifndef KRILL_SRC_IO_OUTPUT_H
#define KRILL_SRC_IO_OUTPUT_H

#include <krill/status.h>

#include <limits.h>
#include <zlib.h>

typedef struct krill_output_file {
    gzFile stream; /* which compresses only if the path ends in .gz */
    int descriptor;
    char target[PATH_MAX];    /* the path with symbolic links followed */
    char temporary[PATH_MAX]; /* "" when writing in place */
} krill_output_file;

/* "-" is standard output. Call krill_output_close even if this fails. */
krill_status krill_output_open(krill_output_file *output, const char *path);

/* Writes at most one short line. */
krill_status krill_output_print(krill_output_file *output, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Ends the text and brings it to the disk, but leaves the old file under the name. Returns the
 * first failure, `status` included. */
krill_status krill_output_finish(krill_output_file *output, krill_status status);

/* Removes the old file that the output is to replace, if there is one. */
krill_status krill_output_remove_old(const krill_output_file *output);

/* Finishes the file if need be. Puts it in place if `status` is success, and else discards it.
 * Returns the first failure. */
krill_status krill_output_close(krill_output_file *output, krill_status status);

#endif
