/* The analysis of a triangle for a back end that solves by tiles. */
#ifndef KRILL_SRC_MATRIX_TRIANGULAR_TILES_H
#define KRILL_SRC_MATRIX_TRIANGULAR_TILES_H

#include "src/matrix/triangle.h"

/* Sorts the rows by level and size, which fills `place_of` and the schedule's arrays by place. The
 * runs are borrowed from the host, and followed by one that starts at the end. */
krill_status krill_sort_by_level(krill_triangle *triangle, krill_triangle_form form,
                                 krill_row_run **runs, int64_t *count);

/* Fills the rest of the schedule, and counts the tiles' entries. */
krill_status krill_cut_tiles(krill_triangle *triangle, const krill_row_run *runs, int64_t count);

#endif
