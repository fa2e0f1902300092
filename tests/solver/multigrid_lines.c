/* Multigrid on anisotropic matrices: along lines, and across the grid. */
#include "tests/solver/multigrid.h"

#include "tests/support/capture.h"

static slab sheet(double aspect) {
    const int64_t side = tap_small() ? 5 : 14;
    return (slab){.width = side, .depth = side, .layers = 11, .aspect = aspect};
}

static bool logs(const setting *s, const matrix *a, const char *options, const char *words) {
    capture_begin();
    amg_for(s, a, text("log=summary %s", options));
    return mentions(capture_end(), words);
}

static bool has_lines(const setting *s, const matrix *a, const char *options) {
    return logs(s, a, options, "along lines");
}

/* The residual says little of an error that is constant along the lines, so x itself is checked. */
static bool finds_within(const setting *s, const matrix *a, int64_t bound) {
    trial *t = amg_for(s, a, tap_small() ? "" : "rtol=1e-10");
    const int64_t iterations = iterations_of(t);
    const number *wanted = combined(a->n, constant_vector(a->n, 1), 0.25, vector_for(s, a->n, 1));
    return at_most(iterations, bound) && x_is_near(t, wanted, 1000);
}

static void thin_elements_converge_in_every_type(const setting *s) {
    matrix *a = thin_elements(sheet(12));
    const number *angle = hashed_vector(a->n, false, 11);
    if (is_complex(s->type))
        EACH_ENTRY(e, a) e->value *= cexpl(0.002L * I * creall(angle[e->row] - angle[e->column]));
    EXPECT(has_lines(s, a, "") && solves_within(amg_for(s, a, "method=cg"), 8));
}

static void iterations_do_not_grow_with_the_aspect(const setting *s) {
    const double aspects[] = {100, 10, 3000};
    for (int k = 0; k < (tap_small() ? 1 : COUNT(aspects)); k++)
        EXPECT(finds_within(s, thin_elements(sheet(aspects[k])), 12));
    if (tap_small()) return;
    EXPECT(iterations_of(amg_for(s, thin_elements(sheet(30)), "coarsening=smoothed")) > 60);
}

static void lines_are_found_in_any_numbering_and_sign(const setting *s) {
    matrix *a = times(-3e20, thin_elements(sheet(50)));
    EACH_ENTRY(e, a) {
        e->row = e->row * 1009 % a->n;
        e->column = e->column * 1009 % a->n;
    }
    EXPECT(finds_within(s, a, 12));
}

static void rings_uneven_layers_and_flow_converge(const setting *s) {
    slab shapes[] = {sheet(50), sheet(50), sheet(500), sheet(50)};
    shapes[0].is_ring = true;
    shapes[1].contrast = 6;
    shapes[2].contrast = 100;
    shapes[3].rise = 0.3;
    const int64_t bounds[] = {16, 12, 16, 8};
    for (int k = 0; k < COUNT(shapes); k++) {
        describe_step(text("shape %d", k));
        EXPECT(finds_within(s, thin_elements(shapes[k]), bounds[k]));
    }
}

/* They are longer than a GPU's teams, and are cut into several aggregates. */
static void long_lines_converge(const setting *s) {
    const slab shape = {.width = 8, .depth = 1, .layers = tap_small() ? 70 : 1500, .aspect = 20};
    EXPECT(finds_within(s, thin_elements(shape), 22));
}

static void the_cycle_is_hermitian(const setting *s) {
    const matrix *a = thin_elements(sheet(12));
    for (int degree = 1; degree < (tap_small() ? 2 : 4); degree++) {
        trial *t = amg_for(s, a, text("hierarchy=double degree=%d", degree));
        const number *u = vector_for(s, a->n, 1), *v = vector_for(s, a->n, 2);
        const number *mu = applied(t, krill_solver_precondition, u),
                     *mv = applied(t, krill_solver_precondition, v);
        EXPECT(cabsl(dot(a->n, u, mv) - dot(a->n, mu, v)) <=
               1e-11 * norm(a->n, u) * norm(a->n, mv));
        EXPECT(creall(dot(a->n, u, mu)) > 0);
    }
}

static void a_refresh_factors_the_lines_again(const setting *s) {
    slab shape = sheet(50);
    trial *t = amg_for(s, thin_elements(shape), "reuse=refresh");
    shape.contrast = 3;
    EXPECT_SUCCESS(try_update(t, thin_elements(shape), NULL));
    EXPECT(at_most(iterations_of(t), iterations_of(amg_for(s, t->a, "")) + 1));
}

static void lines_are_used_only_where_they_pay(const setting *s) {
    const matrix *stretched = real_model("stretched7");
    EXPECT(has_lines(s, stretched, "") && !has_lines(s, stretched, "coarsening=smoothed"));
    EXPECT(!has_lines(s, real_model("diffusion7"), "coarsening=lines"));
    EXPECT(!has_lines(s, thin_elements(sheet(1)), ""));
    if (tap_small()) return;
    const matrix *chain = tridiagonal(600, -1, 2, -1);
    EXPECT(!has_lines(s, chain, "") && has_lines(s, chain, "coarsening=lines"));
    EXPECT(!has_lines(s, tridiagonal(17000, -1, 2, -1), "coarsening=lines/smoothed"));
}

/* Bilinear elements that conduct 1e5 times better around the middle than towards it. */
static matrix *around_a_point(int64_t side) {
    matrix *a = empty_matrix(side * side, 16 * (side + 1) * (side + 1));
    for (int64_t element = 0; element < (side + 1) * (side + 1); element++) {
        const int64_t x = element / (side + 1) - 1, y = element % (side + 1) - 1;
        const double angle =
            atan2((double)y - 0.47 * (double)side, (double)x - 0.47 * (double)side);
        const double c = -sin(angle), d = cos(angle);
        for (int pair = 0; pair < 16; pair++) {
            const int ix = pair >> 3, iy = pair >> 2 & 1, jx = pair >> 1 & 1, jy = pair & 1;
            const int64_t at[4] = {x + ix, y + iy, x + jx, y + jy};
            bool is_inside = true;
            for (int k = 0; k < 4; k++) is_inside = is_inside && at[k] >= 0 && at[k] < side;
            const double xx = (ix == jx ? 1 : -1) * (iy == jy ? 2 : 1) / 6.0,
                         yy = (iy == jy ? 1 : -1) * (ix == jx ? 2 : 1) / 6.0,
                         xy = (ix - 0.5) * (jy - 0.5) + (iy - 0.5) * (jx - 0.5);
            if (is_inside)
                add_entry(a, at[0] * side + at[1], at[2] * side + at[3],
                          (c * c + 1e-5) * xx + (d * d + 1e-5) * yy + c * d * xy);
        }
    }
    return a;
}

static void anisotropy_across_the_grid_gets_small_aggregates(const setting *s) {
    const matrix *a = around_a_point(tap_small() ? 20 : 80);
    EXPECT(logs(s, a, "", "across the grid") && !has_lines(s, a, ""));
    if (tap_small()) return;
    const int64_t adapted = iterations_of(amg_for(s, a, ""));
    EXPECT(at_most(adapted, 45) &&
           at_most(adapted, iterations_of(amg_for(s, a, "threshold=0.05")) / 2));
    EXPECT(at_most(adapted, iterations_of(amg_for(s, a, "coarsening=smoothed")) * 3 / 4));
}

int main(void) {
    static const test tests[] = {
        TEST(thin_elements_converge_in_every_type, ALL_SETTINGS),
        TEST(iterations_do_not_grow_with_the_aspect, ONE_SETTING),
        TEST(lines_are_found_in_any_numbering_and_sign, ONE_SETTING),
        TEST(rings_uneven_layers_and_flow_converge, ONE_SETTING),
        TEST(long_lines_converge, ONE_SETTING),
        TEST(the_cycle_is_hermitian, ONE_SETTING),
        TEST(a_refresh_factors_the_lines_again, ONE_SETTING),
        TEST(lines_are_used_only_where_they_pay, ONE_SETTING),
        TEST(anisotropy_across_the_grid_gets_small_aggregates, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
