/* Each thread has a range of the rows, and adds their terms in the order of the entries, so the
 * number of threads changes no bit. It passes over stretches of entries that miss its range. */
#include "kernels/runtime/cpu/loops.h"
#include "kernels/runtime/cpu/team.h"
#include "kernels/runtime/scalar.inc"
#include "kernels/sparse/spmv/scattermv.h"

enum { STRETCH = 1024 };

typedef struct row_range {
    int64_t first, last;
} row_range;

typedef struct scatter_job {
    krill_scattermv_args args;
    scalar *sums;
    row_range *rows_of; /* each stretch, or null for one thread */
} scatter_job;

static size_t scattermv_scratch_bytes(const krill_scattermv_args *args) {
    return (size_t)(args->pattern.entries / STRETCH + 1) * sizeof(row_range) +
           (size_t)args->pattern.cols * sizeof(scalar);
}

KRILL_BODY row_range bound_narrow_rows(krill_indices row_of, int64_t begin, int64_t end) {
    const int32_t *rows = row_of.data;
    int32_t first = INT32_MAX, last = 0;
#pragma omp simd reduction(min : first) reduction(max : last)
    for (int64_t k = begin; k < end; k++) {
        first = rows[k] < first ? rows[k] : first;
        last = rows[k] > last ? rows[k] : last;
    }
    return (row_range){first - row_of.base, last - row_of.base};
}

KRILL_CPU_WIDE static void bound_stretches_piece(const void *shared, krill_piece *piece) {
    const scatter_job *job = shared;
    const krill_indices row_of = job->args.pattern.columns;
    for (int64_t s = piece->begin; s < piece->end; s++) {
        const int64_t end = smaller((s + 1) * STRETCH, job->args.pattern.entries);
        row_range rows = {INT64_MAX, 0};
        if (!row_of.wide) rows = bound_narrow_rows(row_of, s * STRETCH, end);
        for (int64_t k = s * STRETCH; row_of.wide && k < end; k++)
            rows = (row_range){smaller(rows.first, index_at(row_of, k)),
                               larger(rows.last, index_at(row_of, k))};
        job->rows_of[s] = rows;
    }
}

KRILL_BODY void add_term(const scatter_job *job, int64_t k, scalar x) {
    const scalar a = ((const scalar *)job->args.values)[k];
    scalar *sum = &job->sums[index_at(job->args.pattern.columns, k)];
    *sum = plus(*sum, times(IS_COMPLEX && job->args.conjugate ? conjugate(a) : a, x));
}

KRILL_BODY void add_all_terms(const scatter_job *job, int64_t k, int64_t end) {
    const krill_csr *pattern = &job->args.pattern;
    const scalar *x = job->args.x;
    if (!pattern->row_start.data) {
        for (; k < end; k++) add_term(job, k, x[index_at(job->args.column_of, k)]);
        return;
    }
    for (int64_t column = search_for_row(pattern, k); k < end; column++) {
        const scalar factor = x[column];
        for (const int64_t stop = end_within(pattern, column, end); k < stop; k++)
            add_term(job, k, factor);
    }
}

/* They are listed first, since a branch on each entry could not be predicted. */
KRILL_BODY void add_own_terms(const scatter_job *job, int64_t begin, int64_t end, row_range own) {
    const krill_csr *pattern = &job->args.pattern;
    int16_t places[STRETCH];
    int32_t count = 0;
    for (int64_t k = begin; k < end; k++) {
        places[count] = (int16_t)(k - begin);
        count += (uint64_t)(index_at(pattern->columns, k) - own.first) <=
                 (uint64_t)(own.last - own.first);
    }
    int64_t column = pattern->row_start.data ? search_for_row(pattern, begin) : 0;
    for (int32_t p = 0; p < count; p++) {
        const int64_t k = begin + places[p];
        column = pattern->row_start.data ? row_of_entry(pattern, column, k)
                                         : index_at(job->args.column_of, k);
        add_term(job, k, ((const scalar *)job->args.x)[column]);
    }
}

KRILL_BODY void add_terms_of(const scatter_job *job, row_range own) {
    const int64_t entries = job->args.pattern.entries;
    for (int64_t begin = 0; begin < entries; begin += STRETCH) {
        const row_range rows = job->rows_of ? job->rows_of[begin / STRETCH] : own;
        const int64_t end = smaller(begin + STRETCH, entries);
        if (rows.first >= own.first && rows.last <= own.last)
            add_all_terms(job, begin, end);
        else if (rows.first <= own.last && rows.last >= own.first)
            add_own_terms(job, begin, end, own);
    }
}

static void scattermv_piece(const void *shared, krill_piece *piece) {
    const scatter_job job = *(const scatter_job *)shared;
    const row_range own = {piece->begin, piece->end - 1};
    for (int64_t row = own.first; row <= own.last; row++) job.sums[row] = zero();
    KRILL_CPU_EITHER(!job.args.pattern.columns.wide && !job.args.column_of.wide,
                     add_terms_of(&job, own))
    const scalar alpha = value_of(job.args.alpha), beta = value_of(job.args.beta);
    scalar *y = job.args.y;
    for (int64_t row = own.first; row <= own.last; row++)
        y[row] = plain_axpby(alpha, job.sums[row], beta, &y[row]);
}

static void scattermv(krill_backend *backend, int64_t rows, const krill_scattermv_args *args) {
    (void)backend;
    const int64_t entries = args->pattern.entries, stretches = (entries + STRETCH - 1) / STRETCH;
    row_range *ranges = args->scratch;
    scatter_job job = {*args, (scalar *)(ranges + stretches), NULL};
    const bool is_shared =
        krill_team_size() > 1 && krill_cpu_pieces_for(entries) > 1 && krill_team_pays();
    if (is_shared) {
        job.rows_of = ranges;
        krill_cpu_split(stretches, entries, bound_stretches_piece, &job);
    }
    krill_cpu_split(rows, is_shared ? entries : 0, scattermv_piece, &job);
}

const krill_scattermv_kernels KRILL_TYPED(scattermv) = {.scratch_bytes = scattermv_scratch_bytes,
                                                        .scattermv = scattermv};
