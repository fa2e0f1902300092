/* What the solver's public calls share. */
#ifndef KRILL_SOLVERS_SOLVER_H
#define KRILL_SOLVERS_SOLVER_H

#include "solvers/system.h"
#include "src/storage.h"

/* Set-up from a stored matrix, or if that is null, from a product. `call` is its name in the log.
 */
typedef struct krill_source {
    const char *call;
    const krill_storage *storage;
    krill_callback product;
    int64_t n;
    int32_t type;
} krill_source;

krill_status krill_set_up(krill_solver *solver, const krill_source *source, const char *options);

/* Takes new values, if any, and the options in the text. */
krill_status krill_change(krill_solver *solver, krill_new_values values, const char *options);

#endif
