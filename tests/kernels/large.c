/* More than 2^31 entries. It needs about 50 GB on the back end, so it runs only if
 * KRILL_TEST_LARGE=1. With KRILL_TEST_SMALL=1 as well, it runs on a small matrix.
 *
 * Every element of every array is a formula of its position, so the host holds only a window. */
#include "tests/kernels/harness/matrices.h"

#include <stdlib.h>
#include <string.h>

/* The matrix is a band of whole blocks, which wraps to the left edge every PERIOD block rows. */
enum { BLOCK = 2, AREA = BLOCK * BLOCK, ROW_BLOCKS = 33, ROW_LENGTH = BLOCK * ROW_BLOCKS };
enum { PERIOD = 1000003, COLS = BLOCK * (PERIOD + ROW_BLOCKS), WINDOW = 1 << 24 };

typedef int64_t formula(int64_t i);

static int64_t row_of(int64_t k) {
    return k / ROW_LENGTH;
}

static int64_t column_of(int64_t k) {
    return row_of(k) / BLOCK % PERIOD * BLOCK + k % ROW_LENGTH;
}

/* Small enough that a row's sum is exact in single precision. */
static int64_t value_of(int64_t k) {
    return 1 + k % 1021;
}

static int64_t row_start(int64_t row) {
    return row * ROW_LENGTH;
}

static int64_t block_row_start(int64_t row) {
    return row * ROW_BLOCKS;
}

static int64_t block_column_of(int64_t n) {
    return n / ROW_BLOCKS % PERIOD + n % ROW_BLOCKS;
}

static int64_t block_value_of(int64_t i) {
    const int64_t n = i / AREA, row = n / ROW_BLOCKS * BLOCK + i % BLOCK;
    return value_of(row_start(row) + n % ROW_BLOCKS * BLOCK + i % AREA / BLOCK);
}

static int64_t x_of(int64_t column) {
    return column % 13 - 6;
}

static int64_t y_of(int64_t row) {
    int64_t sum = 0;
    for (int64_t k = row_start(row); k < row_start(row + 1); k++)
        sum += value_of(k) * x_of(column_of(k));
    return sum;
}

static int64_t odd_number(int64_t i) {
    return 2 * i + 1;
}

static int64_t square(int64_t i) {
    return i * i;
}

typedef struct workspace {
    krill_context *context;
    int64_t rows, entries;
    void *wanted, *found; /* windows on the host */
} workspace;

static bool open_workspace(const setting *s, workspace *w) {
    const char *large = getenv("KRILL_TEST_LARGE");
    if (!large || strcmp(large, "1") != 0) {
        skip_test("set KRILL_TEST_LARGE=1 to run it");
        return false;
    }
    const int64_t rows = tap_small() ? 1000 : 33000000;
    *w = (workspace){context_for(s, NULL), rows, row_start(rows), SCRATCH(int64_t, WINDOW),
                     SCRATCH(int64_t, WINDOW)};
    return EXPECT(tap_small() || w->entries > INT32_MAX);
}

static krill_array allocated(const workspace *w, int32_t type, int64_t length) {
    krill_array array;
    if (krill_allocate(w->context, type, length, &array)) tap_bail("%s", krill_message());
    return array;
}

/* Computes the window that starts at `first`, and gives that part of the array. */
static krill_array window_of(const workspace *w, krill_array array, int64_t first, formula *f) {
    const int64_t count = array.extent[0] - first < WINDOW ? array.extent[0] - first : WINDOW;
    const int32_t type = array.type;
    void *to = w->wanted;
#pragma omp parallel for default(none) shared(count, type, to, first, f)
    for (int64_t i = 0; i < count; i++) {
        const int64_t value = f(first + i);
        if (type == KRILL_INT64) ((int64_t *)to)[i] = value;
        if (type == KRILL_INT32) ((int32_t *)to)[i] = (int32_t)value;
        if (type == KRILL_REAL32) ((float *)to)[i] = (float)value;
    }
    return krill_array_of((char *)array.data + first * krill_type_size(type), type, count);
}

static krill_array made_by(const workspace *w, int32_t type, int64_t length, formula *f) {
    const krill_array array = allocated(w, type, length);
    for (int64_t first = 0; first < length; first += WINDOW) {
        const krill_array part = window_of(w, array, first, f);
        EXPECT_SUCCESS(
            krill_copy(w->context, part.extent[0], krill_array_of(w->wanted, type, WINDOW), part));
    }
    return array;
}

static bool follows(const workspace *w, krill_array array, formula *f) {
    for (int64_t first = 0; first < array.extent[0]; first += WINDOW) {
        const krill_array part = window_of(w, array, first, f);
        const size_t bytes = (size_t)(part.extent[0] * krill_type_size(array.type));
        EXPECT_SUCCESS(krill_copy(w->context, part.extent[0], part,
                                  krill_array_of(w->found, array.type, WINDOW)));
        if (memcmp(w->found, w->wanted, bytes) != 0) return false;
    }
    return true;
}

static void free_arrays(const workspace *w, krill_matrix *a) {
    EXPECT_SUCCESS(krill_free(w->context, &a->row));
    EXPECT_SUCCESS(krill_free(w->context, &a->column));
    EXPECT_SUCCESS(krill_free(w->context, &a->values));
}

/* Memory that was freed may still hold the right answer. */
static krill_array cleared(const workspace *w, int32_t type, int64_t length) {
    const krill_array array = allocated(w, type, length);
    EXPECT_SUCCESS(krill_fill(w->context, length, KRILL_SCALAR(&(int32_t){0}), array));
    return array;
}

/* Counts, allocates, converts and checks. Blocks of 1 mean CSR. */
static krill_matrix converted(const workspace *w, const krill_matrix *from, int32_t block) {
    const krill_array none = krill_no_array();
    krill_matrix to =
        krill_bsr_matrix(w->rows, COLS, 0, block, KRILL_COLUMN_MAJOR, 0, none, none, none);
    if (block == 1) to.format = KRILL_CSR;
    EXPECT_SUCCESS(krill_convert_count(w->context, from, &to));
    EXPECT(to.entries * block * block == w->entries);
    to.row = cleared(w, KRILL_INT64, w->rows / block + 1);
    to.column = cleared(w, KRILL_INT32, to.entries);
    to.values = cleared(w, KRILL_REAL32, to.entries * block * block);
    EXPECT_SUCCESS(krill_convert(w->context, from, &to));
    EXPECT(follows(w, to.row, block == 1 ? row_start : block_row_start));
    EXPECT(follows(w, to.column, block == 1 ? column_of : block_column_of));
    EXPECT(follows(w, to.values, block == 1 ? value_of : block_value_of));
    return to;
}

static void odd_numbers_add_up_to_squares(const setting *s) {
    workspace w;
    if (!open_workspace(s, &w)) return;
    const krill_array x = made_by(&w, KRILL_INT64, w.entries, odd_number);
    EXPECT_SUCCESS(krill_scan(w.context, KRILL_EXCLUSIVE, w.entries, x, x));
    EXPECT(follows(&w, x, square));
}

static void a_matrix_converts_and_multiplies(const setting *s) {
    workspace w;
    if (!open_workspace(s, &w)) return;
    describe_step("COO to CSR");
    krill_matrix coo = krill_sparse_matrix(KRILL_COO, w.rows, COLS, w.entries, 0,
                                           made_by(&w, KRILL_INT32, w.entries, row_of),
                                           made_by(&w, KRILL_INT32, w.entries, column_of),
                                           made_by(&w, KRILL_REAL32, w.entries, value_of));
    const krill_matrix csr = converted(&w, &coo, 1);
    free_arrays(&w, &coo);

    describe_step("the product");
    const float one = 1, zero = 0;
    const krill_array y = allocated(&w, KRILL_REAL32, w.rows);
    EXPECT_SUCCESS(krill_mv(w.context, KRILL_AS_IS, KRILL_SCALAR(&one), &csr,
                            made_by(&w, KRILL_REAL32, COLS, x_of), KRILL_SCALAR(&zero), y));
    EXPECT(follows(&w, y, y_of));

    describe_step("CSR to BSR");
    const krill_matrix bsr = converted(&w, &csr, BLOCK);
    describe_step("BSR to CSR");
    converted(&w, &bsr, 1);
}

int main(void) {
    static const test tests[] = {TEST(odd_numbers_add_up_to_squares, ONE_SETTING),
                                 TEST(a_matrix_converts_and_multiplies, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
