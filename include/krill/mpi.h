/* Solves across the ranks of an MPI communicator. These are in libkrill_mpi, which pkg-config knows
 * as krill-mpi. <krill/exchange.h> says which calls are collective. */
#ifndef KRILL_MPI_H
#define KRILL_MPI_H

#include <krill.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes later set-ups span the ranks of `communicator`, which is duplicated. Collective.
 *
 * Each rank then gives a set-up its own rows, which may be none. Rows are numbered through the
 * ranks in order, and columns and coordinates are those global numbers, unless a call of
 * <krill/numbering.h> follows. `cols` is the number of this rank's rows, or of all. Only the
 * calling thread uses MPI.
 */
KRILL_API krill_status krill_solver_set_communicator(krill_solver *solver, MPI_Comm communicator);

/* The same for a Fortran handle. */
KRILL_API krill_status krill_solver_set_fortran_communicator(krill_solver *solver,
                                                             int64_t communicator);

#ifdef __cplusplus
}
#endif

#endif
