#include "kernels/common/survey.inc"

/* Whole rows, so that their entries stream. Sums the entries left of the diagonal less those right
 * of it. */
static void survey_rows(const void *shared, krill_piece *piece) {
    const krill_survey_chunks_args args = *(const krill_survey_chunks_args *)shared;
    const krill_csr pattern = as_assembled(&args.pattern);
    krill_findings findings = {{0}};
    int64_t surplus = 0;
    for (int64_t row = piece->begin; row < piece->end; row++) {
        const row_view own = view_of_row(&pattern, &args.shapes, row);
        survey_diagonal(&args, &own, row, &findings);
        for (int32_t j = 0; args.chunks > 0 && j < own.length; j++) {
            const int64_t column = own.origin + own.columns[j];
            surplus += (column < row) - (column > row && column < pattern.rows);
            survey_entry(&args, &own, row, j, &findings);
        }
    }
    piece->totals = (krill_totals){{(double)surplus}, findings};
}

/* If the upper entries all have twins and the lower ones are no more, these need no search. */
static void survey_chunks(krill_backend *backend, int64_t count,
                          const krill_survey_chunks_args *args) {
    (void)backend, (void)count;
    krill_survey_chunks_args hopeful = *args;
    hopeful.has_no_lone_entry = true;
    krill_totals totals = krill_cpu_run(args->pattern.rows, survey_rows, &hopeful);
    if (totals.sums[0] != 0 || totals.findings.slot[KRILL_ANY_LONE_ENTRY])
        totals = krill_cpu_run(args->pattern.rows, survey_rows, args);
    krill_cpu_report(args->findings, &totals.findings);
}

KRILL_CPU_SURVEY_ENTRIES(survey_entries)
KRILL_CPU_EACH(find_fixed_rows)
KRILL_CPU_EACH(settle_fixed_rows)
KRILL_CPU_EACH(classify_rows)

static const krill_survey_kernels survey_kernels = {.survey_chunks = survey_chunks,
                                                    .survey_entries = survey_entries,
                                                    .find_fixed_rows = find_fixed_rows,
                                                    .settle_fixed_rows = settle_fixed_rows,
                                                    .classify_rows = classify_rows};
