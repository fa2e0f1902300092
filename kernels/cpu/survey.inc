#include "kernels/common/survey.inc"

KRILL_CPU_SURVEY(survey_chunks)
KRILL_CPU_SURVEY_ENTRIES(survey_entries)
KRILL_CPU_EACH(find_fixed_rows)
KRILL_CPU_EACH(settle_fixed_rows)
KRILL_CPU_EACH(classify_rows)

static const krill_survey_kernels survey_kernels = {.survey_chunks = survey_chunks,
                                                    .survey_entries = survey_entries,
                                                    .find_fixed_rows = find_fixed_rows,
                                                    .settle_fixed_rows = settle_fixed_rows,
                                                    .classify_rows = classify_rows};
