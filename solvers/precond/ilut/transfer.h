/* Between the host, where ILUT is set up, and the back end, where it is applied. */
#ifndef KRILL_SOLVERS_PRECOND_ILUT_TRANSFER_H
#define KRILL_SOLVERS_PRECOND_ILUT_TRANSFER_H

#include "solvers/precond/host/fetch.h"
#include "solvers/precond/ilut/crout.h"
#include "src/matrix/triangular.h"

/* A copy that is kept on the back end. */
krill_status krill_keep_copy(krill_context *context, const void *from, int64_t count, size_t size,
                             void **copy);

/* Rounds `count` values to the space's type, and puts them at `to` on the back end. */
krill_status krill_send_values(const krill_space *space, const double *values, int64_t count,
                               void *to);

/* Makes the triangles for the pattern of those factors. */
krill_status krill_send_factor_pattern(const krill_space *space, const krill_host_factors *made,
                                       int32_t trisolve, krill_factors *factors);

/* Gives a factor the pattern of a triangle that was made earlier, with zeros for what it lacks. */
krill_status krill_fit_to_triangle(krill_arena *arena, const krill_triangle *triangle,
                                   krill_host_matrix *part);

krill_status krill_send_factor_values(krill_arena *arena, const krill_host_factors *made,
                                      const krill_factors *factors);

#endif
