/* What a solver holds once it is set up: a matrix, and the method and preconditioner for it. All of
 * its arrays belong to its context. */
#ifndef KRILL_SOLVERS_SYSTEM_H
#define KRILL_SOLVERS_SYSTEM_H

#include "solvers/iteration.h"
#include "src/inspect.h"
#include "src/prepare.h"

#include <krill/solver.h>

typedef struct krill_choice {
    int32_t method, precond; /* option values other than auto */
} krill_choice;

typedef struct krill_system {
    krill_context *context;
    krill_options given; /* the program's options; the context has those in force */
    krill_assembly assembly;
    krill_prepared_matrix matrix;
    krill_value_facts facts;
    void *inverse_diagonal; /* kept even when unused, since the options may change */
    krill_choice choice;
    krill_iteration iteration;
    double setup_seconds;
} krill_system;

struct krill_solver {
    krill_system *system; /* null until set up */
};

/* Builds the rest of a system that has its context and assembly. */
krill_status krill_system_build(krill_system *system, const krill_array *values);

/* Takes new options, and new values unless those are null. On failure it takes neither. */
krill_status krill_system_change(krill_system *system, const krill_array *values,
                                 const krill_options *options);

/* The solver's system, or an error if it has none. */
krill_status krill_system_of(const krill_solver *solver, krill_system **system);

#endif
