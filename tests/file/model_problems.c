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
