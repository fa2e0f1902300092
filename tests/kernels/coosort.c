/* The sorts and the sum of duplicates, against qsort. */
#include "src/runtime/context.h"
#include "tests/kernels/harness/vectors.h"

#include <stdlib.h>

enum { GUARD = 1024 }; /* elements on each side of the caller's scratch */

typedef struct placed {
    int64_t major, minor, position;
} placed;

static int in_order(const void *left, const void *right) {
    const placed *a = left, *b = right;
    if (a->major != b->major) return a->major < b->major ? -1 : 1;
    if (a->minor != b->minor) return a->minor < b->minor ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

static placed *sorted_places(const sparse *a, bool by_column) {
    placed *places = SCRATCH(placed, a->count);
    for (int64_t k = 0; k < a->count; k++) {
        const entry e = a->entries[k];
        places[k] = (placed){by_column ? e.column : e.row, by_column ? e.row : e.column, k};
    }
    if (a->count > 0) qsort(places, (size_t)a->count, sizeof *places, in_order);
    return places;
}

/* Entries in any order, a third of them at the position of an earlier one. */
static sparse *scattered(const setting *s, int64_t rows, int64_t cols, int64_t count) {
    uint64_t seed = (uint64_t)count;
    sparse *a = SCRATCH(sparse, 1);
    *a = (sparse){rows, cols, count, SCRATCH(entry, count)};
    for (int64_t k = 0; k < count; k++) {
        a->entries[k].row = random_below(&seed, rows);
        a->entries[k].column = random_below(&seed, cols);
        if (k % 3 == 2) a->entries[k] = a->entries[random_below(&seed, k)];
        a->entries[k].value = random_value(&seed, s->type);
    }
    return a;
}

static krill_matrix stored(const setting *s, const sparse *a, int32_t format) {
    return stored_as(s, a, (storage){format, 1, 0, 0});
}

static place home_of(const krill_context *context) {
    return krill_context_backend(context) == KRILL_BACKEND_GPU ? DEVICE : HOST;
}

/* Exactly the bytes asked for, at an awkward address, in the middle of an array of zeros. */
static krill_array scratch_for(krill_context *context, const krill_matrix *m) {
    int64_t bytes = 0;
    EXPECT_SUCCESS(krill_sort_scratch(context, m, &bytes));
    const krill_array all =
        copied_to(home_of(context), blank_array(KRILL_INT32, bytes / 4 + 2 * (int64_t)GUARD + 1));
    return krill_array_of((int32_t *)all.data + GUARD + 1, KRILL_INT32, bytes / 4);
}

static bool guards_are_intact(krill_array scratch) {
    if (scratch.type == KRILL_NO_TYPE) return true;
    const int32_t *data = scratch.data;
    const krill_array zeros = blank_array(KRILL_INT32, GUARD);
    return same_bits(KRILL_ARRAY(data - GUARD, GUARD), zeros) &&
           same_bits(KRILL_ARRAY(data + scratch.extent[0], GUARD), zeros);
}

static bool same_position(entry a, entry b) {
    return a.row == b.row && a.column == b.column;
}

/* What a sort takes besides the indices. Add them together. */
enum { VALUES = 1, PERMUTATION = 2, OWN_SCRATCH = 4, EVERYTHING = 7 };

static void check_sort(const setting *s, krill_context *context, const sparse *a, int32_t format,
                       bool by_column, int with) {
    describe_step(text("format %d, %ld entries, with %d", format, (long)a->count, with));
    const krill_matrix whole = stored(s, a, format);
    const sparse *before = read_back(&whole);
    krill_matrix m = whole;
    if (!(with & VALUES)) m.values = krill_no_array();
    const krill_array labels = poisoned(s->x_place, s->column_type, a->count);
    EXPECT_SUCCESS(krill_identity_permutation(context, a->count, s->base, labels));
    const krill_array permutation = with & PERMUTATION ? labels : krill_no_array();
    const krill_array scratch = with & OWN_SCRATCH ? scratch_for(context, &m) : krill_no_array();
    const int32_t order = by_column ? KRILL_COLUMN_MAJOR : KRILL_ROW_MAJOR;
    EXPECT_SUCCESS(format == KRILL_COO ? krill_coosort(context, order, &m, permutation, scratch)
                                       : krill_sort_columns(context, &m, permutation, scratch));

    const placed *places = sorted_places(before, by_column);
    const sparse *after = read_back(&whole);
    const number *moved = load(labels);
    int64_t wrong = 0;
    for (int64_t k = 0; k < a->count; k++) {
        const int64_t from = places[k].position;
        wrong += !same_position(after->entries[k], before->entries[from]) ||
                 after->entries[k].value != before->entries[with & VALUES ? from : k].value ||
                 moved[k] != (long double)((with & PERMUTATION ? from : k) + s->base);
    }
    EXPECT(wrong == 0 && guards_are_intact(scratch));
}

static void check_sum(const setting *s, krill_context *context, const sparse *a, int32_t format,
                      int with) {
    describe_step(text("format %d, %ld entries, with %d", format, (long)a->count, with));
    const placed *places = sorted_places(a, format == KRILL_CSC);
    entry *wanted = SCRATCH(entry, a->count);
    int64_t groups = 0;
    for (int64_t k = 0; k < a->count; k++) {
        const entry e = a->entries[places[k].position];
        if (groups > 0 && same_position(wanted[groups - 1], e))
            wanted[groups - 1].value += e.value;
        else
            wanted[groups++] = e;
    }
    krill_matrix m = stored(s, a, format);
    const krill_array values = m.values;
    if (!(with & VALUES)) m.values = krill_no_array();
    const krill_array scratch = with & OWN_SCRATCH ? scratch_for(context, &m) : krill_no_array();
    EXPECT_SUCCESS(krill_sum_duplicates(context, &m, &m.entries, scratch));
    if (!EXPECT(m.entries == groups) || !EXPECT_SUCCESS(krill_validate(context, &m))) return;
    m.values = values;
    const sparse *after = read_back(&m);
    int64_t wrong = 0;
    for (int64_t k = 0; k < groups; k++)
        wrong += !same_position(after->entries[k], wanted[k]) ||
                 (with & VALUES && after->entries[k].value != wanted[k].value);
    EXPECT(wrong == 0 && guards_are_intact(scratch));
}

static void check_everything(const setting *s, krill_context *context, const sparse *a, int with) {
    for (int32_t format = KRILL_CSR; format <= KRILL_COO; format++) {
        check_sort(s, context, a, format, format == KRILL_CSC, with);
        check_sum(s, context, a, format, with);
    }
    check_sort(s, context, a, KRILL_COO, true, with);
}

static void check_random_matrix(const setting *s, krill_context *context, int64_t n) {
    const int64_t count = n < 9000 ? n : 9000;
    check_everything(s, context, scattered(s, count / 9 + 1, count / 5 + 2, count),
                     (int)(n % 2 ? EVERYTHING : VALUES + PERMUTATION));
}

static void random_matrices_are_sorted_and_summed(const setting *s) {
    for_each_length(s, check_random_matrix);
}

static void values_permutation_and_scratch_are_optional(const setting *s) {
    krill_context *context = context_for(s, NULL);
    for (int with = 0; with < EVERYTHING; with++)
        check_everything(s, context, scattered(s, 7, 300, 70), with);
}

static void rows_of_any_length_are_sorted_and_summed(const setting *s) {
    const int64_t lengths[] = {31, 32, 33, 63, 64, 65, 128, 129, tap_small() ? 1100 : 70000};
    krill_context *context = context_for(s, NULL);
    for (int k = 0; k < COUNT(lengths); k++) {
        sparse *a = scattered(s, 1, 2 * lengths[k], lengths[k] + 1);
        a->rows = 4;
        a->entries[0].row = 2;
        check_sort(s, context, a, KRILL_CSR, false, EVERYTHING);
        check_sum(s, context, a, KRILL_CSR, VALUES);
    }
}

/* Half of the entries lie in a corner, so a sort from the highest digit down meets buckets of every
 * size at every depth. The sorted copy has only its last entry out of place. */
static void clustered_and_nearly_sorted_entries_are_sorted(const setting *s) {
    krill_context *context = context_for(s, NULL);
    sparse *a = scattered(s, 1 << 20, 1 << 28, tap_small() ? 1500 : 60000);
    for (int64_t k = 0; k < a->count; k += 2) {
        a->entries[k].row >>= 10 + k % 11;
        a->entries[k].column >>= k % 29;
    }
    check_sort(s, context, a, KRILL_COO, false, EVERYTHING);
    check_sort(s, context, a, KRILL_COO, true, EVERYTHING);

    const placed *places = sorted_places(a, false);
    const sparse turned = {a->rows, a->cols, a->count, SCRATCH(entry, a->count)};
    for (int64_t k = 0; k < a->count; k++)
        turned.entries[k] = a->entries[places[(k + 1) % a->count].position];
    check_sort(s, context, &turned, KRILL_COO, false, EVERYTHING);
}

/* Groups of about 250 and 500 lie across and around the chunks in which long ones are summed. */
static void long_groups_are_summed(const setting *s) {
    krill_context *context = context_for(s, "max_blocks=2");
    check_sum(s, context, scattered(s, 1, 1, 256), KRILL_COO, EVERYTHING);
    check_sum(s, context, scattered(s, 2, 3, 1500), KRILL_CSR, EVERYTHING);
    check_sum(s, context, scattered(s, 3, 1, 1500), KRILL_COO, VALUES);
}

static void ranges_may_be_too_wide_for_one_key(const setting *s) {
    setting wide = *s;
    wide.row_type = wide.column_type = KRILL_INT64;
    krill_context *context = context_for(s, NULL);
    const sparse *a = scattered(&wide, INT64_C(1) << 39, (INT64_C(1) << 33) + 5, 600);
    for (int with = VALUES; with <= EVERYTHING; with += 2)
        check_sort(&wide, context, a, KRILL_COO, with == EVERYTHING, with);
    check_sum(&wide, context, a, KRILL_COO, EVERYTHING);
}

/* The vendors change their algorithm near a million entries. */
static void the_callers_scratch_is_all_that_is_used(const setting *s) {
    const int64_t count = tap_small() ? 1100 : 1100000;
    krill_context *context = context_for(s, NULL);
    setting at_home = *s;
    at_home.matrix_place = at_home.x_place = home_of(context);
    const size_t held = context->pool->peak_bytes;
    check_sort(&at_home, context, scattered(s, 5000, 5000, count), KRILL_COO, false, EVERYTHING);
    check_everything(&at_home, context, scattered(s, 3, 900, 1100), EVERYTHING);
    EXPECT(context->pool->peak_bytes == held);
}

static void a_million_duplicates_give_the_same_bits_every_time(const setting *s) {
    const int64_t count = tap_small() ? 1100 : 1000000;
    krill_context *context = context_for(s, NULL);
    const krill_array host = blank_array(KRILL_REAL64, count);
    long double sum = 0;
    for (int64_t k = 0; k < count; k++) sum += ((double *)host.data)[k] = 1.0 / (double)(k + 1);
    const krill_array given = copied_to(DEVICE, host), values = copied_to(DEVICE, host);
    const krill_array rows = copied_to(DEVICE, blank_array(KRILL_INT32, count));
    const krill_array columns = copied_to(DEVICE, rows),
                      total = KRILL_SCALAR((double *)values.data);
    const int32_t zero = 0;
    number first = 0;
    for (int round = 0; round < (tap_small() ? 2 : 50); round++) {
        krill_matrix m = krill_sparse_matrix(KRILL_COO, 1, 1, count, 0, rows, columns, values);
        EXPECT_SUCCESS(krill_copy(context, count, given, values));
        EXPECT_SUCCESS(krill_fill(context, count, KRILL_SCALAR(&zero), rows));
        EXPECT_SUCCESS(krill_fill(context, count, KRILL_SCALAR(&zero), columns));
        EXPECT_SUCCESS(krill_sum_duplicates(context, &m, &m.entries, krill_no_array()));
        if (round == 0) first = *load(total);
        EXPECT(m.entries == 1 && *load(total) == first);
    }
    EXPECT(cabsl(first - sum) <= 100 * epsilon_of(KRILL_REAL64) * sum);
}

static void four_entries_become_a_diagonal_in_views_with_gaps(const setting *s) {
    const krill_array rows = store(s->matrix_place, s->row_type, 4, VECTOR(1, 1, 2, 1));
    const krill_array values = store(s->matrix_place, s->type, 7, VECTOR(2, 9, 3, 9, 1, 9, 1));
    const krill_matrix m = krill_sparse_matrix(KRILL_COO, 2, 2, 4, 1, rows,
                                               copied_to(s->b_place, rows), reversed_half(values));
    int64_t entries = 0;
    EXPECT_SUCCESS(krill_sum_duplicates(context_for(s, NULL), &m, &entries, krill_no_array()));
    EXPECT(entries == 2 && holds(m.row, 2, VECTOR(1, 2)) && holds(m.column, 2, VECTOR(1, 2)));
    const number *found = load(values);
    EXPECT(found[6] == 4 && found[5] == 9 && found[4] == 3);
}

static void empty_matrices_need_no_arrays(const setting *s) {
    krill_context *context = context_for(s, NULL);
    const krill_array none = krill_no_array();
    for (int32_t format = KRILL_CSR; format <= KRILL_COO; format++) {
        const krill_matrix m = krill_sparse_matrix(format, 3, 0, 0, 1, none, none, none);
        int64_t entries = -1;
        EXPECT_SUCCESS(format == KRILL_COO ? krill_coosort(context, KRILL_ROW_MAJOR, &m, none, none)
                                           : krill_sort_columns(context, &m, none, none));
        EXPECT_SUCCESS(krill_sum_duplicates(context, &m, &entries, none));
        EXPECT(entries == 0);
    }
}

static void bad_arguments_are_refused(const setting *s) {
    krill_context *context = context_for(s, "check=always");
    const krill_array none = krill_no_array();
    const krill_matrix m = stored(s, scattered(s, 5, 5, 20), KRILL_COO);
    const krill_array columns = copied_to(HOST, m.column), few = blank_array(KRILL_INT32, 19);
    krill_array scratch = scratch_for(context, &m);
    krill_matrix narrower = m;
    narrower.cols = 2;
    int64_t entries = -1;
    const int32_t by = KRILL_ROW_MAJOR;
    EXPECT_ERROR(krill_coosort(context, 2, &m, none, none), KRILL_ERROR_OPTION, "row, column");
    EXPECT_ERROR(krill_coosort(context, by, NULL, none, none), KRILL_ERROR_NULL, "matrix");
    EXPECT_ERROR(krill_coosort(context, by, &m, few, none), KRILL_ERROR_LENGTH, "permutation");
    EXPECT_ERROR(krill_coosort(context, by, &m, m.values, none), KRILL_ERROR_TYPE, "permutation");
    EXPECT_ERROR(krill_coosort(context, by, &narrower, none, none), KRILL_ERROR_INDEX, "outside");
    EXPECT_ERROR(krill_sort_columns(context, &m, none, none), KRILL_ERROR_TYPE, "COO");
    EXPECT_ERROR(krill_sum_duplicates(context, &m, NULL, none), KRILL_ERROR_NULL, "entries");
    EXPECT_ERROR(krill_sort_scratch(context, &m, NULL), KRILL_ERROR_NULL, "bytes");
    if (home_of(context) == DEVICE)
        EXPECT_ERROR(krill_coosort(context, by, &m, none, copied_to(HOST, scratch)),
                     KRILL_ERROR_VALUE, "device memory");
    scratch.extent[0]--;
    EXPECT_ERROR(krill_sum_duplicates(context, &m, &entries, scratch), KRILL_ERROR_LENGTH,
                 "the scratch has");
    scratch.extent[0]++;
    scratch.stride[0] = 8;
    EXPECT_ERROR(krill_coosort(context, by, &m, none, scratch), KRILL_ERROR_LENGTH, "gaps");
    EXPECT(entries == -1 && same_bits(m.column, columns));

    EXPECT_ERROR(krill_identity_permutation(context, -1, 0, few), KRILL_ERROR_SIZE, "n");
    EXPECT_ERROR(krill_identity_permutation(context, 19, 2, few), KRILL_ERROR_OPTION, "base 2");
    EXPECT_ERROR(
        krill_identity_permutation(context, INT64_C(1) << 31, 1,
                                   krill_array_of(few.data, KRILL_INT32, KRILL_UNKNOWN_EXTENT)),
        KRILL_ERROR_TOO_LARGE, "int32");
}

int main(void) {
    static const test tests[] = {
        TEST(random_matrices_are_sorted_and_summed, ALL_SETTINGS),
        TEST(values_permutation_and_scratch_are_optional, EVERY_TYPE),
        TEST(rows_of_any_length_are_sorted_and_summed, DOUBLE_PRECISION),
        TEST(clustered_and_nearly_sorted_entries_are_sorted, ONE_SETTING),
        TEST(long_groups_are_summed, EVERY_TYPE),
        TEST(ranges_may_be_too_wide_for_one_key, ALL_SETTINGS),
        TEST(the_callers_scratch_is_all_that_is_used, ONE_SETTING),
        TEST(a_million_duplicates_give_the_same_bits_every_time, ONE_SETTING),
        TEST(four_entries_become_a_diagonal_in_views_with_gaps, EVERY_TYPE),
        TEST(empty_matrices_need_no_arrays, ONE_SETTING),
        TEST(bad_arguments_are_refused, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
