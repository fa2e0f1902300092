/* How the CPU's threads share a triangular sweep and an incomplete factorization. */
#include "src/matrix/triangular_tasks.h"
#include "src/runtime/call.h"
#include "tests/kernels/harness/results.h"
#include "tests/solver/multigrid.h"
#include "tests/support/threads.h"

/* Only the CPU makes such plans, whichever back end is under test. */
static krill_triangle planned(const setting *s, const matrix *a, bool is_upper, int32_t threads) {
    int64_t *start = SCRATCH(int64_t, a->n + 2);
    int32_t *columns = SCRATCH(int32_t, a->count);
    EACH_ENTRY(e, a) start[e->row + 2] += is_upper ? e->column > e->row : e->column < e->row;
    for (int64_t row = 0; row < a->n; row++) start[row + 2] += start[row + 1];
    EACH_ENTRY(e, a)
    if (is_upper ? e->column > e->row : e->column < e->row)
        columns[start[e->row + 1]++] = (int32_t)e->column;
    krill_context *context = context_for(&(setting){.backend = "cpu"}, NULL);
    krill_triangle triangle = {
        .space = {context, s->type, a->n, NULL},
        .pattern = {a->n, a->n, start[a->n], {start, true, 0}, {columns, false, 0}},
        .is_upper = is_upper};
    EXPECT_SUCCESS(krill_begin_call(context, "plan"));
    EXPECT_SUCCESS(krill_end_call(context, krill_plan_sweep(&triangle, threads)));
    return triangle;
}

/* `task_of` counts from 1, and is 0 for a row that no task has reached yet. */
static bool awaits_its_operands(const krill_triangle *triangle, int32_t level, int32_t t,
                                int32_t *task_of) {
    const krill_task_graph *graph = &triangle->tasks;
    const krill_task *task = &graph->tasks[t];
    const int64_t *start = triangle->pattern.row_start.data;
    const int32_t *columns = triangle->pattern.columns.data;
    for (int64_t w = task->first_wait; w < task[1].first_wait; w++)
        if (graph->waits[w] >= graph->level_start[level]) return false;
    for (int32_t r = task->first_run; r < task[1].first_run; r++)
        for (int32_t item = graph->runs[r].begin; item < graph->runs[r].end; item++) {
            const int64_t row = triangle->is_upper ? triangle->pattern.rows - 1 - item : item;
            for (int64_t k = start[row]; k < start[row + 1]; k++) {
                bool is_awaited = task_of[columns[k]] == t + 1;
                for (int64_t w = task->first_wait; !is_awaited && w < task[1].first_wait; w++)
                    is_awaited = task_of[columns[k]] == graph->waits[w] + 1;
                if (!is_awaited) return false;
            }
            if (task_of[row] != 0) return false;
            task_of[row] = t + 1;
        }
    return true;
}

static bool is_sound(const krill_triangle *triangle) {
    const krill_task_graph *graph = &triangle->tasks;
    int32_t *task_of = SCRATCH(int32_t, triangle->pattern.rows);
    for (int32_t level = 0; level < graph->levels; level++)
        for (int32_t t = graph->level_start[level]; t < graph->level_start[level + 1]; t++)
            if (!awaits_its_operands(triangle, level, t, task_of)) return false;
    for (int64_t row = 0; row < triangle->pattern.rows; row++)
        if (task_of[row] == 0) return false;
    return true;
}

static const struct {
    const char *name;
    int side;
} models[] = {{"diffusion7", 40}, {"cloud", 40}, {"elasticity", 16}, {"powerlaw", 30000}};

static void each_row_comes_once_and_after_its_operands(const setting *s) {
    for (int m = 0; m < COUNT(models); m++) {
        const matrix *a = matrix_of(problem_named(models[m].name, models[m].side));
        for (int is_upper = 0; is_upper < 2; is_upper++) {
            const krill_triangle triangle = planned(s, a, is_upper, 16);
            EXPECT(is_sound(&triangle));
        }
    }
}

/* Single rows of this grid would make 118 levels. */
static void a_grid_is_swept_in_long_runs_and_few_levels(const setting *s) {
    const matrix *a = matrix_of(problem_named("diffusion7", 40));
    const krill_task_graph graph = planned(s, a, false, 4).tasks;
    if (!EXPECT(graph.levels > 0 && graph.levels < 60)) return;
    EXPECT(graph.tasks[graph.level_start[graph.levels]].first_run < a->n / 100);
}

static void a_chain_and_a_small_grid_stay_on_one_thread(const setting *s) {
    EXPECT(planned(s, tridiagonal(100000, -1, 2, -1), false, 16).tasks.levels == 0);
    EXPECT(planned(s, matrix_of(problem_named("diffusion7", 20)), true, 16).tasks.levels == 0);
}

/* The team may also change after the set-up. */
static void expect_same_bits(const setting *s, const matrix *a, const char *options) {
    static const int teams[][2] = {{1, 1}, {2, 2}, {16, 3}, {16, 1}};
    const number *b = vector_for(s, a->n, 1), *first = NULL;
    describe_step(options);
    for (int k = 0; k < COUNT(teams); k++) {
        use_threads(teams[k][0]);
        trial *t = set_up(s, a, options);
        use_threads(teams[k][1]);
        for (int round = 0; round < 2; round++) {
            const number *x = applied(t, krill_solver_precondition, b);
            if (!first) first = x;
            EXPECT(distance(a->n, x, first) == 0 && norm(a->n, x) > 0);
        }
    }
}

static void factors_have_the_same_bits_on_any_thread_count(const setting *s) {
    matrix *grid = matrix_of(problem_named("convection7", 40));
    expect_same_bits(s, grid, "method=bicgstab precond=ilu modified=0.5");
    expect_same_bits(s, matrix_of(problem_named("cloud", 36)), "method=cg precond=ilu");
    expect_same_bits(s, matrix_of(problem_named("diffusion7", 26)), "precond=ilut");
    EACH_ENTRY(e, grid)
    if (e->row == grid->n / 2 && e->column <= e->row) e->value = 0;
    expect_same_bits(s, grid, "method=gmres precond=ilu");
}

int main(void) {
    static const test tests[] = {TEST(each_row_comes_once_and_after_its_operands, ONE_SETTING),
                                 TEST(a_grid_is_swept_in_long_runs_and_few_levels, ONE_SETTING),
                                 TEST(a_chain_and_a_small_grid_stay_on_one_thread, ONE_SETTING),
                                 TEST(factors_have_the_same_bits_on_any_thread_count, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
