#include "solvers/precond/amg/distributed.h"
#include "src/distributed/exchange.h"
#include "src/runtime/error.h"

/* The widest range of row sizes whose scales leave single precision room for a cycle. */
static const double WIDEST_SINGLE_RANGE = 0x1p+110;

/* A matrix whose rows were scaled at will is nearer to symmetric once that is undone, and coarse
 * matrices need that. Any other is better off as it is. */
static krill_status choose_row_weights(krill_hierarchy *hierarchy) {
    krill_context *context = hierarchy->context;
    const krill_scaled *matrix = &hierarchy->levels[0].matrix;
    const krill_weigh_asymmetry_args args = {*matrix, {.sums = context->results->sums[0]}};
    context->backend->scale[hierarchy->type].weigh_asymmetry(context->backend, matrix->pattern.rows,
                                                             &args);
    double sums[KRILL_SUMS];
    KRILL_TRY(krill_fetch(context, sums, args.outcome.sums, sizeof sums));
    KRILL_TRY(krill_sum_over_ranks(context, KRILL_SUMS, sums));
    hierarchy->follows_columns = sums[KRILL_BALANCED_COLUMNS] > 0 && !hierarchy->has_modes;
    hierarchy->levels_rows = !hierarchy->follows_columns &&
                             sums[KRILL_LEVELLED_ASYMMETRY] < 0.75 * sums[KRILL_PLAIN_ASYMMETRY];
    return KRILL_SUCCESS;
}

krill_status krill_analyse_finest(krill_hierarchy *hierarchy, bool is_build) {
    krill_context *context = hierarchy->context;
    krill_scaled *matrix = &hierarchy->levels[0].matrix;
    KRILL_TRY(krill_fill_ghost_rows(hierarchy, hierarchy->levels, false));
    const krill_find_sizes_args args = {*matrix, krill_zeroed_maxima(context)};
    context->backend->scale[hierarchy->type].find_sizes(context->backend, matrix->pattern.rows,
                                                        &args);
    krill_maxima found;
    KRILL_TRY(krill_fetch(context, &found, args.maxima, sizeof found));
    KRILL_TRY(krill_max_over_ranks(context, 2, found.slot));
    const double largest = krill_magnitude_noted(found.slot[KRILL_LARGEST_SIZE]);
    const double inverse = krill_magnitude_noted(found.slot[KRILL_LARGEST_INVERSE_SIZE]);
    matrix->factor =
        largest > 0 ? krill_unit_scale(hierarchy->type, sqrt(largest) / sqrt(inverse)) : 1;

    const krill_recipe *recipe = &hierarchy->recipe;
    const bool fits = krill_is_single(hierarchy->type) || largest * inverse <= WIDEST_SINGLE_RANGE;
    if (!fits && recipe->options.hierarchy == KRILL_HIERARCHY_SINGLE)
        return KRILL_FAIL(
            KRILL_ERROR_VALUE,
            "the diagonal ranges from %.1e to %.1e, which is too wide for hierarchy=single",
            1 / inverse, largest);
    if (!is_build) {
        hierarchy->is_outgrown = !fits && krill_is_single(hierarchy->cycle_type);
        return KRILL_SUCCESS;
    }
    const int32_t single = krill_is_complex(hierarchy->type) ? KRILL_COMPLEX64 : KRILL_REAL32;
    const bool is_single = recipe->options.hierarchy == KRILL_AUTO
                               ? fits && !recipe->is_robust
                               : recipe->options.hierarchy == KRILL_HIERARCHY_SINGLE;
    hierarchy->cycle_type = is_single ? single : hierarchy->type;
    return recipe->is_hermitian ? KRILL_SUCCESS : choose_row_weights(hierarchy);
}

krill_status krill_scale_level(const krill_hierarchy *hierarchy, const krill_level *level) {
    krill_context *context = hierarchy->context;
    const krill_scaled *matrix = &level->matrix;
    if (level->transposed) {
        context->backend->scale[hierarchy->type].mirror_rows(
            context->backend, matrix->pattern.rows,
            &(krill_mirror_rows_args){*matrix, level->transposed});
        KRILL_TRY(krill_fill_ghost_rows(hierarchy, level, true));
    }
    const krill_choose_scales_args args = {krill_guide_of(level),
                                           hierarchy->levels_rows && !level->mass, level->mass,
                                           krill_noise(hierarchy->type)};
    context->backend->scale[hierarchy->type].choose_scales(context->backend, matrix->pattern.rows,
                                                           &args);
    if (!level->halo) return KRILL_SUCCESS;
    const size_t size = (size_t)krill_type_size(hierarchy->cycle_type);
    KRILL_TRY(krill_exchange_ghosts(context, level->halo, size, matrix->in.data));
    return krill_exchange_ghosts(context, level->halo, size, matrix->out.data);
}
