/* What the solver's public calls share. */
#ifndef KRILL_SOLVERS_API_SOLVER_H
#define KRILL_SOLVERS_API_SOLVER_H

#include "solvers/system/update.h"
#include "src/matrix/storage.h"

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

/* Each returns the status of a check that comes before krill_set_up or krill_change. A failure is
 * shared with the ranks that have gone on to that call. */
krill_status krill_before_set_up(const krill_solver *solver, krill_status status);
krill_status krill_before_change(const krill_solver *solver, krill_status status);

/* Runs a function that copies arrays of the caller's: on the solver's context, or before set-up, on
 * one that is opened for that alone. */
krill_status krill_copy_for(const krill_solver *solver,
                            krill_status (*copy)(krill_context *context, void *argument),
                            void *argument);

/* Takes new values, if any, and the options in the text. */
krill_status krill_change(krill_solver *solver, krill_new_values values, const char *options);

#endif
