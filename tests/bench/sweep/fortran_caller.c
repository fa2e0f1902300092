/* Makes a caller of the procedures of through_fortran.F90. */
#include "tests/bench/sweep/sweep.h"

void open_fortran(const subject *on, const char *context_options, const char *solver_options);
int64_t perform_fortran(int32_t what);
void wait_fortran(void);
void close_fortran(void);

const caller *const through_fortran =
    &(const caller){NULL, open_fortran, perform_fortran, wait_fortran, close_fortran};
