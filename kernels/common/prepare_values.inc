/* The typed bodies of kernels/prepare.h. */

KRILL_BODY void conjugate_values_at(const krill_conjugate_values_args *args, int64_t k) {
    ((scalar *)args->to)[k] = conjugate(((const scalar *)args->from)[k]);
}

KRILL_BODY void pack_values_at(const krill_pack_values_args *args, int64_t item) {
    const krill_csr pattern = as_assembled(&args->pattern);
    const krill_packed *packed = &args->packed;
    const row_chunk chunk = chunk_of_item(item, args->chunks);
    if (chunk.slot >= pattern.rows) return;
    const scalar *from = (const scalar *)args->values;
    scalar *to = (scalar *)packed->values;
    const int64_t row = row_of_slot(packed, chunk.slot);
    const int64_t end = index_at(pattern.row_start, row + 1);
    int64_t k = index_at(pattern.row_start, row);

    if (packed->layout == KRILL_MIRRORED) {
        k = lower_bound(pattern.columns, k, end, row + packed->offsets[chunk.first]);
        for (int64_t d = chunk.first; d < smaller(chunk.first + KRILL_CHUNK, packed->width); d++) {
            const bool stored = k < end && index_at(pattern.columns, k) == row + packed->offsets[d];
            to[d * packed->pitch + row] = stored ? from[k++] : zero();
        }
        return;
    }
    const slot_span span = span_of_slot(packed, chunk.slot);
    for (int64_t j = chunk.first; j < smaller(chunk.first + KRILL_CHUNK, span.length); j++)
        to[span.first + j * KRILL_SLICE] = k + j < end ? from[k + j] : zero();
}

/* A stored zero below the diagonal may have no diagonal of its own above it. */
KRILL_BODY scalar mirrored_element(const krill_packed *packed, int64_t row, int64_t column) {
    const krill_indices offsets = {packed->offsets, 0, 0};
    const int64_t offset = larger(row, column) - smaller(row, column);
    const int64_t d = lower_bound(offsets, 0, packed->width, offset);
    if (d == packed->width || packed->offsets[d] != offset) return zero();
    const scalar upper = ((const scalar *)packed->values)[d * packed->pitch + smaller(row, column)];
    return column < row ? conjugate(upper) : upper;
}

KRILL_BODY void unpack_values_at(const krill_unpack_values_args *args, int64_t slot) {
    const krill_csr pattern = as_assembled(&args->pattern);
    const krill_packed *packed = &args->packed;
    const int64_t row = row_of_slot(packed, slot);
    const int64_t begin = index_at(pattern.row_start, row);
    const int64_t end = index_at(pattern.row_start, row + 1);
    const bool mirrored = packed->layout == KRILL_MIRRORED;
    const scalar *stored =
        (const scalar *)packed->values + (mirrored ? 0 : span_of_slot(packed, slot).first);
    for (int64_t k = begin; k < end; k++)
        ((scalar *)args->values)[k] =
            mirrored ? mirrored_element(packed, row, index_at(pattern.columns, k))
                     : stored[(k - begin) * KRILL_SLICE];
}
