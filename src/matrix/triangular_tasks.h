/* The analysis of a triangle for a back end that sweeps. */
#ifndef KRILL_SRC_MATRIX_TRIANGULAR_TASKS_H
#define KRILL_SRC_MATRIX_TRIANGULAR_TASKS_H

#include "src/matrix/triangle.h"

/* Fills the triangle's task graph, unless so many threads would gain too little. Its items are the
 * rows in the order of the sweep. */
krill_status krill_plan_sweep(krill_triangle *triangle, int32_t threads);

#endif
