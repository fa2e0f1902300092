/* What `auto` decides: the pairings of method and preconditioner to try, in order. It uses only
 * what is the same on every rank and, but for the forecast, on every back end. */
#ifndef KRILL_SOLVERS_AUTO_PLAN_H
#define KRILL_SOLVERS_AUTO_PLAN_H

#include "solvers/krylov/methods.h"
#include "solvers/precond/kinds.h"

typedef struct krill_choice {
    const krill_method *method;
    const krill_preconditioner_kind *precond;
    bool is_robust; /* whether the preconditioner takes its most robust form */
} krill_choice;

static inline bool krill_needs_definite(const krill_method *method) {
    return method->needs_hermitian && !method->bears_both_signs;
}

/* With a diagonal preconditioner, such a method mostly solves an indefinite matrix too. */
static inline bool krill_is_plain_definite(krill_choice choice) {
    return krill_needs_definite(choice.method) && choice.precond->is_diagonal;
}

/* What a plan is made from, beside the statistics. It lasts until one of these changes. */
typedef struct krill_premises {
    const krill_method *method; /* these two are null unless the caller named them */
    const krill_preconditioner_kind *precond;
    bool has_matrix, has_callback, has_modes, has_fields;
    bool is_hermitian, has_full_diagonal, has_both_signs;
    int64_t factor_memory;
    bool retries, varies; /* as the descriptors that have such functions say */
} krill_premises;

/* The descriptors' costs are for this many rows. */
enum { KRILL_LARGE = 20000 };

enum { KRILL_MOST_CHOICES = 13, KRILL_TRAIL_SIZE = 320 };

/* How a choice has done in the solves so far. Work is in Jacobi iterations. */
typedef struct krill_choice_record {
    double rate;   /* its work for a digit when it last converged, or 0 */
    double regret; /* the work that it might have saved since the latest change of choice */
    double capped_iterations, capped_digits; /* in solves that ended at maxit, since it converged */
    int32_t departures;                      /* how often it was left */
    bool has_failed, lacks_memory;           /* which was why, the last time */
    bool has_new_values;                     /* since then */
} krill_choice_record;

typedef struct krill_plan {
    krill_premises premises;
    int64_t rows;             /* on all ranks */
    int64_t entries;          /* on an average one */
    int32_t count, first, at; /* the second is where its first solve starts */
    krill_choice choices[KRILL_MOST_CHOICES];
    krill_choice_record records[KRILL_MOST_CHOICES];
    /* The choice of complete factors, or -1. It is the last, but its turn comes by its cost, and
     * only once that is foreseen. */
    int32_t exact;
    bool looks_hard; /* so that it may be worth taking at once */
    bool looks_like_structure;
    krill_forecast forecast;
    uint32_t tried;               /* a bit for each choice that has failed in the current call */
    bool has_served;              /* a solve */
    bool is_settled;              /* every choice has stalled, so this one may take its time */
    const char *why;              /* the first was chosen; null if the caller named it */
    char trail[KRILL_TRAIL_SIZE]; /* what came before this one, in the latest call that moved */
} krill_plan;

/* Fills what the premises have from the options. Fields count as a named preconditioner. */
void krill_take_premises(const krill_options *options, int32_t type, krill_premises *premises);

bool krill_same_premises(const krill_premises *a, const krill_premises *b);
bool krill_needs_statistics(const krill_premises *premises);

/* Whether the diagonal has one sign and no zero, but does not dominate. */
bool krill_looks_like_structure(const krill_row_statistics *statistics);

/* The statistics are all zero unless they were needed. */
krill_plan krill_make_plan(const krill_premises *premises, const krill_options *options,
                           int64_t rows, int64_t entries, const krill_row_statistics *statistics);

static inline krill_choice krill_chosen(const krill_plan *plan) {
    return plan->choices[plan->at];
}

/* Whether it starts by splitting the matrix into fields, or would if it were larger. */
static inline bool krill_splits(const krill_plan *plan) {
    return plan->choices[0].precond->purpose == KRILL_FOR_FIELDS;
}

static inline bool krill_same_choice(krill_choice a, krill_choice b) {
    return a.method == b.method && a.precond == b.precond && a.is_robust == b.is_robust;
}

static inline bool krill_retries(const krill_plan *plan, const krill_preconditioner_kind *precond) {
    return precond->retries && plan->premises.retries &&
           (plan->premises.precond || precond->purpose == KRILL_FOR_ELLIPTIC);
}

/* The method that suits a preconditioner, where `method` suits the matrix. */
const krill_method *krill_method_beside(const krill_preconditioner_kind *precond,
                                        const krill_method *method);

#endif
