/* What `auto` decides: the pairings of method and preconditioner to try, in order. It uses only
 * what is the same on every back end and rank. */
#ifndef KRILL_SOLVERS_AUTO_CHOICE_H
#define KRILL_SOLVERS_AUTO_CHOICE_H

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
    bool has_matrix, has_callback, has_modes;
    bool is_hermitian, has_full_diagonal, has_both_signs;
    bool retries, varies; /* as the descriptors that have such functions say */
} krill_premises;

enum { KRILL_MOST_CHOICES = 10, KRILL_TRAIL_SIZE = 320 };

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
    int64_t rows;    /* on all ranks */
    int64_t entries; /* on an average one */
    int32_t count, at;
    krill_choice choices[KRILL_MOST_CHOICES];
    krill_choice_record records[KRILL_MOST_CHOICES];
    uint32_t tried;               /* a bit for each choice that has failed in the current call */
    bool has_served;              /* a solve */
    bool is_settled;              /* every choice has stalled, so this one may take its time */
    const char *why;              /* the first was chosen; null if the caller named it */
    char trail[KRILL_TRAIL_SIZE]; /* what came before this one, in the latest call that moved */
} krill_plan;

/* Fills what the premises have from the options alone. */
void krill_take_premises(const krill_options *options, int32_t type, krill_premises *premises);

bool krill_same_premises(const krill_premises *a, const krill_premises *b);
bool krill_needs_statistics(const krill_premises *premises);

/* Whether the diagonal has one sign and no zero, but does not dominate. */
bool krill_looks_like_structure(const krill_row_statistics *statistics);

/* The statistics are all zero unless they were needed. */
krill_plan krill_make_plan(const krill_premises *premises, const krill_options *options,
                           int64_t rows, int64_t entries, const krill_row_statistics *statistics);

void krill_note_new_values(krill_plan *plan);

static inline krill_choice krill_chosen(const krill_plan *plan) {
    return plan->choices[plan->at];
}

/* Each gives the number of a choice that has not been tried, or -1: the next, and the next that
 * may do better if the current one cannot be built. */
int32_t krill_next_choice(const krill_plan *plan);
int32_t krill_fallback_choice(const krill_plan *plan, krill_status failure);

/* For a matrix that has proved indefinite: replaces the methods that need a definite one, unless
 * the caller named the method or the preconditioner may be to blame. A plain choice stays if it was
 * only slow. Returns whether the current choice has changed, and is to be tried again. */
bool krill_give_up_definite(krill_plan *plan, bool was_only_slow);

/* Whether the next choice is the robust form of this one, and its descriptor can tell if that would
 * help. If it would not, the second function takes it out of the current call. */
bool krill_awaits_robust_form(const krill_plan *plan);
void krill_pass_over_robust_form(krill_plan *plan);

/* Adds the current choice to the trail, with what became of it, and marks it as tried. */
void krill_note_failure(krill_plan *plan, const krill_options *options, const char *fate);

/* The same, after a failure of that status to build or to run it. */
void krill_note_unusable(krill_plan *plan, const krill_options *options, krill_status status);

/* Of a set-up and a solve that suits it, in Jacobi iterations. */
double krill_cost_of_solve(const krill_plan *plan, const krill_preconditioner_kind *precond);

/* The iterations that the current choice may still need before the next is the cheaper way, or
 * INT64_MAX if the next is no stronger; and how many to run before judging that. */
int64_t krill_patience(const krill_plan *plan);
int64_t krill_probation(const krill_plan *plan);

/* What the report should add. Unless it `has_arrived`, the trail ends with the last that ran. */
void krill_explain_plan(const krill_plan *plan, bool has_arrived, char *text, size_t size);

#endif
