#include "tests/kernels/harness/matrices.h"

#include <stdlib.h>

static void close_context(void *held) {
    EXPECT_SUCCESS(krill_synchronize(*(krill_context **)held));
    krill_context_destroy(held);
}

krill_context *context_for(const setting *s, const char *options) {
    krill_context **held = scratch_with(1, sizeof(krill_context *), close_context);
    if (krill_context_create(held, text("backend=%s %s", s->backend, options ? options : "")))
        tap_bail("no context: %s", krill_message());
    return *held;
}

int64_t random_below(uint64_t *seed, int64_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)((*seed >> 24U) % (uint64_t)limit);
}

number random_value(uint64_t *seed, int32_t type) {
    const long double re = (random_below(seed, 2048) - 1023.5L) / 512;
    const long double im = (random_below(seed, 2048) - 1023.5L) / 512;
    return is_complex(type) ? re + im * I : re;
}

number *random_vector(uint64_t *seed, int32_t type, int64_t length) {
    number *values = SCRATCH(number, length);
    for (int64_t i = 0; i < length; i++) values[i] = random_value(seed, type);
    return values;
}

static sparse *blank_sparse(int64_t rows, int64_t cols, int64_t room) {
    sparse *a = SCRATCH(sparse, 1);
    *a = (sparse){rows, cols, 0, SCRATCH(entry, room)};
    return a;
}

sparse *with_row_lengths(uint64_t *seed, int32_t type, int64_t rows, int64_t cols,
                         const int64_t *lengths) {
    int64_t total = 0;
    for (int64_t i = 0; i < rows; i++) total += lengths[i];
    sparse *a = blank_sparse(rows, cols, total);
    for (int64_t i = 0; i < rows; i++) {
        if (lengths[i] > cols) tap_bail("a row is longer than the matrix is wide");
        /* One column from each of as many equal bands. */
        for (int64_t j = 0; j < lengths[i]; j++) {
            const int64_t first = j * cols / lengths[i];
            const int64_t column = first + random_below(seed, (j + 1) * cols / lengths[i] - first);
            a->entries[a->count++] = (entry){i, column, random_value(seed, type)};
        }
    }
    return a;
}

sparse *random_sparse(uint64_t *seed, int32_t type, int64_t rows, int64_t cols, int64_t longest) {
    int64_t *lengths = SCRATCH(int64_t, rows);
    for (int64_t i = 0; i < rows; i++)
        lengths[i] = random_below(seed, (longest < cols ? longest : cols) + 1);
    return with_row_lengths(seed, type, rows, cols, lengths);
}

static int by_position(const void *left, const void *right) {
    const entry *a = left, *b = right;
    if (a->row != b->row) return a->row < b->row ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

sparse *operated(const sparse *a, int32_t operation) {
    const bool turn = operation & KRILL_TRANSPOSE;
    sparse *b = blank_sparse(turn ? a->cols : a->rows, turn ? a->rows : a->cols, a->count);
    for (; b->count < a->count; b->count++) {
        const entry e = a->entries[b->count];
        b->entries[b->count] = (entry){turn ? e.column : e.row, turn ? e.row : e.column,
                                       operation & KRILL_CONJUGATE ? conjl(e.value) : e.value};
    }
    if (b->count > 0) qsort(b->entries, (size_t)b->count, sizeof(entry), by_position);
    return b;
}

number *elements_of(const sparse *a) {
    number *elements = SCRATCH(number, a->rows * a->cols);
    for (int64_t k = 0; k < a->count; k++)
        elements[a->entries[k].row * a->cols + a->entries[k].column] += a->entries[k].value;
    return elements;
}

static int64_t place_in(int32_t order, int64_t leading, int64_t row, int64_t column) {
    return order == KRILL_ROW_MAJOR ? row * leading + column : column * leading + row;
}

static krill_matrix stored_dense(const setting *s, const sparse *a, storage how) {
    const int64_t leading = (how.order == KRILL_ROW_MAJOR ? a->cols : a->rows) + how.gap;
    const int64_t span =
        a->rows && a->cols ? place_in(how.order, leading, a->rows - 1, a->cols - 1) + 1 : 0;
    number *values = SCRATCH(number, span);
    for (int64_t k = 0; k < a->count; k++)
        values[place_in(how.order, leading, a->entries[k].row, a->entries[k].column)] +=
            a->entries[k].value;
    return krill_dense_matrix(a->rows, a->cols, how.order, leading,
                              store(s->matrix_place, s->type, span, values));
}

/* One entry for each block that is not empty. */
static sparse *blocks_of(const sparse *a, int64_t block) {
    sparse *all =
        blank_sparse((a->rows + block - 1) / block, (a->cols + block - 1) / block, a->count);
    for (; all->count < a->count; all->count++)
        all->entries[all->count] =
            (entry){a->entries[all->count].row / block, a->entries[all->count].column / block, 0};
    sparse *blocks = operated(all, KRILL_AS_IS);
    blocks->count = 0;
    for (int64_t k = 0; k < all->count; k++)
        if (k == 0 || by_position(&blocks->entries[k], &blocks->entries[blocks->count - 1]) != 0)
            blocks->entries[blocks->count++] = blocks->entries[k];
    return blocks;
}

static krill_matrix stored_entries(const setting *s, const sparse *a, int32_t format) {
    const bool by_column = format == KRILL_CSC;
    const int64_t lines = format == KRILL_COO ? 0 : by_column ? a->cols : a->rows;
    int64_t *next = SCRATCH(int64_t, lines + 1);
    number *starts = SCRATCH(number, lines + 1);
    for (int64_t k = 0; lines && k < a->count; k++)
        next[(by_column ? a->entries[k].column : a->entries[k].row) + 1]++;
    for (int64_t i = 0; i < lines; i++) next[i + 1] += next[i];
    for (int64_t i = 0; i <= lines; i++) starts[i] = (long double)(next[i] + s->base);

    number *rows = SCRATCH(number, a->count), *columns = SCRATCH(number, a->count),
           *values = SCRATCH(number, a->count);
    for (int64_t k = 0; k < a->count; k++) {
        const entry e = a->entries[k];
        const int64_t at = lines ? next[by_column ? e.column : e.row]++ : k;
        rows[at] = (long double)(e.row + s->base);
        columns[at] = (long double)(e.column + s->base);
        values[at] = e.value;
    }
    const place where = s->matrix_place;
    const krill_array major = format == KRILL_COO ? store(where, s->row_type, a->count, rows)
                                                  : store(where, s->row_type, lines + 1, starts);
    const krill_array minor = store(where, s->column_type, a->count, by_column ? rows : columns);
    return krill_sparse_matrix(format, a->rows, a->cols, a->count, s->base,
                               by_column ? minor : major, by_column ? major : minor,
                               store(where, s->type, a->count, values));
}

static krill_matrix stored_blocks(const setting *s, const sparse *a, storage how) {
    const int64_t block = how.block;
    const sparse *blocks = blocks_of(a, block);
    number *values = SCRATCH(number, blocks->count * block * block);
    for (int64_t k = 0; k < a->count; k++) {
        const entry e = a->entries[k], key = {e.row / block, e.column / block, 0};
        const entry *found =
            bsearch(&key, blocks->entries, (size_t)blocks->count, sizeof key, by_position);
        values[(found - blocks->entries) * block * block +
               place_in(how.order, block, e.row % block, e.column % block)] += e.value;
    }
    const krill_matrix pattern = stored_entries(s, blocks, KRILL_CSR);
    return krill_bsr_matrix(a->rows, a->cols, blocks->count, how.block, how.order, s->base,
                            pattern.row, pattern.column,
                            store(s->matrix_place, s->type, blocks->count * block * block, values));
}

krill_matrix stored_as(const setting *s, const sparse *a, storage how) {
    if (how.format == KRILL_DENSE) return stored_dense(s, a, how);
    return how.format == KRILL_BSR ? stored_blocks(s, a, how) : stored_entries(s, a, how.format);
}

/* The index of each entry, from an array of indices or of starts. */
static int64_t *indices_of(const krill_matrix *m, krill_array array, bool is_starts) {
    const number *stored = m->entries ? load(array) : NULL;
    int64_t *indices = SCRATCH(int64_t, m->entries);
    for (int64_t k = 0, line = 0; k < m->entries; k++) {
        while (is_starts && (int64_t)creall(stored[line + 1]) - m->base <= k) line++;
        indices[k] = is_starts ? line : (int64_t)creall(stored[k]) - m->base;
    }
    return indices;
}

sparse *read_back(const krill_matrix *m) {
    const number *values = load(m->values);
    if (m->format == KRILL_DENSE) {
        sparse *a = blank_sparse(m->rows, m->cols, m->rows * m->cols);
        for (int64_t i = 0; i < m->rows; i++)
            for (int64_t j = 0; j < m->cols; j++)
                a->entries[a->count++] =
                    (entry){i, j, values[place_in(m->order, m->leading, i, j)]};
        return a;
    }
    const int64_t block = m->format == KRILL_BSR ? m->block : 1, area = block * block;
    const int64_t *rows = indices_of(m, m->row, m->format == KRILL_CSR || m->format == KRILL_BSR);
    const int64_t *columns = indices_of(m, m->column, m->format == KRILL_CSC);
    sparse *a = blank_sparse(m->rows, m->cols, m->entries * area);
    for (int64_t at = 0; at < m->entries * area; at++) {
        const int64_t k = at / area, i = at % area / block, j = at % block;
        const entry e = {rows[k] * block + i, columns[k] * block + j,
                         values[k * area + place_in(m->order, block, i, j)]};
        const bool inside = e.row >= 0 && e.row < m->rows && e.column >= 0 && e.column < m->cols;
        if (inside) a->entries[a->count++] = e;
        if (!inside) EXPECT(m->format == KRILL_BSR && e.value == 0);
    }
    return a;
}
