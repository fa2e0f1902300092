/* A sparse triangle, and its schedule. */
#ifndef KRILL_SRC_MATRIX_TRIANGLE_H
#define KRILL_SRC_MATRIX_TRIANGLE_H

#include "kernels/factor/triangular.h"
#include "src/runtime/vector.h"

typedef struct krill_triangle {
    krill_space space;
    krill_csr pattern;
    bool is_upper;

    /* Room that the user fills before each load: a value for each entry of the pattern, and for
     * each row unless the diagonal is a unit one. */
    void *values, *inverse_diagonal;

    krill_task_graph tasks; /* on a back end that sweeps */

    /* On any other. */
    krill_tiled_triangle tiled;
    int64_t tiled_entries, most_levels;
    krill_indices source;          /* of each of those */
    int32_t *place_of;             /* each row */
    krill_tile_operands *operands; /* null, unless its launches are enough for a graph */
} krill_triangle;

typedef struct krill_triangle_form {
    bool is_upper, has_unit_diagonal;
    int32_t trisolve; /* the option's value */

    /* Either may be null. They are its transpose's pattern, and a triangle that has that. */
    const krill_csr *transposed;
    const krill_triangle *mirror;
} krill_triangle_form;

#endif
