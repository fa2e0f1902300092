/* Array views: sections, components and spare room, for every array of every call. */
#include "tests/support/trial.h"

#include <math.h>
#include <string.h>

enum { ROWS = 24, ANY = KRILL_UNKNOWN_EXTENT, FILLER = 0xff /* a NaN, or the index -1 */ };

/* A section of an array of cells. Each cell has an element, then `padding` bytes. */
typedef struct section {
    const char *name;
    int32_t rank;
    int64_t extent[KRILL_MAX_RANK], step[KRILL_MAX_RANK], first, cells, padding;
} section;

/* The section as a view, and the whole array behind it as 32-bit words. */
typedef struct embedded {
    krill_array view, whole;
} embedded;

static int64_t cell_of(const section *part, int64_t element) {
    int64_t cell = part->first;
    for (int32_t d = 0; d < part->rank - 1; d++) {
        cell += element % part->extent[d] * part->step[d];
        element /= part->extent[d];
    }
    return cell + element * part->step[part->rank - 1];
}

static embedded embed(place where, krill_array plain, const section *part) {
    const krill_array source = copied_to(HOST, plain);
    const int64_t size = krill_type_size(plain.type), cell_size = size + part->padding;
    const krill_array image = blank_array(KRILL_INT32, part->cells * cell_size / 4);
    memset(image.data, FILLER, (size_t)(part->cells * cell_size));
    for (int64_t k = 0; k < plain.extent[0]; k++)
        memcpy((char *)image.data + cell_of(part, k) * cell_size, (char *)source.data + k * size,
               (size_t)size);
    embedded result = {.whole = copied_to(where, image)};
    result.view = (krill_array){.data = (char *)result.whole.data + part->first * cell_size,
                                .type = plain.type,
                                .rank = part->rank};
    for (int32_t d = 0; d < part->rank; d++) {
        result.view.extent[d] = part->extent[d];
        result.view.stride[d] = part->step[d] * cell_size;
    }
    return result;
}

/* Whether the section holds `plain`, and all around it is untouched. */
static bool section_holds(embedded actual, krill_array plain, const section *part) {
    return same_bits(actual.whole, embed(HOST, plain, part).whole);
}

static const section vector_sections[] = {
    {"every other", 1, {ROWS}, {2}, 0, 47, 0},
    {"reversed", 1, {ROWS}, {-1}, 23, 24, 0},
    {"a component", 1, {ROWS}, {1}, 0, 24, 8},
    {"inside ghost cells, rank 3", 3, {2, 3, 4}, {1, 4, 20}, 25, 120, 0},
    {"longer than needed", 1, {30}, {1}, 1, 31, 0},
    {"transposed", 2, {4, 6}, {6, 1}, 0, 24, 0},
    {"assumed size, rank 2", 2, {4, ANY}, {1, 5}, 0, 29, 0},
    {"assumed size", 1, {ANY}, {1}, 0, 24, 0},
    {"whole, rank 2", 2, {4, 6}, {1, 4}, 0, 24, 0},
    {"one row of rank 2", 2, {1, ROWS}, {1, 3}, 1, 72, 0},
    {"partly reversed, rank 4", 4, {2, 2, 3, 2}, {1, -3, 6, -20}, 23, 40, 0},
};

static void b_and_x_may_be_sections(const setting *s) {
    trial *t = set_up(s, filled(s, mesh_pattern(ROWS), GENERAL), NULL);
    const number *b = vector_for(s, ROWS, 1), *guess = vector_for(s, ROWS, 2);
    EXPECT(solve(t, b, guess) == KRILL_REASON_CONVERGED);
    const krill_array plain_b = store(HOST, s->type, ROWS, b);
    const int count = COUNT(vector_sections);
    for (int k = 0; k < count; k += tap_small() ? 2 : 1) {
        const section *b_part = &vector_sections[(k + 1) % count], *x_part = &vector_sections[k];
        describe_step(text("b %s; x %s", b_part->name, x_part->name));
        const embedded given_b = embed(s->b_place, plain_b, b_part);
        const embedded x = embed(s->x_place, store(HOST, s->type, ROWS, guess), x_part);
        EXPECT_SUCCESS(krill_solver_solve(t->solver, given_b.view, x.view, NULL));
        EXPECT(section_holds(given_b, plain_b, b_part) && section_holds(x, t->x, x_part));
    }
}

enum { REVERSED_COMPONENT, SPARE_ROOM, ASSUMED_SIZE, LINE_KINDS };

static krill_array as_line(const setting *s, krill_array plain, int kind) {
    const int64_t n = plain.extent[0];
    const section lines[LINE_KINDS] = {
        [REVERSED_COMPONENT] = {"", 1, {n}, {-1}, n - 1, n, 8},
        [SPARE_ROOM] = {"", 1, {n + 5}, {1}, 0, n + 5, 0},
        [ASSUMED_SIZE] = {"", 1, {ANY}, {1}, 0, n, 0},
    };
    return embed(s->matrix_place, plain, &lines[kind]).view;
}

static void check_matrix_sections(const setting *s, bool coo) {
    const matrix *pattern = mesh_pattern(ROWS);
    matrix_arrays (*const arrays_of)(const setting *, const matrix *) =
        coo ? coo_arrays : csr_arrays;
    for (int kind = 0; kind < LINE_KINDS; kind++) {
        describe_step(text("kind %d", kind));
        trial *t = new_trial(s);
        t->a = filled(s, pattern, HERMITIAN);
        const matrix_arrays m = arrays_of(s, t->a);
        EXPECT_SUCCESS((coo ? krill_solver_setup_coo : krill_solver_setup)(
            t->solver, ROWS, coo ? pattern->count : ROWS, as_line(s, m.rows, kind),
            as_line(s, m.columns, kind), as_line(s, m.values, kind), options_for(s, NULL)));
        if (!tap_small()) EXPECT(converges(t));
        t->a = filled(s, pattern, GENERAL);
        EXPECT_SUCCESS(
            krill_solver_update(t->solver, as_line(s, arrays_of(s, t->a).values, kind), NULL));
        EXPECT(converges(t));
    }
}

static void csr_arrays_may_be_sections(const setting *s) {
    check_matrix_sections(s, false);
}

static void coo_arrays_may_be_sections(const setting *s) {
    check_matrix_sections(s, true);
}

static void one_array_may_be_both_b_and_x(const setting *s) {
    const char *const guesses[] = {"guess=x", "guess=zero"};
    for (int k = 0; k < COUNT(guesses); k++) {
        trial *t = set_up(s, small_unsymmetric(), guesses[k]);
        t->x = store(s->x_place, s->type, 3, multiply(t->a, one_two_three));
        EXPECT_SUCCESS(krill_solver_solve(t->solver, t->x, t->x, NULL));
        EXPECT(x_is_near(t, one_two_three, 10));
    }
}

static void scalars_serve_a_system_of_one_row(const setting *s) {
    trial *t = set_up(s, dense(1, VECTOR(4)), NULL);
    t->x = store(s->x_place, s->type, 1, VECTOR(0));
    const krill_array b = store(s->b_place, s->type, 1, VECTOR(3));
    EXPECT_SUCCESS(krill_solver_solve(t->solver, (krill_array){.data = b.data, .type = s->type},
                                      (krill_array){.data = t->x.data, .type = s->type}, NULL));
    EXPECT(x_is_near(t, VECTOR(0.75), 1));
}

enum { SYSTEMS = 3, ELEMENTS = SYSTEMS * ROWS };

static const section padded_columns = {"", 2, {ROWS, SYSTEMS}, {1, 27}, 1, 81, 0};
static const section interleaved_fields = {"", 3, {4, 6, SYSTEMS}, {3, 12, 1}, 0, ELEMENTS, 0};

static void solve_many_matches_single_solves(const setting *s) {
    trial *t = set_up(s, filled(s, mesh_pattern(ROWS), HERMITIAN), NULL);
    const number *b = vector_for(s, ELEMENTS, 1), *guess = vector_for(s, ELEMENTS, 2);
    const embedded given_b = embed(s->b_place, store(HOST, s->type, ELEMENTS, b), &padded_columns);
    const embedded x =
        embed(s->x_place, store(HOST, s->type, ELEMENTS, guess), &interleaved_fields);
    krill_report reports[SYSTEMS];
    EXPECT_SUCCESS(krill_solver_solve_many(t->solver, SYSTEMS, given_b.view, x.view, reports));

    number singles[ELEMENTS];
    for (int64_t k = 0; k < SYSTEMS; k++) {
        solve(t, b + k * ROWS, guess + k * ROWS);
        memcpy(singles + k * ROWS, load(t->x), ROWS * sizeof(number));
        check_report(t, &reports[k], b + k * ROWS, guess + k * ROWS, singles + k * ROWS);
        EXPECT(reports[k].converged && reports[k].iterations == t->report.iterations);
    }
    EXPECT(section_holds(x, store(HOST, s->type, ELEMENTS, singles), &interleaved_fields));
}

static krill_array as_columns(krill_array plain, int64_t rows, int64_t count) {
    const int64_t size = krill_type_size(plain.type);
    return (krill_array){plain.data, plain.type, 2, {rows, count}, {size, rows * size}};
}

/* With one iteration allowed, only the last system, whose b is an eigenvector, can converge. */
static void solve_many_goes_on_and_reports_the_first_failure(const setting *s) {
    trial *t = set_up(s, small_symmetric(), "maxit=1");
    const number *b = VECTOR(0, NAN, 0, 0, 0, 4, 2, 0, -2);
    const krill_array given_b = as_columns(store(s->b_place, s->type, 9, b), 3, SYSTEMS);
    krill_report reports[SYSTEMS];
    for (int k = 0; k < 2; k++) {
        const krill_array x = copied_to(s->x_place, blank_array(s->type, 9));
        EXPECT_STATUS(krill_solver_solve_many(t->solver, SYSTEMS, given_b,
                                              as_columns(x, 3, SYSTEMS), k == 0 ? reports : NULL),
                      KRILL_NOT_CONVERGED);
        EXPECT(mentions(krill_message(), reports[0].message));
        check_report(t, &reports[2], b + 6, constant_vector(3, 0), load(x) + 6);
    }
    EXPECT(reports[0].reason == KRILL_REASON_NON_FINITE);
    EXPECT(reports[1].reason == KRILL_REASON_MAX_ITERATIONS && reports[2].converged);
}

static void solve_many_checks_the_shapes(const setting *s) {
    krill_solver *solver = set_up(s, small_symmetric(), NULL)->solver;
    const krill_array b = store(s->b_place, s->type, 6, constant_vector(6, 1));
    const krill_array x = copied_to(s->x_place, blank_array(s->type, 6));
    const krill_array two_b = as_columns(b, 3, 2), two_x = as_columns(x, 3, 2);
    krill_report reports[3];
    EXPECT_STATUS(krill_solver_solve_many(solver, 3, two_b, two_x, reports), KRILL_ERROR_LENGTH);
    for (int k = 0; k < COUNT(reports); k++)
        EXPECT(reports[k].reason == KRILL_REASON_ERROR && !reports[k].converged);
    EXPECT_STATUS(krill_solver_solve_many(solver, 2, b, x, NULL), KRILL_ERROR_LENGTH);
    EXPECT_STATUS(krill_solver_solve_many(solver, 2, two_b, as_columns(x, 2, 2), NULL),
                  KRILL_ERROR_LENGTH);
    EXPECT_STATUS(krill_solver_solve_many(solver, -1, two_b, two_x, NULL), KRILL_ERROR_SIZE);
    EXPECT_STATUS(krill_solver_solve(solver, two_b, two_x, NULL), KRILL_ERROR_LENGTH);
    EXPECT_SUCCESS(
        krill_solver_solve_many(solver, 0, as_columns(b, 3, 0), as_columns(x, 3, 0), NULL));
    EXPECT(norm(6, load(x)) == 0);
}

static void copy_moves_between_sections(const setting *s) {
    krill_context *context = NULL;
    EXPECT_SUCCESS(krill_context_create(&context, text("backend=%s", s->backend)));
    const int count = COUNT(vector_sections);
    for (int k = 0; k < count; k++) {
        const section *from = &vector_sections[k], *to = &vector_sections[(k + 3) % count];
        describe_step(text("from %s; to %s", from->name, to->name));
        const int32_t type = k % 2 ? s->type : s->row_type;
        const krill_array plain = store(HOST, type, ROWS, scaled(ROWS, vector_for(s, ROWS, 1), 16));
        const embedded target = embed(s->x_place, blank_array(type, ROWS), to);
        EXPECT_SUCCESS(krill_copy(context, ROWS, embed(s->b_place, plain, from).view, target.view));
        EXPECT(section_holds(target, plain, to));
    }
    krill_context_destroy(&context);
}

int main(void) {
    static const test tests[] = {
        TEST(b_and_x_may_be_sections, ALL_SETTINGS),
        TEST(scalars_serve_a_system_of_one_row, ALL_SETTINGS),
        TEST(coo_arrays_may_be_sections, ALL_SETTINGS),
        TEST(csr_arrays_may_be_sections, ALL_SETTINGS),
        TEST(solve_many_checks_the_shapes, ALL_SETTINGS),
        TEST(solve_many_goes_on_and_reports_the_first_failure, ALL_SETTINGS),
        TEST(solve_many_matches_single_solves, ALL_SETTINGS),
        TEST(one_array_may_be_both_b_and_x, ALL_SETTINGS),
        TEST(copy_moves_between_sections, EVERY_TYPE),
    };
    return run_tests(tests, COUNT(tests));
}
