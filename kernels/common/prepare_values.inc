/* The typed bodies of kernels/prepare.h. */

KRILL_BODY void conjugate_values_at(const krill_conjugate_values_args *args, int64_t k) {
    ((scalar *)args->to)[k] = conjugate(((const scalar *)args->from)[k]);
}

KRILL_BODY void pack_values_at(const krill_pack_values_args *args, int64_t slot) {
    const krill_csr *pattern = &args->pattern;
    const krill_packed *packed = &args->packed;
    const scalar *from = (const scalar *)args->values;
    scalar *to = (scalar *)packed->values;
    const int64_t row = row_of_slot(packed, slot);
    const int64_t end = index_at(pattern->row_start, row + 1);
    int64_t k = index_at(pattern->row_start, row);

    if (packed->layout == KRILL_MIRRORED) {
        k = lower_bound(pattern->columns, k, end, row);
        for (int32_t d = 0; d < packed->width; d++) {
            const bool stored =
                k < end && index_at(pattern->columns, k) == row + packed->offsets[d];
            to[d * packed->pitch + row] = stored ? from[k++] : zero();
        }
        return;
    }
    const slot_span span = span_of_slot(packed, slot);
    for (int64_t j = 0; j < span.length; j++)
        to[span.first + j * KRILL_SLICE] = k + j < end ? from[k + j] : zero();
}
