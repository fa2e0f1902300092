/* The entries of a saddle point's first block that tie velocities of different directions. Field 1
 * has the velocities, and field 2 the pressures. */
#ifndef KRILL_KERNELS_FACTOR_CROSSINGS_H
#define KRILL_KERNELS_FACTOR_CROSSINGS_H

#include "kernels/factor/fields.h"

/* On a staggered grid a velocity lies on the face between two cells, each with a pressure. The
 * first kernel gives each velocity the numbers of its cells, or -1, and notes any that has more.
 * The second flags the entries that tie velocities of different directions, and notes any. */
typedef struct krill_find_cells_args {
    krill_labelled matrix;
    const int64_t *pressure_number;
    int64_t *cells; /* two for each column */
    uint8_t *is_crossing;
    krill_maxima *maxima;
} krill_find_cells_args;
typedef krill_find_cells_args krill_flag_crossing_faces_args;

/* For velocities that come in equal ranges, one for each direction. The first kernel gives each its
 * direction. The second flags the entries, and marks a row if it has some, and a translation along
 * any other direction leaves it no force. The item after the last row gets no mark. */
typedef struct krill_direct_by_range_args {
    krill_labelled matrix;
    const int32_t *row_of;
    int64_t range;
    int32_t *direction; /* for each column */
    uint8_t *is_crossing;
    int32_t *marks;
} krill_direct_by_range_args;
typedef krill_direct_by_range_args krill_flag_crossing_ranges_args;

typedef struct krill_crossings_kernels {
    KRILL_KERNEL(find_cells);
    KRILL_KERNEL(flag_crossing_faces);
    KRILL_KERNEL(direct_by_range); /* over velocities; the rest are over rows */
    KRILL_KERNEL(flag_crossing_ranges);
} krill_crossings_kernels;

#endif
