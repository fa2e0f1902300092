#include "kernels/common/survey.inc"

KRILL_CPU_SURVEY_ENTRIES(survey_entries)

/* Seeks the twins of the entries left of the diagonal, which are in rows that were just read.
 * Returns the number of those entries less those right of it. */
KRILL_BODY int64_t survey_row(const krill_survey_chunks_args *args, const row_view *own,
                              int64_t row, krill_findings *findings) {
    const scalar *values = (const scalar *)args->values + own->begin;
    int32_t left = 0;
    int32_t right = 0;
    for (int32_t j = 0; j < own->length; j++) {
        const int64_t column = own->origin + own->columns[j];
        survey_value(values[j], row, column, findings);
        left += column < row;
        right += (column > row) & (column < args->pattern.rows);
    }
    for (int32_t j = 0; j < left; j++) {
        const row_view other =
            view_of_row(&args->pattern, &args->shapes, own->origin + own->columns[j]);
        const int64_t at =
            args->shapes.of_row ? find_twin(&other, row, j) : find_entry(&other, row, -1);
        note_largest(findings, KRILL_ANY_LONE_ENTRY, at < 0);
        survey_pair(values[j], entry_or_zero(args, at), findings);
    }
    return left - right;
}

static void survey_rows(const void *shared, krill_piece *piece) {
    const krill_survey_chunks_args args = *(const krill_survey_chunks_args *)shared;
    krill_findings findings = {{0}};
    int64_t surplus = 0;
    for (int64_t row = piece->begin; row < piece->end; row++) {
        const row_view own = view_of_row(&args.pattern, &args.shapes, row);
        survey_diagonal(&args, &own, row, &findings);
        if (args.chunks > 0) surplus += survey_row(&args, &own, row, &findings);
    }
    piece->totals = (krill_totals){{(double)surplus}, findings};
}

/* If the lower entries all have twins and the upper ones are no more, these need no search. */
static void survey_chunks(krill_backend *backend, int64_t count,
                          const krill_survey_chunks_args *args) {
    (void)count;
    const krill_totals totals = krill_cpu_run(args->pattern.rows, survey_rows, args);
    krill_cpu_report(args->findings, &totals.findings);
    if (totals.sums[0] != 0 || totals.findings.slot[KRILL_ANY_LONE_ENTRY])
        survey_entries(backend, args->pattern.entries, args);
}

KRILL_CPU_EACH(find_fixed_rows)
KRILL_CPU_EACH(settle_fixed_rows)
KRILL_CPU_EACH(classify_rows)

static const krill_survey_kernels survey_kernels = {.survey_chunks = survey_chunks,
                                                    .survey_entries = survey_entries,
                                                    .find_fixed_rows = find_fixed_rows,
                                                    .settle_fixed_rows = settle_fixed_rows,
                                                    .classify_rows = classify_rows};
