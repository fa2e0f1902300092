/* The typed bodies of prepare.h. */
#include "kernels/runtime/scalar.inc"
#include "kernels/sparse/prepared/slices.h"

KRILL_BODY void conjugate_values_at(const krill_conjugate_values_args *args, int64_t k) {
    ((scalar *)args->to)[k] = conjugate(((const scalar *)args->from)[k]);
}

/* A chunk is read whole before any of it is written, so that its loads are under way together. */
KRILL_BODY void pack_diagonals(const krill_pack_values_args *args, row_chunk chunk) {
    const krill_packed *packed = &args->packed;
    const int64_t row = chunk.slot;
    const row_view view = view_of_row(&args->pattern, &args->shapes, row);
    const scalar *from = (const scalar *)args->values + args->value_start[row];
    const int32_t left = packed->width - (int32_t)chunk.first;
    const int32_t *offsets = packed->offsets + chunk.first;
    int32_t j = seek_column(&view, row + offsets[0], view.length - left);
    scalar held[KRILL_CHUNK];
    for (int32_t u = 0; u < KRILL_CHUNK; u++) {
        const bool is_stored = u < left && has_column_at(&view, j, row + offsets[u]);
        held[u] = is_stored ? from[j] : zero();
        j += is_stored;
    }
    scalar *to = (scalar *)packed->values + chunk.first * packed->pitch + row;
    for (int32_t u = 0; u < KRILL_CHUNK; u++)
        if (u < left) to[u * packed->pitch] = held[u];
}

KRILL_BODY void pack_lines(const krill_pack_values_args *args, row_chunk chunk) {
    const krill_csr pattern = as_assembled(&args->pattern);
    const slot_span span = span_of_slot(&args->packed, chunk.slot);
    if (chunk.first >= span.length) return;
    const int64_t row = own_row_of_slot(&args->packed, chunk.slot);
    const int64_t k = args->value_start[row] + chunk.first;
    const int64_t end = args->value_start[row] + stored_span(&pattern, &args->packed, row).length;
    scalar held[KRILL_CHUNK];
    for (int32_t u = 0; u < KRILL_CHUNK; u++)
        held[u] = k + u < end ? ((const scalar *)args->values)[k + u] : zero();
    scalar *to = (scalar *)args->packed.values + span.first + chunk.first * KRILL_SLICE;
    for (int64_t u = 0; u < KRILL_CHUNK; u++)
        if (chunk.first + u < span.length) to[u * KRILL_SLICE] = held[u];
}

KRILL_BODY void pack_values_at(const krill_pack_values_args *args, int64_t item) {
    const row_chunk chunk = chunk_of_item(args->first_item + item, args->chunks);
    if (chunk.slot >= args->pattern.rows) return;
    if (args->packed.layout == KRILL_SYMMETRIC_DIA)
        pack_diagonals(args, chunk);
    else
        pack_lines(args, chunk);
}

/* A stored zero below the diagonal may have no diagonal of its own above it. */
KRILL_BODY scalar dia_element(const krill_packed *packed, int64_t row, int64_t column) {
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
    const int64_t row = own_row_of_slot(packed, slot);
    const bool is_dia = packed->layout == KRILL_SYMMETRIC_DIA;
    const row_span span = is_dia ? span_of(&pattern, row) : stored_span(&pattern, packed, row);
    scalar *to = (scalar *)args->values + args->value_start[row];
    const scalar *stored =
        (const scalar *)packed->values + (is_dia ? 0 : span_of_slot(packed, slot).first);
    for (int64_t j = 0; j < span.length; j++)
        to[j] = is_dia ? dia_element(packed, row, index_at(pattern.columns, span.begin + j))
                       : stored[j * KRILL_SLICE];
}
