/* One triangle, blocks and padded rows: each is set up, and then updated in the caller's order. */
#include "tests/support/trial.h"

#include <math.h>

typedef enum stored { FULL, UPPER, LOWER } stored;
static const char *const stored_options[] = {"stored=full", "stored=upper", "stored=lower"};

/* Row after row, with each row's entries in no order. */
static matrix *some_pattern(int64_t n) {
    matrix *shuffled = mesh_pattern(n), *a = empty_matrix(n, shuffled->count);
    shuffle_entries(shuffled);
    for (int64_t row = 0; row < n; row++)
        for (const entry *e = shuffled->entries; e < shuffled->entries + shuffled->count; e++)
            if (e->row == row) add_entry(a, row, e->column, 0);
    return a;
}

static matrix *part_of(const matrix *a, stored part, int32_t block) {
    matrix *kept = empty_matrix(a->n, a->count);
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        const int64_t offset = e->column / block - e->row / block;
        if (part == FULL || (part == UPPER ? offset >= 0 : offset <= 0))
            add_entry(kept, e->row, e->column, e->value);
    }
    return kept;
}

static matrix *values_for(const setting *s, const matrix *pattern, stored part, uint64_t round) {
    return with_values(pattern, is_complex(s->type), part == FULL ? GENERAL : HERMITIAN, round);
}

static bool holds_as(trial *t, const matrix *a, stored part) {
    return has_elements(t, a) && ran(t, part == FULL ? "bicgstab" : "cg", "jacobi");
}

static void check_triangle(const setting *s, bool coo, stored part, const matrix *pattern) {
    describe_step(text("%s %s", coo ? "COO" : "CSR", stored_options[part]));
    trial *t = new_trial(s);
    t->coo = coo;
    for (uint64_t round = 0; round < 2; round++) {
        const matrix *a = values_for(s, pattern, part, round);
        matrix *given = copy_matrix(part_of(a, part, 1), a->count);
        for (int64_t k = 0, count = given->count; coo && k < count; k += 3) {
            given->entries[k].value -= 0.25;
            add_entry(given, given->entries[k].row, given->entries[k].column, 0.25);
        }
        if (coo) shuffle_entries(given);
        EXPECT_SUCCESS((round ? try_update : try_setup)(t, given, stored_options[part]));
        EXPECT(holds_as(t, a, part));
    }
}

static void one_triangle_stands_for_both(const setting *s) {
    const int64_t n = tap_small() ? 30 : 500;
    for (int coo = 0; coo < 2; coo++) {
        check_triangle(s, coo, UPPER, coo ? some_pattern(n) : star_grid_pattern(n));
        check_triangle(s, coo, LOWER, some_pattern(n));
    }
}

static void entry_in_the_other_triangle_is_refused(const setting *s) {
    trial *t = set_up(s, small_unsymmetric(), NULL);
    for (stored part = UPPER; part <= LOWER; part++) {
        matrix *a = copy_matrix(part_of(tridiagonal(9, -1, 4, -1), part, 1), 1);
        add_entry(a, 5, part == UPPER ? 2 : 7, 1);
        t->coo = false;
        EXPECT_ERROR(try_setup(t, a, stored_options[part]), KRILL_ERROR_INDEX,
                     text("row %d", 5 + s->base));
        t->coo = true;
        EXPECT_STATUS(try_setup(t, a, stored_options[part]), KRILL_ERROR_INDEX);
    }
    EXPECT(has_elements(t, small_unsymmetric()));
}

/* A block for each entry, with its elements in the order of BSR's values. */
static matrix *in_blocks(const matrix *pattern, int32_t block, int32_t order) {
    matrix *a = empty_matrix(pattern->n * block, pattern->count * block * block);
    for (const entry *e = pattern->entries; e < pattern->entries + pattern->count; e++)
        for (int32_t slow = 0; slow < block; slow++)
            for (int32_t fast = 0; fast < block; fast++)
                add_entry(a, e->row * block + (order == KRILL_ROW_MAJOR ? slow : fast),
                          e->column * block + (order == KRILL_ROW_MAJOR ? fast : slow), 0);
    return a;
}

static krill_status try_blocks(trial *t, int64_t block_rows, int32_t block, int32_t order,
                               matrix_arrays m, stored part) {
    return TRAPPED(krill_solver_setup_bsr(t->solver, block_rows, block, order, m.rows, m.columns,
                                          m.values, options_for(t->s, stored_options[part])));
}

static void blocks_come_in_either_order(const setting *s) {
    static const struct {
        int32_t block, order;
        stored part;
    } cases[] = {{3, KRILL_COLUMN_MAJOR, FULL},  {2, KRILL_ROW_MAJOR, UPPER},
                 {2, KRILL_COLUMN_MAJOR, LOWER}, {5, KRILL_ROW_MAJOR, FULL},
                 {1, KRILL_ROW_MAJOR, LOWER},    {3, KRILL_COLUMN_MAJOR, UPPER}};
    const matrix *pattern = some_pattern(tap_small() ? 9 : 70);
    for (int k = 0; k < (tap_small() ? 3 : COUNT(cases)); k++) {
        describe_step(text("case %d", k));
        const int32_t block = cases[k].block, order = cases[k].order;
        const stored part = cases[k].part;
        matrix_arrays m = csr_arrays(s, part_of(pattern, part, 1));
        trial *t = new_trial(s);
        for (uint64_t round = 0; round < 2; round++) {
            const matrix *a = values_for(s, in_blocks(pattern, block, order), part, round);
            m.values = coo_arrays(s, part_of(a, part, block)).values;
            EXPECT_SUCCESS(round ? TRAPPED(krill_solver_update(t->solver, m.values, NULL))
                                 : try_blocks(t, pattern->n, block, order, m, part));
            EXPECT(holds_as(t, a, part));
        }
    }
}

static void bad_blocks_are_refused(const setting *s) {
    const int32_t order = KRILL_ROW_MAJOR;
    matrix *pattern = chain_pattern(4), *a = filled(s, in_blocks(pattern, 2, order), GENERAL);
    matrix_arrays m = csr_arrays(s, pattern);
    trial *t = set_up(s, small_symmetric(), NULL);
    EXPECT_STATUS(try_blocks(t, 4, 2, order, m, FULL), KRILL_ERROR_LENGTH);
    m.values = coo_arrays(s, a).values;
    EXPECT_STATUS(try_blocks(t, -1, 2, order, m, FULL), KRILL_ERROR_SIZE);
    EXPECT_STATUS(try_blocks(t, 4, 0, order, m, FULL), KRILL_ERROR_SIZE);
    EXPECT_ERROR(try_blocks(t, 4, 2, 7, m, FULL), KRILL_ERROR_OPTION, "order");
    EXPECT_STATUS(try_blocks(t, 4, 2, order, m, UPPER), KRILL_ERROR_INDEX);
    a->entries[a->count - 1].value = NAN;
    m.values = coo_arrays(s, a).values;
    EXPECT_ERROR(try_blocks(t, 4, 2, order, m, FULL), KRILL_ERROR_VALUE, "row");
    pattern->entries[6].column = 4;
    m.columns = csr_arrays(s, pattern).columns;
    EXPECT_ERROR(try_blocks(t, 4, 2, order, m, FULL), KRILL_ERROR_INDEX,
                 text("row %d", 2 + s->base));
    EXPECT(has_elements(t, small_symmetric()));
}

/* `rows` holds the counts. Unused places hold NaNs, and columns far out of range. */
static matrix_arrays padded_arrays(const setting *s, const matrix *a, int64_t width,
                                   int32_t order) {
    const int64_t n = a->n, places = n * width;
    number *counts = SCRATCH(number, n), *columns = constant_vector(places, -99999);
    number *values = constant_vector(places, NAN);
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        const int64_t k = (int64_t)creall(counts[e->row]);
        const int64_t at = order == KRILL_ROW_MAJOR ? e->row * width + k : k * n + e->row;
        counts[e->row] += 1;
        columns[at] = (long double)(e->column + s->base);
        values[at] = e->value;
    }
    return (matrix_arrays){store(s->matrix_place, s->row_type, n, counts),
                           store(s->matrix_place, s->column_type, places, columns),
                           store(s->matrix_place, s->type, places, values)};
}

static krill_status try_padded(trial *t, int64_t n, int64_t width, int32_t order, matrix_arrays m,
                               stored part) {
    return TRAPPED(krill_solver_setup_padded(t->solver, n, width, order, m.rows, m.columns,
                                             m.values, options_for(t->s, stored_options[part])));
}

static int64_t longest_row(const matrix *a) {
    int64_t *lengths = SCRATCH(int64_t, a->n), longest = 0;
    for (const entry *e = a->entries; e < a->entries + a->count; e++)
        if (++lengths[e->row] > longest) longest = lengths[e->row];
    return longest;
}

static void padding_may_hold_anything(const setting *s) {
    const matrix *pattern = some_pattern(tap_small() ? 30 : 300);
    const int64_t n = pattern->n, width = longest_row(pattern);
    for (int k = 0; k < (tap_small() ? 3 : 6); k++) {
        const int32_t order = k % 2 ? KRILL_ROW_MAJOR : KRILL_COLUMN_MAJOR;
        const stored part = (stored)(k % 3);
        describe_step(text("order %d %s", order, stored_options[part]));
        trial *t = new_trial(s);
        for (uint64_t round = 0; round < 2; round++) {
            const matrix *a = values_for(s, pattern, part, round);
            const matrix_arrays m = padded_arrays(s, part_of(a, part, 1), width, order);
            const krill_array table = order == KRILL_ROW_MAJOR ? as_table(m.values, width, n)
                                                               : as_table(m.values, n, width);
            EXPECT_SUCCESS(round ? TRAPPED(krill_solver_update(t->solver, table, NULL))
                                 : try_padded(t, n, width, order, m, part));
            EXPECT(holds_as(t, a, part));
        }
    }
}

static void bad_padded_rows_are_refused(const setting *s) {
    const int32_t order = KRILL_COLUMN_MAJOR;
    const char *row = text("row %d", 1 + s->base);
    matrix *a = small_unsymmetric();
    const matrix_arrays good = padded_arrays(s, a, 3, order);
    trial *t = new_trial(s);
    EXPECT_SUCCESS(try_padded(t, 3, 3, order, good, FULL));
    EXPECT_STATUS(try_padded(t, 3, -1, order, good, FULL), KRILL_ERROR_SIZE);
    EXPECT_STATUS(try_padded(t, 3, 4, order, good, FULL), KRILL_ERROR_LENGTH);
    EXPECT_ERROR(try_padded(t, 3, 3, 7, good, FULL), KRILL_ERROR_OPTION, "order");
    EXPECT_ERROR(try_padded(t, 3, 3, order, good, UPPER), KRILL_ERROR_INDEX, row);
    for (int count = -1; count <= 4; count += 5) {
        matrix_arrays m = good;
        m.rows = store(s->matrix_place, s->row_type, 3, VECTOR(2, count, 2));
        EXPECT_ERROR(try_padded(t, 3, 3, order, m, FULL), KRILL_ERROR_INDEX, row);
    }
    a->entries[4].value = NAN;
    EXPECT_ERROR(krill_solver_update(t->solver, padded_arrays(s, a, 3, order).values, NULL),
                 KRILL_ERROR_VALUE, row);
    a->entries[4] = (entry){1, 3, 1};
    EXPECT_ERROR(try_padded(t, 3, 3, order, padded_arrays(s, a, 3, order), FULL), KRILL_ERROR_INDEX,
                 row);
    EXPECT(has_elements(t, small_unsymmetric()));
}

static void every_form_may_be_empty(const setting *s) {
    const matrix *a = empty_matrix(0, 0);
    trial *t = new_trial(s);
    EXPECT_SUCCESS(try_blocks(t, 0, 3, KRILL_ROW_MAJOR, csr_arrays(s, a), UPPER));
    EXPECT(has_elements(t, a));
    EXPECT_SUCCESS(try_padded(t, 0, 0, KRILL_ROW_MAJOR, coo_arrays(s, a), FULL));
    EXPECT(has_elements(t, a));
}

int main(void) {
    static const test tests[] = {
        TEST(blocks_come_in_either_order, ALL_SETTINGS),
        TEST(bad_blocks_are_refused, ALL_SETTINGS),
        TEST(one_triangle_stands_for_both, ALL_SETTINGS),
        TEST(padding_may_hold_anything, ALL_SETTINGS),
        TEST(entry_in_the_other_triangle_is_refused, ALL_SETTINGS),
        TEST(bad_padded_rows_are_refused, ALL_SETTINGS),
        TEST(every_form_may_be_empty, ALL_SETTINGS),
    };
    return run_tests(tests, COUNT(tests));
}
