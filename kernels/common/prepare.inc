/* The index bodies of kernels/prepare.h. The includer gives atomic_read, atomic_increment, and
 * atomic_claim, which writes to a word that is zero and returns what was there. */

KRILL_BODY int64_t row_length(const krill_csr *pattern, int64_t row) {
    return index_at(pattern->row_start, row + 1) - index_at(pattern->row_start, row);
}

/* Never zero, which marks a free slot of the table. */
KRILL_BODY uint64_t shape_hash(const krill_csr *pattern, int64_t row) {
    const int64_t end = index_at(pattern->row_start, row + 1);
    uint64_t hash = 1;
    for (int64_t k = index_at(pattern->row_start, row); k < end; k++)
        hash = mix_bits(hash + UINT64_C(0x100000000) +
                        (uint64_t)(index_at(pattern->columns, k) - row));
    return hash ? hash : 1;
}

/* Which shape gets which number depends on timing. No result does. */
KRILL_BODY void find_shapes_at(const krill_find_shapes_args *args, int64_t row) {
    krill_shape_table *table = args->table;
    const uint64_t hash = shape_hash(&args->pattern, row);
    for (uint64_t probe = 0; probe < KRILL_SHAPE_SLOTS; probe++) {
        const uint64_t slot = (hash + probe) % KRILL_SHAPE_SLOTS;
        uint64_t held = atomic_read(&table->hash[slot]);
        if (held == hash || atomic_read(&table->count) > KRILL_SHAPES) return;
        if (held == 0) held = atomic_claim(&table->hash[slot], hash);
        if (held == hash) return;
        if (held != 0) continue;
        const uint64_t shape = atomic_increment(&table->count);
        if (shape >= KRILL_SHAPES) return;
        table->shape[slot] = (uint8_t)shape;
        table->example_row[shape] = row;
        return;
    }
}

KRILL_BODY bool same_shape(const krill_csr *pattern, int64_t row, int64_t other) {
    const int64_t length = row_length(pattern, row);
    if (length != row_length(pattern, other)) return false;
    const int64_t first = index_at(pattern->row_start, row);
    const int64_t other_first = index_at(pattern->row_start, other);
    for (int64_t j = 0; j < length; j++)
        if (index_at(pattern->columns, first + j) - row !=
            index_at(pattern->columns, other_first + j) - other)
            return false;
    return true;
}

KRILL_BODY void assign_shapes_at(const krill_assign_shapes_args *args, int64_t row,
                                 krill_findings *findings) {
    const krill_csr *pattern = &args->pattern;
    const uint64_t hash = shape_hash(pattern, row);
    uint64_t slot = hash % KRILL_SHAPE_SLOTS;
    while (args->table->hash[slot] != hash) slot = (slot + 1) % KRILL_SHAPE_SLOTS;
    const uint8_t shape = args->table->shape[slot];
    args->packed.row_code[row] = shape;

    const int64_t example = args->table->example_row[shape];
    if (row != example) {
        note_largest(findings, 0, !same_shape(pattern, row, example));
        return;
    }
    const int64_t first = index_at(pattern->row_start, row);
    const int64_t length = row_length(pattern, row);
    int32_t *offsets = shape_of_row(&args->packed, row);
    for (int32_t j = 0; j < args->packed.width; j++)
        offsets[j] = j < length ? (int32_t)(index_at(pattern->columns, first + j) - row) : 0;
}

/* Sorts the longest rows first. */
KRILL_BODY int64_t window_key(const krill_csr *pattern, int64_t row) {
    return UINT8_MAX - smaller(row_length(pattern, row), UINT8_MAX);
}

/* A stable counting sort. */
KRILL_BODY void order_windows_at(const krill_order_windows_args *args, int64_t window) {
    const int64_t first = window * KRILL_WINDOW;
    const int64_t count = smaller(KRILL_WINDOW, args->pattern.rows - first);
    uint16_t place[UINT8_MAX + 2] = {0};
    for (int64_t i = 0; i < count; i++) place[window_key(&args->pattern, first + i) + 1]++;
    for (int32_t key = 1; key <= UINT8_MAX; key++) place[key] += place[key - 1];
    for (int64_t i = 0; i < count; i++)
        args->packed.row_code[first + place[window_key(&args->pattern, first + i)]++] = (uint8_t)i;
}

KRILL_BODY void size_slices_at(const krill_size_slices_args *args, int64_t slice) {
    const int64_t end = smaller((slice + 1) * KRILL_SLICE, args->pattern.rows);
    int64_t longest = 0;
    for (int64_t slot = slice * KRILL_SLICE; slot < end; slot++)
        longest = larger(longest, row_length(&args->pattern, row_of_slot(&args->packed, slot)));
    args->packed.slice_start[slice] = longest * KRILL_SLICE;
}

/* Padding repeats the row's last column, whose element of x has just been read. */
KRILL_BODY void pack_columns_at(const krill_pack_columns_args *args, int64_t slot) {
    const krill_csr *pattern = &args->pattern;
    const int64_t row = row_of_slot(&args->packed, slot);
    const int64_t first = index_at(pattern->row_start, row);
    const int64_t length = row_length(pattern, row);
    const slot_span span = span_of_slot(&args->packed, slot);
    int32_t column = 0;
    for (int64_t j = 0; j < span.length; j++) {
        if (j < length) column = (int32_t)index_at(pattern->columns, first + j);
        args->packed.columns[span.first + j * KRILL_SLICE] = column;
    }
}
