/* A system's matrix in each form that a code may hold it in. */
#include "tests/bench/sweep/sweep.h"

#include <stdlib.h>
#include <string.h>

/* With one part, of `values` elements. */
static form blank_form(form_shape shape, int64_t firsts, int64_t seconds, int64_t values) {
    shape.parts = 1;
    shape.part_start[1] = values;
    return (form){shape,
                  {zeroed(firsts, sizeof(int32_t)), zeroed(seconds, sizeof(int32_t))},
                  {firsts, seconds},
                  zeroed(values, sizeof(double))};
}

void free_form(const form *made) {
    free(made->indices[0]);
    free(made->indices[1]);
    free(made->values);
}

static form in_blocks(const model_problem *p, int32_t block) {
    krill_context *context = NULL;
    check(krill_context_create(&context, "backend=cpu"));
    const krill_matrix given = krill_sparse_matrix(
        KRILL_CSR, p->rows, p->rows, p->entries, 0, KRILL_ARRAY(p->row_start, p->rows + 1),
        KRILL_ARRAY(p->columns, p->entries), KRILL_ARRAY(p->values, p->entries));
    krill_matrix to = krill_bsr_matrix(p->rows, p->rows, 0, block, KRILL_COLUMN_MAJOR, 1,
                                       krill_no_array(), krill_no_array(), krill_no_array());
    check(krill_convert_count(context, &given, &to));
    const int64_t values = to.entries * block * block;
    const form made = blank_form((form_shape){.n = p->rows, .block = block, .count = to.entries},
                                 p->rows / block + 1, to.entries, values);
    to.row = KRILL_ARRAY(made.indices[0], made.lengths[0]);
    to.column = KRILL_ARRAY(made.indices[1], to.entries);
    to.values = KRILL_ARRAY(made.values, values);
    check(krill_convert(context, &given, &to));
    krill_context_destroy(&context);
    return made;
}

/* The next three change the form of the rows that they are given. */
static void give_each_entry_its_row(form *rows) {
    int32_t *start = rows->indices[0];
    rows->indices[0] = zeroed(rows->shape.count, sizeof *start);
    for (int32_t row = 1; row < rows->lengths[0]; row++)
        for (int32_t k = start[row - 1]; k < start[row]; k++) rows->indices[0][k - 1] = row;
    rows->lengths[0] = rows->shape.count;
    free(start);
}

/* If `is_split`, the diagonal is a first part of the values, with no indices. */
static void keep_upper_half(form *given, bool is_split) {
    const form rows = *given;
    const int64_t lines = rows.lengths[0] - 1, size = rows.shape.block * rows.shape.block;
    const int64_t diagonal = is_split ? lines * size : 0;
    form half =
        blank_form(rows.shape, lines + 1, rows.shape.count, diagonal + rows.shape.count * size);
    int32_t count = 0;
    for (int32_t row = 1; row <= lines; row++) {
        half.indices[0][row - 1] = count + 1;
        for (int32_t k = rows.indices[0][row - 1] - 1; k < rows.indices[0][row] - 1; k++) {
            const int32_t column = rows.indices[1][k];
            if (column < row) continue;
            const bool is_apart = is_split && column == row;
            memcpy(half.values + (is_apart ? (row - 1) * size : diagonal + count * size),
                   rows.values + k * size, (size_t)size * sizeof(double));
            if (!is_apart) half.indices[1][count++] = column;
        }
    }
    half.indices[0][lines] = count + 1;
    half.lengths[1] = half.shape.count = count;
    half.shape.parts = is_split ? 2 : 1;
    half.shape.part_start[1] = diagonal;
    half.shape.part_start[half.shape.parts] = diagonal + count * size;
    free_form(&rows);
    *given = half;
}

static void pad_rows(form *given) {
    const form rows = *given;
    const int32_t *start = rows.indices[0];
    const int64_t n = rows.shape.n;
    int64_t width = 0;
    for (int64_t row = 0; row < n; row++)
        if (start[row + 1] - start[row] > width) width = start[row + 1] - start[row];
    form table = blank_form(rows.shape, n, n * width, n * width);
    table.shape.count = width;
    for (int64_t row = 0; row < n; row++) {
        const int32_t length = table.indices[0][row] = start[row + 1] - start[row];
        for (int32_t j = 0; j < length; j++) {
            table.indices[1][row * width + j] = rows.indices[1][start[row] - 1 + j];
            table.values[row * width + j] = rows.values[start[row] - 1 + j];
        }
    }
    free_form(&rows);
    *given = table;
}

/* Shuffles the entries from `begin` up to `end`, with their first indices if `has_rows`. */
static void shuffle(const form *made, int64_t begin, int64_t end, bool has_rows) {
    for (int64_t k = end - 1; k > begin; k--) {
        const uint64_t draw = ((uint64_t)k * UINT64_C(0x9e3779b97f4a7c15)) >> 24U;
        const int64_t other = begin + (int64_t)(draw % (uint64_t)(k - begin + 1));
        for (int32_t a = !has_rows; a < 2; a++) {
            const int32_t index = made->indices[a][k];
            made->indices[a][k] = made->indices[a][other];
            made->indices[a][other] = index;
        }
        const double value = made->values[k];
        made->values[k] = made->values[other];
        made->values[other] = value;
    }
}

/* The first cell's neighbours give the box away. */
static bool make_stencil(const model_problem *p, form *made) {
    if (p->row_start[1] != 4) return false;
    const int64_t line = p->columns[2], plane = p->columns[3], n = p->rows;
    if (line < 2 || plane <= line || plane % line != 0 || n % plane != 0) return false;
    const int64_t offsets[MOST_PARTS] = {0, -1, 1, -line, line, -plane, plane};
    *made = blank_form((form_shape){.n = n, .block = 1, .box = {line, plane / line, n / plane}}, 0,
                       0, MOST_PARTS * n);
    made->shape.parts = MOST_PARTS;
    int64_t placed = 0;
    for (int32_t part = 0; part < MOST_PARTS; part++) {
        made->shape.part_start[part + 1] = (part + 1) * n;
        for (int64_t row = 0; row < n; row++)
            for (int32_t k = p->row_start[row]; k < p->row_start[row + 1]; k++)
                if (p->columns[k] - row == offsets[part])
                    made->values[part * n + row] = p->values[k], placed++;
    }
    if (placed < p->entries) free_form(made);
    return placed == p->entries;
}

bool make_form(const model_problem *problem, form_kind kind, form *made) {
    const bool has_blocks = kind == AS_BLOCKS || kind == AS_SPLIT_BLOCKS;
    if (has_blocks && problem->block == 1) return false;
    if (kind == AS_STENCIL && !make_stencil(problem, made)) return false;
    if (kind != AS_STENCIL) *made = in_blocks(problem, has_blocks ? problem->block : 1);
    if (kind == AS_SPLIT_BLOCKS || kind == AS_FACES || kind == AS_UPPER_HALF)
        keep_upper_half(made, kind != AS_UPPER_HALF);
    if (kind == AS_COORDINATES || kind == AS_MIXED_COORDINATES || kind == AS_FACES)
        give_each_entry_its_row(made);
    if (kind == AS_PADDED_ROWS) pad_rows(made);
    if (kind == AS_MIXED_COORDINATES) shuffle(made, 0, made->shape.count, true);
    for (int64_t row = 0; kind == AS_MIXED_ROWS && row < problem->rows; row++)
        shuffle(made, made->indices[0][row] - 1, made->indices[0][row + 1] - 1, false);
    made->shape.kind = kind;
    made->shape.block = problem->block;
    return true;
}
