/* Small coupled systems. In the saddle points the constraints come last. */
#ifndef KRILL_TESTS_SUPPORT_COUPLED_H
#define KRILL_TESTS_SUPPORT_COUPLED_H

#include "tests/support/reference.h"

/* Stokes flow on a staggered square of side^2 cells with an open top, and a block in it that is
 * `contrast` times as viscous. `inertia` is added to each velocity's diagonal. */
matrix *staggered_stokes(int64_t side, double contrast, double inertia);

/* The pressure's mass matrix over that viscosity. */
matrix *pressure_mass(int64_t side, double contrast);

/* Stokes flow on side^2 bilinear nodes with a stabilized pressure: all u, all v, and then all p. */
matrix *stabilized_stokes(int64_t side);

/* Two membranes of side^2 nodes, each singular. 2 side multipliers tie one to the other and to a
 * wall.
 */
matrix *tied_membranes(int64_t side);

/* The Jacobian of a water flood through side^2 cells, each with a pressure and a saturation. In the
 * dry half the water's equation has a zero on the diagonal. */
matrix *water_flood(int64_t side);

/* Row and column i become place[i]. */
matrix *renumbered(const matrix *a, const int64_t *place);

/* Places that scatter n rows, for an n that 7919 does not divide. */
int64_t *scattered_places(int64_t n);
int64_t *interleaved_places(int64_t n, int64_t fields); /* from fields in equal ranges */

#endif
