#include "src/matrix/dense.h"

#include "kernels/sparse/convert/dense.h"
#include "kernels/sparse/convert/inspect.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"

#include <stdlib.h>

static krill_elements elements_of(const krill_staged *matrix) {
    return (krill_elements){matrix->rows,     matrix->cols,
                            matrix->row_step, matrix->column_step,
                            matrix->values,   llabs(matrix->row_step) < llabs(matrix->column_step)};
}

/* A row is then the work of one group of threads, which must have enough to do and yet end soon. */
static bool suits_streaming(const krill_elements *matrix) {
    return matrix->cols >= 128 && (matrix->rows >= 2048 || matrix->cols <= 4096);
}

/* Reads the matrix once if a count has left its starts in the target, and otherwise twice. */
static krill_status stream_rows(krill_conversion *job, const krill_staged *from,
                                const krill_staged *to) {
    krill_context *context = job->context;
    krill_backend *backend = context->backend;
    int64_t *counts = krill_borrow(context, from->rows + 1, sizeof *counts);
    if (!counts) return KRILL_ERROR_MEMORY;
    krill_stream_rows_args args = {elements_of(from),
                                   to->row,
                                   {counts, true, 0},
                                   krill_entry_arrays_of(to),
                                   krill_zeroed_maxima(context)};
    backend->runtime.zero(backend, counts + from->rows, sizeof *counts);
    backend->dense[from->type].stream_rows(backend, from->rows, &args);
    KRILL_TRY(krill_run_scan(context, KRILL_INT64, from->rows + 1, false, counts, counts));
    KRILL_TRY(krill_settle_starts(job, to, from->rows, args.counts));
    args.counts.data = NULL;
    backend->dense[from->type].stream_rows(backend, from->rows, &args);
    return KRILL_SUCCESS;
}

/* Otherwise one pass over the matrix marks its nonzeros, and the second reads only those. */
krill_status krill_from_dense(krill_conversion *job, const krill_staged *from,
                              const krill_staged *to) {
    krill_context *context = job->context;
    krill_backend *backend = context->backend;
    const krill_dense_kernels *kernels = &backend->dense[from->type];
    krill_mark_nonzeros_args marked = {.matrix = elements_of(from),
                                       .row_words = krill_words_for(from->cols)};
    if (kernels->stream_rows && !krill_may_wait(job) && to->format == KRILL_CSR &&
        suits_streaming(&marked.matrix))
        return stream_rows(job, from, to);
    const int64_t words = from->rows * marked.row_words;
    KRILL_TRY(krill_borrow_marks(context, words, &marked.nonzeros));
    kernels->mark_nonzeros(backend, words, &marked);
    KRILL_TRY(krill_count_marks(context, words, marked.nonzeros));

    krill_rank_starts_args ranked = {
        .marks = marked.nonzeros, .step = marked.row_words * KRILL_MARK_BITS, .last = INT64_MAX};
    KRILL_TRY(krill_rank_starts(context, from->rows, &ranked));
    KRILL_TRY(krill_settle_starts(job, to, from->rows, ranked.starts));
    if (job->counting != KRILL_FIND_COUNT)
        kernels->gather_nonzeros(backend, words,
                                 &(krill_gather_nonzeros_args){marked, krill_entry_arrays_of(to)});
    krill_give_back(context, marked.nonzeros.bits);
    krill_give_back(context, marked.nonzeros.before.data);
    return KRILL_SUCCESS;
}

krill_status krill_to_dense(const krill_conversion *job, const krill_staged *from,
                            const krill_staged *to) {
    krill_backend *backend = job->context->backend;
    const krill_dense_kernels *kernels = &backend->dense[to->type];
    krill_copy_elements_args copy = {.to = elements_of(to)};
    if (from->format == KRILL_DENSE) {
        copy.from = elements_of(from);
        kernels->copy_elements(backend, to->rows * to->cols, &copy);
        return KRILL_SUCCESS;
    }
    const krill_check_columns_args check = {krill_compressed(from),
                                            krill_zeroed_maxima(job->context)};
    krill_sorted_rows rows = {check.pattern, KRILL_IDENTITY, check.maxima};
    backend->inspect->check_columns(backend, from->entries, &check);
    KRILL_TRY(krill_sort_if_needed(job, &rows));
    kernels->copy_elements(backend, to->rows * to->cols, &copy);
    kernels->scatter_entries(
        backend, from->entries,
        &(krill_scatter_entries_args){rows, rows.pattern, from->values, copy.to});
    return KRILL_SUCCESS;
}
