/* One solve under way: what it was given, what it must reach, and how far it has come. */
#ifndef KRILL_SOLVERS_SOLVE_PROBLEM_H
#define KRILL_SOLVERS_SOLVE_PROBLEM_H

#include "solvers/krylov/pace.h"
#include "solvers/system/declared.h"

/* The largest magnitude in a vector, and its row if that is on this rank, else -1. */
typedef struct krill_peak {
    double size;
    int64_t row;
} krill_peak;

/* Of a residual, in the chosen norm. The terms are those of b - Ax, scaled as its rows are. */
typedef struct krill_measures {
    double plain, scaled, terms;
    krill_peak peak;
    double largest_scaled, largest_terms, faintest_terms;
    bool has_loose_row; /* a held one that is not solved */
} krill_measures;

enum {
    KRILL_UNMET_RTOL = 1,
    KRILL_UNMET_ATOL = 2,
    KRILL_UNMET_SCALED = 4,
    KRILL_UNMET_DXTOL = 8,
    KRILL_UNMET_MINIT = 16
};

#define KRILL_NO_REASON ((krill_reason)0) /* while an attempt goes on */

typedef struct krill_verdict {
    krill_reason reason;
    int64_t iterations;
    double b_norm, initial_residual; /* plain norms */
    krill_measures residual;         /* of x */
    krill_peak change;               /* in x, in the last iteration; infinite before the first */
    uint32_t unmet;
    bool at_floor;
    bool was_in_doubt; /* when it first passed */
    bool indefinite;
    bool is_stopped;      /* by the monitor */
    bool has_stalled;     /* the attempt was ended for its pace, and might have converged */
    bool claimed_success; /* the recurrence did, in its last run */

    double removed;       /* the share of b in the declared null space */
    double inconsistency; /* the same for one that was found */
    int64_t floating;     /* the regions that were found to float */
    bool has_run_off;     /* x did, along some other null vector */
    bool is_inconsistent; /* so that no method could do better */
} krill_verdict;

typedef struct krill_tolerances {
    double plain; /* for the residual as it stands */
    /* For the scaled one, over its reference: what passes, what a run aims at, and what it is hoped
     * to reach in a run that aims at the plain tolerance. */
    double accept, aim, expected;
    double margin; /* a factor on all of them */
    bool is_plain; /* whether only the first counts */
    bool is_named; /* by the caller */
    /* Set while x is in doubt. The last iteration may then change it by no more than this. */
    bool seeks_floor;
    double settled_change;
} krill_tolerances;

/* What scaled residuals are relative to. */
typedef struct krill_reference {
    const void *vector;
    double norm;        /* scaled, or negative until the rows' sizes are known */
    double first_norm;  /* before any fields were told apart */
    double first_terms; /* the guess's */
    double scaled_b;    /* likewise; infinite if the solve began without it */
} krill_reference;

/* How fields are told apart, once `sizes` is not null. The weights then have those. */
typedef struct krill_field_scaling {
    krill_row_sizes *sizes;
    double share_of_terms; /* what they count for in the scale of a field */
    double least_scale;
} krill_field_scaling;

/* The best x that was verified. */
typedef struct krill_best {
    bool is_saved; /* in saved_x; if not, it is x */
    bool is_guess;
    double merit;
} krill_best;

/* What the earlier solutions did for the guess. */
typedef struct krill_recycling {
    bool is_wanted, was_tried;
    double digits; /* that it gained, of those that were needed */
} krill_recycling;

/* Where the latest attempt began. */
typedef struct krill_outset {
    int64_t iterations;
    int64_t activation; /* the system's count of those */
    double merit, digits_needed;
} krill_outset;

typedef struct krill_problem {
    krill_system *system;
    const krill_space *space;
    const krill_options *options;
    const void *given_b, *b; /* the vectors are in the back end's memory */
    void *x;
    const void *residual;       /* the true one of x */
    krill_iteration *iteration; /* these two are the system's, unless it is in lockstep */
    void *saved_x;

    krill_row_weights weights;
    krill_field_scaling fields;
    krill_reference reference;
    krill_tolerances tolerances;
    krill_deflation deflation;
    krill_best best;
    krill_recycling recycling;
    void *fallback; /* the best x at the time when floating regions were found */
    bool fallback_is_guess;
    bool keeps_last_iterate; /* after maxit, as an inner solve does, where the residual may rise */
    bool comes_again; /* the last solve had this system and guess, and the two should agree */
    bool is_at_rest;  /* the guess leaves nothing but rounding, and b is no more than that */

    bool has_begun;
    krill_outset outset;
    krill_progress progress;
    int64_t expected; /* iterations, or 0 */
    krill_pace pace;
    krill_verdict verdict;
} krill_problem;

#endif
