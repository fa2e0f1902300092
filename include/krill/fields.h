/* The fields of a coupled system, such as velocity and pressure, for `precond=split`, which
 * `precond=auto` then chooses. Fields are numbered from 1 to 8 in every language, as in the options
 * `field1_precond` and so on. For unknowns that are interleaved, the option `fields` is enough.
 *
 * What these calls give is copied, from host or device memory, and outlasts a set-up. Given after
 * set-up, it rebuilds the preconditioner at once. What does not fit the matrix is an error of this
 * call if the solver is set up, and else of the set-up. A call that fails leaves what was there.
 *
 * Under MPI each rank gives those of its own rows, after the communicator is set. On a solver that
 * is set up, all ranks make the call together. */
#ifndef KRILL_FIELDS_H
#define KRILL_FIELDS_H

#include <krill/solver.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gives the field of each of `rows` rows, as int32 or int64; 0 rows remove the fields. */
KRILL_API krill_status krill_solver_set_fields(krill_solver *solver, int64_t rows,
                                               krill_array fields);

/* The same for `count` fields that follow each other: the first sizes[0] rows are field 1, and so
 * on. */
KRILL_API krill_status krill_solver_set_field_sizes(krill_solver *solver, int64_t count,
                                                    krill_array sizes);

/* Gives a CSR matrix that stands for the Schur complement of the last field, such as the pressure's
 * mass matrix over the viscosity; 0 rows remove it. Its sign does not matter. It has the type and
 * the base of the solver's matrix, and is whole even if that is stored as a triangle. Rows and
 * columns count that field's unknowns in their order, through all ranks. New values in the same
 * pattern cause no rebuild, and serve from the next refresh. */
KRILL_API krill_status krill_solver_set_schur(krill_solver *solver, int64_t rows,
                                              krill_array row_start, krill_array columns,
                                              krill_array values);

#ifdef __cplusplus
}
#endif

#endif
