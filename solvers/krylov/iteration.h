/* What a Krylov method is written over, and what runs it. */
#ifndef KRILL_SOLVERS_KRYLOV_ITERATION_H
#define KRILL_SOLVERS_KRYLOV_ITERATION_H

#include "solvers/krylov/basis.h"
#include "solvers/options.h"
#include "src/runtime/operator.h"

#include <krill/solver.h>

/* Iterations in a captured graph. More would waste more launches after the halt; fewer would spend
 * more on the gaps between launches. With a preconditioner that is not diagonal, one is long
 * enough.
 */
enum { KRILL_BATCH = 8 };

typedef struct krill_iteration krill_iteration;

/* What `auto` takes a method for. */
typedef enum krill_method_purpose {
    KRILL_METHOD_BY_NAME,
    KRILL_FOR_DEFINITE,
    KRILL_FOR_ANY_MATRIX,        /* in little memory */
    KRILL_FOR_ANY_PRECONDITIONER /* even one that varies, and with no breakdown */
} krill_method_purpose;

/* A method only queues work, unless an operator waits, and only through operations.h unless it
 * restarts. Its numbers stay on the back end, where each
 * reduction ends with a scalar step of kernels/runtime/steps.h; once a step halts, the remaining
 * work does nothing. */
typedef struct krill_method {
    char name[KRILL_NAME_SIZE];
    const char *title; /* for messages */
    krill_method_purpose purpose;
    int32_t products;      /* with the matrix, in an iteration */
    bool needs_hermitian;  /* of the matrix and the preconditioner */
    bool bears_both_signs; /* in such a matrix, though not in the preconditioner */
    bool restarts;         /* when its basis is full */

    /* Asks for its vectors with krill_keep_vector, for options that may not be in force yet. */
    bool (*allocate)(krill_iteration *iteration, const krill_options *options,
                     bool diagonal_preconditioner);
    /* Starts from the residual in r. `breakdowns` counts those of this solve so far. */
    void (*start)(krill_iteration *iteration, int32_t breakdowns);
    void (*iterate)(krill_iteration *iteration);
    /* The vector along which x made its last move, or still has to. */
    const void *(*direction)(krill_iteration *iteration);
    /* Null, or what brings x up to date after a halt, if it lags by more than that. It finds the
     * direction only if it is `asked` for. */
    void (*finish)(krill_iteration *iteration, bool asked);
    /* Null, or what completes an iteration that halted on a small residual, once alpha is zero. */
    void (*resume)(krill_iteration *iteration);
} krill_method;

/* In lockstep.h's stages: the one whose work is due, and the one that a method's function has
 * reached. The rest describes the call of an operator that ends the first. */
typedef struct krill_stage_of_work {
    int32_t due, reached;
    bool multiplies;
    const void *x;
    void *y;
} krill_stage_of_work;

struct krill_iteration {
    krill_space space;
    const krill_options *options;
    const krill_method *method;
    krill_operator matrix, preconditioner;
    krill_krylov_vectors vectors;
    int64_t restart;     /* that suits the preconditioner, or 0 */
    krill_basis basis;   /* for GMRES */
    krill_krylov *state; /* in the back end's memory, as are the next two */
    krill_number *scalars;
    double *paired_sums; /* across ranks: those of a deferred step, then of the next reduction */
    int32_t deferred_step;
    void *graph; /* of a batch of iterations, or null */
    int32_t batch;
    krill_stage_of_work *stage; /* null unless it is in lockstep */
};

static inline bool krill_tests_further(const krill_options *options) {
    return options->norm != KRILL_IN_NORM_2 || options->dxtol > 0;
}

static inline bool krill_takes_either(const krill_options *options) {
    return options->require == KRILL_REQUIRE_EITHER && options->dxtol > 0;
}

/* Allocates what a method lacks, and leaves the iteration usable as it was. */
krill_status krill_iteration_reserve(krill_iteration *iteration, const krill_method *method,
                                     const krill_options *options, bool diagonal_preconditioner);

/* Captures a batch of iterations as a graph, where the back end can. Needed after any change to the
 * addresses or the kernels that it uses. */
void krill_capture_iterations(krill_iteration *iteration);
void krill_iteration_discard(krill_iteration *iteration);

#endif
