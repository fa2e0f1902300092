/* Triangular solves, judged by the residual of each row. */
#include "tests/kernels/harness/vectors.h"
#include "tests/support/families.h"

#include <math.h>

enum { PARTS = 4 };

static const storage csr = {KRILL_CSR, 1, 0, 0};

static sparse *as_sparse(const matrix *a) {
    sparse *same = SCRATCH(sparse, 1);
    *same = (sparse){a->n, a->n, a->count, a->entries};
    return same;
}

/* Every row is scaled to dominate with a diagonal of 1 too, so that x stays in range. */
static sparse *with_tame_values(const setting *s, const matrix *pattern, uint64_t seed) {
    sparse *a = as_sparse(copy_matrix(pattern, 0));
    int64_t *length = SCRATCH(int64_t, a->rows);
    for (int64_t k = 0; k < a->count; k++) length[a->entries[k].row]++;
    for (entry *e = a->entries; e < a->entries + a->count; e++) {
        const number value = random_value(&seed, s->type);
        const long double size = e->row == e->column ? 1.5 : 0.9 / (long double)length[e->row];
        e->value = rounded(s->type, value / cabsl(value) * size);
    }
    return a;
}

static sparse *part_of(const sparse *a, int32_t part) {
    const bool is_unit = (part & KRILL_UNIT_DIAGONAL) != 0;
    matrix *t = empty_matrix(a->rows, a->count + a->rows);
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        const bool is_inside = (e->column > e->row) == ((part & KRILL_UPPER_TRIANGLE) != 0);
        if (e->row == e->column ? !is_unit : is_inside) add_entry(t, e->row, e->column, e->value);
    }
    for (int64_t i = 0; is_unit && i < a->rows; i++) add_entry(t, i, i, 1);
    return as_sparse(t);
}

static krill_trisolver *trisolver_for(krill_context *context, int32_t operation, int32_t part,
                                      const krill_matrix *a) {
    krill_trisolver *trisolver = NULL;
    if (krill_trisolver_setup(context, operation, part, a, &trisolver))
        tap_bail("cannot analyse: %s", krill_message());
    return trisolver;
}

/* Substitution is backward stable row by row. `t` is sorted. An odd seed solves in place. */
static krill_array expect_solution(const setting *s, krill_trisolver *trisolver, const sparse *t,
                                   uint64_t seed) {
    const bool in_place = seed % 2 == 1;
    const number *b = random_vector(&seed, s->type, t->rows);
    const krill_array given = store(s->b_place, s->type, t->rows, b);
    const krill_array result = in_place ? given : poisoned(s->x_place, s->type, t->rows);
    EXPECT_SUCCESS(krill_trisolver_solve(trisolver, given, result));
    EXPECT(in_place || holds(given, t->rows, b));
    const number *x = load(result);
    for (int64_t i = 0, k = 0; i < t->rows; i++) {
        number residual = b[i];
        long double size = cabsl(b[i]);
        int terms = 6;
        for (; k < t->count && t->entries[k].row == i; k++, terms++) {
            const number term = t->entries[k].value * x[t->entries[k].column];
            residual -= term;
            size += cabsl(term);
        }
        if (!EXPECT(cabsl(residual) <= terms * epsilon_of(s->type) * size)) break;
    }
    return result;
}

/* Three solves use both of the vectors that the flags take turns in, and the first again. */
static void check_both_ways(const setting *s, const char *options, const matrix *pattern,
                            int32_t part) {
    describe_step(text("%d rows, %d entries, part %d", (int)pattern->n, (int)pattern->count, part));
    const sparse *a = with_tame_values(s, pattern, 1);
    const sparse *t = operated(part_of(a, part), KRILL_AS_IS);
    const krill_matrix stored = stored_as(s, a, csr);
    krill_trisolver *by_flags = trisolver_for(context_for(s, text("trisolve=flags %s", options)),
                                              KRILL_AS_IS, part, &stored);
    krill_trisolver *by_levels = trisolver_for(context_for(s, text("trisolve=levels %s", options)),
                                               KRILL_AS_IS, part, &stored);
    expect_solution(s, by_flags, t, 0);
    expect_solution(s, by_flags, t, 1);
    EXPECT(same_bits(expect_solution(s, by_flags, t, 2), expect_solution(s, by_levels, t, 2)));
}

/* Rows of `lengths` take turns, each depending on random rows of all the layers before its own. */
static matrix *layers_pattern(int64_t layers, int64_t width, const int64_t *lengths, int count) {
    const int64_t n = layers * width;
    matrix *a = empty_matrix(n, n * (2 * lengths[count - 1] + 1));
    uint64_t seed = 2;
    for (int64_t row = 0; row < n; row++) {
        const int64_t before = row / width * width;
        const int64_t length = lengths[row % count] < before ? lengths[row % count] : before;
        const int64_t first = length > 0 ? random_below(&seed, before) : 0;
        add_entry(a, row, row, 0);
        for (int64_t j = 0; j < length; j++) {
            add_entry(a, row, (first + j) % before, 0);
            add_entry(a, (first + j) % before, row, 0);
        }
    }
    return a;
}

static void check_shapes_of_levels(const setting *s, const char *options) {
    static const int64_t short_rows[] = {1, 3, 4}, mixed_rows[] = {2, 1, 5, 9, 3, 17, 33, 65, 129};
    const int64_t n = tap_small() ? 300 : 1500;
    const matrix *patterns[] = {chain_pattern(n), star_grid_pattern(2 * n), mesh_pattern(n),
                                layers_pattern(5, tap_small() ? 520 : 800, short_rows, 3),
                                layers_pattern(3, 135, mixed_rows, COUNT(mixed_rows))};
    for (int p = 0; p < COUNT(patterns); p++)
        check_both_ways(s, options, patterns[p], (p + s->type) % PARTS);
}

static void wide_and_narrow_levels_are_solved(const setting *s) {
    check_shapes_of_levels(s, "");
}

static void two_blocks_are_enough(const setting *s) {
    check_shapes_of_levels(s, "max_blocks=2");
}

static void rows_may_have_any_length(const setting *s) {
    const int64_t full = 150, n = tap_small() ? 1000 : 70000;
    matrix *arrow = empty_matrix(n, 3 * n);
    for (int64_t i = 0; i < n; i++) {
        add_entry(arrow, i, i, 0);
        if (i < n - 1) add_entry(arrow, n - 1, i, 0);
        if (i < n - 1) add_entry(arrow, i, n - 1, 0);
    }
    for (int32_t part = KRILL_LOWER_TRIANGLE; part <= KRILL_UPPER_TRIANGLE; part++) {
        check_both_ways(s, "", arrow, part);
        check_both_ways(s, "", dense(full, constant_vector(full * full, 1)), part);
    }
}

static void sizes_at_the_edges_of_a_block_are_solved(const setting *s) {
    static const int64_t sizes[] = {0, 1, 2, 255, 256, 257};
    for (int k = 0; k < COUNT(sizes); k++) {
        check_both_ways(s, "", tridiagonal(sizes[k], 0, 1, 0), k % PARTS);
        check_both_ways(s, "", tridiagonal(sizes[k], 1, 1, 1), (k + 1) % PARTS);
    }
}

static void any_format_part_and_operation_takes_updates(const setting *s) {
    static const int32_t formats[] = {KRILL_CSR, KRILL_CSC, KRILL_COO};
    krill_context *context = context_for(s, NULL);
    matrix *pattern = copy_matrix(mesh_pattern(40), 1);
    add_entry(pattern, 30, 3, 0);
    shuffle_entries(pattern);
    const sparse *before = with_tame_values(s, pattern, 3);
    const sparse *after = with_tame_values(s, pattern, 4);
    for (int32_t round = 0; round < PARTS * (KRILL_ADJOINT + 1); round++) {
        const int32_t part = round % PARTS, operation = round / PARTS;
        const storage how = {formats[round % COUNT(formats)], 1, 0, 0};
        describe_step(text("part %d, operation %d, format %d", part, operation, how.format));
        const krill_matrix stored = stored_as(s, before, how);
        krill_trisolver *trisolver = trisolver_for(context, operation, part, &stored);
        expect_solution(s, trisolver, operated(part_of(before, part), operation), 0);
        EXPECT_SUCCESS(krill_trisolver_update(trisolver, stored_as(s, after, how).values));
        expect_solution(s, trisolver, operated(part_of(after, part), operation), 1);
        EXPECT_SUCCESS(krill_trisolver_destroy(&trisolver));
        EXPECT(!trisolver);
    }
}

static void duplicates_are_summed_and_a_unit_diagonal_may_be_absent(const setting *s) {
    entry entries[] = {{1, 0, 1}, {2, 1, 4}, {1, 0, 2}, {0, 2, NAN}};
    const krill_matrix stored = stored_as(s, &(sparse){3, 3, COUNT(entries), entries}, csr);
    const krill_array x = store(s->x_place, s->type, 3, VECTOR(1, 5, 11));
    EXPECT_SUCCESS(krill_trisolver_solve(
        trisolver_for(context_for(s, NULL), KRILL_AS_IS, KRILL_UNIT_DIAGONAL, &stored), x, x));
    EXPECT(holds(x, 3, one_two_three));
}

/* After a few solves a graph replays the launches. The second triangle gets the first's memory. */
static void many_solves_by_levels_follow_their_arrays_and_values(const setting *s) {
    const int64_t layers = 18, width = 520;
    matrix *pattern = empty_matrix(layers * width, 2 * layers * width);
    for (int64_t row = 0; row < pattern->n; row++) {
        add_entry(pattern, row, row, 0);
        if (row >= width) add_entry(pattern, row, row - width, 0);
    }
    const sparse *values[] = {with_tame_values(s, pattern, 1), with_tame_values(s, pattern, 2)};
    krill_context *context = context_for(s, "trisolve=levels");
    for (int32_t operation = KRILL_AS_IS; operation <= KRILL_TRANSPOSE; operation++) {
        const krill_matrix stored = stored_as(s, values[0], csr);
        krill_trisolver *trisolver =
            trisolver_for(context, operation, KRILL_LOWER_TRIANGLE, &stored);
        const sparse *t = operated(values[0], operation);
        const krill_array first = expect_solution(s, trisolver, t, 0);
        for (uint64_t seed = 1; seed < 5; seed++) expect_solution(s, trisolver, t, seed);
        EXPECT(same_bits(first, expect_solution(s, trisolver, t, 0)));
        EXPECT_SUCCESS(krill_trisolver_update(trisolver, stored_as(s, values[1], csr).values));
        expect_solution(s, trisolver, operated(values[1], operation), 0);
        EXPECT_SUCCESS(krill_trisolver_destroy(&trisolver));
    }
}

/* That NaN is also what the flags use for a row that is not solved yet. */
static void a_nan_with_all_bits_set_reaches_only_its_dependents(const setting *s) {
    const int64_t n = 600;
    matrix *a = copy_matrix(tridiagonal(n, 0, 1, 0), 1);
    add_entry(a, n - 1, 0, 1);
    const krill_matrix stored = stored_as(s, as_sparse(a), csr);
    krill_trisolver *trisolver =
        trisolver_for(context_for(s, "trisolve=flags"), KRILL_AS_IS, KRILL_UNIT_DIAGONAL, &stored);
    const krill_array x = store(HOST, s->type, n, constant_vector(n, 2));
    for (int32_t byte = 0; byte < krill_type_size(s->type); byte++)
        ((unsigned char *)x.data)[byte] = 0xff;
    EXPECT_SUCCESS(krill_trisolver_solve(trisolver, x, x));
    const number *found = load(x);
    EXPECT(!all_finite(1, found) && !all_finite(1, found + n - 1));
    EXPECT(distance(n - 2, found + 1, constant_vector(n - 2, 2)) == 0);
    expect_solution(s, trisolver, operated(as_sparse(a), KRILL_AS_IS), 0);
}

static void a_singular_triangle_is_refused_by_row(const setting *s) {
    krill_context *context = context_for(s, NULL);
    entry entries[] = {{0, 0, 2}, {1, 0, 1}, {1, 1, 4}, {2, 1, 1}, {2, 2, 8}};
    const sparse a = {3, 3, COUNT(entries), entries}, cut_short = {3, 3, 4, entries};
    krill_matrix stored = stored_as(s, &cut_short, csr);
    krill_trisolver *trisolver = NULL;
    EXPECT_ERROR(krill_trisolver_setup(context, 0, KRILL_LOWER_TRIANGLE, &stored, &trisolver),
                 KRILL_ERROR_VALUE, text("row %d has no diagonal entry", 2 + s->base));
    EXPECT(!trisolver);

    stored = stored_as(s, &a, csr);
    trisolver = trisolver_for(context, KRILL_AS_IS, KRILL_LOWER_TRIANGLE, &stored);
    const krill_array singular = store(s->matrix_place, s->type, 5, VECTOR(7, 7, 0, 7, 7));
    EXPECT_ERROR(krill_trisolver_update(trisolver, singular), KRILL_ERROR_VALUE,
                 text("row %d has a zero diagonal entry", 1 + s->base));
    expect_solution(s, trisolver, &a, 0);
}

static void bad_input_is_refused(const setting *s) {
    krill_context *context = context_for(s, "check=never");
    entry entries[] = {{0, 0, 1}, {1, 1, 1}, {1, 2, 1}};
    krill_matrix stored = stored_as(s, &(sparse){2, 2, 2, entries}, csr);
    krill_trisolver *trisolver = trisolver_for(context, KRILL_AS_IS, 0, &stored);
    const krill_array x = store(s->x_place, s->type, 2, VECTOR(5, 7));
    const krill_array too_short = blank_array(s->type, 1);
    EXPECT_ERROR(krill_trisolver_solve(trisolver, too_short, x), KRILL_ERROR_LENGTH, "b has 1");
    EXPECT_ERROR(krill_trisolver_solve(trisolver, x, too_short), KRILL_ERROR_LENGTH, "x has 1");
    EXPECT_ERROR(krill_trisolver_solve(trisolver, blank_array(KRILL_INT32, 2), x), KRILL_ERROR_TYPE,
                 "b is int32");
    EXPECT_ERROR(krill_trisolver_solve(NULL, x, x), KRILL_ERROR_NULL, "null");
    EXPECT_ERROR(krill_trisolver_update(NULL, x), KRILL_ERROR_NULL, "null");
    EXPECT_ERROR(krill_trisolver_update(trisolver, too_short), KRILL_ERROR_LENGTH, "values");
    EXPECT(holds(x, 2, VECTOR(5, 7)));

    EXPECT_ERROR(krill_trisolver_setup(context, KRILL_EXTENDED, 0, &stored, &trisolver),
                 KRILL_ERROR_OPTION, "operation");
    EXPECT_ERROR(krill_trisolver_setup(context, 0, PARTS, &stored, &trisolver), KRILL_ERROR_OPTION,
                 "part");
    EXPECT_ERROR(krill_trisolver_setup(context, 0, 0, NULL, &trisolver), KRILL_ERROR_NULL, "null");
    EXPECT_ERROR(krill_trisolver_setup(context, 0, 0, &stored, NULL), KRILL_ERROR_NULL, "null");
    stored = stored_as(s, &(sparse){2, 3, 3, entries}, csr);
    EXPECT_ERROR(krill_trisolver_setup(context, 0, 0, &stored, &trisolver), KRILL_ERROR_SIZE,
                 "square");
    stored.cols = 2;
    EXPECT_ERROR(krill_trisolver_setup(context, 0, 0, &stored, &trisolver), KRILL_ERROR_INDEX,
                 text("row %d", 1 + s->base));
    EXPECT(!trisolver);
}

int main(void) {
    static const test tests[] = {
        TEST(wide_and_narrow_levels_are_solved, EVERY_TYPE),
        TEST(two_blocks_are_enough, ONE_SETTING),
        TEST(rows_may_have_any_length, ONE_SETTING),
        TEST(sizes_at_the_edges_of_a_block_are_solved, DOUBLE_PRECISION),
        TEST(any_format_part_and_operation_takes_updates, ALL_SETTINGS),
        TEST(duplicates_are_summed_and_a_unit_diagonal_may_be_absent, ALL_SETTINGS),
        TEST(many_solves_by_levels_follow_their_arrays_and_values, DOUBLE_PRECISION),
        TEST(a_nan_with_all_bits_set_reaches_only_its_dependents, EVERY_TYPE),
        TEST(a_singular_triangle_is_refused_by_row, ALL_SETTINGS),
        TEST(bad_input_is_refused, ALL_SETTINGS)};
    return run_tests(tests, COUNT(tests));
}
