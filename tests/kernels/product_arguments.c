/* What krill_mv and krill_mm make of special and of bad arguments, with known answers. */
#include "tests/kernels/harness/matrices.h"

#include <math.h>

static const storage csr = {KRILL_CSR, 1, 0, 0};

static void padding_past_the_edges_plays_no_part(const setting *s) {
    krill_context *context = context_for(s, NULL);
    const krill_array one = store(HOST, s->type, 1, VECTOR(1));
    const krill_matrix a = krill_bsr_matrix(
        1, 1, 1, 2, KRILL_ROW_MAJOR, 0, store(s->matrix_place, s->row_type, 2, VECTOR(0, 1)),
        store(s->matrix_place, s->column_type, 1, VECTOR(0)),
        store(s->matrix_place, s->type, 4, VECTOR(3, NAN, NAN, NAN)));
    const krill_array y = store(s->x_place, s->type, 2, VECTOR(1, 9));
    const krill_array x = store(s->b_place, s->type, 2, VECTOR(2, NAN));
    EXPECT_SUCCESS(krill_mv(context, KRILL_AS_IS, one, &a, x, one, y));
    EXPECT(distance(2, load(y), VECTOR(7, 9)) == 0);
}

static void nothing_to_add_leaves_beta_y(const setting *s) {
    krill_context *context = context_for(s, NULL);
    const int zero = 0, one = 1, two = 2;
    const krill_array none = krill_array_of(NULL, s->row_type, 0);
    const krill_array x = store(s->b_place, s->type, 2, VECTOR(NAN, NAN));
    const krill_matrix b = krill_dense_matrix(2, 1, KRILL_ROW_MAJOR, 1, x);
    for (int32_t format = KRILL_CSR; format <= KRILL_BSR; format++) {
        krill_matrix a = krill_sparse_matrix(format, 2, 2, 0, s->base, none, none,
                                             krill_array_of(NULL, s->type, 0));
        a.block = 3;
        const krill_array y = store(s->x_place, s->type, 2, VECTOR(5, 7));
        const krill_matrix c = krill_dense_matrix(2, 1, KRILL_COLUMN_MAJOR, 2, y);
        EXPECT_SUCCESS(krill_mv(context, 0, KRILL_SCALAR(&one), &a, x, KRILL_SCALAR(&two), y));
        EXPECT(distance(2, load(y), VECTOR(10, 14)) == 0);
        EXPECT_SUCCESS(
            krill_mm(context, KRILL_ADJOINT, KRILL_SCALAR(&one), &a, &b, KRILL_SCALAR(&two), &c));
        EXPECT(distance(2, load(y), VECTOR(20, 28)) == 0);

        const sparse full = {2, 2, 2, (entry[]){{0, 0, NAN}, {1, 0, 1}}};
        a = stored_as(s, &full, (storage){format, 2, 0, 0});
        EXPECT_SUCCESS(krill_mv(context, 0, store(DEVICE, s->type, 1, VECTOR(0)), &a, x,
                                KRILL_SCALAR(&two), y));
        EXPECT_SUCCESS(krill_mm(context, 0, KRILL_SCALAR(&zero), &a, &b, KRILL_SCALAR(&two), &c));
        EXPECT(distance(2, load(y), VECTOR(80, 112)) == 0);
    }
}

/* The row is (big, 1, 1, ..., -big), so any plain sum loses some of the ones. */
static void extended_sums_survive_cancellation(const setting *s) {
    const storage storages[] = {
        csr, {KRILL_CSC, 1, 0, 0}, {KRILL_COO, 1, 0, 0}, {KRILL_BSR, 3, KRILL_COLUMN_MAJOR, 0}};
    const int64_t ones = tap_small() ? 1101 : 5001, n = ones + 2;
    const long double big = 8 / epsilon_of(s->type);
    krill_context *context = context_for(s, NULL);
    const sparse row = {1, n, n, SCRATCH(entry, n)};
    for (int64_t k = 0; k < n; k++) row.entries[k] = (entry){0, k, k == 0 ? big : 1};
    row.entries[n - 1].value = -big;
    const int zero = 0, one = 1;
    const krill_matrix b = krill_dense_matrix(
        n, 2, KRILL_ROW_MAJOR, 2, store(s->b_place, s->type, 2 * n, constant_vector(2 * n, 1)));
    const krill_matrix c =
        krill_dense_matrix(1, 2, KRILL_ROW_MAJOR, 2, store(s->x_place, s->type, 2, VECTOR(0, 0)));
    for (int f = 0; f < COUNT(storages); f++) {
        if (tap_small() && f != s->type) continue;
        const krill_matrix a = stored_as(s, &row, storages[f]);
        for (int32_t flag = 0; flag <= KRILL_EXTENDED; flag += KRILL_EXTENDED) {
            EXPECT_SUCCESS(krill_mv(context, flag, KRILL_SCALAR(&one), &a, b.values,
                                    KRILL_SCALAR(&zero), c.values));
            const bool may_be_fixed_point = a.format == KRILL_CSC || a.format == KRILL_COO;
            if (flag == KRILL_EXTENDED || !may_be_fixed_point)
                EXPECT((load(c.values)[0] == ones) == (flag == KRILL_EXTENDED));
            EXPECT_SUCCESS(
                krill_mm(context, flag, KRILL_SCALAR(&one), &a, &b, KRILL_SCALAR(&zero), &c));
            EXPECT((load(c.values)[1] == ones) == (flag == KRILL_EXTENDED));
        }
    }
}

static krill_array every_other_backwards(krill_array array) {
    array.data = (char *)array.data + (array.extent[0] - 1) * array.stride[0];
    array.extent[0] = (array.extent[0] + 1) / 2;
    array.stride[0] *= -2;
    return array;
}

static void views_may_be_strided(const setting *s) {
    krill_context *context = context_for(s, NULL);
    const sparse upper = {2, 2, 3, (entry[]){{0, 0, 1}, {0, 1, 2}, {1, 1, 3}}};
    const krill_array one = store(HOST, s->type, 1, VECTOR(1));
    const krill_array x = every_other_backwards(store(s->b_place, s->type, 3, VECTOR(10, NAN, 1)));
    for (int32_t block = 1; block <= 2; block++) {
        const krill_matrix a =
            stored_as(s, &upper, (storage){KRILL_BSR, block, KRILL_ROW_MAJOR, 0});
        const krill_array y = store(s->x_place, s->type, 3, VECTOR(0, 5, 0));
        const krill_matrix b = krill_dense_matrix(2, 1, KRILL_COLUMN_MAJOR, 2, x);
        const krill_matrix c =
            krill_dense_matrix(2, 1, KRILL_COLUMN_MAJOR, 2, every_other_backwards(y));
        EXPECT_SUCCESS(krill_mv(context, KRILL_AS_IS, one, &a, x, one, c.values));
        EXPECT_SUCCESS(krill_mm(context, KRILL_AS_IS, one, &a, &b, one, &c));
        EXPECT(distance(3, load(y), VECTOR(60, 5, 42)) == 0);
    }
}

static void bad_arguments_write_nothing(const setting *s) {
    krill_context *context = context_for(s, "check=always");
    const sparse wide = {2, 3, 2, (entry[]){{0, 0, 1}, {1, 2, 1}}};
    const krill_matrix a = stored_as(s, &wide, csr);
    const krill_array x = store(s->b_place, s->type, 3, VECTOR(1, 2, 3));
    const krill_array y = store(s->x_place, s->type, 2, VECTOR(5, 7));
    const krill_array integers = store(HOST, KRILL_INT32, 3, VECTOR(1, 2, 3));
    const krill_array null = krill_array_of(NULL, s->type, 3);
    const krill_matrix b = krill_dense_matrix(3, 1, KRILL_COLUMN_MAJOR, 3, x);
    const krill_matrix c = krill_dense_matrix(2, 1, KRILL_COLUMN_MAJOR, 2, y);
    EXPECT_ERROR(krill_mv(NULL, 0, x, &a, x, x, y), KRILL_ERROR_NULL, "context");
    EXPECT_ERROR(krill_mv(context, 0, x, NULL, x, x, y), KRILL_ERROR_NULL, "A is null");
    EXPECT_ERROR(krill_mv(context, 0, x, &a, null, x, y), KRILL_ERROR_NULL, "x is null");
    EXPECT_ERROR(krill_mv(context, 0, x, &a, x, null, y), KRILL_ERROR_NULL, "beta is null");
    EXPECT_ERROR(krill_mv(context, 16, x, &a, x, x, y), KRILL_ERROR_OPTION, "16");
    EXPECT_ERROR(krill_mv(context, 0, x, &a, integers, x, y), KRILL_ERROR_TYPE, "x is int32");
    EXPECT_ERROR(krill_mv(context, 0, x, &b, x, x, y), KRILL_ERROR_TYPE, "dense");
    EXPECT_ERROR(krill_mv(context, KRILL_TRANSPOSE, x, &a, x, x, y), KRILL_ERROR_LENGTH, "y has 2");
    EXPECT_ERROR(krill_mm(context, 0, x, &a, &b, x, NULL), KRILL_ERROR_NULL, "C is null");
    EXPECT_ERROR(krill_mm(context, 0, x, &a, &a, x, &c), KRILL_ERROR_TYPE, "B has the format CSR");
    EXPECT_ERROR(krill_mm(context, KRILL_TRANSPOSE, x, &a, &b, x, &c), KRILL_ERROR_SIZE,
                 "op(A) is 3 by 2");

    krill_matrix bad = b;
    bad.values = blank_array(s->type == KRILL_REAL32 ? KRILL_REAL64 : KRILL_REAL32, 3);
    EXPECT_ERROR(krill_mm(context, 0, x, &a, &bad, x, &c), KRILL_ERROR_TYPE, "but A is");
    bad = a;
    bad.rows = -1;
    EXPECT_ERROR(krill_mv(context, 0, x, &bad, x, x, y), KRILL_ERROR_SIZE, "negative");
    bad = a;
    bad.cols = 2;
    EXPECT_ERROR(krill_mv(context, 0, x, &bad, x, x, y), KRILL_ERROR_INDEX,
                 text("row %d", 1 + s->base));
    EXPECT(distance(2, load(y), VECTOR(5, 7)) == 0);
}

int main(void) {
    static const test tests[] = {TEST(padding_past_the_edges_plays_no_part, ALL_SETTINGS),
                                 TEST(nothing_to_add_leaves_beta_y, ALL_SETTINGS),
                                 TEST(extended_sums_survive_cancellation, EVERY_TYPE),
                                 TEST(views_may_be_strided, ALL_SETTINGS),
                                 TEST(bad_arguments_write_nothing, ALL_SETTINGS)};
    return run_tests(tests, COUNT(tests));
}
