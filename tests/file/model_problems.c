/* The model problems are the published ones, and impossible sizes are refused. */
#include "examples/model_problems.h"

#include "tests/support/tap.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Whether the rows are sorted and in range, and b is the product with the solution. */
static bool is_consistent(const model_problem *p) {
    bool right = p->row_start[0] == 0 && p->row_start[p->rows] == p->entries;
    for (int64_t row = 0; right && row < p->rows; row++) {
        double sum = 0;
        int32_t previous = -1;
        for (int32_t k = p->row_start[row]; k < p->row_start[row + 1]; k++) {
            if (p->columns[k] <= previous || p->columns[k] >= p->rows) return false;
            previous = p->columns[k];
            sum += p->values[k] * p->solution[previous];
        }
        right = sum == p->b[row];
    }
    return right;
}

static void test_problem(const char *spec, int64_t rows, int64_t entries, double norm_of_b) {
    model_problem p;
    const bool made = !model_problem_create(spec, &p);
    double squares = 0;
    for (int64_t row = 0; row < p.rows; row++) squares += p.b[row] * p.b[row];
    tap_ok(made && model_problem_is_named(spec) && p.rows == rows && p.entries == entries &&
               is_consistent(&p) &&
               fabs(sqrt(squares) - norm_of_b) <= (double)rows * DBL_EPSILON * norm_of_b,
           "%s has its check values", spec);
    model_problem_destroy(&p);
}

static double element(const model_problem *p, int64_t row, int64_t column) {
    for (int32_t k = p->row_start[row]; k < p->row_start[row + 1]; k++)
        if (p->columns[k] == column) return p->values[k];
    return 0;
}

static bool is_symmetric(const model_problem *p) {
    for (int64_t row = 0; row < p->rows; row++)
        for (int32_t k = p->row_start[row]; k < p->row_start[row + 1]; k++)
            if (p->values[k] != element(p, p->columns[k], row)) return false;
    return true;
}

static void test_property(const char *spec, bool (*holds)(const model_problem *),
                          const char *claim) {
    model_problem p;
    tap_ok(!model_problem_create(spec, &p) && is_consistent(&p) && is_symmetric(&p) && holds(&p),
           "%s is symmetric, and %s", spec, claim);
    model_problem_destroy(&p);
}

/* 64 balls of radius 0.2 to 0.35 fill about 9% of the cube, and hold fewer of the faces. */
static bool has_jumps(const model_problem *p) {
    int64_t inside = 0, across = 0, outside = 0;
    for (int64_t k = 0; k < p->entries; k++) {
        inside += p->values[k] == -1e6;
        across += p->values[k] == -2e6 / (1e6 + 1);
        outside += p->values[k] == -1;
    }
    return inside + across + outside == p->entries - p->rows && inside > outside / 30 &&
           inside < outside / 8 && across > 0;
}

/* For a size of 6. */
static bool is_stretched(const model_problem *p) {
    model_problem plain;
    bool right = !model_problem_create("diffusion7:6", &plain);
    for (int64_t row = 0; right && row + 36 < p->rows; row++)
        right = element(p, row, row + 1) == element(&plain, row, row + 1) &&
                element(p, row, row + 6) == element(&plain, row, row + 6) &&
                element(p, row, row + 36) == 1e3 * element(&plain, row, row + 36);
    model_problem_destroy(&plain);
    return right;
}

static bool rows_add_to_zero(const model_problem *p) {
    for (int64_t row = 0; row < p->rows; row++) {
        double sum = 0;
        for (int32_t k = p->row_start[row]; k < p->row_start[row + 1]; k++) sum += p->values[k];
        if (!(fabs(sum) < 8 * DBL_EPSILON * element(p, row, row))) return false;
    }
    return true;
}

/* A row of A u, for the displacement u = gradient * position. */
static double force(const model_problem *p, int64_t row, const double gradient[3][3]) {
    double sum = 0;
    for (int32_t k = p->row_start[row]; k < p->row_start[row + 1]; k++)
        for (int32_t axis = 0, column = p->columns[k]; axis < 3; axis++)
            sum += p->values[k] * gradient[column % 3][axis] *
                   p->coordinates[column - column % 3 + axis];
    return sum;
}

/* For a size of 4, whose top has an area of 9. Away from the clamp, a rotation takes no force, and
 * a stretch along z with Poisson's contraction takes only a unit stress on the top. */
static bool obeys_hookes_law(const model_problem *p) {
    static const double rotation[3][3] = {{0, 1, -2}, {-1, 0, 3}, {2, -3, 0}};
    static const double stretch[3][3] = {{-0.3, 0, 0}, {0, -0.3, 0}, {0, 0, 1}};
    double pull = 0, stray = 0;
    for (int64_t row = 0; row < p->rows; row++) {
        const double z = p->coordinates[row - row % 3 + 2];
        if (z == 1) continue;
        stray += fabs(force(p, row, rotation));
        if (z == 4 && row % 3 == 2)
            pull += force(p, row, stretch);
        else
            stray += fabs(force(p, row, stretch));
    }
    return p->block == 3 && fabs(pull - 9) + stray < 64 * (double)p->rows * DBL_EPSILON;
}

static void test_refusal(const char *spec, const char *words) {
    model_problem p;
    const char *failure = model_problem_create(spec, &p);
    tap_ok(failure && strstr(failure, words) && !p.row_start, "%s is refused", spec);
    model_problem_destroy(&p);
}

int main(void) {
    test_problem("poisson7:16", 4096, 27136, 123.279688035307);
    test_problem("diffusion7:16", 4096, 27136, 219.05211161528);
    test_problem("diffusion27:16", 4096, 97336, 567.881604030544);
    test_problem("block3:16", 12288, 876024, 1216.70822633814);
    test_problem("convection7:16", 4096, 27136, 223.61718764614);
    test_problem("cloud:16", 4096, 52144, 389.409012355352);
    test_problem("powerlaw:4000", 4000, 31921, 29.1849966615708);
    test_property("jump7:24", has_jumps, "its conductivity jumps by 1e6");
    test_property("stretched7:6", is_stretched, "is diffusion7 with 1000 times the weight along z");
    test_property("neumann7:5", rows_add_to_zero, "its rows add up to 0");
    test_property("elasticity:4", obeys_hookes_law, "obeys Hooke's law");
    test_refusal("elasticity:1", "at least 2");
    test_refusal("heat:4", "poisson7");
    test_refusal("cloud:", "whole number");
    test_refusal("cloud:0", "whole number");
    test_refusal("cloud:-4", "whole number");
    test_refusal("cloud:4x", "whole number");
    test_refusal("powerlaw:7", "at least 8");
    test_refusal("diffusion7:675", "32-bit");
    test_refusal("block3:4294967300", "32-bit");
    test_refusal("cloud:99999999999999999999", "32-bit");
    tap_ok(!model_problem_is_named("cloud") && !model_problem_is_named("clouds:4") &&
               !model_problem_is_named("./cloud:4"),
           "a file's name is not taken for a model problem");
    return tap_finish();
}
