/* The index bodies of prepare.h. */
#include "kernels/runtime/atomics.h"
#include "kernels/sparse/prepared/slices.h"

/* Never zero, which marks a free slot of the table. */
KRILL_BODY uint64_t shape_hash(const krill_csr *pattern, int64_t row) {
    const int64_t end = index_at(pattern->row_start, row + 1);
    uint64_t hash = 1;
    for (int64_t k = index_at(pattern->row_start, row); k < end; k++)
        hash = (hash ^ hash >> 29U) * UINT64_C(0x9e3779b97f4a7c15) +
               (uint64_t)(index_at(pattern->columns, k) - row);
    hash = mix_bits(hash);
    return hash ? hash : 1;
}

/* Which shape gets which number depends on timing. No result does. */
KRILL_BODY void find_shapes_at(const krill_find_shapes_args *args, int64_t row) {
    const krill_csr pattern = as_assembled(&args->pattern);
    krill_shape_table *table = args->table;
    if (glimpse(&table->count) > KRILL_SHAPES) return;
    const uint64_t hash = shape_hash(&pattern, row);
    for (uint64_t probe = 0; probe < KRILL_SHAPE_SLOTS; probe++) {
        const uint64_t slot = (hash + probe) % KRILL_SHAPE_SLOTS;
        args->slot_of_row[row] = (uint16_t)slot;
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

KRILL_BODY void assign_shapes_at(const krill_assign_shapes_args *args, int64_t item,
                                 krill_maxima *maxima) {
    const krill_shapes none = {NULL, NULL, 0};
    const row_chunk chunk = chunk_of_item(item, args->chunks);
    const int64_t row = chunk.slot;
    if (row >= args->pattern.rows) return;
    const uint8_t shape = args->table->shape[args->slot_of_row[row]];
    const int64_t example = args->table->example_row[shape];
    const row_view own = view_of_row(&args->pattern, &none, row);
    const row_view model = view_of_row(&args->pattern, &none, example);
    if (chunk.first == 0) args->packed.row_code[row] = shape;

    int64_t differences = own.length != model.length;
    const int64_t end = smaller(own.length, model.length);
    for (int64_t j = chunk.first; j < chunk.first + KRILL_CHUNK; j++)
        differences += j < end && own.columns[j] - row != model.columns[j] - example;
    note_largest(maxima, 0, differences);
    if (row != example) return;
    int32_t *offsets = args->packed.offsets + (int64_t)shape * args->packed.width;
    for (int64_t j = chunk.first; j < smaller(chunk.first + KRILL_CHUNK, args->packed.width); j++)
        offsets[j] = j < own.length ? (int32_t)(own.columns[j] - row) : 0;
}

KRILL_BODY void mark_long_rows_at(const krill_mark_long_rows_args *args, int64_t row,
                                  krill_maxima *maxima) {
    const int64_t length = span_of(&args->pattern, row).length;
    args->marks[row] = length > args->limit;
    note_largest(maxima, KRILL_LONGEST_MARKED, length > args->limit ? length : 0);
    note_largest(maxima, KRILL_LONGEST_UNMARKED, length > args->limit ? 0 : length);
}

/* Sorts the longest rows first. */
KRILL_BODY int64_t window_key(const krill_order_windows_args *args, int64_t row) {
    const int32_t *order = args->packed.order;
    return UINT8_MAX -
           smaller(stored_span(&args->pattern, &args->packed, order ? order[row] : row).length,
                   UINT8_MAX);
}

/* In SELL the first row is the longest, unless its key does not tell. */
KRILL_BODY void size_slices_at(const krill_size_slices_args *args, int64_t slice) {
    const int64_t end = smaller((slice + 1) * KRILL_SLICE, args->pattern.rows);
    int64_t longest = 0;
    for (int64_t slot = slice * KRILL_SLICE; slot < end; slot++) {
        longest = larger(longest, stored_span(&args->pattern, &args->packed,
                                              own_row_of_slot(&args->packed, slot))
                                      .length);
        if (args->packed.layout == KRILL_SELL && longest < UINT8_MAX) break;
    }
    args->packed.slice_start[slice] = longest * KRILL_SLICE;
}

KRILL_BODY int32_t base_of_line(uint32_t least, int32_t most) {
    return most - (int32_t)least > UINT16_MAX ? KRILL_WIDE_LINE : (int32_t)least;
}

/* A column of -1 is padding. It takes the least of its line, whose element of x is read anyway. */
KRILL_BODY uint16_t low_part(int32_t column, uint32_t least, int32_t base) {
    return (uint16_t)((column < 0 ? (int32_t)least : column) -
                      (base == KRILL_WIDE_LINE ? 0 : base));
}

KRILL_BODY uint16_t high_part(int32_t column, uint32_t least) {
    return (uint16_t)((uint64_t)larger(column, least) >> 16U);
}

KRILL_BODY bool has_close_neighbour(const krill_csr *pattern, int64_t k, int64_t reach) {
    const int64_t other = (row_of_entry(pattern, 0, k) + 1) % pattern->rows;
    const int64_t column = index_at(pattern->columns, k);
    const int64_t end = index_at(pattern->row_start, other + 1);
    const int64_t first =
        lower_bound(pattern->columns, index_at(pattern->row_start, other), end, column - reach);
    return first < end && index_at(pattern->columns, first) <= column + reach;
}

KRILL_BODY void sample_closeness_at(const krill_sample_closeness_args *args, int64_t stretch) {
    const uint64_t k =
        (uint64_t)(stretch * args->stride) + mix_bits((uint64_t)stretch) % (uint64_t)args->stride;
    if (args->packed.layout == KRILL_MERGE_CSR) {
        args->is_close[stretch] = has_close_neighbour(&args->pattern, (int64_t)k, args->reach);
        return;
    }
    const int64_t gap = (int64_t)sell_column(&args->packed, (int64_t)k) -
                        sell_column(&args->packed, (int64_t)(k ^ 1U));
    args->is_close[stretch] = -args->reach <= gap && gap <= args->reach;
}

KRILL_BODY int32_t label_of(const int32_t *labels, int64_t row) {
    return labels ? labels[row] : (int32_t)(mix_bits((uint64_t)row + 1) % KRILL_LABELS);
}

KRILL_BODY void spread_labels_at(const krill_spread_labels_args *args, int64_t row) {
    const krill_csr pattern = as_assembled(&args->pattern);
    const int64_t end = index_at(pattern.row_start, row + 1);
    int64_t least = label_of(args->from, row);
    for (int64_t k = index_at(pattern.row_start, row); k < end; k++)
        least = smaller(least, label_of(args->from, index_at(pattern.columns, k)));
    args->to[row] = (int32_t)least;
}

KRILL_BODY void invert_order_at(const krill_invert_order_args *args, int64_t i) {
    args->place[args->order[i]] = (int32_t)i;
}

KRILL_BODY void size_panels_at(const krill_size_panels_args *args, int64_t item) {
    const krill_csr pattern = as_assembled(&args->pattern);
    const int64_t row = item % pattern.rows;
    const int64_t left = item / pattern.rows * args->width;
    const int64_t end = index_at(pattern.row_start, row + 1);
    const int64_t first = lower_bound(pattern.columns, index_at(pattern.row_start, row), end, left);
    args->lengths[item] =
        (int32_t)(lower_bound(pattern.columns, first, end, left + args->width) - first);
}

KRILL_BODY void fill_panels_at(const krill_fill_panels_args *args, int64_t row, int64_t k) {
    const krill_csr pattern = as_assembled(&args->pattern);
    const int32_t *start = args->row_start + row;
    int64_t place = k - index_at(pattern.row_start, row);
    for (; place >= start[1] - start[0]; start += pattern.rows) place -= start[1] - start[0];
    const uint32_t *from = (const uint32_t *)args->from + k * args->words;
    uint32_t *to = (uint32_t *)args->to + (start[0] + place) * args->words;
    for (int32_t word = 0; word < args->words; word++) to[word] = from[word];
}
