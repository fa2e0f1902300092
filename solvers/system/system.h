/* What a solver holds once it is set up: a matrix, and the method and preconditioner for it. All of
 * its arrays belong to its context. */
#ifndef KRILL_SOLVERS_SYSTEM_SYSTEM_H
#define KRILL_SOLVERS_SYSTEM_SYSTEM_H

#include "solvers/auto/choice.h"
#include "solvers/auto/payoff.h"
#include "solvers/auto/reuse.h"
#include "solvers/krylov/iteration.h"
#include "solvers/krylov/progress.h"
#include "solvers/precond/preconditioner.h"
#include "solvers/system/equations.h"
#include "solvers/system/transform.h"
#include "src/distributed/lists.h"
#include "src/runtime/error.h"

/* What the caller has attached to a solver. It outlasts a set-up. */
typedef struct krill_hooks {
    int32_t base; /* of messages before the first set-up */
    bool has_stream;
    void *stream;
    krill_watcher monitor;
    krill_log_sink log;
    krill_callback preconditioner;
    krill_modes modes;
    krill_fields fields;
    int64_t modes_seen;                  /* their serial when they last met a matrix */
    struct krill_connection *connection; /* to the other ranks, or null */
    krill_rank_lists lists;
} krill_hooks;

/* What a captured graph depends on. */
typedef struct krill_captured_work {
    const void *values;
    int64_t max_blocks, builds, bases;
    const krill_method *method;
    const krill_preconditioner_kind *precond;
    int32_t norm;
    bool bounds_change;
    krill_transform_terms terms;
} krill_captured_work;

/* The null spaces of a matrix. The flags last until its values change. */
typedef struct krill_null_spaces {
    krill_null_space given;    /* the caller's vectors */
    krill_null_space constant; /* for nullspace=constant */
    krill_null_space floating; /* found unasked, once it `knows_floating` */
    int32_t serving;           /* the given vectors that say more than constants do: none or all */
    bool knows_floating;
    bool is_checked; /* whether the one of the first two that counts fits the matrix */
    bool is_left;    /* and if so, whether it fits the adjoint too */
} krill_null_spaces;

/* Measures of b and of the first residual, by which a solve that comes again is known. */
typedef struct krill_fingerprint {
    double b_norm, residual, scaled_residual;
} krill_fingerprint;

/* The earlier solutions. Their block of memory is a spare one of the pool's. */
typedef struct krill_recycled {
    int32_t count, capacity;   /* the second is 0 while there is no block */
    bool has_products;         /* whether it has room for A times each */
    krill_null_space floating; /* of the matrix when the block was made. They have no part in it */
    krill_payoff payoff;
} krill_recycled;

/* What a hard solve has shown of the matrix. */
typedef enum krill_condition {
    KRILL_UNKNOWN_CONDITION,
    KRILL_ONLY_SLOW,
    KRILL_ILL_CONDITIONED
} krill_condition;

typedef struct krill_system {
    krill_context *context;
    const krill_hooks *hooks;
    const struct krill_nesting *nesting;
    krill_options options; /* in force */

    bool only_preconditions; /* within another, so that it never iterates */
    bool has_matrix;         /* if not, it has a product and none of the matrix's parts */
    krill_callback product;
    krill_assembly assembly;
    krill_distributed_matrix matrix;
    krill_value_facts facts;
    void *inverse_diagonal; /* kept even when unused, since the options may change */
    krill_equations equations;
    krill_null_spaces null_spaces;

    krill_plan plan;
    krill_choice choice; /* the latest that was activated */
    int64_t activations;
    bool is_ready; /* whether that is the plan's, with all that it needs */
    krill_preconditioner computed;
    krill_service service;
    void *saved_x; /* between solves, an update's new inverse diagonal */
    krill_recycled recycled;
    krill_transform transform; /* from which the iteration has its operators */
    krill_iteration iteration;
    krill_captured_work captured;
    int64_t last_iterations;
    krill_fingerprint last_solve;
    krill_condition condition;
    int32_t expects_nothing; /* for so many solves, after one whose b was zero */
    double trusted_terms;    /* of a solution that had not run off, or 0 */
    int32_t operation; /* KRILL_AS_IS, or in a transposed copy, the one whose values it had last */

    /* The rest is unused in a transposed copy, which shares the context and these with its
     * original. */
    int64_t box[3]; /* of a stencil, else zero */
    krill_history history;
    double setup_seconds;
    struct krill_system *transposed;
    int32_t transposed_holds; /* the operation whose values it has; KRILL_AS_IS if they are stale */
} krill_system;

struct krill_solver {
    krill_system *system; /* null until set up */
    krill_options given;  /* the program's options, without KRILL_OPTIONS */
    krill_hooks hooks;
};

/* Checks that the caller's array is a vector of the system. */
krill_status krill_check_vector(const krill_system *system, const krill_array *array,
                                const char *name);

/* The caller's modes if the plan is to use them, else none. */
const krill_modes *krill_modes_for(const krill_system *system, const krill_plan *plan);

/* The preconditioner's workspace, if it has one of that size. It serves until the next call of the
 * preconditioner's. */
void *krill_idle_room(const krill_system *system, size_t bytes);

/* The values in force with their pattern, in that room or in borrowed memory, until the second. */
krill_status krill_unload_graph(krill_system *system, krill_graph *graph);
void krill_end_graph(krill_system *system, const krill_graph *graph);

/* The constants of the regions that float with the values in force. The caller releases them, after
 * a failure too. */
krill_status krill_find_floating_in_force(krill_system *system, krill_null_space *made);

/* Ends what the pools do not hold: its captured graph, and those of the solvers within it. */
void krill_release_system(krill_system *system);

/* Whether the matrix is Hermitian to within rounding. */
bool krill_looks_hermitian(const krill_system *system);

/* Whether it has only a product, whose rows have proved to be of very different sizes. */
static inline bool krill_is_uneven_product(const krill_system *system) {
    return !system->has_matrix && system->equations.middle > 0;
}

static inline krill_status krill_check_solver(const krill_solver *solver) {
    return solver ? KRILL_SUCCESS : KRILL_FAIL(KRILL_ERROR_NULL, "the solver is null");
}

/* The solver's system, or an error if it has none. */
krill_status krill_system_of(const krill_solver *solver, krill_system **system);

#endif
