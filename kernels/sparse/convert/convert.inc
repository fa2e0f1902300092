/* The bodies of convert.h. */
#include "kernels/sparse/convert/marks.h"

KRILL_BODY void copy_indices_at(const krill_copy_indices_args *args, int64_t i) {
    set_index(args->to, i, index_or_identity(args->from, index_or_identity(args->order, i)));
}

KRILL_BODY void expand_rows_at(const krill_expand_rows_args *args, int64_t row, int64_t k) {
    set_index(args->row_of, k, row);
}

KRILL_BODY void find_disorder_at(const krill_find_disorder_args *args, int64_t i,
                                 krill_maxima *maxima) {
    note_largest(maxima, KRILL_ANY_DISORDER,
                 i > 0 && index_at(args->indices, i) < index_at(args->indices, i - 1));
}

KRILL_BODY void limit_indices_at(const krill_limit_indices_args *args, int64_t i) {
    set_index(args->to, i, smaller(index_at(args->from, i), args->limit));
}

KRILL_BODY void rank_starts_at(const krill_rank_starts_args *args, int64_t i) {
    const int64_t item = index_or_identity(args->first_item, smaller(i * args->step, args->last));
    set_index(args->starts, i, marks_before(args->marks, item));
}

/* An entry's new place follows from how many precede it in each of the runs that merge with its
 * own. Equal columns do so from earlier runs only, which keeps the sort stable. */
KRILL_BODY void merge_entry(const krill_merge_runs_args *args, int64_t row, int64_t k) {
    const krill_sorted_rows *rows = &args->rows;
    const int64_t run = args->run;
    const int64_t offset = (k - index_at(rows->pattern.row_start, row)) % (run * KRILL_MERGE_WAYS);
    const int64_t first = k - offset;
    const int64_t own = k - offset % run;
    const int64_t end =
        smaller(first + run * KRILL_MERGE_WAYS, index_at(rows->pattern.row_start, row + 1));
    const int64_t column = sorted_column(rows, k);
    int64_t place = first + k - own;
    for (int64_t other = first; other < end; other += run)
        if (other != own)
            place +=
                find_column(rows, other, smaller(other + run, end), column + (other < own), end) -
                other;
    set_index(args->merged, place, index_or_identity(rows->order, k));
}

KRILL_BODY void merge_runs_at(const krill_merge_runs_args *args, int64_t word) {
    if (!any_disorder(&args->rows) || args->lengths->slot[KRILL_LONGEST_ROW] <= args->needed_past)
        return;
    const krill_csr *pattern = &args->rows.pattern;
    const int64_t first = word * KRILL_MARK_BITS;
    const int64_t end = smaller(first + KRILL_MARK_BITS, entries_in(pattern));
    int64_t row = search_for_row(pattern, first);
    for (int64_t k = first; k < end; k++) {
        row = row_of_entry(pattern, row, k);
        merge_entry(args, row, k);
    }
}
