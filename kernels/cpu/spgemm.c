/* The pattern of a sparse product. Each piece takes the rows that end in an equal stretch of the
 * walk through A. A row that few_columns.inc cannot take is found in windows. */
#include "kernels/cpu/loops.h"

#include "kernels/cpu/few_columns.inc"
#include "kernels/cpu/near_columns.inc"

#include <stdlib.h>

/* The columns in one window of a row. All zero between windows. */
typedef struct column_set {
    int64_t found;
    int64_t table[HASHED_SLOTS]; /* a column + 1 */
    uint16_t used[MOST_HASHED + 1];
    uint32_t words[WINDOW_WORDS];
} column_set;

/* Where a row's columns go. What does not fit is dropped. */
typedef struct row_writer {
    krill_indices columns;
    row_span room;
    int64_t found;
} row_writer;

static void write_column(row_writer *writer, int64_t column) {
    if (writer->found < writer->room.length)
        set_index(writer->columns, writer->room.begin + writer->found, column);
    writer->found++;
}

/* Returns the number of columns after this one has been added. Whether it is new cannot be
 * predicted, so only a collision takes a branch. */
KRILL_BODY int64_t hash_column(column_set *set, int64_t found, int64_t column) {
    const int64_t key = column + 1;
    uint32_t slot = hashed_slot(column);
    while (smaller(set->table[slot], set->table[slot] ^ key) != 0) slot = (slot + 1) % HASHED_SLOTS;
    set->used[found] = (uint16_t)slot;
    found += set->table[slot] == 0;
    set->table[slot] = key;
    return found;
}

/* Returns the least column beyond the window. Gives up once the hash table has too many. */
KRILL_BODY int64_t collect(krill_csr a, krill_csr b, int64_t row, column_window window,
                           column_set *set) {
    const row_span entries = span_of(&a, row);
    int64_t next = b.cols;
    int64_t found = 0;
    for (int64_t k = entries.begin; k < entries.begin + entries.length && found <= MOST_HASHED;
         k++) {
        const row_span source = span_of(&b, index_at(a.columns, k));
        for (int64_t j = source.begin; j < source.begin + source.length && found <= MOST_HASHED;
             j++) {
            const int64_t column = index_at(b.columns, j);
            if (!is_in_window(window, column, &next)) continue;
            const uint64_t bit = (uint64_t)(column - window.first);
            if (window.as_bits)
                set->words[bit / 32] |= 1U << bit % 32;
            else
                found = hash_column(set, found, column);
        }
    }
    set->found = found;
    return next;
}

static int by_value(const void *left, const void *right) {
    const int64_t x = *(const int64_t *)left;
    const int64_t y = *(const int64_t *)right;
    return (x > y) - (x < y);
}

/* Short rows arrive nearly sorted, which suits insertion. */
static void sort_columns(int64_t *columns, int64_t count) {
    enum { MOST_INSERTED = 256 };
    if (count > MOST_INSERTED) {
        qsort(columns, (size_t)count, sizeof *columns, by_value);
        return;
    }
    for (int64_t i = 1; i < count; i++) {
        const int64_t column = columns[i];
        int64_t place = i;
        for (; place > 0 && columns[place - 1] > column; place--)
            columns[place] = columns[place - 1];
        columns[place] = column;
    }
}

/* Returns false, having written nothing, if the table had too many. */
static bool empty_table(column_set *set, row_writer *writer) {
    int64_t columns[MOST_HASHED + 1];
    const int64_t count = set->found;
    set->found = 0;
    for (int64_t i = 0; i < count; i++) {
        columns[i] = set->table[set->used[i]] - 1;
        set->table[set->used[i]] = 0;
    }
    if (count > MOST_HASHED) return false;
    if (writer->room.length > 0) sort_columns(columns, count);
    for (int64_t i = 0; i < count; i++) write_column(writer, columns[i]);
    return true;
}

static void empty_bits(column_set *set, int64_t first, int64_t cols, row_writer *writer) {
    const int64_t words = smaller(WINDOW_WORDS, (cols - first + 31) / 32);
    for (int64_t w = 0; w < words; w++) {
        uint32_t word = set->words[w];
        set->words[w] = 0;
        if (writer->room.length == 0)
            writer->found += __builtin_popcount(word);
        else
            for (; word; word &= word - 1)
                write_column(writer, first + 32 * w + __builtin_ctz(word));
    }
}

/* Returns the number of columns in a row of the product. */
KRILL_CPU_NARROW static int64_t find_columns(const krill_csr *a, const krill_csr *b, int64_t row,
                                             column_set *set, row_writer writer) {
    for (column_window window = whole_width(b->cols); window.first < b->cols;) {
        const int64_t before = writer.found;
        const int64_t next = collect(*a, *b, row, window, set);
        if (window.as_bits) empty_bits(set, window.first, b->cols, &writer);
        window = window.as_bits || empty_table(set, &writer)
                     ? following(window, writer.found - before, next, b->cols)
                     : narrowed(window);
    }
    return writer.found;
}

/* A column's place is the number of smaller ones, which vectors count without a branch. Reads up
 * to 15 past the last. */
KRILL_BODY void write_in_order(const int32_t *columns, int64_t count, int32_t origin, int32_t *to) {
    typedef int32_t eight __attribute__((vector_size(32), aligned(4)));
    for (int64_t first = 0; first < count; first += 16) {
        const eight *own = (const eight *)(columns + first);
        eight low = {0};
        eight high = {0};
        for (int64_t other = 0; other < count; other++) {
            low -= columns[other] < own[0];
            high -= columns[other] < own[1];
        }
        int32_t place[16];
        *(eight *)place = low;
        *(eight *)(place + 8) = high;
        for (int64_t i = 0; i < smaller(16, count - first); i++)
            to[place[i]] = columns[first + i] + origin;
    }
}

/* The pattern goes to `lengths`, or if that is null, to the columns of C. */
typedef struct pattern_job {
    krill_csr a, b, c;
    int64_t *lengths;
    bool is_checked;
} pattern_job;

/* Returns false if there are too many columns, or C has room for another number. */
KRILL_BODY bool deliver(const pattern_job *job, int64_t row, const int32_t *columns, int64_t found,
                        int32_t origin, krill_findings *findings) {
    if (found > MOST_HASHED) return false;
    if (job->lengths) {
        job->lengths[row] = found;
        return true;
    }
    const row_span room = room_of(&job->c, row);
    if (found != room.length) return false;
    if (found > 0)
        write_in_order(columns, found, origin, (int32_t *)job->c.columns.data + room.begin);
    if (findings) check_count(&job->c, row, found, findings);
    return true;
}

KRILL_BODY bool take_near_row(const pattern_job *job, int64_t row, near_set *set,
                              krill_findings *findings) {
    const bool lists = !job->lengths;
    const int64_t found = has_short_rows(&job->b)
                              ? find_near_columns(&job->a, &job->b, row, SHORT_STRIDE, lists, set)
                              : find_near_columns(&job->a, &job->b, row, LONG_STRIDE, lists, set);
    return deliver(job, row, set->columns, found, set->origin, findings);
}

/* Returns the row at which it gave up. */
KRILL_CPU_WIDE static int64_t near_rows(const pattern_job *shared, int64_t row, int64_t end,
                                        near_set *set, krill_findings *findings) {
    const pattern_job job = *shared;
    if (!suits_batches(&job.a, &job.b, job.lengths ? NULL : &job.c)) return row;
    KRILL_CPU_EITHER(are_plain(&job.a, &job.b),
                     KRILL_CPU_EITHER(
                         job.lengths, for (int64_t r = row; r < end; r++) {
                             if (!take_near_row(&job, r, set, findings)) return r;
                         }))
    return end;
}

KRILL_CPU_WIDE static void other_rows(const pattern_job *shared, int64_t row, int64_t end,
                                      stamped_set *few, column_set *many,
                                      krill_findings *findings) {
    const pattern_job job = *shared;
    const bool in_batches = suits_batches(&job.a, &job.b, job.lengths ? NULL : &job.c);
    for (; row < end; row++) {
        int64_t found = INT64_MAX;
        if (in_batches)
            found = has_short_rows(&job.b) ? stamp_columns(&job.a, &job.b, row, SHORT_STRIDE, few)
                                           : stamp_columns(&job.a, &job.b, row, LONG_STRIDE, few);
        if (deliver(&job, row, few->columns, found, 0, findings)) continue;
        const row_span room = job.lengths ? (row_span){0, 0} : room_of(&job.c, row);
        found =
            find_columns(&shared->a, &shared->b, row, many, (row_writer){job.c.columns, room, 0});
        if (job.lengths) job.lengths[row] = found;
        if (findings) check_count(&job.c, row, found, findings);
    }
}

/* The more often the quickest way fails, the longer it is left alone. */
static void pattern_piece(const void *shared, krill_piece *piece) {
    const pattern_job *job = shared;
    krill_findings *findings = job->is_checked ? &piece->totals.findings : NULL;
    near_set near = {0};
    stamped_set few = {0};
    column_set many = {0};
    const int64_t last = rows_ended(&job->a, piece->end);
    for (int64_t row = rows_ended(&job->a, piece->begin), rest = 1; row < last; rest *= 2) {
        const int64_t refused = near_rows(job, row, last, &near, findings);
        if (refused > row) rest = 1;
        row = smaller(refused + rest, last);
        other_rows(job, refused, row, &few, &many, findings);
    }
}

static void count_columns(krill_backend *backend, int64_t count,
                          const krill_count_columns_args *args) {
    (void)backend;
    const pattern_job job = {.a = args->a, .b = args->b, .lengths = args->lengths};
    share_walk(count + args->a.entries, pattern_piece, &job);
}

static void list_columns(krill_backend *backend, int64_t count,
                         const krill_list_columns_args *args) {
    (void)backend;
    const pattern_job job = {args->a, args->b, args->c, NULL, args->findings != NULL};
    const krill_totals totals = share_walk(count + args->a.entries, pattern_piece, &job);
    krill_cpu_report(args->findings, &totals.findings);
}

void krill_cpu_add_spgemm(krill_backend *backend) {
    backend->spgemm =
        (krill_spgemm_kernels){.count_columns = count_columns, .list_columns = list_columns};
}
