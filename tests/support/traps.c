/* NOLINTNEXTLINE(bugprone-reserved-identifier): for feenableexcept */
#define _GNU_SOURCE

#include "tests/support/traps.h"

#include <fenv.h>

#ifdef __GLIBC__
enum { TRAPPED = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };

/* Some processors cannot trap, so what was granted may be less than what was asked for. */
static _Thread_local int granted;
#endif

void traps_on(void) {
    (void)feclearexcept(FE_ALL_EXCEPT);
#ifdef __GLIBC__
    feenableexcept(TRAPPED);
    granted = fegetexcept();
#endif
}

bool traps_off(void) {
    bool kept = fetestexcept(FE_ALL_EXCEPT) == 0;
#ifdef __GLIBC__
    kept = kept && fegetexcept() == granted;
    fedisableexcept(TRAPPED);
#endif
    return kept;
}
