/* The forms in which a matrix may arrive, and new values for it. */
#include "tests/support/trial.h"

/* Splits entries into parts that add up exactly: every third into two, and entry `crowded` into
 * very many. */
static matrix *with_duplicates(const matrix *clean, int64_t crowded) {
    const int64_t pairs = tap_small() ? 150 : 5000;
    matrix *a = copy_matrix(clean, clean->count + 2 * pairs);
    for (int64_t k = 0; k < clean->count; k += 3) {
        a->entries[k].value -= 0.25;
        add_entry(a, a->entries[k].row, a->entries[k].column, 0.25);
    }
    for (int64_t k = 0; k < 2 * pairs; k++)
        add_entry(a, a->entries[crowded].row, a->entries[crowded].column, k % 2 ? 0.5 : -0.5);
    return a;
}

/* The solver for `messy` must give the very bits that the clean matrix gives. */
static void expect_same_answer(trial *messy, const matrix *clean) {
    trial *tidy = set_up(messy->s, clean, NULL);
    EXPECT(converges(tidy) && converges(messy));
    EXPECT(ran(messy, tidy->report.method, tidy->report.precond) && same_bits(messy->x, tidy->x));
}

static void diagonal_may_come_first_or_be_split(const setting *s) {
    entry entries[] = {{0, 0, 4},  {0, 1, -1}, {1, 1, 1}, {1, 0, -2},
                       {1, 2, -1}, {1, 1, 3},  {2, 2, 4}, {2, 1, -2}};
    const matrix a = {3, COUNT(entries), COUNT(entries), entries};
    expect_same_answer(set_up(s, &a, NULL), small_unsymmetric());
}

static void check_disorder(const setting *s, const matrix *pattern, bool coo, bool duplicates) {
    trial *t = new_trial(s);
    t->coo = coo;
    for (int round = 0; round < 2; round++) {
        const matrix *clean = with_values(pattern, is_complex(s->type),
                                          round == 0 ? HERMITIAN : GENERAL, (uint64_t)round);
        matrix *messy = duplicates ? with_duplicates(clean, 7) : copy_matrix(clean, 0);
        shuffle_entries(messy);
        if (!EXPECT_SUCCESS((round == 0 ? try_setup : try_update)(t, messy, NULL))) return;
        expect_same_answer(t, clean);
    }
}

static int64_t rows(void) {
    return tap_small() ? 60 : 2000;
}

static void csr_columns_may_come_in_any_order(const setting *s) {
    check_disorder(s, star_grid_pattern(rows()), false, false);
}

static void csr_duplicates_are_summed(const setting *s) {
    check_disorder(s, mesh_pattern(rows()), false, true);
}

static void coo_entries_may_come_in_any_order(const setting *s) {
    check_disorder(s, uneven_pattern(rows()), true, false);
}

static void coo_duplicates_are_summed(const setting *s) {
    check_disorder(s, star_grid_pattern(rows()), true, true);
}

/* Input that is in order, which a set-up may take a shorter way. */
static void sorted_entries_may_hold_duplicates(const setting *s) {
    const matrix *clean = filled(s, chain_pattern(rows()), GENERAL);
    matrix *a = empty_matrix(clean->n, 2 * clean->count);
    for (int64_t k = 0; k < 2 * clean->count; k++) {
        const entry *e = &clean->entries[k / 2];
        add_entry(a, e->row, e->column, e->value / 2);
    }
    expect_same_answer(set_up(s, a, NULL), clean);
    expect_same_answer(set_up_coo(s, a, NULL), clean);
}

static void update_refreshes_matrix_and_jacobi(const setting *s) {
    trial *t = set_up(s, small_symmetric(), "precond=jacobi");
    EXPECT(finds(t, one_two_three, NULL));
    EXPECT_SUCCESS(try_update(t, tridiagonal(3, -1, 4, -1), NULL));
    EXPECT(finds(t, one_two_three, NULL));

    /* One iteration is enough only if Jacobi has the new diagonal. */
    t = set_up(s, tridiagonal(3, 0, 1, 0), "precond=jacobi");
    EXPECT_SUCCESS(try_update(t, dense(3, VECTOR(2, 0, 0, 0, 8, 0, 0, 0, 32)), NULL));
    EXPECT(finds(t, one_two_three, NULL) && t->report.iterations == 1);
}

static void update_lets_auto_choose_the_preconditioner_again(const setting *s) {
    matrix *a = dense(2, VECTOR(2, 1, 3, 4));
    trial *t = set_up(s, a, NULL);
    a->entries[3].value = 0;
    EXPECT_SUCCESS(try_update(t, a, NULL));
    EXPECT(finds(t, one_two_three, NULL) && ran(t, "bicgstab", "ilu"));
    a->entries[3].value = 4;
    EXPECT_SUCCESS(try_update(t, a, NULL));
    EXPECT(finds(t, one_two_three, NULL) && ran(t, "bicgstab", "jacobi"));
}

static void wipe(krill_array array) {
    krill_context *context = NULL;
    const krill_array zeros = blank_array(array.type, array.extent[0]);
    EXPECT_SUCCESS(krill_context_create(&context, NULL));
    EXPECT_SUCCESS(krill_copy(context, array.extent[0], zeros, array));
    krill_context_destroy(&context);
}

static void callers_arrays_are_not_kept(const setting *s) {
    const matrix *pattern = uneven_pattern(rows());
    trial *t = new_trial(s);
    t->a = filled(s, pattern, HERMITIAN);
    const matrix_arrays m = csr_arrays(s, t->a);
    EXPECT_SUCCESS(krill_solver_setup(t->solver, t->a->n, t->a->n, m.rows, m.columns, m.values,
                                      options_for(s, NULL)));
    wipe(m.rows);
    wipe(m.columns);
    wipe(m.values);
    EXPECT(converges(t));

    t->a = filled(s, pattern, GENERAL);
    const krill_array values = csr_arrays(s, t->a).values;
    EXPECT_SUCCESS(krill_solver_update(t->solver, values, NULL));
    wipe(values);
    EXPECT(converges(t));
}

static void setup_replaces_size_type_and_options(const setting *s) {
    trial *t = set_up(s, filled(s, mesh_pattern(rows()), GENERAL), "maxit=1 precond=none");
    EXPECT(!converges(t));
    setting other = *s;
    other.type = is_complex(s->type) ? KRILL_REAL32 : KRILL_COMPLEX128;
    other.base = 1 - s->base;
    t->s = &other;
    EXPECT_SUCCESS(try_setup(t, small_symmetric(), NULL));
    EXPECT(finds(t, one_two_three, NULL) && ran(t, "cg", "jacobi"));
}

int main(void) {
    static const test tests[] = {
        TEST(diagonal_may_come_first_or_be_split, ALL_SETTINGS),
        TEST(csr_columns_may_come_in_any_order, ALL_SETTINGS),
        TEST(csr_duplicates_are_summed, ALL_SETTINGS),
        TEST(coo_entries_may_come_in_any_order, ALL_SETTINGS),
        TEST(coo_duplicates_are_summed, ALL_SETTINGS),
        TEST(sorted_entries_may_hold_duplicates, ALL_SETTINGS),
        TEST(update_refreshes_matrix_and_jacobi, ALL_SETTINGS),
        TEST(update_lets_auto_choose_the_preconditioner_again, ALL_SETTINGS),
        TEST(callers_arrays_are_not_kept, ALL_SETTINGS),
        TEST(setup_replaces_size_type_and_options, ALL_SETTINGS),
    };
    return run_tests(tests, COUNT(tests));
}
