/* Bad input: the status, a message that names the cause, and nothing lost. */
#include "tests/support/trial.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const char *row_name(const setting *s, int64_t row) {
    return text("row %d", (int)row + s->base);
}

/* A solver whose matrix and options all differ from those that the failing calls offer. */
static trial *incumbent(const setting *s) {
    return set_up(s, small_unsymmetric(), "precond=none");
}

static void expect_unharmed(trial *t) {
    EXPECT(krill_solver_ready(t->solver));
    EXPECT(finds(t, one_two_three, NULL) && ran(t, "bicgstab", "none"));
}

static krill_status setup_from(const trial *t, int64_t n, matrix_arrays m) {
    return krill_solver_setup(t->solver, n, n, m.rows, m.columns, m.values,
                              options_for(t->s, "maxit=1"));
}

static int64_t rows(void) {
    return tap_small() ? 300 : 30000;
}

/* In a chain, the diagonal entry of a row. */
static entry *diagonal_of(matrix *chain, int64_t row) {
    return &chain->entries[3 * row];
}

static void wrong_base_is_refused(const setting *s) {
    trial *t = incumbent(s);
    setting other = *s;
    other.base = 1 - s->base;
    EXPECT_ERROR(setup_from(t, 3, csr_arrays(&other, small_symmetric())), KRILL_ERROR_INDEX,
                 row_name(s, 0));
    expect_unharmed(t);
}

static void column_out_of_range_names_the_first_row(const setting *s) {
    const int64_t n = rows();
    /* The last would pass for column 1 if it were cut to 32 bits. */
    const int64_t columns[] = {n, -1, INT32_MIN, (INT64_C(1) << 32) + 1};
    trial *t = incumbent(s);
    for (int k = 0; k < COUNT(columns) - (s->column_type == KRILL_INT32); k++) {
        matrix *a = chain_pattern(n);
        diagonal_of(a, n - 1)->column = columns[k];
        t->coo = k % 2;
        EXPECT_ERROR(try_setup(t, a, NULL), KRILL_ERROR_INDEX, row_name(s, n - 1));
        diagonal_of(a, 17)->column = columns[k];
        EXPECT_ERROR(try_setup(t, a, NULL), KRILL_ERROR_INDEX, row_name(s, 17));
    }
    expect_unharmed(t);
}

static void coo_row_out_of_range_is_named(const setting *s) {
    const int64_t bad_rows[] = {40, -2};
    trial *t = incumbent(s);
    t->coo = true;
    for (int k = 0; k < COUNT(bad_rows); k++) {
        matrix *a = chain_pattern(40);
        diagonal_of(a, 5)->row = bad_rows[k];
        EXPECT_ERROR(try_setup(t, a, NULL), KRILL_ERROR_INDEX, row_name(s, bad_rows[k]));
    }
    expect_unharmed(t);
}

/* Row 17 ends before it starts, or far past the arrays, so that row 18 does. */
static void falling_row_starts_name_the_row(const setting *s) {
    trial *t = incumbent(s);
    matrix_arrays m = csr_arrays(s, chain_pattern(40));
    number *starts = load(m.rows);
    const number ends[] = {starts[17] - 1, -1000000, 1000000};
    for (int k = 0; k < COUNT(ends); k++) {
        starts[18] = ends[k];
        m.rows = store(s->matrix_place, s->row_type, 41, starts);
        EXPECT_STATUS(setup_from(t, 40, m), KRILL_ERROR_INDEX);
        EXPECT(mentions(krill_message(), row_name(s, 17)) ||
               (k == 2 && mentions(krill_message(), row_name(s, 18))));
    }
    expect_unharmed(t);
}

static void value_that_is_not_finite_names_the_first_row(const setting *s) {
    const int64_t n = rows();
    const matrix *good = filled(s, chain_pattern(n), HERMITIAN);
    number imaginary_nan = 1;
    ((long double *)&imaginary_nan)[1] = NAN;
    const number values[] = {NAN, -INFINITY, imaginary_nan};
    trial *t = set_up(s, good, NULL);
    for (int k = 0; k < COUNT(values) - !is_complex(s->type); k++) {
        matrix *a = copy_matrix(good, 0);
        diagonal_of(a, n - 1)->value = values[k];
        (diagonal_of(a, 17) - 1)->value = values[k];
        EXPECT_ERROR(try_update(t, a, "maxit=1"), KRILL_ERROR_VALUE, row_name(s, 17));
        EXPECT_ERROR(try_setup(t, a, "maxit=1"), KRILL_ERROR_VALUE, row_name(s, 17));
        trial *shuffled = new_trial(s);
        shuffled->coo = true;
        shuffle_entries(a);
        EXPECT_ERROR(try_setup(shuffled, a, NULL), KRILL_ERROR_VALUE, row_name(s, 17));
        EXPECT(!krill_solver_ready(shuffled->solver));
    }
    EXPECT(converges(t) && ran(t, "cg", "jacobi"));
}

static void duplicates_that_overflow_are_refused(const setting *s) {
    matrix *a = copy_matrix(small_symmetric(), 2);
    for (int k = 0; k < 2; k++)
        add_entry(a, 2, 0, epsilon_of(s->type) == FLT_EPSILON ? FLT_MAX : DBL_MAX);
    EXPECT_ERROR(try_setup(new_trial(s), a, NULL), KRILL_ERROR_VALUE, row_name(s, 2));
}

static void jacobi_refuses_a_zero_diagonal_at_every_call(const setting *s) {
    const matrix *good = dense(2, VECTOR(2, 1, 3, 4));
    matrix *bad = copy_matrix(good, 0);
    bad->entries[3].value = 0;

    trial *t = set_up(s, good, "precond=jacobi");
    EXPECT_ERROR(try_update(t, bad, "maxit=0"), KRILL_ERROR_VALUE, row_name(s, 1));
    EXPECT(finds(t, one_two_three, NULL) && ran(t, "bicgstab", "jacobi"));

    EXPECT_SUCCESS(try_update(t, bad, "precond=none"));
    EXPECT_ERROR(try_configure(t, "maxit=0 precond=jacobi"), KRILL_ERROR_VALUE, row_name(s, 1));
    expect_unharmed(t);
}

static void bad_option_leaves_matrix_and_options_in_force(const setting *s) {
    trial *t = incumbent(s);
    const char *options = "maxit=1 precond=jacobi colour=red";
    EXPECT_ERROR(try_setup(t, small_symmetric(), options), KRILL_ERROR_OPTION, "colour");
    EXPECT_ERROR(try_update(t, small_symmetric(), options), KRILL_ERROR_OPTION, "colour");
    EXPECT_ERROR(try_configure(t, options), KRILL_ERROR_OPTION, "colour");
    expect_unharmed(t);
}

static void setup_checks_sizes(const setting *s) {
    trial *t = incumbent(s);
    const matrix_arrays m = csr_arrays(s, small_symmetric()), c = coo_arrays(s, small_symmetric());
    const char *options = options_for(s, NULL);
    EXPECT_STATUS(setup_from(t, -1, m), KRILL_ERROR_SIZE);
    EXPECT_STATUS(krill_solver_setup(t->solver, 3, 4, m.rows, m.columns, m.values, options),
                  KRILL_ERROR_SIZE);
    EXPECT_STATUS(krill_solver_setup_coo(t->solver, 3, -1, c.rows, c.columns, c.values, options),
                  KRILL_ERROR_SIZE);
    EXPECT_STATUS(krill_solver_setup_coo(t->solver, 3, 8, c.rows, c.columns, c.values, options),
                  KRILL_ERROR_LENGTH);
    EXPECT_STATUS(krill_solver_setup_coo(t->solver, INT64_C(1) << 31, 7, c.rows, c.columns,
                                         c.values, options),
                  KRILL_ERROR_TOO_LARGE);
    expect_unharmed(t);
}

enum { SPOILINGS = 6 };

/* Makes a view unusable in one of several ways, and returns the status that it should get. */
static krill_status spoil(krill_array *array, int way) {
    describe_step(text("spoiled in way %d", way));
    const bool indices = array->type == KRILL_INT32 || array->type == KRILL_INT64;
    switch (way) {
    case 0:
        array->data = NULL;
        return KRILL_ERROR_NULL;
    case 1:
        array->type = indices ? KRILL_REAL32 : KRILL_INT32;
        return KRILL_ERROR_TYPE;
    case 2:
        array->type = 99;
        return KRILL_ERROR_TYPE;
    case 3:
        array->extent[0]--;
        return KRILL_ERROR_LENGTH;
    case 4:
        array->rank = 2;
        array->extent[1] = 2;
        return KRILL_ERROR_LENGTH;
    default:
        array->rank = KRILL_MAX_RANK + 1;
        return KRILL_ERROR_LENGTH;
    }
}

static void setup_and_update_check_their_arrays(const setting *s) {
    trial *t = incumbent(s);
    const matrix_arrays good = csr_arrays(s, small_symmetric());
    for (int way = 0; way < SPOILINGS; way++)
        for (int k = 0; k < 3; k++) {
            matrix_arrays m = good;
            krill_array *const arrays[] = {&m.rows, &m.columns, &m.values};
            const krill_status wanted = spoil(arrays[k], way);
            EXPECT_STATUS(setup_from(t, 3, m), wanted);
            if (arrays[k] == &m.values)
                EXPECT_STATUS(krill_solver_update(t->solver, m.values, NULL), wanted);
        }
    expect_unharmed(t);
}

static void expect_refused_solve(krill_solver *solver, krill_array b, krill_array x,
                                 krill_status wanted) {
    krill_report report;
    memset(&report, 0x55, sizeof report);
    EXPECT_STATUS(krill_solver_solve(solver, b, x, &report), wanted);
    EXPECT(report.reason == KRILL_REASON_ERROR && !report.converged && report.iterations == 0);
    EXPECT(strcmp(report.message, krill_message()) == 0);
    EXPECT(!*report.backend && !*report.method && !*report.precond);
}

static void solve_checks_its_arrays_before_writing(const setting *s) {
    trial *t = set_up(s, small_symmetric(), "guess=zero");
    const krill_array b = store(s->b_place, s->type, 3, VECTOR(1, 1, 1));
    const krill_array x = store(s->x_place, s->type, 3, one_two_three);
    for (int way = 0; way < SPOILINGS; way++)
        for (int k = 0; k < 2; k++) {
            krill_array arrays[] = {b, x};
            const krill_status wanted = spoil(&arrays[k], way);
            expect_refused_solve(t->solver, arrays[0], arrays[1], wanted);
        }
    EXPECT(distance(3, load(x), one_two_three) == 0);
}

static void type_of_setup_binds_later_calls(const setting *s) {
    trial *t = incumbent(s);
    const bool real32 = s->type == KRILL_REAL32;
    const krill_array other = blank_array(real32 ? KRILL_REAL64 : KRILL_REAL32, 7);
    EXPECT_ERROR(krill_solver_update(t->solver, other, NULL), KRILL_ERROR_TYPE, "real32");
    expect_refused_solve(t->solver, other, blank_array(other.type, 3), KRILL_ERROR_TYPE);
    expect_unharmed(t);
}

static void calls_need_a_solver_that_is_set_up(const setting *s) {
    const krill_array b = blank_array(s->type, 3), x = blank_array(s->type, 3);
    krill_solver *const solvers[] = {NULL, new_trial(s)->solver};
    for (int k = 0; k < COUNT(solvers); k++) {
        const krill_status wanted = solvers[k] ? KRILL_ERROR_STATE : KRILL_ERROR_NULL;
        EXPECT(!krill_solver_ready(solvers[k]));
        EXPECT_STATUS(krill_solver_update(solvers[k], b, NULL), wanted);
        EXPECT_STATUS(krill_solver_configure(solvers[k], "maxit=5"), wanted);
        EXPECT_STATUS(krill_solver_solve_many(solvers[k], 1, b, x, NULL), wanted);
        expect_refused_solve(solvers[k], b, x, wanted);
    }
    const matrix_arrays m = csr_arrays(s, small_symmetric());
    EXPECT_STATUS(krill_solver_setup(NULL, 3, 3, m.rows, m.columns, m.values, NULL),
                  KRILL_ERROR_NULL);
    EXPECT_STATUS(krill_solver_setup_coo(NULL, 3, 3, m.rows, m.columns, m.values, NULL),
                  KRILL_ERROR_NULL);
    EXPECT_STATUS(krill_solver_create(NULL), KRILL_ERROR_NULL);
}

static void destroy_is_harmless_twice(const setting *s) {
    trial *t = incumbent(s);
    for (int k = 0; k < 2; k++) {
        EXPECT_SUCCESS(krill_solver_destroy(&t->solver));
        EXPECT(!t->solver);
    }
}

/* Whatever happens to the solver inside it, the one call reports it. */
static void one_call_solve_reports_every_outcome(const setting *s) {
    trial *t = new_trial(s);
    t->a = small_unsymmetric();
    const number *guess = VECTOR(5, 5, 5), *b = multiply(t->a, one_two_three);
    const matrix_arrays m = csr_arrays(s, t->a);
    const struct {
        const char *options;
        krill_status status;
        krill_reason reason;
    } outcomes[] = {{"", KRILL_SUCCESS, KRILL_REASON_CONVERGED},
                    {"maxit=1", KRILL_NOT_CONVERGED, KRILL_REASON_MAX_ITERATIONS},
                    {"method=guess", KRILL_ERROR_OPTION, KRILL_REASON_ERROR}};
    for (int k = 0; k < COUNT(outcomes); k++) {
        t->x = store(s->x_place, s->type, 3, guess);
        EXPECT_STATUS(krill_solve(3, m.rows, m.columns, m.values, store(s->b_place, s->type, 3, b),
                                  t->x, &t->report, options_for(s, outcomes[k].options)),
                      outcomes[k].status);
        EXPECT(t->report.reason == (int32_t)outcomes[k].reason);
        check_report(t, &t->report, b, guess, load(t->x));
    }
    EXPECT(distance(3, load(t->x), guess) == 0);
}

int main(void) {
    static const test tests[] = {
        TEST(wrong_base_is_refused, ALL_SETTINGS),
        TEST(coo_row_out_of_range_is_named, ALL_SETTINGS),
        TEST(column_out_of_range_names_the_first_row, ALL_SETTINGS),
        TEST(value_that_is_not_finite_names_the_first_row, ALL_SETTINGS),
        TEST(falling_row_starts_name_the_row, ALL_SETTINGS),
        TEST(duplicates_that_overflow_are_refused, ALL_SETTINGS),
        TEST(jacobi_refuses_a_zero_diagonal_at_every_call, ALL_SETTINGS),
        TEST(bad_option_leaves_matrix_and_options_in_force, ONE_SETTING),
        TEST(setup_checks_sizes, ONE_SETTING),
        TEST(setup_and_update_check_their_arrays, ALL_SETTINGS),
        TEST(solve_checks_its_arrays_before_writing, ALL_SETTINGS),
        TEST(type_of_setup_binds_later_calls, ALL_SETTINGS),
        TEST(calls_need_a_solver_that_is_set_up, ONE_SETTING),
        TEST(destroy_is_harmless_twice, ONE_SETTING),
        TEST(one_call_solve_reports_every_outcome, ALL_SETTINGS),
    };
    return run_tests(tests, COUNT(tests));
}
