#ifndef KRILL_KERNELS_RUNTIME_CPU_TASKS_H
#define KRILL_KERNELS_RUNTIME_CPU_TASKS_H

#include "kernels/runtime/cpu/loops.h"
#include "kernels/runtime/task_graph.h"

/* Works on each run of the graph as a piece, or on all `count` items as one if threads would not
 * pay. A piece starts with the maxima of its thread so far, and those of all are returned. */
krill_maxima krill_cpu_run_tasks(int64_t count, const krill_task_graph *graph,
                                 krill_piece_work *work, const void *args);

#endif
