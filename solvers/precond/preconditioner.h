/* A preconditioner's descriptor, and the life of one that is computed from the matrix. */
#ifndef KRILL_SOLVERS_PRECOND_PRECONDITIONER_H
#define KRILL_SOLVERS_PRECOND_PRECONDITIONER_H

#include "solvers/options.h"
#include "solvers/precond/fields.h"
#include "solvers/precond/near_null_space.h"
#include "src/distributed/analysis.h"
#include "src/distributed/callback.h"

/* What one is computed from. None of it outlasts the call, except the assembly. */
typedef struct krill_subject {
    krill_space space;
    const krill_options *options; /* which may not be in force yet */
    const krill_assembly *assembly;
    const void *values; /* finite, and in the pattern's order; they may be the caller's own */
    const krill_value_facts *facts;
    const krill_modes *modes;
    const krill_fields *fields;
    bool is_definite; /* whether it must be Hermitian, and definite with the matrix's sign */
    bool is_robust;   /* it has failed before, so it should take its most robust form */
    const krill_distributed_matrix *matrix; /* for its layout; its values may be the old ones */
    krill_node_shape nodes;                 /* from the statistics of these values, or zero */
    const void *null_vectors; /* orthonormal, and so many serve as near-null vectors */
    int32_t null_count;
    const struct krill_nesting *nesting; /* for one that owns a solver */
    const struct krill_system *outer;    /* which only that reads */
} krill_subject;

/* What a solver has in any case. It is the state of a preconditioner that computes none. */
typedef struct krill_at_hand {
    const krill_value_facts *facts;
    const void *inverse_diagonal;
    const krill_callback *callback;
} krill_at_hand;

/* What `auto` takes a preconditioner for. */
typedef enum krill_precond_purpose {
    KRILL_PRECOND_BY_NAME,
    KRILL_FOR_NO_DIAGONAL,
    KRILL_FOR_DOMINANT,
    KRILL_FOR_ELLIPTIC,
    KRILL_FOR_GENERAL,
    KRILL_FOR_HARD, /* it leaves few iterations, which suits a method that restarts */
    KRILL_FOR_EXACT,
    KRILL_FOR_FIELDS,
    KRILL_FOR_CALLBACK
} krill_precond_purpose;

/* Rough costs. A solve is a set-up with the iterations of a problem that suits it, on 20,000 rows.
 * It is 0 if that is no way out of a slow solve, and so is the next if the robust form is only more
 * stable. A digit of the residual is 0 if its cost cannot be foreseen. A rebuild is 0 if the
 * structure follows from the pattern alone. */
typedef struct krill_precond_costs {
    double iteration, solve, robust_solve, digit; /* in Jacobi iterations */
    double refresh, rebuild;                      /* in its own */
} krill_precond_costs;

/* The costs of one that depends on the pattern too much for fixed ones. A solve is infinite if it
 * cannot be had. */
typedef struct krill_forecast {
    krill_precond_costs costs;
    double iterations; /* of a solve */
    bool is_guess;
    bool rivals_ilut; /* in the time that both take on the host */
    double factor_entries, flops;
} krill_forecast;

typedef struct krill_workspace {
    void *data;
    size_t bytes;
} krill_workspace;

typedef struct krill_preconditioner_kind {
    char name[KRILL_NAME_SIZE];
    krill_precond_purpose purpose;
    krill_precond_costs costs;
    int64_t most_entries; /* on a rank, for auto to take it; 0 for any number */
    bool needs_matrix, is_diagonal, uses_modes;
    bool is_scalable; /* whether its iterations do not grow with the mesh */

    /* Each of these five may be null. The first may give another kind to do the work under the
     * options, and the next refuses what that has not the means for. */
    const struct krill_preconditioner_kind *(*variant)(const krill_options *options);
    krill_status (*check)(const krill_at_hand *at_hand, const krill_options *options);
    /* Refuses options of its own that do not fit, whether or not it is in use. */
    krill_status (*check_options)(const krill_options *options);
    /* Whether its robust form should follow it at once when it fails. */
    bool (*retries)(const krill_options *options, int32_t type);
    /* Whether it is no linear map. */
    bool (*varies)(const krill_options *options);

    /* Null, or the restart of GMRES that suits it with so many rows on a rank, if that is longer.
     */
    int64_t (*restart)(const krill_options *options, int64_t rows);

    /* Null, or for a subject with no values: about the least that it may cost with so many rows and
     * entries on a rank, and what the pattern shows. The second takes time, and is collective. It
     * may stop at a guess once that is above the bound. */
    krill_forecast (*guess)(const krill_subject *subject, double rows, double entries);
    krill_status (*forecast)(const krill_subject *subject, double bound, krill_forecast *forecast);

    /* If this is 0, as_operator is the only other member. */
    size_t state_size;

    /* The state comes zeroed. All that this keeps, on either side of the context, is given back
     * with the state, after a failure too. */
    krill_status (*build)(void *state, const krill_subject *subject);

    /* New numbers in the same structure, at the same addresses. It keeps no more memory. If it
     * finds that they need another structure, `suits` then says so, and a build follows. */
    krill_status (*refresh)(void *state, const krill_subject *subject);

    /* Whether the structure serves for the subject, whose values may be null. */
    bool (*suits)(const void *state, const krill_subject *subject);

    /* Null, or for one that `retries`, whether its robust form could speed up a slow solve. */
    krill_status (*needs_robust_form)(const void *state, bool *needs);

    /* Null, or what gives the memory that it needs only within its own functions. */
    krill_workspace (*workspace)(const void *state);

    /* y = M x, where y is not x. */
    krill_operator (*as_operator)(const void *state, const krill_space *space);

    /* What the report should add, such as "; the diagonal was shifted by 0.1". May be null. */
    void (*remark)(const void *state, char *text, size_t size);

    /* Null, or what ends the solvers that it owns. */
    void (*release)(void *state);
} krill_preconditioner_kind;

static inline const krill_preconditioner_kind *
krill_variant_of(const krill_preconditioner_kind *kind, const krill_options *options) {
    const krill_preconditioner_kind *variant = kind->variant ? kind->variant(options) : NULL;
    return variant ? variant : kind;
}

typedef struct krill_preconditioner {
    const krill_preconditioner_kind *kind; /* null while there is none */
    void *state;
    int64_t builds; /* so far; each may move its arrays */
} krill_preconditioner;

/* Replaces the old one, whose memory it may reuse. A failure of this or the next leaves none. */
krill_status krill_build_preconditioner(krill_preconditioner *preconditioner,
                                        const krill_preconditioner_kind *kind,
                                        const krill_subject *subject);
krill_status krill_refresh_preconditioner(krill_preconditioner *preconditioner,
                                          const krill_subject *subject);

void krill_release_preconditioner(krill_context *context, krill_preconditioner *preconditioner);

#endif
