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

/* Padding takes the least column of its line, whose element of x is read anyway. */
KRILL_BODY void pack_columns_at(const krill_pack_columns_args *args, int64_t item) {
    const krill_csr pattern = as_assembled(&args->pattern);
    const krill_packed *packed = &args->packed;
    const int64_t first_slot = item / packed->width * KRILL_SLICE;
    const int64_t j = item % packed->width;
    const slot_span span = span_of_slot(packed, first_slot);
    if (j >= span.length) return;

    int32_t columns[KRILL_SLICE];
    int64_t least = INT32_MAX, most = 0;
    for (int32_t lane = 0; lane < KRILL_SLICE; lane++) {
        const int64_t row = row_of_sliced_slot(packed, smaller(first_slot + lane, pattern.rows - 1));
        const int64_t k = index_at(pattern.row_start, row) + j;
        const bool is_stored = k < index_at(pattern.row_start, row + 1);
        columns[lane] = is_stored ? (int32_t)index_at(pattern.columns, k) : -1;
        if (is_stored) least = smaller(least, columns[lane]);
        most = larger(most, columns[lane]);
    }
    const bool is_wide = most - least > UINT16_MAX;
    const int64_t first = span.first + j * KRILL_SLICE;
    packed->bases[first / KRILL_SLICE] = is_wide ? KRILL_WIDE_LINE : (int32_t)least;
    for (int32_t lane = 0; lane < KRILL_SLICE; lane++) {
        const uint32_t column = (uint32_t)(larger(columns[lane], least) - (is_wide ? 0 : least));
        packed->low[first + lane] = (uint16_t)column;
        if (is_wide) packed->high[first + lane] = (uint16_t)(column >> 16U);
    }
}
