#include "tests/kernels/harness/conversions.h"

sparse *with_entries(int64_t rows, int64_t cols, int64_t count, const entry *entries) {
    sparse *a = SCRATCH(sparse, 1);
    *a = (sparse){rows, cols, count, SCRATCH(entry, count)};
    for (int64_t k = 0; entries && k < count; k++) a->entries[k] = entries[k];
    return a;
}

/* The entries that a conversion finds in a matrix, in the order that it finds them. */
static sparse *entries_of(const krill_matrix *m) {
    sparse *stored = read_back(m);
    if (m->format != KRILL_BSR && m->format != KRILL_DENSE) return stored;
    const entry *all = stored->entries;
    int64_t *next = SCRATCH(int64_t, m->rows + 1);
    const bool keeps_zeros = m->format == KRILL_BSR;
    for (int64_t k = 0; k < stored->count; k++)
        next[all[k].row + 1] += keeps_zeros || all[k].value != 0;
    for (int64_t i = 0; i < m->rows; i++) next[i + 1] += next[i];
    sparse *a = with_entries(m->rows, m->cols, next[m->rows], NULL);
    for (int64_t k = 0; k < stored->count; k++)
        if (keeps_zeros || all[k].value != 0) a->entries[next[all[k].row]++] = all[k];
    return a;
}

static krill_array junk_like(place where, krill_array array) {
    if (array.type == KRILL_NO_TYPE) return array;
    return store(where, array.type, array.extent[0], constant_vector(array.extent[0], JUNK));
}

krill_matrix room_for(place where, krill_matrix m) {
    m.row = junk_like(where, m.row);
    m.column = junk_like(where, m.column);
    m.values = junk_like(where, m.values);
    return m;
}

bool is_junk_from(krill_array array, int64_t first) {
    const number *stored = load(array);
    for (int64_t i = first; i < array.extent[0]; i++)
        if (stored[i] != JUNK) return false;
    return true;
}

krill_matrix expected_target(const setting *s, const krill_matrix *from, storage how) {
    setting other = *s;
    other.base = 1 - s->base;
    other.row_type = s->column_type;
    other.column_type = s->row_type;
    describe_step(text("format %d (block %d) to %d (block %d), %d by %d", from->format, from->block,
                       how.format, how.block, (int)from->rows, (int)from->cols));
    return stored_as(&other, entries_of(from), how);
}

contexts contexts_for(const setting *s) {
    return (contexts){{context_for(s, "check=always"), context_for(s, "check=never max_blocks=2")}};
}
