/* The bodies of kernels/survey.h. */

/* The entry in row i and column j, or -1. `back` is a guess at how far that is from the row's end,
 * which is right inside a symmetric stencil. */
KRILL_BODY int64_t find_entry(const krill_csr *pattern, int64_t i, int64_t j, int64_t back) {
    const int64_t begin = index_at(pattern->row_start, i);
    const int64_t end = index_at(pattern->row_start, i + 1);
    if (end - back >= begin && index_at(pattern->columns, end - back) == j) return end - back;
    const int64_t k = lower_bound(pattern->columns, begin, end, j);
    return k < end && index_at(pattern->columns, k) == j ? k : -1;
}

KRILL_BODY void survey_entries_at(const krill_survey_entries_args *args, int64_t row, int64_t k,
                                  krill_findings *findings) {
    const krill_csr pattern = as_assembled(&args->pattern);
    const scalar *values = (const scalar *)args->values;
    const scalar value = values[k];
    const int64_t column = index_at(pattern.columns, k);
    if (!number_is_finite(widen(value)))
        note_first(findings, KRILL_FIRST_NON_FINITE,
                   (int64_t)((uint64_t)row << 31U | (uint64_t)column));
    note_magnitude(findings, KRILL_LARGEST_VALUE, rough_magnitude(value));
    /* The twin of a ghost column is on another rank. */
    if ((column < row && args->has_no_lone_entry) || column >= pattern.rows) return;

    const int64_t at =
        column == row ? k
                      : find_entry(&pattern, column, row, k - index_at(pattern.row_start, row) + 1);
    note_largest(findings, KRILL_ANY_LONE_ENTRY, at < 0);
    const scalar twin = at < 0 ? zero() : values[at];
    const double gap = rough_magnitude(minus(value, conjugate(twin)));
    if (gap > 0)
        note_magnitude(findings, KRILL_ASYMMETRY,
                       gap / fmax(rough_magnitude(value), rough_magnitude(twin)));
}

KRILL_BODY void survey_diagonal(const krill_survey_chunks_args *args, const krill_csr *pattern,
                                int64_t row, int64_t length, krill_findings *findings) {
    const int64_t k = find_entry(pattern, row, row, length / 2 + 1);
    const scalar value = k < 0 ? zero() : ((const scalar *)args->values)[k];
    const scalar inverse = inverse_or_zero(value);
    if (is_zero(inverse)) note_first(findings, KRILL_FIRST_SINGULAR, 2 * row + (k >= 0));
    note_largest(findings, KRILL_ANY_POSITIVE_DIAGONAL, real_part(value) > 0);
    note_largest(findings, KRILL_ANY_NEGATIVE_DIAGONAL, real_part(value) < 0);
    if (args->inverse_diagonal)
        ((scalar *)args->inverse_diagonal)[row] = is_zero(inverse) ? make_scalar(1, 0) : inverse;
}

KRILL_BODY void survey_chunks_at(const krill_survey_chunks_args *args, int64_t item,
                                 krill_findings *findings) {
    const krill_csr pattern = as_assembled(&args->pattern);
    const row_chunk chunk = chunk_of_item(item, args->chunks);
    if (chunk.slot >= pattern.rows) return;
    const int64_t begin = index_at(pattern.row_start, chunk.slot);
    const int64_t length = index_at(pattern.row_start, chunk.slot + 1) - begin;
    if (chunk.first == 0) survey_diagonal(args, &pattern, chunk.slot, length, findings);
    const int64_t end = args->chunks > 0 ? smaller(chunk.first + KRILL_CHUNK, length) : 0;
    for (int64_t j = chunk.first; j < end; j++)
        survey_entries_at(args, chunk.slot, begin + j, findings);
}

KRILL_BODY void find_fixed_rows_at(const krill_find_fixed_rows_args *args, int64_t row) {
    const krill_csr pattern = as_assembled(&args->pattern);
    const scalar *values = (const scalar *)args->values;
    const int64_t end = index_at(pattern.row_start, row + 1);
    scalar inverse = zero();
    bool is_fixed = true;
    for (int64_t k = index_at(pattern.row_start, row); is_fixed && k < end; k++) {
        if (index_at(pattern.columns, k) == row)
            inverse = inverse_or_zero(values[k]);
        else
            is_fixed = is_zero(values[k]);
    }
    ((scalar *)args->inverses)[row] = is_fixed ? inverse : zero();
}

KRILL_BODY void settle_fixed_rows_at(const krill_settle_fixed_rows_args *args, int64_t row) {
    const scalar inverse = ((const scalar *)args->inverses)[row];
    scalar *r = (scalar *)args->r;
    scalar *x = (scalar *)args->x;
    if (is_zero(inverse)) return;
    if (x)
        x[row] = plus(x[row], times(inverse, r[row]));
    else
        r[row] = zero();
}

KRILL_BODY uint32_t kind_if(bool holds, uint32_t kind) {
    return holds ? 1U << kind : 0U;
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
                           kind_if(others > 1.3 * size, KRILL_UNDOMINATED_ROW) |
                           kind_if(real_part(diagonal) < 0, KRILL_NEGATIVE_ROW) |
                           kind_if(size == 0, KRILL_HOLLOW_ROW);
    args->kinds[stretch] = (uint8_t)(others > 0 ? kinds : 0);
}
