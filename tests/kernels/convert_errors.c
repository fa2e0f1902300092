/* Conversions with wrong counts, bad arguments, and counts past the index type. */
#include "tests/kernels/harness/conversions.h"

static void a_wrong_count_is_refused_or_harmless(const setting *s) {
    uint64_t seed = 9;
    const contexts all = contexts_for(s);
    const sparse *a = random_sparse(&seed, s->type, 14, 130, 6);
    for (int f = 0; f < COUNT(storages); f++)
        for (int t = 0; t < 8; t++) {
            const krill_matrix from = stored_as(s, a, storages[f]);
            krill_matrix to = expected_target(s, &from, storages[t / 2]);
            const int64_t area = (int64_t)to.block * to.block;
            krill_array *indices = to.format == KRILL_CSC ? &to.row : &to.column;
            if (to.format == KRILL_COO) to.row.extent[0] += 5;
            indices->extent[0] += 5;
            to.values.extent[0] += 5 * area;
            to = room_for(s->matrix_place, to);
            to.entries += t % 2 ? 3 : -3;
            EXPECT_ERROR(krill_convert(all.in_mode[0], &from, &to), KRILL_ERROR_SIZE,
                         "krill_convert_count");
            EXPECT(is_junk_from(to.row, 0) && is_junk_from(to.column, 0) &&
                   is_junk_from(to.values, 0));
            EXPECT_STATUS(krill_convert(all.in_mode[1], &from, &to),
                          f < 3 && t < 6 ? KRILL_ERROR_SIZE : KRILL_SUCCESS);
            EXPECT(is_junk_from(*indices, to.entries) &&
                   is_junk_from(to.values, to.entries * area));
        }
}

static void each_fault_has_its_status(const setting *s) {
    uint64_t seed = 10;
    krill_context *context = context_for(s, "check=always");
    sparse *a = with_row_lengths(&seed, s->type, 3, 5, (const int64_t[]){2, 1, 2});
    const krill_matrix from = stored_as(s, a, CSR);
    const krill_matrix good = room_for(s->matrix_place, stored_as(s, a, CSC));
    krill_matrix to = good;
    EXPECT_ERROR(krill_convert(NULL, &from, &to), KRILL_ERROR_NULL, "context");
    EXPECT_ERROR(krill_convert(context, NULL, &to), KRILL_ERROR_NULL, "source");
    EXPECT_ERROR(krill_convert(context, &from, NULL), KRILL_ERROR_NULL, "target");
    EXPECT_ERROR(krill_convert_count(context, &from, NULL), KRILL_ERROR_NULL, "target");
    to.rows = 4;
    EXPECT_ERROR(krill_convert(context, &from, &to), KRILL_ERROR_SIZE, "4 by 5");
    EXPECT_ERROR(krill_convert_count(context, &from, &to), KRILL_ERROR_SIZE, "4 by 5");
    to.rows = -3;
    EXPECT_ERROR(krill_convert_count(context, &from, &to), KRILL_ERROR_SIZE, "negative");
    to = good;
    to.column.extent[0]--;
    EXPECT_ERROR(krill_convert(context, &from, &to), KRILL_ERROR_LENGTH, "column starts");
    EXPECT_ERROR(krill_convert_count(context, &from, &to), KRILL_ERROR_LENGTH, "column starts");
    to = good;
    to.values.type = s->type == KRILL_REAL32 ? KRILL_REAL64 : KRILL_REAL32;
    EXPECT_ERROR(krill_convert(context, &from, &to), KRILL_ERROR_TYPE, "real32");

    krill_matrix bad = from;
    bad.values = krill_no_array();
    EXPECT_ERROR(krill_convert(context, &bad, &good), KRILL_ERROR_TYPE, "the source has none");
    a->entries[2].column = 5;
    bad = stored_as(s, a, CSR);
    to = good;
    EXPECT_ERROR(krill_convert(context, &bad, &to), KRILL_ERROR_INDEX, text("row %d", 1 + s->base));
    EXPECT_ERROR(krill_convert_count(context, &bad, &to), KRILL_ERROR_INDEX, "source");
    EXPECT(is_junk_from(good.row, 0) && is_junk_from(good.column, 0) &&
           is_junk_from(good.values, 0));
}

/* One number stands for all the elements of the dense matrix, and none for those of the block. */
static void counts_do_not_wrap(const setting *s) {
    enum { SIDE = 46341 };
    krill_context *context = context_for(s, NULL);
    const krill_array none = krill_no_array();
    const krill_array starts = blank_array(KRILL_INT32, SIDE + 1);
    const int32_t indices[] = {0, 1};
    const krill_matrix block = krill_bsr_matrix(SIDE, SIDE, 1, SIDE, 0, 0, KRILL_ARRAY(indices, 2),
                                                KRILL_ARRAY(indices, 1), none);
    krill_matrix to = krill_sparse_matrix(KRILL_CSR, SIDE, SIDE, 0, 0, none, none, none);
    EXPECT_SUCCESS(krill_convert_count(context, &block, &to));
    EXPECT(to.entries == (int64_t)SIDE * SIDE);
    to.row = starts;
    EXPECT_ERROR(krill_convert_count(context, &block, &to), KRILL_ERROR_TOO_LARGE, "2147488281");

    if (tap_small()) return;
    krill_array one;
    EXPECT_SUCCESS(krill_allocate(context, KRILL_REAL32, 1, &one));
    EXPECT_SUCCESS(krill_copy(context, 1, KRILL_SCALAR(&(float){1}), one));
    one = (krill_array){one.data, KRILL_REAL32, 2, {SIDE, SIDE}, {0, 0}};
    const krill_matrix dense = krill_dense_matrix(SIDE, SIDE, KRILL_ROW_MAJOR, 0, one);
    EXPECT_ERROR(krill_convert_count(context, &dense, &to), KRILL_ERROR_TOO_LARGE, "2147488281");
    EXPECT(((const int32_t *)starts.data)[1] == 0);
}

int main(void) {
    static const test tests[] = {TEST(a_wrong_count_is_refused_or_harmless, DOUBLE_PRECISION),
                                 TEST(each_fault_has_its_status, ALL_SETTINGS),
                                 TEST(counts_do_not_wrap, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
