/* Matrices that lead to each prepared layout. A wrong product cannot hide: the solve would converge
 * to an x whose residual, recomputed here, is large. */
#include "tests/support/capture.h"
#include "tests/support/trial.h"

/* A good product converges in far fewer iterations, and a bad one should not take long to fail. */
static const char *const bounded = "maxit=40";

/* More than one window of sorted rows, and no multiple of a slice. */
static int64_t rows(void) {
    return tap_small() ? 330 : 3001;
}

/* A pattern, and the layouts that the log should name for Hermitian and for general values. */
typedef struct family {
    matrix *(*pattern)(int64_t n);
    const char *hermitian_layout, *general_layout;
} family;

/* A mesh, three of whose rows are each tied to many others, as by a constraint. */
static matrix *constrained_pattern(int64_t n) {
    const matrix *mesh = mesh_pattern(n);
    matrix *a = copy_matrix(mesh, 6 * n);
    const int64_t hubs[] = {5, n / 2, n - 1}, ties[] = {257, n, 300};
    for (int h = 0; h < (tap_small() ? 2 : COUNT(hubs)); h++) {
        bool *is_tied = SCRATCH(bool, n);
        for (const entry *e = a->entries; e < a->entries + a->count; e++)
            is_tied[e->column] |= e->row == hubs[h];
        for (int64_t other = 0; other < ties[h]; other++) {
            if (is_tied[other]) continue;
            add_entry(a, hubs[h], other, 1);
            add_entry(a, other, hubs[h], 1);
        }
    }
    return a;
}

static const family star_grid = {star_grid_pattern, "symmetric DIA", "pattern ELL"};
static const family box_grid = {box_grid_pattern, "symmetric DIA", "pattern ELL"};
static const family torus = {periodic_grid_pattern, "pattern ELL", "pattern ELL"};
static const family mesh = {mesh_pattern, "SELL", "SELL"};
static const family constrained = {constrained_pattern, "SELL and CSR", "SELL and CSR"};
static const family uneven = {uneven_pattern, "merge-path CSR", "merge-path CSR"};

/* A Hermitian matrix may be stored by halves, so the layout has to change and change back. */
static void check_family(const setting *s, const family *kind, int64_t n, const char *options) {
    const matrix *pattern = kind->pattern(n), *hermitian = filled(s, pattern, HERMITIAN);
    describe_step(text("%s and %s, %d rows", kind->hermitian_layout, kind->general_layout, (int)n));
    capture_begin();
    trial *t = set_up(s, hermitian, text("%s %s log=summary", bounded, options));
    EXPECT_SUCCESS(try_configure(t, "log=none"));
    EXPECT(mentions(capture_end(), kind->hermitian_layout));
    EXPECT(converges(t) && ran(t, "cg", "jacobi"));
    const krill_array first = t->x;

    capture_begin();
    EXPECT_SUCCESS(try_update(t, filled(s, pattern, GENERAL), "log=summary"));
    EXPECT_SUCCESS(try_configure(t, "log=none"));
    EXPECT(mentions(capture_end(), kind->general_layout));
    EXPECT(converges(t) && ran(t, "bicgstab", "jacobi"));

    if (tap_small() && s->type != KRILL_REAL64) return;
    EXPECT_SUCCESS(try_update(t, hermitian, NULL));
    EXPECT(converges(t) && ran(t, "cg", "jacobi") && same_bits(t->x, first));
}

static void seven_point_grid(const setting *s) {
    check_family(s, &star_grid, rows(), "");
}

static void twenty_seven_point_grid(const setting *s) {
    check_family(s, &box_grid, rows(), "");
}

static void periodic_grid(const setting *s) {
    check_family(s, &torus, rows(), "");
}

static void unstructured_mesh(const setting *s) {
    check_family(s, &mesh, rows(), "");
}

static void a_few_long_rows_leave_the_rest_in_slices(const setting *s) {
    check_family(s, &constrained, rows(), "");
    const matrix *a = filled(s, constrained_pattern(rows()), GENERAL);
    trial *t = set_up(s, a, "precond=amg coarse=smoother coarsest=100000 rtol=1e-4");
    EXPECT(has_elements(t, a) && t->report.iterations <= 3);
    EXPECT(solve_transposed(t, KRILL_TRANSPOSE, vector_for(s, a->n, 2), NULL) ==
           KRILL_REASON_CONVERGED);
}

static void uneven_rows(const setting *s) {
    check_family(s, &uneven, rows(), "");
}

static void row_longer_than_many_blocks(const setting *s) {
    check_family(s, &uneven, tap_small() ? 1100 : 70011, "");
}

static void clamped_grids_cover_every_row(const setting *s) {
    const family *const families[] = {&star_grid, &mesh, &uneven};
    for (int k = 0; k < COUNT(families); k++)
        check_family(s, families[k], tap_small() ? 1100 : 5000,
                     tap_small() ? "max_blocks=1" : "max_blocks=2");
}

static matrix *(*const patterns[])(int64_t n) = {chain_pattern, mesh_pattern, uneven_pattern,
                                                 periodic_grid_pattern};

static void sizes_around_slices_and_windows(const setting *s) {
    const int64_t sizes[] = {33, 256, 257, 2, 31, 32, 63, 64, 65, 255, 511, 512, 513, 1024, 1025};
    for (int at = 0; at < (tap_small() ? 3 : COUNT(sizes)); at++)
        for (int k = 0; k < COUNT(patterns) - 1; k++) { /* a grid cannot have every size */
            describe_step(text("pattern %d, %d rows", k, (int)sizes[at]));
            const matrix *pattern = patterns[k](sizes[at]);
            EXPECT(converges(set_up(s, filled(s, pattern, HERMITIAN), bounded)));
            if (!tap_small()) EXPECT(converges(set_up(s, filled(s, pattern, GENERAL), bounded)));
        }
}

static matrix *keeping(const matrix *pattern, bool (*kept)(const entry *e)) {
    matrix *a = empty_matrix(pattern->n, pattern->count);
    for (const entry *e = pattern->entries; e < pattern->entries + pattern->count; e++)
        if (kept(e)) add_entry(a, e->row, e->column, e->value);
    return a;
}

static bool is_upwind(const entry *e) {
    return e->column <= e->row;
}

static void one_sided_stencil(const setting *s) {
    const matrix *pattern = keeping(star_grid_pattern(rows()), is_upwind);
    trial *t = set_up(s, filled(s, pattern, GENERAL), bounded);
    EXPECT(converges(t) && ran(t, "bicgstab", "jacobi"));
}

static void symmetric_grid_under_bicgstab(const setting *s) {
    const matrix *a = filled(s, star_grid_pattern(rows()), HERMITIAN);
    trial *t = set_up(s, a, text("%s method=bicgstab", bounded));
    EXPECT(converges(t) && ran(t, "bicgstab", "jacobi"));
}

/* Symmetric DIA must neither conjugate these nor round a slight difference away. */
static void nearly_hermitian_grids_keep_their_values(const setting *s) {
    const matrix *pattern = star_grid_pattern(rows());
    EXPECT(converges(set_up(s, filled(s, pattern, COMPLEX_SYMMETRIC), bounded)));
    matrix *a = filled(s, pattern, HERMITIAN);
    for (entry *e = a->entries; e < a->entries + a->count; e++)
        if (e->column < e->row) e->value *= 1 + 1e-11L;
    EXPECT(converges(set_up(s, a, text("%s rtol=1e-14", bounded))));
}

/* Drops the first row, a whole slice, and scattered others. */
static bool is_active(const entry *e) {
    return e->row % 7 != 0 && e->column % 7 != 0 && e->row / 32 != 2 && e->column / 32 != 2;
}

static void empty_rows_are_harmless_where_b_is_zero(const setting *s) {
    for (int k = 0; k < COUNT(patterns); k++) {
        describe_step(text("pattern %d", k));
        matrix *a = filled(s, keeping(patterns[k](rows()), is_active), k % 2 ? GENERAL : HERMITIAN);
        a->n += 3;
        trial *t = (k < 2 ? set_up : set_up_coo)(s, a, "rtol=1e-4 maxit=400 factor_memory=0");
        const number *b = multiply(a, vector_for(s, a->n, 0));
        EXPECT(solve(t, b, NULL) == KRILL_REASON_CONVERGED);
        EXPECT(mentions(t->report.precond, k % 2 ? "ilu" : "none"));
        if (k == 2) EXPECT(solve(set_up(s, a, "rtol=1e-4"), b, NULL) == KRILL_REASON_CONVERGED);
    }
}

int main(void) {
    static const test tests[] = {
        TEST(seven_point_grid, EVERY_TYPE),
        TEST(unstructured_mesh, EVERY_TYPE),
        TEST(twenty_seven_point_grid, ALL_SETTINGS),
        TEST(periodic_grid, ALL_SETTINGS),
        TEST(a_few_long_rows_leave_the_rest_in_slices, EVERY_TYPE),
        TEST(uneven_rows, EVERY_TYPE),
        TEST(clamped_grids_cover_every_row, ALL_SETTINGS),
        TEST(row_longer_than_many_blocks, DOUBLE_PRECISION),
        TEST(sizes_around_slices_and_windows, ALL_SETTINGS),
        TEST(one_sided_stencil, ALL_SETTINGS),
        TEST(nearly_hermitian_grids_keep_their_values, DOUBLE_PRECISION),
        TEST(symmetric_grid_under_bicgstab, ALL_SETTINGS),
        TEST(empty_rows_are_harmless_where_b_is_zero, ALL_SETTINGS),
    };
    return run_tests(tests, COUNT(tests));
}
