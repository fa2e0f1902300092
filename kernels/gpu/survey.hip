#include "kernels/gpu/loops.h"
#include "kernels/gpu/scalar.h"

#include "kernels/common/slices.h"

namespace krill {

template <class scalar>
struct survey_bodies {
#include "kernels/gpu/scalar.inc"

#include "kernels/common/survey.inc"
};

/* A row's chunks differ in work. Blocks that stayed resident would drift apart, each on its own
 * kind of chunk, and lose the cache lines that they share; dealt out in order, they stay together.
 */
template <class Bodies>
void survey_chunks(krill_backend *backend, int64_t count, const krill_survey_chunks_args *args) {
    if (args->chunks <= 1)
        survey<Bodies::survey_chunks_at>(backend, count, args);
    else
        launch(backend, survey_kernel<Bodies::survey_chunks_at, krill_survey_chunks_args>,
               grid_over(count), count, *args);
}

void add_survey(krill_backend *backend) {
    for_each_type([backend](auto value, krill_type type) {
        using bodies = survey_bodies<decltype(value)>;
        krill_survey_kernels &table = backend->survey[type];
        table.survey_chunks = survey_chunks<bodies>;
        table.survey_entries = survey_entries<bodies::survey_entries_at>;
        table.find_fixed_rows = each<bodies::find_fixed_rows_at>;
        table.settle_fixed_rows = each<bodies::settle_fixed_rows_at>;
        table.classify_rows = each<bodies::classify_rows_at>;
    });
}

} // namespace krill
