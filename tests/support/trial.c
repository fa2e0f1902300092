#include "tests/support/trial.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const pairings[PAIRINGS] = {"method=cg precond=none", "method=cg precond=jacobi",
                                        "method=bicgstab precond=none",
                                        "method=bicgstab precond=jacobi"};

int next_pairing(int pairing) {
    return pairing + (tap_small() ? PAIRINGS - 1 : 1);
}

bool on_gpu(const setting *s) {
    return strcmp(s->backend, "gpu") == 0;
}

bool has_direct(void) {
    const char *folder = getenv("KRILL_DIRECT_FOLDER");
    return folder && access(text("%s/krill-direct-real", folder), X_OK) == 0;
}

bool needs_direct(void) {
    if (has_direct()) return true;
    EXPECT(!getenv("KRILL_TEST_REQUIRE_DIRECT"));
    skip_test("no direct solver");
    return false;
}

krill_status after_traps(krill_status status) {
    EXPECT(traps_off());
    return status;
}

/* Entry k of the matrix goes to position[k]. */
static matrix_arrays arrange(const setting *s, const matrix *a, const int64_t *position) {
    number *columns = SCRATCH(number, a->count), *values = SCRATCH(number, a->count);
    for (int64_t k = 0; k < a->count; k++) {
        columns[position[k]] = (long double)(a->entries[k].column + s->base);
        values[position[k]] = a->entries[k].value;
    }
    return (matrix_arrays){.columns = store(s->matrix_place, s->column_type, a->count, columns),
                           .values = store(s->matrix_place, s->type, a->count, values)};
}

matrix_arrays csr_arrays(const setting *s, const matrix *a) {
    int64_t *next = SCRATCH(int64_t, a->n + 1), *position = SCRATCH(int64_t, a->count);
    number *starts = SCRATCH(number, a->n + 1);
    for (int64_t k = 0; k < a->count; k++) next[a->entries[k].row + 1]++;
    for (int64_t row = 0; row < a->n; row++) next[row + 1] += next[row];
    for (int64_t row = 0; row <= a->n; row++) starts[row] = (long double)(next[row] + s->base);
    for (int64_t k = 0; k < a->count; k++) position[k] = next[a->entries[k].row]++;
    matrix_arrays arrays = arrange(s, a, position);
    arrays.rows = store(s->matrix_place, s->row_type, a->n + 1, starts);
    return arrays;
}

matrix_arrays coo_arrays(const setting *s, const matrix *a) {
    int64_t *position = SCRATCH(int64_t, a->count);
    number *rows = SCRATCH(number, a->count);
    for (int64_t k = 0; k < a->count; k++) {
        position[k] = k;
        rows[k] = (long double)(a->entries[k].row + s->base);
    }
    matrix_arrays arrays = arrange(s, a, position);
    arrays.rows = store(s->matrix_place, s->row_type, a->count, rows);
    return arrays;
}

const char *options_for(const setting *s, const char *options) {
    return text("backend=%s base=%d %s", s->backend, s->base, options ? options : "");
}

static void use_default_tolerances(trial *t) {
    t->rtol = epsilon_of(t->s->type) == DBL_EPSILON ? 1e-8 : 1e-5;
    t->atol = 0;
    t->norm = KRILL_NORM_2;
    t->relative_to_r0 = t->takes_either = false;
}

static void note_tolerances(trial *t, const char *options) {
    if (!options) return;
    const char *rtol = strstr(options, "rtol="), *atol = strstr(options, "atol=");
    if (rtol) t->rtol = strtod(rtol + strlen("rtol="), NULL);
    if (atol) t->atol = strtod(atol + strlen("atol="), NULL);
    if (mentions(options, "norm=1")) t->norm = KRILL_NORM_1;
    if (mentions(options, "norm=2")) t->norm = KRILL_NORM_2;
    if (mentions(options, "norm=max")) t->norm = KRILL_NORM_MAX;
    if (mentions(options, "require=")) t->takes_either = mentions(options, "require=either");
    if (mentions(options, "relative_to=")) t->relative_to_r0 = mentions(options, "relative_to=r0");
}

void note_matrix(trial *t, const matrix *a) {
    matrix *held = copy_matrix(a, 0);
    for (entry *e = held->entries; e < held->entries + held->count; e++)
        e->value = rounded(t->s->type, e->value);
    t->a = held;
}

static void destroy_solver(void *t) {
    krill_solver_destroy(&((trial *)t)->solver);
}

trial *new_trial(const setting *s) {
    trial *t = scratch_with(1, sizeof *t, destroy_solver);
    t->s = s;
    use_default_tolerances(t);
    if (krill_solver_create(&t->solver) != KRILL_SUCCESS) tap_bail("%s", krill_message());
    return t;
}

static matrix_arrays arrays_for(const trial *t, const matrix *a) {
    return t->coo ? coo_arrays(t->s, a) : csr_arrays(t->s, a);
}

krill_status try_setup(trial *t, const matrix *a, const char *options) {
    const matrix_arrays m = arrays_for(t, a);
    const matrix_arrays before = {copied_to(HOST, m.rows), copied_to(HOST, m.columns),
                                  copied_to(HOST, m.values)};
    const char *all = options_for(t->s, options);
    traps_on();
    const krill_status status =
        t->coo ? krill_solver_setup_coo(t->solver, a->n, a->count, m.rows, m.columns, m.values, all)
               : krill_solver_setup(t->solver, a->n, a->n, m.rows, m.columns, m.values, all);
    EXPECT(traps_off());
    EXPECT(same_bits(m.rows, before.rows) && same_bits(m.columns, before.columns) &&
           same_bits(m.values, before.values));
    if (status != KRILL_SUCCESS) return status;
    note_matrix(t, a);
    use_default_tolerances(t);
    note_tolerances(t, options);
    return status;
}

krill_status try_update(trial *t, const matrix *a, const char *options) {
    const krill_array values = arrays_for(t, a).values, before = copied_to(HOST, values);
    const krill_status status = TRAPPED(krill_solver_update(t->solver, values, options));
    EXPECT(same_bits(values, before));
    if (status != KRILL_SUCCESS) return status;
    note_matrix(t, a);
    note_tolerances(t, options);
    return status;
}

krill_status try_configure(trial *t, const char *options) {
    const krill_status status = TRAPPED(krill_solver_configure(t->solver, options));
    if (status == KRILL_SUCCESS) note_tolerances(t, options);
    return status;
}

static trial *set_up_as(bool coo, const setting *s, const matrix *a, const char *options) {
    trial *t = new_trial(s);
    t->coo = coo;
    /* After a failure the test goes on, so the trial needs its matrix anyway. */
    if (!EXPECT_SUCCESS(try_setup(t, a, options))) note_matrix(t, a);
    return t;
}

trial *set_up(const setting *s, const matrix *a, const char *options) {
    return set_up_as(false, s, a, options);
}

trial *set_up_coo(const setting *s, const matrix *a, const char *options) {
    return set_up_as(true, s, a, options);
}

static number *without_null_part(const trial *t, const number *x) {
    return without_span(t->a->n, x, t->null_count, t->null_vectors);
}

/* Checks that `reported` is |b - Ax| / |b|, to rounding, with b's null part gone. Returns the least
 * that the library could honestly have found |b - Ax| to be. */
static long double check_residual(const trial *t, double reported, const number *given_b,
                                  const number *x) {
    const int64_t n = t->a->n;
    const number *b = without_null_part(t, given_b);
    const long double epsilon = epsilon_of(t->s->type), root = sqrtl((long double)n);
    const long double b_norm = norm_of_kind(t->norm, n, b);
    const long double residual = norm_of_kind(t->norm, n, combined(n, b, -1, multiply(t->a, x)));
    const long double noise = residual_noise(t->a, given_b, x, epsilon) *
                                  (t->norm == KRILL_NORM_1 ? root : 1) * (1 + t->null_count) +
                              4 * epsilon * root * residual;
    if (!EXPECT(fabsl(reported * b_norm - residual) <= noise))
        tap_note("    reported %g, recomputed %Lg", reported, residual / b_norm);
    return residual - noise;
}

/* Returns whether more than rounding is left of b. */
static bool check_null_parts(const trial *t, const krill_report *report, const number *b,
                             const number *x) {
    const int64_t n = t->a->n;
    const long double slack = 16 * epsilon_of(t->s->type);
    const number *left = without_null_part(t, b);
    EXPECT(fabsl(report->removed - distance(n, b, left) / norm(n, b)) <=
           slack * sqrtl((long double)n));
    EXPECT(distance(n, x, without_null_part(t, x)) <= slack * norm(n, x));
    return norm(n, left) > slack * norm(n, b);
}

/* The fields that point at what is wrong. */
static void check_details(const trial *t, const krill_report *report, const number *b,
                          const number *guess, const number *x) {
    const int64_t n = t->a->n, row = report->largest_residual_row - t->s->base;
    const long double epsilon = epsilon_of(t->s->type);
    EXPECT(report->converged == (report->unmet[0] == '\0'));
    EXPECT(report->iterations > 0 ||
           (report->largest_change == 0 && report->largest_change_row < t->s->base));
    EXPECT(report->largest_change_row < n + t->s->base);
    EXPECT(fabsl((long double)report->absolute_residual * report->initial_residual -
                 (long double)report->initial_absolute_residual * report->residual) <=
           1e-12L * report->absolute_residual * report->initial_residual);
    if (t->null_count > 0) return;
    EXPECT(!report->unchanged || norm(n, x) == 0 || distance(n, x, guess) == 0);
    const number *r = combined(n, b, -1, multiply(t->a, x));
    const long double largest = norm_of_kind(KRILL_NORM_MAX, n, r);
    const long double noise = residual_noise(t->a, b, x, epsilon) + 4 * epsilon * largest;
    EXPECT(fabsl(report->largest_residual - largest) <= noise);
    if (EXPECT(row < n && (row >= 0) == (report->largest_residual > 0)) && row >= 0)
        EXPECT(cabsl(r[row]) >= (1 - 1e-5L) * largest - 2 * noise);
    EXPECT(report->converged ||
           report->absolute_residual <= report->initial_absolute_residual + noise * n);
}

void check_report(const trial *t, const krill_report *report, const number *b, const number *guess,
                  const number *x) {
    const int64_t n = t->a->n;
    const bool converged = report->reason == KRILL_REASON_CONVERGED;
    EXPECT(report->converged == converged);
    EXPECT(converged || *report->message);
    if (report->reason == KRILL_REASON_ERROR) return;
    EXPECT(all_finite(n, x));
    if (report->reason == KRILL_REASON_NON_FINITE) return;
    EXPECT(strcmp(report->backend, t->s->backend) == 0);
    EXPECT(report->iterations >= 0 && report->setup_seconds >= 0);
    EXPECT(report->transfer_seconds >= 0 && report->transfer_seconds <= report->solve_seconds);
    if (norm(n, b) == 0) {
        EXPECT(converged && report->iterations == 0 && report->removed == 0);
        EXPECT((report->unchanged && report->at_floor) ||
               (norm(n, x) == 0 && report->residual == 0 && report->initial_residual == 0));
        return;
    }
    if (!check_null_parts(t, report, b, x)) return;
    if (all_finite(n, guess)) check_residual(t, report->initial_residual, b, guess);
    const long double b_norm = norm_of_kind(t->norm, n, without_null_part(t, b));
    const long double reference = b_norm * (t->relative_to_r0 ? report->initial_residual : 1);
    const long double residual = check_residual(t, report->residual, b, x);
    const long double target = fmaxl(t->rtol * reference, t->atol);
    check_details(t, report, b, guess, x);
    if (!converged || t->takes_either) return;
    /* Only a solve that says so may end at the floor, where the residual is all rounding. */
    if (mentions(report->message, "rounding floor")) {
        EXPECT(report->at_floor &&
               residual <= fmaxl(target, 4 * residual_noise(t->a, b, x, epsilon_of(t->s->type))));
        return;
    }
    EXPECT(residual <= target);
    EXPECT(report->residual * b_norm <= target * (1 + 4 * epsilon_of(t->s->type)));
}

/* A null operation stands for the plain call. */
static krill_reason solve_as(trial *t, const int32_t *operation, const number *b,
                             const number *guess) {
    const setting *s = t->s;
    const int64_t n = t->a->n;
    const krill_array given_b = store(s->b_place, s->type, n, b), before = copied_to(HOST, given_b);
    t->x = store(s->x_place, s->type, n, guess ? guess : constant_vector(n, 0));
    const number *given_guess = load(t->x);
    memset(&t->report, 0x55, sizeof t->report);
    const krill_status status = TRAPPED(
        operation ? krill_solver_solve_transposed(t->solver, *operation, given_b, t->x, &t->report)
                  : krill_solver_solve(t->solver, given_b, t->x, &t->report));
    EXPECT(same_bits(given_b, before));
    EXPECT_STATUS(status, t->report.converged ? KRILL_SUCCESS : KRILL_NOT_CONVERGED);
    EXPECT(status == KRILL_SUCCESS || strcmp(t->report.message, krill_message()) == 0);
    trial solved = *t;
    if (operation) solved.a = operated_on(t->a, *operation);
    check_report(&solved, &t->report, load(before), given_guess, load(t->x));
    return (krill_reason)t->report.reason;
}

krill_reason solve(trial *t, const number *b, const number *guess) {
    return solve_as(t, NULL, b, guess);
}

krill_reason solve_transposed(trial *t, int32_t operation, const number *b, const number *guess) {
    return solve_as(t, &operation, b, guess);
}

number *applied(trial *t, krill_status (*call)(krill_solver *, krill_array, krill_array),
                const number *x) {
    const setting *s = t->s;
    const int64_t n = t->a->n;
    const krill_array from = store(s->b_place, s->type, n, x), before = copied_to(HOST, from);
    const krill_array to = store(s->x_place, s->type, n, constant_vector(n, NAN));
    EXPECT_SUCCESS(TRAPPED(call(t->solver, from, to)));
    EXPECT(same_bits(from, before));
    return load(to);
}

bool has_elements(trial *t, const matrix *a) {
    note_matrix(t, a);
    const number *x = vector_for(t->s, a->n, 9), *y = multiply(t->a, x);
    return EXPECT(distance(a->n, applied(t, krill_solver_multiply, x), y) <=
                  residual_noise(t->a, y, x, epsilon_of(t->s->type))) &&
           converges(t);
}

bool x_is_near(const trial *t, const number *wanted, double condition) {
    const int64_t n = t->a->n;
    const long double tolerance = condition * (t->rtol + epsilon_of(t->s->type));
    return distance(n, load(t->x), wanted) <= tolerance * norm(n, wanted);
}

bool finds(trial *t, const number *wanted, const number *guess) {
    return solve(t, multiply(t->a, wanted), guess) == KRILL_REASON_CONVERGED &&
           x_is_near(t, wanted, 100);
}

bool converges(trial *t) {
    return solve(t, vector_for(t->s, t->a->n, 0), NULL) == KRILL_REASON_CONVERGED;
}

bool ran(const trial *t, const char *method, const char *precond) {
    return strcmp(t->report.method, method) == 0 && strcmp(t->report.precond, precond) == 0;
}

matrix *filled(const setting *s, const matrix *pattern, symmetry kind) {
    return with_values(pattern, is_complex(s->type), kind, 0);
}

number *vector_for(const setting *s, int64_t n, uint64_t seed) {
    return hashed_vector(n, is_complex(s->type), seed);
}
