/* The bodies of analysis.h. */
#include "kernels/runtime/scalar.inc"
#include "kernels/sparse/prepared/analysis.h"
#include "kernels/sparse/prepared/slices.h"

/* The entry in that column, or -1. */
KRILL_BODY int64_t find_entry(const row_view *view, int64_t column, int32_t guess) {
    const int32_t place = seek_column(view, column, guess);
    return has_column_at(view, place, column) ? view->begin + place : -1;
}

/* Inside a symmetric stencil, the transpose of a row's j-th entry is j from its own row's end. */
KRILL_BODY int64_t find_transposed(const row_view *other_row, int64_t row, int64_t j) {
    return find_entry(other_row, row, other_row->length - 1 - (int32_t)j);
}

KRILL_BODY scalar entry_or_zero(const krill_analyse_chunks_args *args, int64_t k) {
    return k < 0 ? zero() : ((const scalar *)args->values)[k];
}

/* A pair is compared once if it is known to be one, in its later row. A ghost column's row is on
 * another rank. */
KRILL_BODY bool needs_transposed(const krill_analyse_chunks_args *args, int64_t row,
                                 int64_t column) {
    return column != row && (column < row || !args->has_no_lone_entry) &&
           column < args->pattern.rows;
}

KRILL_BODY void analyse_pair(scalar value, scalar transposed, krill_maxima *maxima) {
    const double gap = rough_magnitude(minus(value, conjugate(transposed)));
    if (gap > 0)
        note_magnitude(maxima, KRILL_ASYMMETRY,
                       gap / greater(rough_magnitude(value), rough_magnitude(transposed)));
}

KRILL_BODY void analyse_value(scalar value, int64_t row, int64_t column, krill_maxima *maxima) {
    if (!number_is_finite(widen(value)))
        note_first(maxima, KRILL_FIRST_NON_FINITE,
                   (int64_t)((uint64_t)row << 31U | (uint64_t)column));
    note_magnitude(maxima, KRILL_LARGEST_VALUE, rough_magnitude(value));
    if (IS_COMPLEX && column == row) analyse_pair(value, value, maxima);
}

KRILL_BODY void analyse_entry(const krill_analyse_chunks_args *args, const row_view *own,
                              int64_t row, int32_t j, krill_maxima *maxima) {
    const scalar value = ((const scalar *)args->values)[own->begin + j];
    const int64_t column = own->origin + own->columns[j];
    analyse_value(value, row, column, maxima);
    if (!needs_transposed(args, row, column)) return;
    const row_view other = view_of_row(&args->pattern, &args->shapes, column);
    const int64_t at = find_transposed(&other, row, j);
    note_largest(maxima, KRILL_ANY_LONE_ENTRY, at < 0);
    analyse_pair(value, entry_or_zero(args, at), maxima);
}

KRILL_BODY void analyse_entries_at(const krill_analyse_entries_args *args, int64_t row, int64_t k,
                                   krill_maxima *maxima) {
    const row_view own = view_of_row(&args->pattern, &args->shapes, row);
    analyse_entry(args, &own, row, (int32_t)(k - own.begin), maxima);
}

/* Of a row whose diagonal entry is the k-th of all. Its neighbours settle most rows. */
KRILL_BODY krill_hold hold_of_row(const void *all, const row_view *own, int64_t k) {
    const scalar *values = (const scalar *)all;
    const double bound = 0x1p-16 * rough_magnitude(values[k]);
    if (k > own->begin && rough_magnitude(values[k - 1]) > bound) return KRILL_FREE_ROW;
    double largest = 0;
    for (int64_t j = own->begin + own->length - 1; j >= own->begin && largest <= bound; j--)
        if (j != k) largest = greater(largest, rough_magnitude(values[j]));
    if (largest > bound) return KRILL_FREE_ROW;
    return largest > 0 ? KRILL_PENALTY_ROW : KRILL_FIXED_ROW;
}

/* The diagonal entry is the k-th of all, or absent if k is -1. */
KRILL_BODY void analyse_diagonal(const krill_analyse_chunks_args *args, const row_view *own,
                                 int64_t row, int64_t k, krill_maxima *maxima) {
    const scalar value = entry_or_zero(args, k);
    const scalar inverse = inverse_or_zero(value);
    if (is_zero(inverse))
        note_first(maxima, KRILL_FIRST_SINGULAR, 2 * row + (k >= 0));
    else
        note_largest(maxima, KRILL_FIRMEST_HOLD, hold_of_row(args->values, own, k));
    const bool is_negative = real_part(value) < 0;
    note_magnitude(maxima, KRILL_LARGEST_POSITIVE_INVERSE,
                   is_negative ? 0 : rough_magnitude(inverse));
    note_magnitude(maxima, KRILL_LARGEST_NEGATIVE_INVERSE,
                   is_negative ? rough_magnitude(inverse) : 0);
    if (args->inverse_diagonal)
        ((scalar *)args->inverse_diagonal)[row] = is_zero(inverse) ? make_scalar(1, 0) : inverse;
}

KRILL_BODY void analyse_chunks_at(const krill_analyse_chunks_args *args, int64_t item,
                                  krill_maxima *maxima) {
    const row_chunk chunk = chunk_of_item(args->first_item + item, args->chunks);
    if (chunk.slot >= args->pattern.rows) return;
    const row_view own = view_of_row(&args->pattern, &args->shapes, chunk.slot);
    const int64_t end = args->chunks > 0 ? smaller(chunk.first + KRILL_CHUNK, own.length) : 0;
    for (int32_t j = (int32_t)chunk.first; j < end; j++)
        analyse_entry(args, &own, chunk.slot, j, maxima);
    if (chunk.first == 0)
        analyse_diagonal(args, &own, chunk.slot, find_entry(&own, chunk.slot, own.length / 2),
                         maxima);
}

KRILL_BODY void find_held_rows_at(const krill_find_held_rows_args *args, int64_t row) {
    const krill_shapes none = {NULL, NULL, 0};
    const row_view own = view_of_row(&args->pattern, &none, row);
    const int64_t k = find_entry(&own, row, own.length / 2);
    const bool is_held = k >= 0 && (int32_t)hold_of_row(args->values, &own, k) >= args->hold;
    ((scalar *)args->inverses)[row] =
        is_held ? inverse_or_zero(((const scalar *)args->values)[k]) : zero();
}

KRILL_BODY uint32_t kind_if(bool holds, uint32_t kind) {
    return holds ? 1U << kind : 0U;
}

/* How many of the next rows, a `step` of 1 or -1 at a time, have the columns of this one. */
KRILL_BODY int64_t count_repeats(const krill_csr *pattern, int64_t row, int64_t step) {
    const krill_shapes none = {NULL, NULL, 0};
    const row_view own = view_of_row(pattern, &none, row);
    int64_t count = 0;
    for (int64_t i = row + step; count < KRILL_LARGEST_FOUND_NODE && i >= 0 && i < pattern->rows;
         i += step, count++) {
        const row_view other = view_of_row(pattern, &none, i);
        if (other.length != own.length || other.columns[0] != own.columns[0]) break;
        int32_t differences = 0;
        for (int32_t j = 1; j < own.length; j++) differences += other.columns[j] != own.columns[j];
        if (differences > 0) break;
    }
    return count;
}

KRILL_BODY uint32_t kinds_of_node(const krill_csr *pattern, int64_t row) {
    const int64_t before = count_repeats(pattern, row, -1);
    const int64_t after = count_repeats(pattern, row, 1);
    uint32_t kinds = 0;
    for (uint32_t n = 2; n <= KRILL_LARGEST_FOUND_NODE; n++) {
        const int64_t within = (uint32_t)row % n;
        kinds |= kind_if(within <= before && n - 1 - within <= after, KRILL_ROW_OF_NODE + n - 2) |
                 kind_if(before + 1 + after == n, KRILL_ROW_OF_RUN + n - 2);
    }
    return kinds;
}

KRILL_BODY void classify_rows_at(const krill_classify_rows_args *args, int64_t stretch) {
    const krill_csr pattern = as_assembled(&args->pattern);
    const int64_t first = stretch * args->stride;
    const uint64_t length = (uint64_t)smaller(args->stride, pattern.rows - first);
    const int64_t row = first + (int64_t)(mix_bits((uint64_t)stretch + 1) % length);
    const int64_t end = index_at(pattern.row_start, row + 1);
    scalar diagonal = zero(), sum = zero();
    double others = 0;
    for (int64_t k = index_at(pattern.row_start, row); k < end; k++) {
        const scalar value = ((const scalar *)args->values)[k];
        sum = plus(sum, value);
        if (index_at(pattern.columns, k) == row)
            diagonal = value;
        else
            others += magnitude(value);
    }
    const double size = magnitude(diagonal);
    const uint32_t kinds = kind_if(true, KRILL_COUPLED_ROW) |
                           kind_if(magnitude(sum) < 0.01 * size, KRILL_BALANCED_ROW) |
                           kind_if(others > KRILL_MOST_DOMINATED * size, KRILL_UNDOMINATED_ROW) |
                           kind_if(real_part(diagonal) < 0, KRILL_NEGATIVE_ROW) |
                           kind_if(size == 0, KRILL_HOLLOW_ROW);
    args->kinds[stretch] = (uint16_t)(others > 0 ? kinds | kinds_of_node(&pattern, row) : 0);
}
