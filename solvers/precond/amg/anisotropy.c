/* What a sample of a level's rows says of its anisotropy. */
#include "solvers/precond/amg/hierarchy.h"
#include "src/runtime/error.h"

enum { SAMPLE = 1024 };

/* Where ordinary aggregates would do too, lines pay if they take away this share of the rows. */
static const double GAIN_THAT_PAYS = 0.5;

/* Up to this share of the rows may be at a cut. Uniting those lines would cost what it gains,
 * unless nothing else would work. */
static const double FEW_CUTS = 0.0005;

/* Quadratic and badly shaped elements put up to a third of this share on lines by chance. */
static const double CLEAR_SHARE = 0.15;

static krill_status share_of_each_kind(const krill_hierarchy *hierarchy, const krill_level *level,
                                       double shares[KRILL_LINE_KINDS]) {
    krill_context *context = hierarchy->context;
    const krill_csr *pattern = &level->matrix.pattern;
    const int64_t count = pattern->rows > 0 ? SAMPLE : 0;
    const krill_sample_lines_args args = {krill_guide_of(level), krill_team_bits_of(pattern),
                                          krill_longest_ordinary_row(level),
                                          krill_borrow(context, SAMPLE, sizeof *args.kinds)};
    if (!args.kinds) return KRILL_ERROR_MEMORY;
    context->backend->line_values[hierarchy->type].sample_lines(context->backend, count, &args);
    uint8_t kinds[SAMPLE];
    if (count > 0) KRILL_TRY(krill_fetch(context, kinds, args.kinds, sizeof kinds));
    krill_give_back(context, args.kinds);
    const double share = (double)pattern->rows / SAMPLE / (double)level->rows_in_all;
    for (int64_t i = 0; i < count; i++) shares[kinds[i]] += share;
    return krill_sum_over_ranks(context, KRILL_LINE_KINDS, shares);
}

/* Lines are no cure where many misleading rows are on none. Small aggregates are, which can follow
 * any direction. */
krill_status krill_sample_anisotropy(krill_hierarchy *hierarchy, krill_level *level) {
    double shares[KRILL_LINE_KINDS] = {0};
    KRILL_TRY(share_of_each_kind(hierarchy, level, shares));
    double cut = 0;
    for (int32_t kind = 0; kind < KRILL_CUT; kind++) {
        cut += shares[KRILL_CUT + kind];
        shares[kind] += shares[KRILL_CUT + kind];
    }
    const double hidden = shares[KRILL_ON_LINE + KRILL_MISLEADING + KRILL_HIDING];
    const double along = hidden + shares[KRILL_ON_LINE + KRILL_MISLEADING];
    const double across = shares[KRILL_MISLEADING] + shares[KRILL_MISLEADING + KRILL_HIDING];
    const bool is_aligned = along > 3 * across;
    if (along > CLEAR_SHARE && !is_aligned) hierarchy->is_skew = true;
    level->has_cut_lines = cut > FEW_CUTS;
    if ((is_aligned ? along : hidden) > KRILL_LEAST_LINE_GAIN)
        level->line_gain = KRILL_LEAST_LINE_GAIN;
    else if (shares[KRILL_ON_LINE] > GAIN_THAT_PAYS)
        level->line_gain = GAIN_THAT_PAYS;
    return KRILL_SUCCESS;
}
