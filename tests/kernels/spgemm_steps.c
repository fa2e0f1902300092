/* The steps of a sparse product, as the library itself uses them. */
#include "src/matrix/matrix.h"
#include "src/matrix/spgemm.h"
#include "src/runtime/indices.h"
#include "tests/kernels/harness/results.h"

static const storage csr = {KRILL_CSR, 1, 0, 0};

/* C = A A on the pattern that C has. */
static krill_status refresh(krill_context *context, const krill_matrix *a, const krill_matrix *c) {
    krill_staged factor, result;
    KRILL_TRY(krill_stage_matrix(context, a, KRILL_READ, KRILL_READ, KRILL_READ, &factor));
    KRILL_TRY(krill_stage_matrix(context, c, KRILL_READ, KRILL_READ, KRILL_WRITE, &result));
    const krill_csr of_a = krill_compressed(&factor), of_c = krill_compressed(&result);
    const size_t bytes = context->pool->bytes;
    krill_spgemm_numbers(context, &of_a, &of_a, &of_c,
                         (krill_spgemm_values){result.type, factor.values, factor.values,
                                               result.values, true, false});
    EXPECT(context->pool->bytes == bytes);
    return KRILL_SUCCESS;
}

static void numbers_fill_a_pattern_with_entries_to_spare(const setting *s) {
    enum { N = 12 };
    int64_t lengths[N];
    for (int i = 0; i < N; i++) lengths[i] = N;
    uint64_t seed = 1;
    sparse *full = with_row_lengths(&seed, s->type, N, N, lengths);
    const krill_matrix c = stored_as(s, full, csr);
    krill_context *context = context_for(s, NULL);
    for (int round = 0; round < 2; round++) {
        const sparse *a = random_sparse(&seed, s->type, N, N, 4);
        const krill_matrix stored = stored_as(s, a, csr);
        EXPECT_SUCCESS(krill_begin_call(context, "refresh"));
        EXPECT_SUCCESS(krill_end_call(context, refresh(context, &stored, &c)));

        const number *elements = elements_of(a);
        int64_t *terms = SCRATCH(int64_t, full->count);
        for (int64_t k = 0; k < full->count; k++) {
            entry *e = &full->entries[k];
            e->value = 0;
            for (; terms[k] < N; terms[k]++)
                e->value += elements[e->row * N + terms[k]] * elements[terms[k] * N + e->column];
        }
        expect_result(&c, (expected){full, terms});
    }
}

/* The columns of A A, by the notes of the count and by a second search. */
static krill_status list_twice(krill_context *context, const krill_matrix *a, krill_array *made) {
    krill_staged factor;
    KRILL_TRY(krill_stage_matrix(context, a, KRILL_READ, KRILL_READ, KRILL_READ, &factor));
    const krill_csr of_a = krill_compressed(&factor);
    krill_csr c = {.rows = a->rows, .cols = a->cols};
    c.row_start = krill_new_indices(context, c.rows + 1, true, KRILL_BLOCK_BORROWED);
    if (!c.row_start.data) return KRILL_ERROR_MEMORY;
    krill_spgemm_notes notes = {.b_is_narrow = false};
    KRILL_TRY(krill_spgemm_count(context, &of_a, &of_a, &c, &notes));
    c.columns = (krill_indices){NULL, false, a->base};
    for (int k = 0; k < 2; k++) {
        made[k] = blank_array(KRILL_INT32, c.entries);
        KRILL_TRY(
            krill_stage_output(context, &made[k], c.entries, KRILL_STAGE_ROOM, &c.columns.data));
        if (k == 0) krill_spgemm_recall(context, &of_a, &of_a, &c, notes);
    }
    return krill_spgemm_pattern(context, &of_a, &of_a, &c, true);
}

/* The products of the shortest rows fit in the notes, and those of longer ones only in part. One
 * row may have too many columns for a hash table. The CPU cuts the larger size into pieces. */
static void notes_give_the_columns_that_a_search_does(const setting *s) {
    const int64_t n = tap_small() ? 1200 : 40000;
    int64_t *lengths = SCRATCH(int64_t, n);
    uint64_t seed = 1;
    for (int round = 0; round < 4; round++) {
        describe_step(text("round %d", round));
        for (int64_t i = 0; i < n; i++) lengths[i] = random_below(&seed, round < 2 ? 3 : 7);
        if (round % 2) lengths[n / 3] = n;
        const krill_matrix a = stored_as(s, with_row_lengths(&seed, s->type, n, n, lengths), csr);
        krill_context *context = context_for(s, NULL);
        krill_array made[2] = {{0}};
        EXPECT_SUCCESS(krill_begin_call(context, "list"));
        if (EXPECT_SUCCESS(krill_end_call(context, list_twice(context, &a, made))))
            EXPECT(same_bits(made[0], made[1]));
    }
}

/* C's starts come first. Its columns and values are then made as multigrid makes those of A P. */
static krill_status multiply_by_narrow(krill_context *context, const setting *s,
                                       const krill_matrix *factors, krill_matrix *c) {
    krill_staged a, b;
    KRILL_TRY(krill_stage_matrix(context, &factors[0], KRILL_READ, KRILL_READ, KRILL_READ, &a));
    KRILL_TRY(krill_stage_matrix(context, &factors[1], KRILL_READ, KRILL_READ, KRILL_READ, &b));
    const krill_csr of_a = krill_compressed(&a), of_b = krill_compressed(&b);
    krill_csr of_c = {.rows = c->rows, .cols = c->cols};
    KRILL_TRY(
        krill_stage_output(context, &c->row, c->rows + 1, KRILL_STAGE_ROOM, &of_c.row_start.data));
    krill_spgemm_notes notes = {.b_is_narrow = true};
    KRILL_TRY(krill_spgemm_count(context, &of_a, &of_b, &of_c, &notes));
    c->entries = of_c.entries;
    give_room(s, c);
    void *values = NULL;
    KRILL_TRY(
        krill_stage_output(context, &c->column, c->entries, KRILL_STAGE_ROOM, &of_c.columns.data));
    KRILL_TRY(krill_stage_output(context, &c->values, c->entries, KRILL_STAGE_ROOM, &values));
    krill_spgemm_recall(context, &of_a, &of_b, &of_c, notes);
    krill_spgemm_numbers(context, &of_a, &of_b, &of_c,
                         (krill_spgemm_values){s->type, a.values, b.values, values, true, true});
    return KRILL_SUCCESS;
}

/* The mean lengths lead to each size of team, and to none. Some rows are more than a team holds,
 * and some too long for it. */
static void a_narrow_factor_multiplies(const setting *given) {
    setting s = *given;
    s.base = 0;
    s.row_type = s.column_type = KRILL_INT32;
    enum { ROWS = 203, INNER = 400 };
    int64_t lengths[ROWS];
    uint64_t seed = 3;
    const int64_t longests[] = {8, 24, 40, 52, 64};
    for (int k = 0; k < COUNT(longests); k++) {
        const int64_t longest = longests[k];
        describe_step(text("rows of up to %d", (int)longest));
        for (int i = 0; i < ROWS; i++) lengths[i] = random_below(&seed, longest + 1);
        lengths[50] = 24;
        lengths[51] = 25;
        lengths[ROWS - 1] = 96;
        lengths[7] = 300;
        const sparse *a = with_row_lengths(&seed, s.type, ROWS, INNER, lengths);
        const sparse *b = random_sparse(&seed, s.type, INNER, longest == 40 ? 5000 : 30, 4);
        const krill_matrix factors[] = {stored_as(&s, a, csr), stored_as(&s, b, csr)};
        krill_matrix c = uncounted(&s, ROWS, b->cols);
        krill_context *context = context_for(&s, longest == 24 ? "max_blocks=2" : NULL);
        EXPECT_SUCCESS(krill_begin_call(context, "multiply"));
        if (EXPECT_SUCCESS(krill_end_call(context, multiply_by_narrow(context, &s, factors, &c))))
            expect_result(&c, serial_product(a, b));
    }
}

static void a_count_must_fit_the_row_starts(const setting *s) {
    const krill_csr narrow = {.row_start = {NULL, false, s->base}};
    const krill_csr wide = {.row_start = {NULL, true, s->base}};
    const int64_t most = INT32_MAX - s->base;
    EXPECT_SUCCESS(krill_check_result_count(&narrow, most));
    EXPECT_ERROR(krill_check_result_count(&narrow, most + 1), KRILL_ERROR_TOO_LARGE, "int32");
    EXPECT_SUCCESS(krill_check_result_count(&wide, most + 1));
}

int main(void) {
    static const test tests[] = {TEST(numbers_fill_a_pattern_with_entries_to_spare, EVERY_TYPE),
                                 TEST(notes_give_the_columns_that_a_search_does, DOUBLE_PRECISION),
                                 TEST(a_narrow_factor_multiplies, EVERY_TYPE),
                                 TEST(a_count_must_fit_the_row_starts, DOUBLE_PRECISION)};
    return run_tests(tests, COUNT(tests));
}
