/* The nested solvers of a split's fields, and their matrices. Across ranks these are collective. */
#ifndef KRILL_SOLVERS_PRECOND_SPLIT_SOLVERS_H
#define KRILL_SOLVERS_PRECOND_SPLIT_SOLVERS_H

#include "solvers/precond/split/parts.h"

/* The augmented Lagrangian adds so many times B W^-1 C to A, where W is the diagonal of C A^-1 B
 * with A's own diagonal for A. */
#define KRILL_AUGMENTATION 4.0

/* Plans the matrix of a field, or of all rows for field 0. `others` are those to be eliminated. */
krill_status krill_plan_field(krill_split_state *self, const krill_subject *subject, int32_t field,
                              krill_matrix_source source, uint32_t others);

/* Computes its values, and sets up its solver or updates that. */
krill_status krill_fill_field(krill_split_state *self, const krill_subject *subject, int32_t field);

/* The sign that the last field's diagonal has once the others are eliminated. */
krill_status krill_sign_of_elimination(krill_split_state *self, uint32_t others, double *sign);

#endif
