/* Sparse times sparse, against a serial product. */
#include "tests/kernels/harness/results.h"

static const storage csr = {KRILL_CSR, 1, 0, 0};

static krill_matrix product_of(krill_context *context, const setting *s, const krill_matrix *a,
                               const krill_matrix *b) {
    krill_matrix c = uncounted(s, a->rows, b->cols);
    EXPECT_SUCCESS(krill_sparse_product_count(context, a, b, &c));
    give_room(s, &c);
    EXPECT_SUCCESS(krill_sparse_product(context, a, b, &c));
    return c;
}

/* B is stored with other index types and another base than A. */
static void expect_product(krill_context *context, const setting *s, const sparse *a,
                           const sparse *b) {
    setting other = *s;
    other.row_type = s->column_type;
    other.base = 1 - s->base;
    const krill_matrix stored_a = stored_as(s, a, csr), stored_b = stored_as(&other, b, csr);
    const krill_matrix c = product_of(context, s, &stored_a, &stored_b);
    expect_result(&c, serial_product(a, b));
}

/* Shuffles each row, and makes one entry in `every` repeat a column of its row. */
static sparse *disturbed(uint64_t *seed, sparse *a, int64_t every) {
    const int64_t *starts = row_starts_of(a);
    for (entry *e = a->entries; e != a->entries + a->count; e++) {
        const int64_t first = starts[e->row];
        entry *other = &a->entries[first + random_below(seed, starts[e->row + 1] - first)];
        const int64_t column = e->column;
        e->column = other->column;
        if (random_below(seed, every) > 0) other->column = column;
    }
    return a;
}

static void equals_the_serial_product(const setting *s) {
    krill_context *context = context_for(s, NULL);
    static const int64_t longest[] = {2, 6, 14, 30, 70};
    uint64_t seed = 1;
    for (int round = 0; round < (tap_small() ? 5 : 20); round++) {
        describe_step(text("round %d", round));
        const int64_t m = 1 + random_below(&seed, tap_small() ? 20 : 200);
        const int64_t k = 1 + random_below(&seed, 90), n = 1 + random_below(&seed, 400);
        sparse *a = random_sparse(&seed, s->type, m, k, longest[random_below(&seed, 3)]);
        sparse *b = random_sparse(&seed, s->type, k, n, longest[round % COUNT(longest)]);
        expect_product(context, s, a, b);
        expect_product(context, s, disturbed(&seed, a, 4), disturbed(&seed, b, 4));
    }
}

static void sizes_on_either_side_of_a_block(const setting *s) {
    static const int64_t sizes[] = {1, 255, 256, 257};
    uint64_t seed = 2;
    for (int z = 0; z < COUNT(sizes); z++) {
        const sparse *a = random_sparse(&seed, s->type, sizes[z], sizes[z], 4);
        expect_product(context_for(s, z % 2 ? NULL : "max_blocks=2"), s, a, a);
    }
}

static sparse *diagonal_matrix(uint64_t *seed, int32_t type, int64_t n) {
    sparse *a = SCRATCH(sparse, 1);
    *a = (sparse){n, n, n, SCRATCH(entry, n)};
    for (int64_t i = 0; i < n; i++) a->entries[i] = (entry){i, i, random_value(seed, type)};
    return a;
}

static void rows_of_every_length(const setting *s) {
    const int64_t longest = tap_small() ? 1500 : 70000;
    const int64_t lengths[] = {31, 32, 33, 0, 63, 64, 65, 129, 256, 257, 1024, 1025, 1, longest, 3};
    krill_context *context = context_for(s, s->base ? "max_blocks=2" : NULL);
    uint64_t seed = 3;
    sparse *a = with_row_lengths(&seed, s->type, COUNT(lengths), longest, lengths);
    describe_step("in B");
    expect_product(context, s, diagonal_matrix(&seed, s->type, a->rows), a);
    describe_step("in A, with few columns in C");
    expect_product(context, s, a, random_sparse(&seed, s->type, longest, 200, 2));
    describe_step("in B, with repeats");
    expect_product(context, s, random_sparse(&seed, s->type, 4, a->rows, 4),
                   disturbed(&seed, a, 3));
}

/* Two rows of B that overlap, each with a crowd of columns at both ends and others in between. */
static void columns_spread_over(const setting *s, int64_t cols, int64_t each) {
    uint64_t seed = 4;
    sparse b = {2, cols, 0, SCRATCH(entry, 6 * each)};
    for (int64_t row = 0; row < 2; row++)
        for (int64_t j = 0; j < each; j++) {
            const int64_t columns[] = {j * (row + 1), cols - 1 - j * (row + 2), cols / each * j};
            for (int c = 0; c < COUNT(columns); c++)
                b.entries[b.count++] = (entry){row, columns[c], random_value(&seed, s->type)};
        }
    const int64_t lengths[] = {2, 0};
    expect_product(context_for(s, NULL), s, with_row_lengths(&seed, s->type, 2, 2, lengths), &b);
}

static void long_rows_in_wide_matrices(const setting *s) {
    const int64_t widest = s->column_type == KRILL_INT64 ? INT64_C(1) << 44 : INT32_MAX;
    columns_spread_over(s, widest, 20);
    columns_spread_over(s, widest, tap_small() ? 700 : 3000);
    columns_spread_over(s, 1000000, tap_small() ? 700 : 30000);
}

/* Stretches of rows whose columns lie close together, just within 2^16, and just beyond it. */
static void rows_near_and_far_take_turns(const setting *s) {
    static const int64_t gaps[] = {1, 3, 32767, 2, 32768, 32769, 5, 65536};
    const int64_t n = tap_small() ? 80 : 2400, stretch = n / COUNT(gaps);
    uint64_t seed = 6;
    for (int64_t length = 3; length <= 9; length += 6) {
        sparse a = {n, n, 0, SCRATCH(entry, 3 * n)};
        sparse b = {n, n + length * 65536, 0, SCRATCH(entry, length * n)};
        for (int64_t row = 0; row < n; row++) {
            for (int64_t j = 0; j < row % 4; j++)
                a.entries[a.count++] = (entry){row, (row + j) % n, random_value(&seed, s->type)};
            for (int64_t j = 0; j < length; j++)
                b.entries[b.count++] = (entry){row, row / 2 + j % 2 * gaps[row / stretch] + j / 2,
                                               random_value(&seed, s->type)};
        }
        const krill_matrix stored_a = stored_as(s, &a, csr), stored_b = stored_as(s, &b, csr);
        const krill_matrix c = product_of(context_for(s, NULL), s, &stored_a, &stored_b);
        expect_result(&c, serial_product(&a, &b));
    }
}

static void columns_past_32_bits(const setting *s) {
    setting wide = *s;
    wide.column_type = KRILL_INT64;
    columns_spread_over(&wide, (INT64_C(1) << 33) + 1, 50);
}

static void a_million_terms_in_one_row(const setting *s) {
    const int64_t n = tap_small() ? 1100 : 1000000;
    krill_context *context = context_for(s, NULL);
    uint64_t seed = 5;
    const sparse *a = with_row_lengths(&seed, s->type, 1, n, &n);
    sparse *b = diagonal_matrix(&seed, s->type, n);
    describe_step("each in a column of its own");
    expect_product(context, s, a, b);
    describe_step("in few columns");
    for (int64_t k = 0; k < n; k++) b->entries[k].column = k % 50;
    expect_product(context, s, a, b);
}

static void empty_matrices_are_valid(const setting *s) {
    krill_context *context = context_for(s, NULL);
    uint64_t seed = 6;
    for (int empty = 0; empty < 5; empty++) {
        const int64_t m = empty == 0 ? 0 : 5, k = empty == 1 ? 0 : 4, n = empty == 2 ? 0 : 3;
        expect_product(context, s, random_sparse(&seed, s->type, m, k, empty == 3 ? 0 : 3),
                       random_sparse(&seed, s->type, k, n, empty == 4 ? 0 : 3));
    }
    const krill_matrix none = krill_sparse_matrix(KRILL_CSR, 3, 3, 0, s->base, krill_no_array(),
                                                  krill_no_array(), krill_no_array());
    krill_matrix c = uncounted(s, 3, 3);
    EXPECT_SUCCESS(krill_sparse_product_count(context, &none, &none, &c));
    EXPECT(c.entries == 0 && load(c.row)[3] == s->base);
    EXPECT_SUCCESS(krill_sparse_product(context, &none, &none, &none));
}

static void sums_of_zero_are_kept(const setting *s) {
    const sparse a = {1, 2, 2, (entry[]){{0, 0, 1}, {0, 1, 1}}};
    const sparse b = {2, 2, 3, (entry[]){{0, 0, 0}, {0, 1, 2}, {1, 1, -2}}};
    const krill_matrix stored_a = stored_as(s, &a, csr), stored_b = stored_as(s, &b, csr);
    const krill_matrix c = product_of(context_for(s, NULL), s, &stored_a, &stored_b);
    EXPECT(c.entries == 2 && norm(2, load(c.values)) == 0);
}

static void patterns_need_no_values(const setting *s) {
    krill_context *context = context_for(s, NULL);
    uint64_t seed = 7;
    krill_matrix a = stored_as(s, random_sparse(&seed, s->type, 30, 30, 5), csr);
    const krill_matrix whole = product_of(context, s, &a, &a);
    krill_matrix c = whole;
    give_room(s, &c);
    a.values = c.values = krill_no_array();
    EXPECT_SUCCESS(krill_sparse_product(context, &a, &a, &c));
    EXPECT(same_bits(c.column, whole.column));
}

static void bits_repeat_on_any_grid(const setting *s) {
    const int64_t n = tap_small() ? 20 : 1500;
    uint64_t seed = 8;
    sparse *a = random_sparse(&seed, s->type, n, n, tap_small() ? 20 : 30);
    for (int64_t k = 0; k < a->count; k++) a->entries[k].value /= 3; /* so that sums round */
    const krill_matrix stored = stored_as(s, a, csr);
    const krill_matrix first = product_of(context_for(s, NULL), s, &stored, &stored);
    for (int round = 0; round < 4; round++) {
        krill_context *context = context_for(s, round % 2 ? NULL : "max_blocks=2");
        EXPECT(same_bits(product_of(context, s, &stored, &stored).values, first.values));
    }
}

/* The arrays are exactly as long as C says, so a sanitizer sees any access past them. */
static void a_result_that_was_not_counted_is_refused(const setting *s) {
    krill_context *checking = context_for(s, "check=always");
    krill_context *trusting = context_for(s, "check=never");
    uint64_t seed = 9;
    const krill_matrix a = stored_as(s, random_sparse(&seed, s->type, 12, 6, 4), csr);
    const krill_matrix b = stored_as(s, random_sparse(&seed, s->type, 6, 900, 150), csr);
    const krill_matrix counted = product_of(checking, s, &a, &b);
    for (int fault = 0; fault < 6; fault++) {
        describe_step(text("fault %d", fault));
        krill_matrix c = counted;
        number *starts = load(c.row);
        if (fault == 0) c.entries--;
        if (fault == 1) c.entries++;
        if (fault == 2) c.entries = 0;
        if (fault == 3) starts[5] += 1;
        for (int64_t i = 0; fault >= 4 && i <= c.rows; i++)
            starts[i] = fault == 4 ? s->base : random_below(&seed, 2 * c.entries) - 99;
        c.row = store(s->x_place, s->row_type, c.rows + 1, starts);
        give_room(s, &c);
        EXPECT_ERROR(krill_sparse_product(checking, &a, &b, &c), KRILL_ERROR_SIZE,
                     fault == 3 ? text("row %d; count it first", 4 + s->base) : "count it first");
        EXPECT_SUCCESS(krill_sparse_product(trusting, &a, &b, &c));
        EXPECT_SUCCESS(krill_synchronize(trusting));
    }
}

/* A column times a row. */
static void counts_past_32_bits_do_not_wrap(const setting *s) {
    if (tap_small() || krill_context_backend(context_for(s, NULL)) == KRILL_BACKEND_CPU) {
        skip_test("two billion terms take a real GPU");
        return;
    }
    const int64_t n = 46341;
    krill_context *context = context_for(s, NULL);
    uint64_t seed = 10;
    const sparse *row = with_row_lengths(&seed, s->type, 1, n, &n);
    const krill_matrix a = stored_as(s, operated(row, KRILL_TRANSPOSE), csr);
    const krill_matrix b = stored_as(s, row, csr);
    setting starts = *s;
    starts.row_type = KRILL_INT32;
    krill_matrix c = uncounted(&starts, n, n);
    EXPECT_ERROR(krill_sparse_product_count(context, &a, &b, &c), KRILL_ERROR_TOO_LARGE,
                 "2147488281");
    EXPECT(c.entries == 0);
    starts.row_type = KRILL_INT64;
    c = uncounted(&starts, n, n);
    EXPECT_SUCCESS(krill_sparse_product_count(context, &a, &b, &c));
    EXPECT(c.entries == n * n && load(c.row)[n] == n * n + s->base);
}

static void each_fault_has_its_status(const setting *s) {
    krill_context *context = context_for(s, "check=always");
    uint64_t seed = 11;
    const krill_matrix a = stored_as(s, diagonal_matrix(&seed, s->type, 4), csr);
    const krill_matrix c = product_of(context, s, &a, &a);
    const krill_array before = copied_to(HOST, c.values);
    krill_matrix bad = c;
    EXPECT_ERROR(krill_sparse_product_count(NULL, &a, &a, &bad), KRILL_ERROR_NULL, "context");
    EXPECT_ERROR(krill_sparse_product_count(context, &a, NULL, &bad), KRILL_ERROR_NULL, "B");
    EXPECT_ERROR(krill_sparse_product_count(context, &a, &a, NULL), KRILL_ERROR_NULL, "C");
    bad.row.data = NULL;
    EXPECT_ERROR(krill_sparse_product_count(context, &a, &a, &bad), KRILL_ERROR_NULL, "starts");
    bad = c;
    bad.rows = 3;
    EXPECT_ERROR(krill_sparse_product(context, &a, &bad, &c), KRILL_ERROR_SIZE, "B is 3 by 4");
    EXPECT_ERROR(krill_sparse_product(context, &a, &a, &bad), KRILL_ERROR_SIZE, "C is 3 by 4");
    EXPECT_ERROR(krill_sparse_product_count(context, &a, &a, &bad), KRILL_ERROR_SIZE, "C is 3");
    bad = c;
    bad.column.extent[0]--;
    EXPECT_ERROR(krill_sparse_product(context, &a, &a, &bad), KRILL_ERROR_LENGTH, "columns of C");
    bad = a;
    bad.format = KRILL_CSC;
    EXPECT_ERROR(krill_sparse_product(context, &bad, &a, &c), KRILL_ERROR_TYPE, "CSC");
    bad = a;
    bad.values.type = KRILL_REAL32;
    EXPECT_ERROR(krill_sparse_product(context, &a, &bad, &c), KRILL_ERROR_TYPE, "real32");
    bad = a;
    bad.column = store(HOST, s->column_type, 4, VECTOR(1, 2, 9, 3));
    EXPECT_ERROR(krill_sparse_product(context, &a, &bad, &c), KRILL_ERROR_INDEX, "in B");
    EXPECT(same_bits(before, c.values));
}

int main(void) {
    static const test tests[] = {TEST(equals_the_serial_product, EVERY_TYPE),
                                 TEST(sizes_on_either_side_of_a_block, ALL_SETTINGS),
                                 TEST(rows_of_every_length, ALL_SETTINGS),
                                 TEST(long_rows_in_wide_matrices, DOUBLE_PRECISION),
                                 TEST(rows_near_and_far_take_turns, ALL_SETTINGS),
                                 TEST(columns_past_32_bits, ALL_SETTINGS),
                                 TEST(a_million_terms_in_one_row, ONE_SETTING),
                                 TEST(empty_matrices_are_valid, ALL_SETTINGS),
                                 TEST(sums_of_zero_are_kept, ALL_SETTINGS),
                                 TEST(patterns_need_no_values, ALL_SETTINGS),
                                 TEST(bits_repeat_on_any_grid, DOUBLE_PRECISION),
                                 TEST(a_result_that_was_not_counted_is_refused, ALL_SETTINGS),
                                 TEST(counts_past_32_bits_do_not_wrap, ONE_SETTING),
                                 TEST(each_fault_has_its_status, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
