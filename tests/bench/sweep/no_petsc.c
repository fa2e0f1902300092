#include "tests/bench/sweep/sweep.h"

const caller *const through_petsc = NULL;
