/* Faces and stencils, whose values come in several arrays. */
#include "tests/support/trial.h"

#include <math.h>

static krill_status try_parts(trial *t, int32_t count, const krill_array *parts) {
    return TRAPPED(krill_solver_update_parts(t->solver, count, parts, NULL));
}

/* A finite-volume system, and the matrix that it stands for. */
typedef struct volumes {
    int64_t faces;
    krill_array owner, neighbour, parts[3];
    matrix *a;
} volumes;

/* Each entry of `faces` joins its row, the owner, to its column. */
static volumes volumes_for(const setting *s, const matrix *faces, bool lower_given, uint64_t seed) {
    const int64_t n = faces->n, count = faces->count;
    const number *upper = vector_for(s, count, seed), *lower = vector_for(s, count, seed + 10);
    number *diagonal = constant_vector(n, 1);
    matrix *a = empty_matrix(n, n + 2 * count);
    for (int64_t f = 0; f < count; f++) {
        const entry *e = &faces->entries[f];
        add_entry(a, e->row, e->column, upper[f]);
        add_entry(a, e->column, e->row, lower_given ? lower[f] : conjl(upper[f]));
        diagonal[e->row] += (long double)(3 + seed);
        diagonal[e->column] += 3;
    }
    for (int64_t i = 0; i < n; i++) add_entry(a, i, i, diagonal[i]);
    const matrix_arrays m = coo_arrays(s, faces);
    return (volumes){count,
                     m.rows,
                     m.columns,
                     {store(s->matrix_place, s->type, n, diagonal),
                      store(s->b_place, s->type, count, upper),
                      lower_given ? store(s->x_place, s->type, count, lower) : krill_no_array()},
                     a};
}

static krill_status try_faces(trial *t, const volumes *v, const char *options) {
    return TRAPPED(krill_solver_setup_faces(t->solver, v->a->n, v->faces, v->owner, v->neighbour,
                                            v->parts[0], v->parts[1], v->parts[2],
                                            options_for(t->s, options)));
}

/* Either cell may own a face, and some pairs of cells share two. */
static matrix *some_faces(void) {
    const matrix *pattern = mesh_pattern(tap_small() ? 30 : 500);
    matrix *faces = empty_matrix(pattern->n, pattern->count);
    for (const entry *e = pattern->entries; e < pattern->entries + pattern->count; e++) {
        const int64_t sum = e->row + e->column;
        if (e->row != e->column && (sum % 7 == 0 || (e->row < e->column) == (sum % 3 != 0)))
            add_entry(faces, e->row, e->column, 0);
    }
    shuffle_entries(faces);
    return faces;
}

static void faces_fill_both_triangles(const setting *s) {
    const matrix *faces = some_faces();
    for (int32_t parts = 2; parts <= 3; parts++) {
        trial *t = new_trial(s);
        for (uint64_t round = 0; round < 2; round++) {
            describe_step(text("%d parts, round %d", parts, (int)round));
            const volumes v = volumes_for(s, faces, parts == 3, round);
            EXPECT_SUCCESS(round ? try_parts(t, parts, v.parts) : try_faces(t, &v, NULL));
            EXPECT(has_elements(t, v.a) && ran(t, parts == 3 ? "bicgstab" : "cg", "jacobi"));
        }
    }
}

static void cells_need_no_faces(const setting *s) {
    trial *t = new_trial(s);
    for (int64_t cells = 0; cells <= 3; cells += 3) {
        const volumes v = volumes_for(s, empty_matrix(cells, 0), true, 0);
        EXPECT_SUCCESS(try_faces(t, &v, NULL));
        EXPECT(has_elements(t, v.a));
    }
}

static void bad_faces_are_refused(const setting *s) {
    matrix *faces = tridiagonal(6, 0, 0, 1);
    const volumes good = volumes_for(s, faces, true, 0);
    trial *t = new_trial(s);
    EXPECT_STATUS(try_parts(t, 3, good.parts), KRILL_ERROR_STATE);
    EXPECT_SUCCESS(try_faces(t, &good, NULL));
    EXPECT_ERROR(try_faces(t, &good, "stored=upper"), KRILL_ERROR_OPTION, "stored");
    EXPECT_STATUS(try_parts(t, 2, good.parts), KRILL_ERROR_SIZE);
    EXPECT_STATUS(try_parts(t, 3, NULL), KRILL_ERROR_NULL);
    EXPECT_STATUS(krill_solver_update(t->solver, good.parts[0], NULL), KRILL_ERROR_SIZE);

    volumes v = volumes_for(s, faces, true, 1);
    v.parts[2].extent[0]--;
    EXPECT_STATUS(try_faces(t, &v, NULL), KRILL_ERROR_LENGTH);
    EXPECT_STATUS(try_parts(t, 3, v.parts), KRILL_ERROR_LENGTH);
    v.parts[2] = blank_array(KRILL_INT32, 5);
    EXPECT_STATUS(try_parts(t, 3, v.parts), KRILL_ERROR_TYPE);
    v.parts[2] = store(s->matrix_place, s->type, 5, VECTOR(0, 0, NAN, 0, 0));
    EXPECT_ERROR(try_parts(t, 3, v.parts), KRILL_ERROR_VALUE, text("row %d", 3 + s->base));

    v = good;
    v.faces = -1;
    EXPECT_STATUS(try_faces(t, &v, NULL), KRILL_ERROR_SIZE);
    v = good;
    faces->entries[2].column = 6;
    v.neighbour = coo_arrays(s, faces).columns;
    EXPECT_ERROR(try_faces(t, &v, NULL), KRILL_ERROR_INDEX, "face");
    EXPECT(mentions(krill_message(), text("entry %d", 2 + s->base)));
    EXPECT(has_elements(t, good.a));
}

typedef struct box {
    int64_t sides[3];
    int32_t points, flags;
} box;

typedef struct stencil {
    krill_array parts[7];
    matrix *a;
} stencil;

/* The cell that a point of the stencil refers to, or -1 if it is outside. */
static int64_t neighbour_of(const box *shape, int64_t cell, int32_t point) {
    if (point == 0) return cell;
    const int64_t *sides = shape->sides;
    int64_t at[3] = {cell % sides[0], cell / sides[0] % sides[1], cell / sides[0] / sides[1]};
    const int32_t axis = (point - 1) / 2;
    const int32_t periodic[] = {KRILL_PERIODIC_X, KRILL_PERIODIC_Y, KRILL_PERIODIC_Z};
    at[axis] += point % 2 ? -1 : 1;
    if (shape->flags & periodic[axis]) at[axis] = (at[axis] + sides[axis]) % sides[axis];
    if (at[axis] < 0 || at[axis] == sides[axis]) return -1;
    return at[0] + sides[0] * (at[1] + sides[1] * at[2]);
}

/* Seed 0 gives a symmetric matrix. Coefficients that point outside are NaNs. */
static stencil stencil_for(const setting *s, const box *shape, uint64_t seed) {
    const int64_t n = shape->sides[0] * shape->sides[1] * shape->sides[2];
    stencil made = {.a = empty_matrix(n, 7 * n)};
    for (int32_t point = 0; point < shape->points; point++) {
        const bool negated = point > 0 && (shape->flags & KRILL_NEIGHBOURS_ON_RIGHT);
        number *values =
            seed ? vector_for(s, n, 7 * seed + (uint64_t)point) : constant_vector(n, -1);
        for (int64_t cell = 0; cell < n; cell++) {
            const int64_t other = neighbour_of(shape, cell, point);
            if (point == 0) values[cell] += 20;
            if (other < 0)
                values[cell] = NAN;
            else
                add_entry(made.a, cell, other, negated ? -values[cell] : values[cell]);
        }
        made.parts[point] = store(point % 3 ? s->matrix_place : s->b_place, s->type, n, values);
    }
    return made;
}

static krill_status try_stencil(trial *t, box shape, const krill_array *parts,
                                const char *options) {
    return TRAPPED(krill_solver_setup_stencil(t->solver, shape.sides[0], shape.sides[1],
                                              shape.sides[2], shape.flags, shape.points, parts,
                                              options_for(t->s, options)));
}

static void check_box(const setting *s, box shape) {
    describe_step(text("%d by %d by %d, %d points, flags %d", (int)shape.sides[0],
                       (int)shape.sides[1], (int)shape.sides[2], shape.points, shape.flags));
    trial *t = new_trial(s);
    stencil made = stencil_for(s, &shape, 0);
    EXPECT_SUCCESS(try_stencil(t, shape, made.parts, NULL));
    EXPECT(has_elements(t, made.a) && ran(t, "cg", "jacobi"));
    made = stencil_for(s, &shape, 1);
    made.parts[1] = as_table(made.parts[1], shape.sides[0], shape.sides[1] * shape.sides[2]);
    EXPECT_SUCCESS(try_parts(t, shape.points, made.parts));
    EXPECT(has_elements(t, made.a));
}

static void stencils_follow_every_flag(const setting *s) {
    for (int32_t flags = 0; flags < 16; flags += tap_small() ? 13 : 1) {
        check_box(s, (box){{5, 3, 4}, 7, flags});
        if (!(flags & KRILL_PERIODIC_Z)) check_box(s, (box){{4, 7, 1}, 5, flags});
    }
    if (!tap_small()) check_box(s, (box){{17, 9, 11}, 7, KRILL_PERIODIC_Y});
}

/* Around a side of 1 a cell is its own neighbour, and around a side of 2 both are the same. */
static void thin_boxes_sum_what_coincides(const setting *s) {
    const int32_t plane = KRILL_PERIODIC_X | KRILL_PERIODIC_Y, all = plane | KRILL_PERIODIC_Z;
    const box shapes[] = {{{1, 2, 3}, 7, all | KRILL_NEIGHBOURS_ON_RIGHT},
                          {{2, 1, 1}, 5, plane},
                          {{3, 1, 2}, 7, all},
                          {{2, 3, 1}, 7, all},
                          {{2, 2, 2}, 7, all},
                          {{1, 1, 1}, 7, all},
                          {{1, 2, 3}, 7, 0},
                          {{1, 1, 1}, 5, 0},
                          {{3, 0, 2}, 7, all}};
    for (int k = 0; k < (tap_small() ? 2 : COUNT(shapes)); k++) check_box(s, shapes[k]);
}

static void bad_stencils_are_refused(const setting *s) {
    const box shape = {{3, 2, 2}, 7, 0};
    const stencil good = stencil_for(s, &shape, 1);
    const krill_array *parts = good.parts;
    const int64_t huge = INT64_C(1) << 32;
    trial *t = new_trial(s);
    EXPECT_SUCCESS(try_stencil(t, shape, parts, NULL));
    EXPECT_ERROR(try_stencil(t, shape, parts, "stored=lower"), KRILL_ERROR_OPTION, "stored");
    EXPECT_STATUS(try_stencil(t, shape, NULL, NULL), KRILL_ERROR_NULL);
    EXPECT_STATUS(try_stencil(t, (box){{3, -2, -2}, 7, 0}, parts, NULL), KRILL_ERROR_SIZE);
    EXPECT_STATUS(try_stencil(t, (box){{3, 2, 2}, 6, 0}, parts, NULL), KRILL_ERROR_SIZE);
    EXPECT_STATUS(try_stencil(t, (box){{3, 2, 2}, 5, 0}, parts, NULL), KRILL_ERROR_SIZE);
    EXPECT_STATUS(try_stencil(t, (box){{3, 2, 2}, 7, 16}, parts, NULL), KRILL_ERROR_OPTION);
    EXPECT_STATUS(try_stencil(t, (box){{3, 2, 3}, 7, 0}, parts, NULL), KRILL_ERROR_LENGTH);
    EXPECT_STATUS(try_stencil(t, (box){{huge, huge, 1}, 7, 0}, parts, NULL), KRILL_ERROR_TOO_LARGE);
    EXPECT_STATUS(try_parts(t, 5, parts), KRILL_ERROR_SIZE);

    /* Wrapping around brings a NaN into the matrix. */
    EXPECT_ERROR(try_stencil(t, (box){{3, 2, 2}, 7, KRILL_PERIODIC_X}, parts, NULL),
                 KRILL_ERROR_VALUE, text("row %d", s->base));
    EXPECT(has_elements(t, good.a));
}

static void csr_values_are_one_part(const setting *s) {
    trial *t = set_up(s, small_symmetric(), NULL);
    const krill_array values = csr_arrays(s, small_unsymmetric()).values;
    EXPECT_SUCCESS(try_parts(t, 1, &values));
    EXPECT(has_elements(t, small_unsymmetric()));
}

int main(void) {
    static const test tests[] = {
        TEST(stencils_follow_every_flag, ALL_SETTINGS),
        TEST(cells_need_no_faces, ALL_SETTINGS),
        TEST(faces_fill_both_triangles, ALL_SETTINGS),
        TEST(thin_boxes_sum_what_coincides, ALL_SETTINGS),
        TEST(bad_faces_are_refused, ALL_SETTINGS),
        TEST(bad_stencils_are_refused, ALL_SETTINGS),
        TEST(csr_values_are_one_part, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
