#include "tests/bench/cpu/bench.h"

#include <stddef.h>

const char *petsc_version(void) {
    return NULL;
}

void close_petsc(void) {}

const char *time_petsc(const task *work, clock_function *clock, timing *taken) {
    (void)work, (void)clock, (void)taken;
    return "the benchmark was built without PETSc";
}
