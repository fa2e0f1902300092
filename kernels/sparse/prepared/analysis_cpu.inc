#include "kernels/runtime/cpu/loops.h"
#include "kernels/sparse/prepared/analysis.inc"
#include "kernels/sparse/prepared/cursors_cpu.h"
#include "kernels/sparse/prepared/row_codes_cpu.h"

KRILL_CPU_ENTRY_LOOP(analyse_entries, analyse_entries_at(&args, row, i, &totals.maxima))
KRILL_CPU_KERNEL(analyse_entries, krill_cpu_find(count, analyse_entries_piece, args, args->maxima))

/* Whether any value in the range may be other than finite. Notes the largest. */
KRILL_BODY bool analyse_sizes(const scalar *values, int64_t begin, int64_t end,
                              krill_maxima *maxima) {
    int64_t largest = 0;
#pragma omp simd reduction(max : largest)
    for (int64_t k = begin; k < end; k++) {
        const double size = rough_magnitude(values[k]);
        int64_t bits = 0;
        __builtin_memcpy(&bits, &size, sizeof bits);
        largest = bits > largest ? bits : largest;
    }
    note_largest(maxima, KRILL_LARGEST_VALUE, largest);
    return IS_COMPLEX || !is_finite(krill_magnitude_noted(largest));
}

/* The rows from this one up to `end` that have its shape. */
KRILL_BODY int64_t rows_alike(const krill_shapes *shapes, int64_t row, int64_t end) {
    return shapes->of_row ? equal_codes(shapes->of_row + row, end - row) : 1;
}

/* For the j-th entries of so many rows of one shape. The rows that hold their transposes were just
 * read. */
KRILL_BODY void analyse_transposes(const krill_analyse_chunks_args *args, const row_view *own,
                                   int64_t row, int64_t rows, int32_t j,
                                   transposed_cursors *cursors, krill_maxima *maxima) {
    const scalar *values = args->values;
    const int64_t column = own->origin + own->columns[j];
    for (int64_t i = 0, k = own->begin + j; i < rows;) {
        const row_view other = view_of_row(&args->pattern, &args->shapes, column + i);
        int64_t at = args->shapes.of_row ? find_transposed(&other, row + i, j)
                                         : entry_at_cursor(&other, row, cursor_of(cursors, column));
        if (at < 0) note_largest(maxima, KRILL_ANY_LONE_ENTRY, 1);
        const int64_t end = i + (at < 0 ? 1 : rows_alike(&args->shapes, column + i, column + rows));
        for (; i < end; i++, k += own->length, at += other.length)
            analyse_pair(values[k], entry_or_zero(args, at), maxima);
    }
}

/* For so many rows of one shape. Returns their entries left of the diagonal less those right of it,
 * but for ghosts, unless the pattern is known to be symmetric. */
KRILL_BODY int64_t analyse_run(const krill_analyse_chunks_args *args, int64_t row, int64_t rows,
                               transposed_cursors *cursors, krill_maxima *maxima) {
    row_view own = view_of_row(&args->pattern, &args->shapes, row);
    const bool needs_pairs =
        !args->has_no_lone_entry ||
        !(krill_magnitude_noted(maxima->slot[KRILL_ASYMMETRY]) > KRILL_GROSS_ASYMMETRY);
    int32_t left = 0;
    for (; left < own.length && own.origin + own.columns[left] < row; left++)
        if (needs_pairs) analyse_transposes(args, &own, row, rows, left, cursors, maxima);
    const int32_t first = left + has_column_at(&own, left, row);
    if (!args->shapes.of_row) *cursor_of(cursors, row) = (uint8_t)first;
    int32_t end = own.length;
    while (end > first && own.origin + own.columns[end - 1] >= args->pattern.rows) end--;
    const int32_t surplus = args->has_no_lone_entry ? 0 : left - (end - first);
    for (int64_t i = row; i < row + rows; i++, own.begin += own.length) {
        enum { AHEAD = 1024 };
        fetch_early(args->values, own.begin + AHEAD, sizeof(scalar));
        analyse_diagonal(args, &own, i, first > left ? own.begin + left : -1, maxima);
    }
    return rows * surplus;
}

KRILL_BODY void analyse_values(const krill_analyse_chunks_args *args, int64_t row,
                               krill_maxima *maxima) {
    const row_view own = view_of_row(&args->pattern, &args->shapes, row);
    for (int32_t j = 0; j < own.length; j++)
        analyse_value(((const scalar *)args->values)[own.begin + j], row,
                      own.origin + own.columns[j], maxima);
}

KRILL_CPU_WIDE static void analyse_rows(const void *shared, krill_piece *piece) {
    const krill_analyse_chunks_args args = *(const krill_analyse_chunks_args *)shared;
    const int64_t *row_start = args.pattern.row_start.data;
    transposed_cursors cursors;
    if (!args.shapes.of_row) cursors = (transposed_cursors){{0}};
    krill_maxima maxima = {{0}};
    int64_t surplus = 0;
    for (int64_t row = piece->begin; row < piece->end;) {
        enum { ROWS_AT_ONCE = 64 };
        const int64_t end = smaller(row + ROWS_AT_ONCE, piece->end);
        if (analyse_sizes(args.values, row_start[row], row_start[end], &maxima))
            for (int64_t i = row; i < end; i++) analyse_values(&args, i, &maxima);
        KRILL_CPU_EITHER(
            args.shapes.of_row, while (row < end) {
                const int64_t rows = rows_alike(&args.shapes, row, end);
                surplus += analyse_run(&args, row, rows, &cursors, &maxima);
                row += rows;
            })
    }
    piece->totals = (krill_totals){{(double)surplus}, maxima};
}

typedef krill_analyse_chunks_args krill_analyse_diagonals_args;
KRILL_CPU_LOOP(analyse_diagonals, true, analyse_chunks_at(&args, i, &totals.maxima))

/* If each lower entry has its transpose, and the upper ones are no more, these need no search. */
static void analyse_chunks(krill_backend *backend, int64_t count,
                           const krill_analyse_chunks_args *args) {
    const int64_t rows = args->pattern.rows;
    const krill_totals totals = args->chunks > 0
                                    ? krill_cpu_split(rows, rows, analyse_rows, args)
                                    : krill_cpu_run(count, analyse_diagonals_piece, args);
    krill_cpu_report(args->maxima, &totals.maxima);
    if (totals.sums[0] != 0 || totals.maxima.slot[KRILL_ANY_LONE_ENTRY])
        analyse_entries(backend, args->pattern.entries, args);
}

KRILL_CPU_EACH(find_held_rows)
KRILL_CPU_EACH(classify_rows)

const krill_analysis_kernels KRILL_TYPED(analysis) = {.analyse_chunks = analyse_chunks,
                                                      .analyse_entries = analyse_entries,
                                                      .find_held_rows = find_held_rows,
                                                      .classify_rows = classify_rows};
