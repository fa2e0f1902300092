/* The columns of a row of A B that all fit in a hash table, as nearly all do. */
#include "kernels/cpu/terms.h"

typedef struct stamped_set {
    stamped_table table;
    int32_t columns[MOST_HASHED + BATCH_ROOM + LONG_STRIDE];
} stamped_set;

/* Returns the new number of columns. */
KRILL_BODY int64_t add_batch(stamped_set *set, int64_t found, const int32_t *batch, int64_t count,
                             bool lists) {
    const uint64_t stamp = set->table.stamp;
    for (int64_t t = 0; t < count; t++) {
        bool is_new = false;
        stamp_column(&set->table, stamp, batch[t], &is_new);
        if (lists) set->columns[found] = batch[t];
        found += is_new;
    }
    return found;
}

/* Returns the number of columns, or any above MOST_HASHED if it gave up. */
KRILL_BODY int64_t stamp_columns(const krill_csr *a, const krill_csr *b, int64_t row,
                                 int64_t stride, bool lists, stamped_set *set) {
    const int32_t *columns = b->columns.data;
    const row_span entries = span_of(a, row);
    int32_t batch[BATCH_ROOM];
    int64_t count = 0;
    int64_t found = 0;
    next_stamp(&set->table);
    for (int64_t k = entries.begin; k < entries.begin + entries.length; k++) {
        const row_span source = source_of(a, b, k);
        if (stride == LONG_STRIDE)
            fetch_early(columns, later_source(a, b, k) + SHORT_STRIDE, sizeof *columns);
        for (int64_t j = source.begin, end = j + source.length; j < end; j += stride) {
            const int64_t taken = smaller(stride, end - j);
            if (__builtin_expect(j + stride <= b->entries, 1))
                __builtin_memcpy(batch + count, columns + j, (size_t)stride * sizeof *batch);
            else
                __builtin_memcpy(batch + count, columns + j, (size_t)taken * sizeof *batch);
            count += taken;
            if (__builtin_expect(count < TERM_BATCH, 1)) continue;
            found = add_batch(set, found, batch, count, lists);
            if (found > MOST_HASHED) return found;
            count = 0;
        }
    }
    return add_batch(set, found, batch, count, lists);
}

KRILL_BODY int64_t find_few_columns(const krill_csr *a, const krill_csr *b, int64_t row, bool lists,
                                    stamped_set *set) {
    return has_short_rows(b) ? stamp_columns(a, b, row, SHORT_STRIDE, lists, set)
                             : stamp_columns(a, b, row, LONG_STRIDE, lists, set);
}

/* A column's place is the number of smaller ones, which vectors count without a branch. */
KRILL_BODY void write_in_order(const stamped_set *set, int64_t count, int32_t *to) {
    enum { AT_ONCE = 8 };
    for (int64_t first = 0; first < count; first += AT_ONCE) {
        const int32_t *own = set->columns + first;
        int32_t place[AT_ONCE] = {0};
        for (int64_t other = 0; other < count; other++) {
#pragma omp simd
            for (int32_t i = 0; i < AT_ONCE; i++) place[i] += set->columns[other] < own[i];
        }
        for (int64_t i = 0; i < smaller(AT_ONCE, count - first); i++) to[place[i]] = own[i];
    }
}
