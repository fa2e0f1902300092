/* Set-up from the forms in which simulation codes keep their matrices. Each call is as
 * krill_solver_setup in all else, and later updates take values in the same form. */
#ifndef KRILL_STORAGE_H
#define KRILL_STORAGE_H

#include <krill/matrix.h>
#include <krill/solver.h>

#ifdef __cplusplus
extern "C" {
#endif

/* CSR over `block_rows` rows of square blocks, whose elements are in the krill_order `order`. Under
 * the option `stored` the triangle is one of blocks, and those on the diagonal are whole. `block`
 * is the default of the option of that name. */
KRILL_API krill_status krill_solver_setup_bsr(krill_solver *solver, int64_t block_rows,
                                              int32_t block, int32_t order, krill_array row_start,
                                              krill_array columns, krill_array values,
                                              const char *options);

/* Some blocks of each block row, as krill_solver_setup_bsr takes them, but with starts that may
 * count from 0 whatever the base. */
typedef struct krill_block_rows {
    krill_array row_start, columns, values;
} krill_block_rows;

/* Blocks in three arrays: one for each block row on the diagonal, and two parts that usually hold
 * those above and below it. If `lower` is null, it is the conjugate transpose of `upper`. The parts
 * for an update are diagonal, upper, and lower if given. */
KRILL_API krill_status krill_solver_setup_split_bsr(
    krill_solver *solver, int64_t block_rows, int32_t block, int32_t order, krill_array diagonal,
    const krill_block_rows *upper, const krill_block_rows *lower, const char *options);

/* Padded rows. `columns` and `values` are n by `width` tables in the krill_order `order`: with
 * KRILL_ROW_MAJOR a row's places are consecutive. Row i uses its first counts[i] places, and the
 * rest may hold anything. */
KRILL_API krill_status krill_solver_setup_padded(krill_solver *solver, int64_t n, int64_t width,
                                                 int32_t order, krill_array counts,
                                                 krill_array columns, krill_array values,
                                                 const char *options);

/* Finite volumes. Face f puts upper[f] in row owner[f] and column neighbour[f], and lower[f] in the
 * transposed place. If `lower` is krill_no_array(), that place gets the conjugate of upper[f]. Two
 * cells may share several faces. The parts for an update are diagonal, upper, and lower if given.
 */
KRILL_API krill_status krill_solver_setup_faces(krill_solver *solver, int64_t cells, int64_t faces,
                                                krill_array owner, krill_array neighbour,
                                                krill_array diagonal, krill_array upper,
                                                krill_array lower, const char *options);

/* Faces of which this rank has only one side. Face f puts values[f] in row cell[f], and in the
 * column remote[f], which is a ghost under local numbering, and else a global number. */
typedef struct krill_outer_faces {
    int64_t count;
    krill_array cell, remote, values;
} krill_outer_faces;

/* krill_solver_setup_faces where each value is a square block in the krill_order `order`, and with
 * outer faces unless those are null. Their values are the last part for an update. Owners and
 * neighbours count this rank's cells, even if the remote cells are global. */
KRILL_API krill_status krill_solver_setup_ldu(krill_solver *solver, int64_t cells, int64_t faces,
                                              int32_t block, int32_t order, krill_array owner,
                                              krill_array neighbour, krill_array diagonal,
                                              krill_array upper, krill_array lower,
                                              const krill_outer_faces *outer, const char *options);

enum {
    KRILL_PERIODIC_X = 1,
    KRILL_PERIODIC_Y = 2,
    KRILL_PERIODIC_Z = 4,
    /* The equations read centre * u = the sum of coefficient * neighbour, plus b: the neighbours'
     * coefficients are the negatives of the matrix's entries. */
    KRILL_NEIGHBOURS_ON_RIGHT = 8
};

/* A 5-point or 7-point stencil on an nx by ny by nz box whose x varies fastest; with 5 points, nz
 * is 1. `coefficients` has `points` arrays of an element for each cell: for the cell itself, then
 * its neighbours at x - 1, x + 1, y - 1, y + 1, z - 1 and z + 1. They are also the parts for an
 * update. A coefficient that points out of the box wraps around if `flags` makes that direction
 * periodic, and may otherwise hold anything. Vectors of rank 2 or more must then have the shape of
 * the box, though neighbouring dimensions may be merged or split. */
KRILL_API krill_status krill_solver_setup_stencil(krill_solver *solver, int64_t nx, int64_t ny,
                                                  int64_t nz, int32_t flags, int32_t points,
                                                  const krill_array *coefficients,
                                                  const char *options);

/* The same for this rank's part of a box that the ranks of a communicator fill. `corner` has the x,
 * y and z of its first cell, from any origin. A coefficient that points into another rank's part
 * links to that, and `flags` describes the whole box. A part may be empty. */
KRILL_API krill_status krill_solver_setup_box(krill_solver *solver, const int64_t *corner,
                                              int64_t nx, int64_t ny, int64_t nz, int32_t flags,
                                              int32_t points, const krill_array *coefficients,
                                              const char *options);

/* krill_solver_update for values that come in `count` arrays. */
KRILL_API krill_status krill_solver_update_parts(krill_solver *solver, int32_t count,
                                                 const krill_array *parts, const char *options);

#ifdef __cplusplus
}
#endif

#endif
