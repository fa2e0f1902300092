/* A loop whose items depend on earlier ones, as the CPU's threads share it. */
#ifndef KRILL_KERNELS_RUNTIME_TASK_GRAPH_H
#define KRILL_KERNELS_RUNTIME_TASK_GRAPH_H

#include <stdint.h>

/* The items from `begin` up to `end`, which one thread takes in order. */
typedef struct krill_item_run {
    int32_t begin, end;
} krill_item_run;

/* Its runs and the tasks that it awaits end where those of the next task begin. */
typedef struct krill_task {
    int64_t first_wait;
    int32_t first_run;
} krill_task;

/* The number of the pass in which a task was last done, in a cache line of its own. */
typedef struct krill_task_flag {
    uint32_t pass, padding[15];
} krill_task_flag;

/* The tasks come level by level, and await only those of earlier levels. With no levels, the loop
 * is for one thread. */
typedef struct krill_task_graph {
    int32_t levels;
    int32_t *level_start; /* of its tasks, and then their number */
    krill_task *tasks;    /* and one more */
    krill_item_run *runs;
    int32_t *waits;
    krill_task_flag *flags; /* they start as zeros */
} krill_task_graph;

#endif
