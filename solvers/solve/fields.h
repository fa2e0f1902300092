/* Unknowns in units far apart. No scaling of rows shows the small ones, so the scaled test divides
 * each field's rows by the size of its own unknowns. */
#ifndef KRILL_SOLVERS_SOLVE_FIELDS_H
#define KRILL_SOLVERS_SOLVE_FIELDS_H

#include "solvers/solve/problem.h"

/* For a residual that has passed. Sets *are_apart if it may hide a field, and the matrix has
 * several: from now on the problem tells them apart, and its residual must be measured again. */
krill_status krill_tell_fields_apart(krill_problem *problem, bool *are_apart);

/* Gives the weights the sizes for the terms of the latest residual. */
krill_status krill_size_by_fields(krill_problem *problem);

/* A product has no graph to find fields in. One shows as rows of far-apart sizes, some of which
 * are faint and unsolved in a residual that has passed. */
krill_status krill_product_hides_field(const krill_problem *problem, bool *hides);

#endif
