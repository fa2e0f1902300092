/* Each thread takes the same share of every level, so its data stay near it. It waits only for the
 * tasks that its own depend on, and there is no barrier between levels. */
#include "kernels/runtime/cpu/tasks.h"

#include "kernels/runtime/clock.h"
#include "kernels/runtime/cpu/team.h"

#include <sched.h>

typedef struct job {
    const krill_task_graph *graph;
    krill_piece_work *work;
    const void *args;
    int64_t items;
    uint32_t pass;
} job;

static bool is_done(const job *shared, int32_t task) {
    return __atomic_load_n(&shared->graph->flags[task].pass, __ATOMIC_ACQUIRE) == shared->pass;
}

/* A long wait means that the other thread has lost its core, so this one offers its own. Returns
 * the seconds spent in that way. */
static double await_task(const job *shared, int32_t task) {
    enum { LOOKS = 1 << 10 };
    for (int32_t look = 0; look < LOOKS; look++) {
        if (is_done(shared, task)) return 0;
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
    const double began = krill_seconds();
    while (!is_done(shared, task)) (void)sched_yield();
    return krill_seconds() - began;
}

static void take_tasks(void *argument, krill_team_member *self) {
    const job shared = *(const job *)argument;
    const krill_task_graph graph = *shared.graph;
    krill_piece piece = {.number = self->thread};
    int64_t items = 0;
    for (const int32_t *level = graph.level_start; level < graph.level_start + graph.levels;
         level++) {
        const int64_t width = level[1] - level[0];
        const int64_t end = level[0] + krill_start_of_share(width, self->thread + 1, self->threads);
        for (int64_t t = level[0] + krill_start_of_share(width, self->thread, self->threads);
             t < end; t++) {
            const krill_task *task = &graph.tasks[t];
            for (int64_t w = task->first_wait; w < task[1].first_wait; w++)
                self->idle_seconds += await_task(&shared, graph.waits[w]);
            for (int32_t r = task->first_run; r < task[1].first_run; r++) {
                piece.begin = graph.runs[r].begin;
                piece.end = graph.runs[r].end;
                shared.work(shared.args, &piece);
                items += piece.end - piece.begin;
            }
            __atomic_store_n(&graph.flags[t].pass, shared.pass, __ATOMIC_RELEASE);
        }
    }
    self->maxima = piece.totals.maxima;
    self->share = (double)items / (double)shared.items;
}

krill_maxima krill_cpu_run_tasks(int64_t count, const krill_task_graph *graph,
                                 krill_piece_work *work, const void *args) {
    if (graph->levels > 0 && krill_team_size() > 1 && krill_team_pays())
        return krill_run_team(take_tasks, &(job){graph, work, args, count, graph->flags->pass + 1});
    krill_piece all = {.end = count};
    work(args, &all);
    return all.totals.maxima;
}
