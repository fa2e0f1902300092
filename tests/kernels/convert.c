/* Conversions between all formats, against the serial code that stores the test matrices. */
#include "tests/kernels/harness/conversions.h"

#include <math.h>

static storage blocks_of(int32_t side) {
    return (storage){KRILL_BSR, side, side % 2, 0};
}

/* Shuffled, and with a third as many entries again that repeat a place. */
static sparse *disturbed(uint64_t *seed, int32_t type, const sparse *a) {
    sparse *b = with_entries(a->rows, a->cols, a->count + a->count / 3, NULL);
    for (int64_t k = 0; k < b->count; k++) {
        entry e = a->entries[k < a->count ? k : random_below(seed, a->count)];
        e.value = random_value(seed, type);
        const int64_t other = random_below(seed, k + 1);
        b->entries[k] = b->entries[other];
        b->entries[other] = e;
    }
    return b;
}

static void expect_same(const krill_matrix *found, const krill_matrix *wanted) {
    if (wanted->format != KRILL_DENSE) {
        EXPECT(same_bits(found->row, wanted->row));
        EXPECT(same_bits(found->column, wanted->column));
        EXPECT(found->values.type == KRILL_NO_TYPE || same_bits(found->values, wanted->values));
        return;
    }
    const int64_t along = wanted->order == KRILL_ROW_MAJOR ? wanted->cols : wanted->rows;
    const number *got = load(found->values), *right = load(wanted->values);
    int64_t wrong = 0;
    for (int64_t i = 0; i < wanted->values.extent[0]; i++)
        wrong += got[i] != (i % wanted->leading < along ? right[i] : JUNK);
    EXPECT(wrong == 0);
}

/* Ends with a conversion that finds the starts which the count left. */
static void expect_count(krill_context *context, const setting *s, const krill_matrix *from,
                         const krill_matrix *wanted) {
    const int64_t count =
        wanted->format == KRILL_DENSE ? wanted->rows * wanted->cols : wanted->entries;
    krill_matrix to = *wanted;
    to.row = to.column = to.values = krill_no_array();
    to.entries = -1;
    EXPECT_SUCCESS(krill_convert_count(context, from, &to));
    EXPECT(to.entries == count);
    if (to.format == KRILL_COO || to.format == KRILL_DENSE) return;

    to = room_for(s->x_place, *wanted);
    to.entries = 0;
    EXPECT_SUCCESS(krill_convert_count(context, from, &to));
    EXPECT(to.entries == count && is_junk_from(to.values, 0));
    EXPECT(to.format == KRILL_CSC ? same_bits(to.column, wanted->column)
                                  : same_bits(to.row, wanted->row));
    EXPECT_SUCCESS(krill_convert(context, from, &to));
    expect_same(&to, wanted);
}

static void expect_conversion(krill_context *context, const setting *s, const krill_matrix *from,
                              const krill_matrix *wanted) {
    const krill_matrix to = room_for(s->x_place, *wanted);
    EXPECT_SUCCESS(krill_convert(context, from, &to));
    expect_same(&to, wanted);
}

static void try_target(contexts all, const setting *s, const krill_matrix *from, storage how) {
    const krill_matrix wanted = expected_target(s, from, how);
    expect_count(all.in_mode[1], s, from, &wanted);
    for (int m = 0; m < COUNT(all.in_mode); m++)
        expect_conversion(all.in_mode[m], s, from, &wanted);
}

static void try_pair(contexts all, const setting *s, const sparse *a, storage from, storage to) {
    const krill_matrix source = stored_as(s, a, from);
    try_target(all, s, &source, to);
}

static void try_all_pairs(contexts all, const setting *s, const sparse *a) {
    for (int f = 0; f < COUNT(storages); f++)
        for (int t = 0; t < COUNT(storages); t++) try_pair(all, s, a, storages[f], storages[t]);
}

static void any_format_becomes_any_other(const setting *s) {
    uint64_t seed = 1;
    try_all_pairs(contexts_for(s), s, random_sparse(&seed, s->type, 38, 67, 9));
}

static void disorder_and_duplicates_are_legal(const setting *s) {
    uint64_t seed = 2;
    const contexts all = contexts_for(s);
    const sparse *a = disturbed(&seed, s->type, random_sparse(&seed, s->type, 22, 35, 20));
    for (int f = 0; f < 3; f++)
        for (int t = 0; t < COUNT(storages); t++) try_pair(all, s, a, storages[f], storages[t]);
}

/* The blocks that the last column cuts are then anywhere in their rows, and more than one. */
static void blocks_may_be_in_disorder_and_repeat(const setting *s) {
    uint64_t seed = 3;
    const contexts all = contexts_for(s);
    const sparse *blocks = disturbed(&seed, s->type, random_sparse(&seed, s->type, 30, 4, 4));
    const krill_matrix pattern = stored_as(s, blocks, CSR);
    const sparse *listed = read_back(&pattern);
    number *values = random_vector(&seed, s->type, 9 * listed->count);
    for (int64_t i = 0; i < 9 * listed->count; i++) {
        const entry block = listed->entries[i / 9];
        if (3 * block.row + i % 3 >= 89 || 3 * block.column + i / 3 % 3 >= 10) values[i] = 0;
    }
    const krill_matrix from = krill_bsr_matrix(
        89, 10, listed->count, 3, KRILL_COLUMN_MAJOR, s->base, pattern.row, pattern.column,
        store(s->matrix_place, s->type, 9 * listed->count, values));
    for (int t = 0; t < COUNT(storages); t++) try_target(all, s, &from, storages[t]);
}

/* Rows for many blocks of a GPU. Some stretches of them are empty, and one has a row that is longer
 * than all its others together. */
static void many_uneven_rows_are_compressed_and_expanded(const setting *s) {
    uint64_t seed = 5;
    const int64_t rows = tap_small() ? 6500 : 300000, longest = 25000;
    sparse *a = with_entries(rows, longest, 3 * rows + longest, NULL);
    a->count = 0;
    for (int64_t row = 0; row < rows - 7; row++) {
        const int64_t length = row == 2000          ? longest
                               : row / 700 % 4 == 1 ? 0
                                                    : random_below(&seed, 4);
        for (int64_t j = 0; j < length; j++)
            a->entries[a->count++] = (entry){row, j, random_value(&seed, s->type)};
    }
    const contexts all = contexts_for(s);
    const storage coordinates = {KRILL_COO, 1, 0, 0};
    try_pair(all, s, a, CSR, coordinates);
    try_pair(all, s, a, coordinates, CSR);
}

static void patterns_need_no_values(const setting *s) {
    uint64_t seed = 4;
    const contexts all = contexts_for(s);
    const sparse *a = disturbed(&seed, s->type, random_sparse(&seed, s->type, 13, 10, 5));
    for (int f = 0; f < 6; f++)
        for (int t = 0; t < 4; t++) {
            krill_matrix from = stored_as(s, a, storages[f]);
            krill_matrix wanted = expected_target(s, &from, storages[t]);
            wanted.values = krill_no_array();
            expect_conversion(all.in_mode[0], s, &from, &wanted);
            if (from.format != KRILL_DENSE) from.values = krill_no_array();
            expect_conversion(all.in_mode[1], s, &from, &wanted);
        }
}

static void empty_matrices_convert(const setting *s) {
    static const int64_t shapes[][2] = {{0, 0}, {0, 5}, {5, 0}, {4, 7}};
    const contexts all = contexts_for(s);
    for (int k = 0; k < COUNT(shapes); k++)
        try_all_pairs(all, s, with_entries(shapes[k][0], shapes[k][1], 0, NULL));

    const krill_array none = krill_no_array();
    const krill_matrix bare = krill_sparse_matrix(KRILL_CSR, 4, 7, 0, s->base, none, none, none);
    for (int t = 0; t < COUNT(storages); t++) {
        const krill_matrix stored = stored_as(s, with_entries(4, 7, 0, NULL), storages[t]);
        expect_conversion(all.in_mode[0], s, &bare, &stored);
        EXPECT_SUCCESS(krill_convert(all.in_mode[0], &stored, &bare));
    }
}

static void random_matrices_round_trip(const setting *s) {
    const contexts all = contexts_for(s);
    for (uint64_t trial = 0; trial < (tap_small() ? 4 : 40); trial++) {
        uint64_t seed = 100 + trial;
        const int64_t rows = 1 + random_below(&seed, 70), cols = 1 + random_below(&seed, 70);
        const sparse *a = random_sparse(&seed, s->type, rows, cols, random_below(&seed, 30));
        krill_matrix now = stored_as(s, a, CSR);
        const krill_matrix first = now;
        krill_context *context = all.in_mode[trial % 2];
        for (int step = 0; step < 4; step++) {
            storage how = storages[step == 3 ? 5 + trial % 2 : (uint64_t)random_below(&seed, 7)];
            if (how.format == KRILL_BSR) how.block = 1 + (int32_t)random_below(&seed, 9);
            const krill_matrix wanted = expected_target(s, &now, how);
            const krill_matrix next = room_for(s->matrix_place, wanted);
            EXPECT_SUCCESS(krill_convert(context, &now, &next));
            expect_same(&next, &wanted);
            now = next;
        }
        expect_conversion(context, s, &now, &first);
    }
}

static void sizes_at_the_edges_of_tiles(const setting *s) {
    static const int64_t sizes[] = {1, 255, 256, 257};
    const contexts all = contexts_for(s);
    uint64_t seed = 5;
    for (int k = 0; k < COUNT(sizes); k++) {
        const int64_t n = sizes[k];
        const sparse *wide = with_row_lengths(&seed, s->type, 1, n, &n);
        const sparse *both[] = {wide, operated(wide, KRILL_TRANSPOSE)};
        for (int b = 0; b < 2; b++)
            for (int t = 1 + b; t < COUNT(storages); t += tap_small() ? 2 : 1) {
                try_pair(all, s, both[b], CSR, storages[t]);
                try_pair(all, s, both[b], storages[t], CSR);
            }
    }
}

/* Large enough for every kernel to stride over a grid of two blocks, at full size. */
static void rows_of_any_length(const setting *s) {
    const int64_t longest = tap_small() ? 700 : 70000;
    const int64_t lengths[] = {31, 32, 33, 0, 63, 64, 65, 129, longest, 0, 1};
    const contexts all = contexts_for(s);
    uint64_t seed = 6;
    const sparse *a = with_row_lengths(&seed, s->type, COUNT(lengths), longest + 1, lengths);
    const sparse *messy = disturbed(&seed, s->type, a);
    try_pair(all, s, messy, CSR, CSC);
    try_pair(all, s, messy, COO, CSR);
    try_pair(all, s, a, CSR, blocks_of(2));
    try_pair(all, s, messy, CSR, blocks_of(2));
    try_pair(all, s, a, blocks_of(2), CSR);
}

static void large_dense_matrices(const setting *s) {
    const contexts all = contexts_for(s);
    uint64_t seed = 7;
    const sparse *a = random_sparse(&seed, s->type, tap_small() ? 35 : 600, 290, 100);
    try_pair(all, s, a, storages[5], CSR);
    try_pair(all, s, a, storages[6], CSR);
    try_pair(all, s, a, storages[6], COO);
    try_pair(all, s, a, storages[6], blocks_of(5));
    try_pair(all, s, disturbed(&seed, s->type, a), COO, storages[5]);
}

static bool holds(krill_array array, int64_t length, const number *values) {
    return array.extent[0] == length && distance(length, load(array), values) == 0;
}

static krill_matrix converted(const setting *s, const sparse *a, storage from, storage to) {
    const krill_matrix source = stored_as(s, a, from);
    const krill_matrix target = room_for(s->matrix_place, stored_as(s, a, to));
    EXPECT_SUCCESS(krill_convert(context_for(s, NULL), &source, &target));
    return target;
}

static void empty_rows_get_their_starts(const setting *s) {
    const entry entries[] = {{1, 1, 5}, {3, 0, 7}};
    const krill_matrix csr = converted(s, with_entries(5, 5, 2, entries), COO, CSR);
    EXPECT(holds(csr.row, 6, VECTOR(1, 1, 2, 2, 3, 3)));
    EXPECT(holds(csr.column, 2, VECTOR(2, 1)));
}

static void block_columns_come_out_sorted(const setting *s) {
    const entry entries[] = {{2, 3, 5}, {3, 0, 7}};
    const krill_matrix bsr = converted(s, with_entries(4, 4, 2, entries), CSR, blocks_of(2));
    EXPECT(holds(bsr.row, 3, VECTOR(1, 1, 3)));
    EXPECT(holds(bsr.column, 2, VECTOR(1, 2)));
    EXPECT(holds(bsr.values, 8, VECTOR(0, 7, 0, 0, 0, 0, 5, 0)));
}

static void blocks_of_any_size_are_padded(const setting *s) {
    static const int32_t sides[] = {1, 2, 65, 70};
    const entry entries[] = {{0, 0, 2},  {0, 1, -1}, {1, 0, -1}, {1, 1, 2},
                             {1, 2, -1}, {2, 1, -1}, {2, 2, 2}};
    const sparse *t = with_entries(3, 3, COUNT(entries), entries);
    EXPECT(holds(converted(s, t, CSR, blocks_of(2)).values, 16,
                 VECTOR(2, -1, -1, 2, 0, -1, 0, 0, 0, 0, -1, 0, 2, 0, 0, 0)));
    const contexts all = contexts_for(s);
    uint64_t seed = 8;
    const sparse *both[] = {t, random_sparse(&seed, s->type, 75, tap_small() ? 72 : 150, 3)};
    for (int k = 0; k < 2 * COUNT(sides); k++) {
        try_pair(all, s, both[k % 2], CSR, blocks_of(sides[k / 2]));
        try_pair(all, s, both[k % 2], blocks_of(sides[k / 2]), CSR);
    }
}

/* In any other order the 1 would be lost, or the 2 kept. */
static void duplicates_add_up_in_their_order(const setting *s) {
    const entry entries[] = {{0, 1, 2}, {0, 0, 3}, {0, 1, 0x1p60}, {0, 1, -0x1p60}, {0, 1, 1}};
    const sparse *a = with_entries(1, 2, COUNT(entries), entries);
    for (int f = 0; f < 3; f++) {
        EXPECT(holds(converted(s, a, storages[f], storages[6]).values, 2, VECTOR(3, 1)));
        EXPECT(holds(converted(s, a, storages[f], blocks_of(1)).values, 2, VECTOR(3, 1)));
    }
}

static void dense_views_may_have_any_strides(const setting *s) {
    const double elements[] = {1, 9, -0.0, 9, 0, 9, NAN, 9, 0, 9, 4, 9};
    const krill_array backwards = {(void *)&elements[8], KRILL_REAL64, 2, {2, 3}, {16, -32}};
    const krill_matrix from = krill_dense_matrix(2, 3, KRILL_COLUMN_MAJOR, 0, backwards);
    int32_t places[6] = {0};
    double values[3] = {0};
    const krill_array every_other = {places, KRILL_INT32, 1, {3}, {8}};
    krill_matrix to = krill_sparse_matrix(KRILL_COO, 2, 3, 3, 0, every_other, every_other,
                                          KRILL_ARRAY(values, 3));
    to.column.data = places + 1;
    EXPECT_SUCCESS(krill_convert(context_for(s, NULL), &from, &to));
    EXPECT(holds(KRILL_ARRAY(places, 6), 6, VECTOR(0, 2, 1, 0, 1, 1)));
    EXPECT(values[0] == 1 && values[1] == 4 && isnan(values[2]));
}

int main(void) {
    static const test tests[] = {TEST(any_format_becomes_any_other, EVERY_TYPE),
                                 TEST(disorder_and_duplicates_are_legal, ALL_SETTINGS),
                                 TEST(blocks_may_be_in_disorder_and_repeat, ALL_SETTINGS),
                                 TEST(patterns_need_no_values, DOUBLE_PRECISION),
                                 TEST(empty_matrices_convert, DOUBLE_PRECISION),
                                 TEST(random_matrices_round_trip, ALL_SETTINGS),
                                 TEST(sizes_at_the_edges_of_tiles, ALL_SETTINGS),
                                 TEST(rows_of_any_length, ONE_SETTING),
                                 TEST(many_uneven_rows_are_compressed_and_expanded, ONE_SETTING),
                                 TEST(large_dense_matrices, EVERY_TYPE),
                                 TEST(empty_rows_get_their_starts, ONE_SETTING),
                                 TEST(block_columns_come_out_sorted, ONE_SETTING),
                                 TEST(blocks_of_any_size_are_padded, DOUBLE_PRECISION),
                                 TEST(duplicates_add_up_in_their_order, ALL_SETTINGS),
                                 TEST(dense_views_may_have_any_strides, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
