/* Memory and handles that last until the end of the current test, so that tests free nothing. */
#ifndef KRILL_TESTS_SOLVER_SCRATCH_H
#define KRILL_TESTS_SOLVER_SCRATCH_H

#include <stddef.h>
#include <stdint.h>

/* Zeroed, and of exactly the size asked for, so that sanitizers see any overrun. `finish` may be
 * null; it is called with the block just before that is freed. */
void *scratch_with(int64_t count, size_t size, void (*finish)(void *block));

#define SCRATCH(type, count) ((type *)scratch_with((count), sizeof(type), NULL))

/* Formats into scratch memory. */
const char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Frees everything, the newest first. */
void scratch_release(void);

/* The second frees only what came after the first. */
const void *scratch_mark(void);
void scratch_release_to(const void *mark);

#endif
