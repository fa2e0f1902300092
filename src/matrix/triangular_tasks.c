/* Level scheduling of runs of consecutive rows. Single rows would give the widest levels, but a
 * core is fast only while it streams through memory. So ever shorter runs are tried, until the
 * levels keep the threads busy. */
#include "src/matrix/triangular_tasks.h"

#include "kernels/runtime/basics.h"
#include "src/runtime/error.h"

#include <math.h>
#include <string.h>

/* Costs are in steps: one for each row and entry. */
enum {
    LEAST_STEPS = 1 << 17, /* of a triangle that is worth waking the threads for */
    RUN_STEPS = 128,       /* to start streaming at a new place */
    LEAST_RUN_STEPS = 16,  /* the same for a run so short that the next is fetched beside it */
    LEVEL_STEPS = 300,     /* to hear from another core */
    TASK_STEPS = 1024,     /* what a task should have, if its level is wide enough */
    TASKS_FOR_A_THREAD = 2 /* at most, in a level */
};
static const double LEAST_GAIN = 1.5, LEAST_GAIN_OF_MANY = 2, CLEAR_GAIN = 1.1;
static const double GOOD_EFFICIENCY = 0.45;

typedef struct level_load {
    int64_t steps, longest;
    int32_t runs;
} level_load;

typedef struct planner {
    const krill_triangle *triangle;
    int32_t threads, rows, runs, levels;
    int32_t *run_start; /* and then the rows */
    int32_t *label;     /* of each item: its run's level, and at last its task */
    level_load *loads;
} planner;

/* It is its own inverse. */
static int32_t row_of_item(const planner *plan, int32_t item) {
    return plan->triangle->is_upper ? plan->rows - 1 - item : item;
}

static row_span entries_of(const planner *plan, krill_item_run run) {
    const int64_t *start = plan->triangle->pattern.row_start.data;
    if (plan->triangle->is_upper)
        run = (krill_item_run){plan->rows - run.end, plan->rows - run.begin};
    return (row_span){start[run.begin], start[run.end] - start[run.begin]};
}

static int64_t steps_of(const planner *plan, krill_item_run run) {
    return entries_of(plan, run).length + run.end - run.begin;
}

static void end_run(planner *plan, krill_item_run run, int32_t level) {
    for (int32_t item = run.begin; item < run.end; item++) plan->label[item] = level;
    if (level == plan->levels) plan->loads[plan->levels++] = (level_load){0, 0, 0};
    level_load *load = &plan->loads[level];
    const int64_t own = steps_of(plan, run);
    const int64_t steps = own + smaller(RUN_STEPS, own + LEAST_RUN_STEPS);
    *load = (level_load){load->steps + steps, larger(load->longest, steps), load->runs + 1};
    plan->run_start[++plan->runs] = run.end;
}

/* A run also ends before a row that could start much sooner, as the first of a grid's plane can. */
static void cut_runs(planner *plan, int64_t longest) {
    enum { MOST_DELAY = 2 };
    const int32_t *columns = plan->triangle->pattern.columns.data;
    plan->runs = plan->levels = plan->run_start[0] = 0;
    int32_t begin = 0, level = 0;
    int64_t steps = 0;
    for (int32_t item = 0; item < plan->rows; item++) {
        const row_span row = entries_of(plan, (krill_item_run){item, item + 1});
        int32_t earliest = 0;
        bool follows = false;
        for (int64_t k = row.begin; k < row.begin + row.length; k++) {
            const int32_t other = row_of_item(plan, columns[k]);
            follows |= other >= begin;
            earliest = (int32_t)larger(earliest, other < begin ? plan->label[other] + 1 : 0);
        }
        if (steps >= longest || (!follows && earliest + MOST_DELAY < level)) {
            end_run(plan, (krill_item_run){begin, item}, level);
            level = follows ? level + 1 : 0;
            begin = item;
            steps = 0;
        }
        level = (int32_t)larger(level, earliest);
        steps += row.length + 1;
    }
    end_run(plan, (krill_item_run){begin, plan->rows}, level);
}

static int64_t shared_steps(const planner *plan) {
    int64_t steps = 0;
    for (const level_load *load = plan->loads; load < plan->loads + plan->levels; load++) {
        const int64_t most_runs = (load->runs - 1) / plan->threads + 1;
        steps += larger(load->longest, most_runs * (load->steps / load->runs)) + LEVEL_STEPS;
    }
    return steps;
}

/* Returns whether the best runs gain enough. Long ones may gain nothing until they fit a grid's
 * lines, so the search ends at a loss only among short ones. */
static bool choose_runs(planner *plan) {
    enum { STEPS_FOR_ALL = 1 << 14, SHORT_RUN = 256, FEW_THREADS = 4 };
    const int64_t steps = steps_of(plan, (krill_item_run){0, plan->rows});
    int64_t best = 0, longest = larger(STEPS_FOR_ALL / plan->threads, TASK_STEPS);
    const double least = plan->threads > FEW_THREADS ? LEAST_GAIN_OF_MANY : LEAST_GAIN;
    double most = 0;
    for (;; longest = larger(1, smaller(longest / 4, steps / plan->runs / 2))) {
        cut_runs(plan, longest);
        const double gain = (double)steps / (double)shared_steps(plan);
        if (gain > CLEAR_GAIN * most) most = gain, best = longest;
        if (gain >= fmax(least, GOOD_EFFICIENCY * plan->threads) || longest == 1 ||
            (best != longest && longest <= SHORT_RUN))
            break;
    }
    if (most < least) return false;
    if (best != longest) cut_runs(plan, best);
    return true;
}

static int32_t tasks_in(const planner *plan, const level_load *load) {
    const int64_t wanted = larger(plan->threads, load->steps / TASK_STEPS);
    return (int32_t)smaller(load->runs,
                            smaller(wanted, (int64_t)TASKS_FOR_A_THREAD * plan->threads));
}

/* Shares each level's runs equally among its tasks, in their order. */
static void sort_runs(const planner *plan, const krill_task_graph *graph) {
    int32_t first_run = 0, task = 0;
    for (int32_t level = 0; level < plan->levels; level++) {
        level_load *load = &plan->loads[level];
        const int32_t tasks = tasks_in(plan, load), runs = load->runs;
        graph->level_start[level] = task;
        for (int64_t t = 0; t < tasks; t++)
            graph->tasks[task++].first_run = first_run + (int32_t)(runs * t / tasks);
        load->runs = first_run;
        first_run += runs;
    }
    graph->level_start[plan->levels] = task;
    graph->tasks[task].first_run = first_run;
    for (const int32_t *start = plan->run_start; start < plan->run_start + plan->runs; start++)
        graph->runs[plan->loads[plan->label[*start]].runs++] = (krill_item_run){start[0], start[1]};
}

/* Lists each awaited task once. Returns how many there are in all. */
static int64_t list_waits(const planner *plan, const krill_task_graph *graph, int32_t tasks,
                          int32_t *last_awaiter, int32_t *waits) {
    const int32_t *columns = plan->triangle->pattern.columns.data;
    int64_t count = 0;
    for (int32_t t = 0; t < tasks; t++) {
        graph->tasks[t].first_wait = count;
        last_awaiter[t] = t;
        for (int32_t r = graph->tasks[t].first_run; r < graph->tasks[t + 1].first_run; r++) {
            const krill_item_run run = graph->runs[r];
            const row_span entries = entries_of(plan, run);
            for (int32_t item = run.begin; item < run.end; item++) plan->label[item] = t;
            for (int64_t k = entries.begin; k < entries.begin + entries.length; k++) {
                const int32_t other = plan->label[row_of_item(plan, columns[k])];
                if (last_awaiter[other] == t) continue;
                last_awaiter[other] = t;
                waits[count++] = other;
            }
        }
    }
    return graph->tasks[tasks].first_wait = count;
}

static krill_status keep_graph(krill_context *context, const planner *plan,
                               krill_task_graph *graph) {
    int32_t tasks = 0;
    for (int32_t level = 0; level < plan->levels; level++)
        tasks += tasks_in(plan, &plan->loads[level]);
    graph->level_start = krill_keep(context, plan->levels + 1, sizeof *graph->level_start);
    graph->tasks = krill_keep(context, tasks + 1, sizeof *graph->tasks);
    graph->runs = krill_keep(context, plan->runs, sizeof *graph->runs);
    graph->flags = krill_keep(context, tasks, sizeof *graph->flags);
    int32_t *waits = krill_borrow(context, plan->triangle->pattern.entries, sizeof *waits);
    if (!graph->level_start || !graph->tasks || !graph->runs || !graph->flags || !waits)
        return KRILL_ERROR_MEMORY;
    memset(graph->flags, 0, (size_t)tasks * sizeof *graph->flags);
    sort_runs(plan, graph);
    const int64_t count = list_waits(plan, graph, tasks, plan->run_start, waits);
    graph->waits = krill_keep(context, count, sizeof *waits);
    if (!graph->waits) return KRILL_ERROR_MEMORY;
    memcpy(graph->waits, waits, (size_t)count * sizeof *waits);
    krill_give_back(context, waits);
    graph->levels = plan->levels;
    return KRILL_SUCCESS;
}

krill_status krill_plan_sweep(krill_triangle *triangle, int32_t threads) {
    krill_context *context = triangle->space.context;
    const int64_t rows = triangle->pattern.rows;
    if (threads < 2 || rows + triangle->pattern.entries < LEAST_STEPS) return KRILL_SUCCESS;
    planner plan = {.triangle = triangle,
                    .threads = threads,
                    .rows = (int32_t)rows,
                    .run_start = krill_borrow(context, rows + 1, sizeof *plan.run_start),
                    .label = krill_borrow(context, rows, sizeof *plan.label),
                    .loads = krill_borrow(context, rows, sizeof *plan.loads)};
    if (!plan.run_start || !plan.label || !plan.loads) return KRILL_ERROR_MEMORY;
    if (choose_runs(&plan)) KRILL_TRY(keep_graph(context, &plan, &triangle->tasks));
    krill_give_back(context, plan.run_start);
    krill_give_back(context, plan.label);
    krill_give_back(context, plan.loads);
    return KRILL_SUCCESS;
}
