/* Files that a test writes as it runs, in a folder of its own. */
#ifndef KRILL_TESTS_FILE_SCRATCH_H
#define KRILL_TESTS_FILE_SCRATCH_H

#include <krill.h>

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>

#define BANNER "%%MatrixMarket matrix "
#define GENERAL BANNER "coordinate real general\n"

/* Makes the folder and moves into it; it is removed at exit. Also takes the environment's locale.
 */
void scratch_enter(void);

int scratch_file_count(void);
void scratch_write(const char *name, const void *bytes, size_t size);

/* Reads up to `room` - 1 bytes and ends them with a 0. Returns how many, or 0 if it cannot. */
size_t scratch_read(const char *name, char *bytes, size_t room);

/* Whether the file holds exactly `text`. */
bool scratch_holds(const char *name, const char *text);

/* Writes the bytes to a.mtx and opens that. */
krill_status scratch_open(krill_file **file, const void *bytes, size_t size);

/* Whether a call failed with this status, and with `words` in its message. Notes why not. */
bool failed_with(krill_status status, krill_status expected, const char *words);

/* Whether a file of these bytes fails so, and gives no handle. */
bool is_refused(const void *bytes, size_t size, krill_status expected, const char *words);

typedef struct small_matrix {
    int rows, cols, entries;
    double complex by_row[9];
} small_matrix;

bool holds_matrix(const krill_file *file, const small_matrix *expected);

/* Whether both have the same bits, so that -0 differs from 0. */
bool same_bits(const void *a, const void *b, size_t size);

#endif
