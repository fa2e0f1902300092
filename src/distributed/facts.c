#include "src/distributed/facts.h"

#include "src/distributed/numbering.h"
#include "src/runtime/error.h"
#include "src/runtime/scan.h"

/* This rank's share of the totals that hash_offdiag describes. */
static krill_status hash_offdiag(krill_context *context, const krill_distributed_matrix *matrix,
                                 const void *values, uint64_t *prints) {
    const krill_offdiag *offdiag = &matrix->offdiag;
    if (offdiag->block.rows == 0) return KRILL_SUCCESS;
    const int64_t count = KRILL_PRINTS * offdiag->block.rows;
    const krill_hash_offdiag_args args = {offdiag->block, values, krill_numbering_of(&matrix->halo),
                                          krill_borrow(context, count, sizeof *prints)};
    if (!args.prints) return KRILL_ERROR_MEMORY;
    context->backend->offdiag_values[matrix->square.type].hash_offdiag(context->backend,
                                                                       offdiag->block.rows, &args);
    KRILL_TRY(krill_run_scan(context, KRILL_INT64, count, true, args.prints, args.prints));
    for (int32_t p = 0; p < KRILL_PRINTS; p++)
        KRILL_TRY(krill_fetch(context, &prints[p], args.prints + (p + 1) * offdiag->block.rows - 1,
                              sizeof *prints));
    for (int32_t p = KRILL_PRINTS - 1; p > 0; p--) prints[p] -= prints[p - 1];
    krill_give_back(context, args.prints);
    return KRILL_SUCCESS;
}

/* The root mean square of the relative gaps between the transposed entries of `entries` entries, as
 * the walk of their weighted sum suggests it. */
static double asymmetry_of(const uint64_t *prints, double entries) {
    if (prints[KRILL_OF_VALUES] == 0) return 0;
    const double gaps = ldexp((double)(int64_t)prints[KRILL_HIGH_GAPS], 32) +
                        (double)(int64_t)prints[KRILL_LOW_GAPS];
    const double last_places = fabs(ldexp(gaps, -KRILL_GAP_WEIGHT_BITS)) / sqrt(entries);
    return fmin(1, fmax(1, last_places) * 0x1p-52);
}

/* As note_first has it. */
static int64_t noted(bool is_found, int64_t position) {
    return is_found ? INT64_MAX - position : 0;
}

/* Of the first bad value, whose row the facts have already. */
static krill_status find_bad_column(krill_context *context, const krill_halo *halo, bool is_here,
                                    krill_value_facts *facts) {
    const int64_t ghost = facts->bad_column - halo->partition.count;
    facts->bad_column = is_here ? halo->partition.first + facts->bad_column : -1;
    if (is_here && ghost >= 0)
        KRILL_TRY(
            krill_fetch(context, &facts->bad_column, halo->ghost_numbers + ghost, sizeof(int64_t)));
    return krill_max_over_ranks(context, 1, &facts->bad_column);
}

krill_status krill_join_facts(krill_context *context, const krill_distributed_matrix *matrix,
                              const void *values, krill_value_facts *facts) {
    if (!context->ranks) return KRILL_SUCCESS;
    uint64_t prints[KRILL_PRINTS] = {0};
    KRILL_TRY(hash_offdiag(context, matrix, values, prints));

    /* The prints go as halves, whose sums are exact. */
    enum { GHOST_ENTRIES = 2 * KRILL_PRINTS, LONE, SUMS };
    double sums[SUMS] = {[GHOST_ENTRIES] = (double)matrix->offdiag.block.entries,
                         [LONE] = !facts->has_no_lone_entry};
    for (int32_t p = 0; p < KRILL_PRINTS; p++) {
        sums[p] = (double)(prints[p] >> 32U);
        sums[KRILL_PRINTS + p] = (double)(uint32_t)prints[p];
    }
    enum { BAD, SINGULAR, LARGEST, ASYMMETRY, POSITIVE, NEGATIVE, HOLD, MAXIMA };
    const int64_t first = matrix->halo.partition.first;
    const int64_t bad = noted(facts->bad_row >= 0, first + facts->bad_row);
    int64_t maxima[MAXIMA] = {
        bad,
        noted(facts->first_singular_row >= 0,
              2 * (first + facts->first_singular_row) + !facts->that_diagonal_is_absent),
        krill_noted_magnitude(facts->largest),
        krill_noted_magnitude(facts->asymmetry),
        krill_noted_magnitude(facts->largest_inverses[0]),
        krill_noted_magnitude(facts->largest_inverses[1]),
        facts->firmest_hold};
    KRILL_TRY(krill_combine_over_ranks(context, SUMS, sums, MAXIMA, maxima));
    for (int32_t p = 0; p < KRILL_PRINTS; p++)
        prints[p] = ((uint64_t)sums[p] << 32U) + (uint64_t)sums[KRILL_PRINTS + p];

    const int64_t singular = krill_first_noted(maxima[SINGULAR]);
    facts->bad_row = krill_first_noted(maxima[BAD]);
    facts->first_singular_row = singular < 0 ? -1 : singular / 2;
    facts->that_diagonal_is_absent = singular % 2 == 0;
    facts->largest = krill_magnitude_noted(maxima[LARGEST]);
    facts->asymmetry =
        fmax(krill_magnitude_noted(maxima[ASYMMETRY]), asymmetry_of(prints, sums[GHOST_ENTRIES]));
    facts->has_no_lone_entry = sums[LONE] == 0 && prints[KRILL_OF_PLACES] == 0;
    facts->largest_inverses[0] = krill_magnitude_noted(maxima[POSITIVE]);
    facts->largest_inverses[1] = krill_magnitude_noted(maxima[NEGATIVE]);
    facts->has_both_signs = maxima[POSITIVE] && maxima[NEGATIVE];
    facts->firmest_hold = (int32_t)maxima[HOLD];
    return facts->bad_row < 0 ? KRILL_SUCCESS
                              : find_bad_column(context, &matrix->halo, bad == maxima[BAD], facts);
}
