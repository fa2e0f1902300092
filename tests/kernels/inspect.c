/* Validation, and the diagonal and its inverse. */
#include "tests/kernels/harness/vectors.h"

#include <math.h>

static const storage csr = {KRILL_CSR, 1, 0, 0}, csc = {KRILL_CSC, 1, 0, 0};

static void set_element(krill_context *context, krill_array array, int64_t at, number value) {
    array.data = (char *)array.data + at * array.stride[0];
    EXPECT_SUCCESS(krill_copy(context, 1, store(HOST, array.type, 1, &value), array));
}

static void the_first_value_that_is_not_finite_is_named(const setting *s) {
    const int64_t rows = tap_small() ? 60 : 500;
    krill_context *context = context_for(s, "max_blocks=2 check=never");
    uint64_t seed = 1;
    sparse *a = random_sparse(&seed, s->type, rows, 40, 30);
    const int64_t first = a->count / 2;
    const long row = (long)a->entries[first].row, column = (long)a->entries[first].column;
    const int base = s->base;
    const char *const fault = "has a value that is not finite (NaN or infinity)";
    const char *by_rows = text("row %ld %s in column %ld", row + base, fault, column + base);
    const struct {
        storage how;
        const char *words;
    } cases[] = {
        {csr, by_rows},
        {csc, text("column %ld %s in row %ld", column + base, fault, row + base)},
        {{KRILL_COO, 1, 0, 0}, text("entry %ld %s", (long)first + base, fault)},
        {{KRILL_BSR, 3, KRILL_ROW_MAJOR, 0}, text("block row %ld %s", row / 3 + base, fault)},
        {{KRILL_DENSE, 1, KRILL_COLUMN_MAJOR, 2}, by_rows},
        {{KRILL_DENSE, 1, KRILL_ROW_MAJOR, 1}, by_rows}};
    for (int c = 0; c < COUNT(cases); c++) {
        describe_step(cases[c].words);
        entry *last = &a->entries[a->count - 1];
        a->entries[first].value = last->value = 1;
        krill_matrix m = stored_as(s, a, cases[c].how);
        EXPECT_SUCCESS(krill_validate(context, &m));
        a->entries[first].value = nan_beside(s->type, 1);
        last->value = m.format == KRILL_CSC ? 1 : INFINITY;
        m = stored_as(s, a, cases[c].how);
        m.base = base; /* which a dense matrix has only for messages */
        EXPECT_ERROR(krill_validate(context, &m), KRILL_ERROR_VALUE, cases[c].words);
        m.values = krill_no_array();
        if (m.format != KRILL_DENSE) EXPECT_SUCCESS(krill_validate(context, &m));
    }
}

static void bad_indices_are_named_whatever_the_option_says(const setting *s) {
    krill_context *context = context_for(s, "check=never");
    const krill_array starts = store(s->matrix_place, s->row_type, 4, VECTOR(1, 3, 3, 5));
    const krill_array indices = store(s->matrix_place, s->column_type, 4, VECTOR(2, 2, 3, 1));
    const krill_array none = krill_no_array();
    krill_matrix m = krill_sparse_matrix(KRILL_CSR, 3, 3, 4, 1, starts, indices, none);
    EXPECT_SUCCESS(krill_validate(context, &m));
    m.base = 0;
    EXPECT_ERROR(krill_validate(context, &m), KRILL_ERROR_INDEX, "base=1");
    m = krill_sparse_matrix(KRILL_CSR, 3, 2, 4, 1, starts, indices, none);
    EXPECT_ERROR(krill_validate(context, &m), KRILL_ERROR_INDEX, "row 3 has column 3");
    m = krill_sparse_matrix(KRILL_CSC, 1, 3, 4, 1, indices, starts, none);
    EXPECT_ERROR(krill_validate(context, &m), KRILL_ERROR_INDEX, "column 1 has row 2");
    m = krill_sparse_matrix(KRILL_COO, 4, 3, 4, 1, starts, indices, none);
    EXPECT_ERROR(krill_validate(context, &m), KRILL_ERROR_INDEX, "entry 4");
    m = krill_sparse_matrix(KRILL_CSR, 3, 3, 3, 1, starts, indices, none);
    EXPECT_ERROR(krill_validate(context, &m), KRILL_ERROR_SIZE, "count 4");
    set_element(context, starts, 2, 2);
    EXPECT_ERROR(krill_validate(context, &m), KRILL_ERROR_INDEX, "row 2 starts");
    EXPECT_ERROR(krill_validate(context, NULL), KRILL_ERROR_NULL, "matrix");
}

/* At full size, 256 threads for each row would count past 32 bits. */
static void the_last_row_of_a_huge_identity_is_checked(const setting *s) {
    const int64_t n = (tap_small() ? 1 << 11 : 1 << 24) + 1;
    krill_context *context = context_for(s, NULL);
    krill_array starts, columns;
    if (!EXPECT_SUCCESS(krill_allocate(context, KRILL_INT32, n + 1, &starts)) ||
        !EXPECT_SUCCESS(krill_allocate(context, KRILL_INT32, n, &columns)))
        return;
    EXPECT_SUCCESS(krill_identity_permutation(context, n + 1, 1, starts));
    EXPECT_SUCCESS(krill_identity_permutation(context, n, 1, columns));
    set_element(context, columns, n - 1, (long double)n + 1);
    const krill_matrix m =
        krill_sparse_matrix(KRILL_CSR, n, n, n, 1, starts, columns, krill_no_array());
    EXPECT_ERROR(krill_validate(context, &m), KRILL_ERROR_INDEX, text("row %ld has", (long)n));
}

/* Each row has an entry beside the diagonal, between the two halves of the diagonal one. */
static sparse *split_diagonal(int64_t rows, int64_t cols, int64_t n, const number *diagonal) {
    sparse *a = SCRATCH(sparse, 1);
    *a = (sparse){rows, cols, 0, SCRATCH(entry, 3 * n)};
    for (int64_t i = 0; i < n; i++) {
        a->entries[a->count++] = (entry){i, i, diagonal[i] - 1};
        a->entries[a->count++] = rows > cols ? (entry){i + 1, i, 7} : (entry){i, i + 1, 7};
        a->entries[a->count++] = (entry){i, i, 1};
    }
    return a;
}

static void check_diagonals(const setting *s, krill_context *context, int64_t n) {
    uint64_t seed = (uint64_t)n;
    const number *d = random_vector(&seed, s->type, n);
    const sparse *a = n % 2 ? split_diagonal(n, n + 3, n, d) : split_diagonal(n + 3, n, n, d);
    for (int k = 0; k < 2; k++) {
        const krill_matrix m = stored_as(s, a, k ? csc : csr);
        const krill_array found = poisoned(s->x_place, s->type, n);
        EXPECT_SUCCESS(krill_diagonal(context, &m, found));
        EXPECT(holds(found, n, d));
        EXPECT_SUCCESS(krill_inverse_diagonal(context, &m, found));
        const number *inverse = load(found);
        int64_t wrong = 0;
        for (int64_t i = 0; i < n; i++)
            wrong += !(cabsl(inverse[i] * d[i] - 1) <= 4 * epsilon_of(s->type));
        EXPECT(wrong == 0);
    }
}

static void diagonals_sum_duplicates(const setting *s) {
    for_each_length(s, check_diagonals);
}

static void a_diagonal_with_no_inverse_is_refused(const setting *s) {
    krill_context *context = context_for(s, NULL);
    sparse *a = split_diagonal(3, 4, 3, VECTOR(2, 0, 4));
    const krill_array found = store(s->x_place, s->type, 3, VECTOR(9, 9, 9));
    krill_matrix m = stored_as(s, a, csr);
    EXPECT_ERROR(krill_inverse_diagonal(context, &m, found), KRILL_ERROR_VALUE,
                 text("row %d has a diagonal entry with no finite inverse", 1 + s->base));
    a->entries[0].column = a->entries[2].column = 3;
    m = stored_as(s, a, csr);
    EXPECT_ERROR(krill_inverse_diagonal(context, &m, found), KRILL_ERROR_VALUE,
                 text("row %d has no diagonal entry", s->base));
    EXPECT_ERROR(krill_diagonal(context, &m, reversed_half(found)), KRILL_ERROR_LENGTH, "needs 3");
    EXPECT_ERROR(krill_diagonal(context, &m, m.column), KRILL_ERROR_TYPE, "the diagonal");
    EXPECT(holds(found, 3, VECTOR(9, 9, 9)));
    EXPECT_SUCCESS(krill_diagonal(context, &m, found));
    EXPECT(holds(found, 3, VECTOR(0, 0, 4)));
    m.format = KRILL_COO;
    EXPECT_ERROR(krill_diagonal(context, &m, found), KRILL_ERROR_TYPE, "COO");
}

int main(void) {
    static const test tests[] = {TEST(the_first_value_that_is_not_finite_is_named, EVERY_TYPE),
                                 TEST(bad_indices_are_named_whatever_the_option_says, ALL_SETTINGS),
                                 TEST(the_last_row_of_a_huge_identity_is_checked, ONE_SETTING),
                                 TEST(diagonals_sum_duplicates, EVERY_TYPE),
                                 TEST(a_diagonal_with_no_inverse_is_refused, EVERY_TYPE)};
    return run_tests(tests, COUNT(tests));
}
