/* Reading and writing round to nearest and never trap, whatever the caller has set. */
#ifndef KRILL_SRC_FILE_ENVIRONMENT_H
#define KRILL_SRC_FILE_ENVIRONMENT_H

#include <fenv.h>

/* Returns the caller's floating-point environment, for fesetenv to restore. */
static inline fenv_t krill_enter_default_environment(void) {
    fenv_t callers;
    (void)fegetenv(&callers);
    (void)fesetenv(FE_DFL_ENV);
    return callers;
}

#endif
