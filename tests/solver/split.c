/* precond=split: its forms against their formulas, the ways to give fields, and their errors. */
#include "tests/support/coupled.h"
#include "tests/support/trial.h"

#include <string.h>

static const char *const EXACT = "field1_precond=ilut field1_drop=0 field1_fill=1e9 "
                                 "field2_precond=ilut field2_drop=0 field2_fill=1e9";

static krill_array integers(const setting *s, int64_t count, const int64_t *values) {
    number *numbers = constant_vector(count, 0);
    for (int64_t k = 0; k < count; k++) numbers[k] = values[k];
    return store(s->b_place, s->column_type, count, numbers);
}

static krill_status give_labels(trial *t, int64_t n, const int64_t *labels) {
    return krill_solver_set_fields(t->solver, n, integers(t->s, n, labels));
}

static krill_status give_schur(trial *t, const matrix *schur) {
    const matrix_arrays arrays = csr_arrays(t->s, schur);
    return krill_solver_set_schur(t->solver, schur->n, arrays.rows, arrays.columns, arrays.values);
}

static int64_t *cyclic_labels(int64_t n, int64_t period, const int64_t *of_node) {
    int64_t *labels = SCRATCH(int64_t, n);
    for (int64_t i = 0; i < n; i++) labels[i] = of_node[i % period];
    return labels;
}

/* The blocks on the diagonal, and those below it if `is_lower`. */
static matrix *blocks_of(const matrix *a, const int64_t *labels, bool is_lower) {
    matrix *part = empty_matrix(a->n, a->count);
    for (const entry *e = a->entries; e < a->entries + a->count; e++)
        if (labels[e->row] == labels[e->column] || (is_lower && labels[e->row] > labels[e->column]))
            add_entry(part, e->row, e->column, e->value);
    return part;
}

static bool is_inverse_of(trial *t, const matrix *m) {
    const number *x = vector_for(t->s, m->n, 1);
    return distance(m->n, applied(t, krill_solver_precondition, multiply(m, x)), x) <=
           256 * epsilon_of(t->s->type) * norm(m->n, x);
}

static void sweeps_invert_their_blocks_and_follow_an_update(const setting *s) {
    const matrix *pattern = mesh_pattern(60);
    const int64_t *labels = cyclic_labels(60, 4, (const int64_t[]){2, 1, 3, 1});
    for (int form = 0; form < 2; form++) {
        trial *t = set_up(
            s, filled(s, pattern, GENERAL),
            text("%s field3_precond=ilut field3_drop=0 fields=2/1/3/1 split=%s reuse=refresh",
                 EXACT, form ? "multiplicative" : "additive"));
        EXPECT(is_inverse_of(t, blocks_of(t->a, labels, form)));
        EXPECT_SUCCESS(try_update(t, with_values(pattern, is_complex(s->type), GENERAL, 9), NULL));
        EXPECT(is_inverse_of(t, blocks_of(t->a, labels, form)));
        EXPECT(finds(t, vector_for(s, 60, 2), NULL) && ran(t, "gmres", "split"));
    }
}

static void ranges_labels_and_interleaving_are_one_thing(const setting *s) {
    const matrix *a = filled(s, mesh_pattern(60), GENERAL);
    trial *ranged = new_trial(s), *labelled = new_trial(s),
          *cyclic = set_up(s, a, "precond=split block=2");
    int64_t *labels = SCRATCH(int64_t, 60);
    for (int64_t i = 0; i < 60; i++) labels[i] = i < 45 ? 1 : 2;
    EXPECT_SUCCESS(
        krill_solver_set_field_sizes(ranged->solver, 2, integers(s, 2, (const int64_t[]){45, 15})));
    EXPECT_SUCCESS(give_labels(labelled, 60, labels));
    EXPECT_SUCCESS(try_setup(ranged, a, "recycle=0"));
    EXPECT_SUCCESS(try_setup(labelled, a, "recycle=0"));
    EXPECT(converges(ranged) && converges(labelled) && same_bits(ranged->x, labelled->x));
    EXPECT(ran(ranged, "gmres", "split") && mentions(ranged->report.message, "fields were given"));
    EXPECT_SUCCESS(give_labels(labelled, 60, cyclic_labels(60, 2, (const int64_t[]){1, 2})));
    EXPECT(converges(cyclic) && converges(labelled) && same_bits(cyclic->x, labelled->x) &&
           !same_bits(cyclic->x, ranged->x));
    EXPECT_SUCCESS(give_labels(labelled, 0, labels));
    EXPECT(converges(labelled) && ran(labelled, "bicgstab", "jacobi"));
}

/* With a diagonal first block the explicit Schur complement is exact, and so is the commutator. */
static void exact_schur_forms_end_in_two_iterations(const setting *s) {
    const matrix *stokes = staggered_stokes(4, 1, 0);
    matrix *a = empty_matrix(stokes->n, stokes->count);
    for (const entry *e = stokes->entries; e < stokes->entries + stokes->count; e++)
        if (e->row == e->column || e->row >= 28 || e->column >= 28)
            add_entry(a, e->row, e->column,
                      e->value * (e->row < 28           ? 1 + e->row % 3
                                  : is_complex(s->type) ? -2 * I
                                                        : -2));
    for (int form = 0; form < 2; form++) {
        trial *t = set_up(s, a, text("%s split=schur %s", EXACT, form ? "schur=lsc" : ""));
        EXPECT(finds(t, vector_for(s, a->n, 1), NULL) && t->report.iterations == 2);
    }
}

static void hermitian_methods_get_a_hermitian_operator(const setting *s) {
    static const char *const options[] = {
        "method=cg block=2 split=additive", "method=cg block=3 split=multiplicative",
        "method=minres split=saddle", "method=minres split=saddle schur=lsc"};
    for (int k = 0; k < COUNT(options); k++) {
        describe_step(options[k]);
        trial *t =
            set_up(s, k < 2 ? filled(s, mesh_pattern(60), HERMITIAN) : staggered_stokes(6, 4, 0),
                   options[k]);
        const int64_t n = t->a->n;
        const number *x = vector_for(s, n, 1), *y = vector_for(s, n, 2);
        const number *mx = applied(t, krill_solver_precondition, x),
                     *my = applied(t, krill_solver_precondition, y);
        EXPECT(cabsl(dot(n, y, mx) - dot(n, my, x)) <=
               8 * epsilon_of(KRILL_REAL32) * norm(n, y) * norm(n, mx));
        EXPECT(creall(dot(n, x, mx)) > 0 && converges(t));
    }
}

/* A matrix of the wrong scale shows that it is used. */
static void a_given_schur_matrix_serves_with_either_sign(const setting *s) {
    const matrix *a = staggered_stokes(8, 100, 0);
    matrix *mass = pressure_mass(8, 100);
    trial *t = new_trial(s);
    EXPECT_SUCCESS(give_schur(t, mass));
    EXPECT_SUCCESS(try_setup(t, a, "reuse=refresh"));
    const number *x = vector_for(s, a->n, 1), *with_plus = applied(t, krill_solver_precondition, x);
    const int64_t last = a->n - 1;
    EXPECT(cabsl(with_plus[last] + x[last]) <= epsilon_of(s->type) && converges(t));
    for (int64_t k = 0; k < mass->count; k++) mass->entries[k].value *= -4;
    EXPECT_SUCCESS(give_schur(t, mass));
    EXPECT_SUCCESS(try_update(t, a, NULL));
    EXPECT(cabsl(4 * applied(t, krill_solver_precondition, x)[last] + x[last]) <=
           epsilon_of(s->type));
    EXPECT(converges(t));
}

static void fields_that_do_not_fit_are_refused(const setting *s) {
    const matrix *a = filled(s, mesh_pattern(12), GENERAL), *saddle = staggered_stokes(3, 1, 0);
    static const struct {
        const char *options, *words;
        krill_status status;
    } cases[] = {
        {"fields=1/1/1/1/2", "do not divide", KRILL_ERROR_SIZE},
        {"fields=1/2 block=3", "but block is 3", KRILL_ERROR_OPTION},
        {"fields=1/3", "field 2 of 3 has no rows", KRILL_ERROR_SIZE},
        {"fields=1/9", "from 1 to 8", KRILL_ERROR_OPTION},
        {"fields=1/1", "two fields or more", KRILL_ERROR_OPTION},
        {"precond=split", "no saddle point", KRILL_ERROR_VALUE},
        {"split=cpr fields=1/1/2", "one unknown of each cell", KRILL_ERROR_OPTION},
        {"fields=1/2 field2_precond=callback", "in the field2 solver", KRILL_ERROR_OPTION}};
    for (int c = 0; c < COUNT(cases); c++)
        EXPECT_ERROR(try_setup(new_trial(s), a, cases[c].options), cases[c].status, cases[c].words);

    trial *t = set_up(s, saddle, "split=schur");
    int64_t *labels = cyclic_labels(saddle->n, 1, (const int64_t[]){1});
    labels[0] = 2;
    EXPECT_ERROR(give_labels(t, saddle->n, labels), KRILL_ERROR_VALUE,
                 text("row %d has a zero", 15 + s->base));
    EXPECT_ERROR(give_labels(t, 5, labels), KRILL_ERROR_SIZE, "given for 5 rows");
    labels[3] = 0;
    EXPECT_ERROR(give_labels(t, saddle->n, labels), KRILL_ERROR_INDEX, "numbered from 1 to 8");
    EXPECT_ERROR(
        krill_solver_set_field_sizes(t->solver, 2, integers(s, 2, (const int64_t[]){30, -6})),
        KRILL_ERROR_SIZE, "size of a field");
    EXPECT_ERROR(give_schur(t, pressure_mass(2, 1)), KRILL_ERROR_SIZE, "field 2 has 9");
    matrix *stray = pressure_mass(3, 1);
    stray->entries[4].column = 9;
    EXPECT_ERROR(give_schur(t, stray), KRILL_ERROR_INDEX, "in the Schur matrix");
    EXPECT(converges(t) && ran(t, "gmres", "split"));
}

/* Blocks in a chain leave no fill to drop. Each has zeros on its diagonal, and gaps in its pattern.
 */
static void block_ilu_is_exact_on_a_chain_of_nodes(const setting *s) {
    enum { NODES = 20 };
    for (int is_hermitian = 0; is_hermitian < 2; is_hermitian++) {
        matrix *a = empty_matrix(3 * (int64_t)NODES, 15 * (int64_t)NODES);
        for (int64_t i = 0; i < a->n; i++) {
            const int64_t first = i - i % 3, other = first + (i + 1) % 3;
            add_entry(a, i, is_hermitian ? i : other, 8 + i % 5);
            if (other + 3 >= a->n) continue;
            add_entry(a, i, other + 3, is_complex(s->type) ? I : 1);
            add_entry(a, other + 3, i, !is_hermitian ? 2 : is_complex(s->type) ? -I : 1);
            add_entry(a, first, i + 3, 0.5L);
            add_entry(a, i + 3, first, 0.5L);
        }
        trial *t = set_up(s, a, "precond=ilu block=3 reuse=refresh");
        EXPECT(is_inverse_of(t, a) && !is_inverse_of(set_up(s, a, "precond=ilu"), a));
        a->entries[0].value *= 2;
        EXPECT_SUCCESS(try_update(t, a, NULL));
        EXPECT(is_inverse_of(t, a));
    }
}

static void block_ilu_outlasts_a_singular_block(const setting *s) {
    matrix *a = dense(4, VECTOR(2, 1, 1, 0, 1, 3, 0, 1, 2, 0, 4, 1, 0, 1, 1, 4));
    trial *t = set_up(s, a, "precond=ilu block=2 method=gmres reuse=refresh");
    a->entries[4].value = 0.5L;
    EXPECT_SUCCESS(try_update(t, a, NULL));
    EXPECT(finds(t, VECTOR(1, 2, 3, 4), NULL));
}

int main(void) {
    static const test tests[] = {
        TEST(sweeps_invert_their_blocks_and_follow_an_update, EVERY_TYPE),
        TEST(ranges_labels_and_interleaving_are_one_thing, ALL_SETTINGS),
        TEST(exact_schur_forms_end_in_two_iterations, DOUBLE_PRECISION),
        TEST(hermitian_methods_get_a_hermitian_operator, DOUBLE_PRECISION),
        TEST(a_given_schur_matrix_serves_with_either_sign, ALL_SETTINGS),
        TEST(fields_that_do_not_fit_are_refused, ALL_SETTINGS),
        TEST(block_ilu_is_exact_on_a_chain_of_nodes, EVERY_TYPE),
        TEST(block_ilu_outlasts_a_singular_block, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
