#include "solvers/auto/plan.h"

/* Elliptic rows of a matrix that is no structure. Below the first, Jacobi has finished
 * before ILU is set up. Below the second, which is also where a GPU starts to pay, the same holds
 * of ILU and multigrid. */
enum { FEWEST_FOR_ILU = 256, FEWEST_FOR_MULTIGRID = 5000 };

/* Up to here ILUT starts with its robust form, which may be the complete factors. */
enum { ENTRIES_THAT_ARE_FEW = 2000000 };

/* ILU may need so many iterations on a mesh of that size. */
enum { AMPLE_MAXIT = 500 };

typedef const krill_preconditioner_kind *precond_kind;

void krill_take_premises(const krill_options *options, int32_t type, krill_premises *premises) {
    premises->method = krill_method_at(options->method);
    premises->precond = krill_precond_at(options->precond);
    if (!premises->precond && premises->has_fields && premises->has_matrix &&
        !premises->has_callback)
        premises->precond = krill_precond_for(KRILL_FOR_FIELDS);
    precond_kind kind =
        premises->precond ? premises->precond : krill_precond_for(KRILL_FOR_ELLIPTIC);
    premises->factor_memory = options->factor_memory;
    premises->retries = kind->retries && kind->retries(options, type);
    premises->varies = kind->varies && kind->varies(options);
}

bool krill_same_premises(const krill_premises *a, const krill_premises *b) {
    return a->method == b->method && a->precond == b->precond && a->has_matrix == b->has_matrix &&
           a->has_callback == b->has_callback && a->has_modes == b->has_modes &&
           a->is_hermitian == b->is_hermitian && a->has_full_diagonal == b->has_full_diagonal &&
           a->has_both_signs == b->has_both_signs && a->retries == b->retries &&
           a->varies == b->varies && a->factor_memory == b->factor_memory;
}

bool krill_needs_statistics(const krill_premises *premises) {
    return !premises->precond && premises->has_matrix && !premises->has_callback;
}

/* A method that the caller named takes the place of `method`. */
static void add(krill_plan *plan, const krill_method *method, precond_kind precond,
                bool is_robust) {
    if (precond->varies && plan->premises.varies)
        method = krill_method_for(KRILL_FOR_ANY_PRECONDITIONER);
    const krill_choice choice = {plan->premises.method ? plan->premises.method : method, precond,
                                 is_robust};
    for (int32_t at = 0; at < plan->count; at++)
        if (krill_same_choice(plan->choices[at], choice)) return;
    plan->choices[plan->count++] = choice;
}

const krill_method *krill_method_beside(precond_kind precond, const krill_method *method) {
    return precond->purpose == KRILL_FOR_FIELDS ||
                   (precond->purpose == KRILL_FOR_HARD && !method->needs_hermitian)
               ? krill_method_for(KRILL_FOR_ANY_PRECONDITIONER)
               : method;
}

/* The usual form, and the robust one if that is to follow at once. */
static void add_forms(krill_plan *plan, const krill_method *method, precond_kind precond) {
    add(plan, krill_method_beside(precond, method), precond, false);
    if (krill_retries(plan, precond))
        add(plan, krill_method_beside(precond, method), precond, true);
}

static void plan_methods(krill_plan *plan, const krill_options *options, const krill_method *method,
                         precond_kind precond) {
    add_forms(plan, method, precond);
    add(plan, krill_method_for(KRILL_FOR_ANY_PRECONDITIONER), precond,
        krill_retries(plan, precond));
    if (precond->purpose == KRILL_FOR_HARD)
        add(plan, krill_method_for(KRILL_FOR_ANY_MATRIX), precond, krill_retries(plan, precond));

    if (precond->purpose == KRILL_FOR_FIELDS && options->precond == KRILL_AUTO) {
        plan->why = "fields were given";
        return;
    }
    if (plan->premises.method) return;
    if (precond->purpose == KRILL_FOR_FIELDS)
        plan->why = "a split is unsymmetric";
    else if (precond->varies && plan->premises.varies)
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

/* The rows whose diagonal is zero, or has the rarer sign, are at most half. With both signs it must
 * be Hermitian, since anything else may have had its rows negated at will. */
static bool looks_like_saddle(const krill_premises *premises,
                              const krill_row_statistics *statistics) {
    const double signed_rows = statistics->coupled - statistics->hollow;
    const double rarer = fmin(statistics->negative, signed_rows - statistics->negative);
    return premises->has_full_diagonal
               ? premises->is_hermitian && rarer > 0 && 5 * rarer < 2 * signed_rows
               : rarer == 0 && signed_rows > 0 && statistics->hollow <= signed_rows;
}

/* Adds the first choice, and says why. */
static const char *plan_start(krill_plan *plan, const krill_options *options,
                              const krill_method *method, const krill_row_statistics *statistics,
                              bool is_elliptic) {
    const krill_premises *premises = &plan->premises;
    const bool is_dominant = looks_dominant(statistics);
    const double elliptic_rows = is_elliptic ? statistics->balanced : 0;
    const bool is_scalar =
        statistics->nodes.size <= 1 && 4 * elliptic_rows >= 3 * statistics->coupled;
    const bool is_large =
        elliptic_rows >= (is_dominant || is_scalar ? FEWEST_FOR_MULTIGRID : KRILL_LARGE);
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
        add(plan, krill_method_beside(hard, method), hard, plan->entries <= ENTRIES_THAT_ARE_FEW);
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
    const bool is_saddle = plan->rows >= FEWEST_FOR_ILU && looks_like_saddle(premises, statistics);
    if (is_saddle) add_forms(plan, method, krill_precond_for(KRILL_FOR_FIELDS));
    plan->why = plan_start(plan, options, method, statistics, is_elliptic);
    if (is_saddle) plan->why = "the matrix looks like a saddle point";
    plan->looks_like_structure = premises->is_hermitian && krill_looks_like_structure(statistics);
    plan->looks_hard =
        is_saddle || !premises->has_full_diagonal ||
        (plan->looks_like_structure && (premises->has_modes || statistics->nodes.size > 1));

    /* A matrix may be elliptic under some scaling, or become so in an update. Multigrid is slow on
     * a small structure with no coordinates, so there it comes late. */
    precond_kind elliptic = krill_precond_for(KRILL_FOR_ELLIPTIC);
    const bool may_be_elliptic =
        is_elliptic || (has_one_sign && plan->choices[0].precond->purpose == KRILL_FOR_DOMINANT);
    if (may_be_elliptic && (plan->rows >= KRILL_LARGE || looks_dominant(statistics)))
        add_forms(plan, method, elliptic);
    plan_factorizations(plan, method);
    if (is_elliptic) add_forms(plan, method, elliptic);
    add_forms(plan, method, plain);
    if (premises->factor_memory == 0) return;
    plan->exact = plan->count;
    add_forms(plan, method, krill_precond_for(KRILL_FOR_EXACT));
}

krill_plan krill_make_plan(const krill_premises *premises, const krill_options *options,
                           int64_t rows, int64_t entries, const krill_row_statistics *statistics) {
    krill_plan plan = {.premises = *premises, .rows = rows, .entries = entries, .exact = -1};
    precond_kind named = premises->precond;
    const bool passes_for_definite =
        premises->is_hermitian && ((named && named->purpose == KRILL_FOR_NO_DIAGONAL) ||
                                   (premises->has_full_diagonal && !looks_indefinite(statistics)));
    const krill_method *method =
        krill_method_for(passes_for_definite ? KRILL_FOR_DEFINITE : KRILL_FOR_ANY_MATRIX);
    if (krill_needs_statistics(premises))
        plan_preconditioners(&plan, options, method, statistics);
    else
        plan_methods(&plan, options, method,
                     named ? named
                           : krill_precond_for(premises->has_callback ? KRILL_FOR_CALLBACK
                                                                      : KRILL_FOR_NO_DIAGONAL));
    return plan;
}
