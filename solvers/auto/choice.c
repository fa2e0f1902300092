#include "solvers/auto/choice.h"

#include "src/runtime/log.h"

#include <stdio.h>
#include <string.h>

/* The descriptors' costs are for this many rows. */
enum { LARGE = 20000 };

/* Elliptic rows of a matrix that is also nearly dominant. Below the first, Jacobi has finished
 * before ILU is set up. Below the second, which is also where a GPU starts to pay, the same holds
 * of ILU and multigrid. */
enum { FEWEST_FOR_ILU = 256, FEWEST_FOR_MULTIGRID = 5000 };

/* ILU may need so many iterations on a mesh of that size. */
enum { AMPLE_MAXIT = 500 };

typedef const krill_preconditioner_kind *precond_kind;

/* The most that is spent on a choice before it is first judged. */
static const double PROBATION = 500;

void krill_take_premises(const krill_options *options, int32_t type, krill_premises *premises) {
    premises->method = krill_method_at(options->method);
    premises->precond = krill_precond_at(options->precond);
    precond_kind kind =
        premises->precond ? premises->precond : krill_precond_for(KRILL_FOR_ELLIPTIC);
    premises->retries = kind->retries && kind->retries(options, type);
    premises->varies = kind->varies && kind->varies(options);
}

bool krill_same_premises(const krill_premises *a, const krill_premises *b) {
    return a->method == b->method && a->precond == b->precond && a->has_matrix == b->has_matrix &&
           a->has_callback == b->has_callback && a->has_modes == b->has_modes &&
           a->is_hermitian == b->is_hermitian && a->has_full_diagonal == b->has_full_diagonal &&
           a->has_both_signs == b->has_both_signs && a->retries == b->retries &&
           a->varies == b->varies;
}

bool krill_needs_statistics(const krill_premises *premises) {
    return !premises->precond && premises->has_matrix && !premises->has_callback;
}

static bool same_choice(krill_choice a, krill_choice b) {
    return a.method == b.method && a.precond == b.precond && a.is_robust == b.is_robust;
}

/* A method that the caller named takes the place of `method`. */
static void add(krill_plan *plan, const krill_method *method, precond_kind precond,
                bool is_robust) {
    if (precond->varies && plan->premises.varies)
        method = krill_method_for(KRILL_FOR_ANY_PRECONDITIONER);
    const krill_choice choice = {plan->premises.method ? plan->premises.method : method, precond,
                                 is_robust};
    for (int32_t at = 0; at < plan->count; at++)
        if (same_choice(plan->choices[at], choice)) return;
    plan->choices[plan->count++] = choice;
}

static bool retries(const krill_plan *plan, precond_kind precond) {
    return precond->retries && plan->premises.retries;
}

static const krill_method *method_beside(precond_kind precond, const krill_method *method) {
    return precond->purpose == KRILL_FOR_HARD && !method->needs_hermitian
               ? krill_method_for(KRILL_FOR_ANY_PRECONDITIONER)
               : method;
}

/* The usual form, and the robust one if that is to follow at once. */
static void add_forms(krill_plan *plan, const krill_method *method, precond_kind precond) {
    add(plan, method_beside(precond, method), precond, false);
    if (retries(plan, precond)) add(plan, method, precond, true);
}

static void plan_methods(krill_plan *plan, const krill_method *method, precond_kind precond) {
    add_forms(plan, method, precond);
    add(plan, krill_method_for(KRILL_FOR_ANY_PRECONDITIONER), precond, retries(plan, precond));
    if (precond->purpose == KRILL_FOR_HARD)
        add(plan, krill_method_for(KRILL_FOR_ANY_MATRIX), precond, false);

    if (plan->premises.method) return;
    if (precond->varies && plan->premises.varies)
        plan->why = "the preconditioner varies";
    else if (!plan->premises.has_matrix)
        plan->why = "a product shows no symmetry";
    else if (!plan->premises.is_hermitian)
        plan->why = "the matrix is unsymmetric";
    else
        plan->why =
            method->needs_hermitian ? "the matrix equals its adjoint" : "the diagonal has a zero";
}

static bool looks_indefinite(const krill_row_statistics *statistics) {
    return statistics->hollow > 0 ||
           (statistics->negative > 0 && statistics->negative < statistics->coupled);
}

static bool looks_dominant(const krill_row_statistics *statistics) {
    return 10 * statistics->undominated <= statistics->coupled;
}

bool krill_looks_like_structure(const krill_row_statistics *statistics) {
    return !looks_indefinite(statistics) && !looks_dominant(statistics);
}

/* Adds the first choice, and says why. */
static const char *plan_start(krill_plan *plan, const krill_options *options,
                              const krill_method *method, const krill_row_statistics *statistics,
                              bool is_elliptic) {
    const krill_premises *premises = &plan->premises;
    const bool is_dominant = looks_dominant(statistics);
    const double elliptic_rows = is_elliptic ? statistics->balanced : 0;
    const bool is_large = elliptic_rows >= (is_dominant ? FEWEST_FOR_MULTIGRID : LARGE);
    /* A weak preconditioner's small steps would also pass dxtol too early. */
    const bool needs_long_steps = options->maxit < AMPLE_MAXIT || options->dxtol > 0;
    if (premises->has_modes || is_large || (needs_long_steps && elliptic_rows >= FEWEST_FOR_ILU)) {
        add_forms(plan, method, krill_precond_for(KRILL_FOR_ELLIPTIC));
        if (premises->has_modes) return "near-null vectors, coordinates or nodes were given";
        return is_large ? "the matrix is large and elliptic"
                        : "the matrix is elliptic, and maxit or dxtol calls for few iterations";
    }
    if (is_dominant && elliptic_rows >= FEWEST_FOR_ILU) {
        add_forms(plan, method, krill_precond_for(KRILL_FOR_GENERAL));
        return "the matrix is elliptic but small";
    }
    if (premises->has_full_diagonal && (is_dominant || method->needs_hermitian)) {
        add_forms(plan, method, krill_precond_for(KRILL_FOR_DOMINANT));
        if (is_elliptic) return "the matrix is elliptic but small";
        return is_dominant ? "the diagonal dominates" : "the matrix looks definite";
    }
    if (premises->is_hermitian && !premises->has_full_diagonal) {
        add_forms(plan, krill_method_for(KRILL_FOR_DEFINITE),
                  krill_precond_for(KRILL_FOR_NO_DIAGONAL));
        return "the matrix equals its adjoint, but the diagonal has a zero";
    }
    add_forms(plan, method, krill_precond_for(KRILL_FOR_GENERAL));
    return premises->has_full_diagonal ? "the diagonal does not dominate"
                                       : "the diagonal has a zero";
}

static void plan_factorizations(krill_plan *plan, const krill_method *method) {
    precond_kind general = krill_precond_for(KRILL_FOR_GENERAL),
                 hard = krill_precond_for(KRILL_FOR_HARD);
    const krill_method *safest = krill_method_for(KRILL_FOR_ANY_PRECONDITIONER);
    add_forms(plan, method, general);
    if (hard->most_entries == 0 || plan->entries <= hard->most_entries) {
        add_forms(plan, method, hard);
        add(plan, safest, hard, true);
        add(plan, krill_method_for(KRILL_FOR_ANY_MATRIX), hard, true);
    } else {
        add(plan, method, general, true);
        add(plan, safest, general, true);
    }
}

static void plan_preconditioners(krill_plan *plan, const krill_options *options,
                                 const krill_method *method,
                                 const krill_row_statistics *statistics) {
    const krill_premises *premises = &plan->premises;
    const krill_method *named = premises->method;
    precond_kind plain =
        krill_precond_for(premises->has_full_diagonal ? KRILL_FOR_DOMINANT : KRILL_FOR_NO_DIAGONAL);
    const bool has_one_sign = !looks_indefinite(statistics);
    if (named && named->needs_hermitian &&
        (!premises->is_hermitian || (named->bears_both_signs && !has_one_sign))) {
        add_forms(plan, method, plain);
        plan->why = premises->is_hermitian
                        ? "nothing stronger would be definite"
                        : "nothing stronger suits that method on an unsymmetric matrix";
        return;
    }
    const bool is_elliptic =
        has_one_sign && statistics->balanced > 0 && 4 * statistics->balanced >= statistics->coupled;
    plan->why = plan_start(plan, options, method, statistics, is_elliptic);

    /* A matrix may be elliptic under some scaling, or become so in an update. Multigrid is slow on
     * a small structure with no coordinates, so there it comes late. */
    precond_kind elliptic = krill_precond_for(KRILL_FOR_ELLIPTIC);
    const bool may_be_elliptic =
        is_elliptic || (has_one_sign && plan->choices[0].precond->purpose == KRILL_FOR_DOMINANT);
    if (may_be_elliptic && (plan->rows >= LARGE || looks_dominant(statistics)))
        add_forms(plan, method, elliptic);
    plan_factorizations(plan, method);
    if (is_elliptic) add_forms(plan, method, elliptic);
    add_forms(plan, method, plain);
}

krill_plan krill_make_plan(const krill_premises *premises, const krill_options *options,
                           int64_t rows, int64_t entries, const krill_row_statistics *statistics) {
    krill_plan plan = {.premises = *premises, .rows = rows, .entries = entries};
    precond_kind named = premises->precond;
    const bool passes_for_definite =
        premises->is_hermitian && ((named && named->purpose == KRILL_FOR_NO_DIAGONAL) ||
                                   (premises->has_full_diagonal && !looks_indefinite(statistics)));
    const krill_method *method =
        krill_method_for(passes_for_definite ? KRILL_FOR_DEFINITE : KRILL_FOR_ANY_MATRIX);
    if (krill_needs_statistics(premises))
        plan_preconditioners(&plan, options, method, statistics);
    else
        plan_methods(&plan, method,
                     named ? named
                           : krill_precond_for(premises->has_callback ? KRILL_FOR_CALLBACK
                                                                      : KRILL_FOR_NO_DIAGONAL));
    return plan;
}

void krill_note_new_values(krill_plan *plan) {
    for (int32_t at = 0; at < plan->count; at++) plan->records[at].has_new_values = true;
}

/* The search goes round, since a solve may start from where an earlier one arrived. */
static int32_t untried_after(const krill_plan *plan, int32_t at) {
    for (at = (at + 1) % plan->count; at != plan->at; at = (at + 1) % plan->count)
        if (!(plan->tried >> (uint32_t)at & 1U)) return at;
    return -1;
}

int32_t krill_next_choice(const krill_plan *plan) {
    return untried_after(plan, plan->at);
}

int32_t krill_fallback_choice(const krill_plan *plan, krill_status failure) {
    const krill_choice failed = krill_chosen(plan);
    if (failure == KRILL_ERROR_DEVICE) return -1;
    for (int32_t at = krill_next_choice(plan); at >= 0; at = untried_after(plan, at)) {
        const krill_choice next = plan->choices[at];
        if (failure == KRILL_ERROR_MEMORY
                ? next.precond->costs.iteration < failed.precond->costs.iteration
                : next.precond != failed.precond || next.is_robust > failed.is_robust)
            return at;
    }
    return -1;
}

bool krill_give_up_definite(krill_plan *plan, bool was_only_slow) {
    const krill_choice failed = krill_chosen(plan);
    if (plan->premises.method || !krill_needs_definite(failed.method) ||
        (retries(plan, failed.precond) && !failed.is_robust))
        return false;
    for (krill_choice *c = plan->choices; c < plan->choices + plan->count; c++)
        if (krill_needs_definite(c->method) && !(was_only_slow && krill_is_plain_definite(*c)))
            c->method = method_beside(c->precond, krill_method_for(KRILL_FOR_ANY_MATRIX));
    if (krill_chosen(plan).method == failed.method) return false;
    plan->tried &= ~(1U << (uint32_t)plan->at);
    return true;
}

bool krill_awaits_robust_form(const krill_plan *plan) {
    const krill_choice now = krill_chosen(plan);
    const int32_t at = krill_next_choice(plan);
    return now.precond->needs_robust_form && !now.is_robust && at == plan->at + 1 &&
           same_choice(plan->choices[at], (krill_choice){now.method, now.precond, true});
}

void krill_pass_over_robust_form(krill_plan *plan) {
    if (!plan->tried) plan->trail[0] = '\0';
    plan->tried |= 1U << (uint32_t)(plan->at + 1);
}

void krill_note_failure(krill_plan *plan, const krill_options *options, const char *fate) {
    const krill_choice failed = krill_chosen(plan);
    char words[KRILL_TRAIL_SIZE];
    (void)snprintf(words, sizeof words, "%s with %s%s %s", failed.method->name,
                   failed.is_robust ? "robust " : "", failed.precond->name, fate);
    krill_log(&options->common, KRILL_LOG_SUMMARY, "auto: %s", words);
    const size_t used = strlen(plan->trail);
    if (snprintf(plan->trail + used, sizeof plan->trail - used, "%s%s", used ? ", " : "", words) >=
        (int)(sizeof plan->trail - used))
        memcpy(plan->trail + sizeof plan->trail - sizeof "...", "...", sizeof "...");
    for (int32_t at = 0; at < plan->count; at++) {
        if (same_choice(plan->choices[at], failed)) plan->tried |= 1U << (uint32_t)at;
        plan->records[at].regret = 0;
    }
    krill_choice_record *record = &plan->records[plan->at];
    record->departures += record->departures < INT32_MAX;
    record->has_failed = true;
    record->has_new_values = false;
}

void krill_note_unusable(krill_plan *plan, const krill_options *options, krill_status status) {
    char fate[KRILL_TRAIL_SIZE / 2] = "ran out of memory";
    if (status != KRILL_ERROR_MEMORY)
        (void)snprintf(fate, sizeof fate, "could not be built (%.120s)", krill_message());
    if (!plan->tried) plan->trail[0] = '\0';
    krill_note_failure(plan, options, fate);
    plan->records[plan->at].rate = 0;
    plan->records[plan->at].lacks_memory = status == KRILL_ERROR_MEMORY;
}

/* With the width of the mesh. One that scales has fixed costs instead, which a small matrix feels.
 */
static double growth(const krill_plan *plan, precond_kind precond) {
    const double width = cbrt((double)plan->rows / LARGE);
    return fmax(1, precond->is_scalable ? 1 / fmax(width, 0.5) : width);
}

double krill_cost_of_solve(const krill_plan *plan, precond_kind precond) {
    return precond->costs.solve * growth(plan, precond);
}

int64_t krill_patience(const krill_plan *plan) {
    const int32_t at = krill_next_choice(plan);
    if (at < plan->at) return INT64_MAX;
    const krill_choice now = krill_chosen(plan), next = plan->choices[at];
    const krill_precond_costs *costs = &next.precond->costs;
    const bool is_stronger = next.is_robust && costs->robust_solve > 0;
    const bool was_passed_over = now.precond->needs_robust_form && at > plan->at + 1;
    if (costs->solve == 0 ||
        (next.precond == now.precond &&
         (next.is_robust == now.is_robust || costs->robust_solve == 0 || was_passed_over)))
        return INT64_MAX;
    const double cost =
        (is_stronger ? costs->robust_solve : costs->solve) * growth(plan, next.precond);
    if (!now.precond->is_scalable) return (int64_t)(cost / now.precond->costs.iteration);

    /* One that scales is given up no sooner for another than for its own robust form. CG's residual
     * first rises on a solid that bends, which makes its early pace about half of what follows. */
    const double forbearance =
        krill_needs_definite(now.method) && next.precond != now.precond ? 2 : 1;
    return (int64_t)(forbearance * fmax(cost, now.precond->costs.robust_solve) /
                     now.precond->costs.iteration);
}

int64_t krill_probation(const krill_plan *plan) {
    precond_kind precond = krill_chosen(plan).precond;
    return (int64_t)(PROBATION * growth(plan, precond) / precond->costs.iteration);
}

void krill_explain_plan(const krill_plan *plan, bool has_arrived, char *text, size_t size) {
    text[0] = '\0';
    if (plan->trail[0])
        (void)snprintf(text, size, "; auto %s %s",
                       has_arrived ? "came to this after" : "gave up after", plan->trail);
    else if (plan->why)
        (void)snprintf(text, size, "; auto chose this as %s", plan->why);
}
