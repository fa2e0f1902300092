/* Energy minimization: further steps that improve a smoothed P within its pattern. One Jacobi step
 * leaves much to gain where rows have large entries of the diagonal's sign, and on coarse levels,
 * where a row of P must drop many aggregates. */
#include "solvers/precond/amg/distributed.h"
#include "src/distributed/ranks.h"
#include "src/runtime/error.h"

/* The weight of a step, times the largest eigenvalue. */
static const double DESCENT = 2;

/* On the finest level a step costs about half an iteration, and saves as much from this share of
 * undominated rows. */
static const double SHARE_THAT_PAYS = 0.25;

enum { SAMPLE = 1024 };

static krill_status is_undominated(const krill_hierarchy *hierarchy, const krill_level *level,
                                   bool *is) {
    krill_context *context = hierarchy->context;
    const krill_sample_dominance_args args = {
        level->matrix, level->down.prolongator, {.sums = context->results->sums[0]}};
    context->backend->prolong[hierarchy->type].sample_dominance(
        context->backend, level->matrix.pattern.rows > 0 ? SAMPLE : 0, &args);
    krill_results totals;
    KRILL_TRY(krill_fetch_totals(context, 2, 0, &totals));
    *is = totals.sums[0][1] > SHARE_THAT_PAYS * totals.sums[0][0];
    return KRILL_SUCCESS;
}

/* The second level is still large enough for a second step to cost what it gains. */
krill_status krill_plan_energy_steps(const krill_hierarchy *hierarchy, krill_level *level,
                                     bool is_named) {
    enum { FEW = 1, USUAL = 2, MANY = 4 };
    int32_t *steps = &level->down.energy_steps;
    if (!level->matrix.is_hermitian || hierarchy->has_modes) return KRILL_SUCCESS;
    if (is_named || hierarchy->is_skew) {
        *steps = MANY;
    } else if (level->depth > 0) {
        *steps = level->depth == 1 ? FEW : USUAL;
    } else {
        bool pays = false;
        KRILL_TRY(is_undominated(hierarchy, level, &pays));
        *steps = pays ? USUAL : 0;
    }
    return KRILL_SUCCESS;
}

krill_status krill_minimize_energy(const krill_hierarchy *hierarchy, const krill_level *level,
                                   double largest, void *const arrays[2]) {
    krill_backend *backend = hierarchy->context->backend;
    const krill_csr *pattern = &level->matrix.pattern;
    for (int32_t left = level->down.energy_steps; left > 0; left--) {
        KRILL_TRY(krill_extend_values(hierarchy, level, arrays[left % 2]));
        const krill_minimize_energy_args args = {
            level->matrix,       level->down.prolongator.place,
            level->down.p.all,   krill_small_team_bits_of(pattern),
            DESCENT / largest,   arrays[left % 2],
            arrays[1 - left % 2]};
        backend->prolong[hierarchy->type].minimize_energy(
            backend, args.pattern.entries > 0 ? pattern->rows : 0, &args);
    }
    return KRILL_SUCCESS;
}
