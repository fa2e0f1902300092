/* What the prepared matrix does about scattered unknowns: renumbering, and panels. */
#include "solvers/system/system.h"
#include "src/matrix/prepared_product.h"
#include "tests/kernels/harness/results.h"
#include "tests/support/trial.h"

#include <math.h>
#include <string.h>

static const storage csr = {KRILL_CSR, 1, 0, 0};

enum { X_SEED = 2, B_SEED = 3 };

typedef struct operands {
    krill_array x, b;
} operands;

/* What a layout makes of one matrix and the same vectors. */
typedef struct outputs {
    krill_array values, product, residual, dotted, bundled;
} outputs;

static krill_status choose_layout(krill_context *context, const krill_matrix *a,
                                  krill_staged *staged, krill_prepared_matrix *prepared) {
    krill_assembly assembly;
    KRILL_TRY(krill_stage_matrix(context, a, KRILL_READ, KRILL_READ, KRILL_READ, staged));
    KRILL_TRY(krill_assemble_staged(context, *staged, false, "a", &assembly));
    KRILL_TRY(krill_choose_layout(context, &assembly, staged->type, prepared));
    return krill_try_panels(context, prepared);
}

/* Panels are cut if their number is given. */
static krill_status use_layout(krill_context *context, const krill_matrix *a, const char *layout,
                               int32_t panels, const operands *given, const outputs *made) {
    krill_staged staged;
    krill_prepared_matrix prepared;
    KRILL_TRY(choose_layout(context, a, &staged, &prepared));
    if (strcmp(layout, "renumbered") == 0) KRILL_TRY(krill_renumber(context, &prepared));
    if (panels > 0)
        KRILL_TRY(
            krill_cut_panels(context, &prepared.pattern, staged.type, panels, &prepared.panels));
    KRILL_TRY(krill_load_values(context, &prepared, staged.values, false));
    EXPECT(strcmp(krill_layout_name(&prepared), layout) == 0);

    void *from = NULL, *b = NULL, *values = NULL, *product = NULL, *residual = NULL, *dotted = NULL;
    KRILL_TRY(krill_stage(context, &given->x, a->rows, KRILL_STAGE_CONTENTS, &from));
    KRILL_TRY(krill_stage(context, &given->b, a->rows, KRILL_STAGE_CONTENTS, &b));
    KRILL_TRY(krill_stage_output(context, &made->values, a->entries, KRILL_STAGE_ROOM, &values));
    KRILL_TRY(krill_stage_output(context, &made->product, a->rows, KRILL_STAGE_ROOM, &product));
    KRILL_TRY(krill_stage_output(context, &made->residual, a->rows, KRILL_STAGE_ROOM, &residual));
    KRILL_TRY(krill_stage_output(context, &made->dotted, a->rows, KRILL_STAGE_ROOM, &dotted));
    krill_unload_values(context, &prepared, values);
    const krill_operator map = krill_matrix_operator(context, &prepared);
    map.apply(&map, from, product);
    map.residual(&map, from, b, residual, NULL);
    map.apply_and_dot(&map, residual, dotted, from,
                      &(krill_outcome){context->results->sums[0], NULL, KRILL_NO_STEP});
    if (!map.many.apply) return KRILL_SUCCESS;

    void *bundled = NULL;
    KRILL_TRY(krill_stage_output(context, &made->bundled, a->rows, KRILL_STAGE_ROOM, &bundled));
    const int32_t *unset = (const int32_t *)krill_zeroed_maxima(context);
    map.many.apply(
        &map, &(krill_columns){.count = 1, .x = from, .y = bundled, .flags = unset},
        krill_borrow(context, 1 << krill_width_bits_for(context->backend, 1), map.many.bytes));
    return KRILL_SUCCESS;
}

static outputs outputs_of(const setting *s, const matrix *a, const char *layout, int32_t panels) {
    const sparse whole = {a->n, a->n, a->count, a->entries};
    const krill_matrix stored = stored_as(s, &whole, csr);
    const operands given = {store(s->b_place, s->type, a->n, vector_for(s, a->n, X_SEED)),
                            store(s->b_place, s->type, a->n, vector_for(s, a->n, B_SEED))};
    krill_context *context = context_for(s, NULL);
    const outputs made = {blank_array(s->type, a->count), blank_array(s->type, a->n),
                          blank_array(s->type, a->n), blank_array(s->type, a->n),
                          blank_array(s->type, a->n)};
    EXPECT_SUCCESS(krill_begin_call(context, "use_layout"));
    EXPECT_SUCCESS(
        krill_end_call(context, use_layout(context, &stored, layout, panels, &given, &made)));
    EXPECT(same_bits(made.values, stored.values));
    expect_vector(made.residual, -1, &whole, load(given.x), 1, load(given.b));
    return made;
}

static void renumbering_changes_no_bit_of_a_product(const setting *s) {
    const matrix *a =
        with_values(mesh_pattern(tap_small() ? 530 : 3001), is_complex(s->type), GENERAL, 1);
    const outputs plain = outputs_of(s, a, "SELL", 0), made = outputs_of(s, a, "renumbered", 0);
    EXPECT(same_bits(made.product, plain.product));
    EXPECT(same_bits(made.residual, plain.residual));
    EXPECT(same_bits(made.dotted, plain.dotted));
    EXPECT(same_bits(made.bundled, plain.bundled));
    expect_vector(made.bundled, 1, &(sparse){a->n, a->n, a->count, a->entries},
                  vector_for(s, a->n, X_SEED), 0, NULL);
}

static void panels_change_products_by_rounding_and_residuals_not_at_all(const setting *s) {
    const matrix *a =
        with_values(uneven_pattern(tap_small() ? 1101 : 3001), is_complex(s->type), GENERAL, 1);
    const sparse whole = {a->n, a->n, a->count, a->entries};
    const outputs plain = outputs_of(s, a, "merge-path CSR", 0);
    for (int32_t panels = 2; panels <= KRILL_MOST_PANELS; panels += tap_small() ? 6 : 1) {
        describe_step(text("%d panels", panels));
        const outputs made = outputs_of(s, a, "panelled", panels);
        expect_vector(made.product, 1, &whole, vector_for(s, a->n, X_SEED), 0, NULL);
        expect_vector(made.dotted, 1, &whole, load(made.residual), 0, NULL);
        EXPECT(same_bits(made.residual, plain.residual));
    }
}

/* Set-up cuts only far larger matrices, so this one is cut afterwards. Multigrid has other values
 * for the same pattern, and must leave the panels' alone. */
static void solves_and_updates_go_through_panels(const setting *s) {
    const matrix *pattern = uneven_pattern(tap_small() ? 1101 : 3001);
    trial *t = set_up(s, filled(s, pattern, HERMITIAN), "precond=jacobi maxit=40");
    krill_context *context = t->solver->system->context;
    krill_prepared_matrix *held = &t->solver->system->matrix.square;
    EXPECT_SUCCESS(krill_begin_call(context, "cut"));
    EXPECT_SUCCESS(krill_end_call(
        context, krill_cut_panels(context, &held->pattern, s->type, 3, &held->panels)));
    EXPECT_SUCCESS(try_update(t, filled(s, pattern, GENERAL), NULL));
    EXPECT(converges(t) && ran(t, "bicgstab", "jacobi"));
    EXPECT_SUCCESS(try_update(t, filled(s, pattern, HERMITIAN), "precond=amg"));
    EXPECT(converges(t) && ran(t, "cg", "amg"));
    EXPECT(strcmp(krill_layout_name(held), "panelled") == 0);
}

static size_t bytes_held(const setting *s, const krill_matrix *a, int32_t operation) {
    krill_context *context = context_for(s, NULL);
    krill_prepared *prepared = NULL;
    EXPECT_SUCCESS(krill_prepared_setup(context, operation, a, &prepared));
    return context->pool->bytes;
}

/* A wide matrix in which too many rows are too long for slices. The others take their columns from
 * a stretch of `spread` that moves along with them. Extended products have no use for the second
 * copy. */
static void expect_wide_layout(const setting *s, int64_t cols, int64_t length, int64_t spread,
                               const char *layout) {
    enum { ROWS = 1000, LONG_ROW = 300 };
    sparse a = {ROWS, cols, 0, SCRATCH(entry, (length + 2) * LONG_ROW + ROWS * length)};
    uint64_t seed = 1;
    for (int64_t row = 0; row < ROWS; row++) {
        const int64_t count = row % 80 == 0 && row < 80 * (length + 2) ? LONG_ROW : length,
                      step = spread / count;
        for (int64_t j = 0; j < count; j++)
            a.entries[a.count++] = (entry){
                row, row * (cols - spread) / ROWS + j * step + random_below(&seed, step), 1};
    }
    const krill_matrix stored = stored_as(s, &a, csr);
    krill_context *context = context_for(s, NULL);
    krill_staged staged;
    krill_prepared_matrix prepared = {0};
    EXPECT_SUCCESS(krill_begin_call(context, "prepare"));
    EXPECT_SUCCESS(krill_end_call(context, choose_layout(context, &stored, &staged, &prepared)));
    describe_step(text("%d columns, %d to a row, from %d", (int)cols, (int)length, (int)spread));
    EXPECT(strcmp(krill_layout_name(&prepared), layout) == 0);
    EXPECT((bytes_held(s, &stored, KRILL_AS_IS) > bytes_held(s, &stored, KRILL_EXTENDED)) ==
           (prepared.panels.count > 0));
}

static void only_scattered_reads_of_a_large_x_get_panels(const setting *s) {
    const int64_t cache_bytes = context_for(s, NULL)->backend->cache_bytes;
    const int64_t large = cache_bytes * 4 / 5 / krill_type_size(s->type);
    expect_wide_layout(s, large, 10, large, "panelled");
    expect_wide_layout(s, large, 10, 3000, "merge-path CSR");
    expect_wide_layout(s, large, 3, large, "merge-path CSR");
    expect_wide_layout(s, large / 2, 10, large / 2, "merge-path CSR");
}

enum { SIDE = 64, CELLS = SIDE * SIDE * SIDE, LINKS = 3, ENTRIES = (2 * LINKS + 1) * CELLS };

/* Multiplying by an odd number and folding the high bits down are both one to one. */
static int32_t scrambled(int32_t cell) {
    uint32_t bits = (uint32_t)cell;
    for (int round = 0; round < 3; round++) {
        bits = bits * 162013U % CELLS;
        bits ^= bits >> 9U;
    }
    return (int32_t)bits;
}

static int32_t unchanged(int32_t cell) {
    return cell;
}

/* A grid with some links bent, so that it has too many shapes. */
static int32_t on_mesh(int32_t cell, int32_t link) {
    const int32_t steps[LINKS] = {1, SIDE, SIDE * SIDE};
    return (cell + steps[link] + scrambled(cell) % 4 * (link > 0)) % CELLS;
}

static int32_t at_random(int32_t cell, int32_t link) {
    return scrambled((cell + 77777 * link) % CELLS);
}

/* Solves with a shifted graph Laplacian, whose rows add up to 1, for a known x. */
static void expect_layout(const setting *s, int32_t (*neighbour)(int32_t, int32_t),
                          int32_t (*number_of)(int32_t), const char *options, const char *layout) {
    int32_t *rows = SCRATCH(int32_t, ENTRIES), *columns = SCRATCH(int32_t, ENTRIES);
    double *values = SCRATCH(double, ENTRIES), *b = SCRATCH(double, CELLS),
           *x = SCRATCH(double, CELLS);
    int32_t count = CELLS;
    for (int32_t i = 0; i < CELLS; i++) {
        rows[i] = columns[i] = i;
        values[i] = 1;
        b[i] = 0;
    }
    for (int32_t cell = 0; cell < CELLS; cell++)
        for (int32_t end = 0; end < 2 * LINKS; end++, count++) {
            const int32_t ends[2] = {number_of(cell), number_of(neighbour(cell, end / 2))};
            rows[count] = ends[end % 2];
            columns[count] = ends[1 - end % 2];
            values[count] = -1;
            values[rows[count]]++;
        }
    for (int32_t k = 0; k < ENTRIES; k++) b[rows[k]] += values[k] * (columns[k] % 10);

    krill_solver *solver = NULL;
    EXPECT_SUCCESS(krill_solver_create(&solver));
    if (EXPECT_SUCCESS(krill_solver_setup_coo(
            solver, CELLS, ENTRIES, KRILL_ARRAY(rows, ENTRIES), KRILL_ARRAY(columns, ENTRIES),
            KRILL_ARRAY(values, ENTRIES),
            text("backend=%s guess=zero rtol=1e-5 maxit=40 %s", s->backend, options)))) {
        EXPECT(strcmp(krill_layout_name(&solver->system->matrix.square), layout) == 0);
        EXPECT_SUCCESS(
            krill_solver_solve(solver, KRILL_ARRAY(b, CELLS), KRILL_ARRAY(x, CELLS), NULL));
        double error = 0;
        for (int32_t i = 0; i < CELLS; i++) error = fmax(error, fabs(x[i] - i % 10));
        EXPECT(error < 0.01);
    }
    krill_solver_destroy(&solver);
}

static void only_a_shuffled_mesh_is_renumbered(const setting *s) {
    if (tap_small()) {
        skip_test("a small matrix is never renumbered");
        return;
    }
    expect_layout(s, on_mesh, unchanged, "precond=jacobi", "SELL");
    expect_layout(s, at_random, unchanged, "precond=jacobi", "SELL");
    expect_layout(s, on_mesh, scrambled, "precond=jacobi", "renumbered");
    expect_layout(s, on_mesh, scrambled, "precond=amg", "renumbered");
}

int main(void) {
    static const test tests[] = {
        TEST(renumbering_changes_no_bit_of_a_product, EVERY_TYPE),
        TEST(only_a_shuffled_mesh_is_renumbered, ONE_SETTING),
        TEST(panels_change_products_by_rounding_and_residuals_not_at_all, EVERY_TYPE),
        TEST(solves_and_updates_go_through_panels, DOUBLE_PRECISION),
        TEST(only_scattered_reads_of_a_large_x_get_panels, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
