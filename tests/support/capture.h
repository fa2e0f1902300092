/* Catches what the library writes to standard error. */
#ifndef KRILL_TESTS_SOLVER_CAPTURE_H
#define KRILL_TESTS_SOLVER_CAPTURE_H

void capture_begin(void);

/* Returns what was written since capture_begin, in scratch memory. */
const char *capture_end(void);

#endif
