/* The way through a plan: what its choices cost, which comes next, and when. */
#ifndef KRILL_SOLVERS_AUTO_CHOICE_H
#define KRILL_SOLVERS_AUTO_CHOICE_H

#include "solvers/auto/plan.h"

void krill_note_new_values(krill_plan *plan);

/* Each gives the number of a choice that has not been tried, or -1: the next, and the next that
 * may do better if the current one cannot be built. */
int32_t krill_next_choice(const krill_plan *plan);
int32_t krill_fallback_choice(const krill_plan *plan, krill_status failure);

/* The next, if the exact one is left out. */
int32_t krill_next_iterative_choice(const krill_plan *plan);

/* Whether the exact choice may be worth taking, so that it is time to foresee its cost: before the
 * first solve, when the current choice seems slow or is to be left, and between solves. */
typedef enum krill_occasion {
    KRILL_AT_START,
    KRILL_WHEN_SLOW,
    KRILL_AT_CHANGE,
    KRILL_AT_REVIEW
} krill_occasion;
bool krill_needs_forecast(const krill_plan *plan, krill_occasion occasion);

/* The cost past which a rough forecast will do for now. */
double krill_bound_on_forecast(const krill_plan *plan, krill_occasion occasion);

/* For a plan with an exact choice. One that no solve has used may then start with that. */
void krill_take_forecast(krill_plan *plan, const krill_options *options,
                         const krill_forecast *forecast);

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

const krill_precond_costs *krill_costs_of(const krill_plan *plan,
                                          const krill_preconditioner_kind *precond);

/* Of a set-up and a solve that suits it, in Jacobi iterations. */
double krill_cost_of_solve(const krill_plan *plan, const krill_preconditioner_kind *precond);

/* The iterations that the current choice may still need before the one `at` is the cheaper way, or
 * INT64_MAX if that is no stronger; and how many to run before judging that. */
int64_t krill_patience(const krill_plan *plan, int32_t at);
int64_t krill_probation(const krill_plan *plan);

/* What the report should add. Unless it `has_arrived`, the trail ends with the last that ran. */
void krill_explain_plan(const krill_plan *plan, bool has_arrived, char *text, size_t size);

#endif
