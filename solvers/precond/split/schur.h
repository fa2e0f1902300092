/* The Schur forms of a split. With the last field's rows and columns last, the matrix is [A B; C
 * D], and its Schur complement is S = D - C A^-1 B. Across ranks these are collective. */
#ifndef KRILL_SOLVERS_PRECOND_SPLIT_SCHUR_H
#define KRILL_SOLVERS_PRECOND_SPLIT_SCHUR_H

#include "solvers/precond/split/parts.h"

/* Chooses the approximation of S, and sets up the solvers and the stages. */
krill_status krill_build_schur(krill_split_state *self, const krill_subject *subject,
                               const krill_row_statistics *statistics, bool is_given);

krill_status krill_refresh_schur(krill_split_state *self, const krill_subject *subject);

/* Whether the choices of the build still hold, for these options and the latest values. */
bool krill_schur_suits(const krill_split_state *self, const krill_subject *subject);

#endif
