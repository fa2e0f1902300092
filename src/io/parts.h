/* The names of the files that hypre's ranks write: NAME.00000 and on, each perhaps with .gz. */
#ifndef KRILL_SRC_IO_PARTS_H
#define KRILL_SRC_IO_PARTS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct krill_part_name {
    char text[PATH_MAX];
} krill_part_name;

/* The length of NAME if `path` is NAME.00000, or is NAME and no file; else -1. */
int32_t krill_stem_of_parts(const char *path);

/* Whether the part with this number exists, and its name if so. */
bool krill_find_part(const char *path, int32_t stem, int32_t number, krill_part_name *name);

#endif
