/* The prepared matrix against serial products, in every layout. */
#include "tests/kernels/harness/results.h"
#include "tests/support/families.h"

#include <math.h>

static sparse *as_sparse(const matrix *a) {
    const sparse whole = {a->n, a->n, a->count, a->entries};
    return operated(&whole, KRILL_AS_IS);
}

static krill_prepared *prepared_from(krill_context *context, int32_t operation,
                                     const krill_matrix *a) {
    krill_prepared *prepared = NULL;
    if (krill_prepared_setup(context, operation, a, &prepared))
        tap_bail("cannot prepare: %s", krill_message());
    return prepared;
}

/* With beta = 0, y starts as NaN. */
static void expect_product(const setting *s, const krill_prepared *prepared, const sparse *a,
                           number beta) {
    uint64_t seed = 7;
    const number alpha = random_value(&seed, s->type);
    const number *x = random_vector(&seed, s->type, a->cols);
    const number *y =
        beta == 0 ? constant_vector(a->rows, NAN) : random_vector(&seed, s->type, a->rows);
    const krill_array result = store(s->x_place, s->type, a->rows, y);
    EXPECT_SUCCESS(krill_prepared_mv(prepared, store(s->b_place, s->type, 1, &alpha),
                                     store(s->b_place, s->type, a->cols, x),
                                     store(s->x_place, s->type, 1, &beta), result));
    expect_vector(result, alpha, a, x, beta, y);
}

static void check_operations(const setting *s, krill_context *context, const sparse *a,
                             uint64_t *seed) {
    static const int32_t formats[] = {KRILL_CSR, KRILL_CSC, KRILL_COO};
    const int32_t all = KRILL_ADJOINT + KRILL_EXTENDED + 1;
    const int32_t first = (int32_t)random_below(seed, all);
    for (int32_t operation = tap_small() ? first : 0; operation < (tap_small() ? first + 1 : all);
         operation++) {
        const krill_matrix stored =
            stored_as(s, a, (storage){formats[random_below(seed, 3)], 1, 0, 0});
        krill_prepared *prepared = prepared_from(context, operation, &stored);
        describe_step(text("%d by %d, format %d, operation %d", (int)a->rows, (int)a->cols,
                           stored.format, operation));
        expect_product(s, prepared, operated(a, operation), 0);
        expect_product(s, prepared, operated(a, operation), random_value(seed, s->type));
        EXPECT_SUCCESS(krill_prepared_destroy(&prepared));
        EXPECT(!prepared);
    }
}

static void check_layouts(const setting *s, const char *options) {
    krill_context *context = context_for(s, options);
    const bool imaginary = is_complex(s->type);
    const int64_t n = tap_small() ? 600 : 3000;
    uint64_t seed = (uint64_t)s->type + 1;
    check_operations(s, context,
                     as_sparse(with_values(star_grid_pattern(n), imaginary, HERMITIAN, 1)), &seed);
    check_operations(
        s, context, as_sparse(with_values(periodic_grid_pattern(n), imaginary, GENERAL, 2)), &seed);
    check_operations(s, context, as_sparse(with_values(mesh_pattern(n), imaginary, GENERAL, 3)),
                     &seed);
    check_operations(s, context, as_sparse(with_values(uneven_pattern(n), imaginary, GENERAL, 4)),
                     &seed);
}

static void every_layout_multiplies(const setting *s) {
    check_layouts(s, NULL);
}

static void two_blocks_are_enough(const setting *s) {
    check_layouts(s, "max_blocks=2");
}

static void any_shape_multiplies(const setting *s) {
    static const int64_t shapes[][3] = {{0, 0, 0}, {0, 5, 0},    {5, 0, 0},    {9, 9, 0},
                                        {1, 1, 1}, {40, 300, 9}, {300, 40, 9}, {257, 255, 70}};
    krill_context *context = context_for(s, NULL);
    uint64_t seed = 5;
    for (int k = 0; k < COUNT(shapes); k++)
        check_operations(s, context,
                         random_sparse(&seed, s->type, shapes[k][0], shapes[k][1], shapes[k][2]),
                         &seed);
}

/* The j-th entries of the first slice span 2^16 - 2 + j columns, so two lines just fit 16 bits. */
static void lines_of_any_span_multiply(const setting *s) {
    enum { ROWS = 300, LENGTH = 4, STEP = 20000 };
    sparse a = {ROWS, (int64_t)LENGTH * STEP + 65536, 0, SCRATCH(entry, (int64_t)ROWS * LENGTH)};
    uint64_t seed = 9;
    for (int64_t row = 0; row < ROWS; row++)
        for (int64_t j = 0; j < LENGTH - (row > 270); j++)
            a.entries[a.count++] = (entry){row, j * STEP + (row == 17 ? 65534 + j : 2 * row),
                                           random_value(&seed, s->type)};
    const krill_matrix stored = stored_as(s, &a, (storage){KRILL_CSR, 1, 0, 0});
    krill_context *context = context_for(s, NULL);
    expect_product(s, prepared_from(context, KRILL_AS_IS, &stored), &a, 0);
    expect_product(s, prepared_from(context, KRILL_EXTENDED, &stored), &a, 0);
}

/* Rows of nodes with three unknowns, near and far apart. A few have a gap within a node, or lack
 * its last unknown, and so keep their slices from being read by runs. */
static void rows_of_runs_multiply(const setting *s) {
    enum { ROWS = 700, MOST_NODES = 30, COLUMNS = 3 * 40000 };
    sparse a = {ROWS, COLUMNS, 0, SCRATCH(entry, (int64_t)ROWS * 3 * MOST_NODES)};
    uint64_t seed = 11;
    for (int64_t row = 0; row < ROWS; row++) {
        const int64_t nodes = row % 97 == 0 ? MOST_NODES : 8 + random_below(&seed, 5);
        const int64_t reach = row < 256 ? 20 : COLUMNS / 3 / MOST_NODES - 2;
        for (int64_t n = 0, node = 0; n < nodes; n++) {
            node += 2 + random_below(&seed, reach);
            if (row == ROWS - 1 && n == nodes - 1) node = COLUMNS / 3 - 1;
            for (int64_t u = 0; u < 3 - (row == 300 && n == nodes - 1); u++)
                a.entries[a.count++] = (entry){row, 3 * node + u + (row == 5 && n == 2 && u == 2),
                                               random_value(&seed, s->type)};
        }
    }
    const krill_matrix stored = stored_as(s, &a, (storage){KRILL_CSR, 1, 0, 0});
    krill_context *context = context_for(s, NULL);
    expect_product(s, prepared_from(context, KRILL_AS_IS, &stored), &a, 0);
    expect_product(s, prepared_from(context, KRILL_EXTENDED, &stored), &a, 0);
}

static void updates_follow_the_callers_order(const setting *s) {
    krill_context *context = context_for(s, NULL);
    const matrix *pattern = star_grid_pattern(300);
    krill_prepared *prepared = NULL;
    for (int round = 0; round < 3; round++) {
        matrix *a = copy_matrix(with_values(pattern, is_complex(s->type),
                                            round == 1 ? GENERAL : HERMITIAN, (uint64_t)round),
                                1);
        add_entry(a, 0, 0, 1);
        shuffle_entries(a);
        const sparse given = {a->n, a->n, a->count, a->entries};
        const krill_matrix stored = stored_as(s, &given, (storage){KRILL_COO, 1, 0, 0});
        if (prepared)
            EXPECT_SUCCESS(krill_prepared_update(prepared, stored.values));
        else
            prepared = prepared_from(context, KRILL_ADJOINT, &stored);
        expect_product(s, prepared, operated(&given, KRILL_ADJOINT), 0);
    }
    /* The context frees what is left. */
}

static void extended_sums_survive_cancellation(const setting *s) {
    const long double large = 4 / epsilon_of(s->type);
    entry entries[] = {{0, 0, large}, {0, 1, 1}, {0, 2, -large}};
    const krill_matrix stored =
        stored_as(s, &(sparse){1, 3, 3, entries}, (storage){KRILL_CSR, 1, 0, 0});
    const int one = 1, zero = 0;
    for (int32_t operation = KRILL_AS_IS; operation <= KRILL_EXTENDED;
         operation += KRILL_EXTENDED) {
        const krill_array y = store(s->x_place, s->type, 1, VECTOR(9));
        EXPECT_SUCCESS(krill_prepared_mv(
            prepared_from(context_for(s, NULL), operation, &stored), KRILL_SCALAR(&one),
            store(s->b_place, s->type, 3, VECTOR(1, 1, 1)), KRILL_SCALAR(&zero), y));
        EXPECT(load(y)[0] == (operation == KRILL_EXTENDED ? 1 : 0));
    }
}

static void arrays_from_the_same_context_stay_the_callers(const setting *s) {
    krill_context *context = context_for(s, NULL);
    uint64_t seed = 3;
    const sparse *a = random_sparse(&seed, s->type, 50, 50, 6);
    krill_matrix stored = stored_as(s, a, (storage){KRILL_CSR, 1, 0, 0});
    const krill_array columns = stored.column;
    EXPECT_SUCCESS(krill_allocate(context, columns.type, a->count, &stored.column));
    EXPECT_SUCCESS(krill_copy(context, a->count, columns, stored.column));
    expect_product(s, prepared_from(context, KRILL_AS_IS, &stored), a, 0);
    EXPECT(same_bits(columns, stored.column));
    EXPECT_SUCCESS(krill_free(context, &stored.column));
}

static void bad_input_is_refused(const setting *s) {
    krill_context *context = context_for(s, "check=never");
    entry entries[] = {{0, 0, 1}, {1, 2, 1}};
    krill_matrix stored = stored_as(s, &(sparse){2, 3, 2, entries}, (storage){KRILL_CSR, 1, 0, 0});
    krill_prepared *prepared = prepared_from(context, KRILL_AS_IS, &stored);
    const double one = 1;
    const krill_array unit = KRILL_SCALAR(&one), y = store(s->x_place, s->type, 2, VECTOR(5, 7));
    EXPECT_ERROR(krill_prepared_mv(prepared, unit, y, unit, y), KRILL_ERROR_LENGTH, "x has 2");
    EXPECT_ERROR(krill_prepared_mv(prepared, unit, blank_array(KRILL_INT32, 3), unit, y),
                 KRILL_ERROR_TYPE, "x is int32");
    EXPECT_ERROR(krill_prepared_mv(NULL, unit, y, unit, y), KRILL_ERROR_NULL, "null");
    EXPECT_ERROR(krill_prepared_update(prepared, blank_array(s->type, 1)), KRILL_ERROR_LENGTH,
                 "values");
    EXPECT(load(y)[0] == 5 && load(y)[1] == 7);

    EXPECT_ERROR(krill_prepared_setup(context, 8, &stored, &prepared), KRILL_ERROR_OPTION,
                 "operation");
    stored.cols = 2;
    EXPECT_ERROR(krill_prepared_setup(context, KRILL_TRANSPOSE, &stored, &prepared),
                 KRILL_ERROR_INDEX, text("row %d", 1 + s->base));
    EXPECT(!prepared);
}

int main(void) {
    static const test tests[] = {TEST(every_layout_multiplies, EVERY_TYPE),
                                 TEST(two_blocks_are_enough, ONE_SETTING),
                                 TEST(any_shape_multiplies, ALL_SETTINGS),
                                 TEST(lines_of_any_span_multiply, DOUBLE_PRECISION),
                                 TEST(rows_of_runs_multiply, EVERY_TYPE),
                                 TEST(updates_follow_the_callers_order, ALL_SETTINGS),
                                 TEST(extended_sums_survive_cancellation, EVERY_TYPE),
                                 TEST(arrays_from_the_same_context_stay_the_callers, ONE_SETTING),
                                 TEST(bad_input_is_refused, ALL_SETTINGS)};
    return run_tests(tests, COUNT(tests));
}
