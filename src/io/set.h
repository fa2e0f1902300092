/* A system and its options as a set of files with one prefix. docs/files.md gives the format, and
 * tools/krill-solve/replay.c reads it. */
#ifndef KRILL_SRC_IO_SET_H
#define KRILL_SRC_IO_SET_H

#include "src/io/write.h"

#include <krill/array.h>
#include <krill/status.h>

/* The arrays are checked, and in host memory. The matrix is 0-based CSR. */
typedef struct krill_file_set {
    int64_t rows, entries, null_vectors;
    krill_array row_start, columns, values, b, x, null_space;
    krill_array near_null_space, coordinates, nodes,
        fields;              /* of rank 2; absent while extent[1] is 0 */
    krill_file_matrix schur; /* absent while it has no rows */
    const char *backend;
    const char *note;    /* one line on what a replay cannot repeat, or null */
    const char *options; /* whole lines */
} krill_file_set;

/* After a failure the old set is whole, or has no options file and so cannot be replayed. */
krill_status krill_write_file_set(const char *prefix, const krill_file_set *set);

#endif
