#include "solvers/iteration.h"

static bool allocate(krill_iteration *it, bool diagonal_preconditioner) {
    (void)it, (void)diagonal_preconditioner;
    return false;
}

const krill_method krill_gmres = {.allocate = allocate};
